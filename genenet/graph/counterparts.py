"""Which genes of two networks stand for each other: by their names, or by a table of orthologs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
import pandas as pd
from scipy import sparse

from genenet._utils.arrays import (
    Array,
    Ints,
    Mask,
    binary_matrix,
    column_sizes,
    encode,
    entry_rows,
    row_sizes,
    take_or,
)
from genenet._utils.texts import as_str
from genenet.data.account import Account
from genenet.data.names import (
    BY_ACCESSION,
    BY_SYMBOL,
    IGNORING_CASE,
    NO_NAME,
    NameLookup,
    NameMatch,
    match_names,
)
from genenet.errors import InputError, examples

TAKEN = "fitting a gene that another name has"
BLANKS = (*NO_NAME, "NA")  # BioMart leaves a cell empty if there is no ortholog, and R writes NA
# Human TP53 fits the mouse's Tp53 too, so such a match is weaker evidence of a column's organism.
WORTH_OF_OTHER_CASE = 0.5


@dataclass(frozen=True, eq=False)
class Counterparts:
    """`links` has a row for each gene of the first network, and a column for each of the second."""

    links: sparse.csr_array
    matches: Mapping[str, NameMatch]
    orthologs: Account | None = None

    @property
    def of_first(self) -> Mask:
        """Which genes of the first network have a counterpart."""
        return row_sizes(self.links) > 0

    @property
    def of_second(self) -> Mask:
        """Which genes of the second network have a counterpart."""
        return column_sizes(self.links) > 0

    def one_to_one(self) -> tuple[Ints, Ints]:
        """The pairs of genes that have each other and no other counterpart."""
        first, second = entry_rows(self.links), self.links.indices
        alone = (row_sizes(self.links)[first] == 1) & (column_sizes(self.links)[second] == 1)
        return first[alone], second[alone]


def by_name(first: pd.DataFrame, second: pd.DataFrame) -> Counterparts:
    """Pair the genes of two gene tables, one to one.

    Either table may be the one that knows a gene's other name, so each is looked up in the other.
    Symbols are paired first, then accessions, then the rest, each among the genes still free.
    """
    forward, backward = match_names(first, second), match_names(second, first)
    claims = pd.concat(
        [
            pd.DataFrame({"first": range(len(first)), "second": forward.positions}),
            pd.DataFrame({"first": backward.positions, "second": range(len(second))}),
        ]
    ).assign(how=[*forward.how, *backward.how])
    claims = claims[(claims["first"] >= 0) & (claims["second"] >= 0)]
    pairs = claims[:0]
    for ways in ([BY_SYMBOL], [BY_ACCESSION], claims["how"].unique()):
        is_free = ~claims["first"].isin(pairs["first"]) & ~claims["second"].isin(pairs["second"])
        new = claims[is_free & claims["how"].isin(ways)].drop_duplicates(["first", "second"])
        is_contested = new.duplicated("first", keep=False) | new.duplicated("second", keep=False)
        pairs = pd.concat([pairs, new[~is_contested]])
    rows, columns, how = (pairs[column].to_numpy() for column in ("first", "second", "how"))
    matches = {
        "first network": _settled(forward, rows, columns, how),
        "second network": _settled(backward, columns, rows, how),
    }
    if matches["first network"].is_accidental:
        raise InputError(
            f"The two networks share {f'only {len(pairs):,}' if len(pairs) else 'no'} genes. The "
            f"first has names like {examples(first.index)}, and the second like "
            f"{examples(second.index)}. For two organisms, give a table of pairs with "
            "`orthologs=`. For two kinds of name, give a file that links them with `names=`."
        )
    return Counterparts(binary_matrix(rows, columns, (len(first), len(second))), matches)


def _settled(match: NameMatch, names: Ints, genes: Ints, ways: Array) -> NameMatch:
    """The match in which just these names have these genes."""
    how = np.array(match.how, dtype=object)
    how[match.positions >= 0] = TAKEN
    how[names] = ways
    places = np.full(len(how), -1)
    places[names] = genes
    return replace(match, positions=places, how=how.tolist())


def by_orthologs(first: pd.DataFrame, second: pd.DataFrame, table: pd.DataFrame) -> Counterparts:
    """Pair the genes of two gene tables as the rows of `table` do, many to many too.

    Of its columns, the two are used that name the most genes of the one and of the other.
    """
    account: Account = table.attrs.get("account", Account(rows=len(table))).copy()
    if len(table.columns) < 2:
        raise InputError("`orthologs=` needs two columns: a gene, and its ortholog.")
    text = as_str(table.convert_dtypes())  # beside a blank, pandas holds the id 7157 as 7157.0
    columns = [encode(cells.mask(cells.isin(BLANKS))) for _, cells in text.items()]
    in_first, in_second = (
        [_column_match(lookup, names) for _, names in columns]
        for lookup in (NameLookup(first), NameLookup(second))
    )
    first_fit, second_fit = list(map(_fit, in_first)), list(map(_fit, in_second))
    # Of equally good choices, `max` takes the one in the order of the file.
    left, right = max(
        permutations(range(len(columns)), 2),
        key=lambda pair: first_fit[pair[0]] * second_fit[pair[1]],
    )
    left_codes, right_codes = columns[left][0], columns[right][0]
    first_genes = take_or(in_first[left].positions, left_codes, -1)
    second_genes = take_or(in_second[right].positions, right_codes, -1)

    keep = np.ones(len(table), dtype=bool)
    for reason, unwanted in {
        "a blank in place of a gene": (left_codes < 0) | (right_codes < 0),
        "its gene is not in the first network": first_genes < 0,
        "its gene is not in the second network": second_genes < 0,
    }.items():
        account.drop(reason, (keep & unwanted).sum())
        keep &= ~unwanted
    if not keep.any():
        starts = "; ".join(examples(names, 2) for _, names in columns if len(names))
        raise InputError(
            f"No row of {account.label} pairs a gene of the first network, such as "
            f"{examples(first.index)}, with one of the second, such as {examples(second.index)}. "
            f"Its columns have {starts or 'no names'}. Export the kinds of name that the networks "
            "have, or give a file that links them with `names=`."
        )
    links = binary_matrix(first_genes[keep], second_genes[keep], (len(first), len(second)))
    account.drop("repeats a pair", keep.sum() - links.nnz)
    account.note(
        f"The genes of the first network are in '{table.columns[left]}', and those of the second "
        f"in '{table.columns[right]}'."
    )
    sides = (
        ("first", first, first_genes, right_codes),
        ("second", second, second_genes, left_codes),
    )
    for which, all_genes, genes, ortholog_codes in sides:
        listed = np.unique(genes[(genes >= 0) & (ortholog_codes >= 0)])
        paired = np.unique(genes[keep])
        account.note(
            f"Of the {len(all_genes):,} genes of the {which} network, "
            f"{len(all_genes) - len(listed):,} have no ortholog in the table, and "
            f"{len(listed) - len(paired):,} only orthologs that the other network lacks."
        )
    matches = {
        "orthologs of the first network": in_first[left],
        "orthologs of the second network": in_second[right],
    }
    return Counterparts(links, matches, account)


def _column_match(lookup: NameLookup, names: pd.Index) -> NameMatch:
    """A column's names among some genes. Beside a gene's symbol, its synonym means another gene."""
    match = lookup.match(names)
    how = np.array(match.how, dtype=object)
    is_sure = (how == BY_SYMBOL) | (how == BY_ACCESSION)
    is_free = ~np.isin(match.positions, match.positions[is_sure])
    kept = np.flatnonzero(is_sure | (is_free & (match.positions >= 0)))
    return _settled(match, kept, match.positions[kept], how[kept])


def _fit(match: NameMatch) -> float:
    """How well a column of names fits a network."""
    in_other_case = match.counts.get(IGNORING_CASE, 0)
    return match.matched - in_other_case + WORTH_OF_OTHER_CASE * in_other_case
