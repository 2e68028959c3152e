"""`rank_genes`: the candidates for one list of seeds, or for many sets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from genenet._utils.arrays import Array, name_hashes
from genenet._utils.notebook import table_html
from genenet._utils.threads import run, slices
from genenet.data.annotations import Annotations
from genenet.data.expression import Expression
from genenet.data.given_genes import Genes
from genenet.data.names import NameMatch
from genenet.data.network import Network
from genenet.engine.pair_scores import PairScores
from genenet.errors import OptionError
from genenet.genesets.given_sets import DEFAULT_LEVEL, GeneSets, as_annotations
from genenet.learning.source_names import named_sources
from genenet.learning.source_scores import Evidence
from genenet.options.analyses import GENE_RANKING
from genenet.options.arguments import as_kind
from genenet.options.declaration import declared
from genenet.options.steps import SEED, THREADS
from genenet.ranking.cross_validation import COLUMNS, CrossValidation
from genenet.ranking.random_walk import RESTART, RandomWalk
from genenet.ranking.ranker import NO_REASON, Ranker, Seeds
from genenet.ranking.seed_lists import seeds_of_list, seeds_of_sets

TOP_OF_EACH_SET = 20
SMALLEST_SET = 3
LARGEST_SET = 500  # a larger term, such as "metabolic process", is no prediction
SETS_AT_ONCE = 8  # with their folds, enough for quick sparse products, and few for the cache
PREVIEW_ROWS = 10

Sources = Evidence | Sequence[Evidence] | Mapping[str, Evidence]


@dataclass(frozen=True, repr=False, eq=False)
class GeneRanking:
    """The candidates from some seeds, and how far to trust them.

    Attributes
    ----------
    table
        `gene`, `rank`, `score` and `because`. For sets, `set` comes first and its `name` last.
    validation
        A row for each list of seeds, with its cross-validation and the verdict `trust`.
    trust, notes, methods
        In words: that verdict, what was left out, and how the genes were scored.
    matches
        How the names of the seeds, and of further sources, were matched.
    parameters
        The options in force.

    Examples
    --------
    >>> import genenet as gn
    >>> ranking = gn.rank_genes(gn.toy_data().annotations, "REP1 REP2 REP3")
    >>> ranking.validation["trust"].tolist()
    ['untested']
    """

    table: pd.DataFrame
    validation: pd.DataFrame
    trust: Sequence[str]
    notes: Sequence[str]
    methods: Sequence[str]
    matches: Mapping[str, NameMatch]
    parameters: Mapping[str, Any]

    def to_pandas(self) -> pd.DataFrame:
        """The candidates."""
        return self.table.copy()

    def by_gene(self) -> pd.DataFrame:
        """The sets that are predicted for each gene, best first, each with its `trust`."""
        if "set" not in self.table:
            raise OptionError("Predictions by gene need several lists: give `sets=`.")
        table = self.table[self.table["because"] != NO_REASON]
        table = table.merge(self.validation[["set", "trust"]], on="set")
        table = table.sort_values(["gene", "score"], ascending=[True, False], ignore_index=True)
        return table[["gene", "set", "name", "rank", "score", "trust", "because"]]

    def __str__(self) -> str:
        return "\n".join([*self.notes, *self.trust])

    def __repr__(self) -> str:
        return f"<GeneRanking: {len(self.table):,} candidates. {self.trust[0]}>"

    def _repr_html_(self) -> str:
        return table_html(self, self.table.head(PREVIEW_ROWS))


@declared((*GENE_RANKING, SEED, THREADS))
def rank_genes(
    sources: Sources,
    genes: Genes | None = None,
    *,
    sets: GeneSets | None = None,
    method: str = "auto",
    top: int | None = None,
    min_size: int | None = None,
    max_size: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> GeneRanking:
    """Rank the other genes by how well they belong with some seeds, and cross-validate that.

    Parameters
    ----------
    sources
        Annotations, a network, scores, expression data or a result; or a list or dict of those.
    genes
        The seeds. A dict or Series of numbers gives them weights, which must be above 0.
    sets
        In place of `genes`, many lists: annotations, communities, or a dict of lists.

    Returns
    -------
    The candidates with their reasons, and how far to trust them. Seeds are not ranked.

    Examples
    --------
    >>> import genenet as gn
    >>> ranking = gn.rank_genes(gn.toy_data().annotations, ["REP1", "REP2", "REP3"])
    >>> ranking.table["gene"][0][:3]
    'REP'
    """
    if (genes is None) == (sets is None):
        raise OptionError("Give the seeds with either `genes=` or `sets=`.")
    if sets is None and (min_size or max_size):
        raise OptionError("`min_size=` and `max_size=` do not apply without `sets=`.")
    ranker = Ranker.of(_as_evidence(named_sources(sources)), method)
    validation = CrossValidation(ranker, seed)
    notes = []
    if genes is not None:
        seeds, match = seeds_of_list(genes, ranker.gene_data)
        table, verdicts = _rank_all(validation, {"": seeds}, top)
        table, verdicts = table.drop(columns="set"), verdicts.drop(columns="set")
        trust = validation.in_words(verdicts.iloc[0])
    elif sets is not None:
        top = top or TOP_OF_EACH_SET
        min_size, max_size = min_size or SMALLEST_SET, max_size or LARGEST_SET
        given = as_annotations(sets, DEFAULT_LEVEL)
        lists, match = seeds_of_sets(given, ranker.gene_data, min_size, max_size)
        if skipped := len(given.terms) - len(lists):
            notes.append(
                f"{skipped:,} of {len(given.terms):,} sets were left out for having under "
                f"{min_size} or over {max_size} genes in the sources; see `min_size=` and "
                "`max_size=`."
            )
        table, verdicts = _rank_all(validation, lists, top)
        names = pd.Series(given.term_names, index=given.terms)
        table["name"] = table["set"].map(names)
        verdicts.insert(1, "name", verdicts["set"].map(names))
        trust = validation.summary_in_words(verdicts)
    matches = {"seeds": match} | {f"source {name}": one for name, one in ranker.matches.items()}
    parameters = {
        "method": method,
        "top": top,
        "min_size": min_size,
        "max_size": max_size,
        "seed": seed,
    }
    return GeneRanking(table, verdicts, trust, notes, _methods(ranker), matches, parameters)


def _as_evidence(sources: Mapping[str, Any]) -> dict[str, Evidence]:
    kinds = (Annotations, Network, PairScores, Expression)
    return {name: as_kind(source, kinds, "sources") for name, source in sources.items()}


def _rank_all(
    validation: CrossValidation, lists: Mapping[str, Seeds], top: int | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The candidates and the verdicts of all the lists."""
    named = list(lists.items())
    batches = [dict(named[part]) for part in slices(len(named), SETS_AT_ONCE)]
    tie_breaks = name_hashes(validation.ranker.genes)
    done = run(partial(_rank_batch, validation, top, tie_breaks), batches, label="ranking")
    table = pd.concat([table for batch in done for table, _ in batch], ignore_index=True)
    verdicts = pd.DataFrame([row for batch in done for _, row in batch], columns=["set", *COLUMNS])
    return table, verdicts.astype({"found": "Int64", "baseline_found": "Int64"})


