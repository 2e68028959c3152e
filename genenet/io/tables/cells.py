"""Splitting text into lines and cells, a whole column at a time."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from genenet._utils.arrays import Array, Ints, Mask, ranges

Strings = Any  # a pyarrow array of text
SPACE = " "  # as a separator: any run of blanks
MISSING = ["", "-", "na", "n/a", "#n/a", "nan", "null", "none", "."]

_HELD = "\x1f"  # stands for a separator inside quotes until the cell is cut out
_NO_BREAK_SPACE = "\u00a0"  # comes with text that is copied from a web page
_LONGEST_QUOTED_CELL = 20_000  # characters; bounds the search that a stray quote sets off
_QUOTED_CELL = '^"([^"]|"")*"$'
_GUARDED_FORMULA = r"^'('*[=+@-])"  # the apostrophe keeps a spreadsheet from running the cell


def mask(flags: Any) -> Mask:
    """A pyarrow array of booleans as NumPy's."""
    converted: Mask = flags.to_numpy(zero_copy_only=False)
    return converted


def split_lines(text: str) -> Strings:
    """The lines, each with its line end: offsets into the text, with no copy."""
    data = text.encode()
    line_ends = _sparse_places(np.frombuffer(data, np.uint8) == ord("\n")) + 1
    if not text.endswith("\n"):
        line_ends = np.append(line_ends, len(data))
    offsets = np.append(0, line_ends).astype(np.int32)
    return pa.StringArray.from_buffers(len(line_ends), pa.py_buffer(offsets), pa.py_buffer(data))


def _sparse_places(flags: Mask) -> Ints:
    """`np.flatnonzero`, in half the time where no eight flags in a row hold two that are set."""
    octets = np.packbits(flags, bitorder="little")
    marked = np.flatnonzero(octets != 0)
    if len(marked) != np.count_nonzero(flags):
        return np.flatnonzero(flags)
    bits_below = np.bitwise_count(octets[marked] - 1)
    places: Ints = 8 * marked + bits_below
    return places


def line_bytes(lines: Strings) -> tuple[Array, Ints]:
    """The bytes of an unsliced array of lines, and where each line starts and the last one ends."""
    _validity, offset_buffer, text = lines.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(lines) + 1)
    return np.frombuffer(text, np.uint8, offsets[-1]), offsets


def hold_quoted(text: str, separator: str, width: int) -> str:
    """Hide the separators and line ends inside quoted cells. A stray quote hides nothing.

    `width` is the number of cells in a whole row.
    """
    if not text.isascii():
        text = text.replace(_NO_BREAK_SPACE, " ")
    if not _may_have_quoted_cells(text, separator):
        return text

    def hold(quoted: re.Match[str]) -> str:
        cell = quoted.group()
        if _are_stray_quotes(_lines_around(quoted), separator, width):
            return cell
        return cell.replace("\n", " ").replace(separator, _HELD)

    return _quoted_with_separator(separator).sub(hold, text)


def _may_have_quoted_cells(text: str, separator: str) -> bool:
    """A quick test that spares most files the slow search."""
    if '"' not in text:
        return False
    if separator == "\t":  # such files often have quotes, but in the middle of a cell
        return text.startswith('"') or '\t"' in text or '\n"' in text
    return True


@cache
def _quoted_with_separator(separator: str) -> re.Pattern[str]:
    """The pattern of a whole cell in quotes that holds a separator or a line end."""
    breaks = re.escape(separator) + r"\n"
    cell_start = f"(?<![^{breaks}])"
    cell_end = f"(?![^{breaks}])"
    blanks = "" if separator == SPACE else " *+"
    before_break = f'(?:[^"{breaks}]|"")*+'
    after_break = f'(?:[^"]|""){{0,{_LONGEST_QUOTED_CELL}}}+'
    quoted = f'"{before_break}[{breaks}]{after_break}"'
    return re.compile(cell_start + blanks + quoted + blanks + cell_end)


