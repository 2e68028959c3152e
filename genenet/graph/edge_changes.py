"""The edges that one network has kept, lost and gained beside another, and the overlap by chance.

An edge is *kept* if the other network joins some counterpart of the one gene to some counterpart
of the other. If it has such a pair of genes and joins none, the edge is *lost* (an edge of the
first network) or *gained* (one of the second). If it has no such pair, the edge is not compared.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from genenet._utils.arrays import Ints, Mask, binary_matrix, row_sizes, take_or
from genenet.data.network import Network
from genenet.graph.counterparts import Counterparts

KEPT, LOST, GAINED = "kept", "lost", "gained"
ABSENT = "a gene has no counterpart"
ONE_GENE = "both genes have the same single counterpart"
SHUFFLES = 99  # so that the smallest p-value is 0.01


@dataclass(frozen=True, eq=False)
class Side:
    """One network, and for each of its edges what the other network makes of it."""

    network: Network
    has_counterparts: Mask
    is_compared: Mask
    is_kept: Mask

    @property
    def is_changed(self) -> Mask:
        return self.is_compared & ~self.is_kept


@dataclass(frozen=True, eq=False)
class Chance:
    """The number of kept edges, beside that in each shuffle."""

    kept: int
    shuffled: Ints

    @property
    def expected(self) -> float:
        return float(self.shuffled.mean())

    @property
    def p(self) -> float:
        return float((1 + (self.shuffled >= self.kept).sum()) / (1 + len(self.shuffled)))


@dataclass(frozen=True, eq=False)
class EdgeChanges:
    """Two networks side by side."""

    first: Side
    second: Side
    counterparts: Counterparts

    @classmethod
    def between(cls, first: Network, second: Network, counterparts: Counterparts) -> "EdgeChanges":
        links = counterparts.links
        return cls(_side(first, second, links), _side(second, first, links.T.tocsr()), counterparts)

    @cached_property
    def second_places(self) -> Ints:
        """For each gene of the second network, its place in `genes`."""
        in_first, in_second = self.counterparts.one_to_one()
        places = np.full(len(self.second.network.nodes), -1)
        places[in_second] = in_first
        on_its_own = places < 0
        places[on_its_own] = len(self.first.network.nodes) + np.arange(on_its_own.sum())
        return places

    @cached_property
    def genes(self) -> pd.Index:
        """The genes of the first network, then those of the second that are not one of them."""
        first_genes = self.first.network.nodes
        others = self.second.network.nodes[self.second_places >= len(first_genes)]
        return first_genes.append(others.where(~others.isin(first_genes), others + " (second)"))

    @cached_property
    def edges(self) -> pd.DataFrame:
        """The compared edges, with their ends as places in `genes`. The strongest come first."""
        first, second = self.first.network, self.second.network
        of_first = pd.DataFrame({"source": first.source, "target": first.target})
        of_first["weight"] = first.weight
        ends = self.second_places[second.source], self.second_places[second.target]
        of_second = pd.DataFrame({"source": np.minimum(*ends), "target": np.maximum(*ends)})
        of_second["weight"] = second.weight
        parts = [
            of_second[self.second.is_changed].assign(change=GAINED),
            of_first[self.first.is_changed].assign(change=LOST),
            of_first[self.first.is_kept].assign(change=KEPT),
        ]
        return pd.concat(parts, ignore_index=True)

    def table(self) -> pd.DataFrame:
        """A row for each compared edge: source, target and change."""
        ends = {end: self.genes[self.edges[end].to_numpy()] for end in ("source", "target")}
        return pd.DataFrame({**ends, "change": self.edges["change"]})

    def not_compared(self) -> pd.DataFrame:
        """A row for each other edge, under the names that it has in its own network."""
        tables = []
        for name, side in (("first", self.first), ("second", self.second)):
            edges = side.network.take_edges(~side.is_compared).to_pandas()[["source", "target"]]
            reasons = np.where(side.has_counterparts[~side.is_compared], ONE_GENE, ABSENT)
            tables.append(edges.assign(network=name, reason=reasons))
        return pd.concat(tables, ignore_index=True)

    def shuffled_links(self, runs: int, seed: int) -> Iterator[sparse.csr_array]:
        """The counterparts, after genes of equal degree have changed places in the second network.

        If the networks share nothing but their genes' degrees, every such shuffle is as likely as
        the real one, so the test is exact. Unlike rewiring it keeps the clusters, whose edges
        overlap together or not at all. A hub whose degree no other gene has stays where it is.
        """
        random = np.random.default_rng(seed)
        links = self.counterparts.links
        degree = self.second.network.take_edges(self.second.has_counterparts).degree_array
        degree[~self.counterparts.of_second] = -1  # these stand in for no gene that is compared
        by_degree = np.argsort(degree, kind="stable")
        for _ in range(runs):
            stand_ins = np.empty_like(by_degree)
            stand_ins[by_degree] = np.lexsort((random.random(len(degree)), degree))
            yield links[:, stand_ins]

    def chance(self, seed: int) -> Chance:
        compared = self.first.network.take_edges(self.first.is_compared)
        others = _upper_triangle(self.second.network)
        shuffles = self.shuffled_links(SHUFFLES, seed)
        counts = [_is_joined(compared, others, links).sum() for links in shuffles]
        return Chance(int(self.first.is_kept.sum()), np.array(counts))


def _side(own: Network, other: Network, links: sparse.csr_array) -> Side:
    """`links` has a row for each gene of `own`."""
    counterparts = row_sizes(links)
    has_counterparts = (counterparts[own.source] > 0) & (counterparts[own.target] > 0)
    # Two paralogs with one ortholog between them: no network could join that gene to itself.
    single = take_or(links.indices, np.where(counterparts == 1, links.indptr[:-1], -1), -1)
    is_one_gene = (single[own.source] == single[own.target]) & (single[own.source] >= 0)
    is_kept = _is_joined(own, _upper_triangle(other), links)
    return Side(own, has_counterparts, has_counterparts & ~is_one_gene, is_kept)


def _upper_triangle(network: Network) -> sparse.csr_array:
    return binary_matrix(network.source, network.target, (len(network.nodes),) * 2)


def _is_joined(own: Network, others: sparse.csr_array, links: sparse.csr_array) -> Mask:
    """For each edge of `own`, whether one of the `others` joins counterparts of its two genes."""
    if not len(own):
        return np.zeros(0, dtype=bool)
    carried_over = links @ others @ links.T
    return np.asarray(
        carried_over[own.source, own.target] + carried_over[own.target, own.source] > 0
    )
