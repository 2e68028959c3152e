import json

import made
import networkx as nx
import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import average_precision_score

import genenet as gn
from genenet._utils.arrays import among, pair_keys
from genenet.learning import learners

ANNOTATIONS, REFERENCE = made.planted(groups=40)
EXPRESSION = gn.coexpress(made.expression(ANNOTATIONS.genes).iloc[30:], "pearson")
SOURCES = {"terms": ANNOTATIONS, "expression": EXPRESSION}


@pytest.fixture(scope="module")
def learned():
    return gn.combine(SOURCES, REFERENCE)


def test_it_beats_its_sources_on_held_out_genes(learned):
    table = learned.evaluation.metrics.set_index("scorer")
    assert (
        table["average_precision"]["combined"] > table["average_precision"].drop("combined").max()
    )
    assert table["pairs"].nunique() == 1
    held = learned.held_out.region.queries
    assert not learned.scores.exposure.training_genes[held].any()
    first, second = (held[end] for end in np.triu_indices(len(held), 1))
    true, score = (
        among(pair_keys(first, second), np.sort(REFERENCE.keys)),
        learned.scores.at(first, second),
    )
    assert table["average_precision"]["combined"] == pytest.approx(
        average_precision_score(true, score)
    )
    assert true[score > 0.2].mean() == pytest.approx(score[score > 0.2].mean(), abs=0.06)
    assert learned.contributions["source"].tolist() == ["terms", "expression"]


def test_training_edges_are_marked_and_never_judged(learned, tmp_path):
    result = gn.build(learned, reference=REFERENCE)
    edges, trained = result.network.to_pandas(), result.network.node_data["in_training"]
    ends = [trained[edges[end]].to_numpy() for end in ("source", "target")]
    assert (edges["in_training"] == (ends[0] & ends[1])).all()
    assert result.evaluation.network.ppv == edges["in_reference"][~ends[0] & ~ends[1]].mean()
    assert (
        edges["score_expression"].isna()
        == ~(edges["source"].isin(EXPRESSION.nodes) & edges["target"].isin(EXPRESSION.nodes))
    ).all()
    result.write(tmp_path)
    assert (
        gn.evaluate(gn.read_network(tmp_path / "network.graphml"), REFERENCE).network
        == result.evaluation.network
    )
    with pytest.raises(gn.OptionError, match="held-out"):
        gn.evaluate(gn.read_network(tmp_path / "edges.tsv"), REFERENCE)


@pytest.mark.parametrize("as_partners", [False, True])
def test_a_source_made_from_the_reference_leaks_nothing(as_partners):
    reference = made.network(
        (f"n{a}", f"n{b}") for a, b in nx.gnm_random_graph(500, 4000, seed=1).edges
    )
    found = gn.combine(
        {"leak": gn.Annotations.from_network(reference) if as_partners else reference}, reference
    )
    assert found.evaluation.auroc == pytest.approx(0.5, abs=0.06)
    with pytest.raises(gn.OptionError, match="circular"):
        gn.evaluate(gn.threshold(found.scores), reference)


def test_a_saved_model_gives_the_same_scores(learned, tmp_path):
    gn.write_model(learned.model, path := tmp_path / "model.json")
    applied = gn.combine(dict(reversed(SOURCES.items())), model=gn.read_model(path))
    assert made.edges_of(gn.threshold(applied.scores)) == made.edges_of(
        gn.threshold(learned.scores)
    )
    assert "uncalibrated" in applied.scores.parameters["score"]
    with pytest.raises(gn.InputError, match="Name and score them alike"):
        gn.combine(
            {"terms": gn.project(ANNOTATIONS, "jaccard"), "expression": EXPRESSION},
            model=learned.model,
        )
    for change, message in [
        ({"format_version": 99}, "update genenet"),
        ({"linear": [1]}, "damaged"),
    ]:
        path.write_text(json.dumps(learned.model.to_dict() | change))
        with pytest.raises(gn.InputError, match=message):
            gn.read_model(path)


def test_a_model_of_format_1_opens():
    data = {
        "format": "genenet model",
        "format_version": 1,
        "learner": "both",
        "features": ["x"],
        "scorers": {"x": "count"},
    }
    data |= {"intercept": -1.0, "linear": [[2.0], [0.0]], "calibration": [[0.0], [0.5]]}
    data |= {"columns": [[0] * 15], "thresholds": [[1.0] * 15], "leaves": [list(range(16))]}
    found = gn.Model.from_dict(data).probability(np.array([[0, 3]], dtype=np.float32))
    np.testing.assert_allclose(found, 1 / (1 + np.exp([0.5, -(14.5 + 2 * np.log(4))])))


