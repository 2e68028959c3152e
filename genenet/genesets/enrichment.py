"""Over-representation: which terms do some genes carry more often than the background does?"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd
from scipy import sparse

from genenet._utils.arrays import Ints, binary, binary_matrix, column_sizes
from genenet._utils.notebook import table_html
from genenet._utils.p_values import benjamini_hochberg
from genenet._utils.plurals import counted
from genenet.data.annotations import Annotations
from genenet.data.given_genes import Genes, gene_list
from genenet.data.names import NameMatch, match_names
from genenet.errors import InputError, OptionError
from genenet.genesets.given_sets import DEFAULT_LEVEL, GeneSets, as_annotations
from genenet.genesets.themes import SetCover, theme_table, with_themes
from genenet.options.analyses import ENRICHMENT
from genenet.options.declaration import declared

SIGNIFICANT_FDR = 0.05
MOST_SCORED_SHARE = 0.5
"""Scores for more of the background than this are a whole experiment, not a choice of genes."""


@dataclass(frozen=True, repr=False, eq=False)
class Enrichment:
    """What `enrich` returns: the terms that a listed gene carries, best first.

    Attributes
    ----------
    table
        As from `gsa`, it starts with `term`, `name`, `size`, `p` and `fdr`, and ends with `genes`,
        here the listed genes in the set. Between are the test's four counts, all within the
        background (`overlap`, `list_size`, `term_size`, which is `size`, and `background`), then
        `fold` (the overlap over that expected), `log10_p` and `oscal`. A significant set has
        a `theme`, and one set in each theme is its `representative`.
    tests
        The number of terms that `fdr` allows for, including those that no listed gene carries.
    match
        How the listed names matched the genes of the sets.
    notes
        What the background was, and what was left out.
    parameters
        The options of `enrich`.

    Examples
    --------
    >>> import genenet as gn
    >>> result = gn.enrich("a b", {"first": ["a", "b"], "second": ["c", "d"]})
    >>> result.table["genes"].tolist(), result.tests
    (['a|b'], 2)
    """

    table: pd.DataFrame
    tests: int
    match: NameMatch
    notes: tuple[str, ...]
    parameters: Mapping[str, Any]
    other_matches: Mapping[str, NameMatch] = field(default_factory=dict)

    @property
    def themes(self) -> pd.DataFrame:
        """A row per theme: that of its representative, with the number of its `sets`."""
        return theme_table(self.table)

    def to_pandas(self) -> pd.DataFrame:
        """A copy of the table."""
        return self.table.copy()

    def __str__(self) -> str:
        significant = (self.table["fdr"] <= SIGNIFICANT_FDR).sum()
        summary = f"{significant:,} of {self.tests:,} terms at an FDR of {SIGNIFICANT_FDR}"
        if significant:
            summary += f", in {counted(len(self.themes), 'theme')}"
        return "\n".join([*self.notes, summary])

    def __repr__(self) -> str:
        return f"<Enrichment: {len(self.table):,} terms, {self.match.matched:,} genes>"

    def _repr_html_(self) -> str:
        return table_html(self, self.table.drop(columns="genes").head(10))


@declared(ENRICHMENT)
def enrich(
    genes: Genes,
    annotations: GeneSets,
    *,
    universe: Genes | None = None,
    rank_by: str = "hypergeometric",
    min_size: int = 1,
    max_size: int | None = None,
    level: str = DEFAULT_LEVEL,
) -> Enrichment:
    """Test every gene set for over-representation in a list of genes.

    Parameters
    ----------
    genes
        Names in a list, an Index, a Series or one string; the frame from `read_genes`; or a
        network, for its nodes. Of a Series of booleans, the genes marked True are taken. Of a
        Series of scores, the index is taken, unless it holds most of the background: that is a
        ranked list, for `gsa`.
    annotations
        The sets: annotations, communities, or a mapping from each set's name to its genes.
    universe
        The background, in any form that `genes` takes: the genes that could have been on the
        list. By default, all genes of the sets. A gene in no set counts on neither side.
    level
        The level to use if the sets are communities.

    Returns
    -------
    Enrichment
        Its `table` has a row for each set that holds a listed gene.

    Notes
    -----
    If m of N genes are listed, and d of a set's n genes are among them, p is the hypergeometric
    tail: the sum over k >= d of C(n, k) C(N - n, m - k) / C(N, m). This is Fisher's one-sided exact
    test. The FDR is Benjamini and Hochberg's.

    Examples
    --------
    >>> import genenet as gn
    >>> result = gn.enrich([f"GLY{n}" for n in range(1, 11)], gn.toy_data().annotations)
    >>> result.table.loc[0, "name"]
    'glycolysis'
    """
    sets = as_annotations(annotations, level)
    given = gene_list(genes, sets.genes)
    if not given.names:
        raise InputError("The gene list is empty.")
    match = match_names(given.names, sets.gene_data, what="the gene list")
    background, background_note, of_universe = background_of(sets, universe)
    notes = [background_note]

    listed = background[np.isin(background, match.genes)]
    if not len(listed):
        raise InputError("No gene of the list is in the background. It must hold the list too.")
    if given.had_scores:
        _refuse_ranked_list(len(listed), len(background))
        notes.append(f"the list is all {len(given.names):,} scored genes; the scores are not used")
    if outside := len(match.genes) - len(listed):
        notes.append(f"dropped {outside:,} listed genes that are not in the background")

    sizes = column_sizes(sets.matrix[background])
    tested = np.flatnonzero((sizes >= min_size) & (sizes <= (max_size or len(background))))
    if not len(tested):
        raise OptionError("No term is within the size limits.")
    table = _test_terms(sets, listed, tested, sizes, len(background))

    strength = -table["log10_p"]
    first_key = table["oscal"] if rank_by == "oscal" else strength
    order = np.lexsort((table["size"], -strength, -first_key))
    table = table.iloc[order].reset_index(drop=True)
    table = _with_themes(table, sets, listed, background, len(tested))
    parameters = {"rank_by": rank_by, "min_size": min_size, "max_size": max_size}
    return Enrichment(table, len(tested), match, tuple(notes), parameters, of_universe)


def _with_themes(
    table: pd.DataFrame, sets: Annotations, listed: Ints, background: Ints, tests: int
) -> pd.DataFrame:
    rows = np.flatnonzero(table["fdr"] <= SIGNIFICANT_FDR)
    if not len(rows):
        return with_themes(table, [])
    terms = sets.terms.get_indexer(table["term"].iloc[rows])
    members = sets.matrix[:, terms][background].T.tocsr()
    is_listed = np.isin(background, listed)
    hits = binary(sparse.csr_array(members.multiply(is_listed) > 0))
    return with_themes(table, [(rows, SetCover(members, hits, is_listed, tests))])


class Background(NamedTuple):
    """The genes that could have been listed, and how the names of any universe matched."""

    genes: Ints
    note: str
    matches: Mapping[str, NameMatch]


def background_of(sets: Annotations, universe: Genes | None) -> Background:
    if universe is None:
        return Background(np.arange(len(sets.genes)), "background: all annotated genes", {})
    names = gene_list(universe, sets.genes).names
    match = match_names(names, sets.gene_data, what="the background")
    return Background(match.genes, f"background: {match}", {"universe": match})


def _refuse_ranked_list(scored: int, background: int) -> None:
    if scored > MOST_SCORED_SHARE * background:
        raise InputError(
            f"There are scores for {scored:,} of the {background:,} background genes, and `enrich` "
            "uses no scores. Give it the chosen genes, as in `scores > 2` or `scores.index`, or "
            "give the scores to `gsa`."
        )


def _test_terms(
    sets: Annotations, listed: Ints, tested: Ints, sizes: Ints, background: int
) -> pd.DataFrame:
    """A row for each tested term that a listed gene carries."""
    # These load Numba, which is slow to import.
    from genenet.scorers.base import CountScorer
    from genenet.scorers.catalogue import BUILT_IN
    from genenet.scorers.tails import hypergeometric

    carried = sets.matrix[listed]
    overlaps = column_sizes(carried)
    terms = tested[overlaps[tested] > 0]
    overlap = overlaps[terms].astype(float)
    term_size = sizes[terms].astype(float)
    list_size = np.full(len(terms), float(len(listed)))

    minus_log_p = hypergeometric(overlap, list_size, term_size, background)
    p = np.maximum(10**-minus_log_p, np.finfo(float).tiny)  # `log10_p` goes on below this
    oscal = cast(CountScorer, BUILT_IN["oscal"])
    return pd.DataFrame(
        {
            "term": sets.terms[terms],
            "name": sets.term_names[terms],
            "size": term_size.astype(int),
            "p": p,
            "fdr": benjamini_hochberg(p, len(tested)),
            "overlap": overlap.astype(int),
            "list_size": len(listed),
            "term_size": term_size.astype(int),
            "background": background,
            "fold": overlap * background / (list_size * term_size),
            "log10_p": -minus_log_p,
            "oscal": oscal.score(overlap, list_size, term_size, background),
            "genes": _joined_members(carried.tocsc(), sets.genes[listed], terms),
        }
    )


def _joined_members(by_term: sparse.csc_array, genes: pd.Index, terms: Ints) -> list[str]:
    members = genes.to_numpy(dtype=object)[by_term.indices]
    starts = by_term.indptr
    return ["|".join(members[starts[term] : starts[term + 1]]) for term in terms]


def gene_matrix(joined: pd.Series, genes: pd.Index) -> sparse.csr_array:
    """From a table's `genes` column to its rows by these genes. Other genes are left out."""
    members = joined.reset_index(drop=True).str.split("|").explode()
    columns = genes.get_indexer(members)
    rows = members.index.to_numpy()
    return binary_matrix(rows[columns >= 0], columns[columns >= 0], (len(joined), len(genes)))
