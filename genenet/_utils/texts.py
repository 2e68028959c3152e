"""Columns of text that behave alike in pandas 2 and 3.

pandas 3 has a type for text, but pandas 2 holds it as Python objects. Each is left its own kind,
which is what the libraries beside it expect. These two conversions are where the kinds differ.
"""

import pandas as pd
import pyarrow as pa


def as_str(values: pd.Series | pd.Index | pd.DataFrame) -> pd.Series | pd.Index | pd.DataFrame:
    """The values as text. Missing ones stay missing, where pandas 2 would write "nan" or "None"."""
    return values.astype("str").where(values.notna())


def arrow_strings(texts: pd.Series | pd.Index) -> pa.Array | pa.ChunkedArray:
    """Text for Arrow, which cannot tell the type of objects if all are missing, or of none."""
    return pa.array(texts.array, pa.large_string(), from_pandas=True)
