from itertools import combinations

import made
import networkx as nx
import numpy as np
import pytest
from scipy import stats

import genenet as gn

ANNOTATIONS, INTERACTIONS = made.planted()
GENES = ANNOTATIONS.genes
FACTORS = GENES[:40]
TARGETS = {f: set(np.random.default_rng(at).choice(GENES, 80)) for at, f in enumerate(FACTORS)}
REGULATION = made.annotations((f, t) for f, targets in TARGETS.items() for t in targets)
LISTS = {
    "near": made.network(combinations(FACTORS[:6], 2)),
    "far": made.network(zip(FACTORS[:10], FACTORS[30:], strict=True)),
}


def test_each_index():
    benchmark, expression = made.network(combinations(FACTORS[:3], 2)), made.expression(GENES)
    found = gn.rank_lists(
        LISTS,
        interactions=INTERACTIONS,
        annotations=ANNOTATIONS,
        benchmark=benchmark,
        regulation=REGULATION,
        expression=gn.Expression.from_pandas(expression),
    )
    graph, function, correlation = (
        INTERACTIONS.to_networkx(),
        gn.project(ANNOTATIONS).block(),
        expression.T.corr(),
    )
    partners = gn.project(gn.Annotations.from_network(INTERACTIONS), "hypergeometric").block()
    for row in found.pairs.iloc[::4].itertuples():
        a, b = set(graph[row.source]), set(graph[row.target])
        assert row.index_1 == pytest.approx(
            -np.log10(stats.hypergeom.sf(len(a & b) - 1, len(graph), len(a), len(b)))
        )
        assert row.index_2 == 1 / nx.shortest_path_length(graph, row.source, row.target)
        assert row.index_3 == function.at[row.source, row.target]
        common = list(combinations(TARGETS[row.source] & TARGETS[row.target], 2))
        for value, matrix in [
            (row.index_6, correlation),
            (row.index_7, function),
            (row.index_8, partners),
        ]:
            top = np.quantile(
                matrix.to_numpy()[np.triu_indices(len(matrix), 1)], 0.95, method="lower"
            )
            assert value == pytest.approx(np.mean([matrix.at[pair] > top for pair in common]))
    assert found.pairs["index_5"].mean() == pytest.approx(1, abs=0.1)  # the targets are random
    assert found.scores.at["near", "index_4"] == pytest.approx(
        -np.log10(stats.hypergeom.sf(2, 780, 3, 15))
    )
    table = found.to_pandas().set_index("list")
    assert table.index[0] == "near"
    assert table["normalised_score"]["far"] == pytest.approx(
        (found.scores / found.scores.max()).loc["far"].sum()
    )


def test_indices_without_data_are_skipped():
    found = gn.rank_lists(LISTS, interactions=INTERACTIONS, indices=[2, 6])
    assert list(found.scores) == ["index_2"]
    assert found.skipped == {6: "it needs --regulation and --expression"}
    assert found.to_pandas()["ranking_score"].tolist() == [1, 2]
