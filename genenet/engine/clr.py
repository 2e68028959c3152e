"""Context likelihood of relatedness (Faith et al. 2007).

A pair's mutual information becomes a z-score against each gene's background, its MI with all other
genes. With negative z-scores taken as 0, CLR = sqrt(z1**2 + z2**2).

With gaps, the MI is already discounted, and the coverage w (see `coverage.py`) enters twice more:

- A pair weighs w in a background. Otherwise the many pairs that share next to nothing would pass
  for a narrow background, and every pair with a fair number of samples would stand out from it.
- The score is multiplied by w. A z-score has no scale, so it undoes the discount on the MI: even a
  gene with three values would have partners far above its own background. The milder sqrt(w) is not
  enough where genes lack the same samples, for they then stand out in each other's backgrounds.
"""

from copy import copy
from threading import Lock
from typing import Any, NamedTuple, Self

import numpy as np

from genenet._utils.arrays import Floats, Ints, ratio
from genenet._utils.memory import budget
from genenet._utils.threads import run
from genenet.engine.coverage import CoverageSource
from genenet.engine.exact_sums import Singles, round_to_steps
from genenet.engine.source import Source, Tile

# CLR needs each pair's MI twice, and again for each evaluation, so it is kept: up to this size,
# which is 32,000 genes, and within this share of the budget, for the module test keeps its own.
KEPT_BYTES = 2 << 30
KEPT_SHARE = 2 / 3
STEPS = 2.0**34  # on this grid a background's sums are exact up to 2**19


class Background(NamedTuple):
    """The mean and deviation of each gene's MI with all others."""

    mean: Floats
    deviation: Floats
    information: Singles | None
    """Each pair's MI, at its `_place_in_triangle`, if that was small enough to keep."""


def _place_in_triangle(first: Ints, second: Ints) -> Ints:
    """Pairs are numbered (0, 0), (1, 0), (1, 1), (2, 0) and so on, whichever gene is first."""
    high = np.maximum(first, second)
    places: Ints = high * (high + 1) // 2 + np.minimum(first, second)
    return places


def _as_kept(bits: Floats) -> Floats:
    """MI with the precision at which it is kept, so that no score depends on whether it is."""
    return bits.astype(np.float32).astype(float)


def measure_background(
    information: Source, coverage: CoverageSource, threads: int | None
) -> Background:
    """One pass over all pairs."""
    genes = len(coverage.genes)
    pairs = genes * (genes + 1) // 2
    fits = pairs * np.float32().itemsize <= min(KEPT_BYTES, KEPT_SHARE * budget())
    kept = np.zeros(pairs, np.float32) if fits else None
    sums = np.zeros((3, genes))
    lock = Lock()

    def add(tile: Tile) -> None:
        a, b = coverage.genes[tile.rows, None], coverage.genes[tile.columns]
        bits = _as_kept(information.block(tile))
        weight = coverage.block(tile) * (a < b)  # each pair once, and no gene with itself
        terms = round_to_steps(np.stack([weight, weight * bits, weight * bits * bits]), STEPS)
        if kept is not None:
            kept[_place_in_triangle(a, b)] = bits
        with lock:
            sums[:, tile.rows] += terms.sum(axis=2)
            sums[:, tile.columns] += terms.sum(axis=1)

    run(add, information.tiles(genes, 0, genes), threads, "mutual information")
    weights, total, total_of_squares = sums
    mean = ratio(total, weights)
    squared_deviations = np.maximum(total_of_squares - total * mean, 0)
    partners = genes - 1
    freedom = weights * (partners - 1) / partners  # Bessel's correction
    return Background(mean, np.sqrt(ratio(squared_deviations, freedom)), kept)


class LazyBackground:
    """Measures the background on first use, once for all subsets of the genes and all threads."""

    def __init__(self, information: Source, coverage: CoverageSource) -> None:
        self.information = information
        self.coverage = coverage
        self.found: Background | None = None
        self.lock = Lock()

    def get(self, threads: int | None) -> Background:
        with self.lock:
            if self.found is None:
                self.found = measure_background(self.information, self.coverage, threads)
            return self.found

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle neither the lock, which cannot be, nor the MI matrix, which is large."""
        found = None if self.found is None else self.found._replace(information=None)
        return LazyBackground, (self.information, self.coverage), {"found": found}


class ClrSource(Source):
    """How far a pair's MI stands out among each gene's MI with all others."""

    def __init__(self, information: Source, coverage: CoverageSource) -> None:
        self.information = information
        self.coverage = coverage
        self.background = LazyBackground(information, coverage)
        # The background always holds every gene; these are the places of this source's nodes in it.
        self.genes = coverage.genes

    def take(self, nodes: Ints) -> Self:
        taken = copy(self)
        taken.information = self.information.take(nodes)
        taken.coverage = self.coverage.take(nodes)
        taken.genes = self.genes[nodes]
        return taken

    def prepare(self, threads: int | None) -> None:
        self.background.get(threads)

    def block(self, tile: Tile) -> Floats:
        background = self.background.get(threads=1)
        a, b = self.genes[tile.rows, None], self.genes[tile.columns]
        if background.information is None:
            bits = _as_kept(self.information.block(tile))
        else:
            bits = background.information[_place_in_triangle(a, b)].astype(float)
        scores = _clr(bits, background, a, b)
        if not self.coverage.complete:
            scores *= self.coverage.block(tile)
        return scores

    def pairs(self, first: Ints, second: Ints, threads: int | None) -> Floats:
        background = self.background.get(threads)
        a, b = self.genes[first], self.genes[second]
        if background.information is None:
            bits = _as_kept(self.information.pairs(first, second, threads))
        else:
            bits = background.information[_place_in_triangle(a, b)].astype(float)
        scores = _clr(bits, background, a, b)
        scores *= self.coverage.pairs(first, second, threads)
        return scores


def _clr(bits: Floats, background: Background, first: Ints, second: Ints) -> Floats:
    def z_score(genes: Ints) -> Floats:
        return np.maximum(ratio(bits - background.mean[genes], background.deviation[genes]), 0)

    return np.asarray(np.sqrt(z_score(first) ** 2 + z_score(second) ** 2))
