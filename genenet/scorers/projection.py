"""Projection: from annotations and a scorer to lazy pair scores."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from genenet._utils.arrays import (
    Floats,
    Ints,
    Mask,
    among,
    encode,
    entry_rows,
    row_sizes,
    text_index,
)
from genenet.data.account import Account
from genenet.data.annotations import Annotations, Links
from genenet.data.names import match_names
from genenet.data.shuffling import shuffled_annotations
from genenet.engine.count_source import CountSource
from genenet.engine.pair_scores import PairScores, Recipe, Region
from genenet.engine.recipes import annotation_keys, stated_links
from genenet.engine.source import Derived, Source
from genenet.errors import InputError, OptionError, examples
from genenet.options.declaration import declared
from genenet.options.reading import BACKGROUND
from genenet.options.steps import PROJECTION, SCORER, THREADS
from genenet.scorers.base import CountScorer, Scorer
from genenet.scorers.catalogue import ScorerLike, get_scorer
from genenet.scorers.sdsm import SdsmScorer


@declared((*SCORER, *PROJECTION, BACKGROUND, THREADS))
def project(
    annotations: Annotations,
    scorer: ScorerLike | None = None,
    *,
    nodes: Literal["genes", "terms"] | None = None,
    against: Annotations | None = None,
    genes: Iterable[str] | None = None,
    around: bool = False,
    min_term_size: int | None = None,
    max_term_size: int | None = None,
    exclude_terms: Iterable[str] = (),
    min_overlap: int | None = None,
    background: int | None = None,
    threads: int | None = None,
    **parameters: Any,
) -> PairScores:
    """Score every pair of genes by what they share. Nothing is computed yet.

    Parameters
    ----------
    annotations
        The genes and their terms.
    scorer
        A name from `list_scorers`, a `Scorer` or a plain function. By default `accretion` if the
        annotations have an ontology, and else `oscal`.
    nodes
        `terms` gives the network of terms over shared genes, by default with `term-overlap`.
    against
        A second set to score the first against, such as miRNAs against TFs.
    genes, around
        Only the pairs among these genes or, with `around`, with one end among them. A pair's
        score does not depend on this choice.
    min_term_size, max_term_size, exclude_terms
        Use only the terms with so many genes, and not these. N shrinks by the terms left out.
    min_overlap
        Pairs that share fewer terms score 0.
    background
        N, the number of terms that a gene could have carried.
    **parameters
        The scorer's own, such as `alpha` or `combine`.

    Returns
    -------
    The scores, to pass to `threshold` or `evaluate`.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> gn.project(toy.annotations, "jaccard")
    <PairScores: jaccard, 72 by 72, 2,556 pairs>
    """
    if not isinstance(annotations, Annotations):
        raise OptionError("project needs Annotations: use read_annotations or Annotations.from_*.")
    nodes = nodes or "genes"
    chosen_scorer = get_scorer(scorer or default_scorer(annotations, nodes), **parameters)
    has_background = background or _stated_background(annotations)
    if has_background and not scorer and chosen_scorer.name == "accretion":
        raise OptionError(
            "`background=` is the N of count scorers, and plays no part in accretion, the default "
            'with an ontology. Leave it out, or add `scorer="oscal"`.'
        )
    if isinstance(chosen_scorer, SdsmScorer) and (
        has_background or (against and _stated_background(against))
    ):
        raise OptionError(
            "`background=` plays no part in sdsm: in its model, a term that no gene carries is "
            "never shared. Leave it out."
        )
    if nodes == "terms":
        annotations = annotations.transpose()
        against = against.transpose() if against else None
    if against:
        annotations = _stack(annotations, against)
    excluded = [exclude_terms] if isinstance(exclude_terms, str) else list(exclude_terms)
    recipe = ProjectionRecipe(
        annotations,
        chosen_scorer,
        nodes=nodes,
        min_term_size=min_term_size,
        max_term_size=max_term_size,
        exclude_terms=_known_terms(excluded, annotations),
        min_overlap=min_overlap,
        background=background,
    )
    scores = replace(recipe.score(), threads=threads)
    return scores.limited_to(genes, around=around)


def default_scorer(annotations: Annotations, nodes: str) -> str:
    """The scorer that is used if none is named."""
    if nodes == "terms":
        return "term-overlap"
    return "accretion" if annotations.ontology else "oscal"


@dataclass(frozen=True, eq=False)
class ProjectionRecipe(Recipe):
    """Annotations before any filter, and the options of `project`."""

    annotations: Annotations
    scorer: Scorer
    nodes: str
    min_term_size: int | None
    max_term_size: int | None
    exclude_terms: list[str]
    min_overlap: int | None
    background: int | None

    @property
    def genes(self) -> pd.Index:
        return self.annotations.genes

    def links(self) -> Ints:
        return stated_links(self.annotations)

    def without(self, links: Ints) -> Self:
        unwanted = among(annotation_keys(self.annotations), links)
        return replace(self, annotations=self.annotations.without(unwanted))

    def against_genetic_interactions(self) -> Self:
        fair = self.annotations.against_genetic_interactions()
        return self if fair is self.annotations else replace(self, annotations=fair)

    def score_all_genes(self) -> PairScores:
        whole = self.annotations
        usable = self._usable_terms()
        terms_left_out = int((~usable).sum())
        filtered = whole.keep_terms(usable) if terms_left_out else whole
        filtered = filtered.with_background(self.background or _stated_background(whole))

        # A scorer gets all the terms, and takes those that are left out off N itself.
        whole = replace(whole, background=filtered.background + terms_left_out)
        source = _source(self.scorer, whole, usable, self.min_overlap or 0)
        notes = []
        if terms_left_out:
            annotated = np.flatnonzero(row_sizes(filtered.matrix))
            notes.append(
                f"The filters on terms left out {terms_left_out:,} terms, and "
                f"{len(filtered.genes) - len(annotated):,} genes that had no other."
            )
            filtered = filtered.take(annotated, reason="removed by the filters on terms")
            source = source.take(annotated)

        parameters = {
            "scorer": self.scorer.label,
            **self.scorer.defaults(),
            **self.scorer.parameters,
            "background": None if isinstance(self.scorer, SdsmScorer) else filtered.background,
            "nodes": self.nodes,
            "min_overlap": self.min_overlap,
            "min_term_size": self.min_term_size,
            "max_term_size": self.max_term_size,
            "exclude_terms": self.exclude_terms,
        }
        return PairScores(
            filtered.gene_data,
            source,
            _region(filtered.gene_data),
            self.scorer.label,
            parameters,
            annotations=filtered,
            notes=tuple(notes),
            recipe=self,
            shuffled=self._score_shuffled,
            is_p_value=self.scorer.is_p_value,
        )

    def _score_shuffled(self, seed: int) -> PairScores:
        shuffled = shuffled_annotations(self.annotations, seed)
        # The same terms are left out, although propagation now gives them other sizes.
        unusable = self.annotations.terms[~self._usable_terms()]
        recipe = replace(self, annotations=shuffled, min_term_size=None, max_term_size=None)
        return replace(recipe, exclude_terms=list(unusable)).score_all_genes()

    def _usable_terms(self) -> Mask:
        sizes = self.annotations.term_size_array
        usable: Mask = ~self.annotations.terms.isin(self.exclude_terms)
        usable &= sizes >= (self.min_term_size or 0)
        usable &= sizes <= (self.max_term_size or np.inf)
        if not usable.any():
            raise OptionError(
                f"No term is within the size limits; the terms have {sizes.min()} to "
                f"{sizes.max()} genes."
            )
        return usable


def _stated_background(annotations: Annotations) -> int | None:
    """N, if it was given when reading. Otherwise it is just the number of terms."""
    return annotations.background if annotations.background > len(annotations.terms) else None


def _region(genes: pd.DataFrame) -> Region:
    """All pairs or, for two stacked sets, the first set by the second."""
    everyone = np.arange(len(genes))
    if "side" not in genes:
        return Region.among(everyone)
    in_first = (genes["side"] == "first").to_numpy()
    return Region(everyone[in_first], everyone[~in_first], among_queries=False)


def _known_terms(names: list[str], annotations: Annotations) -> list[str]:
    """The terms' own ids. A name that is no term is refused: leaving it out would do nothing."""
    if not names:
        return []
    if annotations.ontology:
        terms = annotations.ontology.terms
        places, *_ = annotations.ontology.locate(text_index(names))
    else:
        terms = annotations.terms
        places = match_names(names, annotations.term_data).positions
    if (places < 0).any():
        strangers = text_index(names)[places < 0]
        raise OptionError(
            f"`exclude_terms=` names {examples(strangers)}, but the terms have ids like "
            f"{examples(terms, 3)}."
        )
    return list(terms[places])


