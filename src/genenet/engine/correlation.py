"""Co-expression: correlation, mutual information and CLR, as matrix products.

Inputs are rounded to a grid on which every product and partial sum is exact in a float. The
result is then the same however BLAS orders the sum, and so in any tile and on any thread count.
"""

from copy import copy
from threading import Lock
from typing import Self

import numpy as np

from genenet.arrays import Floats, Ints, ratio
from genenet.engine.compiled import kernel
from genenet.engine.source import Source, Tile, in_slices, square_tiles
from genenet.parallel import run

LEAST_SAMPLES = 3
KEPT_BYTES = 512 << 20  # CLR needs each pair's MI twice; up to this size it is kept
_GRID = 2.0**30


def on_grid(values: Floats, largest_sum: float) -> Floats:
    """Round so that sums of products of two values, up to `largest_sum`, are exact."""
    scale = 2.0 ** np.floor((52 - np.log2(largest_sum)) / 2)
    rounded: Floats = np.rint(values * scale) / scale
    return rounded


class CorrelationSource(Source):
    """Pearson's r over the samples that both genes have."""

    side = 512

    def __init__(self, values: Floats, absolute: bool) -> None:
        seen = ~np.isnan(values)
        centred = np.where(seen, values - np.nanmean(values, axis=1, keepdims=True), 0)
        unit = on_grid(centred / np.linalg.norm(centred, axis=1, keepdims=True), 1)
        self.parts = [unit] if seen.all() else [unit, seen.astype(float), unit**2]
        self.absolute = absolute

    def take(self, nodes: Ints) -> Self:
        taken = copy(self)
        taken.parts = [part[nodes] for part in self.parts]
        return taken

    def _correlate(self, a: list[Floats], b: list[Floats], listed: bool) -> Floats:
        def dot(x: Floats, y: Floats) -> Floats:
            product: Floats = np.einsum("ij,ij->i", x, y) if listed else x @ y.T
            return product

        r = dot(a[0], b[0])
        if len(a) > 1:
            count, x, y = dot(a[1], b[1]), dot(a[0], b[1]), dot(a[1], b[0])
            spreads = count * dot(a[2], b[1]) - x * x, count * dot(a[1], b[2]) - y * y
            usable = (count >= LEAST_SAMPLES) & (np.minimum(*spreads) > 1e-12)
            r = ratio(count * r - x * y, np.sqrt(np.abs(spreads[0] * spreads[1])) * usable)
        return np.minimum(np.abs(r) if self.absolute else r, 1)

    def block(self, tile: Tile) -> Floats:
        return self._correlate(
            [x[tile.rows] for x in self.parts], [x[tile.columns] for x in self.parts], False
        )

    def pairs(self, first: Ints, second: Ints, threads: int | None) -> Floats:
        def score(a: Ints, b: Ints) -> Floats:
            return self._correlate([x[a] for x in self.parts], [x[b] for x in self.parts], True)

        return in_slices(score, first, second, threads, 1024)


class MutualInformationSource(Source):
    """In bits, from `weights[gene, bin, sample]`. A missing sample has no weight in any bin."""

    side = 40  # 400 by 400 joint cells stay in the cache while their logarithms are taken

    def __init__(self, weights: Floats) -> None:
        samples = weights.shape[2]
        self.weights = np.ascontiguousarray(on_grid(weights, samples))
        self.complete = bool(weights.sum(axis=1).min() > 0.5)
        margins = self.weights.sum(axis=2)
        self.margin_sums = _x_log_x(margins).sum(axis=1)

    def take(self, nodes: Ints) -> Self:
        taken = copy(self)
        taken.weights, taken.margin_sums = self.weights[nodes], self.margin_sums[nodes]
        return taken

    def _information(self, joint: Floats, a: Floats, b: Floats) -> Floats:
        """From joint counts shaped (genes, bins, genes, bins), and the sums of both margins."""
        count: Floats | float = self.weights.shape[2]
        if not self.complete:
            a, b = _x_log_x(joint.sum(axis=3)).sum(axis=1), _x_log_x(joint.sum(axis=1)).sum(axis=2)
            count = np.rint(joint.sum(axis=(1, 3)))
        total = _sum_cells(joint, np.log(joint + 1e-300)) - (a + b)
        nats = ratio(total / _GRID, count) + np.log(np.maximum(count, 1))
        bits: Floats = np.rint(np.maximum(nats, 0) / np.log(2) * _GRID) / _GRID
        return bits * (np.asarray(count) >= LEAST_SAMPLES)

    def block(self, tile: Tile) -> Floats:
        _, bins, samples = self.weights.shape
        block = np.empty(tile.shape)
        for top in range(tile.top, tile.bottom, self.side):
            for left in range(tile.left, tile.right, self.side):
                part = Tile(
                    top, min(top + self.side, tile.bottom), left, min(left + self.side, tile.right)
                )
                a, b = (self.weights[x].reshape(-1, samples) for x in (part.rows, part.columns))
                joint = (a @ b.T).reshape(part.shape[0], bins, part.shape[1], bins)
                sums = self.margin_sums[part.rows, None], self.margin_sums[part.columns]
                place = block[top - tile.top :, left - tile.left :][
                    : part.shape[0], : part.shape[1]
                ]
                place[:] = self._information(joint, *sums)
        return block

    def tiles(self, rows: int, left: int, right: int) -> list[Tile]:
        return square_tiles(rows, left, right, 4 * self.side)

    def pairs(self, first: Ints, second: Ints, threads: int | None) -> Floats:
        def score(a: Ints, b: Ints) -> Floats:
            joint = (self.weights[a] @ self.weights[b].transpose(0, 2, 1))[:, :, None]
            sums = self.margin_sums[a, None], self.margin_sums[b, None]
            return self._information(np.ascontiguousarray(joint), *sums)[:, 0]

        return in_slices(score, first, second, threads, 256)


