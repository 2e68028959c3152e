"""The section on the studies of a clustering: its tables, and which setting is best by what."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from genenet._utils.terminal import table_text
from genenet.community.comparison_table import best_rows
from genenet.community.methods import METHODS
from genenet.report.sections.table_section import ResultTable, TableSection

# So that a comparison fits a screen. The verdicts name the best, and the files have every column.
ONLY_IN_FILES = (
    "seed",
    "seeds",
    "median_size",
    "genes_in_communities",
    "objective",
    "trivial",
    "recall",
    "precision",
    "recall_of_large",
)
UNBROKEN_DASH = "\N{NON-BREAKING HYPHEN}"  # keeps an interval on one line of the page
NO_CRITERION = (
    "Modularity picks no winner, since it favours the setting that maximises it. Nor does quality, "
    "which is on another scale at each resolution."
)


@dataclass(frozen=True, eq=False)
class StudySection(TableSection):
    def shown_tables(self) -> Mapping[str, pd.DataFrame]:
        shown = [result for result in self.results if result.caption]
        return {result.caption: _for_reading(result, UNBROKEN_DASH) for result in shown}

    def lines(self) -> list[str]:
        lines = []
        for result in self.results:
            if result.printed:
                lines.append(f"{result.file_name}:\n{table_text(_for_reading(result))}")
            lines += [f"  {verdict}" for verdict in _verdicts(result)]
        return lines + [f"note: {note}" for note in self._notes()] + list(self.trust_sentences)

    def trust(self) -> list[str]:
        comparisons = filter(_is_comparison, self.results)
        verdicts = [f"{result.caption}: {' '.join(_verdicts(result))}" for result in comparisons]
        return [*verdicts, *self._notes(), *self.trust_sentences]

    def _notes(self) -> list[str]:
        return [NO_CRITERION] if any(map(_is_comparison, self.results)) else []


def with_interval(row: Mapping[Any, Any], figure: str, dash: str = "-") -> str:
    """Such as `0.42 (0.36-0.48)`; nothing for a figure that is missing."""
    if pd.isna(row[figure]):
        return ""
    return f"{row[figure]:.2f} ({row[f'{figure}_low']:.2f}{dash}{row[f'{figure}_high']:.2f})"


def _is_comparison(result: ResultTable) -> bool:
    return "best_by" in result.table


def _for_reading(result: ResultTable, dash: str = "-") -> pd.DataFrame:
    """Each interval beside its figure, and a comparison without its empty or lesser columns."""
    table = result.table.copy()
    for figure in [name for name in table if f"{name}_low" in table]:
        table[figure] = [with_interval(row, figure, dash) for row in table.to_dict("records")]
        table = table.drop(columns=[f"{figure}_low", f"{figure}_high"])
    if _is_comparison(result):
        table = table.drop(columns=list(ONLY_IN_FILES), errors="ignore")
        table = table.dropna(axis="columns", how="all")
        table["in_use"] = table["in_use"].map({True: "yes", False: ""})
        table.insert(0, "in_use", table.pop("in_use"))
        for name in table.columns[table.isna().any()]:
            table[name] = ["" if pd.isna(value) else f"{value:.4g}" for value in table[name]]
    return table


def _verdicts(result: ResultTable) -> list[str]:
    if not _is_comparison(result):
        return []
    verdicts = _by_stability(result.table)
    if "f1" in result.table:
        verdicts.insert(0, _by_known_sets(result.table))
    return verdicts


def _by_known_sets(table: pd.DataFrame) -> str:
    best = best_rows(table, "f1")
    if best.empty:
        return "No setting's communities match a known set."
    row = best.iloc[0].to_dict()
    f1 = with_interval(row, "f1")
    verdict = f"Communities that match the known sets best: {setting_names(best)}, with F1 {f1}"
    close = table[(table["f1_high"] >= row["f1_low"]) & ~table.index.isin(best.index)]
    if len(close):
        verdict += f"; the interval overlaps that of {setting_names(close)}"
    is_sweep = table["method"].nunique() == 1
    if is_sweep and best.index.isin(table.index[[0, -1]]).all():
        verdict += ". That is an end of the sweep, so try values beyond it"
    elif not is_sweep:
        verdict += ". Modules, or another resolution, may do far better"
    return f"{verdict}."


def _by_stability(table: pd.DataFrame) -> list[str]:
    verdicts = []
    best = best_rows(table, "stability")
    if len(best):
        row = best.iloc[0]
        verdicts.append(
            f"Most stable over {row['seeds']} seeds, of those ranked: {setting_names(best)} "
            f"({row['stability']:.2f})."
        )
    if table["trivial"].any():
        verdicts.append(
            "Not ranked by stability, with most genes in one community or nearly all in none: "
            f"{setting_names(table[table['trivial']])}."
        )
    unseeded = [name for name in table["method"].unique() if not METHODS[name].uses_seed]
    if unseeded:
        verdicts.append(f"Not ranked by stability, using no random numbers: {', '.join(unseeded)}.")
    return verdicts


def setting_names(rows: pd.DataFrame) -> str:
    """Such as `leiden at resolution 2, infomap`."""
    names = []
    for row in rows.to_dict("records"):
        dial = METHODS[row["method"]].dial
        names.append(f"{row['method']} at {dial} {row[dial]:.3g}" if dial else row["method"])
    return ", ".join(names)
