"""Matching gene names: the one mechanism behind references, gene lists and name maps.

A *gene table* is a frame indexed by gene name. Its optional columns `accession` and `synonyms`
hold other names joined by `|`, and `description` holds free text. It also remembers the genes that
filters took out of it; see `LeftOut`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from genenet._utils.arrays import Ints, Mask, encode, text_index
from genenet._utils.texts import arrow_strings, as_str
from genenet.data.account import Account
from genenet.data.id_kinds import foreign_kind, plain_id
from genenet.errors import InputError, examples

GENE_COLUMNS = ("description", "accession", "synonyms")
NAME_COLUMNS = (*GENE_COLUMNS, "other_case")
# What R and spreadsheets write for a missing value. NA is also a gene of the influenza virus.
_MARKS_OF_MISSING = ("NA", "N/A", "#N/A", "NaN")
NO_NAME = ("", "-")
BY_SYMBOL = "by symbol"  # how `NameMatch` marks the plain matches, which no file lists
BY_ACCESSION = "by accession"
IGNORING_CASE = "ignoring letter case"
NOT_FOUND = "not found"
_NOWHERE = -1
_SEVERAL = -2  # in a lookup, a name that two genes have
# Two long lists of different kinds of name still share a few by accident: up to one in ten.
_LONG_LIST = 500
_ONE_ACCIDENT_IN = 10
_MANY_UNKNOWN = 0.1  # of a list; fewer unknown names than this are strays
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|sept|oct|nov|dec)"
_DATE = (
    rf"\d{{1,2}}[-. ]+{_MONTH}(?:[- ]\d{{2,4}})?|{_MONTH}-\d\d"
    r"|\d{4}-\d\d-\d\d(?: .*)?|\d{1,2}[/.]\d{1,2}[/.]\d{4}|\d{1,2}/\d{1,2}/\d\d"
)


class LeftOut(dict[str, str]):
    """From each name of a gene that a filter removed, to the reason. It is never changed.

    It lies in a gene table's `attrs`, which pandas hands on to the tables made from that one. So
    scores and networks can say why a name is missing, just as their annotations can.
    """

    KEY = "left_out"

    @classmethod
    def of(cls, table: pd.DataFrame) -> Mapping[str, str]:
        reasons: Mapping[str, str] = table.attrs.get(cls.KEY, {})
        return reasons

    def __deepcopy__(self, memo: Any) -> Self:
        return self  # pandas would copy it at every step


@dataclass(frozen=True, repr=False)
class NameMatch:
    """Where each of some names lies among a set of genes, and how it got there.

    Attributes
    ----------
    names
        The names that were looked for.
    positions
        Each name's place in `among`, or -1 for none.
    how
        For each name, the way in which it matched, or the reason why it did not.
    among
        The genes that were searched.

    Examples
    --------
    >>> import genenet as gn
    >>> gn.match_names(["REP1", "TP53"], gn.toy_data().annotations.gene_data)
    <NameMatch: 1 of 2 names matched (1 by symbol); 1 not found>
    """

    names: pd.Index
    positions: Ints
    how: list[str]
    among: pd.Index

    @property
    def matched(self) -> int:
        """The number of names that have a gene."""
        return int((self.positions >= 0).sum())

    @property
    def is_accidental(self) -> bool:
        """Whether no more names matched than two unrelated lists may share."""
        shorter = min(len(self.names), len(self.among))
        by_accident = shorter // _ONE_ACCIDENT_IN if shorter >= _LONG_LIST else 0
        return self.matched <= by_accident

    @property
    def counts(self) -> dict[str, int]:
        """How many names matched, or failed, in each way."""
        return dict(Counter(self.how).most_common())

    @property
    def unmatched(self) -> pd.DataFrame:
        """The names left over, each with its reason."""
        table = pd.DataFrame({"name": self.names, "reason": text_index(self.how)})
        return table[self.positions < 0].reset_index(drop=True)

    @property
    def missing(self) -> list[str]:
        """The names left over, for a message. The reason follows each that is not just unknown."""
        left = self.unmatched
        pairs = zip(left["name"], left["reason"], strict=True)
        return [name if why == NOT_FOUND else f"{name} ({why})" for name, why in pairs]

    @property
    def genes(self) -> Ints:
        """The distinct genes that were found."""
        return np.unique(self.positions[self.positions >= 0])

    def to_pandas(self) -> pd.DataFrame:
        """Each name, its gene (empty for none), and how that was decided."""
        genes = np.append(self.among, "")[self.positions]
        return pd.DataFrame({"name": self.names, "gene": genes, "how": self.how}, dtype="str")

    def __str__(self) -> str:
        text = f"{self.matched:,} of {len(self.names):,} names matched"
        if self.matched:
            text += f" ({self._ways(self.positions >= 0)})"
        if self.matched < len(self.names):
            text += f"; {self._ways(self.positions < 0)}"
        if kind := self._kind_of_unknown():
            text += f"; those not found look like {kind}, which a map given as `names=` can link"
        return text

    def _kind_of_unknown(self) -> str | None:
        """The kind of id of the names not found, if they are many and no gene goes by that kind."""
        is_unknown = np.array([way == NOT_FOUND for way in self.how], dtype=bool)
        if is_unknown.sum() <= max(1, _MANY_UNKNOWN * len(self.names)):
            return None
        return foreign_kind(self.names[is_unknown], self.names[~is_unknown], self.among)

    def _ways(self, chosen: Mask) -> str:
        ways = Counter(self.how[row] for row in np.flatnonzero(chosen))
        return ", ".join(f"{count:,} {way}" for way, count in ways.most_common())

    def __repr__(self) -> str:
        return f"<NameMatch: {self}>"


def match_names(
    names: Iterable[str] | pd.DataFrame, genes: pd.DataFrame, *, what: str | None = None
) -> NameMatch:
    """Find each name among `genes`: by symbol, accession, symbol in another case, then synonym.

    A name that fits two genes at the first step where it fits any is left unmatched. If a
    filter removed a name's gene from `genes`, the result says which.

    Parameters
    ----------
    names
        One name or several. If it is a gene table, its own accessions are tried too.
    genes
        A frame indexed by gene, such as `annotations.gene_data`. Its optional columns `accession`
        and `synonyms` hold other names, joined by `|`.
    what
        Where the names came from, for the error if nothing matches, or under a tenth of two long
        lists. Without it there is no such error.

    Returns
    -------
    The gene of each name, and how that was decided.

    Examples
    --------
    >>> import genenet as gn
    >>> import pandas as pd
    >>> genes = pd.DataFrame({"synonyms": ["p53", ""]}, index=["TP53", "MDM2"])
    >>> gn.match_names(["p53", "mdm2", "BRCA1"], genes).positions.tolist()
    [0, 1, -1]
    """
    match = NameLookup(genes).match(names)
    if what and match.is_accidental:
        how_many = "None of the names"
        if match.matched:
            how_many = f"Only {match.matched:,} of the {len(match.names):,} names"
        raise InputError(
            f"{how_many} in {what} match a gene. It has names like "
            f"{examples(match.missing) or 'none'}, "
            f"while the genes have names like {examples(genes.index)}. Check that both are of one "
            "organism, or give a file that links the two kinds of name with `names=`."
        )
    return match


class NameLookup:
    """The names that a gene table knows. Those beyond the symbols are indexed when first needed."""

    def __init__(self, genes: pd.DataFrame) -> None:
        self.genes = genes
        self.symbols = _lookup([symbol] for symbol in genes.index.tolist())

    @cached_property
    def exact(self) -> dict[str, dict[str, int]]:
        """A lookup for each way to match, the most trusted first."""
        return {
            BY_SYMBOL: self.symbols,
            BY_ACCESSION: _lookup(_lists(self.genes, "accession")),
            "by synonym": _lookup(_lists(self.genes, "synonyms")),
        }

    @cached_property
    def lower_symbols(self) -> dict[str, int]:
        return _fold(self.symbols)

    @cached_property
    def lower_others(self) -> list[dict[str, int]]:
        return [_fold(self.exact[way]) for way in (BY_ACCESSION, "by synonym")]

    @cached_property
    def case_twins(self) -> set[str]:
        """In lower case, the genes that were left out and differ from a kept one by case alone."""
        return {twin.lower() for twins in _lists(self.genes, "other_case") for twin in twins}

    @cached_property
    def twin_count(self) -> int:
        """How many symbols differ from another by case alone, as the fly's dl and Dl do."""
        return len(self.symbols) - len(self.lower_symbols) + len(self.case_twins)

    @cached_property
    def lower_left_out(self) -> dict[str, str]:
        return {name.lower(): why for name, why in LeftOut.of(self.genes).items()}

    def match(self, names: Iterable[str] | pd.DataFrame) -> NameMatch:
        if isinstance(names, str):
            names = [names]
        table = names if isinstance(names, pd.DataFrame) else pd.DataFrame(index=text_index(names))
        query = table.index.tolist()
        rows = [self.symbols.get(name, _NOWHERE) for name in query]
        how = [BY_SYMBOL] * len(query)
        if _NOWHERE in rows:
            case_matters = self._told_apart_by_case(query)
            left_out = LeftOut.of(self.genes)
            for place, accessions in enumerate(_lists(table, "accession")):
                if rows[place] != _NOWHERE:
                    continue
                name = query[place]
                if (plain := plain_id(name)) != name:
                    accessions.append(plain)
                row, way = self._find(name, accessions, case_matters)
                if row == _SEVERAL:
                    way = "fitting several genes"
                elif row == _NOWHERE and left_out:
                    reasons = (left_out[one] for one in (name, *accessions) if one in left_out)
                    way = next(reasons, self.lower_left_out.get(name.lower(), way))
                rows[place], how[place] = row, way
        positions = np.maximum(np.array(rows, dtype=np.int32), _NOWHERE)
        return NameMatch(table.index, positions, how, self.genes.index)

    def _told_apart_by_case(self, query: list[str]) -> set[str]:
        """In lower case, the symbols that no other spelling may stand for.

        A file that holds both `dl` and `Dl` means two genes. But one of bacteria holds both the
        gene `araC` and its protein `AraC`. It gives itself away by the proteins whose genes it
        lacks: there are more of them than there are genes that differ by case alone.
        """
        stated = {name.lower() for name in query if name in self.symbols}
        others = (name for name in query if name.lower() not in stated)
        proteins = sum(name[:1].lower() + name[1:] in self.symbols for name in others)
        if proteins and proteins > self.twin_count:
            return self.case_twins
        return self.case_twins | stated

    def _find(self, name: str, accessions: list[str], case_matters: set[str]) -> tuple[int, str]:
        """The row of a name that is not a symbol, and the way in which it matched or failed."""
        lower = name.lower()
        if name in self.exact[BY_ACCESSION]:
            return self.exact[BY_ACCESSION][name], BY_ACCESSION
        synonym_of = self.exact["by synonym"].get(name)
        if synonym_of is not None and (lower in case_matters or self._trusts(name, synonym_of)):
            return synonym_of, "by synonym"
        for lookup in self.exact.values():
            if hits := {lookup[accession] for accession in accessions if accession in lookup}:
                return (hits.pop() if len(hits) == 1 else _SEVERAL), BY_ACCESSION
        if lower in case_matters:
            return _NOWHERE, "differing from another gene by letter case alone"
        for lookup in (self.lower_symbols, *self.lower_others):
            if lower in lookup:
                return lookup[lower], IGNORING_CASE
        return _NOWHERE, "turned into a date" if re.fullmatch(_DATE, lower) else NOT_FOUND

    def _trusts(self, synonym: str, row: int) -> bool:
        """Whether a synonym stands, or gives way to another gene's symbol in another case.

        RNF8 is the mouse's Rnf8, although Gm28043 lists it. But where symbols differ by case
        alone, a name with small letters means what it says: Dl is Delta, and not dl.
        """
        if self.lower_symbols.get(synonym.lower(), row) == row:
            return True
        return self.twin_count > 0 and not synonym.isupper()


