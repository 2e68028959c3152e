"""Intervals for how well groups match known sets.

The known sets stand for all the complexes or pathways that could have been listed, and the groups
are taken as they are. Genes are not resampled: that would change every set and every Jaccard index,
and so measure something else. Nor are sets and groups resampled apart: a match counts for recall
and for precision at once, and variants of one complex are found or missed together. The unit is a
family: sets that match each other, with the groups that match them or fit them best.

Each resample gives every family an exponential weight (the Bayesian bootstrap; Rubin 1981, Ann Stat
9:130). That alone would give the interval [0, 0] where nothing matches. So one further family of
average size joins in, which is all matches in half of the resamples and all misses in the others.
With k matches among n families of one, the resampled share is then an even mixture of
Beta(k + 1, n - k) and Beta(k, n - k + 1), whose quantiles are the binomial's mid-p interval.
"""

import numpy as np

from genenet._utils.arrays import Floats, Ints, Mask, ratio

CONFIDENCE = 0.95
RESAMPLES = 4000  # 100 lie beyond each end, so another seed hardly moves it


def resampled_shares(shares: list[tuple[Ints, Mask]], seed: int) -> Floats:
    """Resample several shares together. The result has a row of resamples for each.

    A share is given as the family of each of its items, and whether each item is a match.
    """
    families = max(family.max(initial=0) for family, _ in shares) + 1
    items = [np.bincount(family, minlength=families) for family, _ in shares]
    matches = [np.bincount(family[is_match], minlength=families) for family, is_match in shares]
    # Families with the same counts are drawn as one: a sum of k exponentials is Gamma(k).
    kinds, repeats = np.unique(np.array([*items, *matches]), axis=1, return_counts=True)
    random = np.random.default_rng(seed)
    weights = random.standard_gamma(repeats, (RESAMPLES, len(repeats)))
    all_items, all_matches = np.split(kinds @ weights.T, 2)

    average_size = np.maximum(ratio(np.sum(items, axis=1), np.count_nonzero(items, axis=1)), 1)
    further_items = np.outer(average_size, random.standard_exponential(RESAMPLES))
    further_matches = further_items * (np.arange(RESAMPLES) % 2)
    return np.asarray((all_matches + further_matches) / (all_items + further_items))


def interval(resamples: Floats) -> tuple[float, float]:
    """The range that holds the middle 95% of them."""
    tail = (1 - CONFIDENCE) / 2
    low, high = np.quantile(resamples, [tail, 1 - tail])
    return float(low), float(high)