def _x_log_x(counts: Floats) -> Floats:
    """x ln x in whole steps of the grid, which add exactly."""
    steps: Floats = np.rint(counts * np.log(counts + 1e-300) * _GRID)
    return steps


@kernel
def _sum_cells(joint: Floats, logs: Floats) -> Floats:
    rows, bins, columns, _ = joint.shape
    counts, values = joint.reshape(rows, bins, -1), logs.reshape(rows, bins, -1)
    sums, line = np.zeros((rows, columns)), np.empty(columns * bins)
    for row in range(rows):
        line[:] = 0.0
        for one in range(bins):
            for cell in range(len(line)):
                line[cell] += np.rint(counts[row, one, cell] * values[row, one, cell] * _GRID)
        for cell in range(len(line)):
            sums[row, cell // bins] += line[cell]
    return sums


class _Background:
    """The mean and deviation of each gene's MI with all others, found once and shared."""

    def __init__(self, information: Source, size: int) -> None:
        self.information, self.size, self.lock = information, size, Lock()
        self.kept: Floats | None = None
        self.moments: tuple[Floats, Floats] | None = None

    def find(self, threads: int | None) -> tuple[Floats, Floats]:
        with self.lock:
            self.moments = self.moments or self._measure(threads)
        return self.moments

    def _measure(self, threads: int | None) -> tuple[Floats, Floats]:
        size, lock = self.size, Lock()
        kept = np.zeros((size, size)) if 8 * size * size <= KEPT_BYTES else None
        sums = np.zeros((2, size))

        def add(tile: Tile) -> None:
            block = np.triu(self.information.block(tile), tile.top - tile.left + 1)
            if kept is not None:
                kept[tile.rows, tile.columns] += block
                kept[tile.columns, tile.rows] += block.T
            powers = np.stack([block, np.rint(block * block * 2.0**34) / 2.0**34])
            with lock:
                sums[:, tile.rows] += powers.sum(axis=2)
                sums[:, tile.columns] += powers.sum(axis=1)

        run(add, self.information.tiles(size, 0, size), threads, "mutual information")
        self.kept, mean = kept, sums[0] / (size - 1)
        return mean, np.sqrt(np.maximum(sums[1] - sums[0] * mean, 0) / max(size - 2, 1))


class ClrSource(Source):
    """How far a pair's MI stands out among each gene's MI with all others."""

    def __init__(self, information: Source, size: int) -> None:
        self.background, self.nodes = _Background(information, size), np.arange(size)

    def take(self, nodes: Ints) -> Self:
        taken = copy(self)
        taken.nodes = self.nodes[nodes]
        return taken

    def prepare(self, threads: int | None) -> None:
        self.background.find(threads)
        if self.background.kept is None:
            self.information = self.background.information.take(self.nodes)

    def _clr(self, information: Floats, first: Ints, second: Ints, threads: int | None) -> Floats:
        mean, deviation = self.background.find(threads)
        a, b = (np.maximum(ratio(information - mean[x], deviation[x]), 0) for x in (first, second))
        return np.asarray(np.sqrt(a * a + b * b))

    def block(self, tile: Tile) -> Floats:
        first, second, kept = (
            self.nodes[tile.rows, None],
            self.nodes[tile.columns],
            self.background.kept,
        )
        return self._clr(
            self.information.block(tile) if kept is None else kept[first, second], first, second, 1
        )

    def pairs(self, first: Ints, second: Ints, threads: int | None) -> Floats:
        self.background.find(threads)
        a, b, kept = self.nodes[first], self.nodes[second], self.background.kept
        found = self.background.information.pairs(a, b, threads) if kept is None else kept[a, b]
        return self._clr(found, a, b, threads)
