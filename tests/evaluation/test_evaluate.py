from itertools import combinations

import made
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import genenet as gn


def labelled(scores, reference, keep=lambda a, b: True):
    matrix, true = scores.block(), made.edges_of(reference)
    genes = scores.nodes.intersection(reference.nodes).sort_values()
    pairs = [pair for pair in combinations(genes, 2) if keep(*pair)]
    return (
        pairs,
        np.array([pair in true for pair in pairs]),
        np.array([matrix.at[pair] for pair in pairs]),
    )


def check(curve, true, score):
    assert (curve.pairs, curve.positives) == (len(true), true.sum())
    assert curve.average_precision == pytest.approx(metrics.average_precision_score(true, score))
    assert curve.auroc == pytest.approx(metrics.roc_auc_score(true, score))
    ppv, recall, _ = metrics.precision_recall_curve(true, score)
    assert curve.best_f == pytest.approx(max(2 * ppv * recall / np.maximum(ppv + recall, 1e-300)))
    for row in curve.to_pandas().itertuples():
        assert (row.calls, row.true_positives) == (
            (score >= row.cutoff).sum(),
            true[score >= row.cutoff].sum(),
        )


@pytest.mark.parametrize("scorer", ["oscal", "count", "simgic", "lin"])
@pytest.mark.usefixtures("small_blocks")
def test_all_pairs_and_baselines_against_scikit_learn(scorer):
    annotations, _ = made.random_ontology()
    scores, reference = gn.project(annotations, scorer), made.random_reference(annotations.genes)
    found = gn.evaluate(scores, reference)
    pairs, true, score = labelled(scores, reference)
    check(found.curves[0], true, score)
    terms = dict(zip(annotations.genes, annotations.gene_sizes, strict=True))
    check(found["degree"], true, np.array([terms[a] * terms[b] for a, b in pairs]))
    degree = pd.Series(np.array(pairs)[true].ravel()).value_counts()
    check(
        found["reference-degree"],
        true,
        np.array([degree.get(a, 0) * degree.get(b, 0) for a, b in pairs]),
    )


def test_regulators_by_genes():
    annotations = made.random_annotations()
    random, regulators = np.random.default_rng(0), list(annotations.genes[10:15])
    reference = made.network(
        (r, t) for r in regulators for t in random.choice(annotations.genes, 12)
    )
    scores = gn.project(annotations)
    _, true, score = labelled(scores, reference, lambda a, b: a in regulators or b in regulators)
    check(gn.evaluate(scores, reference, regulators=True).curves[0], true, score)


def test_a_network_and_its_universe():
    reference = made.network([("a", "b"), ("b", "c"), ("d", "e")])
    edges = [("a", "b", 2.0), ("a", "c", 1.0), ("a", "z", 5.0)]
    assert gn.evaluate(made.network(edges), reference).pairs == 10
    assert gn.evaluate(made.network(edges), reference, universe=list("abcd")).pairs == 6
    found = gn.evaluate(made.network(edges, nodes=list("abcz")), reference)
    check(found.curves[0], np.array([True, False, True]), np.array([2, 1, 0]))
    assert (found.network.calls, found.network.ppv, found.network.recall, found.network.f) == (
        2,
        0.5,
        0.5,
        0.5,
    )


def test_expected_ppv_is_that_of_rewired_references():
    reference = made.network(
        (f"n{a}", f"n{b}") for a, b in nx.barabasi_albert_graph(300, 4, seed=1).edges
    )
    network = made.network((f"n{a}", f"n{b}") for a, b in combinations(range(30), 2))
    rewired = [
        gn.evaluate(network, gn.rewire(reference, seed=seed)).network.ppv for seed in range(20)
    ]
    assert gn.evaluate(network, reference).network.rewired_ppv == pytest.approx(
        np.mean(rewired), rel=0.06
    )


def test_a_network_that_is_its_own_reference_is_held_out(tmp_path):
    _, reference = made.planted()
    partners = gn.Annotations.from_network(reference)
    found = gn.evaluate(gn.project(partners), reference)
    assert found.positives == pytest.approx(0.2 * len(reference), abs=5)
    assert found.pairs == found.genes * (found.genes - 1) // 2 - (len(reference) - found.positives)
    assert "held out" in found.notes[0]
    gn.write_network(network := gn.threshold(gn.project(partners)), path := tmp_path / "a.graphml")
    for made_from_it in (network, gn.read_network(path)):
        with pytest.raises(gn.OptionError, match="circular"):
            gn.evaluate(made_from_it, reference)


def test_dense_targets_are_not_taken_for_the_reference():
    targets = nx.gnp_random_graph(60, 0.4, seed=1, directed=True).edges
    annotations = gn.Annotations.from_pandas(pd.DataFrame([(f"n{a}", f"n{b}") for a, b in targets]))
    reference = made.network((f"n{a}", f"n{b}") for a, b in nx.gnm_random_graph(60, 200, 2).edges)
    found = gn.evaluate(gn.project(annotations, "ochiai"), reference)
    assert (found.positives, found.pairs) == (200, 60 * 59 // 2)


def test_held_out_edges_leave_no_trace():
    reference = made.network(
        (f"n{a}", f"n{b}") for a, b in nx.gnm_random_graph(400, 1600, seed=1).edges
    )
    scores = gn.project(
        gn.Annotations.from_network(reference), lambda d, m, n, total: m * n + 0 * d
    )
    assert gn.evaluate(scores, reference).auroc == pytest.approx(0.5, abs=0.05)


def test_names_that_match_nothing():
    with pytest.raises(gn.InputError, match=r"names like YAL001C.*names like g0"):
        gn.evaluate(gn.project(made.random_annotations()), made.network([("YAL001C", "YAL002W")]))


def test_compare():
    annotations, reference = made.planted()
    found = gn.compare(
        annotations, reference, ["oscal", "glass:alpha=0.5,2"], calls=[50], background=20_000
    )
    table = found.metrics.set_index("scorer")
    assert table.index.tolist() == [
        "oscal",
        "glass:alpha=0.5",
        "glass:alpha=2",
        "degree",
        "reference-degree",
    ]
    assert (
        table.loc["glass:alpha=2", "auroc"]
        == gn.evaluate(gn.project(annotations, "glass", alpha=2), reference).auroc
    )
    assert table.loc["oscal", "steadiness"] > 0.5
    _, true, shared = labelled(gn.project(annotations, "count"), reference)
    edge = np.sort(shared)[-50]
    expected = (
        true[shared > edge].sum() + (50 - (shared > edge).sum()) * true[shared == edge].mean()
    )
    assert gn.evaluate(gn.project(annotations, "count"), reference).curves[0].ppv_at(
        50
    ) == pytest.approx(expected / 50)
    by_overlap = found.plane.groupby("d_from")[["pairs", "true_positives"]].sum()
    assert by_overlap.loc[2].tolist() == [(shared == 2).sum(), true[shared == 2].sum()]
    assert found.response.query("varied == 'R'")["score"].is_monotonic_decreasing


def test_structural_importance():
    graph = nx.relabel_nodes(nx.gnm_random_graph(60, 85, seed=2), str)
    network, expected = gn.Network.from_networkx(graph), []
    for edge in made.edges_of(network):
        rest = nx.restricted_view(graph, [], [edge])
        expected.append(
            nx.shortest_path_length(rest, *edge) if nx.has_path(rest, *edge) else np.inf
        )
    assert gn.structural_importance(network).tolist() == expected
