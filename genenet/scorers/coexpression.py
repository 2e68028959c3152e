"""Co-expression as pair scores."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from genenet._utils.arrays import Floats, Mask
from genenet.data.account import Account
from genenet.data.expression import Expression, as_expression, drop_genes, row_batches
from genenet.engine.clr import ClrSource
from genenet.engine.correlation import CorrelationSource, unit_profiles
from genenet.engine.coverage import LEAST_SAMPLES, CoverageSource
from genenet.engine.exact_sums import Singles
from genenet.engine.histograms import places_in_range
from genenet.engine.mutual_information import MutualInformationSource
from genenet.engine.pair_scores import PairScores, Region
from genenet.engine.source import Source
from genenet.errors import InputError, OptionError, check_counts, examples, unknown

METHODS = ("clr", "pearson", "spearman", "mutual-information")
CORRELATIONS = ("pearson", "spearman")
BINS, ORDER = 10, 3  # as in the CLR paper
MOST_BINS = 50  # the work for a pair grows with the square of the bins
LEAST_GENES = 3  # a deviation among a gene's partners needs two of them
NOTE_ON_COUNTS = (
    "The values look like raw counts, and were used as given. Genes then rise and fall together "
    "with each sample's sequencing depth: scale the samples to one total and take logarithms first."
)


def coexpress(
    expression: Expression | pd.DataFrame,
    method: str = "clr",
    *,
    absolute: bool = False,
    bins: int = BINS,
    order: int = ORDER,
    threads: int | None = None,
) -> PairScores:
    """Score pairs of genes by how alike their expression is across samples.

    Genes that are constant, or have fewer than three values, are dropped and named. A pair with
    missing values is scored on the samples that both genes have, and counts for less the fewer
    those are, so that it cannot outrank a complete pair by chance.

    Parameters
    ----------
    expression
        From `read_expression`, or a frame with a row per gene and a column per sample.
    method
        `clr`, `mutual-information`, `pearson` or `spearman`. Spearman ranks each gene once, over
        all of its own values.
    absolute
        For `pearson` and `spearman`: count negative correlation too. Otherwise such a pair is no
        edge.
    bins, order
        For `clr` and `mutual-information`: the number of bins over each gene's range, and the
        order of the B-splines, which is the number of bins that share one value.
    threads
        How many threads compute the scores. The result does not depend on it.

    Returns
    -------
    PairScores
        Computed only when asked for: pass them to `threshold` or `build`. Their `account` names
        the dropped genes, and their `notes` say how missing values were treated, and whether
        the values look like raw counts, which should be normalised first.

    Notes
    -----
    Mutual information (MI) is in bits, from B-spline bin weights [1]_. CLR [2]_ is
    ``sqrt(z_i**2 + z_j**2)``, where ``z_i = max(0, (MI_ij - mean_i) / sd_i)``, with the mean and
    deviation of gene i's MI with all other genes.

    A pair that shares m of n samples has the coverage ``w = (m - 1) / (n - 1)``, and is no edge
    if m is below 3. A correlation r becomes ``w * r``. MI becomes ``w * MI - (1 - w) * C``, where C
    is the MI expected by chance on n samples. CLR starts from that MI, weights the means and
    deviations by w, and is itself multiplied by w.

    References
    ----------
    .. [1] Daub et al. (2004) Estimating mutual information using B-spline functions.
       BMC Bioinformatics 5:118.
    .. [2] Faith et al. (2007) Large-scale mapping and validation of Escherichia coli
       transcriptional regulation from a compendium of expression profiles. PLoS Biology 5:e8.

    Examples
    --------
    B and C both rise in step with A, but C was measured in only three of the five samples.

    >>> table = pd.DataFrame(
    ...     [[1, 2, 3, 4, 5], [2, 4, 6, 8, 10], [1, 2, 3, None, None]], index=["A", "B", "C"]
    ... )
    >>> scores = coexpress(table, "pearson")
    >>> scores.pairs(["A", "A"], ["B", "C"]).round(3).tolist()
    [1.0, 0.5]
    """
    parameters = {"scorer": method, **_settings(method, absolute, bins, order)}
    data = as_expression(expression)
    varies, account = _varying_genes(data)
    notes = []

    # A sample without any value is not a gap in one gene, and must not lower every score.
    empty = np.asarray(np.isnan(data.values)[varies].all(axis=0))
    if empty.any():
        notes.append(f"Samples with no values were left out: {examples(data.samples[empty], 3)}.")
    if _are_raw_counts(data.values):
        notes.append(NOTE_ON_COUNTS)
    values = _prepared(data.values, varies, ~empty, method)
    if np.isnan(values).any():
        parameters["missing_values"] = "weighted by coverage"
        notes.append(_sentence_on_gaps(method, samples=values.shape[1]))

    make_source = partial(_source, method=method, absolute=absolute, bins=bins, order=order)
    scores = PairScores(
        data.gene_data[varies],
        make_source(values),
        Region.among(np.arange(len(values))),
        method,
        parameters,
        threads=threads,
        notes=tuple(notes),
        account=account,
    )
    return replace(scores, shuffled=partial(_on_shuffled, scores, values, make_source))


def _on_shuffled(
    scores: PairScores, values: Singles, make_source: Callable[[Singles], Source], seed: int
) -> PairScores:
    """The scores after each gene's values are shuffled among the samples that it has."""
    random = np.random.default_rng(seed)
    shuffled = values.copy()
    for row in shuffled:
        measured = ~np.isnan(row)
        row[measured] = random.permutation(row[measured])
    return replace(scores, source=make_source(shuffled))


