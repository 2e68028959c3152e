"""The commands that make a network."""

from dataclasses import replace
from typing import Any

import click

import genenet as gn
from genenet.cli import options as o
from genenet.cli import running
from genenet.cli.options import Group, given, option
from genenet.cli.running import tell
from genenet.errors import OptionError

CHAIN = (
    o.REFERENCE
    + o.REGULATORS
    + o.CUT
    + o.FITTED_CUT
    + o.IMPORTANCE
    + o.CLUSTER
    + o.SEED
    + o.THREADS
)


@(o.FOLDER + o.READING + o.SCORER + o.FILTERS + CHAIN + o.METHOD + o.TOP_TERMS)
@click.command()
@click.argument("annotations")
def build(annotations: str, **values: Any) -> None:
    """Score, threshold, evaluate, cluster and export: the whole chain."""
    folder, names = o.FOLDER.take(values), values["names"]
    made, filters = running.annotations(annotations, values)
    reference = running.reference(values, names=names, taxon=made.account.taxon)
    running.finish(gn.build(made, reference=reference, **filters, **given(values)), **folder)


@(
    o.output_file("The network: .graphml, .cx2, .tsv, .csv or .sif.")
    + Group(option("--pairs", "Score just these pairs, in order, zeros included.", "FILE"))
    + (o.READING + o.SCORER + o.FILTERS + o.CUT + o.TOP_TERMS + o.SEED + o.THREADS)
)
@click.command()
@click.argument("annotations")
def project(
    annotations: str,
    output: str,
    pairs: str | None,
    top_terms: int | None,
    seed: int | None,
    **values: Any,
) -> None:
    """Make the network alone, or score listed pairs."""
    from genenet.io.export import network_extension

    running.protect_inputs(output)
    extension, cut = network_extension(output), o.CUT.take(values)
    if pairs and (cut or extension not in (".tsv", ".csv")):
        raise OptionError(
            "--pairs writes a .tsv or .csv table of every listed pair, and takes no cut."
        )
    made, filters = running.annotations(annotations, values)
    scores = gn.project(made, **filters, **given(values))
    tell(made.account, *scores.notes)
    for role, match in scores.matches.items():
        running.tell_unmatched(role, match, output)
    if pairs:
        listed = gn.read_pairs(pairs)
        table, match = gn.score_pairs(
            scores, listed["source"], listed["target"], top_terms=top_terms or 0
        )
        gn.write_table(table, output)
        running.tell_unmatched("pairs", match)
        click.echo(f"wrote {output}: {len(table):,} pairs")
        return
    network = gn.threshold(scores, **cut)
    gn.write_network(gn.with_top_terms(network, top_terms) if top_terms else network, output)
    tell(*(f"dropped {count:,} edges: {why}" for why, count in network.account.dropped.items()))
    tell(*network.account.notes)
    click.echo(f"wrote {output}: {len(network):,} edges among {len(network.nodes):,} nodes")


@(
    o.READING
    + o.SCORER
    + o.FILTERS
    + Group(option("--all", "Show every shared term, not the first 20."))
)
@click.command()
@click.argument("annotations")
@click.argument("first")
@click.argument("second")
def explain(annotations: str, first: str, second: str, all: bool, **values: Any) -> None:
    """Show the counts and the shared terms behind one pair's score."""
    made, filters = running.annotations(annotations, values)
    click.echo(
        gn.explain(gn.project(made, **filters, **given(values)), first, second).text(
            None if all else 20
        )
    )


@(
    Group(
        option(
            "-o --output", "A folder for all results, or a network file.", "DIR|FILE", required=True
        ),
        option("--report/--no-report", "Whether to write report.html. [yes]"),
        option("--scorer --method", "clr, pearson, spearman or mutual-information. [clr]", "NAME"),
        option("--absolute", "Count negative correlation too."),
        option("--bins", "The number of B-spline bins. [10]", "N", type=o.COUNT),
        option("--order", "The order of the B-splines. [3]", "N", type=o.COUNT),
    )
    + (o.NAMES + o.TABLE + o.GENES + CHAIN)
)
@click.command()
@click.argument("expression")
def coexpress(
    expression: str, output: str, report: bool | None, scorer: str | None, **values: Any
) -> None:
    """Make a network from expression data."""
    from genenet.io.export import EXTENSIONS

    running.protect_inputs(output)
    names = values["names"]
    data = gn.read_expression(expression, **(o.NAMES + o.TABLE).take(values))
    settings = given({name: values.pop(name) for name in ("absolute", "bins", "order")})
    scores = gn.coexpress(data, scorer or "clr", threads=values["threads"], **settings)
    scores = running.listed(scores, values)
    reference = running.reference(values, names=names)
    if not output.lower().removesuffix(".gz").endswith(EXTENSIONS):
        running.finish(gn.build(scores, reference=reference, **given(values)), output, report)
    elif reference:
        raise OptionError("With --reference the results are several files: give -o a folder.")
    else:
        gn.write_network(network := gn.threshold(scores, **o.CUT.take(values)), output)
        tell(scores.account, *(f"{role}: {match}" for role, match in scores.matches.items()))
        click.echo(f"wrote {output}: {len(network):,} edges among {len(network.nodes):,} nodes")


_SHARED = (
    o.GO
    + o.NAMES
    + Group(
        option("--scorer", "One scorer for all annotation files. [chosen for each]", "NAME"),
        option("--background", "N for all annotation files.", "N", type=o.COUNT),
        option("--transpose", "Make the sets, or the second column, the nodes."),
    )
)


@(
    o.FOLDER
    + Group(option("--model", "Apply this model.json in place of learning.", "FILE"))
    + _SHARED
    + o.GENES
    + CHAIN
    + o.METHOD
)
@click.command()
@click.argument("sources", nargs=-1, required=True)
def combine(sources: tuple[str, ...], model: str | None, **values: Any) -> None:
    """Join several sources into one score: learned with a reference, else by rank.

    SOURCES are annotations, expression data, weighted networks, or a .toml file that gives each
    source its own options.
    """
    folder, shared = o.FOLDER.take(values), _SHARED.take(values)
    evidence, accounts = gn.read_sources(sources, **shared)
    taxon = next((account.taxon for account in accounts.values() if account.taxon), None)
    reference = running.reference(values, names=shared.get("names"), taxon=taxon)
    learning = given({name: values[name] for name in ("regulators", "seed", "threads")})
    saved = gn.read_model(model) if model else None
    combination = gn.combine(evidence, None if saved else reference, model=saved, **learning)
    combination = replace(combination, scores=running.listed(combination.scores, values))
    result = gn.build(combination, reference=reference, **given(values))
    running.finish(replace(result, inputs={**accounts, **result.inputs}), **folder)
