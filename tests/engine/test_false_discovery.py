"""The cut at a false discovery rate."""

import json

import made
import numpy as np
import pytest
from scipy import stats

import genenet as gn
from genenet.engine import false_discovery
from genenet.options.steps import P_VALUE_SCORERS
from genenet.scorers.catalogue import BUILT_IN


def groups_in_noise(seed):
    """Eight groups of ten genes, whose own terms range from a faint signal to a strong one."""
    own_terms = np.kron(np.diag(np.linspace(0.3, 0.9, 8)), np.ones((10, 25)))
    return made.from_matrix(np.random.default_rng(seed).random(own_terms.shape) < own_terms + 0.03)


@pytest.fixture(scope="module")
def planted():
    return groups_in_noise(0)


def called_by_scipy(scores, fdr):
    size = len(scores.nodes)
    first, second = np.triu_indices(size, 1)
    tested = scores.region.holds(first, second, size)
    first, second = first[tested], second[tested]
    called = stats.false_discovery_control(10 ** -scores.at(first, second)) <= fdr
    ends = zip(scores.nodes[first[called]], scores.nodes[second[called]], strict=True)
    return set(map(frozenset, ends)), len(first)


def edges(network):
    return set(map(frozenset, made.edges_of(network)))


@pytest.mark.parametrize("ranks_per_pass", [2, false_discovery.RANKS_PER_PASS])
@pytest.mark.parametrize("scorer", P_VALUE_SCORERS)
@pytest.mark.parametrize("region", ["all", "list", "around", "against", "min_overlap"])
def test_as_scipy(planted, scorer, region, ranks_per_pass, monkeypatch, small_blocks):
    monkeypatch.setattr(false_discovery, "RANKS_PER_PASS", ranks_per_pass)
    options = {
        "all": {},
        "list": {"genes": planted.genes[30:]},
        "around": {"genes": planted.genes[30::3], "around": True},
        "against": {"against": groups_in_noise(1)},
        "min_overlap": {"min_overlap": 15},
    }
    scores = gn.project(planted, scorer, **options[region])
    for fdr in (0.011, 0.21, 0.91):
        network = gn.threshold(scores, fdr=fdr)
        expected, tests = called_by_scipy(scores, fdr)
        assert edges(network) == expected
        assert network.parameters["fdr_tests"] == tests
        limit = fdr * max(len(expected), 1) / tests
        assert 10 ** -network.parameters["fdr_cutoff"] == pytest.approx(limit)
        assert expected


@pytest.mark.parametrize(
    "other", [{"top_k": 2}, {"mutual": True}, {"top_edges": 20}, {"cutoff": 5}, {"cutoff": 0.1}]
)
def test_other_cuts_apply_too(planted, other):
    scores = gn.project(planted, "hypergeometric")
    both = edges(gn.threshold(scores, fdr=0.05, **other))
    assert both
    assert both == edges(gn.threshold(scores, fdr=0.05)) & edges(gn.threshold(scores, **other))


def test_no_vague_rule_on_top(monkeypatch):
    monkeypatch.setattr("genenet.engine.threshold.SPECIFIC_GENES", 1)
    scores = gn.project(gn.toy_data().annotations, "hypergeometric")
    network = gn.threshold(scores, fdr=0.05)
    assert len(network) == len(called_by_scipy(scores, 0.05)[0]) > 0
    assert network.parameters["top_k"] is None


@pytest.mark.parametrize(
    ("scorer", "term_spread"), [("sdsm", 1), ("sdsm", 0), ("hypergeometric", 0), ("binomial", 0)]
)
def test_random_annotations_give_no_edges(scorer, term_spread):
    with_a_call = 0
    for seed in range(40):
        scores = gn.project(made.null_annotations(seed, term_spread=term_spread), scorer)
        with_a_call += len(gn.threshold(scores, fdr=0.05)) > 0
        assert len(gn.threshold(scores, cutoff=-np.log10(0.05))) < 0.05 * scores.region.pairs
    assert with_a_call <= stats.binom.ppf(0.99, 40, 0.05)


def test_the_hypergeometric_takes_unequal_terms_for_a_signal():
    """As the manual warns."""
    scores = gn.project(made.null_annotations(0), "hypergeometric")
    assert len(gn.threshold(scores, fdr=0.05)) > 100


def test_refusals(planted):
    assert set(P_VALUE_SCORERS) == {name for name, one in BUILT_IN.items() if one.is_p_value}
    for scorer in ("poisson", "oscal", "glass"):
        with pytest.raises(gn.OptionError, match=r"sdsm.*hypergeometric.*binomial"):
            gn.threshold(gn.project(planted, scorer), fdr=0.05)
    scores = gn.project(planted, "sdsm")
    with pytest.raises(gn.OptionError, match="all pairs"):
        gn.threshold(gn.threshold(scores), fdr=0.05)
    for fdr in (0, 1, 5, -0.1):
        with pytest.raises(gn.OptionError, match="between 0 and 1"):
            gn.threshold(scores, fdr=fdr)


def test_too_many_calls_are_refused_before_any_pass(planted, monkeypatch):
    monkeypatch.setattr("genenet.engine.threshold.budget", lambda: 2000)
    scores = gn.project(planted, "hypergeometric")
    assert len(gn.threshold(scores, fdr=0.05, top_edges=5)) == 5
    monkeypatch.delattr("genenet.engine.threshold.fdr_cutoff")
    with pytest.raises(gn.LimitError, match="top_k"):
        gn.threshold(scores, fdr=0.05)


def test_a_plug_in_can_be_a_p_value(planted):
    def tail(d, m, n, total):
        return -stats.poisson.logsf(d - 1, m * n / total) / np.log(10)

    scores = gn.project(planted, gn.CountScorer("tail", tail, is_p_value=True))
    assert edges(gn.threshold(scores, fdr=0.05)) == called_by_scipy(scores, 0.05)[0] != set()


@pytest.mark.parametrize("has_signal", [True, False])
def test_the_commands(run, tmp_path, planted, has_signal):
    annotations = planted if has_signal else made.null_annotations(0)
    gn.write_table(annotations.to_pandas(), tmp_path / "terms.tsv")
    reference = made.random_reference(annotations.genes).to_pandas()[["source", "target"]]
    gn.write_table(reference, tmp_path / "reference.tsv")
    expected, tests = called_by_scipy(gn.project(annotations, "sdsm"), 0.2)
    assert bool(expected) == has_signal
    words = [tmp_path / "terms.tsv", "--scorer", "sdsm", "--fdr", "0.2", "-o"]

    status, printed = run("project", *words, tmp_path / "edges.tsv")
    assert status == 0, printed
    assert ("No pair is significant" in printed) != has_signal
    assert len((tmp_path / "edges.tsv").read_text().splitlines()) == 1 + len(expected)

    status, printed = run(
        "build", *words, tmp_path / "out", "--reference", tmp_path / "reference.tsv"
    )
    assert status == 0, printed
    assert ("No pair is significant" in printed) != has_signal
    summary = json.loads((tmp_path / "out" / "summary.json").read_text())
    assert summary["counts"]["edges"] == len(expected)
    assert summary["parameters"]["fdr_tests"] == tests
    assert f"over all {tests:,} pairs" in summary["methods"]
    assert f"{summary['parameters']['fdr_cutoff']:.6g} or more" in summary["methods"]
