"""The jackknife over genes: against brute force, in simulations, and on null data."""

import made
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import metrics

import genenet as gn
from genenet._utils.arrays import pair_keys
from genenet.evaluation import leave_one_out
from genenet.evaluation.holdout import FairTest


def judged_pairs(scores, universe):
    first, second = np.triu_indices(universe.size, 1)
    judged = universe.holds(first, second)
    first, second = first[judged], second[judged]
    true = np.isin(pair_keys(first, second), universe.positives)
    return first, second, true, scores.at(first, second)


def without_each_gene(genes, first, second, true, score):
    """scikit-learn's average precision, which bands give exactly if each true score has its own."""
    kept = [(first != gene) & (second != gene) for gene in genes]
    return [metrics.average_precision_score(true[rows], score[rows]) for rows in kept]


@pytest.mark.parametrize("scorer", ["oscal", "simgic", "lin"])
@pytest.mark.parametrize("regulators", [False, True])
@pytest.mark.usefixtures("small_blocks")
def test_leaving_a_gene_out_against_brute_force(scorer, regulators):
    annotations, _ = made.random_ontology()
    edges = made.random_reference(annotations.genes, edges=36).to_pandas()
    reference = gn.Network.from_pandas(edges[["source", "target"]])
    test = FairTest.of(gn.project(annotations, scorer), reference, regulators, seed=0)
    universe = test.universe.without(test.universe.positives[:3])
    first, second, true, score = judged_pairs(test.scores, universe)
    genes = universe.region.nodes

    ours = leave_one_out.of_scores(test.scores, universe, {})
    expected = without_each_gene(genes, first, second, true, score)
    assert ours.curve.average_precision == pytest.approx(
        metrics.average_precision_score(true, score)
    )
    assert ours.figures["average_precision"].to_numpy() == pytest.approx(expected, rel=1e-3)

    sizes = annotations.gene_size_array
    baseline = leave_one_out.of_baseline("degree", sizes, universe, {})
    expected = without_each_gene(genes, first, second, true, sizes[first] * sizes[second])
    assert baseline.figures["average_precision"].to_numpy() == pytest.approx(expected, rel=1e-3)


def population(random, genes, signal=1.0):
    """Genes in eight classes. A class has terms and interactions of its own, and some are hubs."""
    classes = random.integers(8, size=genes)
    of_class = np.arange(80) % 8 == classes[:, None]
    carried = random.random((genes, 80)) < 0.08 + 0.25 * of_class
    names = [f"g{number}" for number in range(genes)]
    terms = [f"t{number}" for number in range(80)]
    annotations = gn.Annotations.from_scipy(sparse.csr_array(carried), genes=names, terms=terms)
    pull = random.lognormal(0, 0.5, genes)
    chance = np.outer(pull, pull) * (0.04 + 0.3 * signal * (classes[:, None] == classes))
    linked = np.triu(random.random((genes, genes)) < chance, 1)
    return annotations, gn.Network.from_scipy(sparse.csr_array(linked | linked.T), nodes=names)


def test_intervals_cover_the_population_and_are_not_needlessly_wide():
    random = np.random.default_rng(0)
    scorers = ["jaccard", "count"]
    truth = gn.compare(*population(random, 3000), scorers).metrics.set_index("scorer")
    trials = pd.concat(
        gn.compare(*population(random, 150), scorers, calls=[]).intervals for _ in range(40)
    )
    for figure, rows in trials[trials["scorer"].isin(scorers)].groupby("figure"):
        own = truth[figure][rows["scorer"]].to_numpy()
        gap = own - truth[figure][rows["best"]].to_numpy()
        assert ((rows["low"] <= own) & (own <= rows["high"])).mean() >= 0.9
        assert ((rows["difference_low"] <= gap) & (gap <= rows["difference_high"])).mean() >= 0.9
        spread = rows.groupby("scorer")["value"].std().mean()
        assert (rows["high"] - rows["low"]).mean() < 1.6 * 4 * spread


def test_no_scorer_wins_where_the_reference_is_unrelated():
    random = np.random.default_rng(1)
    scorers = ["jaccard", "count", "glass", "oscal"]
    verdicts = [
        gn.compare(*population(random, 150, signal=0), scorers).standings().set_index("scorer")
        for _ in range(30)
    ]
    assert sum((table["verdict"][scorers] == "worse").any() for table in verdicts) <= 3


def test_the_same_ranking_twice_differs_by_nothing():
    annotations, reference = population(np.random.default_rng(2), 150)
    standings = gn.compare(annotations, reference, ["jaccard", "dice"]).standings()
    second = standings.set_index("scorer").loc["dice"]
    assert second["verdict"] == "too close to call"
    assert second["difference_high"] - second["difference_low"] < 1e-3


def test_the_command_writes_intervals_and_states_a_verdict(run, tmp_path):
    annotations, reference = population(np.random.default_rng(3), 300)
    annotations.to_pandas().to_csv(tmp_path / "a.tsv", sep="\t", index=False)
    gn.write_network(reference, tmp_path / "r.tsv")
    out = tmp_path / "out"
    run("compare", tmp_path / "a.tsv", "--reference", tmp_path / "r.tsv", "-o", out)
    table = pd.read_csv(out / "metrics.tsv", sep="\t")
    for figure in ("average_precision", "auroc", "best_f", "ppv_at_100"):
        assert (table[f"{figure}_low"] < table[figure]).all()
        assert (table[figure] <= table[f"{figure}_high"]).all()
    intervals = pd.read_csv(out / "intervals.tsv", sep="\t")
    baseline = intervals.set_index(["figure", "scorer"]).loc["average_precision", "degree"]
    assert baseline["difference_high"] < 0
    assert "clearly ahead of" in (out / "report.html").read_text("utf-8")
