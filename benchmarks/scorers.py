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
    random = np.random.default_rng(0)

    def sample(genes):
        return list(combinations(random.choice(annotations.genes, genes, replace=False), 2))

    def whole(measure, how, genes):
        """GO3 remembers pairs of terms, so each run gets genes of its own."""
        listed = sample(genes)
        run = call(lambda: go3.compare_gene_pairs_batch(listed, "BP", measure, how, counter), 1)
        return run.seconds * pairs / len(listed)

    rows.append(row("`simgic`", runs["simgic"], "GO3", whole("resnik", "simgic", 1000), "1,000x"))
    for (name, how), run in semantic.items():
        genes, target = (1000, "1,000x") if (name, how) == ("resnik", "bma") else (300, "200x")
        theirs = whole(MEASURES[name], COMBINE[how], genes)
        rows.append(row(f"`{name}:{how}`", run, "GO3", theirs, target))
    inputs.show("Scorers on human BP, 10 best per gene", rows)
    counter = load_go3(annotations, re.sub(r"(?m)^relationship:.*\n", "", obo))
    agreement(sample(60), counter)


def agreement(listed: list[tuple[str, str]], counter: object) -> None:
    """On the same rows and is_a links. docs/scorers.md says where GO3's formulas differ."""
    plain = gn.read_annotations(SCRATCH / "human.gaf", ontology=SCRATCH / "go.obo")
    terms = plain.to_pandas(direct=True).groupby("gene")["term"].agg(list)

    def ours(scorer):
        return gn.project(plain, scorer).pairs(*zip(*listed, strict=True))

    def most_informative(s, t):
        return max(go3.term_ic(above, counter) for above in go3.common_ancestor(s, t))

    def bma(a, b):
        table = np.array([[most_informative(s, t) for t in terms[b]] for s in terms[a]])
        return np.append(table.max(axis=0), table.max(axis=1)).mean()

    def theirs(measure, how):
        return go3.compare_gene_pairs_batch(listed, "BP", measure, how, counter)

    gaps = {"simgic": theirs("resnik", "simgic") - ours("simgic")}
    gaps["resnik:bma, from GO3's ancestors and IC"] = [bma(*pair) for pair in listed] - ours(
        "resnik"
    )
    for name, measure in MEASURES.items():
        for how, their_name in COMBINE.items():
            gaps[f"{name}:{how}"] = theirs(measure, their_name) - ours(f"{name}:{how}")
    rows = [
        {"scorer": name, "equal": (abs(gap) < 1e-9).mean(), "GO3 higher": (gap >= 1e-9).mean()}
        for name, gap in gaps.items()
    ]
    inputs.show(f"Shares of {len(listed):,} pairs of genes", rows)
