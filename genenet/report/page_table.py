"""A table as the page shows it."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from genenet.evaluation.accuracy import BASELINE_WORDS
from genenet.report.glossary import Term, terms_in

FIRST_ROWS = 40
"""Shown until the reader asks for all. The rule `.folded` in tables.css has the same number."""

MOST_ROWS = 1000
"""Held in the page, to be sorted and copied. More would make it slow to open."""

NAMING_COLUMNS = 3  # what a row is about stands in one of its first few columns
TEXT_CHARACTERS = 12  # the least width of a printed column of text, which can wrap
PADDING_CHARACTERS = 2
PROSE_CHARACTERS = 20  # longer than a name or a figure with its interval


class Cell(NamedTuple):
    """`number` has all the digits of a number, for sorting and download. It is empty for text."""

    text: str
    number: str = ""


@dataclass(frozen=True)
class Column:
    name: str
    is_numeric: bool
    names_rows: bool
    """It stays in view while the table is scrolled sideways."""
    is_prose: bool
    """It is kept wide, or a phone would wrap it at every word."""

    @property
    def title(self) -> str:
        return self.name.replace("_", " ")

    @property
    def classes(self) -> str:
        """For tables.css."""
        applies = {"number": self.is_numeric, "row-name": self.names_rows, "prose": self.is_prose}
        return " ".join(name for name in applies if applies[name])


@dataclass(frozen=True)
class PageTable:
    caption: str
    columns: list[Column]
    rows: list[list[Cell]]
    all_rows: int

    @classmethod
    def of(cls, caption: str, table: pd.DataFrame) -> "PageTable":
        held = table.head(MOST_ROWS)
        rows = [[_cell(value) for value in row] for row in held.to_dict("split")["data"]]
        naming_place = _naming_place(list(held.columns), rows)
        columns = [
            Column(
                name=str(name),
                is_numeric=pd.api.types.is_numeric_dtype(values),
                names_rows=place == naming_place,
                is_prose=any(len(row[place].text) > PROSE_CHARACTERS for row in rows),
            )
            for place, (name, values) in enumerate(held.items())
        ]
        return cls(caption, columns, rows, len(table))

    @property
    def is_folded(self) -> bool:
        return len(self.rows) > FIRST_ROWS

    @property
    def lists_genes(self) -> bool:
        return any(column.name == "gene" for column in self.columns)

    @property
    def terms(self) -> list[Term]:
        titles = [column.title for column in self.columns]
        first_cells = {row[0].text for row in self.rows}
        baselines = [f"{name} baseline" for name in BASELINE_WORDS if name in first_cells]
        return terms_in([self.caption, *titles, *baselines])

    @property
    def characters(self) -> int:
        """The least width of a row. In print, the font shrinks until so many fit the paper."""
        total = 0
        for place, column in enumerate(self.columns):
            widths = [len(word) for word in column.title.split()]
            if column.is_numeric:
                widths += [len(row[place].text) for row in self.rows]
            else:
                widths.append(TEXT_CHARACTERS)
            total += max(widths, default=0) + PADDING_CHARACTERS
        return total


def _naming_place(names: list[str], rows: list[list[Cell]]) -> int:
    """The column called `name`, or else the first that is always filled and tells rows apart."""
    leading = names[:NAMING_COLUMNS]
    if "name" in leading:
        return leading.index("name")
    for place in range(len(leading)):
        texts = {row[place].text for row in rows}
        if len(texts) > 1 and "" not in texts:
            return place
    return 0


def _cell(value: Any) -> Cell:
    if pd.isna(value) is True:
        return Cell("")
    if isinstance(value, float):
        text = f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
        return Cell(text, json.dumps(value))  # JSON spells infinity as JavaScript does
    if isinstance(value, int) and not isinstance(value, bool):
        return Cell(f"{value:,}", str(value))
    return Cell(str(value))
