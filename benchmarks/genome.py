"""The main job on the whole human genome."""

import os
import sys
import time
from functools import partial
from pathlib import Path
from shutil import which

import inputs
import numpy as np
from scipy import sparse

import genenet as gn
from benchmarks import script
from benchmarks.measure import SCRATCH, Run, call, command, row
from benchmarks.measure import process as whole_process

TARGETS = {"ochiai": "10x", "oscal": "5x"}
PARTNERS = 25
PEER_PRECISION = 1e-5  # similaripy works in single precision


def best_scores(edges: sparse.sparray) -> np.ndarray:
    """Each gene's best scores, highest first. They do not depend on how ties are broken."""
    rows = sparse.csr_array(edges.maximum(edges.T))
    best = np.zeros((rows.shape[0], PARTNERS))
    for gene, scores in enumerate(np.split(rows.data, rows.indptr[1:-1])):
        highest = np.sort(scores)[::-1][:PARTNERS]
        best[gene, : len(highest)] = highest
    return best


def engine(data: Path, aspect: str | None) -> list[dict]:
    annotations, label = inputs.go(data, "human", aspect), aspect or "all aspects"
    matrix = sparse.csr_matrix(annotations.matrix)
    peer = call(lambda: script.best_partners(matrix, PARTNERS), 3)

    def best_partners(scorer: str) -> gn.Network:
        return gn.threshold(gn.project(annotations, scorer), top_k=PARTNERS, keep_vague=True)

    runs = {name: call(partial(best_partners, name)) for name in ("ochiai", "oscal")}
    np.testing.assert_allclose(
        best_scores(runs["ochiai"].result.to_scipy()), best_scores(peer.result), rtol=PEER_PRECISION
    )
    rows = [
        row(f"{label}: `{name}`, {PARTNERS} best", ours, "similaripy", peer.seconds, TARGETS[name])
        for name, ours in runs.items()
    ]
    gaf, ontology = (data / name for name in inputs.GO["human"])
    options = ["--ontology", ontology, "--scorer", "ochiai", "--top-k", PARTNERS, "--keep-vague"]
    ours = command(
        "project",
        gaf,
        *options,
        *(["--aspect", aspect] if aspect else []),
        "-o",
        SCRATCH / "a.graphml",
    )
    theirs = whole_process(
        script.__file__, gaf, SCRATCH / "b.graphml", PARTNERS, ontology, aspect or ""
    )
    return [
        *rows,
        row(f"{label}: `genenet project` to GraphML", ours, "script", theirs.seconds, "2x"),
    ]


def opening(page: Path) -> Run:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        tab = playwright.chromium.launch(executable_path=which("chromium"), args=quiet).new_page()
        start = time.perf_counter()
        tab.goto(page.as_uri())
        tab.wait_for_function("window.geneExplorer")  # the map has been drawn
        return Run(time.perf_counter() - start, page.stat().st_size / 1e6)


def human_inputs(data: Path) -> list:
    """The human annotations, ontology and reference, as a command takes them."""
    gaf, ontology = (data / name for name in inputs.GO["human"])
    return [gaf, "--ontology", ontology, "--reference", data / inputs.INTERACTIONS["human"]]


def main(data: Path) -> None:
    build = ["build", *human_inputs(data), "-o", SCRATCH / "results"]
    os.environ["NUMBA_CACHE_DIR"] = str(SCRATCH / "kernels")
    first, warm = command(*build, repeats=1), command(*build)
    del os.environ["NUMBA_CACHE_DIR"]
    rows = [*engine(data, "BP"), *engine(data, None)]
    matrix = sparse.csr_matrix(inputs.go(data, "human").matrix)
    product = call(lambda: (matrix @ matrix.T).nnz, 2).seconds
    rows.append(
        row(
            "`genenet build`, with reference and report",
            warm,
            "SciPy `B @ B.T`",
            product,
            "1.33x, 1,000 MB",
        )
    )
    rows.append(
        row(
            "first-run compilation",
            Run(first.seconds - warm.seconds, first.megabytes),
            target="15 s",
        )
    )
    if which("chromium"):
        rows.append(
            row(
                "opening the report (MB is its size)",
                opening(SCRATCH / "results/report.html"),
                target="2 s, 10 MB",
            )
        )
    help_only = whole_process(Path(sys.executable).with_name("genenet"), "--help")
    inputs.show("The human genome", [*rows, row("`genenet --help`", help_only, target="0.3 s")])