def _settings(method: str, absolute: bool, bins: int, order: int) -> dict[str, Any]:
    """The options that act on this method. Any other must be at its default."""
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    if method in CORRELATIONS:
        for name, value, default in (("bins", bins, BINS), ("order", order, ORDER)):
            if value != default:
                raise OptionError(
                    f"`{name}=` is for clr and mutual-information; {method} uses no bins."
                )
        return {"absolute": bool(absolute)}

    if absolute:
        raise OptionError(
            f"`absolute=True` is for pearson and spearman; {method} has no sign, "
            "and already counts negative correlation."
        )
    check_counts(2, bins=bins)
    check_counts(order=order)
    if bins > MOST_BINS:
        raise OptionError(f"`bins=` can be up to {MOST_BINS}, not {bins}.")
    if order > bins:
        raise OptionError(f"`order=` cannot exceed the number of bins, {bins}.")
    return {"bins": bins, "order": order}


def _varying_genes(data: Expression) -> tuple[Mask, Account]:
    """Which genes can be scored, and an account that names the others."""
    counts = (~np.isnan(data.values)).sum(axis=1)
    too_few = counts < LEAST_SAMPLES
    constant = np.fmin.reduce(data.values, axis=1) == np.fmax.reduce(data.values, axis=1)
    account = data.account.copy()
    for unfit, reason in ((too_few, "fewer than three values"), (constant & ~too_few, "constant")):
        drop_genes(account, data.genes[unfit], reason)
    varies = ~too_few & ~constant
    if varies.sum() < LEAST_GENES:
        raise InputError(f"Co-expression needs three genes or more that vary, in {account}")
    return varies, account


def _are_raw_counts(values: Floats) -> bool:
    """Whether all values are whole numbers from 0 up, and more than just calls of 0 or 1."""
    if np.fmin.reduce(values, axis=None) < 0 or np.fmax.reduce(values, axis=None) <= 1:
        return False
    return not any((values[rows] > np.floor(values[rows])).any() for rows in row_batches(values))


def _prepared(values: Floats, genes: Mask, samples: Mask, method: str) -> Singles:
    """The chosen genes and samples as the method's source takes them, in half of the memory."""
    rows = np.flatnonzero(genes)
    prepared = np.empty((len(rows), samples.sum()), np.float32)
    for batch in row_batches(prepared):
        part = np.ascontiguousarray(values[rows[batch]].compress(samples, axis=1))
        if method == "spearman":
            part = pd.DataFrame(part).rank(axis=1).to_numpy()
        prepared[batch] = unit_profiles(part) if method in CORRELATIONS else places_in_range(part)
    return prepared


def _source(values: Singles, method: str, absolute: bool, bins: int, order: int) -> Source:
    if method in CORRELATIONS:
        return CorrelationSource(values, absolute)
    information = MutualInformationSource(values, bins, order)
    if method == "mutual-information":
        return information
    return ClrSource(information, CoverageSource(~np.isnan(values)))


def _sentence_on_gaps(method: str, samples: int) -> str:
    """How missing values were treated, for a methods paragraph."""
    factor = f"w = (m - 1)/{samples - 1}"
    if method in CORRELATIONS:
        rule = f"its correlation was multiplied by {factor}"
    else:
        rule = (
            f"its mutual information was multiplied by {factor} and reduced by (1 - w) times "
            "that expected by chance"
        )
    if method == "clr":
        rule += ", with CLR backgrounds weighted by w and CLR scores multiplied by w"
    return (
        f"Because some values were missing, each pair was scored on the m of {samples} samples "
        f"that both genes had (at least three), and {rule}."
    )
