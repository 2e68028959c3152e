"""The commands that study a network, scorers, or lists of pairs."""

from pathlib import Path
from typing import Any

import click

import genenet as gn
from genenet.cli import options as o
from genenet.cli import running
from genenet.cli.options import Group, given, listed, option
from genenet.errors import OptionError

LEVEL = option("--level", "community, module or level_N.", "NAME")


@(
    o.FOLDER
    + Group(option("--universe", "The genes to judge over, such as nodes.tsv.", "FILE"))
    + (o.REFERENCE + o.REGULATORS + o.NAMES + o.TABLE + o.SEED + o.THREADS)
)
@click.command()
@click.argument("network")
def evaluate(network: str, universe: str | None, **values: Any) -> None:
    """Measure any network against a reference."""
    folder, naming = o.FOLDER.take(values), o.NAMES.take(values)
    judged = gn.read_network(network, **naming, **o.TABLE.take(values))
    reference = running.reference(values, **naming, needed=True)
    assert reference is not None
    genes = gn.read_genes(universe) if universe else None
    running.finish(gn.evaluation_run(judged, reference, universe=genes, **given(values)), **folder)


@(
    o.FOLDER
    + Group(
        option(
            "--scorer scorers",
            "A scorer, or a sweep such as glass:alpha=0.5,1,2. Repeat it.",
            "NAME",
            multiple=True,
        ),
        option("--calls", "The numbers of calls at which to give PPV.", "N,N", **listed(int)),
    )
    + (o.REFERENCE + o.REGULATORS + o.READING + o.FILTERS + o.SEED + o.THREADS)
)
@click.command()
@click.argument("annotations")
def compare(annotations: str, **values: Any) -> None:
    """Set scorers side by side, over all pairs."""
    folder, names = o.FOLDER.take(values), values["names"]
    made, filters = running.annotations(annotations, values)
    reference = running.reference(values, names=names, taxon=made.account.taxon, needed=True)
    assert reference is not None
    running.finish(gn.comparison_run(made, reference, **filters, **given(values)), **folder)


@(
    o.FOLDER
    + Group(
        option(
            "--method methods",
            "One or more methods; the first gives the communities. [leiden]",
            "NAMES",
            **listed(),
        ),
        option("--annotations", "Name the communities after the terms in this file.", "FILE"),
        option("--known", "Complexes or pathways, to measure the groups against.", "FILE"),
        option("--against", "Another communities.tsv, to compare with.", "FILE"),
        option("--sweep", "Resolutions to try.", "R,R", **listed(float)),
        option("--stability stability_runs", "Measure stability over N seeds.", "N", type=o.COUNT),
        option(
            "--random random_runs", "Compare modularity with N random networks.", "N", type=o.COUNT
        ),
        LEVEL,
    )
    + (o.CLUSTER + o.GO + o.INTERACTIONS + o.NAMES + o.TABLE + o.SEED + o.THREADS)
)
@click.command()
@click.argument("networks", nargs=-1, required=True)
def cluster(
    networks: tuple[str, ...],
    annotations: str | None,
    known: str | None,
    against: str | None,
    threads: int | None,
    **values: Any,
) -> None:
    """Find communities and modules in any network, or in several at once.

    Methods: leiden, cpm, surprise, significance, louvain, fast-greedy, leading-eigenvector,
    infomap, walktrap, label-propagation.
    """
    folder, naming, go = o.FOLDER.take(values), o.NAMES.take(values), o.GO.take(values)
    reading = (o.INTERACTIONS + o.TABLE).take(values)
    layers = [gn.read_network(path, **naming, **reading) for path in networks]
    if go and not annotations:
        raise OptionError(
            "--ontology and the evidence options apply to --annotations, which is not given."
        )
    values["annotations"] = annotations and gn.read_annotations(annotations, **go, **naming)
    values["known"] = known and gn.read_annotations(known, partners=False, **naming)
    other = None
    if against:
        sets = gn.read_sets(
            against, level=values["level"] or "community", partners=False
        ).to_pandas()
        other = sets.drop_duplicates("gene").set_index("gene")["term"]
    running.finish(gn.cluster_run(layers, against=other, **given(values)), **folder)


@(
    o.FOLDER
    + Group(
        option("--interactions", "Protein interactions, for indices 1, 2 and 8.", "FILE"),
        option("--annotations", "GO annotations, for indices 3 and 7, and to link names.", "FILE"),
        option("--benchmark", "Pairs known to be true, for index 4.", "FILE"),
        option("--regulation", "Factors and their targets, for indices 5 to 8.", "FILE"),
        option("--expression", "Expression data, for index 6.", "FILE"),
        option("--indices", "Use only these indices.", "1,2", **listed(int)),
    )
    + (o.GO + o.NAMES + o.SEED + o.THREADS)
)
@click.command("rank-lists")
@click.argument("lists", nargs=-1, required=True)
def rank_lists(lists: tuple[str, ...], seed: int | None, **values: Any) -> None:
    """Rank lists of predicted pairs of transcription factors by eight indices."""
    folder, naming, go = o.FOLDER.take(values), o.NAMES.take(values), o.GO.take(values)
    readers: dict[str, Any] = {
        "interactions": gn.read_network,
        "benchmark": gn.read_network,
        "expression": gn.read_expression,
        "annotations": lambda path, **more: gn.read_annotations(path, **go, **more),
        "regulation": lambda path, **more: gn.read_annotations(
            path, partners=False, transpose=".gmt" in path.lower(), **more
        ),
    }
    values = given(values)
    values |= {
        name: read(values[name], **naming) for name, read in readers.items() if name in values
    }
    stems = [Path(path.removesuffix(".gz")).stem for path in lists]
    names = stems if len(set(stems)) == len(stems) else lists
    pairs = {name: gn.read_network(path, **naming) for name, path in zip(names, lists, strict=True)}
    running.finish(gn.lists_run(pairs, **values), **folder)
