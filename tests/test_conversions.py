import igraph
import made
import networkx as nx
import pytest

import genenet as gn


def test_networks_go_there_and_back():
    network = made.network([("b", "a", 2.5), ("b", "c", 1.0)], nodes=["z"]).with_edge_data(
        kind=["x", "y"]
    )
    for again in (
        gn.Network.from_networkx(network.to_networkx()),
        gn.Network.from_igraph(network.to_igraph()),
        gn.Network.from_pandas(network.to_pandas(), nodes=network.nodes),
    ):
        assert again.to_pandas().equals(network.to_pandas())
        assert again.nodes.tolist() == ["a", "b", "c", "z"]
    assert made.edges_of(
        gn.Network.from_scipy(network.to_scipy(), nodes=network.nodes)
    ) == made.edges_of(network)


def test_annotations_from_graphs():
    graph = nx.bipartite.random_graph(12, 9, 0.4, seed=1)
    annotations = gn.Annotations.from_networkx(graph)
    projected = nx.bipartite.weighted_projected_graph(graph, range(12))
    expected = {
        tuple(sorted(map(str, pair))): weight for *pair, weight in projected.edges(data="weight")
    }
    assert made.edges_of(gn.threshold(gn.project(annotations, "count"), cutoff=1)) == expected
    other = igraph.Graph.Bipartite([at >= 12 for at in range(21)], list(graph.edges))
    assert made.pairs_of(gn.Annotations.from_igraph(other)) == made.pairs_of(annotations)
    with pytest.raises(gn.InputError, match="do not join a gene to a term"):
        gn.Annotations.from_networkx(nx.path_graph(3))
