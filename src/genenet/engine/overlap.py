"""What two genes share: the index behind count and weighted scores.

The few largest terms cause nearly all the work of a sparse product, so they are held densely and
handled many genes at a time. The rest are walked as lists, which makes sparse input cost in
proportion to the pairs that share a term.
"""

from abc import abstractmethod
from copy import copy
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from genenet.arrays import Array, Floats, Ints, binary, column_sizes, row_sizes
from genenet.engine import source as blocks
from genenet.engine.compiled import inline, kernel
from genenet.engine.source import Pairs, Source, Tile, in_slices

DENSE_SHARE = 1 / 20  # a term with this share of the genes costs the same either way


class Lists(NamedTuple):
    """Each gene's terms and each term's genes, in order. Terms below `dense` have no list."""

    starts: Array
    terms: Array
    term_starts: Array
    genes: Array
    dense: int


class Cells(NamedTuple):
    """A tile's scored pairs, row by row. A cell's score is `values[code]`, or its own value."""

    starts: Ints
    columns: Array
    codes: Array | None
    values: Floats


def largest_first(matrix: sparse.csr_array) -> tuple[sparse.csr_array, Ints]:
    """The matrix with its largest terms first, and their old positions."""
    order = np.argsort(-column_sizes(matrix), kind="stable")
    return binary(matrix.tocsc()[:, order].tocsr()), order


class OverlapSource(Source):
    """Scores that follow from shared terms. The matrix has its largest terms first."""

    everyone = False
    """Pairs that share nothing have a score too."""

    def __init__(self, matrix: sparse.csr_array) -> None:
        self.matrix = matrix

    def take(self, nodes: Ints) -> Self:
        taken = copy(self)
        taken.matrix = self.matrix[nodes]
        return taken

    def prepare(self, threads: int | None) -> None:
        matrix, genes = self.matrix, self.matrix.shape[0]
        by_term = matrix.tocsc()
        sizes = np.diff(by_term.indptr)
        dense = self.dense_terms(int((sizes > max(genes * DENSE_SHARE, 2)).sum()))
        parts = (matrix.indptr, matrix.indices, by_term.indptr, by_term.indices)
        # Unsigned indices spare the kernels a check for negative ones.
        starts, terms, term_starts, members = (p.astype(np.uint32) for p in parts)
        self.lists = Lists(starts, terms, term_starts, members, dense)
        self.carried = np.zeros((dense, genes), dtype=np.uint8)
        owners = np.repeat(np.arange(dense), sizes[:dense])
        self.carried[owners, by_term.indices[: len(owners)]] = 1
        # The most partners that each gene can have: a dense term makes it meet every gene.
        sizes[:dense] = genes
        self.reach = np.full(genes, genes) if self.everyone else matrix @ sizes.astype(np.int64)

    def dense_terms(self, large: int) -> int:
        """How many terms to hold densely, if `large` of them are worth it."""
        return large

    def tiles(self, rows: int, left: int, right: int) -> list[Tile]:
        """Whole strips of rows, each with about the same number of scored pairs."""
        cost = np.cumsum(np.minimum(self.reach[:rows], right - np.maximum(np.arange(rows), left)))
        step = max(blocks.BLOCK_CELLS, min(32 * right, 8 * blocks.BLOCK_CELLS))
        tops = np.unique(np.searchsorted(cost, np.arange(0, cost[-1] + 1, step))).tolist()
        ends = zip(tops, [*tops[1:], rows], strict=True)
        return [Tile(top, bottom, max(left, top), right) for top, bottom in ends]

    def capacity(self, tile: Tile) -> int:
        return int(np.minimum(self.reach[tile.rows], tile.shape[1]).sum())

    @abstractmethod
    def cells(self, tile: Tile, upper: bool) -> Cells:
        """The scored pairs of a tile; with `upper`, only those above the diagonal."""

    def block(self, tile: Tile) -> Floats:
        block = np.zeros(tile.shape)
        _spread(*self.cells(tile, False), tile.left, block)
        return block

    def scan(self, tile: Tile, floor: Floats) -> Pairs:
        return Pairs(*_sieve(*self.cells(tile, True), tile.top, floor))

    def spectrum(self, tile: Tile) -> tuple[Floats, Ints | None]:
        _, _, codes, values = self.cells(tile, True)
        return values, None if codes is None else _count_codes(codes, len(values))


