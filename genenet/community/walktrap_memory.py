"""How much memory igraph's walktrap needs, so that a network too large for it is refused at once.

For each node it keeps the chance that a short random walk ends at each other node. In most networks
such a walk can reach nearly all of them, so the need grows with the square of their number.
"""

import numpy as np

from genenet._utils.arrays import row_sizes
from genenet.data.network import Network

STEPS = 4  # the length of igraph's walks
SAMPLED_WALKS = 50
# From the peak memory on random networks of 1,000 to 4,000 nodes, with 2 to 150 edges for each.
LISTED_BYTES = 12  # a chance and its node, while a walk reaches few nodes
FULL_BYTES = 8.5  # a chance for every node, once it reaches many
EDGE_BYTES = 250


def walktrap_bytes(network: Network) -> float:
    """An estimate, from how many nodes the walks from a sample of them can reach."""
    nodes = len(network.nodes)
    links = network.to_scipy().astype(bool)
    starts = np.random.default_rng(0).permutation(nodes)[:SAMPLED_WALKS]
    reached = links[starts]
    for _ in range(STEPS - 1):
        reached = reached + reached @ links
    bytes_per_walk = np.minimum(LISTED_BYTES * row_sizes(reached), FULL_BYTES * nodes)
    return float(nodes * bytes_per_walk.mean() + EDGE_BYTES * len(network))
