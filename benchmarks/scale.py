"""Ten times the usual size."""

from pathlib import Path

import inputs
import numpy as np
import pandas as pd

import genenet as gn
from benchmarks.measure import SCRATCH, call, command, row


def pan_genome(human: gn.Annotations, genes: int, identical: int) -> pd.DataFrame:
    """Human genes that lost a fifth of their terms and gained one, and some that are all alike."""
    random = np.random.default_rng(0)
    copies = human.direct[random.integers(len(human.genes), size=genes - identical)].tocoo()
    kept = random.random(copies.nnz) < 0.8
    gained = random.choice(human.direct.indices, genes - identical)
    same = human.direct[[human.genes.get_loc("MCM2")]].indices
    owners = [
        copies.row[kept],
        np.arange(genes - identical),
        np.repeat(np.arange(genes - identical, genes), len(same)),
    ]
    terms = np.concatenate([copies.col[kept], gained, np.tile(same, identical)])
    return pd.DataFrame(
        {"gene": np.char.add("G", np.concatenate(owners).astype(str)), "term": human.terms[terms]}
    )


def main(data: Path) -> None:
    human = inputs.go(data, "human")
    one, two = (call(lambda n=n: gn.threshold(gn.project(human), threads=n)) for n in (1, 2))
    rows = [row("human, 10 best, two threads", two, "one thread", one.seconds, "1.7x")]
    gn.write_table(pan_genome(human, 200_000, 5000), path := SCRATCH / "genes.tsv")
    build = ["build", path, "--ontology", data / inputs.GO["human"][1], "-o", SCRATCH / "results"]
    whole = command(*build, repeats=1)
    rows.append(
        row(
            "`genenet build`, 200,000 genes, 5,000 of them identical",
            whole,
            target="96 s, 4,000 MB",
        )
    )
    inputs.show("Scale", rows)
