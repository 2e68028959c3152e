"""Combining sources without a reference, by their ranks."""

import numpy as np

from genenet.arrays import Array, Floats, ratio
from genenet.engine.scores import PairScores
from genenet.engine.tally import Tally


def rank_scale(scores: PairScores, threads: int | None) -> tuple[Floats, Floats]:
    """Points of the map from a score to -log10 of the share of pairs that reach it.

    The shares are exact at the points. These follow a sample of the scores, and run on past its
    ends in small steps, since the best pairs are too rare to be in a sample.
    """
    sample = scores.at(*scores.region.sample(20_000), threads)
    sample = np.sort(sample[sample > 0]) if sample.any() else np.ones(1)
    within = sample[np.linspace(0, len(sample) - 1, 200).astype(int)]
    beyond = sample[0] * 0.5 ** np.arange(1, 30), sample[-1] * np.geomspace(1, 1e6, 300)
    marks = np.unique(np.concatenate([within, *beyond]))
    tally = Tally(marks)
    tally.add_region(scores, scores.region, threads)
    shares = np.maximum(tally.reaching()[0], 0.5) / scores.region.pairs
    return np.append(0, marks), np.append(0, -np.log10(shares))


def mean_rank(scales: list[tuple[Floats, Floats]], features: Array) -> Floats:
    """The mean over the sources that know both genes: -log10 of the geometric mean rank."""
    total = np.zeros(features.shape[1])
    for scale, scores in zip(scales, features, strict=True):
        scored = np.flatnonzero(scores > 0)
        total[scored] += np.interp(scores[scored], *scale)
    return ratio(total, (features >= 0).sum(axis=0))
