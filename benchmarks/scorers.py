"""Every scorer on human BP, 10 best per gene; and agreement with GO3."""

import gzip
import re
from itertools import combinations
from pathlib import Path

import go3
import inputs
import numpy as np
import plugin

import genenet as gn
from benchmarks.measure import SCRATCH, call, row

MEASURES = {"resnik": "resnik", "lin": "lin", "jiang": "jc", "relevance": "simrel", "wang": "wang"}
COMBINE = {"bma": "bma", "max": "max", "average": "avg"}


def load_go3(annotations: gn.Annotations, obo: str) -> object:
    """GO3 gets the very annotations that genenet kept, without repeats."""
    (SCRATCH / "go.obo").write_text(obo)
    cells = "DB\t{0}\t{0}\t\t{1}\tPMID:1\tIDA\t\tP\t\t\tprotein\ttaxon:9606\t20190101\tDB\t\t\n"
    rows = (cells.format(*pair) for pair in annotations.to_pandas(direct=True).to_numpy())
    (SCRATCH / "human.gaf").write_text("!gaf-version: 2.1\n" + "".join(rows))
    go3.load_go_terms(str(SCRATCH / "go.obo"))
    return go3.build_term_counter(go3.load_gaf(str(SCRATCH / "human.gaf")))


def main(data: Path) -> None:
    annotations = inputs.go(data, "human", "BP")
    pairs = gn.project(annotations).region.pairs

    def timed(scorer):
        return call(lambda: gn.threshold(gn.project(annotations, scorer), top_k=10), patience=2)

    names = gn.list_scorers().query("family in ('count', 'weighted')")["name"]
    runs = {name: timed(name) for name in names}
    rows = [
        row(f"`{n}`", run, "`ochiai`", runs["ochiai"].seconds, "1/3") for n, run in runs.items()
    ]
    rows.append(
        row("a NumPy plug-in", timed(plugin.excess), "`oscal`", runs["oscal"].seconds, "1/2")
    )
    semantic = {(name, how): timed(f"{name}:{how}") for name in MEASURES for how in COMBINE}

    obo = gzip.decompress((data / inputs.GO["human"][1]).read_bytes()).decode()
    counter = load_go3(annotations, obo)
    sample = list(
        combinations(np.random.default_rng(0).choice(annotations.genes, 200, replace=False), 2)
    )

    def theirs(measure, how, listed=sample):
        return call(lambda: go3.compare_gene_pairs_batch(listed, "BP", measure, how, counter), 2)

    rows.append(
        row(
            "`simgic`",
            runs["simgic"],
            "GO3",
            theirs("resnik", "simgic").seconds * pairs / len(sample),
            "1,000x",
        )
    )
    for (name, how), run in semantic.items():
        target = "1,000x" if (name, how) == ("resnik", "bma") else "200x"
        whole = theirs(MEASURES[name], COMBINE[how]).seconds * pairs / len(sample)
        rows.append(row(f"`{name}:{how}`", run, "GO3", whole, target))
    inputs.show("Scorers on human BP, 10 best per gene", rows)

    counter = load_go3(annotations, re.sub(r"(?m)^relationship:.*\n", "", obo))
    plain = gn.read_annotations(SCRATCH / "human.gaf", ontology=SCRATCH / "go.obo")
    rows = []
    for name, measure in [*MEASURES.items(), ("simgic", "resnik")]:
        gaps = {"scorer": name}
        for how, their_name in ({"bma": "simgic"} if name == "simgic" else COMBINE).items():
            ours = gn.project(plain, name if name == "simgic" else f"{name}:{how}").pairs(
                *zip(*sample[:3000], strict=True)
            )
            gaps[how] = np.abs(ours - theirs(measure, their_name, sample[:3000]).result).max()
        rows.append(gaps)
    inputs.show("Largest difference from GO3 on 3,000 pairs, is_a only", rows)
