import pickle
import tracemalloc
from itertools import combinations

import made
import numpy as np
import pandas as pd
import pytest

import genenet as gn
from genenet.data import expression
from genenet.engine import clr, coverage, mutual_information
from genenet.scorers.coexpression import CORRELATIONS, METHODS

SCORERS = [*((method, False) for method in METHODS), ("pearson", True), ("spearman", True)]
every_scorer = pytest.mark.parametrize(("method", "absolute"), SCORERS)


def data(missing):
    table = made.expression([f"g{at:02}" for at in range(50)], samples=30, size=5)
    return table.mask(np.random.default_rng(1).random(table.shape) < missing)


def basis(z, i, order, knots):
    """De Boor's recursion."""
    if order == 1:
        return (knots[i] <= z) & (z < knots[i + 1])
    left, right = knots[i + order - 1] - knots[i], knots[i + order] - knots[i + 1]
    rising = (z - knots[i]) / left * basis(z, i, order - 1, knots) if left else 0
    return rising + (
        (knots[i + order] - z) / right * basis(z, i + 1, order - 1, knots) if right else 0
    )


def brute_coverage(table):
    shared = table.notna().astype(int) @ table.notna().astype(int).T
    return np.where(shared >= 3, (shared - 1) / (table.shape[1] - 1), 0)


def brute_information(table):
    values, covered = table.to_numpy(), brute_coverage(table)
    knots = [0, 0, *range(9), 8, 8]
    scaled = [(x - np.nanmin(x)) / (np.nanmax(x) - np.nanmin(x)) * (8 - 1e-12) for x in values]
    weights = [np.array([basis(z, i, 3, knots) for i in range(10)]) for z in scaled]
    freedom = [
        sum(np.nanvar(row) / np.nanmean(row) for row in gene if np.nanmean(row)) for gene in weights
    ]
    information = np.zeros(covered.shape)
    for a, b in combinations(range(len(values)), 2):
        if not covered[a, b]:
            continue
        both = ~np.isnan(values[a] + values[b])
        joint = weights[a][:, both] @ weights[b][:, both].T / both.sum()
        apart = np.outer(joint.sum(axis=1), joint.sum(axis=0))
        bits = joint[joint > 0] @ np.log2(joint[joint > 0] / apart[joint > 0])
        chance = freedom[a] * freedom[b] / (2 * table.shape[1] * np.log(2))
        information[a, b] = covered[a, b] * bits - (1 - covered[a, b]) * chance
    return information + information.T


def brute_clr(table):
    information, covered = brute_information(table), brute_coverage(table)
    np.fill_diagonal(covered, 0)
    mean = np.average(information, axis=0, weights=covered)
    variance = np.average((information - mean) ** 2, axis=0, weights=covered)
    partners = len(table) - 1
    z = np.maximum((information - mean) / np.sqrt(variance * partners / (partners - 1)), 0)
    return np.hypot(z, z.T) * covered


def brute_scores(table, method, absolute):
    if method == "clr":
        return brute_clr(table)
    if method == "mutual-information":
        return brute_information(table).clip(0)
    r = (table.T.rank() if method == "spearman" else table.T).corr().fillna(0).to_numpy(copy=True)
    np.fill_diagonal(r, 0)
    return (abs(r) if absolute else r.clip(0)) * brute_coverage(table)


@pytest.mark.parametrize("missing", [0, 0.1, 0.6])
@every_scorer
def test_against_brute_force(method, absolute, missing, monkeypatch):
    table = data(missing)
    matrix = gn.coexpress(table, method, absolute=absolute).block().to_numpy()
    np.testing.assert_allclose(matrix, brute_scores(table, method, absolute), atol=2e-5)

    # To the last bit in other tiles, in subsets and as listed pairs.
    monkeypatch.setattr(clr, "KEPT_BYTES", 0)
    monkeypatch.setattr(mutual_information, "CELLS_AT_ONCE", 1)
    monkeypatch.setattr(coverage, "SAMPLES_AT_ONCE", 7)
    again = gn.coexpress(table.iloc[::-1], method, absolute=absolute)
    assert (again.block().to_numpy() == matrix).all()
    assert (again.block(table.index[7:9], table.index[::-5]).to_numpy() == matrix[7:9, ::-5]).all()
    assert (again.at(*np.indices(matrix.shape).reshape(2, -1)) == matrix.ravel()).all()


