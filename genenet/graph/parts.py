"""Parts of a network that are small enough to look at."""

import numpy as np
import pandas as pd
from scipy import sparse

from genenet._utils.arrays import Array
from genenet._utils.texts import as_str
from genenet.community.communities import Communities
from genenet.data.network import Network
from genenet.data.selection import Selection
from genenet.errors import InputError, check_counts
from genenet.graph.overview import looks
from genenet.options.arguments import checks_kinds

MOST_IN_SMALL_OVERVIEW = 100  # more labels cannot be read on one screen


@checks_kinds
def neighbourhood(network: Network, genes: Selection, *, steps: int = 1) -> Network:
    """Take some genes, their neighbours, and all the edges among them.

    Parameters
    ----------
    network
        The whole network.
    genes
        Names, positions or a mask. An unknown name is an error; to pass over those, give `[gene
        for gene in genes if gene in network]`.
    steps
        How many edges away a neighbour may be. With 0, only the genes themselves.

    Returns
    -------
    That part of the network, with the node column `listed`.

    Examples
    --------
    >>> import genenet as gn
    >>> network = gn.toy_data().reference
    >>> gn.neighbourhood(network, ["REP1", "GLY1"], steps=0)
    <Network: 2 nodes, 0 edges>
    """
    check_counts(0, steps=steps)
    listed = np.zeros(len(network.nodes), dtype=bool)
    listed[network.selector.rows(genes)] = True
    if not listed.any():
        raise InputError(f"A neighbourhood needs at least one {network.node_word}.")
    near = listed.copy()
    for _ in range(steps):
        touching = near[network.source] | near[network.target]
        near[network.source[touching]] = True
        near[network.target[touching]] = True
    return network.with_node_data(listed=listed).take_nodes(near)


@checks_kinds
def one_community(
    communities: Communities, number: int | str, *, level: str = "community"
) -> Network:
    """Take the genes of one group, and the edges among them.

    Parameters
    ----------
    communities
        The result of `cluster`.
    number
        The group's number, from 1, or its name.
    level
        `community`, `module` or a level between them.

    Returns
    -------
    That part of the network, with each node's levels as columns.

    Examples
    --------
    >>> import genenet as gn
    >>> communities = gn.cluster(gn.toy_data().reference)
    >>> len(gn.one_community(communities, 1).nodes)
    12
    """
    members = communities.members(number, level)
    return communities.label(communities.network).take_nodes(members)


@checks_kinds
def community_network(communities: Communities, *, level: str = "community") -> Network:
    """Make an overview, with a node for each group of two genes or more.

    Parameters
    ----------
    communities
        The result of `cluster`.
    level
        `community`, `module` or a level between them.

    Returns
    -------
    A network in which an edge sums the weights between two groups. The node columns
    `overview_size` and `overview_label` say how Cytoscape draws each group.

    Examples
    --------
    >>> import genenet as gn
    >>> communities = gn.cluster(gn.toy_data().reference)
    >>> gn.community_network(communities)
    <Network: 6 nodes, 0 edges>
    """
    count = communities.count(level)
    groups = communities.table(level).iloc[:count]
    # Leading zeros keep the order of the names, which nodes must have, that of the numbers.
    names = as_str(groups[level]).str.zfill(len(str(count)))
    if "name" in groups:
        names = names + " " + groups["name"]
    nodes = groups.drop(columns="name", errors="ignore").rename(columns={"size": "genes"})
    nodes = nodes.assign(**looks(names, nodes["genes"]))
    nodes = nodes.set_axis(pd.Index(names, dtype="str").rename(None))

    network = communities.network
    group_of = communities.labels(level) - 1
    lower, higher = np.sort([group_of[network.source], group_of[network.target]], axis=0)
    between = (lower != higher) & (higher < count)

    def sum_by_pair(values: Array) -> sparse.coo_array:
        cells = (values[between], (lower[between], higher[between]))
        return sparse.csr_array(cells, shape=(count, count)).tocoo()

    weights = sum_by_pair(network.weight)
    edges = pd.DataFrame({"edges": sum_by_pair(np.ones(len(network), dtype=int)).data})
    return Network.from_codes(nodes, weights.row, weights.col, weights.data, edge_data=edges)


def small_overview(communities: Communities) -> tuple[Network, str]:
    """An overview that fits one screen, and the words for what it holds."""
    overview = community_network(communities)
    count = len(overview.nodes)
    if count <= MOST_IN_SMALL_OVERVIEW:
        return overview, f"{count} communities"
    largest = overview.take_nodes(np.arange(count) < MOST_IN_SMALL_OVERVIEW)
    return largest, f"the {MOST_IN_SMALL_OVERVIEW} largest of {count:,} communities"
