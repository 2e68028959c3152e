"""All that differs between two clustered networks: edges, genes and modules."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from genenet._utils.arrays import Array, encode
from genenet.community.communities import Communities
from genenet.community.module_changes import MATCHED, module_matches, module_names, related_modules
from genenet.data.network import Network
from genenet.graph.edge_changes import Chance, EdgeChanges
from genenet.graph.gene_changes import gene_changes, most_rewired_first
from genenet.graph.layout import with_layout

MODULE_SHUFFLES = 5  # only their mean is shown, and it is nearly always close to 0


@dataclass(frozen=True, eq=False)
class Difference:
    """`first` and `second` are the groups of the two networks, which are compared at `level`."""

    changes: EdgeChanges
    first: Communities
    second: Communities
    level: str
    seed: int

    @cached_property
    def chance(self) -> Chance:
        return self.changes.chance(self.seed)

    @cached_property
    def genes(self) -> pd.DataFrame:
        """A row for each gene of either network, the most rewired first."""
        return most_rewired_first(self._genes_in_order)

    @cached_property
    def modules(self) -> pd.DataFrame:
        links = self.changes.counterparts.links
        return module_matches(self.first, self.second, links, self.level)

    @cached_property
    def modules_matched_by_chance(self) -> float:
        shuffles = self.changes.shuffled_links(MODULE_SHUFFLES, self.seed)
        related = (related_modules(self.first, self.second, one, self.level) for one in shuffles)
        return float(np.mean([(pairs["change"] == MATCHED).sum() for pairs in related]))

    @cached_property
    def network(self) -> Network:
        """All genes and the compared edges, each with its `change`, placed by their modules."""
        codes, _ = encode(self.changes.genes)
        levels = {level: self._drawn_groups(level) for level in ("community", "module")}
        nodes = self._genes_in_order.assign(**levels).set_index("gene").rename_axis(None)
        edges = self.changes.edges
        # The two networks' weights may be on different scales, so all edges are drawn alike.
        network = Network.from_codes(
            nodes.sort_index(),
            codes[edges["source"]],
            codes[edges["target"]],
            edge_data=edges[["change"]].assign(own_weight=edges["weight"]),
        )
        network = with_layout(network, seed=self.seed)
        return replace(network, node_data=network.node_data.drop(columns=list(levels)))

    @cached_property
    def _genes_in_order(self) -> pd.DataFrame:
        table = gene_changes(self.changes)
        in_first, in_second = self._group_names(self.first), self._group_names(self.second)
        table["first_module"], table["second_module"] = self._by_gene(in_first, in_second, "")
        return table

    def _group_names(self, groups: Communities) -> Array:
        """For each gene the name of its group, or nothing if it stands alone."""
        labels = groups.labels(self.level)
        names = module_names(groups, self.level).to_numpy(dtype=object)
        return np.where(labels <= groups.count(self.level), names[labels - 1], "")

    def _drawn_groups(self, level: str) -> Array:
        """A gene is drawn with its group in the first network, or else with that in the second."""
        after_first = self.second.labels(level) + len(self.first.nodes)
        in_first, in_second = self._by_gene(self.first.labels(level), after_first, missing=0)
        community, _ = self._by_gene(self.first.labels(), self.second.labels(), missing=0)
        has_group = (community > 0) & (community <= self.first.count())
        return np.where(has_group | (in_second == 0), in_first, in_second)

    def _by_gene(self, of_first: Array, of_second: Array, missing: object) -> tuple[Array, Array]:
        """A value for the genes of each network, as two columns over the genes of both."""
        in_first, in_second = np.full((2, len(self.changes.genes)), missing, dtype=of_first.dtype)
        in_first[: len(of_first)] = of_first
        in_second[self.changes.second_places] = of_second
        return in_first, in_second
