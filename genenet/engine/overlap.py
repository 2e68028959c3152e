"""What two genes share: the index behind count and weighted scores.

The few largest terms cause nearly all the work of a sparse product, so they are held densely and
handled many genes at a time. The rest are walked as lists, which makes sparse input cost in
proportion to the pairs that share a term.
"""

from abc import abstractmethod
from copy import copy
from functools import partial
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from genenet._utils.arrays import (
    Array,
    Floats,
    Ints,
    column_sizes,
    positions,
    row_sizes,
    stable_order,
)
from genenet._utils.compiled import inline, kernel
from genenet.engine import source as blocks
from genenet.engine.scored_cells import LISTED, Cells, sieve, spread
from genenet.engine.source import Pairs, Source, Tile, in_slices

DENSE_SHARE = 1 / 20  # a term with this share of the genes costs the same either way
STRIP_ROWS = 32  # a strip of fewer full rows does not repay its set-up
MOST_BLOCKS_PER_STRIP = 8  # but memory comes first, however long the rows are


class Lists(NamedTuple):
    """Each gene's terms and each term's genes, in order. Terms below `dense` have no list."""

    starts: Array
    terms: Array
    term_starts: Array
    genes: Array
    dense: int


def largest_first(matrix: sparse.csr_array) -> tuple[sparse.csr_array, Ints]:
    """The matrix with its largest terms first, unsorted within rows, and their old places."""
    order = np.argsort(-column_sizes(matrix), kind="stable")
    renumbered = positions(order, len(order)).take(matrix.indices)
    return sparse.csr_array((matrix.data, renumbered, matrix.indptr), matrix.shape), order


class OverlapSource(Source):
    """Scores that follow from shared terms. The matrix has its largest terms first."""

    scores_without_overlap = False
    """Pairs that share nothing have a score too."""

    def __init__(self, matrix: sparse.csr_array) -> None:
        self.matrix = matrix

    def take(self, nodes: Ints) -> Self:
        taken = copy(self)
        taken.matrix = self.matrix[nodes]
        return taken

    def prepare(self, threads: int | None) -> None:
        gene_count = self.matrix.shape[0]
        by_term = self.matrix.tocsc()
        term_sizes = np.diff(by_term.indptr)
        large = term_sizes > max(gene_count * DENSE_SHARE, 2)
        self.lists = Lists(
            starts=_unsigned(self.matrix.indptr),
            terms=_unsigned(self.matrix.indices),
            term_starts=_unsigned(by_term.indptr),
            genes=_unsigned(by_term.indices),
            dense=self.dense_terms(int(large.sum())),
        )
        # Dense terms by genes: 1 where the gene carries the term.
        self.carried = np.zeros((self.lists.dense, gene_count), dtype=np.uint8)
        _mark_carriers(self.lists, self.carried)
        if self.scores_without_overlap:
            self.reach = np.full(gene_count, gene_count)
        else:
            self.reach = _reach(self.lists)

    def dense_terms(self, large: int) -> int:
        """How many terms to hold densely, if `large` of them are worth it."""
        return large

    def tiles(self, rows: int, left: int, right: int) -> list[Tile]:
        """Whole strips of rows, each with about the same number of scored pairs."""
        widths = right - np.maximum(np.arange(rows), left)
        pairs_so_far = np.cumsum(np.minimum(self.reach[:rows], widths))
        wanted = min(STRIP_ROWS * right, MOST_BLOCKS_PER_STRIP * blocks.BLOCK_CELLS)
        pairs_per_strip = max(blocks.BLOCK_CELLS, wanted)
        cuts = np.arange(0, pairs_so_far[-1] + 1, pairs_per_strip)
        tops = np.unique(np.searchsorted(pairs_so_far, cuts)).tolist()
        return [Tile(top, bottom, max(left, top), right) for top, bottom in pairwise([*tops, rows])]

    def capacity(self, tile: Tile) -> int:
        """The most cells that a tile can have, and one more, which `collect` may write to."""
        return int(np.minimum(self.reach[tile.rows], tile.shape[1]).sum()) + 1

    @abstractmethod
    def cells(self, tile: Tile, upper: bool) -> Cells:
        """The scored pairs of a tile; with `upper`, only those above the diagonal."""

    def block(self, tile: Tile) -> Floats:
        block = np.zeros(tile.shape)
        spread(*self.cells(tile, upper=False), tile.left, block)
        return block

    def scan(self, tile: Tile, floor: Floats, k: int) -> Pairs:
        return Pairs(*sieve(*self.cells(tile, upper=True), tile.top, floor, k))

    def spectrum(self, tile: Tile) -> tuple[Floats, Ints | None]:
        return self.cells(tile, upper=True).spectrum()


def _unsigned(indices: Ints) -> Array:
    """Unsigned indices spare the kernels a check for negative ones."""
    return np.asarray(indices, np.int32).view(np.uint32)


@kernel
def _mark_carriers(lists: Lists, carried: Array) -> None:
    for term in range(lists.dense):
        for at in range(lists.term_starts[term], lists.term_starts[term + 1]):
            carried[term, lists.genes[at]] = 1


