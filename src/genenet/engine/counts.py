"""Scores that depend on (d, m, n) alone.

A tile's many pairs have few distinct triples. The kernel numbers them, and the formula, which is
plain NumPy, sees each once. So any formula runs at kernel speed and gives exact results, whether
or not it rises with d.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from genenet.arrays import Array, Floats, Ints, row_sizes
from genenet.engine.compiled import kernel, popcount
from genenet.engine.overlap import (
    Cells,
    Lists,
    OverlapSource,
    collect,
    largest_first,
    partners,
    shared_sums,
)
from genenet.engine.source import Tile, in_slices


class CountSource(OverlapSource):
    def __init__(
        self,
        matrix: sparse.csr_array,
        formula: Callable[[Floats, Floats, Floats], Floats],
        *,
        everyone: bool = False,
    ) -> None:
        super().__init__(largest_first(matrix)[0])
        self.formula, self.everyone = formula, everyone

    def arrange(self, nodes: Ints) -> Ints:
        """Genes of one size together, so that they share their triples."""
        return nodes[np.argsort(-row_sizes(self.matrix)[nodes], kind="stable")]

    def dense_terms(self, large: int) -> int:
        """Whole 64-bit words, unless a few giant terms stand alone among small ones."""
        return large if large < 32 else min(-(-large // 64) * 64, int(self.matrix.shape[1]))

    def prepare(self, threads: int | None) -> None:
        super().prepare(threads)
        dense, genes = self.carried.shape
        packed = np.zeros((genes, -(-dense // 64) * 8), dtype=np.uint8)
        packed[:, : -(-dense // 8)] = np.packbits(self.carried, axis=0).T
        self.bits = np.ascontiguousarray(packed.view(np.uint64).T)
        self.sizes = row_sizes(self.matrix)
        # Each distinct n has a slot for every d up to n.
        distinct, kind = np.unique(self.sizes, return_inverse=True)
        self.slot_starts = (np.cumsum(distinct + 1) - distinct - 1).astype(np.uint32)[kind]
        self.slots = int((distinct + 1).sum())

    def cells(self, tile: Tile, upper: bool) -> Cells:
        room = self.capacity(tile) + 1
        columns, codes = np.empty(room, np.uint32), np.empty(room, np.uint32)
        starts = _overlaps(
            self.lists, self.bits, self.reach, *tile, upper, self.everyone, columns, codes
        )
        d, m, n = _number_triples(
            starts, columns, codes, tile.top, self.sizes, self.slot_starts, self.slots
        )
        return Cells(starts, columns, codes[: starts[-1]], self.formula(d, m, n))

    def pairs(self, first: Ints, second: Ints, threads: int | None) -> Floats:
        d, sizes = shared_sums(self.matrix, first, second, threads=threads), row_sizes(self.matrix)
        m = np.minimum(sizes[first], sizes[second]).astype(float)
        n = np.maximum(sizes[first], sizes[second]).astype(float)
        scores, rows = np.zeros(len(d)), np.flatnonzero((d > 0) | (self.everyone & (m > 0)))
        scores[rows] = in_slices(lambda at, _: self.formula(d[at], m[at], n[at]), rows, rows, threads)
        return scores


@kernel
def _overlaps(
    lists: Lists,
    bits: Array,
    reach: Ints,
    top: int,
    bottom: int,
    left: int,
    right: int,
    upper: bool,
    everyone: bool,
    columns: Array,
    overlaps: Array,
) -> Ints:
    """Fill in each row's partners and the size of each overlap; return where the rows start."""
    starts, sums = np.zeros(bottom - top + 1, np.int64), np.zeros(right, np.uint32)
    for row in range(top, bottom):
        start, at = min(max(left, row + 1), right) if upper else left, starts[row - top]
        window = sums[start:]
        for word in range(len(bits)):
            own, others = bits[word, row], bits[word, start:right]
            if own:
                for column in range(len(window)):
                    window[column] += popcount(own & others[column])
        for term in lists.terms[lists.starts[row] : lists.starts[row + 1]]:
            if term >= lists.dense:
                for column in partners(lists, term, start, right):
                    sums[column] += 1
        zeros = 0
        sweep = reach[row] >= len(window)
        if sweep and not everyone:
            for column in range(len(window)):
                zeros += window[column] == 0
        if sweep and not zeros:  # the usual case with an ontology, and a plain copy
            count, these, those = len(window), columns[at:], overlaps[at:]
            for column in range(count):
                these[column], those[column] = start + column, window[column]
                window[column] = 0
        else:
            count = collect(lists, row, start, right, sweep, sums, columns[at:], overlaps[at:])
        starts[row - top + 1] = at + count
    return starts


@kernel
def _number_triples(
    starts: Ints, columns: Array, codes: Array, top: int, sizes: Ints, slot_starts: Array, slots: int
) -> tuple[Floats, Floats, Floats]:
    """Replace each overlap in `codes` by the number of its (d, m, n); return those, m <= n."""
    d, m, n = np.empty(starts[-1]), np.empty(starts[-1]), np.empty(starts[-1])
    seen = np.zeros(slots, np.uint32)
    count = stale = 0
    for row in range(len(starts) - 1):
        own = sizes[top + row]
        if row and own != sizes[top + row - 1]:
            stale = count  # numbers given so far belong to another size of row
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            slot = slot_starts[columns[cell]] + codes[cell]
            if seen[slot] <= stale:
                other = sizes[columns[cell]]
                d[count], m[count], n[count] = codes[cell], min(own, other), max(own, other)
                count += 1
                seen[slot] = count
            codes[cell] = seen[slot] - 1
    return d[:count], m[:count], n[:count]
