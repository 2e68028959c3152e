"""One contract for every scorer."""

import brute
import made
import numpy as np
import pytest

import genenet as gn

TABLE = gn.list_scorers().query("family != 'plug-in'")
SEMANTIC = set(TABLE.query("family == 'semantic'")["name"])
CASES = [
    (n, c) for n in TABLE["name"] for c in (("bma", "max", "average") if n in SEMANTIC else [None])
]


@pytest.mark.parametrize(("name", "combine"), CASES)
def test_scorer(name, combine, request):
    annotations, parents = made.random_ontology()
    options = {"combine": combine} if combine else {}
    scores = gn.project(annotations, name, **options)
    matrix = scores.block().to_numpy()
    np.testing.assert_allclose(
        matrix, brute.scores(annotations, parents, name, combine or "bma"), rtol=1e-9, atol=1e-11
    )
    assert (matrix == matrix.T).all()
    assert matrix.max() <= gn.get_scorer(name).maximum + 1e-12
    first, second = np.indices(matrix.shape).reshape(2, -1)
    assert (scores.at(first, second) == matrix.ravel()).all()

    network = made.edges_of(gn.threshold(scores, top_k=3, threads=1))
    request.getfixturevalue("small_blocks")
    rows = annotations.to_pandas(direct=True).sample(frac=1, random_state=0)
    again = gn.project(
        gn.Annotations.from_pandas(rows, ontology=annotations.ontology), name, **options
    )
    assert (again.block().to_numpy() == matrix).all()
    assert made.edges_of(gn.threshold(again, top_k=3, threads=3)) == network

    some = list(annotations.genes[::3])
    chosen = gn.project(annotations, name, genes=some, **options)
    assert (chosen.block().to_numpy() == matrix[::3, ::3]).all()


@pytest.mark.parametrize("name", ["oscal", "glass", "resnik"])
def test_least_overlap(name):
    annotations, _ = made.random_ontology()
    shared = gn.project(annotations, "count").block()
    expected = gn.project(annotations, name).block().where(shared >= 6, 0)
    scores = gn.project(annotations, name, min_overlap=6)
    assert scores.block().equals(expected)
    assert len(gn.threshold(scores, cutoff=0)) == (expected.to_numpy() > 0).sum() // 2
