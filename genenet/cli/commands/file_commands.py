"""The commands about files: what they hold, where to get them, and parts of them."""

import shlex
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

import genenet as gn
from genenet._utils.plurals import counted
from genenet.cli.call import Call
from genenet.cli.command import Argument, command, output
from genenet.errors import examples
from genenet.options import reading, steps, viewing
from genenet.options.spelling import as_flags

if TYPE_CHECKING:
    from genenet.data.network import Network


@command()
def scorers(call: Call) -> None:
    """List the ways to score a pair of genes, for --scorer."""
    for family, rows in gn.list_scorers().groupby("family", sort=False):
        click.echo(f"{family} scorers")
        for name, _, parameters, summary in rows.itertuples(index=False):
            settings = f" [{parameters}]" if parameters else ""
            click.echo(f"  {name:<20}{summary}{settings}")
    click.echo(
        "Genes with m and n terms share d; a term has k genes. Set a parameter as in glass:alpha=2."
    )


@command(
    Argument("file"),
    example="genes.gaf.gz --ontology go.obo",
    main=("ontology",),
    options=reading.ANNOTATIONS + reading.INTERACTIONS,
)
def inspect(call: Call, path: str) -> None:
    """Show how a file is read, and what is kept and dropped.

    FILE is any input, such as annotations, a network, expression data or a gene list. Nothing is
    written.
    """
    options = call.use(reading.ANNOTATIONS + reading.INTERACTIONS)
    if "names" in options:
        options["names"] = call.files.name_map("names")
    description = gn.inspect(path, **options)
    click.echo(as_flags(description))


@command(
    Argument("organism", is_input_file=False),
    example="yeast",
    main=("resources",),
    options=reading.DOWNLOAD,
)
def download(call: Call, organism: str) -> None:
    """Fetch an organism's ontology, annotations and interactions.

    ORGANISM is human, mouse, rat, zebrafish, fly, worm, yeast, pombe, arabidopsis, dicty or ecoli.
    """
    options = call.use(reading.DOWNLOAD)
    for name, path in gn.download(organism, **options).items():
        click.echo(f"{name}\t{path}")
    if "resources" not in options:
        words = ["genenet", "build", "--organism", organism]
        for name in ("cache", "mirror"):
            words += [call.flags[name], options[name]] if name in options else []
        call.tell(f"Next: {shlex.join(words)} -o results")


CHOICE_OF_NETWORK = (
    *viewing.PART,
    *steps.CUT,
    steps.IMPORTANCE,
    *steps.NODE_COLUMNS,
    *reading.INTERACTIONS,
    *reading.NAMES,
    *reading.TABLE,
    steps.SEED,
)


@command(
    Argument("network"),
    example="results --community 3 -o community3.cx2",
    options=(
        output("FILE", "The network: .cx2, .graphml, .tsv, .csv or .sif."),
        *CHOICE_OF_NETWORK,
    ),
)
def export(call: Call, path: str) -> None:
    """Save a network, or a part of it, in another format.

    NETWORK is a results folder, a network file (GraphML, CX2 or SIF), or a table of edges.
    """
    from genenet.workflows import single_files

    call.claim_files()
    single_files.refuse_lost_columns(call.output, call.given)
    network, genes = _read_and_cut(call, path)
    call.write_network(single_files.part_of_network(network, genes, call.given), {})


@command(
    Argument("folder_or_file"),
    example="results --community 3",
    main=("colour_by",),
    options=(*CHOICE_OF_NETWORK, viewing.WHOLE, viewing.PORT),
)
def open(call: Call, path: str) -> None:
    """Show a network, or a part of it, in a running Cytoscape.

    FOLDER_OR_FILE is a results folder, a network file (GraphML, CX2 or SIF), or a table of edges.

    It needs Cytoscape 3.10 or later, on this machine. Of a network with more than 3,000 nodes, the
    overview is sent, unless an option asks for something else.
    """
    from genenet.workflows import desktop
    from genenet.workflows.single_files import MOST_PRINTED_NAMES

    network, genes = _read_and_cut(call, desktop.network_file_at(path))
    view = desktop.choose_view(network, genes, desktop.name_of(path), call.given)
    if file := desktop.stored_view(path, view, call.given):
        version = desktop.send_file(file, view.title, call.given)
        sent = str(file)
    else:
        shown, matches = call.with_node_columns(view.network)
        call.tell_account(shown)
        for role, match in matches.items():
            call.tell(f"{role}: {match}")
            if match.missing:
                call.tell(f"  unmatched: {examples(match.missing, MOST_PRINTED_NAMES)}")
        version = desktop.send_network(shown, view.title, call.given)
        sent = f"{counted(len(shown), 'edge')} among {counted(len(shown.nodes), 'node')}"
    click.echo(f"sent to Cytoscape {version}: {sent}")
    if view.advice:
        call.tell(view.advice)


def _read_and_cut(call: Call, path: str) -> "tuple[Network, Iterable[str] | None]":
    """The network after any cut, and the genes of any list."""
    from genenet.workflows.single_files import cut_network

    network = call.files.network(path, **call.use(reading.INTERACTIONS), **call.files.table())
    genes = call.files.gene_list(network.gene_data).get("genes")
    call.files.done()
    return cut_network(network, call.given), genes
