"""A scorer's figures with each gene left out in turn, together with all its pairs.

Pairs are counted in bands of score, so one pass serves every gene. The bands treat the pairs
within them as tied. That shifts all of a scorer's figures a little, and alike, so only their spread
is used: the figures that are reported are the exact ones.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genenet._utils.arrays import Floats, Ints, key_degrees, key_pairs, ratio
from genenet._utils.threads import run, slices
from genenet.engine.gene_tally import Bands, tally_by_gene
from genenet.engine.pair_scores import PairScores, Region
from genenet.engine.tally import Tally
from genenet.evaluation.baselines import product_curve, products
from genenet.evaluation.curve import Curve
from genenet.evaluation.universe import Universe

GENES_AT_ONCE = 1024  # their counts stay in the cache through NumPy's temporaries


@dataclass(frozen=True, eq=False)
class LeftOut:
    """The exact curve, and a table of its figures without each gene of the universe."""

    curve: Curve
    figures: pd.DataFrame


def of_scores(scores: PairScores, universe: Universe, tops: Mapping[str, int]) -> LeftOut:
    """`tops` names the numbers of best pairs whose PPV is wanted."""
    true_scores = scores.at(*key_pairs(universe.positives))
    excluded_scores = scores.at(*key_pairs(universe.excluded))
    tally = Tally.of(true_scores)
    bands = Bands(true_scores)
    pairs = tally_by_gene(scores, universe.region, tally, bands, scores.threads)
    tally.remove(excluded_scores)
    curve = Curve.of(scores.name, true_scores, universe.pairs, tally)
    return LeftOut(curve, _left_out(pairs, true_scores, excluded_scores, bands, universe, tops))


def of_baseline(name: str, values: Ints, universe: Universe, tops: Mapping[str, int]) -> LeftOut:
    """The same for the baseline that scores a pair by the product of its genes' values."""
    true_scores = products(values, universe.positives)
    bands = Bands(true_scores)
    pairs = _products_by_gene(values, universe.region, bands)
    excluded_scores = products(values, universe.excluded)
    figures = _left_out(pairs, true_scores, excluded_scores, bands, universe, tops)
    return LeftOut(product_curve(name, values, universe), figures)


def _products_by_gene(values: Ints, region: Region, bands: Bands) -> Ints:
    """Genes by bands. Genes of one value have the same counts, so each value is counted once."""
    counts = np.zeros((len(values), bands.count), np.int64)
    partners_of_queries = region.nodes if region.among_queries else region.targets
    sides = ((region.queries, partners_of_queries), (region.targets, region.queries))
    for genes, partners in sides:
        partner_values, times = np.unique(values[partners].astype(float), return_counts=True)
        own_values, value_of_gene = np.unique(values[genes], return_inverse=True)
        by_value = np.zeros((len(own_values), bands.count), np.int64)
        for row, value in enumerate(own_values):
            by_value[row] = np.bincount(bands.of(value * partner_values), times, bands.count)
        counts[genes] = by_value[value_of_gene]
    if region.among_queries:  # no gene is its own partner
        counts[region.queries, bands.of(values[region.queries].astype(float) ** 2)] -= 1
    return counts


def _left_out(
    pairs: Ints,
    true_scores: Floats,
    excluded_scores: Floats,
    bands: Bands,
    universe: Universe,
    tops: Mapping[str, int],
) -> pd.DataFrame:
    """A row of figures for each gene. `pairs` has the scored pairs of the region, by band."""
    size, genes = universe.size, universe.region.nodes
    pairs = pairs - bands.by_gene(*key_pairs(universe.excluded), excluded_scores, size)
    judged = universe.region.partner_counts(size) - key_degrees(universe.excluded, size)
    pairs[:, 0] = judged - pairs[:, 1:].sum(axis=1)
    true = bands.by_gene(*key_pairs(universe.positives), true_scores, size)

    # From here on the best band is first. Every pair was counted at both its ends.
    pairs, true = pairs[genes, ::-1], true[genes, ::-1]
    all_pairs, all_true = pairs.sum(axis=0) / 2, true.sum(axis=0) / 2

    def without(part: slice) -> pd.DataFrame:
        return _figures(all_pairs - pairs[part], all_true - true[part], tops)

    return pd.concat(run(without, slices(len(genes), GENES_AT_ONCE)), ignore_index=True)


def _figures(pairs: Floats, true: Floats, tops: Mapping[str, int]) -> pd.DataFrame:
    """The figures of `Curve` for many curves at once: each is a row of counts by band."""
    calls = pairs.cumsum(axis=1)
    found = true.cumsum(axis=1)
    positives = found[:, -1]
    negatives = calls[:, -1] - positives
    false_below = negatives[:, None] - (calls - found)
    wins = (true * (false_below + (pairs - true) / 2)).sum(axis=1)
    figures = {
        "average_precision": ratio((true * ratio(found, calls)).sum(axis=1), positives),
        "auroc": ratio(wins, positives * negatives),
        "best_f": ratio(2 * found, calls + positives[:, None]).max(axis=1),
    }
    band_ppv = ratio(true, pairs)
    for name, top in tops.items():
        called = np.clip(top - (calls - pairs), 0, pairs)
        figures[name] = ratio((called * band_ppv).sum(axis=1), called.sum(axis=1))
    return pd.DataFrame(figures)
