"""Fitting models with scikit-learn, and turning them into plain data."""

import warnings
from dataclasses import replace
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np

from genenet._utils.arrays import Array, Floats, Ints, Mask
from genenet.errors import GenenetError
from genenet.learning.model import DEPTH, LEAVES, SPLITS, Model

LEARNERS = ("logistic", "trees", "both")
TREES = 60

# Both learners are held back, since the pairs of one gene are far from independent.
LOGISTIC_INVERSE_PENALTY = 0.1
LEAF_PENALTY = 10.0
FEATURE_SHARE_PER_SPLIT = 0.3
FEWEST_PER_LEAF = (5, 200)
"""A leaf holds at least a thousandth of the pairs, within these limits."""

FALSE_PER_TRUE = 20
"""For the trees, false pairs are weighted down until they outweigh the true ones no more."""

LEAST_RANGE = 1e-6
"""An input whose values lie closer together is constant, but for rounding."""

CHECKED_PAIRS = 1000
COPY_TOLERANCE = 1e-3
"""Copied trees must give these pairs the same log-odds, but for rounding the leaves to float32."""


class Sample(NamedTuple):
    """Training pairs. A pair's weight is the number of pairs that it stands for."""

    first: Ints
    second: Ints
    features: Array
    true: Mask
    weight: Floats

    def only(self, genes: Mask) -> "Sample":
        """The pairs between the marked genes."""
        rows = genes[self.first] & genes[self.second]
        parts: list[Array] = [part[..., rows] for part in self]
        return Sample(*parts)


def fit(
    sample: Sample, names: tuple[str, ...], learner: str, used: Mask, seed: int
) -> dict[str, Model]:
    """The models needed for `learner`, and that one, on the marked features."""
    from threadpoolctl import threadpool_limits

    models = {}
    # One thread each: fits then run side by side, repeat exactly, and survive a fork.
    with threadpool_limits(1, "openmp"):
        if learner != "trees":
            models["logistic"] = _logistic(sample, names, used)
        if learner != "logistic":
            models["trees"] = _trees(sample, names, used, seed)
    if learner == "both":
        models["both"] = _average(models["logistic"], models["trees"])
    return models


def _average(logistic: Model, trees: Model) -> Model:
    """The model whose log-odds are the mean of the two models'."""
    return replace(
        trees,
        learner="both",
        intercept=(logistic.intercept + trees.intercept) / 2,
        linear=logistic.linear / 2,
        leaves=trees.leaves / 2,
    )


def _blank_model(names: tuple[str, ...], learner: str, trees: int) -> Model:
    """A model of zeros, to be filled in."""
    return Model(
        features=names,
        learner=learner,
        intercept=0.0,
        linear=np.zeros((2, len(names))),
        columns=np.zeros((trees, SPLITS), np.uint32),
        thresholds=np.zeros((trees, SPLITS), np.float32),
        leaves=np.zeros((trees, LEAVES), np.float32),
    )


def _logistic(sample: Sample, names: tuple[str, ...], used: Mask) -> Model:
    from sklearn.linear_model import LogisticRegression

    logs = np.log1p(np.maximum(sample.features, 0))
    is_missing = sample.features < 0
    inputs = np.concatenate([logs, is_missing])
    spread = inputs.std(axis=1)
    varying = np.tile(used, 2) & (np.ptp(inputs, axis=1) > LEAST_RANGE)
    model = _blank_model(names, "logistic", trees=0)
    if not varying.any():
        return model

    # On one scale, the penalty treats all inputs alike.
    scaled = inputs[varying] / spread[varying, None]
    learner = LogisticRegression(C=LOGISTIC_INVERSE_PENALTY, solver="newton-cholesky")
    learner.fit(scaled.T.astype(float), sample.true, sample.weight)
    weights = np.zeros(len(inputs))
    weights[varying] = learner.coef_[0] / spread[varying]
    return replace(model, intercept=float(learner.intercept_[0]), linear=weights.reshape(2, -1))


def _trees(sample: Sample, names: tuple[str, ...], used: Mask, seed: int) -> Model:
    from sklearn.ensemble import HistGradientBoostingClassifier

    # True pairs are rare, and Newton steps from a tiny base rate overshoot. So false pairs are
    # weighted down for the fit. That divides all odds by one factor, which the intercept restores.
    base_odds = sample.weight[sample.true].sum() / sample.weight[~sample.true].sum()
    false_weight = min(base_odds * FALSE_PER_TRUE, 1)
    weights = sample.weight * np.where(sample.true, 1, false_weight)
    learner = HistGradientBoostingClassifier(
        max_iter=TREES,
        max_depth=DEPTH,
        min_samples_leaf=int(np.clip(len(sample.true) // 1000, *FEWEST_PER_LEAF)),
        l2_regularization=LEAF_PENALTY,
        max_features=FEATURE_SHARE_PER_SPLIT,
        early_stopping=False,
        random_state=seed,
    )
    used_features = np.flatnonzero(used)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # joblib's about counting cores
        learner.fit(sample.features[used_features].T, sample.true, weights)

    model = _copy_trees(learner, names, used_features, sample.features[:, :CHECKED_PAIRS])
    return replace(model, intercept=model.intercept + float(np.log(false_weight)))


def _copy_trees(
    learner: Any, names: tuple[str, ...], used_features: Ints, trial_features: Array
) -> Model:
    """The fitted trees as a model.

    scikit-learn has no public way to its trees, and any release may store them differently. So the
    copy is used only if it predicts what scikit-learn does.
    """
    expected = learner.decision_function(trial_features[used_features].T)
    model = _blank_model(names, "trees", TREES)
    try:
        for tree, (predictor,) in enumerate(learner._predictors):
            _copy_tree(predictor.nodes, used_features, model, tree)
        model = replace(model, intercept=float(learner._baseline_prediction.item()))
        np.testing.assert_allclose(model.log_odds(trial_features), expected, atol=COPY_TOLERANCE)
    except (AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise GenenetError(
            f"genenet cannot read the trees of scikit-learn {version('scikit-learn')}. Install an "
            "earlier version of it."
        ) from error
    return model


def _copy_tree(nodes: Any, used_features: Ints, model: Model, tree: int) -> None:
    """Copy scikit-learn's nodes into a complete tree. An early leaf fills all below it."""

    def copy(node: Any, place: int) -> None:
        if place >= SPLITS:
            model.leaves[tree, place - SPLITS] = node["value"]
            return
        left = right = node
        if not node["is_leaf"]:
            model.columns[tree, place] = used_features[node["feature_idx"]]
            model.thresholds[tree, place] = _float32_at_most(node["num_threshold"])
            left = nodes[node["left"]]
            right = nodes[node["right"]]
        copy(left, 2 * place + 1)
        copy(right, 2 * place + 2)

    copy(nodes[0], 0)


def _float32_at_most(threshold: float) -> np.float32:
    """Rounded down, a threshold parts float32 features exactly as it did before."""
    nearest = np.float32(min(threshold, float(np.finfo(np.float32).max)))
    if float(nearest) > threshold:
        return np.float32(np.nextafter(nearest, np.float32(-np.inf)))
    return nearest
