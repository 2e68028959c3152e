"""Learned scores, and lists of pairs."""

from pathlib import Path

import inputs
import numpy as np
import pair_lists_study

import genenet as gn
from benchmarks.genome import human_inputs
from benchmarks.measure import SCRATCH, command, row


def speed(data: Path) -> list[dict]:
    whole = command("combine", *human_inputs(data), "-o", SCRATCH / "human", repeats=1)
    build = command("build", *human_inputs(data), "-o", SCRATCH / "built")
    rows = [row("`genenet combine` on human GO", whole, "`build`", build.seconds, "1/5, 2,000 MB")]
    scorers = (
        gn.list_scorers()
        .query("family in ('count', 'weighted')")
        .query("name != 'accretion'")["name"][:14]
    )
    files = []
    for name, pairs in pair_lists_study.lists(data, list(scorers), 300).items():
        gn.write_network(pairs, path := SCRATCH / f"{name}.tsv")
        files.append(path)
    gn.write_network(pair_lists_study.evidence(data)["benchmark"], SCRATCH / "benchmark.tsv")
    gaf, ontology = (data / name for name in inputs.GO["yeast"])
    options = [
        "--annotations",
        gaf,
        "--ontology",
        ontology,
        "--benchmark",
        SCRATCH / "benchmark.tsv",
    ]
    options += [
        "--interactions",
        data / inputs.INTERACTIONS["yeast"],
        "--regulation",
        data / inputs.YEASTRACT,
    ]
    options += ["--expression", data / inputs.EXPRESSION["yeast"], "-o", SCRATCH / "lists"]
    return [
        *rows,
        row(
            "`genenet rank-lists`, 15 lists of 300",
            command("rank-lists", *files, *options),
            target="15 s",
        ),
    ]


def more_sources(data: Path, organism: str) -> dict:
    if organism == "yeast":
        regulation = gn.read_annotations(data / inputs.YEASTRACT, transpose=True)
        return {
            "regulators": regulation,
            "expression": gn.read_expression(data / inputs.EXPRESSION["yeast"]),
        }
    names = gn.read_names(data / "human/gene_info.gz")
    return {
        "domains": gn.read_annotations(data / "human/gene2pfam.tsv.gz", names=names),
        "pathways": gn.read_annotations(data / "human/ReactomePathways.gmt"),
        "regulators": gn.Annotations.from_pandas(inputs.chea(data)).transpose(),
        "expression": gn.read_expression(data / "human/P53_collapsed_symbols.gct.gz"),
    }


def accuracy(data: Path, organism: str, seeds: range) -> list[dict]:
    annotations, reference = inputs.go(data, organism), inputs.interactions(data, organism)
    more, rows = more_sources(data, organism), []
    for extra, seed in [*(({}, seed) for seed in seeds), (more, 0)]:
        # Only genes with GO terms, so that the same pairs are held out with and without the rest.
        chosen = {name: _only(source, annotations) for name, source in extra.items()}
        found = gn.combine({"go": annotations, **chosen}, reference, seed=seed)
        accretion = found.evaluation["go"].average_precision
        near = found.calibration.set_index("from").loc[0.2]
        own = found.evaluation.average_precision
        figures = {
            "AP": own,
            "accretion": accretion,
            "ratio": own / accretion,
            "scored 0.2-0.4": near["mean_score"],
            "true": near["ppv"],
        }
        rows.append(
            {"organism": organism, "sources": ", ".join(["GO", *extra]), "seed": seed} | figures
        )
    return rows


def _only(source: gn.Annotations | gn.Expression, annotations: gn.Annotations):
    known = gn.match_names(source.gene_data, annotations.gene_data).positions >= 0
    if isinstance(source, gn.Annotations):
        return source.take(np.flatnonzero(known))
    return source.without(~known, "no GO terms")


def main(data: Path) -> None:
    inputs.show("Combining", speed(data))
    inputs.show(
        "Held-out genes against BioGRID",
        accuracy(data, "human", range(1)) + accuracy(data, "yeast", range(3)),
    )