def _rank_batch(
    validation: CrossValidation, top: int | None, tie_breaks: Array, lists: Mapping[str, Seeds]
) -> list[tuple[pd.DataFrame, dict[str, Any]]]:
    """Score some lists and all their folds in one pass over the sources."""
    ranker = validation.ranker
    trainings = {name: validation.training_lists(seeds) for name, seeds in lists.items()}
    fits = iter(ranker.fit([one for name in lists for one in (lists[name], *trainings[name])]))
    done = []
    for name, seeds in lists.items():
        fit = next(fits)
        folds = [(training, next(fits).scores) for training in trainings[name]]
        others = np.delete(np.arange(len(ranker.genes)), seeds.genes)
        if top and top < len(others):  # spares sorting the whole genome
            least = np.partition(fit.scores[others], -top)[-top]
            others = others[fit.scores[others] >= least]
        best = others[np.lexsort((tie_breaks[others], -fit.scores[others]))][:top]
        columns = {
            "set": name,
            "gene": ranker.genes[best],
            "rank": np.arange(1, len(best) + 1),
            "score": fit.scores[best],
            "because": ranker.reasons(best, seeds, fit),
        }
        done.append((pd.DataFrame(columns), {"set": name} | validation.judge(seeds, folds)))
    return done


def _methods(ranker: Ranker) -> list[str]:
    sentences = []
    for name, model in ranker.models.items():
        how = "a ridge regression of the seeds on the terms, weighted as in accretion"
        if isinstance(model, RandomWalk):
            how = f"a random walk from the seeds with a restart probability of {RESTART}"
            how += "" if model.is_plain else ", with a penalty on hubs"
        sentences.append(f"On {name}, genes were scored by {how}.")
    if len(ranker.models) > 1:
        averaged = "probabilities" if ranker.is_plain_walk else "z-scores"
        sentences.append(f"The sources' {averaged} were averaged.")
    return [*sentences, "Lists with enough seeds were cross-validated, a third hidden in turn."]
