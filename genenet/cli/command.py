"""Making a click command from a function and the declarations of its options."""

from collections.abc import Callable
from typing import Any, NamedTuple

import click

from genenet._utils.threads import thread_limit
from genenet.cli.call import Call
from genenet.cli.help_pages import CommandPage
from genenet.options.declaration import Option, Options, Value
from genenet.options.reading import for_file
from genenet.options.spelling import as_flags


class Argument(NamedTuple):
    name: str
    several: bool = False
    is_input_file: bool = True
    required: bool = True


def output(placeholder: str, help: str) -> Option:
    return Option("output", Value(str, placeholder), help, required=True, flags=("--output", "-o"))


FOLDER = output("DIR", "The folder for the results.")


def command(
    *arguments: Argument, example: str = "", main: tuple[str, ...] = (), options: Options = ()
) -> Callable[[Any], click.Command]:
    """Decorate a function of a `Call` and the arguments.

    Its docstring is the command's help: a summary of one line, and then what the arguments are.
    `example` is what follows the command's name in a typical use. `main` names the options to
    list first here, though `help_pages` has a heading for them.
    """

    tables = [option for option in options if option.value.is_table]
    names = {option.name for option in options}
    options += tuple(one for table in tables for one in for_file(table) if one.name not in names)

    def decorate(function: Callable[..., None]) -> click.Command:
        name = function.__name__.replace("_", "-")

        def run(**values: Any) -> None:
            positional = [values.pop(argument.name) for argument in arguments]
            words = []
            for argument, value in zip(arguments, positional, strict=True):
                given = value if argument.several else [value]
                words += [(word, argument.is_input_file) for word in given if word is not None]
            call = Call(name, words, options, values)
            with call.spelling_errors(), thread_limit(call.given.use("threads")):
                function(call, *positional)

        parameters: list[click.Parameter] = [
            click.Argument(
                [argument.name], nargs=-1 if argument.several else 1, required=argument.required
            )
            for argument in arguments
        ]
        parameters += map(_click_option, options)
        return CommandPage(
            name, example, options, main, callback=run, params=parameters, help=function.__doc__
        )

    return decorate


def _click_option(option: Option) -> click.Option:
    """Options left alone are None, so that the library's defaults are the only ones."""
    kind = option.value
    flags = list(option.flags or [option.flag])
    help = as_flags(option.help) + (f" [default: {option.default}]" if option.default else "")
    if kind.type is bool:
        if kind.has_opposite:
            flags[0] += "/" + flags[0].replace("--", "--no-", 1)
        return click.Option(
            [*flags, option.name], help=help, hidden=not help, is_flag=True, default=None
        )

    def parse(context: click.Context, parameter: click.Parameter, given: Any) -> Any:
        if not kind.commas:
            return given
        words = [word.strip() for text in given for word in text.split(",")]
        convert = click.types.convert_type(kind.type)
        return [convert(word, parameter, context) for word in words if word]

    value_type = str if kind.commas else kind.type
    return click.Option(
        [*flags, option.name],
        help=help,
        hidden=not help,
        metavar=kind.placeholder,
        type=click.Choice(kind.choices) if kind.choices else value_type,
        multiple=kind.several,
        required=option.required,
        callback=parse,
    )
