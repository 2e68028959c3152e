"""Ranking from seeds: against brute force, igraph and scikit-learn, and on null seeds."""

import made
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

import genenet as gn
from genenet.ranking import regression
from genenet.ranking.cross_validation import average_precision, hidden_ranks
from genenet.scorers.accretion import unscaled_weights

TERMS, NETWORK = made.planted()
GROUP = TERMS.genes[:15].tolist()
WEIGHTS = {"G000": 1.0, "G001": 2.0, "G040": 5.0}


def scores(sources, genes, **options):
    return gn.rank_genes(sources, genes, **options).table.set_index("gene")["score"].sort_index()


def test_the_regression_is_a_ridge_regression():
    shared, stated = unscaled_weights(TERMS)
    x = np.hstack([TERMS.matrix.toarray() * shared**0.5, TERMS.direct.toarray() * stated**0.5])
    x /= np.linalg.norm(x, axis=1, keepdims=True) ** 0.5
    penalty = regression.PENALTY * (x**2).sum(axis=1).mean()
    x -= x.mean(axis=0)
    y = pd.Series(WEIGHTS).reindex(TERMS.genes, fill_value=0).to_numpy()
    fitted = (x @ np.linalg.solve(x.T @ x + penalty * np.eye(x.shape[1]), x.T @ y))[y == 0]
    expected = (fitted - fitted.mean()) / fitted.std()
    assert scores(TERMS, WEIGHTS).to_numpy() == pytest.approx(expected, abs=1e-3)


def test_the_walk_is_personalised_pagerank():
    network = gn.threshold(gn.project(TERMS))
    reset = pd.Series(WEIGHTS).reindex(network.nodes, fill_value=0)
    ranks = network.to_igraph().personalized_pagerank(
        damping=0.5, reset=reset.tolist(), weights="weight"
    )
    expected = np.array(ranks)[reset == 0]
    for source in (network, TERMS):
        assert scores(source, WEIGHTS, method="walk").to_numpy() == pytest.approx(
            expected, abs=1e-5
        )


def test_average_precision_with_ties():
    values = np.random.default_rng(0).integers(9, size=80).astype(float)
    hidden, unranked = np.arange(5, 20), np.arange(5)
    expected = average_precision_score(np.arange(5, 80) < 20, values[5:])
    assert average_precision(hidden_ranks(values, hidden, unranked)) == pytest.approx(expected)


@pytest.mark.parametrize("sources", [TERMS, NETWORK, [TERMS, NETWORK], gn.build(TERMS)])
def test_a_group_is_completed_with_reasons(sources):
    seeds = GROUP[:9]
    table = gn.rank_genes(sources, seeds).table
    assert list(table) == ["gene", "rank", "score", "because"]
    assert set(table["gene"]).isdisjoint(seeds)
    assert table["gene"][:6].isin(GROUP).sum() >= 5
    assert any(seed in table["because"][0] for seed in seeds)


def test_named_terms_are_shared_with_the_seeds():
    carried = TERMS.to_pandas().groupby("gene")["term"].agg(set)
    of_seeds = set().union(*carried[GROUP[:5]])
    for row in gn.rank_genes(TERMS, GROUP[:5], top=30).table.itertuples():
        genes, terms = row.because.removeprefix("like ").split(": ")
        assert set(terms.split("; ")) <= carried[row.gene] & of_seeds
        assert all(carried[seed] & carried[row.gene] for seed in genes.split(", "))


@pytest.mark.parametrize("source", [TERMS, NETWORK])
@pytest.mark.parametrize("well_studied", [False, True])
def test_null_seeds_are_not_trusted(source, well_studied):
    random = np.random.default_rng(0)
    counts = TERMS.gene_sizes if source is TERMS else NETWORK.degree
    chance = counts.to_numpy() ** (3.0 * well_studied)
    sets = {
        f"set{number}": random.choice(counts.index, 12, replace=False, p=chance / chance.sum())
        for number in range(300)
    }
    validation = gn.rank_genes(source, sets=sets, top=1).validation
    assert (validation["p"] < 0.05).mean() <= 0.075
    assert (validation["trust"] == "good").mean() <= 0.02


