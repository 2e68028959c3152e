"""GO evidence codes, and the filter on them."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from genenet.errors import OptionError, examples, unknown
from genenet.io.rows import Rows

Codes = str | Iterable[str]
DROPPED_BY_DEFAULT = frozenset({"ND", "IPI"})


@cache
def _table() -> dict[str, str]:
    return tomllib.loads(files("genenet.io").joinpath("eco.toml").read_text("utf-8"))


@cache
def _eco_codes() -> dict[str, str]:
    spans = ((code, span.split("-")) for code, text in _table().items() for span in text.split())
    return {f"ECO:{n:07}": c for c, ends in spans for n in range(int(ends[0]), int(ends[-1]) + 1)}


def _code(cell: str) -> str:
    return _eco_codes().get(cell.upper(), cell.upper()) if ":" in cell else cell.upper()


def _codes(given: Codes) -> set[str]:
    text = given if isinstance(given, str) else ",".join(given)
    codes = set(re.findall(r"[^\s,;]+", text.upper()))
    for code in codes - _table().keys() - {"NR"}:
        raise unknown("evidence code", code, _table())
    return codes


def filter_evidence(rows: Rows, exclude: Codes, keep: Codes, only: Codes) -> bool | None:
    """Drop rows by their evidence. Returns whether IPI rows stay; None if there is no telling."""
    extra, spared, wanted = _codes(exclude), _codes(keep), _codes(only)
    if both := extra & (spared | wanted):
        raise OptionError(f"Evidence {examples(sorted(both))} is both excluded and kept.")
    if "evidence" not in rows:
        if extra or wanted:
            raise OptionError(f"{rows.account.label} has no evidence codes to filter by.")
        return None
    unwanted = (DROPPED_BY_DEFAULT | extra) - spared - wanted
    rows["evidence"] = rows["evidence"].map(_code)
    counts = rows["evidence"].counts()
    gone = [code for code in counts if code in unwanted or (wanted and code not in wanted)]
    for code in gone:
        rows.account.drop(f"evidence {code or 'missing'}", counts[code])
    rows.take(~rows["evidence"].equals(*gone))
    if uncoded := {code: n for code, n in counts.items() if code.startswith("ECO:")}:
        rows.account.note(
            f"{sum(uncoded.values()):,} rows have ECO ids without a GO evidence code "
            f"({examples(sorted(uncoded))}), so no filter by code could apply to them."
        )
    if not counts.keys() & _table().keys():
        return None
    return "IPI" not in unwanted and (not wanted or "IPI" in wanted)