def _source(scorer: Scorer, annotations: Annotations, usable: Mask, least: int) -> Source:
    """The scorer's source, in which pairs with fewer than `least` shared terms score 0."""
    if isinstance(scorer, CountScorer):
        return scorer.source(annotations, usable, least)
    source = scorer.source(annotations, usable)
    if not least:
        return source
    overlap = CountSource(annotations.matrix[:, usable], _shared_terms)
    return Derived(partial(_gate, least), [source, overlap])


def _shared_terms(d: Floats, m: Floats, n: Floats) -> Floats:
    return d


def _gate(least: int, scores: Floats, overlap: Floats) -> Floats:
    return np.where(overlap >= least, scores, 0)


def second_names(first: pd.Index, second: pd.Index) -> pd.Index:
    """The node names of a second set: one that is in the first too gets ` (2)`."""
    return second.where(~second.isin(first), second + " (2)")


def _stack(first: Annotations, second: Annotations) -> Annotations:
    """Both sets as one table, with a `side` column."""
    if (first.ontology is None) != (second.ontology is None):
        raise InputError("Read both sets with the same ontology, or both without one.")
    match = match_names(second.term_data, first.term_data, what="the second set's terms or targets")
    renamed = second.terms.where(match.positions < 0, first.terms[match.positions])
    term_codes, terms = encode(first.terms.append(renamed))
    first_genes = first.gene_data.assign(side="first")
    second_genes = second.gene_data.assign(side="second")
    second_genes = second_genes.set_axis(second_names(first.genes, second.genes))
    gene_data = pd.concat([first_genes, second_genes]).fillna("")
    gene_codes, genes = encode(gene_data.index)
    rows = np.append(entry_rows(first.direct), entry_rows(second.direct) + len(first.genes))
    columns = np.append(first.direct.indices, second.direct.indices + len(first.terms))
    links = Links(gene_codes[rows], term_codes[columns], genes, terms, Account(rows=len(rows)))
    links.experimental = np.append(first.experimental_entries(), second.experimental_entries())
    stacked = links.annotations(first.ontology, None, gene_data, first.term_data)
    account = first.account.copy()
    account.note(f"Of the second set's terms or targets, {match}.")
    stacked = replace(stacked, account=account, ipi=first.ipi)
    stated = filter(None, [_stated_background(first), _stated_background(second)])
    return stacked.with_background(max(stated, default=None))
