"""Several sources of evidence as one score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import pandas as pd

from genenet._utils.arrays import Array, Floats
from genenet.data.account import Account
from genenet.data.annotations import Annotations
from genenet.data.network import Network
from genenet.engine.pair_scores import PairScores
from genenet.errors import InputError, OptionError, examples
from genenet.evaluation.accuracy import Evaluation
from genenet.evaluation.circularity import fair_against
from genenet.evaluation.holdout import without_circular_evidence
from genenet.evaluation.universe import Universe
from genenet.learning.features import Vectors
from genenet.learning.model import Model
from genenet.learning.ranks import joint_rank, rank_scale
from genenet.learning.source_names import named_sources, names_in_model
from genenet.learning.source_scores import (
    Evidence,
    one_score,
    scores_of_version_1,
    scores_to_learn_from,
)
from genenet.learning.supervised import learn
from genenet.options.declaration import declared
from genenet.options.given import GivenOptions
from genenet.options.steps import REGULATORS, SEED, THREADS
from genenet.scorers.projection import project

MOST_COLUMNS_NAMED = 30  # in an error message


@dataclass(frozen=True, repr=False, eq=False)
class Combination:
    """The combined `scores`, and what a reference showed of them on held-out genes.

    Attributes
    ----------
    scores
        One score for each pair, to pass to `threshold`.
    model
        What was learned or applied, if anything.
    evaluation
        The row `combined`, each source's scores and the baselines, all on the same pairs.
    contributions
        The average precision lost by learning without each source.
    calibration
        The share of true pairs in each band of probability.
    held_out
        The pairs that the figures are for.
    inner_precision
        The average precision of each learner on inner folds of the training genes.
    sources, source_accounts
        The scores that went in, by the name of their column, and what became of their input.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> combination = gn.combine({"go": toy.annotations, "rna": toy.expression})
    >>> list(combination.sources)
    ['go', 'rna']
    """

    scores: PairScores
    model: Model | None = None
    evaluation: Evaluation | None = None
    contributions: pd.DataFrame | None = None
    calibration: pd.DataFrame | None = None
    held_out: Universe | None = None
    inner_precision: Mapping[str, float] = field(default_factory=dict)
    sources: Mapping[str, PairScores] = field(default_factory=dict)
    source_accounts: dict[str, Account] = field(default_factory=dict)

    @property
    def ontology_accounts(self) -> dict[str, Account]:
        """The account of each different ontology among the sources, by its role."""
        ontologies = dict.fromkeys(
            scores.annotations.ontology for scores in self.sources.values() if scores.annotations
        )
        accounts = {}
        for number, ontology in enumerate(filter(None, ontologies), 1):
            role = "ontology" if number == 1 else f"ontology {number}"
            accounts[role] = ontology.account
        return accounts

    @property
    def naming_annotations(self) -> Annotations | None:
        """The source to name communities after: the first with an ontology, or else with terms."""
        with_terms = [
            scores.annotations
            for scores in self.sources.values()
            if scores.annotations and not scores.annotations.partners
        ]
        with_ontology = [annotations for annotations in with_terms if annotations.ontology]
        return next(iter(with_ontology or with_terms), None)

    def to_pandas(self) -> pd.DataFrame:
        """The metrics on the held-out genes; empty if there was no reference."""
        return self.evaluation.metrics if self.evaluation else pd.DataFrame()

    def __repr__(self) -> str:
        precision = (
            f", held-out AP {self.evaluation.average_precision:.3g}" if self.evaluation else ""
        )
        return f"<Combination: {self.scores.parameters['score']}{precision}>"


@declared((REGULATORS, SEED, THREADS))
def combine(
    sources: Mapping[str, Evidence] | Sequence[Evidence] | Evidence,
    reference: Network | None = None,
    *,
    model: Model | None = None,
    regulators: bool = False,
    seed: int = 0,
    threads: int | None = None,
) -> Combination:
    """Join sources into one score for each pair. A gene that a source lacks is missing there.

    With a reference, a probability is learned on two thirds of the genes and judged on the others.
    With a saved `model`, that is applied. With neither, ranks are combined by Fisher's method.

    Parameters
    ----------
    sources
        By name, or in a list. A source is `PairScores`, or annotations, expression data or a
        network, for which suitable scorers are chosen.
    reference
        The pairs to learn from.
    model
        A model that was learned from sources with the same names and scorers.

    Returns
    -------
    The combined scores and, with a reference, the model and its figures.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> gn.combine({"go": toy.annotations, "rna": toy.expression})
    <Combination: joint rank>
    """
    if reference is not None and model is not None:
        raise OptionError("Give a reference to learn from or a model to apply, not both.")
    sources = named_sources(sources)
    if model:
        known_as = names_in_model(model, {name: _account_of(one) for name, one in sources.items()})
        sources = {known_as[name]: evidence for name, evidence in sources.items()}
    if reference:
        sources = {name: _fair(evidence, reference) for name, evidence in sources.items()}
    else:
        for_learning = GivenOptions(regulators=regulators or None, seed=seed or None)
        for_learning.refuse_unused("without a reference to learn from")
    if reference:
        vectors = Vectors.of(sources, scores_to_learn_from)
        combination = Combination(**learn(vectors, reference, regulators, seed, threads)._asdict())
    elif model:
        choose = scores_of_version_1 if model.version == 1 else scores_to_learn_from
        vectors = Vectors.of(sources, choose).with_effects(model.effects)
        combination = _apply(vectors, model, threads)
    else:
        vectors = Vectors.of(sources, one_score)
        combination = _by_rank(vectors, threads)
    first, *others = sources.values()
    if not others and isinstance(first, Annotations) and first.genes.equals(vectors.genes.index):
        combination = replace(combination, scores=_as_in_build(combination.scores, first))
    accounts = {}
    for name, evidence in sources.items():
        account = _account_of(evidence)
        if account:
            accounts[f"source {name}"] = account
    return replace(combination, sources=vectors.scores, source_accounts=accounts)


def _as_in_build(scores: PairScores, annotations: Annotations) -> PairScores:
    """With all the evidence in one source, its own score picks the edges and tests the modules.

    Once the hubs are set aside, the learned score picks no better, and splits more complexes.
    """
    own = project(annotations)
    return replace(scores, annotations=annotations, picking=own.source, shuffled=own.shuffled)


def _fair(evidence: Evidence, reference: Network) -> Evidence:
    """The source without annotations that are made from the reference's kind of interaction."""
    if isinstance(evidence, PairScores):
        return without_circular_evidence(evidence, reference)
    if isinstance(evidence, Annotations):
        return fair_against(evidence, reference)
    return evidence