def _lines_around(match: re.Match[str]) -> list[str]:
    """The whole lines that a match touches."""
    text = match.string
    start = text.rfind("\n", 0, match.start()) + 1
    end = text.find("\n", match.end())
    if end < 0:
        end = len(text)
    return text[start:end].split("\n")


def _are_stray_quotes(lines: list[str], separator: str, width: int) -> bool:
    """Lines that are whole rows as they stand hold two stray quotes, not one long cell."""
    if len(lines) == 1:
        return separator == "\t" and lines[0].count(separator) < width
    separators_in_row = max(width - 1, 1)
    if min(lines[0].count(separator), lines[-1].count(separator)) < separators_in_row:
        return False
    if len(lines) > 2 or separator == "\t":
        return True
    # Commas are common in prose, so two lines need one more sign of being two rows.
    before_closing_quote, _, _ = lines[-1].partition('"')
    return separator in before_closing_quote


def split_cells(lines: Strings, separator: str, most: int | None = None) -> Any:
    """A list of cells for each line, which is split at no more than `most` separators."""
    if separator == SPACE:
        return pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines), max_splits=most)
    return pc.split_pattern(lines, separator, max_splits=most)


def clean(cells: Strings, separator: str) -> Strings:
    """Without surrounding blanks and quotes, or the mark that keeps text from being a formula."""
    cells = pc.utf8_trim_whitespace(cells)
    if pc.any(pc.starts_with(cells, '"')).as_py():
        is_quoted = pc.match_substring_regex(cells, _QUOTED_CELL)
        unquoted = pc.utf8_slice_codeunits(cells, 1, -1)
        unquoted = pc.replace_substring(unquoted, '""', '"')
        unquoted = pc.replace_substring(unquoted, _HELD, separator)
        cells = pc.if_else(is_quoted, pc.utf8_trim_whitespace(unquoted), cells)
    if pc.any(pc.starts_with(cells, "'")).as_py():
        cells = pc.replace_substring_regex(cells, _GUARDED_FORMULA, r"\1")
    return cells


def whole_ids(names: Strings) -> Strings:
    """Without the decimals that pandas gives a column of Entrez ids with a gap: 7157.0."""
    if not pc.any(pc.ends_with(names, ".0")).as_py():
        return names
    is_float = pc.match_substring_regex(names, r"^\d+\.0$")
    if not pc.all(pc.or_(is_float, pc.is_in(pc.utf8_lower(names), pa.array(MISSING)))).as_py():
        return names
    return pc.replace_substring_regex(names, r"\.0$", "")


class FilledCells(NamedTuple):
    """The row, the column and the text of each cell that is not empty."""

    rows: Ints
    columns: Ints
    text: Strings


@dataclass
class Batch:
    """Some rows of a table: all their cells in one array, and where each row starts."""

    cells: Strings
    starts: Ints  # the place in `cells` of each row's first cell
    widths: Ints  # how many cells each row has
    lines: Ints  # each row's line in the file

    def keep(self, rows: Mask) -> "Batch":
        """The marked rows. Their cells are not copied."""
        return Batch(self.cells, self.starts[rows], self.widths[rows], self.lines[rows])

    def column(self, place: int) -> Strings:
        """One cell of each row, as written; empty where the row is too short."""
        short = self.widths <= place
        if not short.any():
            return self.cells.take(self.starts + place)
        return self.cells.take(pa.array(self.starts + place, mask=short)).fill_null("")

    def rest(self, start: int) -> FilledCells:
        """The filled cells from column `start` on."""
        cells_per_row = np.maximum(self.widths - start, 0)
        places = ranges(self.starts + start, cells_per_row)
        rows = np.repeat(np.arange(len(cells_per_row)), cells_per_row)
        columns = places - self.starts[rows]
        text = pc.utf8_trim_whitespace(self.cells.take(places))
        filled = mask(pc.and_(pc.not_equal(text, ""), pc.not_equal(text, '""')))
        return FilledCells(rows[filled], columns[filled], text.filter(filled))
