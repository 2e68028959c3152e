"""Several settings of a clustering in one table, and which of them is best by what."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from genenet.community.cluster import Clusterer
from genenet.community.communities import Communities
from genenet.community.known_sets import KnownSets, recovery, recovery_by_chance, recovery_intervals
from genenet.community.methods import METHODS, Settings
from genenet.community.seed_stability import mean_stability

COMPARED_SEEDS = 3  # enough to tell a shaky setting from a steady one; each costs a clustering
# One giant community, or a few among lone genes, comes back under every seed and says nothing.
GIANT_SHARE = 0.5
LEAST_GROUPED_SHARE = 0.1  # complexes may well hold only a minority of the genes
TIE = 1e-9  # figures this close differ only by rounding


def compare_settings(
    clusterer: Clusterer, settings: Sequence[Settings], runs: int, known: KnownSets | None
) -> pd.DataFrame:
    """A row for the communities of each of the settings."""
    table = pd.DataFrame([_row(clusterer, one, runs, known) for one in settings])
    table = table.astype({"resolution": float, "inflation": float, "max_size": "Int64"})
    winners = {figure: best_rows(table, figure) for figure in ("stability", "f1")}
    table["best_by"] = [
        ", ".join(figure for figure, rows in winners.items() if row in rows.index)
        for row in table.index
    ]
    return table


def _row(
    clusterer: Clusterer, settings: Settings, runs: int, known: KnownSets | None
) -> dict[str, Any]:
    found = clusterer.communities(settings)
    method = METHODS[settings.method]
    row = {
        **settings.as_dict(),
        **found.summary(),
        "genes_in_communities": int(found.sizes()[: found.count()].sum()),
        "objective": method.objective.name if method.objective else "",
        "quality": clusterer.quality(settings),
        "stability": mean_stability(clusterer, settings, runs),
        "seeds": runs,
        "trivial": _is_trivial(found),
    }
    if known:
        groups = found.members_matrix()
        row |= recovery(groups, known)._asdict()
        row |= recovery_intervals(groups, known, settings.seed)
        random = np.random.default_rng(settings.seed)
        row["random_f1"] = recovery_by_chance(groups, known, random).f1
    return row


def _is_trivial(communities: Communities) -> bool:
    """Whether most of the genes with edges are in one community, or nearly all are in none."""
    linked = np.count_nonzero(communities.network.degree_array)
    sizes = communities.sizes()[: communities.count()]
    if not len(sizes):
        return True
    return bool(sizes.max() > GIANT_SHARE * linked or sizes.sum() < LEAST_GROUPED_SHARE * linked)


def best_rows(table: pd.DataFrame, figure: str) -> pd.DataFrame:
    """The rows that are best by `stability` or by `f1`: several in a tie, or none."""
    if figure not in table:
        return table.iloc[:0]
    rivals = table[table[figure] > 0]
    if figure == "stability":
        # A method without random numbers gives the same partition each time, however poor.
        uses_seed = rivals["method"].isin([name for name in METHODS if METHODS[name].uses_seed])
        rivals = rivals[uses_seed & ~rivals["trivial"]]
    return rivals[rivals[figure] >= rivals[figure].max() - TIE]
