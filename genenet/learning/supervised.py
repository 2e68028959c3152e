"""Learning a combined score on two thirds of the genes, and judging it on the others."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from genenet._utils.arrays import Array, Floats, Ints, key_degrees, positions, take_or
from genenet._utils.threads import run
from genenet.data.exposure import Exposure
from genenet.data.network import Network
from genenet.engine.pair_scores import PairScores, Region
from genenet.errors import InputError
from genenet.evaluation.accuracy import MAY_BE_COPIED, Evaluation, cautions
from genenet.evaluation.baselines import baselines
from genenet.evaluation.circularity import sets_are_reference
from genenet.evaluation.curve import Curve
from genenet.evaluation.holdout import (
    HELD_SHARE_FOR_LEARNING,
    HoldOut,
    PlacedScores,
    hold_out,
    renumber,
)
from genenet.evaluation.universe import Universe, gene_folds
from genenet.learning.calibration import BAND_MARKS, calibration_table
from genenet.learning.features import Function, Vectors
from genenet.learning.learners import fit
from genenet.learning.model import Model
from genenet.learning.partner_counts import TermEffects, learn_effects
from genenet.learning.training import (
    INNER_FOLDS,
    choose_learner,
    draw_sample,
    feature_curves,
    odds_of,
)

OUTER_FOLDS = 3  # one of which is held out
LEAST_TRAINING_PAIRS = 20
# A source that shares more of its links than this with the reference gets a note.
NOTABLE_OVERLAP = 0.1
# The rows of metrics.tsv that are not sources.
RESERVED_ROWS = ("combined", "degree", "reference-degree")


class Learned(NamedTuple):
    """The parts of a `Combination` that learning gives."""

    scores: PairScores
    model: Model
    evaluation: Evaluation
    contributions: pd.DataFrame
    calibration: pd.DataFrame
    held_out: Universe
    inner_precision: Mapping[str, float]


def learn(
    vectors: Vectors, reference: Network, regulators: bool, seed: int, threads: int | None
) -> Learned:
    """Learn the probability that the reference has a pair."""
    genes = vectors.genes.index
    all_pairs = Region.among(np.arange(len(genes)))
    universe = Universe.of(vectors.genes, all_pairs, reference, regulators=regulators)

    # A source that repeats the reference keeps only the edges that will not count as true.
    sources = {column: _placed(vectors, column) for column in vectors.scores}
    outcome = hold_out(sources, genes, universe.known, HELD_SHARE_FOR_LEARNING, seed)
    for column in vectors.scores:
        if column in outcome.blind:
            vectors = vectors.with_scores(column, outcome.blind[column])
        else:
            _refuse_same_sets(vectors, column, universe)
    if outcome.blind:
        universe = universe.without(outcome.set_aside)

    # One deal of the genes gives both the held-out third and the inner folds of the others.
    outer_fold, inner_fold = np.divmod(
        gene_folds(genes, OUTER_FOLDS * INNER_FOLDS, seed), INNER_FOLDS
    )
    training = universe.only(outer_fold != 0)
    testing = universe.only(outer_fold == 0)
    _refuse_too_little(training, testing)

    vectors, effects = _learn_partner_counts(vectors, training, inner_fold)
    sample = draw_sample(vectors, training, seed, threads)
    choice = choose_learner(vectors, sample, training, inner_fold, seed, threads)
    feature_groups = np.array(vectors.feature_groups)
    groups = list(dict.fromkeys(vectors.feature_groups))
    left_out = groups if len(groups) > 1 else []

    def fit_without(group: str | None) -> Model:
        used = np.array([own != group for own in feature_groups])
        return fit(sample, vectors.feature_names, choice.learner, used, seed)[choice.learner]

    model, *reduced_models = run(fit_without, [None, *left_out], threads, "learning")
    model = replace(model, calibration=choice.calibration, scorers=vectors.scorers, effects=effects)
    vectors = vectors.with_effects(effects)

    reported: dict[str, Function] = {"combined": model.probability}
    for row, column in enumerate(vectors.scores):
        name = f"{column} (source)" if column in RESERVED_ROWS else column
        reported[name] = partial(_feature, row)
    reduced = {
        f"without {group}": odds_of(reduced_model)
        for group, reduced_model in zip(left_out, reduced_models, strict=True)
    }
    curves = feature_curves(vectors, testing, reported | reduced, BAND_MARKS, threads)

    precision = np.array([curves[name].average_precision for name in reduced])
    contributions = pd.DataFrame({"source": left_out, "average_precision_without": precision})
    contributions["gain"] = curves["combined"].average_precision - precision

    exposure = Exposure(
        training_genes=positions(training.region.nodes, len(genes)) >= 0,
        reference_partners=(
            key_degrees(universe.known, len(genes)) if len(universe.excluded) else None
        ),
    )
    scores = vectors.combined(
        vectors.features(), model.probability, "calibrated probability", threads, exposure
    )
    return Learned(
        scores=replace(scores, parameters={**scores.parameters, "learner": choice.learner}),
        model=model,
        evaluation=_evaluation([curves[name] for name in reported], vectors, testing, outcome),
        contributions=contributions,
        calibration=calibration_table(curves["combined"]),
        held_out=testing,
        inner_precision=choice.precision,
    )


def _learn_partner_counts(
    vectors: Vectors, training: Universe, fold_of_gene: Ints
) -> tuple[Vectors, dict[str, TermEffects]]:
    """The vectors with each gene's expected partners, from the pairs of training genes alone."""
    effects = {}
    expected = {}
    for group, (annotations, rows) in vectors.annotated.items():
        genes = training.region.nodes[rows[training.region.nodes] >= 0]
        effects[group], expected[group] = learn_effects(
            annotations, rows[genes], training.degrees[genes], fold_of_gene[genes]
        )
    return replace(vectors, expected_partners=expected), effects