def _lists(table: pd.DataFrame, column: str) -> list[list[str]]:
    """For each gene, the names in one of its cells."""
    cells = table[column].fillna("").tolist() if column in table else [""] * len(table)
    return [cell.split("|") if cell else [] for cell in cells]


def _lookup(lists: Iterable[list[str]]) -> dict[str, int]:
    """From each name to its gene's row, or to `_SEVERAL`."""
    lookup: dict[str, int] = {}
    for gene, names in enumerate(lists):
        for name in names:
            if lookup.setdefault(name, gene) != gene:
                lookup[name] = _SEVERAL
    return lookup


def _fold(lookup: dict[str, int]) -> dict[str, int]:
    """The lookup with its names in lower case."""
    folded: dict[str, int] = {}
    for name, gene in lookup.items():
        if folded.setdefault(name.lower(), gene) != gene:
            folded[name.lower()] = _SEVERAL
    return folded


class GeneRecord(NamedTuple):
    """What one row of a file says of a gene. Several names in a field are joined by `|`."""

    gene: str
    description: str
    accession: str
    synonyms: str


def gene_table(records: Iterable[tuple[str, str, str, str]]) -> pd.DataFrame:
    """Merge records, with the fields of a `GeneRecord`, into one row per gene."""
    cells: dict[str, defaultdict[str, list[str]]] = {c: defaultdict(list) for c in GENE_COLUMNS}
    for gene, description, accession, synonyms in records:
        cells["description"][gene].append(description)
        cells["accession"][gene].append(accession)
        cells["synonyms"][gene].append(synonyms)

    def merge(column: str, gene: str) -> str:
        texts = cells[column][gene]
        if column == "description":  # the first in the alphabet, whatever the order of the rows
            return min(set(texts).difference(NO_NAME), default="")
        names = set("|".join(texts).split("|"))
        return "|".join(sorted(names.difference(NO_NAME, [gene])))

    genes = sorted(cells["description"])
    columns = {column: [merge(column, gene) for gene in genes] for column in GENE_COLUMNS}
    filled = {column: texts for column, texts in columns.items() if any(texts)}
    return pd.DataFrame(filled, index=text_index(genes), dtype="str")