@kernel
def _reach(lists: Lists) -> Ints:
    """The most partners that each gene can have. A dense term makes it meet every gene."""
    reach = np.zeros(len(lists.starts) - 1, np.int64)
    for gene in range(len(reach)):
        for term in lists.terms[lists.starts[gene] : lists.starts[gene + 1]]:
            if term < lists.dense:
                reach[gene] += len(reach)
                break
            reach[gene] += lists.term_starts[term + 1] - lists.term_starts[term]
    return reach


@inline
def open_row(reach: int, start: int, right: int, out: Array, spare: Array) -> tuple[int, Array]:
    """A row's entry in `Cells.firsts`, and zeros in which to add up its columns from `start` on.

    A full row is added up in its place in `out`; any other in `spare`, for `collect`.
    """
    if reach < right - start:
        return LISTED, spare[: right - start]
    for column in range(right - start):
        out[column] = 0
    return start, out[: right - start]


@inline
def add_listed(lists: Lists, row: int, start: int, weights: Array | None, window: Array) -> None:
    """Add each listed term of a row, as 1 or its weight, to its genes from `start` on."""
    genes = lists.genes
    stop = start + len(window)
    for at in range(lists.starts[row], lists.starts[row + 1]):
        term = lists.terms[at]
        if term >= lists.dense:
            weight = 1 if weights is None else weights[term]
            end = lists.term_starts[term + 1]
            for place in range(_first_from(genes, lists.term_starts[term], end, start), end):
                if genes[place] >= stop:
                    break
                window[np.uint32(genes[place] - start)] += weight


@inline
def _first_from(genes: Array, low: int, high: int, start: int) -> np.uint32:
    """The first place in the sorted `genes[low:high]` with a gene from `start` on; no branches."""
    at = np.int64(low)
    size = np.int64(high) - np.int64(low)
    while size > 0:
        half = size >> 1
        at += (size - half) * (genes[np.uint32(at + half)] < start)
        size = half
    return np.uint32(at)


@inline
def collect(lists: Lists, row: int, start: int, window: Array, columns: Array, out: Array) -> int:
    """Move a row's non-zero sums to `columns` and `out`, leaving zeros, and count them."""
    genes = lists.genes
    stop = start + len(window)
    count = 0
    for at in range(lists.starts[row], lists.starts[row + 1]):
        term = lists.terms[at]
        end = lists.term_starts[term + 1]
        for place in range(_first_from(genes, lists.term_starts[term], end, start), end):
            if genes[place] >= stop:
                break
            column = np.uint32(genes[place] - start)
            columns[count] = genes[place]
            out[count] = window[column]
            count += window[column] != 0  # 0 for a gene met before, so it is overwritten
            window[column] = 0
    return count


def shared_sums(
    matrix: sparse.csr_array,
    first: Ints,
    second: Ints,
    weights: Floats | None = None,
    threads: int | None = None,
) -> Floats:
    """For each pair of rows, the sum of the weights of their shared terms, or else their number."""
    term_weights = np.ones(matrix.shape[1]) if weights is None else np.array(weights, dtype=float)
    starts = matrix.indptr.astype(np.int64)
    terms = matrix.indices.astype(np.uint32)
    # Marking the larger gene's terms once serves all of its pairs.
    sizes = row_sizes(matrix)
    swap = sizes[first] < sizes[second]
    larger = np.where(swap, second, first).astype(np.int32)
    smaller = np.where(swap, first, second).astype(np.int32)
    order = stable_order(larger)
    sums = np.empty(len(first))
    add_up = partial(_shared_sums, starts, terms, term_weights)
    sums[order] = in_slices(add_up, larger[order], smaller[order], threads)
    return sums


@kernel
def _shared_sums(starts: Ints, terms: Array, weights: Floats, first: Ints, second: Ints) -> Floats:
    """Mark the first gene's terms with their weights, and add up the second gene's marks."""
    sums = np.empty(len(first))
    marked = np.zeros(len(weights))
    marked_terms = terms[:0]
    for pair in range(len(first)):
        if pair == 0 or first[pair] != first[pair - 1]:
            for term in marked_terms:
                marked[term] = 0
            marked_terms = terms[starts[first[pair]] : starts[first[pair] + 1]]
            for term in marked_terms:
                marked[term] = weights[term]
        total = 0.0
        for term in terms[starts[second[pair]] : starts[second[pair] + 1]]:
            total += marked[term]
        sums[pair] = total
    return sums


def first_shared(matrix: sparse.csr_array, first: Ints, second: Ints, most: int) -> Ints:
    """For each pair of rows, its first `most` shared columns, padded with -1."""
    starts = matrix.indptr.astype(np.int64)
    terms = matrix.indices.astype(np.int32)
    shared = np.full((len(first), most), -1, dtype=np.int32)
    _first_shared(starts, terms, first.astype(np.int32), second.astype(np.int32), shared)
    return shared


@kernel
def _first_shared(starts: Ints, terms: Ints, first: Ints, second: Ints, shared: Ints) -> None:
    """Walk two genes' sorted terms in step, moving on whichever is behind."""
    for pair in range(len(first)):
        a, a_end = starts[first[pair]], starts[first[pair] + 1]
        b, b_end = starts[second[pair]], starts[second[pair] + 1]
        count = 0
        while a < a_end and b < b_end and count < shared.shape[1]:
            term_a, term_b = terms[a], terms[b]
            if term_a == term_b:
                shared[pair, count] = term_a
                count += 1
            a, b = a + (term_a <= term_b), b + (term_b <= term_a)
