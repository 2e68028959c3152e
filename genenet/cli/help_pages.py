"""The layout of `genenet --help`, and of each command's help."""

from collections.abc import Collection
from typing import Any

import click

from genenet.options import analyses, reading, steps, viewing
from genenet.options.declaration import Option, Options

COMMANDS_BY_PURPOSE = {
    "Make a network": ("build", "project", "coexpress", "combine"),
    "Explore a network": ("open", "export", "explain", "cluster", "diff"),
    "Interpret genes and find candidates": ("enrich", "gsa", "rank-genes", "profiles"),
    "Judge networks and methods": ("evaluate", "compare", "rank-lists", "scorers"),
    "Get and check input files": ("download", "inspect"),
}

MAIN = "Main options"
READING = "How files are read"
# The headings that follow the main options, in order. An option goes under the first that lists
# it. It is a main option if none does, or if its command names it in `main=`.
OPTIONS_BY_HEADING: dict[str, Options] = {
    "Working from a gene list": (*steps.GENE_LIST, analyses.UNIVERSE),
    "Which annotations are used": (*reading.GO, *steps.TERM_FILTERS, *analyses.SET_SIZES),
    "How pairs are scored": (
        *steps.SCORER,
        steps.SOURCE_SCORER,
        *steps.NODES,
        *steps.COEXPRESSION,
        reading.BACKGROUND,
    ),
    "Which edges are kept": (*steps.CUT, steps.FDR, steps.KEEP_VAGUE, *steps.FITTED_CUT),
    "Communities": (steps.METHOD, *steps.CLUSTERING, reading.LEVEL),
    "What the results hold": (*steps.NODE_COLUMNS, steps.TOP_TERMS, steps.IMPORTANCE, steps.REPORT),
    "Which interactions are used": (*reading.INTERACTIONS, steps.REGULATORS),
    "Downloads": reading.DOWNLOAD,
    "Running": (steps.SEED, steps.THREADS, viewing.PORT),
    READING: (*reading.ANNOTATIONS, *reading.REFERENCE_TABLE),
}

WIDEST_FLAG = 22  # characters; a longer one gets its own line, which leaves room for the help


class MainPage(click.Group):
    """The program, whose help lists the commands by purpose."""

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_commands(context, formatter)
        click.Command.format_options(self, context, formatter)

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        longest_name = max(map(len, self.commands))
        for purpose, names in COMMANDS_BY_PURPOSE.items():
            rows = [(name.ljust(longest_name), _summary(self.commands[name])) for name in names]
            with formatter.section(purpose):
                formatter.write_dl(rows)


def _summary(command: click.Command) -> str:
    """The first line of a command's docstring."""
    return (command.help or "").strip().partition("\n")[0]


class CommandPage(click.Command):
    """A command whose help starts with an example, and has its options under headings."""

    def __init__(
        self, name: str, example: str, options: Options, main: Collection[str], **settings: Any
    ) -> None:
        super().__init__(name, **settings)
        self.example = f"genenet {name} {example}".strip()
        self.options = options
        self.main_options = main

    def format_usage(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        """Options go last, as in the examples."""
        options, *arguments = self.collect_usage_pieces(context)
        formatter.write_usage(context.command_path, " ".join([*arguments, options]))

    def format_help(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write(f"Example:\n  {self.example}\n\n")  # not wrapped, so that it can be pasted
        super().format_help(context, formatter)

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        parameters = {parameter.name: parameter for parameter in self.params}
        rows: dict[str, list[tuple[str, str]]] = {one: [] for one in (MAIN, *OPTIONS_BY_HEADING)}
        for option in self.options:
            if record := parameters[option.name].get_help_record(context):
                flags, help = record
                rows[self._heading(option)].append((flags.ljust(WIDEST_FLAG), help))
        for heading, its_rows in rows.items():
            if its_rows:
                with formatter.section(heading):
                    formatter.write_dl(its_rows, col_max=WIDEST_FLAG)
        self._format_flags_of_other_tables(formatter)

    def _heading(self, option: Option) -> str:
        if option.name not in self.main_options:
            for heading, options in OPTIONS_BY_HEADING.items():
                if option in options:
                    return heading
        return MAIN

    def _format_flags_of_other_tables(self, formatter: click.HelpFormatter) -> None:
        """One sentence for all the flags such as --sets-columns, which have no rows."""
        unlisted = [option.flag for option in self.options if not option.help]
        if unlisted:
            columns, header = unlisted[:2]
            formatter.write_paragraph()
            with formatter.indentation():
                formatter.write_text(
                    f"Flags such as {columns} and {header} say how to read the table that an "
                    "option names. If one is needed, a message asks for it."
                )
