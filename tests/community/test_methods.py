"""Each method's settings: their defaults, and what is refused."""

import re
from dataclasses import replace

import igraph
import leidenalg
import made
import networkx as nx
import pytest

import genenet as gn
from genenet.cli import cli
from genenet.community.methods import METHODS
from genenet.community.walktrap_memory import walktrap_bytes


def unweighted(graph):
    return made.network((f"n{a:04}", f"n{b:04}", 1.0) for a, b in graph.edges)


@pytest.fixture(scope="module")
def network():
    return gn.threshold(gn.project(made.planted()[0]))


def test_the_help_lists_every_method():
    listed = cli.commands["cluster"].help.partition("Methods:")[2]
    assert sorted(re.findall(r"[a-z-]+", listed)) == sorted(METHODS)


@pytest.mark.parametrize("scale", [1e-6, 1e4])
def test_the_default_of_cpm_follows_the_weights(network, scale):
    found = gn.cluster(network, method="cpm")
    resolution = found.parameters["resolution"]
    rescaled = gn.cluster(replace(network, weight=network.weight * scale), method="cpm")
    assert found.count() > 5
    assert rescaled.levels.equals(found.levels)
    assert rescaled.parameters["resolution"] == pytest.approx(resolution * scale)
    assert gn.cluster(network, method="cpm", resolution=resolution).levels.equals(found.levels)


def test_a_clique_is_one_community_for_cpm():
    assert gn.cluster(unweighted(nx.complete_graph(5)), method="cpm").sizes().tolist() == [5]


def test_the_quality_of_cpm_is_that_of_leidenalg(network):
    found = gn.cluster(network, method="cpm", resolution=0.3)
    graph = igraph.Graph(len(network.nodes), list(zip(network.source, network.target, strict=True)))
    theirs = leidenalg.CPMVertexPartition(
        graph, (found.labels() - 1).tolist(), network.weight.tolist(), resolution_parameter=0.3
    )
    ours = gn.sweep_resolution(network, [0.3], method="cpm")["quality"][0]
    assert ours == pytest.approx(theirs.quality() / (2 * network.weight.sum()))


def test_no_community_comes_with_advice(run, write, tmp_path):
    edges = write("a\tb\t0.1\nb\tc\t0.2\na\tc\t0.1\n")
    words = ("cluster", edges, "--method", "cpm", "--no-report", "-o", tmp_path / "out")
    assert "Lower --resolution" in run(*words, "--resolution", 1)[1]
    assert "communities: 1 " in run(*words)[1]


@pytest.mark.parametrize(
    ("graph", "measured"),
    [
        (nx.gnm_random_graph(2000, 10_000, seed=0), 34e6),
        (nx.watts_strogatz_graph(4000, 10, 0.2, seed=0), 66e6),
    ],
)
def test_the_estimate_for_walktrap_is_near_the_measured_memory(graph, measured):
    """`measured` is the growth of peak memory in igraph, on another graph of the same kind."""
    assert measured <= walktrap_bytes(unweighted(graph)) < 2.2 * measured


def test_walktrap_is_refused_before_any_clustering(network, monkeypatch):
    monkeypatch.setattr("genenet.community.methods.budget", lambda: 100_000)
    monkeypatch.setattr("genenet.community.cluster.partition", lambda *_: pytest.fail("too late"))
    with pytest.raises(gn.LimitError, match="walktrap would need about"):
        gn.cluster_run(network, methods=["leiden", "walktrap"])
    with pytest.raises(gn.LimitError, match="walktrap would need about"):
        gn.cluster(network, method="walktrap")


def test_the_inflation_reaches_mcl():
    annotations, _ = made.planted()
    usual = gn.build(annotations, method="mcl")
    fine = gn.build(annotations, method="mcl", inflation=8)
    assert len(fine.communities.sizes()) > len(usual.communities.sizes())
    assert "30:121), at inflation 2.0" in usual.methods
    swept = gn.cluster_run(usual.network, methods="mcl", sweep=[8]).tables["sweep.tsv"]
    assert swept["inflation"].tolist() == [2, 8]
    assert swept["communities"].tolist() == [usual.communities.count(), fine.communities.count()]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"inflation": 2}, "leiden has no inflation"),
        ({"methods": ["leiden", "mcl"], "inflation": 3}, "Only the first method"),
        ({"methods": "mcl", "inflation": 1}, "above 1"),
        ({"methods": "mcl", "sweep": [0.5]}, "above 1"),
        ({"methods": "mcl", "resolution": 2}, "mcl has no resolution"),
        ({"methods": "mcl", "max_size": 9}, "neither `max_size=`"),
        ({"methods": "infomap", "sweep": [2]}, "no resolution to sweep"),
    ],
)
def test_what_cannot_act_is_refused(network, options, message):
    with pytest.raises(gn.OptionError, match=message):
        gn.cluster_run(network, **options)
