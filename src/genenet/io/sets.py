"""Tables with a list on each row: GMT gene sets, genes with their terms, and 0/1 matrices."""

import re

import numpy as np

from genenet.errors import InputError, examples
from genenet.io.columns import GO_ID
from genenet.io.rows import Column, Rows
from genenet.io.table import Table


def read_gmt(table: Table, descriptions: bool | None) -> Rows:
    """Rows of gene and term. `descriptions` says whether the second column is one."""
    rows = table.read({"term": 0, "second": 1}, rest=2)
    rows["gene"] = rows.columns.pop("item")
    first = np.unique(rows.lines, return_index=True)[1]
    if _has_descriptions(rows, first) if descriptions is None else descriptions:
        # Addresses, ids and fillers are no names for a set.
        rows["term_name"] = rows["second"].map(lambda cell: cell if " " in cell else "")
        return rows
    table.account.note("It has no description column: the genes start in column 2.")
    # A set of one gene already has a row, with no gene in it.
    more = first[~rows["gene"].equals("")[first]]
    rows.take(np.append(np.arange(len(rows.lines)), more))
    second = rows["gene"].equals("")
    second[len(second) - len(more) :] = True
    rows["gene"] = rows["gene"].otherwise(rows["second"], second)
    table.account.rows += len(more)
    return rows


def _has_descriptions(rows: Rows, first: np.ndarray) -> bool:
    seconds, names = (rows[role].cells[first].tolist() for role in ("second", "term"))
    members = rows["gene"].counts()
    filler = re.compile(r"(?i)|-|n/?a|none|null|desc(ription)?\d*|.*(\s|://).*")
    texts = [bool(filler.fullmatch(s)) or s == name for s, name in zip(seconds, names, strict=True)]
    if np.mean(texts) >= 0.5:
        return True
    recurring = np.mean([second in members for second in seconds])
    usual = np.mean([members[gene] > 1 for gene in rows["gene"].cells[first].tolist()])
    if recurring and recurring >= usual / 2:
        return False
    shapes = {re.sub(r"\d+", "9", gene) for gene in members}
    if all(re.sub(r"\d+", "9", second) in shapes for second in seconds):
        return False  # numbered like the members
    symbols = all(re.fullmatch(r"[A-Z][A-Z0-9-]{1,9}", second) for second in seconds)
    if symbols and usual * len(seconds) < 3 and len(set(seconds)) == len(seconds):
        raise InputError(
            f"In {rows.account.label}, the second column ({examples(seconds, 3)}) could hold "
            "descriptions or genes. Say which with --gmt-descriptions or --no-gmt-descriptions."
        )
    return True


def read_wide(table: Table) -> Rows | None:
    """Rows of gene and term, if the table has several terms, or a 0/1 cell per term, on a row."""
    used = table.used
    if not used or len(table.sample[0]) <= used[0]:
        return None
    later = [cell for row in table.sample for cell in row[used[0] + 1 :] if cell]
    if (
        table.header
        and len(used) > 2
        and {cell.lower() for cell in later} <= {"0", "1", "true", "false"}
    ):
        return _read_matrix(table, used)
    several = any(len([cell for cell in row if cell]) > 2 for row in table.sample)
    if not several or not all(GO_ID.fullmatch(cell) for cell in later):
        return None
    table.even = False
    rows = table.read({"gene": used[0]}, rest=used[0] + 1)
    rows["term"] = rows.columns.pop("item")
    return rows


def _read_matrix(table: Table, used: list[int]) -> Rows:
    rows = table.read({"gene": used[0]} | {str(place): place for place in used[1:]})
    marked = []
    for place in used[1:]:
        cells = rows[str(place)].map(str.lower)
        rows.refuse(~cells.equals("0", "1", "true", "false", ""), str(place), "should be 0 or 1")
        marked.append(np.flatnonzero(cells.equals("1", "true")))
    rows.columns = {"gene": rows["gene"]}
    rows.take(np.concatenate(marked))
    names = Column.of([table.name(place) for place in used[1:]])
    rows["term"] = Column(np.repeat(names.codes, [len(m) for m in marked]), names.values)
    table.account.rows, table.account.format = len(rows.lines), "a 0/1 matrix"
    return rows