def _placed(vectors: Vectors, column: str) -> PlacedScores:
    """A column's scores, with the rows of their input's genes among the genes of all sources."""
    scores = vectors.scores[column]
    row_of_node = positions(vectors.rows[column], len(scores.nodes))
    node_of_input_gene = scores.nodes.get_indexer(scores.input_genes)
    return PlacedScores(scores, take_or(row_of_node, node_of_input_gene, -1))


def _feature(row: int, features: Array) -> Floats:
    return np.asarray(features[row], dtype=float)


def _refuse_same_sets(vectors: Vectors, column: str, universe: Universe) -> None:
    """One pair cannot be taken out of a set, so such a source cannot be made to forget it."""
    annotations = vectors.scores[column].annotations
    known = renumber(universe.known, vectors.rows[column])
    if annotations and sets_are_reference(annotations, known[known >= 0]):
        raise InputError(
            f"The reference is exactly the pairs within the sets of {column}, so that source holds "
            "every answer. Leave it out, or use another reference."
        )


def _refuse_too_little(training: Universe, testing: Universe) -> None:
    if len(training.positives) < LEAST_TRAINING_PAIRS or not len(testing.positives):
        raise InputError(
            f"Too few positives to learn from: {len(training.positives)} reference pairs among the "
            f"training genes ({LEAST_TRAINING_PAIRS} are needed) and {len(testing.positives)} "
            "among the held-out ones. Use a larger reference, or none, to combine ranks."
        )
    if training.pairs == len(training.positives):
        raise InputError(
            "Every pair of these genes is in the reference, so there is nothing to learn."
        )


def _evaluation(
    curves: list[Curve], vectors: Vectors, testing: Universe, outcome: HoldOut
) -> Evaluation:
    """The curves on the held-out genes, with the baselines and the notes."""
    held_out_genes = len(testing.region.nodes)
    notes = [
        f"All figures are for pairs of the {held_out_genes:,} held-out genes, which training "
        "never saw."
    ]
    for scores in vectors.scores.values():
        notes += cautions(scores.annotations)
    for column, overlap in outcome.overlaps.items():
        if column in outcome.blind:
            notes.append(
                f"{column} repeats the reference. It was left half of the reference's edges; the "
                "score is the probability of being among the other half."
            )
        elif overlap.in_reference > NOTABLE_OVERLAP * overlap.links:
            notes.append(
                f"{overlap.in_reference:,} of the {overlap.links:,} links of {column} are in the "
                f"reference. {MAY_BE_COPIED}"
            )
    counts = [
        take_or(annotations.gene_size_array, rows, 0)
        for annotations, rows in vectors.annotated.values()
    ]
    total_terms = np.sum(counts, axis=0) if counts else None
    return Evaluation(
        (*curves, *baselines(testing, total_terms)),
        held_out_genes,
        testing.match,
        notes=tuple(dict.fromkeys(notes)),
    )
