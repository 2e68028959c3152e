"""Pearson's correlation between genes, as matrix products."""

from copy import copy
from functools import partial
from typing import Self

import numpy as np

from genenet._utils.arrays import Floats, Ints, ratio
from genenet.engine.coverage import (
    PAIRS_PER_SLICE,
    Products,
    all_products,
    coverage,
    paired_products,
    sum_over_samples,
)
from genenet.engine.exact_sums import Singles, round_to_steps, steps_for_products
from genenet.engine.source import Source, Tile, in_slices

LEAST_SPREAD = 1e-12  # less is rounding error: the gene is constant on the shared samples


def unit_profiles(values: Floats) -> Floats:
    """Each gene's values with mean 0 and length 1, rounded so that their products add exactly."""
    centred = values - np.nanmean(values, axis=1, keepdims=True)
    lengths = np.sqrt(np.nansum(centred * centred, axis=1, keepdims=True))
    return round_to_steps(centred / lengths, steps_for_products(largest_sum=1))


class CorrelationSource(Source):
    """Pearson's r over the samples that both genes have, times the pair's coverage.

    `profiles` is genes by samples, from `unit_profiles`, with NaN for a missing value.
    """

    side = 512

    def __init__(self, profiles: Singles, absolute: bool) -> None:
        self.profiles = profiles
        self.genes = np.arange(len(profiles))  # each node's row, so that `take` copies no values
        self.complete = not np.isnan(profiles).any()
        self.absolute = absolute

    def take(self, nodes: Ints) -> Self:
        taken = copy(self)
        taken.genes = self.genes[nodes]
        return taken

    def block(self, tile: Tile) -> Floats:
        return self._score(self.genes[tile.rows], self.genes[tile.columns], all_products)

    def pairs(self, first: Ints, second: Ints, threads: int | None) -> Floats:
        def score(a: Ints, b: Ints) -> Floats:
            return self._score(self.genes[a], self.genes[b], paired_products)

        return in_slices(score, first, second, threads, PAIRS_PER_SLICE)

    def _score(self, first: Ints, second: Ints, products: Products) -> Floats:
        if self.complete:  # the profiles already have mean 0 and length 1
            return self._bounded(sum_over_samples(products, self.profiles, first, second))

        # Each pair has its own means and spreads.
        sums = sum_over_samples(partial(_shared_sums, products), self.profiles, first, second)
        shared, sum_x, sum_y, sum_xx, sum_yy, sum_xy = sums
        spread_x = shared * sum_xx - sum_x * sum_x
        spread_y = shared * sum_yy - sum_y * sum_y
        joint_spread = shared * sum_xy - sum_x * sum_y
        both_vary = np.minimum(spread_x, spread_y) > LEAST_SPREAD
        r = ratio(joint_spread, np.sqrt(np.abs(spread_x * spread_y)) * both_vary)
        return self._bounded(r) * coverage(shared, samples=self.profiles.shape[1])

    def _bounded(self, r: Floats) -> Floats:
        """r or its size, which rounding may have pushed just past 1."""
        return np.minimum(np.abs(r) if self.absolute else r, 1)


def _shared_sums(products: Products, x: Floats, y: Floats) -> Floats:
    """The sums of 1, x, y, x x, y y and x y over the samples that both genes have."""
    # A gap becomes 0, and a product with the other gene's 0/1 row leaves out that gene's gaps.
    has_x, has_y = 1.0 - np.isnan(x), 1.0 - np.isnan(y)
    x, y = np.where(has_x, x, 0), np.where(has_y, y, 0)
    factors = (has_x, has_y), (x, has_y), (has_x, y), (x * x, has_y), (has_x, y * y), (x, y)
    return np.stack([products(*pair) for pair in factors])
