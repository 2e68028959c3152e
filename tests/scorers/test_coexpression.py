from itertools import combinations

import made
import numpy as np
import pytest

import genenet as gn
from genenet.engine import correlation


def data(missing):
    table = made.expression([f"g{at:02}" for at in range(50)], samples=30, size=5)
    return table.mask(np.random.default_rng(1).random(table.shape) < 0.1 * missing)


def basis(z, i, order, knots):
    """De Boor's recursion."""
    if order == 1:
        return (knots[i] <= z) & (z < knots[i + 1])
    left, right = knots[i + order - 1] - knots[i], knots[i + order] - knots[i + 1]
    rising = (z - knots[i]) / left * basis(z, i, order - 1, knots) if left else 0
    return rising + (
        (knots[i + order] - z) / right * basis(z, i + 1, order - 1, knots) if right else 0
    )


def brute_clr(values):
    knots = [0, 0, *range(9), 8, 8]
    scaled = [(x - np.nanmin(x)) / (np.nanmax(x) - np.nanmin(x)) * (8 - 1e-12) for x in values]
    weights = [np.array([basis(z, i, 3, knots) for i in range(10)]) for z in scaled]
    information = np.full((len(values),) * 2, np.nan)
    for a, b in combinations(range(len(values)), 2):
        both = ~np.isnan(values[a] + values[b])
        joint = weights[a][:, both] @ weights[b][:, both].T / both.sum()
        apart = np.outer(joint.sum(axis=1), joint.sum(axis=0))
        information[a, b] = information[b, a] = joint[joint > 0] @ np.log2(
            joint[joint > 0] / apart[joint > 0]
        )
    z = (information - np.nanmean(information, axis=0)) / np.nanstd(information, axis=0, ddof=1)
    return np.nan_to_num(np.hypot(np.maximum(z, 0), np.maximum(z.T, 0)))


@pytest.mark.parametrize("missing", [False, True])
@pytest.mark.parametrize("method", ["clr", "pearson", "spearman"])
def test_against_brute_force(method, missing, monkeypatch):
    table = data(missing)
    expected = {
        "clr": lambda: brute_clr(table.to_numpy()),
        "pearson": lambda: table.T.corr().clip(0) - np.eye(50),
        "spearman": lambda: table.T.rank().corr().clip(0) - np.eye(50),
    }[method]()
    scores = gn.coexpress(table, method)
    matrix = scores.block().to_numpy()
    np.testing.assert_allclose(matrix, expected, atol=2e-5)
    monkeypatch.setattr(correlation, "KEPT_BYTES", 0)
    monkeypatch.setattr(correlation.MutualInformationSource, "side", 3)
    again = gn.coexpress(table.iloc[::-1], method)
    assert (again.block().to_numpy() == matrix).all()
    assert (again.at(*np.indices(matrix.shape).reshape(2, -1)) == matrix.ravel()).all()


def test_constant_rows_are_named():
    table = data(False)
    table.loc["g03"] = 1.0
    scores = gn.coexpress(table, "pearson", absolute=True)
    assert scores.account.dropped == {"constant (g03)": 1}
    assert scores.pairs(["g00"], ["g49"])[0] == pytest.approx(
        abs(table.T.corr().loc["g00", "g49"]), abs=1e-6
    )
