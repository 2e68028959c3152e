"""Columns of text as codes into their distinct values, so that a rule runs once per value."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from genenet._utils.arrays import Floats, Ints, Mask, compact, encode, ranges, text_index
from genenet._utils.texts import arrow_strings
from genenet.data.account import Account
from genenet.errors import InputError
from genenet.io.tables.cell_numbers import numbers
from genenet.io.tables.cells import MISSING

# 2^64 over the golden ratio: multiplying by it spreads small codes over all 64 bits of a hash.
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_UNDECODED = "[\ufffd\0]"  # what bytes of another encoding become when they are read as UTF-8
_SHOWN_CHARACTERS = 60  # of a cell, in a message


class Column(NamedTuple):
    """A column whose cell in row `i` is `values[codes[i]]`.

    Some values may be unused or repeated, once rows are dropped or cells are changed.
    """

    codes: Ints
    values: pd.Index

    @staticmethod
    def of(cells: Iterable[str]) -> "Column":
        """The column with the given cells."""
        return Column(*encode(cells))

    def in_use(self) -> "Column":
        """Without the values that no row has."""
        codes, used = compact(self.codes, len(self.values))
        return Column(codes, self.values[used])

    def sorted(self) -> "Column":
        """With the values in use distinct and sorted."""
        codes, values = self.in_use()
        new_codes, sorted_values = encode(values)
        return Column(new_codes[codes], sorted_values)

    def map(self, change: Callable[[str], str]) -> "Column":
        """With each cell changed."""
        return Column(self.codes, text_index([change(value) for value in self.values.tolist()]))

    def test(self, rule: Callable[[str], object]) -> Mask:
        """Which rows meet the rule."""
        value_passes = np.array([bool(rule(value)) for value in self.values.tolist()], dtype=bool)
        return value_passes[self.codes]

    def equals(self, *values: str) -> Mask:
        """Which rows hold one of the values."""
        value_matches: Mask = self.values.isin(values)
        return value_matches[self.codes]

    def otherwise(self, other: "Column", empty: Mask) -> "Column":
        """With the other column's values in the marked rows."""
        codes = np.where(empty, other.codes + len(self.values), self.codes)
        return Column(codes, self.values.append(other.values))

    def append(self, other: "Column") -> "Column":
        """With the other column's rows below its own."""
        codes = np.append(self.codes, other.codes + len(self.values))
        return Column(codes, self.values.append(other.values))

    def counts(self) -> Counter[str]:
        """How many rows hold each value in use."""
        rows_per_code = np.bincount(self.codes, minlength=len(self.values)).tolist()
        counts: Counter[str] = Counter()
        for value, rows in zip(self.values.tolist(), rows_per_code, strict=True):
            counts[value] += rows
        return +counts  # the plus leaves out the zeros

    @property
    def cells(self) -> pd.Index:
        """The text of every row."""
        return self.values[self.codes]


def distinct_rows(columns: Sequence[Column | None]) -> list[tuple[str, ...]]:
    """The distinct combinations of some columns' values; a missing column gives empty text."""
    present = [column for column in columns if column is not None]
    row_hashes = np.zeros(len(present[0].codes), dtype=np.uint64)
    for column in present:
        row_hashes = row_hashes * _HASH_MULTIPLIER + column.codes.astype(np.uint64)
    first_rows = np.flatnonzero(~pd.Index(row_hashes).duplicated())
    cells = []
    for optional in columns:
        if optional is None:
            cells.append([""] * len(first_rows))
        else:
            cells.append(optional.values[optional.codes[first_rows]].tolist())
    return list(zip(*cells, strict=True))


@dataclass
class Rows:
    """The columns that a reader asked for, by role, and each row's line in the file."""

    columns: dict[str, Column]
    lines: Ints
    account: Account

    def __contains__(self, role: str) -> bool:
        return role in self.columns

    def __getitem__(self, role: str) -> Column:
        return self.columns[role]

    def __setitem__(self, role: str, column: Column) -> None:
        self.columns[role] = column

    def get(self, role: str) -> Column | None:
        """The column, if the file has it."""
        return self.columns.get(role)

    def take(self, rows: Ints | Mask) -> None:
        """Keep the given rows, in place. The account is left as it is."""
        self.columns = {
            role: Column(column.codes[rows], column.values) for role, column in self.columns.items()
        }
        self.lines = self.lines[rows]

    def drop(self, unwanted: Mask, reason: str) -> None:
        """Drop the marked rows, and enter the reason in the account."""
        if unwanted.any():
            self.account.drop(reason, unwanted.sum())
            self.take(~unwanted)

    def drop_where(self, role: str, rule: Callable[[str], object], reason: str) -> None:
        """Drop the rows whose cell meets the rule, if the file has that column."""
        if role in self:
            self.drop(self[role].test(rule), reason)

    def explode(self, role: str, split: Callable[[str], list[str]]) -> None:
        """Make a row of each item that a cell lists."""
        codes, values = self[role].in_use()
        # Each distinct cell is split once. One that lists nothing keeps its row.
        item_lists = [split(value) or [""] for value in values.tolist()]
        items = Column.of([item for item_list in item_lists for item in item_list])
        list_sizes = np.array([len(item_list) for item_list in item_lists], dtype=int)
        list_starts = np.cumsum(list_sizes) - list_sizes

        items_per_row = list_sizes[codes]
        self.account.rows += int(items_per_row.sum()) - len(codes)
        self.take(np.repeat(np.arange(len(codes)), items_per_row))
        item_of_row = ranges(list_starts[codes], items_per_row)
        self[role] = Column(items.codes[item_of_row], items.values)

    def numbers(self, role: str, what: str) -> Floats:
        """A column as numbers, NaN where missing. Other text is an error."""
        codes, values = self[role].in_use()
        parsed, not_numeric = numbers(arrow_strings(values), self.account.label)
        self.refuse(not_numeric[codes], role, f"is not a number, but should be {what}")
        return parsed[codes]

    def refuse(self, wrong: Mask, role: str, problem: str) -> None:
        """Stop at the first of the marked rows, naming its line and its cell."""
        if not wrong.any():
            return
        first_row = int(np.argmax(wrong))
        column = self[role]
        cell = column.values[column.codes[first_row]]
        where = f"{self.account.label}, line {self.lines[first_row]}"
        raise InputError(f"{where}: {cell[:_SHOWN_CHARACTERS]!r} {problem}.")

    def blank_missing_symbols(self, id_role: str) -> None:
        """Empty the `gene` cells that say "no symbol", as R's NA does, going by their ids.

        The fly has genes called `na` and `nan`. But only a mark for a missing symbol stands beside
        several ids, and as a name it would merge all those genes into one.
        """
        codes, symbols = self["gene"]
        ids = self[id_role]
        for mark in symbols[symbols.str.lower().isin(MISSING)]:
            if len(np.unique(ids.codes[self["gene"].equals(mark)])) > 1:
                self["gene"] = Column(codes, self["gene"].values.where(symbols != mark, ""))

    def check_names(self, *roles: str) -> None:
        """Refuse names that hold bytes of another encoding, which would merge or lose genes."""
        for role in roles:
            codes, values = self[role]
            undecoded = np.asarray(values.str.contains(_UNDECODED))
            if undecoded.any():
                self.refuse(undecoded[codes], role, "is not UTF-8. Save the file as UTF-8")
