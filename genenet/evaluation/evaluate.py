"""Evaluation of all pairs, and the way in to that of a network."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from genenet._utils.arrays import Floats, key_pairs, text_index
from genenet.data.given_genes import Genes, gene_list
from genenet.data.network import Network, node_words
from genenet.engine.pair_scores import PairScores
from genenet.engine.tally import Tally
from genenet.evaluation.accuracy import Evaluation, cautions
from genenet.evaluation.baselines import baselines
from genenet.evaluation.curve import Curve
from genenet.evaluation.holdout import FairTest
from genenet.evaluation.network_accuracy import evaluate_network
from genenet.evaluation.universe import Universe
from genenet.options.arguments import as_list
from genenet.options.declaration import declared
from genenet.options.given import GivenOptions
from genenet.options.steps import REGULATORS, SEED, THREADS


@declared((REGULATORS, SEED, THREADS))
def evaluate(
    scores: PairScores | Network,
    reference: Network,
    *,
    universe: Genes | None = None,
    regulators: bool = False,
    ignore: Network | None = None,
    cutoffs: Iterable[float] = (),
    seed: int = 0,
    threads: int | None = None,
) -> Evaluation:
    """Measure all pairs, or a network, against a reference. The figures are exact.

    The universe is every pair of genes that are both scored and both in the reference. If the
    scores were made from the reference itself, a fifth of its edges is held out, by `seed`.

    Parameters
    ----------
    scores
        The scores of all pairs, or a network.
    reference
        The pairs that count as true.
    universe
        Only these genes. A network that does not list its nodes is otherwise judged over all the
        genes of the reference.
    regulators
        Judge only the pairs that hold a gene of the reference's first column.
    ignore
        Pairs that count neither way, such as those that went into the scores.
    cutoffs
        Further points for the curve of all pairs.

    Returns
    -------
    Average precision, AUROC and the curve of PPV and recall, beside those of the baselines.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> evaluation = gn.evaluate(gn.project(toy.annotations), toy.reference)
    >>> evaluation.pairs
    2556
    >>> evaluation.average_precision > evaluation["degree"].average_precision
    True
    """
    if universe is None or isinstance(universe, pd.DataFrame):
        listed: pd.DataFrame | None = universe
    else:
        listed = pd.DataFrame(index=text_index(gene_list(universe).names))
    if isinstance(scores, Network):
        for_scores = GivenOptions(cutoffs=as_list(cutoffs), seed=seed or None)
        for_scores.refuse_unused("to a network: its curve has every weight, and nothing is random")
        evaluation = evaluate_network(scores, reference, listed, regulators, ignore)
        return replace(evaluation, words=node_words(scores.parameters))
    if listed is not None:
        scores = scores.select(listed.index)
    test = FairTest.of(scores, reference, regulators, seed)
    if ignore:
        test = replace(test, universe=test.universe.ignoring(ignore, test.scores.node_data))
    return evaluate_scores(test, threads=threads, marks=np.array(as_list(cutoffs), dtype=float))


def evaluate_scores(
    test: FairTest, *, threads: int | None = None, marks: Floats | None = None
) -> Evaluation:
    """The curve of all the pairs of a fair test, beside the baselines."""
    curve = score_curve(test.scores, test.universe, threads, marks)
    annotations = test.scores.annotations
    term_counts = annotations.gene_size_array if annotations else None
    return evaluation_of(test, (curve, *baselines(test.universe, term_counts)))


def evaluation_of(test: FairTest, curves: tuple[Curve, ...]) -> Evaluation:
    """The curves of a fair test, with what a reader should know of that test."""
    universe = test.universe
    return Evaluation(
        curves=curves,
        genes=len(universe.region.nodes),
        match=universe.match,
        notes=cautions(test.scores.annotations, universe.known, test.edges_held_out),
        words=node_words(test.scores.parameters),
    )


def score_curve(
    scores: PairScores, universe: Universe, threads: int | None = None, marks: Floats | None = None
) -> Curve:
    """Score the true pairs first; then one pass counts how many pairs reach each of their scores.

    `marks` adds further points to the curve.
    """
    threads = threads or scores.threads
    true_scores = scores.at(*key_pairs(universe.positives), threads)
    tally = Tally.of(true_scores, marks)
    tally.add_region(scores, universe.region, threads)
    tally.remove(scores.at(*key_pairs(universe.excluded), threads))
    return Curve.of(scores.name, true_scores, universe.pairs, tally)
