"""Markov clustering, against a dense version and against the program `mcl`."""

import os
import shutil
import subprocess

import igraph
import made
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.sparse import csgraph

import genenet as gn
from genenet._utils.threads import thread_limit
from genenet.community import mcl as markov
from genenet.community.mcl import mcl

each_inflation = pytest.mark.parametrize("inflation", [1.4, 2, 4])


def planted(size, inside, outside, seed=0):
    """Weighted groups of 25 nodes; a node has about so many edges inside and outside its own."""
    random = np.random.default_rng(seed)
    group = np.arange(size) // 25
    chance = np.where(group[:, None] == group, inside / 25, outside / size)
    weights = np.triu(random.random(chance.shape) < chance, 1) * random.uniform(
        0.2, 1, chance.shape
    )
    return from_matrix(weights)


def from_matrix(weights):
    names = [f"G{at:04}" for at in range(len(weights))]
    return gn.Network.from_scipy(sparse.coo_array(weights), nodes=names)


def numbered(labels):
    return pd.factorize(np.asarray(labels))[0].tolist()


def dense_mcl(network, inflation):
    """The method as it is published, without pruning."""
    flow = network.to_scipy().toarray()
    np.fill_diagonal(flow, np.where(flow.any(axis=0), flow.max(axis=0), 1))
    flow /= flow.sum(axis=0)
    for _ in range(80):
        flow = (flow @ flow) ** inflation
        flow /= flow.sum(axis=0)
        flow[flow < 1e-100] = 0
    return csgraph.connected_components(flow > 1e-6, directed=False)[1]


@pytest.fixture
def program():
    if not shutil.which("mcl") and not os.environ.get("CI"):
        pytest.skip("needs mcl")

    def labels(network, inflation):
        edges = zip(network.source, network.target, network.weight, strict=True)
        clusters = subprocess.run(
            ["mcl", "-", "--abc", "-I", str(inflation), "-o", "-"],
            input="".join(f"{a}\t{b}\t{weight}\n" for a, b, weight in edges),
            capture_output=True,
            text=True,
            check=True,
        ).stdout
        found = np.arange(len(network.nodes))
        for line in clusters.splitlines():
            members = [int(word) for word in line.split()]
            found[members] = members[0]
        return found

    return labels


@each_inflation
@pytest.mark.parametrize("seed", range(3))
def test_the_same_as_a_dense_version(inflation, seed):
    network = planted(150, inside=6, outside=1, seed=seed)
    assert numbered(mcl(network, inflation)) == numbered(dense_mcl(network, inflation))


@pytest.mark.slow
@each_inflation
@pytest.mark.parametrize("outside", [2, 6])  # with 6, rows are cut short and recovered
def test_the_same_as_the_program(program, inflation, outside):
    network = planted(1600, inside=10, outside=outside)
    ours, theirs = numbered(mcl(network, inflation)), numbered(program(network, inflation))
    assert len(set(theirs)) > 1
    assert igraph.compare_communities(ours, theirs, "adjusted_rand") > 0.99


@pytest.mark.parametrize("spread", [0.1, 1, 1.5, 2, 4])
@pytest.mark.parametrize("size", [900, 1300, 5000, 30_000])
def test_pruning_follows_the_manual(spread, size):
    row = np.random.default_rng(0).lognormal(sigma=spread, size=size)
    row = (row / row.sum()).astype(np.float32)
    falling = np.sort(row)[::-1]
    kept = falling[falling >= 1e-4][:1100]
    if kept.sum() < 0.9:
        kept = falling[:1400]
    assert _pruned(row) == pytest.approx(kept / kept.sum(), rel=1e-4)


def test_equal_flows_do_not_lift_the_bound_on_memory():
    assert len(_pruned(np.full(5000, 1 / 5000, np.float32))) == markov.RECOVERED


def _pruned(row):
    """What one round without inflation leaves of a row. All other nodes flow to themselves."""
    size = len(row) + 2
    starts = np.append([0, 1], 1 + len(row) + np.arange(size - 1))
    nodes = np.arange(2, size)
    targets = np.concatenate([[1], nodes, nodes]).astype(np.uint32)
    flows = np.concatenate([[1], row, np.ones(len(row))]).astype(np.float32)
    return np.sort(markov._advance(starts, targets, flows, 0, 1, 1.0)[2])[::-1]


def test_threads_and_tasks_change_nothing(monkeypatch):
    network = planted(500, inside=6, outside=4)
    with thread_limit(1):
        expected = mcl(network, 2)
    monkeypatch.setattr(markov, "ROWS_PER_TASK", 7)
    with thread_limit(3):
        assert mcl(network, 2).tolist() == expected.tolist()


def test_a_node_torn_between_two_clusters_joins_one_and_does_not_merge_them():
    path = made.network(zip("ABCD", "BCDE", strict=True))
    assert numbered(mcl(path, 2)) == [0, 0, 0, 1, 1]


def test_isolated_nodes_are_alone():
    network = made.network([("B", "C")], nodes=list("ABCD"))
    assert numbered(mcl(network, 2)) == [0, 1, 1, 2]
    assert numbered(mcl(network.take_edges(np.array([False])), 2)) == [0, 1, 2, 3]


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_the_scale_of_weights_changes_nothing(scale):
    network = planted(100, inside=6, outside=1)
    scaled = from_matrix(network.to_scipy().toarray() * scale)
    assert numbered(mcl(scaled, 2)) == numbered(mcl(network, 2))


@pytest.mark.parametrize("inflation", [1.01, 30, 1e6, 1e300])
def test_extreme_inflations_keep_components_apart(inflation):
    labels = mcl(made.network([("A", "B", 1), ("B", "C", 0.3), ("D", "E", 2)]), inflation)
    assert labels[3] == labels[4]
    assert labels[3] not in labels[:3]


@pytest.mark.parametrize("inflation", [1, 0, -2, np.inf, np.nan])
def test_an_inflation_that_cannot_settle_is_refused(inflation):
    with pytest.raises(gn.OptionError, match="above 1"):
        mcl(made.network([("A", "B")]), inflation)
