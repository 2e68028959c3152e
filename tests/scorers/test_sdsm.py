"""The configuration model: its fit, its tail, and what it refuses."""

import brute
import made
import numpy as np
import pytest
from scipy import special, stats

import genenet as gn
from genenet.scorers.configuration_model import fit_layers
from genenet.scorers.sdsm import FittedFormula


def dense(annotations):
    return annotations.matrix.toarray().astype(float)


def assert_as_brute_force(annotations):
    scores = gn.project(annotations, "sdsm").block()
    np.testing.assert_allclose(scores, brute.sdsm(dense(annotations)), rtol=1e-9, atol=1e-10)


@pytest.mark.parametrize("seed", range(40))
def test_small_tables_with_forced_cells(seed):
    """Half of these have full or empty rows or columns, or blocks that the sizes force."""
    random = np.random.default_rng(seed)
    genes, terms = random.integers(2, 10, size=2)
    log_odds = random.normal(0, 3, (genes, 1)) + random.normal(0, 3, terms)
    matrix = random.logistic(size=log_odds.shape) < log_odds
    matrix[0, 0] = matrix[1, 0] = True
    assert_as_brute_force(made.from_matrix(matrix))


def test_layers_with_no_full_row_or_column():
    upper, lower = np.random.default_rng(0).random((2, 8, 10)) < 0.5
    matrix = np.block([[np.ones((8, 10), bool), upper], [lower, np.zeros((8, 10), bool)]])
    assert len(list(fit_layers(matrix.sum(axis=1), matrix.sum(axis=0)))) == 2
    assert_as_brute_force(made.from_matrix(matrix))


@pytest.mark.parametrize("matrix", [np.tri(30), np.ones((4, 6))], ids=["nested", "full"])
def test_overlaps_that_the_sizes_force_are_no_evidence(matrix):
    assert not gn.project(made.from_matrix(matrix), "sdsm").block().to_numpy().any()


def test_almost_nested_sets():
    matrix = np.tri(30)
    steps = np.arange(29)
    matrix[steps, steps + 1] = 1
    matrix[steps[1:], steps[1:]] = 0
    assert_as_brute_force(made.from_matrix(matrix))


def test_equal_sizes_give_the_binomial():
    circle = sum(np.roll(np.eye(40), shift, axis=1) for shift in range(8))
    annotations = made.from_matrix(circle)
    shared = gn.project(annotations, "count").block().to_numpy()
    expected = -stats.binom.logsf(shared - 1, 40, (8 / 40) ** 2) / np.log(10)
    np.testing.assert_allclose(gn.project(annotations, "sdsm").block(), expected, rtol=1e-9)


def test_far_into_the_tail():
    matrix = dense(made.null_annotations(0, genes=300, terms=8000, term_spread=1.5))
    gene_sizes, term_sizes = matrix.sum(axis=1).astype(int), matrix.sum(axis=0).astype(int)
    (layer,) = fit_layers(gene_sizes, term_sizes)
    chances = special.expit(layer.log_x[:, None] + layer.log_y)
    np.testing.assert_allclose(chances.sum(axis=1), layer.gene_sizes, rtol=1e-11)
    formula = FittedFormula(gene_sizes, term_sizes)
    for first, second in [(0, 0), (0, -1), (100, 150), (-2, -1)]:
        m, n = layer.gene_sizes[[first, second]]
        for d in (1, m // 4, m // 2, m):
            expected = brute.poisson_binomial(chances[first] * chances[second], d)
            score = formula(*np.array([[d], [m], [n]], dtype=float)).item()
            assert score == pytest.approx(expected, rel=1e-9, abs=1e-11)
    assert score > 308  # as a float, this p-value is 0


@pytest.mark.filterwarnings("ignore")
def test_against_bicm():
    from bicm import BipartiteGraph

    annotations = made.null_annotations(1, genes=30, terms=80)
    matrix = dense(annotations)
    graph = BipartiteGraph(matrix.astype(int))
    chances = graph.get_bicm_matrix()
    first, second = np.triu_indices(len(matrix), 1)
    shared = (matrix @ matrix.T)[first, second].astype(int)
    expected = map(brute.poisson_binomial, chances[first] * chances[second], shared)
    scores = gn.project(annotations, "sdsm").at(first, second)
    np.testing.assert_allclose(scores, list(expected), atol=1e-5)


def test_the_model_is_of_the_terms_in_use():
    annotations = made.random_annotations(genes=25, terms=60)
    scores = gn.project(annotations, "sdsm", min_term_size=3, max_term_size=4)
    assert len(scores.nodes) < len(annotations.genes)
    np.testing.assert_allclose(scores.block(), brute.sdsm(dense(scores.annotations)), atol=1e-9)


def test_a_network_of_terms():
    annotations = made.random_annotations(genes=40, terms=25)
    scores = gn.project(annotations, "sdsm", nodes="terms")
    np.testing.assert_allclose(scores.block(), brute.sdsm(dense(annotations).T), atol=1e-9)


def test_two_sets_share_one_model():
    first, second = (made.random_annotations(seed, genes=15, terms=40) for seed in (0, 1))
    scores = gn.project(first, "sdsm", against=second)
    expected = brute.sdsm(dense(scores.annotations))
    across = np.ix_(scores.region.queries, scores.region.targets)
    np.testing.assert_allclose(scores.block(), expected[across], atol=1e-9)


def test_a_background_is_refused():
    annotations = made.random_annotations()
    stated = annotations.with_background(5000)
    for first, options in [
        (annotations, {"background": 5000}),
        (stated, {}),
        (annotations, {"against": stated}),
    ]:
        with pytest.raises(gn.OptionError, match="no part in sdsm"):
            gn.project(first, "sdsm", **options)
