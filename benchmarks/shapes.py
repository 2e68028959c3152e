"""Inputs of other shapes than the one that the engine was tuned on."""

from itertools import pairwise
from pathlib import Path

import inputs
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.metrics import average_precision_score, roc_auc_score

import genenet as gn
from benchmarks import script
from benchmarks.measure import SCRATCH, call, command, process, row


def with_blas(matrix: sparse.csr_matrix) -> np.ndarray:
    dense = matrix.astype(np.float32).toarray()
    dense /= np.sqrt(dense.sum(axis=1, keepdims=True))
    return np.argpartition(dense @ dense.T, -11, axis=1)[:, -11:]


def shapes(data: Path) -> dict[str, gn.Annotations]:
    human = inputs.go(data, "human").to_pandas()
    some = np.random.default_rng(0).choice(human["gene"].unique(), 50, replace=False)
    return {
        "50 genes": gn.Annotations.from_pandas(human[human["gene"].isin(some)]),
        "yeast GO": inputs.go(data, "yeast"),
        "164 TFs": gn.Annotations.from_pandas(inputs.chea(data)),
        "gene2pubmed": gn.read_annotations(data / "human/gene2pubmed.gz"),
        "partners": gn.Annotations.from_network(inputs.interactions(data, "human")),
        "Pfam": gn.read_annotations(data / "human/gene2pfam.tsv.gz"),
    }


def compare(name: str, annotations: gn.Annotations) -> list[dict]:
    matrix = sparse.csr_matrix(annotations.matrix)
    peers = {"similaripy": call(lambda: script.best_partners(matrix, 10), 20).seconds}
    if matrix.shape[0] < 7000:
        peers["dense BLAS"] = call(lambda: with_blas(matrix), 20).seconds
    best = min(peers, key=peers.get)
    cut = {"keep_vague": annotations.ontology is not None}
    ours = call(lambda: gn.threshold(gn.project(annotations, "ochiai"), **cut), 20)
    gn.write_table(annotations.to_pandas(), path := SCRATCH / "terms.tsv")
    whole = command(
        "project", path, "--scorer", "ochiai", "--no-partners", "-o", SCRATCH / "a.graphml"
    )
    theirs = process(script.__file__, path, SCRATCH / "b.graphml", 10).seconds
    return [
        row(f"{name}, library", ours, best, peers[best], "2x"),
        row(f"{name}, command", whole, "script", theirs, "2x"),
    ]


def evaluation(data: Path) -> list[dict]:
    annotations, reference = inputs.go(data, "yeast"), inputs.interactions(data, "yeast")
    rows = gn.match_names(reference.nodes, annotations.gene_data).positions
    true = reference.to_scipy()[rows >= 0][:, rows >= 0]

    def theirs():
        dense = annotations.matrix[rows[rows >= 0]].astype(np.float32).toarray()
        dense /= np.sqrt(dense.sum(axis=1, keepdims=True))
        upper = np.triu_indices(len(dense), 1)
        scores, labels = (dense @ dense.T)[upper], true.toarray()[upper] > 0
        return average_precision_score(labels, scores), roc_auc_score(labels, scores)

    ours = call(lambda: gn.evaluate(gn.project(annotations, "ochiai"), reference))
    return [
        row("yeast, evaluate all pairs", ours, "BLAS, scikit-learn", call(theirs).seconds, "2x")
    ]


def chain(length: int, genes: int = 1000) -> dict:
    """An ontology in which each term is the only child of the last, and a random term a gene."""
    terms = [f"T:{number:07}" for number in range(length)]
    stanzas = [f"[Term]\nid: {terms[0]}\n"]
    stanzas += [f"[Term]\nid: {child}\nis_a: {parent}\n" for parent, child in pairwise(terms)]
    obo, table = SCRATCH / "chain.obo", SCRATCH / "chain.tsv"
    obo.write_text("format-version: 1.2\n\n" + "\n".join(stanzas))
    stated = np.random.default_rng(0).choice(terms[1:], genes)
    gn.write_table(pd.DataFrame({"gene": [f"G{n}" for n in range(genes)], "term": stated}), table)

    reading = call(lambda: gn.read_annotations(table, ontology=obo), 3)
    annotations = reading.result
    seconds = {"read, propagate": reading.seconds}
    seconds["build"] = call(lambda: gn.build(annotations), 2).seconds
    for scorer in ("resnik", "lin", "wang"):
        cut = call(lambda scorer=scorer: gn.threshold(gn.project(annotations, scorer)), 2)
        seconds[scorer] = cut.seconds
    return {"terms": length, "propagated annotations": annotations.matrix.nnz, **seconds}


def main(data: Path) -> None:
    rows = [
        line for name, annotations in shapes(data).items() for line in compare(name, annotations)
    ]
    inputs.show("Other shapes: `ochiai`, 10 best", rows + evaluation(data))
    inputs.show("An ontology that is one chain: seconds", [chain(300), chain(3000)])
