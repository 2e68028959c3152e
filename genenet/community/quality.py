"""What the methods maximise."""

import numpy as np

from genenet._utils.arrays import Ints
from genenet.data.network import Network


def cpm_quality(network: Network, labels: Ints, resolution: float) -> float:
    """The weight inside the groups, less the resolution for each pair there, over all weight."""
    inside = network.weight[labels[network.source] == labels[network.target]].sum()
    sizes = np.bincount(labels)
    pairs = (sizes * (sizes - 1) / 2).sum()
    return float((inside - resolution * pairs) / network.weight.sum())


def weight_density(network: Network) -> float:
    """The mean of the matrix of weights, in which a pair without an edge counts as 0.

    CPM keeps a group together if the mean weight of its pairs is above the resolution. At this
    resolution, a community is thus a group that is denser than the network as a whole (Reichardt
    and Bornholdt 2006, Phys Rev E 74:016110). Rescaling the weights rescales it alike. The empty
    diagonal is counted, so that a network that is one clique is one community, and not a tie.
    """
    return float(2 * network.weight.sum() / len(network.nodes) ** 2)
