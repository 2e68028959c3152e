"""The Benjamini-Hochberg cutoff over all the pairs of a region, without holding their p-values.

Among M tests, rank k *passes* if k or more have p <= Q k / M. The procedure calls the best k pairs
for the highest rank that passes. Each pass over the pairs tries many ranks at once, and narrows
the range in which that one lies. Two passes are nearly always enough, and the answer is exact.
"""

import numpy as np

from genenet._utils.arrays import Floats, Ints
from genenet.engine.pair_scores import PairScores
from genenet.engine.tally import Tally

RANKS_PER_PASS = 1 << 16  # of each of two kinds; their counts take 2 MB for each thread


def fdr_cutoff(scores: PairScores, fdr: float, threads: int | None) -> float:
    """The least score of a call. Scores are -log10 p, and an unscored pair is a test with p = 1.

    If nothing is called, it is the score that the best pair would have needed.
    """
    tests = scores.region.pairs
    passing = 0  # the highest rank that is known to pass
    possible = tests  # no higher rank passes
    while passing < possible:
        ranks = _ranks_to_try(passing + 1, possible)
        tally = Tally(score_needed(ranks[::-1], tests, fdr))
        tally.add_region(scores, scores.region, threads)
        reaching = tally.reaching()[0][::-1]
        # If k passes with R >= k pairs, then R passes too: its limit on p is no stricter.
        passing = int(reaching[reaching >= ranks].max(initial=passing))
        # A rank between two that were tried has no more pairs than the upper one has.
        highest_in_gap = np.minimum(ranks, reaching)
        gap_is_open = highest_in_gap > np.append(ranks[0] - 1, ranks[:-1])
        possible = int(highest_in_gap[gap_is_open].max(initial=passing))
    return float(score_needed(max(passing, 1), tests, fdr))


def score_needed(ranks: Ints | int, tests: int, fdr: float) -> Floats:
    """-log10(Q k / M), for each rank k."""
    needed: Floats = np.log10(max(tests, 1) / np.asarray(ranks)) - np.log10(fdr)
    return needed


def cutoff_in_words(cutoff: float, tests: int) -> str:
    return (
        f"By the Benjamini-Hochberg procedure over all {tests:,} pairs, significance took a score "
        f"of {cutoff:.6g} or more (p <= {10**-cutoff:.3g})."
    )


def _ranks_to_try(lowest: int, highest: int) -> Ints:
    """Ranks across the whole range, and every one at its top, so that each pass settles some."""
    spread = np.geomspace(lowest, highest, RANKS_PER_PASS).round().astype(np.int64)
    top = np.arange(max(lowest, highest - RANKS_PER_PASS), highest + 1)
    return np.union1d(spread, top)


def fdr_cautions(scores: PairScores) -> list[str]:
    """Where the scorer's idea of chance is too simple, so that the stated rate does not hold."""
    cautions = []
    if scores.name in ("hypergeometric", "binomial"):
        cautions.append(
            f"{scores.name} takes all terms as equally common. If they differ in size, far more "
            'edges are false than the rate says: use `scorer="sdsm"`.'
        )
    if scores.annotations and scores.annotations.ontology:
        cautions.append(
            "Propagated terms are not independent, so far more edges are false than the rate "
            "says. Read the scores as a ranking."
        )
    return cautions
