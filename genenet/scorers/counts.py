"""The count scorers. Each ratio is one division of whole numbers, so equal values tie exactly.

Two genes with m <= n terms share d of them, out of `total`.
"""

from functools import partial

import numpy as np

from genenet._utils.arrays import Floats, ratio
from genenet.scorers.base import CountScorer
from genenet.scorers.oscal import oscal, oscal_base, poisson
from genenet.scorers.tails import binomial, hypergeometric

OSCAL_PAPER = "Liu et al. 2015, Sci Rep 5:10583"
GIRVAN_TALK = "Glass, Ott, Losert and Girvan, on the network structure of annotation data"
RECONSTRUCTION = "a reconstruction from the paper's text, not its published coefficients"


def kappa(d: Floats, m: Floats, n: Floats, total: float) -> Floats:
    """Cohen's (agreement - chance)/(1 - chance), with top and bottom multiplied by total^2."""
    return ratio(2 * (d * total - m * n), total * (m + n) - 2 * m * n)


def mutual_information(d: Floats, m: Floats, n: Floats, total: float) -> Floats:
    """Of the 2x2 table, in bits; 0 unless the genes share more than chance would give."""

    def cell(count: Floats, margins: Floats) -> Floats:
        return np.where(count > 0, count * np.log2(count * total / margins), 0)

    both = cell(d, m * n)
    only_first = cell(m - d, m * (total - n))
    only_second = cell(n - d, n * (total - m))
    neither = cell(total - m - n + d, (total - m) * (total - n))
    bits = (both + only_first + only_second + neither) / total
    return np.where(d * total > m * n, bits, 0)


def count(d: Floats, m: Floats, n: Floats, total: float) -> Floats:
    return d


def jaccard(d: Floats, m: Floats, n: Floats, total: float) -> Floats:
    return d / (m + n - d)


def dice(d: Floats, m: Floats, n: Floats, total: float) -> Floats:
    return 2 * d / (m + n)


def ochiai(d: Floats, m: Floats, n: Floats, total: float) -> Floats:
    return np.sqrt(d * d / (m * n))


def overlap(d: Floats, m: Floats, n: Floats, total: float) -> Floats:
    return d / m


def term_overlap(d: Floats, m: Floats, n: Floats, total: float) -> Floats:
    return d / (m * n)


_scorer = partial(CountScorer, needs_overlap=True)

COUNT_SCORERS = [
    _scorer("oscal", oscal, summary=f"OScal, {RECONSTRUCTION}", citation=OSCAL_PAPER),
    _scorer(
        "oscal-base",
        oscal_base,
        summary="OScal's base term; also a reconstruction",
        citation=OSCAL_PAPER,
    ),
    _scorer("poisson", poisson, summary="-log10 Poisson probability of d", citation=OSCAL_PAPER),
    _scorer(
        "hypergeometric", hypergeometric, summary="-log10 hypergeometric P(X >= d)", is_p_value=True
    ),
    _scorer("binomial", binomial, summary="-log10 binomial P(X >= d)", is_p_value=True),
    _scorer(
        "mutual-information", mutual_information, summary="of the 2x2 table, in bits", maximum=1
    ),
    _scorer("kappa", kappa, summary="Cohen's kappa of the 2x2 table", maximum=1),
    _scorer("count", count, summary="d, the number of shared terms"),
    _scorer("jaccard", jaccard, summary="d/(m + n - d)", maximum=1),
    _scorer("dice", dice, summary="2d/(m + n)", maximum=1),
    _scorer("ochiai", ochiai, summary="d/sqrt(mn), the cosine", maximum=1),
    _scorer("overlap", overlap, summary="d/min(m, n)", maximum=1),
    _scorer(
        "term-overlap",
        term_overlap,
        summary="d/(mn), the default for a network of terms",
        maximum=1,
        citation=GIRVAN_TALK,
    ),
]
