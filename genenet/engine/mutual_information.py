"""Mutual information between genes from B-spline bin weights (Daub et al. 2004).

`histograms.py` counts each pair's joint histogram. With S the sum of x ln x over the counts of a
histogram, and m the samples that both genes have,

    MI = (S(joint) - S(first margin) - S(second margin)) / m + ln m.

With gaps, the score is

    w MI - (1 - w) C,

where w is the pair's coverage (see `coverage.py`), and C is the MI that the two genes would show by
chance on all n samples. The second term is needed because MI, unlike a correlation, is above 0 for
unrelated genes. 2 m MI is then close to a chi-squared statistic with mean d1 d2, the product of the
genes' degrees of freedom, so w MI averages C = d1 d2 / 2n however few samples are shared. And a
gene with gaps has seen fewer extremes: its range is narrower, it fills more of its bins, and its d
is larger than a complete gene's. The second term brings the chance level down to w C, so that it
shrinks with the coverage as the rest of the score does.
"""

import math
from collections.abc import Iterator
from copy import copy
from typing import Self

import numpy as np

from genenet._utils.arrays import Floats, Ints, ratio
from genenet._utils.compiled import kernel
from genenet._utils.threads import slices
from genenet.engine.coverage import coverage
from genenet.engine.exact_sums import Singles, round_to_steps, steps_for_products
from genenet.engine.histograms import PANEL_GENES, Spline, bin_totals, slot_products, to_histograms
from genenet.engine.source import Source, Tile, in_slices

STEPS = 2.0**30  # x ln x and MI are rounded to this many steps per unit, so that they add exactly
TINY = 1e-300  # added before a logarithm, so that 0 ln 0 is 0
# The cells of histograms that a thread counts at once, 30 MB. The more pairs that is, the less
# often each gene's weights are worked out.
CELLS_AT_ONCE = 3_700_000
PAIRS_PER_SLICE = 256  # listed pairs that a thread takes at a time


class MutualInformationSource(Source):
    """Mutual information in bits. A pair with gaps may score below 0, which is no edge.

    `places` is genes by samples, from `places_in_range`, with NaN for a missing value.
    """

    def __init__(self, places: Singles, bins: int, order: int) -> None:
        self.places = places
        self.genes = np.arange(len(places))  # each node's row, so that `take` copies no values
        self.samples = places.shape[1]
        self.spline = Spline(bins, order, steps_for_products(self.samples))
        panels = math.sqrt(CELLS_AT_ONCE) / bins / PANEL_GENES
        self.side = max(round(panels), 1) * PANEL_GENES

        totals, squares = bin_totals(places, self.spline)
        self.margin_sums = _sum_x_log_x(totals[:, :, None])[:, 0]
        self.freedom = _degrees_of_freedom(totals, squares)
        missing = self.samples - totals.sum(axis=1)
        self.complete = not missing.any()
        self.slot_totals = np.column_stack([missing, totals[:, 1:]])

    def take(self, nodes: Ints) -> Self:
        taken = copy(self)
        taken.genes = self.genes[nodes]
        return taken

    def block(self, tile: Tile) -> Floats:
        first, second = self.genes[tile.rows], self.genes[tile.columns]
        block = np.empty(tile.shape)
        for rows in slices(len(first), self.side):
            for columns in slices(len(second), self.side):
                block[rows, columns] = self._small_block(first[rows], second[columns])
        return block

    def _small_block(self, first: Ints, second: Ints) -> Floats:
        # The last panel is filled up with repeats, whose scores are cut off again.
        panels = np.resize(second, (math.ceil(len(second) / PANEL_GENES), PANEL_GENES))
        scores = [
            self._score(joint, first[:, None], genes)
            for joint, genes in zip(self._histograms(first, panels), panels, strict=True)
        ]
        return np.hstack(scores)[:, : len(second)]

    def pairs(self, first: Ints, second: Ints, threads: int | None) -> Floats:
        def score(a: Ints, b: Ints) -> Floats:
            rows, panels = self.genes[a, None], self.genes[b, None]
            joint = np.empty((len(a), self.spline.bins, self.spline.bins, 1))
            for pair in range(len(a)):
                joint[pair] = next(self._histograms(rows[pair], panels[pair, None]))[0]
            return self._score(joint, rows, panels)[:, 0]

        return in_slices(score, first, second, threads, PAIRS_PER_SLICE)

    def _histograms(self, rows: Ints, panels: Ints) -> Iterator[Floats]:
        """For each panel of genes, their joint histograms with the genes of `rows`."""
        row_totals = self.slot_totals[rows]
        products = slot_products(self.places, rows, panels, self.spline)
        for joint, genes in zip(products, panels, strict=True):
            column_totals = np.ascontiguousarray(self.slot_totals[genes].T)
            to_histograms(joint, row_totals, column_totals, self.samples)
            yield joint

    def _score(self, joint: Floats, first: Ints, second: Ints) -> Floats:
        """From joint counts shaped (rows, bins, bins, columns), and the genes at those places."""
        if self.complete:
            margin_sums = self.margin_sums[first] + self.margin_sums[second]
            nats = _information(joint, margin_sums, self.samples)
        else:
            # The margins count only the shared samples, and so differ from pair to pair.
            first_margin = joint.sum(axis=2)
            second_margin = joint.sum(axis=1)
            margin_sums = _sum_x_log_x(first_margin) + _sum_x_log_x(second_margin)
            shared = first_margin.sum(axis=1)
            covered = coverage(shared, self.samples)
            chance = self.freedom[first] * self.freedom[second] / (2 * self.samples)
            nats = covered * _information(joint, margin_sums, shared) - (1 - covered) * chance
        return round_to_steps(nats / np.log(2), STEPS)


def _information(joint: Floats, margin_sums: Floats, shared: Floats | int) -> Floats:
    """MI in nats, by the first formula above."""
    rows, _, _, columns = joint.shape
    joint_sums = _sum_x_log_x(joint.reshape(rows, -1, columns))
    nats = ratio((joint_sums - margin_sums) / STEPS, shared) + np.log(np.maximum(shared, 1))
    return np.asarray(np.maximum(nats, 0))


def _degrees_of_freedom(totals: Floats, squares: Floats) -> Floats:
    """Each gene's d: the sum over bins of (sum of squared weights) / (sum of weights), less 1.

    For unrelated genes, a joint cell has mean m p q and variance m var(a) var(b), where a and b are
    the weights in its two bins, with means p and q. Chi-squared sums variance / mean over cells,
    which factors into d1 d2 with d = sum of var(a) / p. For plain bins, d is their number less 1.
    """
    return np.asarray(ratio(squares, totals).sum(axis=1) - 1)


def _sum_x_log_x(counts: Floats) -> Floats:
    """From counts shaped (rows, cells, columns): the sum over cells, as a whole number of steps."""
    logs = counts + TINY
    np.log(logs, out=logs)
    return _sum_rounded_products(counts, logs)


@kernel
def _sum_rounded_products(counts: Floats, logs: Floats) -> Floats:
    rows, cells, columns = counts.shape
    sums = np.zeros((rows, columns))
    for row in range(rows):
        for cell in range(cells):
            for column in range(columns):
                term = counts[row, cell, column] * logs[row, cell, column]
                sums[row, column] += np.rint(term * STEPS)
    return sums