def _account_of(evidence: Evidence) -> Account | None:
    if isinstance(evidence, PairScores) and evidence.annotations:
        return evidence.annotations.account
    return getattr(evidence, "account", None)  # a source of no known kind is refused later


def _by_rank(vectors: Vectors, threads: int | None) -> Combination:
    scales = [rank_scale(scores, threads) for scores in vectors.scores.values()]
    features = vectors.features(with_gene_values=False)
    return Combination(
        vectors.combined(features, partial(joint_rank, scales), "joint rank", threads)
    )


def _apply(vectors: Vectors, model: Model, threads: int | None) -> Combination:
    names = vectors.feature_names
    if sorted(names) != sorted(model.features) or vectors.scorers != model.scorers:
        raise InputError(
            f"The model was learned from {_in_words(model.scorers)}, but the sources give "
            f"{_in_words(vectors.scorers)}. Name and score them alike."
        )
    order = [names.index(name) for name in model.features]
    probability = partial(_probability, model, order)
    scores = vectors.combined(vectors.features(), probability, "uncalibrated probability", threads)
    note = (
        "The model was learned elsewhere, so its scores are uncalibrated here: use them to rank "
        "pairs."
    )
    return Combination(replace(scores, notes=(note,)), model)


def _probability(model: Model, order: list[int], features: Array) -> Floats:
    """The model's probability, from features that `order` puts into the model's own order."""
    return model.probability(features[order])


def _in_words(scorers: Mapping[str, str]) -> str:
    columns = (f"{column} ({scorer})" for column, scorer in scorers.items())
    return examples(columns, MOST_COLUMNS_NAMED)
