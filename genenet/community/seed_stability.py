"""How well the groups of a clustering hold up under other seeds."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from genenet._utils.arrays import Floats, Ints
from genenet.community.agreement import best_matches
from genenet.community.cluster import Clusterer
from genenet.community.communities import Communities, by_size
from genenet.community.methods import Settings, partition
from genenet.data.network import Network

MAJORITY = 0.5  # the share of runs in which two genes must be together to stay so
# The consensus stops once its runs agree; these only bound its time.
CONSENSUS_ROUNDS = 5
RUNS_PER_ROUND = 3


@dataclass(frozen=True, repr=False, eq=False)
class Stability:
    """How well one run's groups hold up under other seeds, from 0 to 1.

    Attributes
    ----------
    groups
        For each group of two or more, its name and the mean over runs of its best Jaccard.
    genes
        For each gene, the mean Jaccard of its group with its group in another run. It is
        NaN for a gene that is in no group.
    consensus
        The groups on which the runs agree.
    runs
        The number of seeds.
    level
        The level of the groups.

    Examples
    --------
    >>> import genenet as gn
    >>> network = gn.toy_data().reference
    >>> gn.stability(network, runs=3).consensus.count()
    6
    """

    groups: pd.DataFrame
    genes: pd.DataFrame
    consensus: Communities
    runs: int
    level: str = "community"

    @property
    def mean(self) -> float:
        """Over the genes that are in a group."""
        return float(self.genes["stability"].mean())

    def to_pandas(self) -> pd.DataFrame:
        """A row per gene: its group, its stability and its group in the consensus."""
        return self.genes.copy()

    def __repr__(self) -> str:
        node_word = self.consensus.network.node_word
        return f"<Stability: {self.mean:.2f} per {node_word} over {self.runs} seeds>"


def stability_of(
    clusterer: Clusterer, settings: Settings, found: Communities, level: str, runs: int
) -> Stability:
    """Judge the groups that were `found` with these settings, keeping their names."""
    labels = _labels_by_seed(clusterer, settings, runs, level, found.parameters["split"])
    first, *others = labels
    agreed = by_size(_consensus(found.network, labels, settings.seed))
    levels = pd.DataFrame({"community": agreed, "module": agreed}, found.nodes)
    consensus = Communities(found.network, levels, {"method": "consensus"})

    best = np.mean([best_matches(first, other) for other in others], axis=0)
    groups = pd.DataFrame({level: first, "stability": best}).groupby(level)["stability"]
    table = groups.agg(size="size", stability="first").reset_index()
    table["name"] = found.names[level]

    genes = pd.DataFrame({"gene": found.nodes, level: first})
    genes["stability"] = _gene_stability(labels)
    genes["consensus"] = agreed
    genes[f"{level}_name"] = found.names[level][first - 1]
    return Stability(table[table["size"] > 1], genes, consensus, runs, level)


def mean_stability(clusterer: Clusterer, settings: Settings, runs: int) -> float:
    """Over the genes that are in a community; NaN if there are none."""
    labels = _labels_by_seed(clusterer, settings, runs, "community", split=False)
    return float(pd.Series(_gene_stability(labels)).mean())


def _labels_by_seed(
    clusterer: Clusterer, settings: Settings, runs: int, level: str, split: bool
) -> list[Ints]:
    split = split and level != "community"  # splitting leaves the communities as they are
    reseeded = [settings.with_later_seed(run) for run in range(runs)]
    return [clusterer.communities(one, split).labels(level) for one in reseeded]


def _gene_stability(labels: list[Ints]) -> Floats:
    """NaN for a gene that the first run left alone: staying alone is no sign of a sound group."""
    first, *others = labels
    stability = np.mean([_own_jaccard(first, other) for other in others], axis=0)
    is_alone = np.bincount(first)[first] == 1
    return np.where(is_alone, np.nan, stability)


def _own_jaccard(first: Ints, second: Ints) -> Floats:
    """For each node, the Jaccard of its group in one partition with its group in the other."""
    cell, _ = pd.factorize(first.astype(np.int64) << 32 | second)  # one number per pair of groups
    both = np.bincount(cell)[cell]
    jaccard: Floats = both / (np.bincount(first)[first] + np.bincount(second)[second] - both)
    return jaccard


def _consensus(network: Network, runs: list[Ints], seed: int) -> Ints:
    """Weight each edge by how often its ends are together, and cluster again until runs agree.

    Edges that are together in fewer than half of the runs go, and the connected parts that remain
    are the answer.
    """
    from scipy.sparse.csgraph import connected_components

    for _ in range(CONSENSUS_ROUNDS):
        together = np.mean([run[network.source] == run[network.target] for run in runs], axis=0)
        network = replace(network, weight=together).take_edges(together >= MAJORITY)
        _, parts = connected_components(network.to_scipy(), directed=False)
        if (network.weight == 1).all():
            break
        # CPM at a low resolution parts only what is loosely tied, however small the group.
        density = 2 * network.weight.sum() / (np.bincount(parts) ** 2).sum()
        runs = [
            partition([network], Settings("cpm", density / 2, seed=seed + run))
            for run in range(RUNS_PER_ROUND)
        ]
    return np.asarray(parts)
