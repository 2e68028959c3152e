"""Scores that follow from the sum of the weights of the shared terms.

Every sum runs over the terms in the matrix's order, largest first. That makes it the same number
in any tile, and adds the small weights before the large ones.
"""

from collections.abc import Callable
from typing import Self

import numpy as np
from scipy import sparse

from genenet.arrays import Array, Floats, Ints, binary
from genenet.engine.compiled import kernel
from genenet.engine.overlap import (
    Cells,
    Lists,
    OverlapSource,
    collect,
    largest_first,
    partners,
    shared_sums,
)
from genenet.engine.source import Tile

Combine = Callable[[Floats, Floats, Floats], Floats]


class WeightedSource(OverlapSource):
    """`combine(shared, a, b)` of the shared weight and the two genes' total weights, a <= b."""

    def __init__(
        self, matrix: sparse.csr_array, weights: Floats, combine: Combine | None = None
    ) -> None:
        matrix, order = largest_first(binary(matrix[:, weights != 0]))
        super().__init__(matrix)
        self.weights, self.combine = weights[weights != 0][order], combine
        self.totals: Floats = matrix @ self.weights

    def take(self, nodes: Ints) -> Self:
        taken = super().take(nodes)
        taken.totals = self.totals[nodes]
        return taken

    def cells(self, tile: Tile, upper: bool) -> Cells:
        room = self.capacity(tile) + 1
        columns, sums = np.empty(room, np.uint32), np.empty(room)
        starts = _sums(
            self.lists, self.carried, self.weights, self.reach, *tile, upper, columns, sums
        )
        sums = sums[: starts[-1]]
        if self.combine:
            # In pieces that stay in the cache through NumPy's temporaries.
            for at in range(0, len(sums), 1 << 16):
                piece = sums[at : at + (1 << 16)]
                totals = _totals(starts, columns, tile.top, self.totals, at, len(piece))
                piece[:] = self.combine(piece, *totals)
        return Cells(starts, columns, None, sums)

    def pairs(self, first: Ints, second: Ints, threads: int | None) -> Floats:
        sums = shared_sums(self.matrix, first, second, self.weights, threads)
        if self.combine and len(rows := np.flatnonzero(sums)):
            a, b = self.totals[first[rows]], self.totals[second[rows]]
            sums[rows] = self.combine(sums[rows], np.minimum(a, b), np.maximum(a, b))
        return sums


@kernel
def _sums(
    lists: Lists,
    carried: Array,
    weights: Floats,
    reach: Ints,
    top: int,
    bottom: int,
    left: int,
    right: int,
    upper: bool,
    columns: Array,
    out: Floats,
) -> Ints:
    """Fill in each row's partners and their shared weights; return where the rows start."""
    starts, sums = np.zeros(bottom - top + 1, np.int64), np.zeros(right)
    for row in range(top, bottom):
        start, at = min(max(left, row + 1), right) if upper else left, starts[row - top]
        window, terms = sums[start:], lists.terms[lists.starts[row] : lists.starts[row + 1]]
        done = 0
        # Four dense terms to a pass: the sums are then read and written a quarter as often.
        while done + 3 < len(terms) and terms[done + 3] < lists.dense:
            p, q, r, s = terms[done], terms[done + 1], terms[done + 2], terms[done + 3]
            wp, wq, wr, ws = weights[p], weights[q], weights[r], weights[s]
            cp, cq = carried[p, start:], carried[q, start:]
            cr, cs = carried[r, start:], carried[s, start:]
            for column in range(len(window)):
                total = window[column]
                total = total + wp if cp[column] else total
                total = total + wq if cq[column] else total
                total = total + wr if cr[column] else total
                window[column] = total + ws if cs[column] else total
            done += 4
        for term in terms[done:]:
            weight = weights[term]
            if term < lists.dense:
                carriers = carried[term, start:]
                for column in range(len(window)):
                    window[column] += weight if carriers[column] else 0.0
            else:
                for column in partners(lists, term, start, right):
                    sums[column] += weight
        sweep = reach[row] >= len(window)
        count = collect(lists, row, start, right, sweep, sums, columns[at:], out[at:])
        starts[row - top + 1] = at + count
    return starts


@kernel
def _totals(
    starts: Ints, columns: Array, top: int, totals: Floats, at: int, count: int
) -> tuple[Floats, Floats]:
    """The smaller and the larger total weight of the genes in `count` cells from `at` on."""
    smaller, larger = np.empty(count), np.empty(count)
    for row in range(len(starts) - 1):
        low, high = max(starts[row], at), min(starts[row + 1], at + count)
        if low < high:
            own, others = totals[top + row], columns[low:high]
            a, b = smaller[low - at :], larger[low - at :]
            for cell in range(len(others)):
                a[cell], b[cell] = min(own, totals[others[cell]]), max(own, totals[others[cell]])
    return smaller, larger
