"""Scores that add up square roots: the terms fall into parts, and each part has a sum of its own.

score = (sqrt S_1 + sqrt S_2 + ...) f_a f_b, where S_x is the weight of the shared terms of part x,
and f is a factor for each gene. The parts are disjoint, so all of them cost one weighted pass.
"""

from typing import Self

import numpy as np
from scipy import sparse

from genenet._utils.arrays import Array, Floats, Ints, binary, binary_matrix, entry_rows
from genenet._utils.compiled import inline, kernel
from genenet.engine.overlap import (
    Lists,
    OverlapSource,
    add_listed,
    collect,
    largest_first,
    open_row,
    shared_sums,
)
from genenet.engine.scored_cells import Cells
from genenet.engine.source import Tile
from genenet.engine.weighted_source import add_dense


class RootSumSource(OverlapSource):
    """`weights` and `parts` (0, 1, 2, ...) have a value for each term, `factors` for each gene."""

    def __init__(
        self, matrix: sparse.csr_array, weights: Floats, parts: Ints, factors: Floats
    ) -> None:
        weighty = np.flatnonzero(weights)  # terms that weigh nothing would only cost time
        matrix, order = largest_first(matrix[:, weighty])
        super().__init__(binary(matrix))
        self.weights = weights[weighty[order]]
        self.parts = parts[weighty[order]]
        self.part_count = int(self.parts.max(initial=0)) + 1
        self.factors = factors

    def take(self, nodes: Ints) -> Self:
        taken = super().take(nodes)
        taken.factors = self.factors[nodes]
        return taken

    def arrange(self, nodes: Ints) -> Ints:
        """By factor, which tightens the ceilings of `partner_search`."""
        return nodes[np.argsort(self.factors[nodes], kind="stable")]

    def prepare(self, threads: int | None) -> None:
        super().prepare(threads)
        # The same lists, but with a row of terms for each part of each gene.
        gene_count, term_count = self.matrix.shape
        terms = self.matrix.indices
        rows = entry_rows(self.matrix) * self.part_count + self.parts[terms]
        split = binary_matrix(rows, terms, (gene_count * self.part_count, term_count))
        self.part_lists = self.lists._replace(
            starts=split.indptr.astype(np.uint32), terms=split.indices.astype(np.uint32)
        )

    def cells(self, tile: Tile, upper: bool) -> Cells:
        capacity = self.capacity(tile)
        columns = np.empty(capacity, np.uint32)
        scores = np.empty(capacity)
        starts, firsts = _root_sums(
            self.lists,
            self.part_lists,
            self.carried,
            self.weights,
            self.factors,
            self.reach,
            *tile,
            upper,
            columns,
            scores,
        )
        return Cells(starts, firsts, columns, None, scores[: starts[-1]])

    def pairs(self, first: Ints, second: Ints, threads: int | None) -> Floats:
        roots = np.zeros(len(first))
        for part in range(self.part_count):
            in_part = self.parts == part
            matrix = self.matrix[:, in_part]
            roots += np.sqrt(shared_sums(matrix, first, second, self.weights[in_part], threads))
        scores: Floats = roots * (self.factors[first] * self.factors[second])
        return scores


@kernel
def _root_sums(
    lists: Lists,
    part_lists: Lists,
    carried: Array,
    weights: Floats,
    factors: Floats,
    reach: Ints,
    top: int,
    bottom: int,
    left: int,
    right: int,
    upper: bool,
    columns: Array,
    out: Floats,
) -> tuple[Ints, Ints]:
    """Fill in the scores; return the `starts` and `firsts` of `Cells`."""
    part_count = (len(part_lists.starts) - 1) // len(factors)
    starts = np.zeros(bottom - top + 1, np.int64)
    firsts = np.empty(bottom - top, np.int64)
    spare = np.zeros(right - left)
    spare_sums = np.zeros(right - left)
    met = np.empty(right - left + 1, np.uint32)
    met_sums = np.empty(right - left + 1)
    for row in range(top, bottom):
        start = min(max(left, row + 1), right) if upper else left
        at = starts[row - top]
        first, roots = open_row(reach[row], start, right, out[at:], spare)
        sums = spare_sums[: len(roots)]
        for part_row in range(row * part_count, (row + 1) * part_count):
            has_dense = add_dense(part_lists, carried, part_row, start, weights, sums)
            add_listed(part_lists, part_row, start, weights, sums)
            if has_dense:
                _move_roots(sums, roots)
            else:  # only the genes on the lists have a sum
                for hit in range(collect(part_lists, part_row, start, sums, met, met_sums)):
                    roots[np.uint32(met[hit] - start)] += np.sqrt(met_sums[hit])

        row_factor = factors[row]
        if first >= 0:
            count = len(roots)
            column_factors = factors[start:]
            for column in range(count):
                roots[column] *= row_factor * column_factors[column]
        else:
            count = collect(lists, row, start, roots, columns[at:], out[at:])
            for cell in range(at, at + count):
                out[cell] *= row_factor * factors[columns[cell]]
        firsts[row - top] = first
        starts[row - top + 1] = at + count
    return starts, firsts


@inline
def _move_roots(sums: Floats, roots: Floats) -> None:
    """Add the root of each sum to `roots`, and leave zeros for the next part."""
    for column in range(len(sums)):
        roots[column] += np.sqrt(sums[column])
        sums[column] = 0
