"""Telling the rows of other organisms by their first few bytes, before any row is split."""

from dataclasses import dataclass

import numpy as np

from genenet._utils.arrays import Mask, run_starts
from genenet.io.tables.cells import Strings, line_bytes
from genenet.io.taxa import taxon_of

# As many bytes as compare at once, as one number. A taxon id has up to seven digits.
_OPENING = np.dtype("<u8")


@dataclass(frozen=True)
class TaxonSieve:
    """Marks the lines whose first cell is plainly the id of another taxon, and notes it in `seen`.

    A line that starts in any other way is left for the reader to judge.
    """

    taxon: str
    separator: str
    seen: set[str]

    def __call__(self, lines: Strings) -> Mask:
        data, offsets = line_bytes(lines)
        # The last lines may be too short to have an opening.
        starts = offsets[: np.searchsorted(offsets, len(data) - _OPENING.itemsize, side="right")]
        is_other = np.zeros(len(lines), dtype=bool)
        if not len(starts):
            return is_other
        from_each_byte = np.ndarray(len(data) - _OPENING.itemsize + 1, _OPENING, data, strides=1)
        openings = from_each_byte[starts]

        # The files are sorted, so most lines open as the one above does.
        firsts = np.flatnonzero(run_starts(openings))
        characters = openings[firsts].view(np.uint8).reshape(-1, _OPENING.itemsize)
        is_past_first_cell = np.logical_or.accumulate(characters == ord(self.separator), axis=1)
        first_cells = np.where(is_past_first_cell, 0, characters).view(_OPENING).ravel()
        first_cells[~is_past_first_cell[:, -1]] = 0  # the cell goes on
        cells, codes = np.unique(first_cells, return_inverse=True)

        verdicts = np.array([self._is_other(cell.tobytes().rstrip(b"\0")) for cell in cells])
        is_other[: len(starts)] = np.repeat(verdicts[codes], np.diff(firsts, append=len(starts)))
        return is_other

    def _is_other(self, cell: bytes) -> bool:
        if not cell.isdigit():
            return False
        taxon = taxon_of(cell.decode())
        self.seen.add(taxon)
        return taxon != self.taxon
