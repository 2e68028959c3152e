"""The conclusions of `cluster`: is it stable, does it beat chance, and which setting is best?"""

from collections.abc import Mapping
from math import sqrt

import pandas as pd
from scipy.special import stdtrit

from genenet.community.comparison_table import best_rows
from genenet.community.methods import METHODS
from genenet.community.seed_stability import Stability
from genenet.report import file_names
from genenet.report.sections.community_section import STEADY
from genenet.report.sections.study_section import setting_names

ADVISED_RUNS = 20
MISS_RATE = 0.01  # how often a random network may be called better separated than others
COMPARISONS = {file_names.METHODS: "methods", file_names.SWEEP: "settings"}
MOST_WINNERS_NAMED = 2


def study_findings(
    tables: Mapping[str, pd.DataFrame], method: str, stable: Stability | None
) -> list[str]:
    """From the tables of the studies, by their file names."""
    compared = {what: tables[name] for name, what in COMPARISONS.items() if name in tables}
    sentences = [_stability(method, stable, next(iter(compared.values()), None))]
    sentences += [_best_setting(table, what) for what, table in compared.items()]
    if file_names.KNOWN in tables and not compared:
        sentences.append(_recovery(tables[file_names.KNOWN], method))
    if file_names.RANDOM in tables:
        sentences.append(_beside_random(tables[file_names.RANDOM].iloc[0]))
    return sentences


def _stability(method: str, stable: Stability | None, comparison: pd.DataFrame | None) -> str:
    level = stable.level if stable else "community"
    if level == "community" and not METHODS[method].uses_seed:
        return f"Stability cannot be measured by reruns: {method} always gives the same answer."
    if stable is not None:
        if stable.groups.empty:
            return "There are no groups whose stability could be measured."
        steady = int((stable.groups["stability"] >= STEADY).sum())
        groups = "communities" if level == "community" else f"{level}s"
        verdict = "Most are stable" if steady > len(stable.groups) / 2 else "Many are unstable"
        return (
            f"{verdict}: {steady:,} of the {len(stable.groups):,} {groups} come back largely "
            f"unchanged in {stable.runs} runs from other random starts."
        )
    if comparison is not None:
        row = comparison[comparison["in_use"]].iloc[0]
        if pd.notna(row["stability"]):
            verdict = "stable" if row["stability"] >= STEADY else "unstable"
            return (
                f"They are {verdict} on the whole: {row['seeds']} runs from random starts agree at "
                f"{row['stability']:.2f} (1 is identical, {STEADY} is stable)."
            )
    return f"Their stability was not measured: give `stability_runs={ADVISED_RUNS}`."


def _best_setting(table: pd.DataFrame, what: str) -> str:
    tried = f"Of {len(table)} {what}"
    if "f1" not in table:
        best = best_rows(table, "stability")
        if best.empty:
            return f"{tried}, none can be ranked by stability. Give `known=` to rank them."
        return (
            f"{tried}, the most stable: {_winners(best)} ({best['stability'].iloc[0]:.2f}). "
            "Stable need not mean right: give `known=` to test that."
        )
    best = best_rows(table, "f1")
    if best.empty or best["f1_low"].iloc[0] <= best["random_f1"].iloc[0]:
        return f"{tried}, none matches the known sets clearly better than random groups."
    row = best.iloc[0]
    close = (table["f1_high"] >= row["f1_low"]).sum() > len(best)
    doubt = ", though others come close" if close else ""
    return f"{tried}, the best match to the known sets: {_winners(best)} ({_f1(row)}){doubt}."


def _winners(best: pd.DataFrame) -> str:
    return setting_names(best) if len(best) <= MOST_WINNERS_NAMED else f"a tie of {len(best)}"


def _recovery(known: pd.DataFrame, method: str) -> str:
    own = known[(known["method"] == method) & known["level"].isin(["community", "module"])]
    row = own.iloc[own["f1"].argmax()]
    groups = "communities" if row["level"] == "community" else "modules"
    verdict = "match" if row["f1_low"] > row["random_f1"] else "do not match"
    return f"The {groups} {verdict} the known sets clearly better than random groups ({_f1(row)})."


def _f1(row: pd.Series) -> str:
    return f"F1 {row['f1']:.2f} of a perfect 1; {row['random_f1']:.2f} at random"


def _beside_random(row: pd.Series) -> str:
    # The mean and the spread come from few runs, so the bound is that of a t prediction interval.
    bound = stdtrit(row["runs"] - 1, 1 - MISS_RATE) * sqrt(1 + 1 / row["runs"])
    verdict = "clearly" if row["z"] > bound else "not clearly"
    return (
        f"The communities are {verdict} better separated than those of random networks "
        f"(modularity {row['modularity']:.2f} against {row['random_mean']:.2f})."
    )
