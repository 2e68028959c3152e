"""Reading gene sets, which may be one level of our own `communities.tsv`."""

from dataclasses import replace
from typing import Any

import pandas as pd

from genenet.annotations import Annotations
from genenet.community.communities import level_sets
from genenet.io import formats
from genenet.io.annotations import read_annotations
from genenet.io.files import InputFile, PathLike


def read_partition(path: PathLike) -> pd.DataFrame | None:
    """The columns of a `communities.tsv` as text, or None if the file is something else."""
    file = InputFile(path)
    _, table = formats.identify(file, {})
    if not table or [name.lower() for name in table.header or []][:3] != [
        "gene",
        "community",
        "module",
    ]:
        return None
    rows = table.read({name.lower(): at for at, name in enumerate(table.header or [])})
    return pd.DataFrame({name: column.cells for name, column in rows.columns.items()})


def read_sets(path: PathLike, *, level: str = "module", **options: Any) -> Annotations:
    """Read gene sets: a level of `communities.tsv`, or anything that `read_annotations` reads."""
    table = None if options.get("member") or options.get("columns") else read_partition(path)
    if table is None:
        return read_annotations(path, **options)
    sets = level_sets(table, level)
    return replace(sets, account=replace(sets.account, path=str(path)))
