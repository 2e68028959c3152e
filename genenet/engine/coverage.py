"""The rule for missing values: a pair's score counts in proportion to the samples behind it.

Two unrelated genes agree by chance more easily on few samples than on many. So a pair is scored on
the m samples that both genes have, of n in all, and the score is multiplied by its coverage,

    w = (m - 1) / (n - 1).

One is taken from each count because one sample alone says nothing of how two genes vary together.
Complete pairs have w = 1, and keep their scores.

Why in proportion? A correlation is a mean of one term per sample, and for unrelated genes the terms
average 0. By Chernoff's bound, the chance that the mean of m such terms reaches r falls as
exp(-m I(r)). The rate I depends on how the values are distributed, but it is always convex, with
I(0) = 0. Hence I(w r) <= w I(r), and, taking w as m / n,

    n I(w r) <= m I(r).

That is, r on m samples is at least as much evidence as w r on all n, whatever the distribution. No
larger factor is safe for all: I is nearly a straight line when a few outliers carry a correlation.
The milder factor of normal theory, sqrt(w), favours genes with gaps in skewed data and in counts.

For mutual information, m MI is the log-likelihood ratio against independence, so w MI again states
the evidence on the scale of n samples. `mutual_information.py` and `clr.py` give their details.
"""

from collections.abc import Callable
from copy import copy
from typing import Self

import numpy as np

from genenet._utils.arrays import Floats, Ints, Mask
from genenet._utils.threads import slices
from genenet.engine.exact_sums import Singles
from genenet.engine.source import Source, Tile, in_slices

LEAST_SAMPLES = 3  # any two points lie on a line
# Genes' rows are copied for a product. These keep the copies small, however many the samples are.
PAIRS_PER_SLICE = 256
SAMPLES_AT_ONCE = 1024

Products = Callable[[Floats, Floats], Floats]


def coverage(shared: Floats, samples: int) -> Floats:
    """The factor w for pairs with `shared` samples in common, or 0 if those are too few."""
    return np.where(shared >= LEAST_SAMPLES, (shared - 1) / (samples - 1), 0.0)


def all_products(first: Floats, second: Floats) -> Floats:
    """The dot product of every row of `first` with every row of `second`."""
    return first @ second.T


def paired_products(first: Floats, second: Floats) -> Floats:
    """The dot product of each row of `first` with the same row of `second`."""
    products: Floats = np.einsum("ij,ij->i", first, second)
    return products


def sum_over_samples(
    products: Products, values: Singles | Mask, first: Ints, second: Ints
) -> Floats:
    """The `products` of two lists of rows, added up over stretches of the samples."""
    parts = (
        products(values[first, samples].astype(float), values[second, samples].astype(float))
        for samples in slices(values.shape[1], SAMPLES_AT_ONCE)
    )
    total = next(parts)
    for part in parts:
        total += part
    return total


class CoverageSource(Source):
    """Each pair's coverage, from `measured[gene, sample]`."""

    def __init__(self, measured: Mask) -> None:
        self.genes = np.arange(len(measured))  # each node's row, so that `take` copies no values
        self.samples = measured.shape[1]
        self.complete = bool(measured.all())
        self.measured = measured[:0].copy() if self.complete else measured

    def take(self, nodes: Ints) -> Self:
        taken = copy(self)
        taken.genes = self.genes[nodes]
        return taken

    def block(self, tile: Tile) -> Floats:
        if self.complete:
            return np.ones(tile.shape)
        return self._score(self.genes[tile.rows], self.genes[tile.columns], all_products)

    def pairs(self, first: Ints, second: Ints, threads: int | None) -> Floats:
        if self.complete:
            return np.ones(len(first))

        def score(a: Ints, b: Ints) -> Floats:
            return self._score(self.genes[a], self.genes[b], paired_products)

        return in_slices(score, first, second, threads, PAIRS_PER_SLICE)

    def _score(self, first: Ints, second: Ints, products: Products) -> Floats:
        return coverage(sum_over_samples(products, self.measured, first, second), self.samples)
