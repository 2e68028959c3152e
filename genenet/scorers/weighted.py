"""The weighted scorers.

A term has k genes and the information content ic. Two genes' terms weigh a <= b in all, and those
that they have in common weigh `shared`.
"""

from dataclasses import dataclass
from functools import partial, reduce
from numbers import Real

import numpy as np

from genenet._utils.arrays import Floats, Mask, ratio
from genenet.data.annotations import Annotations
from genenet.engine.source import Derived, Source
from genenet.engine.weighted_source import WeightedSource
from genenet.errors import OptionError
from genenet.scorers.base import WeightedScorer
from genenet.scorers.counts import GIRVAN_TALK

LARGEST_ALPHA = 1000
_LOG_RANGE = 700  # e to the power of plus or minus this is still a full-precision float
_BAND_WIDTH = 1.9 * _LOG_RANGE  # a little under the whole range, to leave room for sums


def glass(k: Floats, ic: Floats, alpha: float = 1.0) -> Floats:
    return k**-alpha


def newman(k: Floats, ic: Floats) -> Floats:
    return ratio(1, k - 1)


def information(k: Floats, ic: Floats) -> Floats:
    return ic


def squared_information(k: Floats, ic: Floats) -> Floats:
    return ic * ic


def weighted_jaccard(shared: Floats, a: Floats, b: Floats) -> Floats:
    return shared / (a - shared + b)


def cosine(shared: Floats, a: Floats, b: Floats) -> Floats:
    return shared / np.sqrt(a * b)


@dataclass(frozen=True, repr=False)
class GlassScorer(WeightedScorer):
    """Where k^-alpha would underflow, the score is the alpha-th root of the sum: the same order."""

    def source(self, annotations: Annotations, usable: Mask) -> Source:
        alpha = self.parameters.get("alpha", 1.0)
        if not isinstance(alpha, Real) or not 0 <= float(alpha) <= LARGEST_ALPHA:
            raise OptionError(f"alpha must be a number from 0 to {LARGEST_ALPHA}, not {alpha!r}.")
        power = float(alpha)
        log_weights = -power * np.log(annotations.term_size_array)
        if not usable.any() or log_weights[usable].min() > -_LOG_RANGE:
            return super().source(annotations, usable)
        # Sum each band of magnitudes on its own scale, and join the sums as logarithms.
        term_scales = np.round(log_weights / _BAND_WIDTH) * _BAND_WIDTH
        band_scales = np.unique(term_scales[usable])
        weights = np.exp(log_weights - term_scales) * usable
        bands = [
            WeightedSource(annotations.matrix, weights * (term_scales == scale))
            for scale in band_scales
        ]
        return Derived(partial(_root_of_sum, power, band_scales), bands)


def _root_of_sum(power: float, scales: Floats, *sums: Floats) -> Floats:
    """(sums[0] e^scales[0] + sums[1] e^scales[1] + ...) to the power of 1/`power`."""
    with np.errstate(divide="ignore"):  # a band with no shared term has the logarithm -inf
        logs = (np.log(band) + scale for band, scale in zip(sums, scales, strict=True))
        root: Floats = np.exp(reduce(np.logaddexp, logs) / power)
    return root


WEIGHTED_SCORERS = [
    GlassScorer("glass", glass, summary="sum of k^-alpha over shared terms", citation=GIRVAN_TALK),
    WeightedScorer("newman", newman, summary="sum of 1/(k - 1) over shared terms"),
    WeightedScorer(
        "simgic",
        information,
        weighted_jaccard,
        summary="IC of the shared terms over IC of all their terms",
        maximum=1,
    ),
    WeightedScorer(
        "tfidf",
        squared_information,
        cosine,
        summary="cosine of the IC-weighted vectors",
        maximum=1,
    ),
]