def test_the_verdicts():
    assert gn.rank_genes(NETWORK, GROUP).validation["trust"][0] == "good"
    assert "untested" in gn.rank_genes(TERMS, GROUP[:5]).trust[0]
    own = TERMS.to_pandas().query("term == 'term000'")["gene"]
    assert 'from the source itself: they repeat its term "term000"' in str(
        gn.rank_genes(TERMS, own)
    )


def test_each_set_is_ranked_as_it_would_be_alone():
    sets = {f"set{start}": TERMS.genes[start : start + 7] for start in range(0, 200, 10)}
    ranking = gn.rank_genes(TERMS, sets=sets | {"tiny": ["G000"]}, top=4)
    assert "1 of 21 sets were left out" in ranking.notes[0]
    for name, rows in ranking.table.groupby("set"):
        alone = gn.rank_genes(TERMS, sets[name], top=4).table
        assert rows["gene"].tolist() == alone["gene"].tolist()
    by_gene = ranking.by_gene()
    assert (len(by_gene), by_gene["gene"].is_monotonic_increasing) == (80, True)


def test_a_seed_without_edges_reaches_nothing():
    network = gn.Network.from_pandas(pd.DataFrame([("A", "B")]), nodes="A B C".split())
    assert set(gn.rank_genes(network, "C").table["because"]) == {"no link to the seeds"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"genes": ["TP53"]}, "None of the names in the seeds"),
        ({"genes": {"G000": -1.0}}, "above 0"),
        ({"genes": TERMS.genes}, "none is left"),
        ({}, "either"),
        ({"genes": GROUP, "min_size": 2}, "without `sets=`"),
        ({"sets": {"one": ["G000"]}}, "No set has"),
    ],
)
def test_bad_seeds(options, message):
    with pytest.raises(gn.GenenetError, match=message):
        gn.rank_genes(TERMS, **options)


def test_partners_are_the_edges_of_a_gene():
    network = gn.threshold(gn.project(TERMS, "jaccard"))
    partners = network.partners("G020")
    edges = network.to_networkx()["G020"]
    assert dict(partners[["gene", "weight"]].values) == {g: e["weight"] for g, e in edges.items()}
    assert partners["weight"].is_monotonic_decreasing
    shared = gn.explain(network, "G020", partners["gene"][0]).terms["name"]
    assert partners["because"][0] == "; ".join(shared[:3])


@pytest.fixture
def terms_file(tmp_path):
    gn.write_table(TERMS.to_pandas(), tmp_path / "terms.tsv")
    return tmp_path / "terms.tsv"


def test_the_command_with_weights(run, terms_file, tmp_path):
    seeds, out = tmp_path / "seeds.tsv", tmp_path / "out.tsv"
    gn.write_table(pd.DataFrame([*WEIGHTS.items(), ("NOPE", 1)], columns=["gene", "size"]), seeds)
    status, printed = run(
        "rank-genes", terms_file, "--genes", seeds, "--weights", "size", "-o", out
    )
    assert (status, "unmatched: NOPE" in printed, "untested" in printed) == (0, True, True)
    written = pd.read_csv(out, sep="\t", index_col="gene")["score"].sort_index()
    assert written.to_numpy() == pytest.approx(scores(TERMS, WEIGHTS).to_numpy())


def test_the_command_predicts_functions_from_a_folder(run, terms_file, tmp_path):
    gn.build(TERMS).write(tmp_path / "network", report=False)
    out = tmp_path / "out"
    status, _ = run("rank-genes", tmp_path / "network", terms_file, "--sets", terms_file, "-o", out)
    assert status == 0
    predicted = gn.load(out).tables["by_gene.tsv"]
    assert predicted.merge(
        TERMS.to_pandas(), left_on=["gene", "set"], right_on=["gene", "term"]
    ).empty
    assert "come from the source itself" in (out / "report.html").read_text("utf-8")


def test_explain_lists_one_genes_partners(run, terms_file):
    status, printed = run("explain", terms_file, "G000", "--scorer", "jaccard")
    listed = [line.split()[0] for line in printed.splitlines() if line.startswith("G")]
    row = gn.project(TERMS, "jaccard").block(["G000"]).iloc[0]
    assert (status, row[listed].tolist()) == (0, row.nlargest(20).tolist())
