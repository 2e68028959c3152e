"""The command line. It parses options and calls the library, which it imports only then."""

import atexit
import gc
import logging
import pkgutil
import sys
from contextlib import nullcontext
from importlib import import_module

import click

from genenet._utils.signals import stopping_at_once
from genenet.cli import commands
from genenet.errors import GenenetError
from genenet.version import __version__


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="genenet")
def cli() -> None:
    """Turn gene annotations into networks.

    \b
    Start with:  genenet build genes.gaf.gz --ontology go-basic.obo -o results
    """


for found in pkgutil.iter_modules(commands.__path__):
    module = import_module(f"{commands.__name__}.{found.name}")
    for member in vars(module).values():
        if isinstance(member, click.Command):
            cli.add_command(member)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. A user's mistake gives one message and the status 2."""
    # A program that passes arguments, or a notebook's `%run`, keeps its own handling of signals.
    owns_process = arguments is None and "IPython" not in sys.modules
    with stopping_at_once() if owns_process else nullcontext():
        _run(sys.argv[1:] if arguments is None else arguments)


def _run(arguments: list[str]) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("genenet").setLevel(logging.INFO)
    # Searching the imported libraries for garbage, at the start and at exit, would take up much
    # of a short run.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    try:
        status = cli.main(arguments, "genenet", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = 2
    except click.Abort:
        click.echo("Stopped.", err=True)
        status = 130
    except GenenetError as error:
        click.echo(f"Error: {error}", err=True)
        status = 2
    except MemoryError:
        click.echo(
            "Error: Out of memory. Use a smaller input, or a machine with more memory.", err=True
        )
        status = 2
    sys.exit(status)
