"""The commands about files: what they hold, where to get them, and parts of them."""

from typing import Any

import click

import genenet as gn
from genenet.cli import options as o
from genenet.cli import running
from genenet.cli.options import Group, given, listed, option
from genenet.errors import OptionError


@click.command()
def scorers() -> None:
    """List the scorers."""
    for family, rows in gn.list_scorers().groupby("family", sort=False):
        click.echo(f"{family} scorers")
        for name, _, parameters, summary in rows.itertuples(index=False):
            click.echo(f"  {name:<20}{summary}{f' [{parameters}]' if parameters else ''}")
    click.echo(
        "Genes with m and n terms share d; a term has k genes. Set a parameter as in glass:alpha=2."
    )


@(o.READING + o.INTERACTIONS)
@click.command()
@click.argument("file")
def inspect(file: str, **values: Any) -> None:
    """Say what a file is taken for, and what would be kept and dropped."""
    click.echo(gn.inspect(file, **given(values)))


@Group(
    option(
        "--only resources",
        "Of ontology, annotations, biogrid, string and string-names. [the first three]",
        "NAMES",
        **listed(),
    ),
    option("--cache", "Where to keep the files. [your cache folder]", "DIR"),
    option("--refresh", "Fetch again what the cache has."),
    option("--string-version", "STRING's release. [12.0]", "V"),
    option("--mirror", "Fetch the same paths from this address.", "URL"),
)
@click.command()
@click.argument("organism")
def download(organism: str, **values: Any) -> None:
    """Fetch the ontology, annotations and interactions of an organism.

    ORGANISM is human, mouse, rat, zebrafish, fly, worm, yeast, pombe, arabidopsis, dicty or ecoli.
    """
    for name, path in gn.download(organism, **given(values)).items():
        click.echo(f"{name}\t{path}")


@(
    o.output_file("The network: .cx2, .graphml, .tsv, .csv or .sif.")
    + Group(
        option("--community", "Only this community.", "N", type=o.COUNT),
        option("--module", "Only this module.", "N", type=o.COUNT),
        option("--genes", "Only these genes and their neighbours.", "FILE"),
        option("--steps", "How far from --genes to go. [1]", "N", type=click.IntRange(min=0)),
        option(
            "--overview",
            "The network of communities, or of modules.",
            type=click.Choice(["community", "module"]),
        ),
    )
    + (o.CUT + o.IMPORTANCE + o.INTERACTIONS + o.NAMES + o.TABLE + o.SEED)
)
@click.command()
@click.argument("network")
def export(
    network: str,
    output: str,
    genes: str | None,
    steps: int | None,
    overview: str | None,
    importance: bool,
    seed: int | None,
    **values: Any,
) -> None:
    """Write a network, or a part of it small enough for Cytoscape, in any format."""
    running.protect_inputs(output)
    groups, cut = (
        given({level: values.pop(level) for level in ("community", "module")}),
        o.CUT.take(values),
    )
    if len(groups) + bool(genes) + bool(overview) > 1:
        raise OptionError("Give only one of --community, --module, --genes and --overview.")
    part = gn.read_network(network, **given(values))
    part = gn.threshold(part, **cut) if cut else part
    if importance:
        part = part.with_edge_data(structural_importance=gn.structural_importance(part))
    if groups or overview:
        stored = "community" in part.node_data
        found = gn.Communities.from_network(part) if stored else gn.cluster(part, seed=seed or 0)
        [(level, number)] = groups.items() or [(overview or "", 0)]
        part = (
            gn.one_community(found, number, level=level)
            if groups
            else gn.community_network(found, level=level)
        )
    elif genes:
        part = gn.neighbourhood(part, gn.read_genes(genes).index, **given({"steps": steps}))
    gn.write_network(part, output)
    running.tell(*part.account.notes)
    click.echo(f"wrote {output}: {len(part):,} edges among {len(part.nodes):,} nodes")
