"""Turning whole columns into text, for the writers."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import infer_dtype

from genenet._utils.texts import arrow_strings, as_str
from genenet._utils.threads import slices, stream
from genenet.io.tables.cells import Strings

ROWS = 1 << 15
"""The rows that one thread turns into text at a time."""

_KINDS = {
    "boolean": "boolean",
    "integer": "integer",
    "floating": "double",
    "mixed-integer-float": "double",
}


def kind(column: pd.Series) -> str:
    """`boolean`, `integer`, `double` or `string`."""
    inferred = infer_dtype(column, skipna=True)
    return _KINDS.get(inferred, "string")


def as_text(column: pd.Series | pd.Index) -> Strings:
    """The values as text; null where they are missing or not finite. Lists are joined."""
    column = pd.Series(column, copy=False)
    if infer_dtype(column, skipna=True) == "string":
        values = arrow_strings(column)
    elif kind(column) == "string":  # lists, categories, or a mixture
        joined = column.astype(object).map(_joined, na_action="ignore")
        values = arrow_strings(as_str(joined))
    else:
        values = pa.array(column, from_pandas=True)
    if isinstance(values, pa.ChunkedArray):
        values = values.combine_chunks()
    if pa.types.is_floating(values.type):
        values = pc.if_else(pc.is_finite(values), values, None)
    return values.cast(pa.string())


def _joined(value: Any) -> str:
    return "|".join(map(str, value)) if isinstance(value, list | tuple | np.ndarray) else str(value)


def glue(*parts: Strings | str) -> Strings:
    """Join the parts of each row. A null part makes the row null."""
    return pc.binary_join_element_wise(*parts, "")


def lines(count: int, render: Callable[[slice], list[Strings | str]]) -> Iterator[memoryview]:
    """The bytes of `count` rows, each the join of its parts less the null ones."""

    def piece(rows: slice) -> memoryview:
        text = pc.binary_join_element_wise(*render(rows), "", null_handling="replace")
        # Arrow keeps all the rows end to end in one buffer, which is already the file's bytes.
        _, offsets, characters = text.buffers()
        end = np.frombuffer(offsets, np.int32)[len(text)]
        return memoryview(characters)[:end]

    return stream(piece, slices(count, ROWS) if count else [])