def test_exported_trees_predict_as_scikit_learn(monkeypatch):
    fitted, fit = [], HistGradientBoostingClassifier.fit
    monkeypatch.setattr(
        HistGradientBoostingClassifier, "fit", lambda *given: fitted.append(fit(*given))
    )
    random = np.random.default_rng(0)
    features = random.normal(size=(3, 2000)).astype(np.float32)
    true = features[0] * features[2] + random.normal(size=2000) > 0
    sample = learners.Sample(None, None, features, true, np.ones(2000))
    model = learners.fit(sample, ("a", "b", "c"), "trees", np.array([True, False, True]), 0)[
        "trees"
    ]
    np.testing.assert_allclose(
        model.log_odds(features), fitted[0].decision_function(features[::2].T), atol=1e-5
    )


@pytest.mark.parametrize("copy_tree", [lambda *_: None, lambda nodes, *_: nodes["renamed"]])
def test_trees_that_are_stored_in_another_way_are_refused(monkeypatch, copy_tree):
    monkeypatch.setattr(learners, "_copy_tree", copy_tree)
    features = np.random.default_rng(0).random((1, 200), dtype=np.float32)
    sample = learners.Sample(None, None, features, features[0] > 0.5, np.ones(200))
    with pytest.raises(gn.GenenetError, match="cannot read the trees of scikit-learn"):
        learners.fit(sample, ("a",), "trees", np.array([True]), 0)


def test_ranks_treat_an_absent_gene_as_missing():
    joint, alone = gn.combine(SOURCES).scores, gn.combine({"terms": ANNOTATIONS}).scores
    assert joint.pairs(["G000"], ["G001"]) == alone.pairs(["G000"], ["G001"])
    assert gn.evaluate(joint, REFERENCE).auroc > gn.evaluate(alone, REFERENCE).auroc


def test_go_brings_the_parts_of_accretion(tmp_path):
    annotations, _, _ = made.small_go(tmp_path, genes=120)
    found = gn.combine({"go": annotations}, made.random_reference(annotations.genes, edges=600))
    assert list(found.sources) == ["go", "go_BP", "go_MF", "go_CC", "go_complex"]
    assert {"go_fewer_terms", "go_more_partners"} <= set(found.model.features)
    stored = gn.Model.from_dict(json.loads(json.dumps(found.model.to_dict())))
    assert gn.combine({"go": annotations}, model=stored).scores.block().equals(found.scores.block())


def sociable_study():
    """Twenty of 400 genes carry `sticky` and meet everyone; the others meet within their group."""
    random = np.random.default_rng(0)
    genes = np.array([f"g{number:03}" for number in range(400)])
    rows = [(gene, f"group{number % 25}") for number, gene in enumerate(genes)]
    rows += [(gene, "sticky") for gene in genes[:20]]
    first, second = np.triu_indices(len(genes), 1)
    chance = np.select([first < 20, first % 25 == second % 25], [0.6, 0.3], 0.003)
    true = random.random(len(first)) < chance
    edges = [(a, b, 1) for a, b in zip(genes[first[true]], genes[second[true]], strict=True)]
    return made.annotations(rows), made.network(edges)


def test_sociable_genes_raise_the_precision_but_become_no_hubs():
    annotations, reference = sociable_study()
    found = gn.combine({"terms": annotations}, reference)
    assert found.evaluation.average_precision > 2 * found.evaluation["terms"].average_precision
    result = gn.build(found)
    network = result.network
    assert network.degree.max() < 40
    assert (network.weight == found.scores.at(network.source, network.target)).all()
    assert any("group" in name for name in result.communities.names["community"])


def test_errors():
    with pytest.raises(gn.InputError, match="Too few positives"):
        gn.combine(SOURCES, REFERENCE.take_edges(np.arange(len(REFERENCE)) < 8))
    with pytest.raises(gn.InputError, match="no genes in common"):
        gn.combine([ANNOTATIONS, made.random_annotations().transpose()])


def test_cuts_are_judged_on_other_genes():
    cut = gn.choose_cutoff(scores := gn.project(ANNOTATIONS), REFERENCE, min_ppv=0.3)
    assert cut.ppv == pytest.approx(0.3, abs=0.05)
    result = gn.build(scores, reference=REFERENCE, min_ppv=0.3)
    assert result.network.weight.min() == cut.cutoff
    assert result.evaluation.network.calls == cut.calls < len(result.network) / 3
    assert gn.choose_cutoff(scores, REFERENCE).f > 0.25
    with pytest.raises(gn.InputError, match="No cutoff"):
        gn.choose_cutoff(
            gn.project(ANNOTATIONS, lambda d, m, n, total: d > 0), REFERENCE, min_ppv=1
        )


def test_sets_that_are_the_reference_are_refused():
    sets = made.annotations(
        (gene, f"complex{at // 5}") for at, gene in enumerate(ANNOTATIONS.genes)
    )
    reference = gn.threshold(gn.project(sets, "count"), cutoff=1)
    assert "circular" in gn.evaluate(gn.project(sets), reference).notes[0]
    with pytest.raises(gn.InputError, match="every answer"):
        gn.combine([ANNOTATIONS, sets], reference)