NOISE = {
    "normal": lambda random, shape: random.normal(size=shape),
    "skewed": lambda random, shape: random.lognormal(size=shape),
    "heavy tails": lambda random, shape: random.standard_t(3, size=shape),
    "counts": lambda random, shape: random.poisson(0.5, size=shape).astype(float),
}
GAPS = {
    "five left": lambda random, samples: random.permutation(samples)[5:],
    "half at random": lambda random, samples: random.permutation(samples)[samples // 2 :],
    "half together": lambda random, samples: np.arange(samples // 2, samples),
    "most together": lambda random, samples: np.arange(max(samples // 5, 4), samples),
}


def with_gaps(values, gaps, count, random):
    """A table whose first `count` genes have gaps, and names that begin with "gap"."""
    for row in values[:count]:
        row[GAPS[gaps](random, len(row))] = np.nan
    names = [f"{'gap' if at < count else 'full'}{at:03}" for at in range(len(values))]
    return pd.DataFrame(values, index=names)


def degrees(scores, **cut):
    edges = gn.threshold(scores, **cut).to_pandas()
    ends = pd.concat([edges["source"], edges["target"]])
    return ends.value_counts().reindex(scores.nodes, fill_value=0)


@pytest.mark.parametrize(("samples", "with_gap"), [(12, 40), (60, 15), (60, 120), (600, 40)])
@pytest.mark.parametrize("gaps", GAPS)
@pytest.mark.parametrize("noise", NOISE)
def test_noise_with_gaps_gets_no_more_edges(noise, gaps, samples, with_gap):
    random = np.random.default_rng(0)
    table = with_gaps(NOISE[noise](random, (160, samples)), gaps, with_gap, random)
    for method, absolute in SCORERS:
        scores = gn.coexpress(table, method, absolute=absolute)
        top_tenth = np.quantile(scores.block(), 0.9)
        for cut in ({"top_k": 3}, {"top_edges": 200}, {"cutoff": top_tenth}):
            degree = degrees(scores, **cut)
            has_gaps = degree.index.str.startswith("gap")
            # Top-k gives each gene k picks, however low its scores. By MI, genes with the same
            # few samples pick each other, so they come out about level with the rest, not below.
            level = "top_k" in cut and gaps == "most together" and method not in CORRELATIONS
            limit = degree[~has_gaps].mean() * (1.15 if level else 1)
            assert degree[has_gaps].mean() <= limit, (method, absolute, cut)


@pytest.mark.parametrize("cut", [{"top_k": 4}, {"top_edges": 300}])
@pytest.mark.parametrize("gaps", ["half at random", "half together"])
@every_scorer
def test_coexpressed_genes_with_gaps_find_their_partners(method, absolute, gaps, cut):
    """30 modules of five genes, which is 300 true pairs. One gene of each has gaps."""
    random = np.random.default_rng(0)
    modules = np.tile(random.normal(size=(30, 100)), (5, 1))
    table = with_gaps(modules + 0.35 * random.normal(size=modules.shape), gaps, 30, random)
    edges = gn.threshold(gn.coexpress(table, method, absolute=absolute), **cut).to_pandas()
    ends = edges[["source", "target"]].map(table.index.get_loc).to_numpy()
    found = (ends.min(axis=1) < 30) & (ends[:, 0] % 30 == ends[:, 1] % 30)
    assert found.sum() >= 0.9 * 30 * 4


@every_scorer
def test_a_perfect_pair_on_three_samples_ranks_below_good_pairs_on_all(method, absolute):
    random = np.random.default_rng(0)
    values = random.normal(size=(12, 20))
    values[1:3] = values[0] + 0.2 * values[1:3]
    values[11] = [*values[10, :3], *[np.nan] * 17]
    table = pd.DataFrame(values, index=list("ABCDEFGHIJKL"))
    degree = degrees(gn.coexpress(table, method, absolute=absolute), top_edges=3)
    assert degree[degree > 0].to_dict() == {"A": 2, "B": 2, "C": 2}


@every_scorer
def test_an_empty_sample_is_named_and_changes_no_score(method, absolute):
    plain = gn.coexpress(data(0), method, absolute=absolute)
    padded = gn.coexpress(data(0).assign(failed=np.nan), method, absolute=absolute)
    assert padded.block().equals(plain.block())
    assert padded.notes == ("Samples with no values were left out: failed.",)


@every_scorer
def test_scores_survive_pickling(method, absolute):
    scores = gn.coexpress(data(0.1), method, absolute=absolute)
    unused = pickle.dumps(scores)
    matrix = scores.block()
    for pickled in (unused, pickle.dumps(scores)):
        assert pickle.loads(pickled).block().equals(matrix)


@pytest.mark.parametrize("option", [{"absolute": True}, {"bins": 6}, {"order": 2}])
@pytest.mark.parametrize("method", METHODS)
def test_an_option_acts_and_is_recorded_or_is_refused(method, option):
    (name,) = option
    if (name == "absolute") != (method in ("pearson", "spearman")):
        with pytest.raises(gn.OptionError, match=f"`{name}="):
            gn.coexpress(data(0), method, **option)
        return
    scores = gn.coexpress(data(0), method, **option)
    assert not scores.block().equals(gn.coexpress(data(0), method).block())
    assert scores.parameters[name] == option[name]


@pytest.mark.parametrize("method", METHODS)
def test_the_rule_for_gaps_is_stated_only_when_there_are_gaps(method):
    complete, gapped = gn.coexpress(data(0), method), gn.coexpress(data(0.1), method)
    assert complete.notes == ()
    assert "(m - 1)/29" in gapped.notes[0]
    assert gapped.parameters == {**complete.parameters, "missing_values": "weighted by coverage"}


def test_constant_rows_are_named():
    table = data(0)
    table.loc["g03"] = 1.0
    scores = gn.coexpress(table, "pearson", absolute=True)
    assert scores.account.dropped == {"constant (g03)": 1}
    assert scores.pairs(["g00"], ["g49"])[0] == pytest.approx(
        abs(table.T.corr().loc["g00", "g49"]), abs=1e-6
    )


def cell_counts(genes, cells, strength):
    """Mostly zeros, with each cell's depth. Each ten genes in a row follow one hidden factor."""
    random = np.random.default_rng(0)
    activity = random.normal(size=(genes // 10, cells)).repeat(10, axis=0)
    levels = random.lognormal(-2.3, 0.5, size=(genes, 1))
    depth = random.lognormal(0, 0.4, size=cells)
    counts = random.poisson(levels * depth * np.exp(strength * activity))
    return pd.DataFrame(counts, index=[f"g{at:03}" for at in range(genes)]), depth


@pytest.mark.parametrize(("strength", "least", "most"), [(0.8, 0.9, 1), (0, 0, 0.2)])
@pytest.mark.parametrize("method", METHODS)
def test_modules_are_found_among_zeros_only_if_planted(method, strength, least, most):
    counts, depth = cell_counts(100, 5000, strength)
    edges = gn.threshold(gn.coexpress(np.log1p(counts / depth), method), top_k=3).to_pandas()
    in_one_module = edges["source"].str[:3] == edges["target"].str[:3]
    assert least <= in_one_module.mean() <= most  # 9 in 99 by chance


@pytest.mark.parametrize("method", METHODS)
def test_raw_counts_get_a_note(method):
    counts, depth = cell_counts(20, 300, 1)
    assert "raw counts" in gn.coexpress(counts, method).notes[0]
    for other in (np.log1p(counts / depth), counts > 0, counts - 1):
        assert gn.coexpress(other, method).notes == ()


@pytest.mark.parametrize("method", METHODS)
def test_many_cells_need_less_memory_than_their_table(method, monkeypatch):
    monkeypatch.setattr(expression, "BATCH_VALUES", 1)
    counts, _ = cell_counts(60, 50_000, 1)
    counts.iloc[0] = 0  # leaving out a gene must not copy the rest
    table = gn.Expression.from_pandas(counts)
    gn.threshold(gn.coexpress(data(0), method))  # compiling takes memory too
    tracemalloc.start()
    try:
        gn.threshold(gn.coexpress(table, method, threads=1))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < table.values.nbytes


@pytest.mark.parametrize("method", METHODS)
def test_shuffled_scores_are_those_of_a_shuffled_table(method):
    table = data(0.1)
    shuffled = table.to_numpy(copy=True)
    random = np.random.default_rng(5)
    for row in shuffled:
        row[~np.isnan(row)] = random.permutation(row[~np.isnan(row)])
    expected = brute_scores(pd.DataFrame(shuffled), method, absolute=False)
    np.testing.assert_allclose(gn.coexpress(table, method).shuffled(5).block(), expected, atol=2e-5)
