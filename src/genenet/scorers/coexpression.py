"""Co-expression as pair scores."""

import numpy as np
import pandas as pd

from genenet.arrays import Floats
from genenet.engine.correlation import (
    LEAST_SAMPLES,
    ClrSource,
    CorrelationSource,
    MutualInformationSource,
)
from genenet.engine.scores import PairScores, Region
from genenet.engine.source import Source
from genenet.errors import InputError, OptionError, check_counts, unknown
from genenet.expression import Expression, as_expression

METHODS = ("clr", "pearson", "spearman", "mutual-information")


def coexpress(
    expression: Expression | pd.DataFrame,
    method: str = "clr",
    *,
    absolute: bool = False,
    bins: int = 10,
    order: int = 3,
    threads: int | None = None,
) -> PairScores:
    """Score pairs of genes by co-expression, over the samples that both have.

    Genes that are constant, or have fewer than three values, are dropped and counted.

    Parameters
    ----------
    method
        `clr` (on B-spline mutual information), `pearson`, `spearman` or `mutual-information`.
        Spearman ranks each gene once, over all of its own values.
    absolute
        Count negative correlation too. Otherwise such a pair is no edge.
    bins, order
        Of the B-splines.
    """
    check_counts(2, bins=bins)
    check_counts(order=order)
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    if order > bins or bins > 50:
        raise OptionError("There can be up to 50 bins, and the order cannot exceed their number.")
    data = as_expression(expression)
    data = data.without(
        (~np.isnan(data.values)).sum(axis=1) < LEAST_SAMPLES, "fewer than three values"
    )
    data = data.without(
        np.nanmin(data.values, axis=1) == np.nanmax(data.values, axis=1), "constant"
    )
    if len(data.genes) < 3:
        raise InputError(f"Co-expression needs three genes or more that vary, in {data.account}")
    source: Source
    if method in ("pearson", "spearman"):
        values = (
            data.values
            if method == "pearson"
            else pd.DataFrame(data.values).rank(axis=1).to_numpy()
        )
        source, settings = CorrelationSource(values, absolute), {"absolute": int(absolute)}
    else:
        source = MutualInformationSource(spline_weights(data.values, bins, order))
        source = ClrSource(source, len(data.genes)) if method == "clr" else source
        settings = {"bins": bins, "order": order}
    region, facts = Region.among(np.arange(len(data.genes))), {"scorer": method, **settings}
    return PairScores(
        data.gene_data, source, region, method, facts, threads=threads, account=data.account
    )


def spline_weights(values: Floats, bins: int, order: int) -> Floats:
    """Genes by bins by samples: each value shared among bins, on its gene's own range."""
    from scipy.interpolate import BSpline

    low, high = np.nanmin(values, axis=1, keepdims=True), np.nanmax(values, axis=1, keepdims=True)
    top = bins - order + 1
    knots = np.clip(np.arange(bins + order) - order + 1, 0, top).astype(float)
    scaled = np.nan_to_num((values - low) / (high - low)) * top
    weights: Floats = BSpline(knots, np.eye(bins), order - 1)(scaled) * ~np.isnan(values)[..., None]
    return weights.transpose(0, 2, 1)
