"""Where the nodes of a grouped network lie: one layout for its figure, exports and map."""

from dataclasses import dataclass
from functools import cached_property

from genenet.community.communities import Communities
from genenet.data.network import Network
from genenet.graph.layout import placed, with_layout
from genenet.graph.small_layout import Drawing, is_small, small_layout


@dataclass(frozen=True, eq=False)
class GroupLayout:
    """The groups may be communities of genes, or themes of gene sets."""

    communities: Communities

    @cached_property
    def _labelled(self) -> Network:
        return self.communities.label(self.communities.network)

    @cached_property
    def drawing(self) -> Drawing | None:
        """The one layout of a small network, for its figure, its exports and the map."""
        network = self._labelled
        return small_layout(network, network.node_data) if is_small(network) else None

    @cached_property
    def laid_out(self) -> Network:
        """The network with each node's groups and position."""
        if self.drawing:
            return placed(self._labelled, self.drawing.points)
        return with_layout(self._labelled)