@inline
def partners(lists: Lists, term: int, start: int, stop: int) -> Array:
    """A term's genes from `start` up to `stop`."""
    genes = lists.genes[lists.term_starts[term] : lists.term_starts[term + 1]]
    low, high = 0, len(genes)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if genes[middle] < start else (low, middle)
    end = len(genes)
    while end > low and genes[end - 1] >= stop:
        end -= 1
    return genes[low:end]


@inline
def collect(
    lists: Lists, row: int, start: int, stop: int, sweep: bool, sums: Array, columns: Array, out: Array
) -> int:
    """Move a row's non-zero sums to `columns` and `out`, leaving zeros, and count them."""
    count = np.uint32(0)
    if sweep:
        for column in range(np.uint32(start), np.uint32(stop)):
            columns[count], out[count] = column, sums[column]
            count = np.uint32(count + (sums[column] != 0))
            sums[column] = 0
    else:
        for term in lists.terms[lists.starts[row] : lists.starts[row + 1]]:
            for column in partners(lists, term, start, stop):
                columns[count], out[count] = column, sums[column]
                count = np.uint32(count + (sums[column] != 0))
                sums[column] = 0
    return int(count)


@kernel
def _sieve(
    starts: Ints, columns: Array, codes: Array | None, values: Floats, top: int, floor: Floats
) -> tuple[Ints, Ints, Floats]:
    size = starts[-1]
    first, second, score = np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size)
    count = 0
    for row in range(len(starts) - 1):
        own = floor[top + row]
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            value = values[cell] if codes is None else values[codes[cell]]
            if value >= min(own, floor[columns[cell]]):
                first[count], second[count], score[count] = top + row, columns[cell], value
                count += 1
    return first[:count], second[:count], score[:count]


@kernel
def _spread(
    starts: Ints, columns: Array, codes: Array | None, values: Floats, left: int, block: Floats
) -> None:
    for row in range(len(starts) - 1):
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            value = values[cell] if codes is None else values[codes[cell]]
            block[row, np.uint64(columns[cell] - left)] = value


@kernel
def _count_codes(codes: Array, size: int) -> Ints:
    counts = np.zeros(size, np.int64)
    for code in codes:
        counts[code] += 1
    return counts


def shared_sums(
    matrix: sparse.csr_array,
    first: Ints,
    second: Ints,
    weights: Floats | None = None,
    threads: int | None = None,
) -> Floats:
    """For each pair of rows, the sum of the weights of their shared terms, or else their number."""
    each = np.ones(matrix.shape[1]) if weights is None else np.array(weights, dtype=float)
    starts, terms = matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32)
    # Marking the larger gene's terms once serves all of its pairs.
    sizes = row_sizes(matrix)
    swap = sizes[first] < sizes[second]
    larger = np.where(swap, second, first).astype(np.int32)
    smaller = np.where(swap, first, second).astype(np.int32)
    order = np.argsort(larger)
    sums = np.empty(len(first))
    sums[order] = in_slices(
        lambda a, b: _shared_sums(starts, terms, each, a, b), larger[order], smaller[order], threads
    )
    return sums


@kernel
def _shared_sums(starts: Ints, terms: Array, weights: Floats, first: Ints, second: Ints) -> Floats:
    sums, marked = np.empty(len(first)), np.zeros(len(weights))
    current = terms[:0]
    for pair in range(len(first)):
        if pair == 0 or first[pair] != first[pair - 1]:
            for term in current:
                marked[term] = 0
            current = terms[starts[first[pair]] : starts[first[pair] + 1]]
            for term in current:
                marked[term] = weights[term]
        total = 0.0
        for term in terms[starts[second[pair]] : starts[second[pair] + 1]]:
            total += marked[term]
        sums[pair] = total
    return sums


def first_shared(matrix: sparse.csr_array, first: Ints, second: Ints, most: int) -> Ints:
    """For each pair of rows, its first `most` shared columns, padded with -1."""
    starts, terms = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32)
    found = np.full((len(first), most), -1, dtype=np.int32)
    _first_shared(starts, terms, first.astype(np.int32), second.astype(np.int32), found)
    return found


@kernel
def _first_shared(starts: Ints, terms: Ints, first: Ints, second: Ints, found: Ints) -> None:
    for pair in range(len(first)):
        a, a_end = starts[first[pair]], starts[first[pair] + 1]
        b, b_end = starts[second[pair]], starts[second[pair] + 1]
        count = 0
        while a < a_end and b < b_end and count < found.shape[1]:
            x, y = terms[a], terms[b]
            if x == y:
                found[pair, count] = x
                count += 1
            a, b = a + (x <= y), b + (y <= x)
