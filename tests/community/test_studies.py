"""Comparing methods and resolutions, and stability over seeds."""

from dataclasses import replace
from importlib import import_module

import made
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import genenet as gn

LONE = ["lone1", "lone2"]


@pytest.fixture(scope="module")
def ring():
    """Cliques that modularity at resolution 1 joins with their neighbours, and two lone genes."""
    edges = [(f"n{a:03}", f"n{b:03}", 1.0) for a, b in nx.ring_of_cliques(60, 4).edges]
    return made.network(edges, nodes=[*(f"n{at:03}" for at in range(240)), *LONE])


@pytest.fixture(scope="module")
def cliques():
    return made.annotations([(f"n{at:03}", f"clique {at // 4}") for at in range(240)])


@pytest.fixture(scope="module")
def studied(ring, cliques):
    methods = ["leiden", "louvain", "walktrap"]
    options = {"resolution": 0.5, "sweep": [20, 1e-4, 1], "stability_runs": 3, "seed": 7}
    return gn.cluster_run(ring, methods=methods, known=cliques, **options)


def test_each_row_states_its_own_settings(studied):
    methods, sweep = studied.tables["methods.tsv"], studied.tables["sweep.tsv"]
    assert list(methods) == list(sweep)
    np.testing.assert_equal(methods["resolution"].to_numpy(), [0.5, 1, np.nan])
    assert sweep["resolution"].tolist() == [1e-4, 0.5, 1, 20]
    assert sweep["in_use"].tolist() == [False, True, False, False]
    assert methods.iloc[0].drop("best_by").equals(sweep.iloc[1].drop("best_by"))


def test_figures_against_networkx_and_brute_force(ring, studied):
    row = studied.tables["sweep.tsv"].iloc[1]
    runs = [gn.cluster(ring, resolution=0.5, seed=seed, split=False) for seed in (7, 8, 9)]
    first, *others = [
        {gene: frozenset(run.members(number)) for gene, number in run.community.items()}
        for run in runs
    ]
    for column, resolution in (("modularity", 1), ("quality", 0.5)):
        theirs = nx.community.modularity(
            ring.to_networkx(), set(first.values()), resolution=resolution
        )
        assert row[column] == pytest.approx(theirs)
    jaccards = [
        len(first[gene] & other[gene]) / len(first[gene] | other[gene])
        for other in others
        for gene in first
        if gene not in LONE
    ]
    assert row["stability"] == pytest.approx(np.mean(jaccards))
    assert row["stability"] == pytest.approx(
        studied.tables["gene_stability.tsv"]["stability"].mean()
    )
    assert row["stability"] < 1


def test_neither_modularity_nor_a_trivial_partition_wins(studied):
    sweep = studied.tables["sweep.tsv"].set_index("resolution")
    assert sweep["modularity"].idxmax() == 1
    assert (sweep["stability"][1e-4], sweep["trivial"][1e-4]) == (1, True)
    assert sweep["best_by"].tolist() == ["", "", "", "stability, f1"]
    walktrap = studied.tables["methods.tsv"].iloc[2]
    assert (walktrap["stability"], "stability" in walktrap["best_by"]) == (1, False)


def test_no_setting_is_clustered_twice(ring, monkeypatch):
    module = import_module("genenet.community.cluster")
    partition, calls = module.partition, []
    monkeypatch.setattr(
        module, "partition", lambda layers, how: calls.append(how) or partition(layers, how)
    )
    gn.cluster_run(ring, methods=["leiden", "fast-greedy"], sweep=[1, 2], stability_runs=3)
    assert len(calls) == len(set(calls)) == 3 + 3 + 1


def test_stability_names_its_groups_and_leaves_out_lone_genes(studied):
    groups = studied.tables["stability.tsv"]
    assert groups["name"].tolist() == studied.tables["community_table.tsv"]["name"].tolist()
    nodes = studied.network.node_data
    assert nodes.index[nodes["stability"].isna()].tolist() == LONE
    assert nodes["group_stability"][studied.communities.members(1)[0]] == groups["stability"][0]


def test_the_command_says_which_is_best_and_forgets_old_stability(run, ring, tmp_path):
    gn.write_network(ring, tmp_path / "ring.graphml")
    first, second = tmp_path / "first", tmp_path / "second"
    studies = ("--sweep", 20, "--stability", 2, "--no-report")
    _, printed = run("cluster", tmp_path / "ring.graphml", *studies, "-o", first)
    assert "Most stable over 2 seeds, of those ranked: leiden at resolution 20 (1.00)" in printed
    assert "\nstability: 0." in printed
    assert "stability" in gn.read_network(first).node_data
    assert run("cluster", first, "--resolution", 3, "--no-report", "-o", second)[0] == 0
    assert "stability" not in gn.read_network(second).node_data


def test_studies_of_a_network_without_edges(ring, cliques):
    empty = gn.threshold(ring, cutoff=5)
    result = gn.cluster_run(
        empty, methods=["cpm", "mcl"], sweep=[2], stability_runs=2, known=cliques
    )
    assert result.tables["sweep.tsv"]["best_by"].tolist() == ["", ""]
    assert result.tables["stability.tsv"].empty


def test_the_modules_that_a_network_came_with_are_judged_too():
    annotations, _ = made.planted()
    built = gn.build(annotations)
    known = made.annotations([(f"G{at:03}", f"set {at // 15}") for at in range(300)])
    own = gn.match_known(built.communities, known).set_index("level")["f1"]
    judged = gn.cluster_run(built, methods="infomap", known=known).tables["known.tsv"]
    assert judged.set_index("level")["f1"]["input module"] == own["module"] > 0


def test_the_baseline_of_terms_finds_genes_by_their_synonyms(ring, cliques):
    symbols = "GENE_" + cliques.genes
    renamed = replace(cliques, gene_data=pd.DataFrame({"synonyms": list(cliques.genes)}, symbols))
    table = gn.match_known(gn.cluster(ring), cliques, annotations=renamed).set_index("level")
    assert table["f1"]["terms alone"] == 1
