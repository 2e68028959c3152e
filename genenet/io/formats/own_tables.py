"""Reading back the tables that genenet wrote, with the types that they were written from."""

from io import BytesIO
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from genenet._utils.arrays import text_index
from genenet.io.tables.cells import Strings

# Entrez ids look like numbers, and must stay names.
NAME_COLUMNS = frozenset(
    "accession disease entity gene genes hubs list name query set source synonyms target term "
    "community_name module_name".split()
)
_NUMBER = r"-?(0|[1-9][0-9]*)(\.[0-9]+)?(e[-+]?[0-9]+)?"
_FORMULA_GUARD = r"^'('*[=+@-])"


def own_table(content: bytes) -> pd.DataFrame:
    """One of the TSV files of a results folder."""
    text = pd.read_csv(BytesIO(content), sep="\t", dtype="str", keep_default_na=False)
    columns = {}
    for name, written in text.items():
        cells = text_index(_unguarded(_strings(written)).to_pandas())
        columns[name] = cells if name in NAME_COLUMNS else as_written(cells)
    return pd.DataFrame(columns)


def own_header(content: bytes) -> list[str]:
    """The names of a table's columns."""
    return list(own_text(BytesIO(content).readline()))


def own_text(content: bytes) -> dict[str, Strings]:
    """A table's columns as text, by name. An empty cell is null."""
    tabs = csv.ParseOptions(delimiter="\t")
    one_thread = csv.ReadOptions(use_threads=False)
    header = csv.read_csv(BytesIO(BytesIO(content).readline()), one_thread, tabs).column_names
    as_text = csv.ConvertOptions(
        column_types=dict.fromkeys(header, pa.string()), null_values=[""], strings_can_be_null=True
    )
    table = csv.read_csv(pa.BufferReader(content), one_thread, tabs, as_text)
    names = _unguarded(pa.array(header)).to_pylist()
    columns = (_unguarded(column.combine_chunks()) for column in table.columns)
    return dict(zip(names, columns, strict=True))


def _strings(cells: pd.Series | pd.Index) -> Strings:
    return pa.array(cells, pa.large_string(), from_pandas=True)


def _unguarded(cells: Strings) -> Strings:
    if not pc.any(pc.starts_with(cells, "'")).as_py():
        return cells
    return pc.replace_substring_regex(cells, _FORMULA_GUARD, r"\1")


def as_written(cells: pd.Index) -> Any:
    """A column of text as flags or numbers, if that is what all its cells are."""
    if len(cells) and cells.isin(["true", "false"]).all():
        return cells == "true"
    text = _strings(cells)
    is_filled = pc.not_equal(text, "")
    filled = text.filter(is_filled)
    if not pc.all(pc.match_substring_regex(filled, f"^{_NUMBER}$")).as_py():  # None if it is empty
        return cells
    has_fractions = pc.any(pc.match_substring_regex(filled, "[.e]")).as_py()
    if len(filled) == len(cells) and not has_fractions:
        try:
            return pd.Index(text.cast(pa.int64()).to_pandas())
        except pa.ArrowInvalid:  # too large for 64 bits and a sign
            return pd.to_numeric(cells)
    return pd.Index(pc.if_else(is_filled, text, None).cast(pa.float64()).to_pandas())
