import random
from dataclasses import replace

import made
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import genenet as gn
from genenet.community.methods import METHODS


def named(graph, weight=lambda: 1.0):
    return made.network((f"n{a:04}", f"n{b:04}", weight()) for a, b in graph.edges)


@pytest.fixture(scope="module")
def network():
    return gn.threshold(gn.project(made.planted()[0]))


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_planted_groups(method):
    blocks = named(nx.planted_partition_graph(4, 20, 0.8, 0.01, seed=1))
    state = random.getstate()
    found = gn.cluster(blocks, method=method)
    assert random.getstate() == state
    assert adjusted_rand_score(np.arange(80) // 20, found.community) > 0.9
    assert found.levels.equals(gn.cluster(blocks, method=method).levels)


def test_modularity_order_and_row_order(network):
    found = gn.cluster(network)
    groups = [set(found.members(n + 1)) for n in range(len(found))]
    assert found.modularity == pytest.approx(nx.community.modularity(network.to_networkx(), groups))
    assert (np.diff(found.sizes()) <= 0).all()
    shuffled = (
        network.to_pandas()
        .sample(frac=1, random_state=0)
        .rename(columns={"source": "target", "target": "source"})
    )
    bare = gn.cluster(gn.Network.from_pandas(network.to_pandas()))
    assert gn.cluster(gn.Network.from_pandas(shuffled)).levels.equals(bare.levels)
    assert bare.community.equals(found.community)
    assert gn.cluster(network, resolution=0.05).count() < found.count()


@pytest.mark.parametrize("noisy", [False, True])
def test_modules_below_the_resolution_limit(noisy):
    numbers = np.random.default_rng(0)
    ring = named(nx.ring_of_cliques(150, 6), lambda: numbers.uniform(0.8, 1.2) if noisy else 1.0)
    found = gn.cluster(ring)
    assert found.count() < 100
    assert adjusted_rand_score(np.arange(900) // 6, found.module) > 0.85
    assert (found.levels.groupby("module")["community"].nunique() == 1).all()


def test_chance_is_not_split(network):
    numbers = np.random.default_rng(0)
    blocks = named(
        nx.planted_partition_graph(8, 40, 0.4, 0.003, seed=1), lambda: numbers.lognormal(0, 0.5)
    )
    for structureless in (blocks, gn.rewire(network)):
        found = gn.cluster(structureless)
        assert found.count("module") <= 1.5 * found.count()


@pytest.mark.slow
def test_the_human_network(human):
    found = gn.cluster(gn.threshold(gn.project(human[0])))
    table = found.to_pandas().set_index("gene")
    assert table.loc["MCM2", "module"] == table.loc["MCM7", "module"]
    assert "MCM" in table.loc["MCM2", "module_name"] or "DNA" in table.loc["MCM2", "module_name"]
    assert found.count("module") > 20 * found.count()
    mixed = gn.cluster(gn.rewire(found.network))
    assert mixed.count("module") == 0


def test_isolated_genes_no_edges_and_bad_weights():
    found = gn.cluster(
        made.network([("a", "b", 1), ("c", "d", 1e-30), ("a", "c", -4)], nodes=list("abcdz"))
    )
    assert found.community.tolist() == [1, 1, 2, 2, 3]
    assert found.network.account.dropped == {"weight of zero or less": 1}
    empty = gn.cluster(gn.threshold(found.network, cutoff=5))
    assert (empty.count(), empty.modularity) == (0, 0)
    with pytest.raises(gn.InputError, match="missing or infinite weight"):
        made.network([("a", "b", np.nan)])


def test_largest_size_and_multiplex(network):
    for method in ("leiden", "cpm", "surprise"):
        assert 5 < gn.cluster(network, method=method, max_size=8).sizes().max() <= 8
    halves = [
        network.take_edges(np.arange(len(network)) % 2 == k).without_isolated() for k in (0, 1)
    ]
    halves[1] = replace(halves[1], weight=halves[1].weight * 1e6)
    assert gn.compare_partitions(gn.cluster(halves), gn.cluster(network))["ari"] > 0.85


def test_names_and_table():
    rows = [(f"{t}{at}", term) for t in ("x", "y") for at in range(6) for term in (t, "all")]
    network = gn.threshold(gn.project(made.annotations(rows), "count"), cutoff=1)
    table = gn.cluster(network).table()
    assert table["name"].tolist() == ["x", "y"]
    assert table.loc[0, ["size", "edges", "density"]].tolist() == [6, 15, 1]
    assert table["conductance"][0] == nx.conductance(
        network.to_networkx(), network.nodes[:6], weight="weight"
    )


def test_studies(network):
    assert gn.sweep_resolution(network, [0.05, 1, 30])["communities"].is_monotonic_increasing
    assert gn.modularity_vs_random(network, runs=3)["z"] > 10
    steady, shaky = gn.stability(network, runs=4), gn.stability(gn.rewire(network), runs=4)
    assert steady.genes["stability"].mean() > 0.9 > 0.6 > shaky.genes["stability"].mean()
    assert gn.compare_partitions(steady.consensus, gn.cluster(network))["nmi"] > 0.95


def test_agreement():
    first, second = (
        pd.Series([1, 1, 1, 2, 2, 2], list("abcdef")),
        pd.Series([7, 7, 8, 8, 8, 8], list("abcdef")),
    )
    found = gn.compare_partitions(first, second[::-1])
    assert found["ari"] == adjusted_rand_score(first, second)
    assert found["jaccard"] == pytest.approx(
        ((2 / 3 + 3 / 4) / 2 + (2 * 2 / 3 + 4 * 3 / 4) / 6) / 2
    )
    cliques = gn.cluster(named(nx.caveman_graph(30, 4)))
    known = made.annotations(
        [(f"n{at:04}", "whole") for at in range(4)]
        + [(f"n{at:04}", "spread") for at in (4, 5, 8, 12)]
    )
    row = gn.match_known(cliques, known).iloc[-1]
    assert (row["recall"], row["precision"], row["f1"]) == (0.5, 0.5, 0.5)
    assert row["random_recall"] < 0.2


def test_views(network):
    found = gn.cluster(network)
    assert gn.one_community(found, 2).nodes.equals(found.members(2))
    assert set(gn.neighbourhood(network, ["g000"]).nodes) == {
        "G000",
        *network.to_networkx()["G000"],
    }
    between = found.labels()[network.source] != found.labels()[network.target]
    assert gn.community_network(found).weight.sum() == pytest.approx(network.weight[between].sum())
