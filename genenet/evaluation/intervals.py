"""Confidence intervals for scorers' figures, by the jackknife over genes.

Pairs that share a gene are not independent: a hub or a large complex carries hundreds of them. So
the gene is the unit that is resampled. With t_g a figure without gene g, and n genes,

    variance = (n - 1) / n * sum((t_g - mean t)^2)

Every scorer leaves out the same genes, so the variance of a difference comes from the differences
of their t_g. Each pair goes out twice, once with each of its genes. The noise of single pairs is
thus counted twice, and intervals err on the wide side where genes hardly differ.
"""

from collections.abc import Mapping, Sequence
from math import comb, sqrt

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from genenet._utils.arrays import Floats
from genenet.evaluation.curve import Curve
from genenet.evaluation.leave_one_out import LeftOut

MISS_RATE = 0.05  # of a 95% interval
FEWEST_DEGREES_OF_FREEDOM = 2


def interval_table(rows: Sequence[LeftOut], scorers: int, tops: Mapping[str, int]) -> pd.DataFrame:
    """A row for each figure of each curve. The first so many curves are scorers', not baselines'.

    The best scorer is chosen on the same data. So the intervals of the differences share the miss
    rate among all pairs of scorers (Bonferroni), and hold whichever of them came first.
    """
    difference_miss_rate = MISS_RATE / max(comb(scorers, 2), 1)
    records = []
    for figure in rows[0].figures:
        values, trials = zip(*(_exact(row.curve, figure, tops) for row in rows), strict=True)
        best = int(np.argmax(values[:scorers]))
        best_left_out = rows[best].figures[figure].to_numpy()
        for row, value, count in zip(rows, values, trials, strict=True):
            left_out = row.figures[figure].to_numpy()
            low, high = _share_interval(value, count, left_out)
            difference = value - values[best]
            error, quantile = _error_and_quantile(left_out - best_left_out, difference_miss_rate)
            records.append(
                {
                    "figure": figure,
                    "scorer": row.curve.scorer,
                    "value": value,
                    "low": low,
                    "high": high,
                    "best": rows[best].curve.scorer,
                    "difference": difference,
                    "difference_low": max(difference - quantile * error, -1),
                    "difference_high": min(difference + quantile * error, 1),
                }
            )
    return pd.DataFrame(records)


def _exact(curve: Curve, figure: str, tops: Mapping[str, int]) -> tuple[float, int]:
    """A figure, and the number of pairs that it is a mean over."""
    if figure in tops:
        return curve.ppv_at(tops[figure]), tops[figure]
    return getattr(curve, figure), curve.positives


def _error_and_quantile(left_out: Floats, miss_rate: float) -> tuple[float, float]:
    """The standard error, and how many of them reach to each end of the interval.

    Where a few hubs make most of the variance, it is itself uncertain. Student's t then gets as
    many degrees of freedom as there are genes that count (Satterthwaite).
    """
    genes = len(left_out)
    squares = (left_out - left_out.mean()) ** 2
    total = squares.sum()
    genes_that_count = 1 / ((squares / total) ** 2).sum() if total else genes
    freedom = max(genes_that_count, FEWEST_DEGREES_OF_FREEDOM)
    return sqrt(total * (genes - 1) / genes), float(stdtrit(freedom, 1 - miss_rate / 2))


def _share_interval(share: float, trials: int, left_out: Floats) -> tuple[float, float]:
    """Wilson's interval, for the number of independent trials that would vary as much.

    It stays within 0 and 1, and leans away from them. A share of exactly 0 or 1 does not vary
    among the genes, so it is taken to rest on its own pairs.
    """
    error, quantile = _error_and_quantile(left_out, MISS_RATE)
    variance_of_one = max(share * (1 - share), 0)
    independent = variance_of_one / error**2 if variance_of_one and error else trials
    pull = quantile**2 / independent
    centre = (share + pull / 2) / (1 + pull)
    reach = sqrt(pull * variance_of_one + pull**2 / 4) / (1 + pull)
    return float(np.clip(centre - reach, 0, share)), float(np.clip(centre + reach, share, 1))
