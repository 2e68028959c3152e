"""The options that commands share. Each group is named, so that a command can hand it on whole."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])
COUNT = click.IntRange(min=1)


def listed(kind: type = str) -> dict[str, Any]:
    """For an option that takes values parted by commas, once or several times."""

    def split(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[Any]:
        try:
            return [
                kind(part.strip()) for text in given for part in text.split(",") if part.strip()
            ]
        except ValueError as error:
            raise click.BadParameter(f"{','.join(given)!r} is not a list of numbers.") from error

    return {"multiple": True, "callback": split}


def _folder(context: click.Context, option: click.Parameter, path: str) -> str:
    if path.lower().endswith((".graphml", ".cx2", ".tsv", ".csv", ".sif", ".html")):
        raise click.BadParameter(
            "this command writes a folder. `project` and `export` write one file."
        )
    return path


class Group:
    """Options that go to one library call. Used as a decorator, it adds them to a command."""

    def __init__(self, *options: click.Option) -> None:
        self.options = options

    def __call__(self, command: Any) -> Any:
        command.params += self.options
        return command

    def __add__(self, other: "Group") -> "Group":
        return Group(*self.options, *other.options)

    def take(self, values: dict[str, Any]) -> dict[str, Any]:
        """Remove the group's values, and return those that the user set."""
        return given({str(option.name): values.pop(str(option.name)) for option in self.options})


def given(values: dict[str, Any]) -> dict[str, Any]:
    """Without the options left unset, so that the library's defaults are the only ones."""
    return {name: value for name, value in values.items() if value not in (None, (), [])}


def option(names: str, help: str, metavar: str | None = None, **more: Any) -> click.Option:
    if metavar is None and "type" not in more:
        more |= {"is_flag": True, "default": None}
    return click.Option(names.split(), help=help, metavar=metavar, **more)


TABLE = Group(
    option("--format", "The input's format, if it is not recognised.", "NAME"),
    option("--columns", "The input's columns to use, by name or number.", "A,B", **listed()),
    option("--header/--no-header", "Whether the input's first row is a header."),
    option("--separator", "What parts the input's columns: tab, space or a character.", "CHAR"),
    option("--member", "The sheet of a workbook, or the file in a zip archive.", "NAME"),
)
NAMES = Group(
    option(
        "--names",
        "A map to readable names: gene_info, STRING info or two columns.",
        "FILE",
        multiple=True,
    ),
    option("--taxon", "Keep one organism: an NCBI id, or a name such as human.", "ID"),
)
GO = Group(
    option("--ontology", "Propagate over this OBO or JSON ontology.", "FILE"),
    option("--aspect", "Keep only these aspects.", "BP|MF|CC", **listed()),
    option("--exclude-evidence", "Drop these codes, besides ND and IPI.", "CODES", **listed()),
    option("--keep-evidence", "Keep ND or IPI after all.", "CODES", **listed()),
    option("--only-evidence", "Keep these codes and no others.", "CODES", **listed()),
)
READING = (
    GO
    + Group(
        option("--background", "N: how many terms a gene could carry.", "N", type=COUNT),
        option("--transpose", "Make the sets, or the second column, the nodes."),
        option("--partners/--no-partners", "Whether the input is an interaction network."),
        option("--keep-rna", "Keep objects of an RNA type."),
        option("--gpi", "The GPI file of a GPAD.", "FILE"),
        option("--list-separator", "What parts the terms within a cell.", "CHAR"),
        option(
            "--gmt-descriptions/--no-gmt-descriptions", "Whether a GMT has a description column."
        ),
    )
    + NAMES
    + TABLE
)
SCORER = Group(
    option(
        "--scorer",
        "One of `genenet scorers`, as in glass:alpha=2, or module:function. [oscal]",
        "NAME",
    ),
    option("--alpha", "The exponent of glass.", "X", type=float),
    option(
        "--combine",
        "How a semantic scorer joins terms. [bma]",
        type=click.Choice(["bma", "max", "average"]),
    ),
)
GENES = Group(
    option("--genes", "Only the edges among the genes in this file.", "FILE"),
    option("--around", "With --genes: the edges round them."),
)
FILTERS = GENES + Group(
    option("--nodes", "What the nodes are. [genes]", type=click.Choice(["genes", "terms"])),
    option("--against", "A second file, to score the first one's nodes against.", "FILE"),
    option("--min-term-size", "Use only terms with this many genes or more.", "N", type=COUNT),
    option("--max-term-size", "Use only terms with this many genes or fewer.", "N", type=COUNT),
    option("--exclude-terms", "Leave these terms out.", "IDS", **listed()),
    option("--min-overlap", "Pairs must share this many terms.", "D", type=COUNT),
)
CUT = Group(
    option(
        "--top-k",
        "Each gene picks its K best partners. [10, if scores have no other cut]",
        "K",
        type=COUNT,
    ),
    option("--mutual", "Keep an edge only if both ends pick it."),
    option("--top-edges", "Keep the N best edges.", "N", type=COUNT),
    option("--cutoff", "Keep the pairs that score S or more.", "S", type=float),
    option("--keep-vague", "Keep top-k edges whose genes share only very large terms."),
)
FITTED_CUT = Group(
    option("--min-ppv", "Choose the cutoff that gives this PPV, such as 0.2.", "P", type=float),
    option("--best-f", "Choose the cutoff that gives the best F."),
)
TOP_TERMS = Group(
    option("--top-terms", "Put the N most specific shared terms on each edge.", "N", type=COUNT)
)
IMPORTANCE = Group(option("--importance", "Put its structural importance on each edge."))
INTERACTIONS = Group(
    option(
        "--min-score", "Drop reference edges that weigh less. [400 for STRING]", "S", type=float
    ),
    option("--channel", "The STRING column to use. [experimental]", "NAME"),
    option("--genetic", "Keep genetic interactions too."),
)
REFERENCE = INTERACTIONS + Group(
    option("--reference", "Known interactions, to measure against.", "FILE"),
    option("--reference-columns", "The reference's columns to use.", "A,B", **listed()),
    option("--reference-header/--no-reference-header", "Whether the reference has a header."),
    option("--reference-format", "The reference's format, such as complexes.", "NAME"),
    option("--reference-member", "The reference's sheet, or its file in a zip archive.", "NAME"),
)
REGULATORS = Group(
    option("--regulators", "Judge only pairs with a gene of the reference's first column.")
)
CLUSTER = Group(
    option("--resolution", "Higher values give smaller communities. [1]", "R", type=float),
    option("--max-size", "The largest size of a community.", "N", type=COUNT),
    option("--split/--no-split", "Whether to split communities into modules. [with leiden]"),
)
METHOD = Group(
    option("--method", "How to find communities; see `genenet cluster -h`. [leiden]", "NAME")
)
SEED = Group(
    option("--seed", "The seed of everything random. [0]", "N", type=click.IntRange(0, 2**31 - 1))
)
THREADS = Group(option("--threads", "The threads to use. [all cores]", "N", type=COUNT))
FOLDER = Group(
    option(
        "-o --output",
        "The folder for the results.",
        "DIR",
        required=True,
        type=click.Path(file_okay=False),
        callback=_folder,
    ),
    option("--report/--no-report", "Whether to write report.html. [yes]"),
)


def output_file(help: str) -> Group:
    return Group(
        option("-o --output", help, "FILE", required=True, type=click.Path(dir_okay=False))
    )
