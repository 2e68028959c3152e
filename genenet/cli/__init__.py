"""The command line. It parses options and calls the library, which it imports only then."""

import atexit
import gc
import logging
import os
import pkgutil
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module

import click

from genenet._utils.signals import stopping_at_once
from genenet.cli import commands
from genenet.cli.help_pages import MainPage
from genenet.cli.streams import GuardedStream
from genenet.errors import GenenetError
from genenet.version import __version__

SHOW_TRACEBACK = "GENENET_TRACEBACK"  # an environment variable

# Exit statuses
FAULT = 1  # a fault in genenet
REFUSED = 2  # a mistake in the input or the options, or a limit of the machine
INTERRUPTED = 130


@click.group(
    cls=MainPage, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, prog_name="genenet")
def cli() -> None:
    """Turn gene annotations into networks.

    \b
    Start with:  genenet build --organism yeast -o results
    A command's example and options:  genenet build --help
    """


for found in pkgutil.iter_modules(commands.__path__):
    module = import_module(f"{commands.__name__}.{found.name}")
    for member in vars(module).values():
        if isinstance(member, click.Command):
            cli.add_command(member)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. A user's mistake gives one message and the status 2."""
    # A program that passes arguments, or a notebook's `%run`, keeps its own signals and streams,
    # and gets an unforeseen exception as it is.
    if arguments is None and "IPython" not in sys.modules:
        with stopping_at_once():
            sys.exit(_run_with_guarded_streams())
    sys.exit(_run(arguments))


def _run_with_guarded_streams() -> int:
    output = GuardedStream(sys.stdout)
    messages = GuardedStream(sys.stderr)
    with redirect_stdout(output), redirect_stderr(messages):
        try:
            status = _run(None)
        except Exception as error:
            status = _report_unforeseen(error)
        if output.failure:
            _print_error(
                f"Could not print to standard output: {output.failure}. "
                "Result files are not affected."
            )
    if output.failure or messages.failure:
        return status or REFUSED
    return status


def _run(arguments: list[str] | None) -> int:
    """Run the command, put any foreseen error into words, and return the exit status.

    With None, click reads the command line itself, and on Windows expands patterns such as *.tsv.
    """
    logging.basicConfig(format="%(message)s")
    logging.getLogger("genenet").setLevel(logging.INFO)
    # Searching the imported libraries for garbage, at the start and at exit, would take up much
    # of a short run.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    try:
        return cli.main(arguments, "genenet", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
    except click.Abort as abort:
        if isinstance(abort.__cause__, EOFError):  # click takes it for Ctrl-D, but we never prompt
            raise abort.__cause__ from None
        click.echo("Stopped.", err=True)
        return INTERRUPTED
    except GenenetError as error:
        _print_error(str(error))
    except MemoryError:
        _print_error("Out of memory. Use a smaller input, or a machine with more memory.")
    return REFUSED


def _report_unforeseen(error: Exception) -> int:
    """Say in one line what went wrong, and return the exit status."""
    if os.environ.get(SHOW_TRACEBACK):
        traceback.print_exception(error)
        return FAULT
    first_line = str(error).strip().partition("\n")[0].rstrip(".")
    if isinstance(error, OSError):  # such as a library's folder that is full or read-only
        _print_error(f"The system refused a step: {first_line}. {SHOW_TRACEBACK}=1 shows which.")
        return REFUSED
    _print_error(
        f"This is a fault in genenet {__version__} ({type(error).__name__}: {first_line}). To "
        f"report it, run again with the environment variable {SHOW_TRACEBACK}=1 for the details."
    )
    return FAULT


def _print_error(message: str) -> None:
    click.echo(f"Error: {message}", err=True)
