"""`sdsm` beside `ochiai` and bicm; and what an FDR calls, on real and on shuffled annotations."""

import io
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import inputs
import numpy as np
from bicm import BipartiteGraph
from scipy import stats

import genenet as gn
from benchmarks.measure import SCRATCH, call, command, row
from genenet.data.shuffling import shuffled_annotations
from genenet.engine.false_discovery import fdr_cutoff
from genenet.engine.tally import Tally

FDR = 0.05
BICM_GENES = 300
CHECKED_PAIRS = 200
LEAST_P_OF_SCIPY = 1e-6  # its tail is 1 less a sum, so a smaller one has lost its digits


def main(data: Path) -> None:
    speed(data)
    beside_bicm(inputs.go(data, "yeast"))
    calls(data)


def speed(data: Path) -> None:
    annotations = inputs.go(data, "human")
    gaf, obo = (data / name for name in inputs.GO["human"])

    def in_the_library(scorer):
        return call(lambda: gn.threshold(gn.project(annotations, scorer), top_k=10))

    def as_a_command(scorer):
        output = SCRATCH / "edges.tsv"
        return command("project", gaf, "--ontology", obo, "--scorer", scorer, "-o", output)

    rows = [
        row(f"`sdsm`, {how}", timed("sdsm"), "`ochiai`", timed("ochiai").seconds, "1/3")
        for how, timed in {"library": in_the_library, "command": as_a_command}.items()
    ]
    scores = gn.project(annotations, "sdsm")
    rows.append(row("the cutoff for an FDR", call(partial(fdr_cutoff, scores, FDR, None))))
    inputs.show("Human GO, 10 best per gene", rows)


def beside_bicm(genome: gn.Annotations) -> None:
    """bicm is timed with its quick Poisson tail. Its fit, with scipy's exact tail, checks ours."""
    random = np.random.default_rng(0)
    genes = random.choice(genome.genes, BICM_GENES, replace=False)
    rows = genome.to_pandas()
    annotations = gn.Annotations.from_pandas(rows[rows["gene"].isin(genes)])
    matrix = annotations.matrix.toarray().astype(int)

    def theirs():
        with redirect_stdout(io.StringIO()):
            graph = BipartiteGraph(matrix)
            graph.compute_projection(approx_method="poisson", threads_num=1, progress_bar=False)
            return graph.get_bicm_matrix()

    their_run = call(theirs, repeats=2)
    our_run = call(lambda: gn.threshold(gn.project(annotations, "sdsm"), fdr=FDR))
    timing = row("`sdsm` with an FDR", our_run, "bicm", their_run.seconds)

    first, second = gn.project(annotations).region.sample(CHECKED_PAIRS)
    shared = (matrix[first] * matrix[second]).sum(axis=1)
    chances = their_run.result[first] * their_run.result[second]
    p = stats.poisson_binom.sf(shared - 1, chances)
    reliable = p > LEAST_P_OF_SCIPY
    gaps = gn.project(annotations, "sdsm").at(first, second)[reliable] + np.log10(p[reliable])
    inputs.show(f"{BICM_GENES} yeast genes", [timing | {"largest gap": np.abs(gaps).max()}])


def calls(data: Path) -> None:
    sets = {
        "yeast GO": inputs.go(data, "yeast"),
        "human GO": inputs.go(data, "human"),
        "ChEA": gn.Annotations.from_pandas(inputs.chea(data)),
    }
    rows = [
        {
            "annotations": name,
            "scorer": scorer,
            "real": share_called(gn.project(annotations, scorer)),
            "shuffled": share_called(gn.project(shuffled_annotations(annotations, 0), scorer)),
        }
        for name, annotations in sets.items()
        for scorer in ("sdsm", "hypergeometric")
    ]
    inputs.show(f"The share of all pairs called at an FDR of {FDR}", rows)


def share_called(scores: gn.PairScores) -> float:
    """The calls are counted, as there may be too many to hold."""
    tally = Tally(np.array([fdr_cutoff(scores, FDR, None)]))
    tally.add_region(scores, scores.region, None)
    return tally.reaching()[0].item() / scores.region.pairs
