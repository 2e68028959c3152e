"""The scored pairs of a tile, held sparsely, and the ways to read them."""

from typing import NamedTuple

import numpy as np

from genenet._utils.arrays import Array, Floats, Ints
from genenet._utils.compiled import inline, kernel
from genenet.engine.keepers import kth_largest

LISTED = -1  # in `Cells.firsts`: the row's columns are listed in `Cells.columns`

# `sieve` reads a row in growing runs and raises the row's floor between them. Finding the new
# floor has a cost, so it waits for several times k candidates.
SHORTEST_RUN = 64
RUN_GROWTH = 8
CANDIDATES_PER_PICK = 4


class Cells(NamedTuple):
    """A tile's scored pairs, row by row: row i has the cells `starts[i]:starts[i + 1]`.

    A *full* row, one that meets most genes, has a cell for every column from `firsts[i]` on, and
    needs no entries in `columns`. Any other row has `LISTED` in `firsts`.

    A cell's score is `values[codes[cell]]` or, without codes, `values[cell]`.
    """

    starts: Ints
    firsts: Ints
    columns: Array
    codes: Array | None
    values: Floats

    def spectrum(self) -> tuple[Floats, Ints | None]:
        """The scores and, if not once each, how often they occur."""
        if self.codes is None:
            return self.values, None
        return self.values, _count_codes(self.codes, len(self.values))


@kernel
def sieve(
    starts: Ints,
    firsts: Ints,
    columns: Array,
    codes: Array | None,
    values: Floats,
    top: int,
    floor: Floats,
    k: int,
) -> tuple[Ints, Ints, Floats]:
    """The cells that reach the floor of either end, as `Source.scan` asks."""
    first = np.empty(starts[-1], np.int32)
    second = np.empty(starts[-1], np.int32)
    score = np.empty(starts[-1])
    count = 0
    passed = np.empty(len(floor) + 1, np.uint32)  # one row's candidates, as places in the row
    spare_floors = np.empty(len(floor))
    scratch = np.empty(len(floor))
    for row in range(len(firsts)):
        row_start = starts[row]
        length = starts[row + 1] - row_start
        row_floor = floor[top + row]
        floors = by_cell(floor, firsts[row], columns[row_start : starts[row + 1]], spare_floors)
        row_scores = score[count:]
        candidates = np.int64(0)
        done = 0
        while done < length:
            stop = min(max(RUN_GROWTH * done, RUN_GROWTH * k, SHORTEST_RUN), length)
            hits = _passing(
                codes, values, row_start + done, floors[done:stop], row_floor, passed[candidates:]
            )
            for hit in range(candidates, candidates + hits):
                passed[hit] += done
                place = np.uint64(row_start + passed[hit])
                row_scores[hit] = values[place] if codes is None else values[codes[place]]
            candidates += hits
            done = stop
            if 0 < CANDIDATES_PER_PICK * k < candidates and done < length:
                # Raise the row's floor to its kth best so far, and drop what neither end wants.
                for hit in range(candidates):
                    scratch[hit] = row_scores[hit]
                kth_best, _ = kth_largest(scratch, candidates, k)
                row_floor = max(row_floor, kth_best)
                kept = np.int64(0)
                for hit in range(candidates):
                    passed[kept] = passed[hit]
                    row_scores[kept] = row_scores[hit]
                    kept += row_scores[hit] >= min(row_floor, floors[passed[hit]])
                candidates = kept
        for cell in passed[:candidates]:
            first[count] = top + row
            second[count] = firsts[row] + cell if firsts[row] >= 0 else columns[row_start + cell]
            count += 1
    return first[:count], second[:count], score[:count]


@kernel
def _passing(
    codes: Array | None, values: Floats, at: int, floors: Floats, row_floor: float, passed: Array
) -> np.int64:
    """List the cells from `at` on that reach either floor, and count them."""
    count = np.uint64(0)
    for cell in range(np.uint64(len(floors))):  # no branches: they could not be predicted
        place = np.uint64(at) + cell
        value = values[place] if codes is None else values[codes[place]]
        passed[count] = cell
        count += np.uint64(value >= min(row_floor, floors[cell]))
    return np.int64(count)


@inline
def by_cell(by_column: Array, first: int, columns: Array, spare: Array) -> Array:
    """A value for each cell of one row, from a value for each column."""
    if first >= 0:
        return by_column[first:]
    for cell in range(len(columns)):
        spare[cell] = by_column[columns[cell]]
    return spare


@kernel
def spread(
    starts: Ints,
    firsts: Ints,
    columns: Array,
    codes: Array | None,
    values: Floats,
    left: int,
    block: Floats,
) -> None:
    """Write the scores into a dense block whose first column is `left`."""
    for row in range(len(firsts)):
        full = firsts[row] >= 0
        shift = firsts[row] - starts[row]
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            column = np.uint32(np.int64(cell) + shift) if full else columns[cell]
            value = values[cell] if codes is None else values[codes[cell]]
            block[row, np.uint64(column - left)] = value


@kernel
def _count_codes(codes: Array, size: int) -> Ints:
    """How many cells have each code."""
    counts = np.zeros(size, np.int64)
    for code in codes:
        counts[code] += 1
    return counts