def records(table: pd.DataFrame) -> list[GeneRecord]:
    """A gene table in the form that `gene_table` takes."""
    columns = as_str(table.reindex(columns=GENE_COLUMNS)).fillna("")
    fields = [columns[column].tolist() for column in GENE_COLUMNS]
    return list(map(GeneRecord, table.index.tolist(), *fields))


def is_among(names: pd.Index, others: pd.Index) -> Mask:
    """As `names.isin(others)`, which is slow for long lists: it converts the others one by one."""
    found = pc.is_in(arrow_strings(names), arrow_strings(others))
    return np.asarray(found, dtype=bool)


def choose_genes(
    table: pd.DataFrame, genes: pd.Index, reasons: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """The table's rows for `genes`. `reasons` says what removed each of the others."""
    chosen = table.reindex(genes, fill_value="")
    return leave_out(chosen, table[~is_among(table.index, genes)], reasons or {})


def leave_out(kept: pd.DataFrame, gone: pd.DataFrame, reasons: Mapping[str, str]) -> pd.DataFrame:
    """The kept genes, less the other names that could mean one that is gone.

    Without this, the symbol of a gene that a filter removed would match whichever remaining gene
    lists it as a synonym.
    """
    if not len(gone):
        return kept
    kept = kept.copy()
    symbols = gone.index.tolist()
    # A later entry replaces an earlier one, so a name goes to the gene with the best claim to it.
    gene_of: dict[str, str] = {}
    for column in ("synonyms", "accession"):
        for symbol, names in zip(symbols, _lists(gone, column), strict=True):
            gene_of.update(dict.fromkeys(names, symbol))
    gene_of.update(zip(symbols, symbols, strict=True))

    taken = gene_of.keys() | {symbol.upper() for symbol in symbols}  # RNF8 means Rnf8
    for column in kept.columns.intersection(["accession", "synonyms"]):
        kept[column] = [
            "|".join(names if taken.isdisjoint(names) else [n for n in names if n not in taken])
            for names in _lists(kept, column)
        ]
    spellings = {symbol.lower(): symbol for symbol in symbols}
    earlier_twins = map("|".join, _lists(kept, "other_case"))
    twins = [
        spellings.get(gene.lower(), earlier)
        for gene, earlier in zip(kept.index.tolist(), earlier_twins, strict=True)
    ]
    if any(twins):
        kept["other_case"] = twins
    if explained := {name: reasons[gene] for name, gene in gene_of.items() if gene in reasons}:
        kept.attrs[LeftOut.KEY] = LeftOut({**LeftOut.of(kept), **explained})
    return kept


def is_nameless(codes: Ints, names: pd.Index) -> Mask:
    """Which codes stand for a blank name, or for a missing one (-1)."""
    blank: Mask = np.append(names.isin(NO_NAME), True)
    return blank[codes]


def note_odd_names(genes: pd.Index, account: Account) -> None:
    """Point out names that a spreadsheet has spoiled, that may mean none, or differ by case."""
    lower = genes.str.lower()
    dates = genes[lower.str.fullmatch(_DATE)]
    if len(dates):
        account.note(
            f"{len(dates)} gene names look like dates ({examples(dates)}). A spreadsheet makes "
            "these from symbols such as SEPT2 and MARCH1; they are kept as written."
        )
    marks = genes[genes.isin(_MARKS_OF_MISSING)]
    if len(marks):
        account.note(
            f"{examples(marks)} is read as one gene. Leave such cells empty if it means none."
        )
    twins = genes[lower.duplicated(keep=False)]
    if len(twins):
        shown = examples(sorted(twins, key=str.lower))
        account.note(f"{len(twins)} names differ by letter case alone ({shown}) and stay apart.")


@dataclass(frozen=True, repr=False)
class Names:
    """A map from other names to readable ones, such as NCBI's gene_info.

    Attributes
    ----------
    table
        A row per readable name, with its accessions, synonyms and description.
    account
        What became of the input.

    Examples
    --------
    >>> import genenet as gn
    >>> gn.Names.from_mapping({"7157": "TP53"})
    <Names: 1 genes>
    """

    table: pd.DataFrame
    account: Account

    @property
    def genes(self) -> pd.Index:
        """The readable names."""
        return self.table.index

    @classmethod
    def from_mapping(cls, labels: Mapping[str, str]) -> "Names":
        """From a dict or Series of `name in the data: name to show`."""
        table = gene_table((str(label), "", str(name), "") for name, label in labels.items())
        return cls(table, Account(rows=len(labels)))

    def relabel(self, genes: pd.DataFrame, account: Account) -> tuple[Ints, pd.DataFrame]:
        """A new gene table with the map's names, and each old gene's row in it.

        Only symbols and accessions rename a gene: a synonym is too weak a reason to merge two.
        """
        match = match_names(genes, self.table.drop(columns="synonyms", errors="ignore"))
        account.lookups.append(self.account)
        old = records(genes)
        known = self.table.index.tolist()
        places = match.positions.tolist()
        labels = [
            known[row] if row >= 0 else record.gene for row, record in zip(places, old, strict=True)
        ]
        renamed = [
            (label, text, f"{accession}|{name}", synonyms)
            for label, (name, text, accession, synonyms) in zip(labels, old, strict=True)
        ]
        codes, distinct = encode(labels)
        changed = sum(label != record.gene for label, record in zip(labels, old, strict=True))
        account.map("genes renamed by the name map", changed)
        account.map("genes merged under one name", len(old) - len(distinct))
        left = match.unmatched
        if len(left):
            account.note(
                f"{len(left):,} of {len(old):,} genes have no single entry in the name map and "
                f"keep their names ({examples(left['name'])})."
            )
        mapped = choose_genes(self.table, self.table.index[match.genes])
        return codes, gene_table([*renamed, *records(mapped)])

    def to_pandas(self) -> pd.DataFrame:
        """A row per gene, with its other names."""
        return self.table.rename_axis("gene").reset_index()

    def __repr__(self) -> str:
        return f"<Names: {len(self.table):,} genes>"


def unite(
    tables: Mapping[str, pd.DataFrame], *, strict: bool = True
) -> tuple[pd.DataFrame, list[Ints], dict[str, NameMatch]]:
    """One gene table for several, each table's rows in it, and how each was matched.

    The table that knows the most other names comes first and gives the names. If `strict`, a table
    that has no gene in common with any other is an error.
    """
    first, *others = sorted(
        tables, key=lambda name: -len({"accession", "synonyms"} & set(tables[name]))
    )
    genes = tables[first][[column for column in NAME_COLUMNS if column in tables[first]]]
    labels = {first: genes.index}
    matches = {}
    for name in others:
        table = tables[name]
        match = matches[name] = match_names(table, genes)
        is_new = match.positions < 0
        labels[name] = table.index.where(is_new, genes.index[match.positions])
        new_genes = table.loc[is_new, table.columns.intersection(NAME_COLUMNS)]
        genes = pd.concat([genes, new_genes]).fillna("")
    genes = genes.sort_index()
    if left_out := [item for table in tables.values() for item in LeftOut.of(table).items()]:
        genes.attrs[LeftOut.KEY] = LeftOut(left_out)
    places = [genes.index.get_indexer(labels[name]) for name in tables]
    tables_per_gene = np.bincount(np.concatenate([np.unique(place) for place in places]))
    for name, place in zip(tables, places, strict=True):
        if strict and others and tables_per_gene[place].max(initial=0) < 2:
            other = next(other for other in tables if other != name)
            raise InputError(
                f"{name} has no genes in common with the rest. It has names like "
                f"{examples(tables[name].index)}, and {other} has {examples(tables[other].index)}. "
                "Give a file that links the two kinds of name with `names=`."
            )
    return genes, places, matches
