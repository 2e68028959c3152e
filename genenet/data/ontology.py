"""An ontology: terms, their parents by is_a and part_of, and the other ids that they go by."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from genenet._utils.arrays import (
    Ints,
    Mask,
    binary_matrix,
    distinct,
    entry_rows,
    ranges,
    row_sizes,
    run_starts,
    stable_order,
    text_index,
)
from genenet.data.account import Account
from genenet.data.selection import Selection, Selector
from genenet.errors import InputError, unknown

IS_A, PART_OF = 2, 1  # is_a is the larger, so it wins where a file gives both
GO_ASPECTS = {"BP": "biological_process", "MF": "molecular_function", "CC": "cellular_component"}
_SPELLINGS = {
    spelling: aspect
    for short, aspect in GO_ASPECTS.items()
    for word in [aspect.split("_")[1]]
    for spelling in (short.lower(), aspect, aspect.replace("_", " "), word, word[0])
}
UNKNOWN_TERM = "term not in the ontology"


def aspect_name(text: str) -> str:
    """The namespace that `BP`, `P`, `Process` and the like stand for; other text as it is."""
    return _SPELLINGS.get(text.strip().lower(), text.strip())


def aspect_names(aspect: str | Iterable[str], choices: Iterable[str]) -> list[str]:
    """The namespaces that the option `aspect` asks for."""
    allowed = {*choices, *GO_ASPECTS.values()} - {""}
    asked = [aspect_name(a) for a in (aspect.split(",") if isinstance(aspect, str) else aspect)]
    for name in asked:
        if name not in allowed:
            raise unknown("aspect", name, [*GO_ASPECTS, *sorted(allowed)])
    return asked


@dataclass(frozen=True, repr=False, eq=False)
class Ontology:
    """The current terms of an ontology, in the order of their ids.

    Attributes
    ----------
    terms, names, aspects
        Each term's id, readable name and namespace.
    parents
        `parents[child, parent]` is `IS_A` or `PART_OF`. No link joins two named aspects.
    depths
        The longest path from each term up to a root.
    aliases
        From an alt_id, or an obsolete id with one replacement, to the current id.
    obsolete
        The ids that are no longer in use.
    account
        What became of the input.

    Examples
    --------
    >>> import genenet as gn
    >>> ontology = gn.toy_data().annotations.ontology
    >>> ontology
    <Ontology: 43 terms, 42 links>
    >>> "TOY:REP" in ontology
    True
    """

    terms: pd.Index
    names: pd.Index
    aspects: pd.Index
    parents: sparse.csr_array
    depths: Ints
    aliases: Mapping[str, str]
    obsolete: frozenset[str]
    account: Account

    @classmethod
    def from_pandas(
        cls,
        terms: pd.DataFrame,
        links: pd.DataFrame,
        *,
        aliases: Iterable[tuple[str, str]] = (),
        account: Account | None = None,
    ) -> "Ontology":
        """From `terms` (id, and optionally name, aspect, obsolete) and `links`.

        `links` has the columns child, parent and optionally relation. `aliases` pairs an alt_id
        or an obsolete id with the id to use in its place.
        """
        account = account or Account(format="ontology")
        defaults = {"name": "", "aspect": "", "obsolete": False}
        terms = terms.assign(**{k: v for k, v in defaults.items() if k not in terms})
        account.rows += len(terms)
        obsolete = frozenset(terms["id"][terms["obsolete"]].tolist())
        live = terms[~terms["id"].isin(obsolete)]
        account.drop("obsolete term", len(terms) - len(live))
        current = live.sort_values("id", kind="stable").drop_duplicates("id")
        account.drop("term defined twice", len(live) - len(current))
        ids = text_index(current["id"])
        aspects = text_index(current["aspect"])
        if not len(ids):
            raise InputError(f"{account.label} defines no current terms.")
        parents = _parents(ids, aspects, links, account)
        aspects = _with_aspects_filled_in(aspects, parents)
        depths = _depths(parents, ids, account)
        resolved = _resolve(aliases, ids)
        account.map("alt_ids and other names of current terms", len(resolved.keys() - obsolete))
        names = text_index(current["name"])
        return cls(ids, names, aspects, parents, depths, resolved, obsolete, account)

    @property
    def release(self) -> str | None:
        """The version that the file states, if any."""
        return self.account.release

    @cached_property
    def roots(self) -> Mask:
        """Terms at the top of a tree or of an aspect. A lone term beside others is not one."""
        top = row_sizes(self.parents) == 0
        has_children = np.bincount(self.parents.indices, minlength=len(top)) > 0
        alone = np.zeros(len(top), dtype=bool)
        alone[top] = ~self.aspects[top].duplicated(keep=False)
        roots: Mask = top & (has_children | alone)
        return roots

    def locate(self, terms: pd.Index) -> tuple[Ints, pd.Index]:
        """Each term's place (-1 if it has none), and the reason where that is not simply its id."""
        places = self.terms.get_indexer(terms)
        reasons = np.full(len(terms), "", dtype=object)
        missing = np.flatnonzero(places < 0)
        current = []
        for at, term in zip(missing, terms[missing].tolist(), strict=True):
            known = term in self.aliases or term in self.obsolete
            term = term if known else term.upper().replace("_", ":", 1)
            current.append(self.aliases.get(term, term))
            if term in self.obsolete:
                reasons[at] = "obsolete term, replaced" if term in self.aliases else "obsolete term"
            elif term in self.aliases:
                reasons[at] = "alt_id"
        places[missing] = self.terms.get_indexer(current)
        reasons[(places < 0) & (reasons == "")] = UNKNOWN_TERM
        return places, text_index(reasons)

    def ancestors(self, terms: Selection) -> sparse.csr_array:
        """A row for each term (an id or a position), with 1 at itself and at all above it."""
        places = self._selector.locate(terms)
        shape = (len(places), len(self.terms))
        # An entry is a row and a term in one number. It waits until the walk has come up to its
        # term's depth. Every path to it has arrived by then, so it is passed on just once.
        waiting: dict[int, list[Ints]] = defaultdict(list)

        def put_off(rows: Ints, reached: Ints) -> None:
            entries = rows.astype(np.int64) * len(self.terms) + reached
            for depth, own in _grouped(entries, self.depths[reached]):
                waiting[depth].append(own)

        put_off(np.arange(len(places)), places)
        all_rows = [np.empty(0, np.int32)]
        all_reached = [np.empty(0, np.int32)]
        for depth in range(max(waiting, default=-1), -1, -1):
            entries = distinct(np.concatenate(waiting.pop(depth)))
            rows, reached = np.divmod(entries, len(self.terms))
            all_rows.append(rows.astype(np.int32))
            all_reached.append(reached.astype(np.int32))
            parents, parent_counts = _linked(self.parents, reached)
            put_off(np.repeat(rows, parent_counts), parents)
        by_term = binary_matrix(np.concatenate(all_reached), np.concatenate(all_rows), shape[::-1])
        return by_term.T.tocsr()

    def below(self, terms: Iterable[str]) -> Mask:
        """Which terms are these or lie under them. An id that the ontology lacks marks nothing."""
        children_of = self.parents.T.tocsr()
        reached = np.array(self.terms.isin(list(terms)))
        frontier: Ints = np.flatnonzero(reached)
        while len(frontier):
            children, _ = _linked(children_of, frontier)
            frontier = distinct(children[~reached[children]])
            reached[frontier] = True
        return reached

    @cached_property
    def _selector(self) -> Selector:
        old_ids = defaultdict(list)
        for old, current in self.aliases.items():
            old_ids[current].append(old)
        accessions = ["|".join(old_ids[term]) for term in self.terms.tolist()]
        return Selector(pd.DataFrame({"accession": accessions}, index=self.terms), "term")

    def __contains__(self, term: object) -> bool:
        return term in self._selector

    def to_pandas(self) -> pd.DataFrame:
        """A row per term: its id, name, aspect and depth."""
        columns = {"term": self.terms, "name": self.names, "aspect": self.aspects}
        return pd.DataFrame(columns | {"depth": self.depths})

    def __len__(self) -> int:
        return len(self.terms)

    def __repr__(self) -> str:
        release = f", release {self.release}" if self.release else ""
        return f"<Ontology: {len(self):,} terms, {self.parents.nnz:,} links{release}>"


def _parents(
    ids: pd.Index, aspects: pd.Index, links: pd.DataFrame, account: Account
) -> sparse.csr_array:
    relation = links["relation"] if "relation" in links else pd.Series("is_a", index=links.index)
    kind = np.where(relation == "is_a", IS_A, np.where(relation == "part_of", PART_OF, 0))
    child = ids.get_indexer(links["child"])
    parent = ids.get_indexer(links["parent"])
    aspect, _ = pd.factorize(aspects)
    has_aspect = np.asarray(aspects != "")
    both_have_aspects = has_aspect[child] & has_aspect[parent]
    usable = np.ones(len(kind), dtype=bool)
    for reason, unfit in {
        "links other than is_a and part_of": kind == 0,
        "links with an obsolete or undefined term": (child < 0) | (parent < 0),
        "links between aspects": both_have_aspects & (aspect[child] != aspect[parent]),
    }.items():
        account.skip(reason, (usable & unfit).sum())
        usable &= ~unfit

    def matrix(wanted: int) -> sparse.csr_array:
        rows = usable & (kind == wanted)
        cells = (np.ones(rows.sum(), dtype=bool), (child[rows], parent[rows]))
        return sparse.csr_array(cells, shape=(len(ids), len(ids))).astype(np.int8) * wanted

    return matrix(IS_A).maximum(matrix(PART_OF))


def _with_aspects_filled_in(aspects: pd.Index, parents: sparse.csr_array) -> pd.Index:
    """A term that states no aspect takes that of its tree, if the tree has just one."""
    is_stated = np.asarray(aspects != "")
    if is_stated.all() or not is_stated.any():
        return aspects
    from scipy.sparse.csgraph import connected_components  # slow to import, and seldom needed

    _, tree = connected_components(parents, directed=False)
    stated = pd.DataFrame({"tree": tree, "aspect": aspects})[is_stated].drop_duplicates()
    aspect_of_tree = stated.drop_duplicates("tree", keep=False).set_index("tree")["aspect"]
    inherited = aspect_of_tree.reindex(tree, fill_value="").to_numpy()
    return text_index(aspects.where(is_stated, inherited))


def _linked(links: sparse.csr_array, terms: Ints) -> tuple[Ints, Ints]:
    """The terms that these link to, joined, and how many each has."""
    starts = links.indptr[terms]
    counts = links.indptr[terms + 1] - starts
    return links.indices[ranges(starts, counts)], counts


def _grouped(values: Ints, groups: Ints) -> Iterable[tuple[int, Ints]]:
    """Each group that occurs, with its values."""
    order = stable_order(groups)
    groups = groups[order]
    starts = np.flatnonzero(run_starts(groups))
    return zip(groups[starts].tolist(), np.split(values[order], starts)[1:], strict=True)


def _depths(parents: sparse.csr_array, ids: pd.Index, account: Account) -> Ints:
    """The longest path from each term up to a root. A term is settled after its last parent."""
    children_of = parents.T.tocsr()
    unsettled_parents = row_sizes(parents)
    depths = np.zeros(len(ids), dtype=np.int32)
    depth = 0
    level: Ints = np.flatnonzero(unsettled_parents == 0)
    while len(level):
        depths[level] = depth
        children, _ = _linked(children_of, level)
        np.subtract.at(unsettled_parents, children, 1)
        level = distinct(children[unsettled_parents[children] == 0])
        depth += 1
    if unsettled_parents.any():
        is_unsettled = unsettled_parents[parents.indices] > 0
        cycle = _a_cycle(entry_rows(parents)[is_unsettled], parents.indices[is_unsettled])
        raise InputError(
            f"{account.label} has a cycle of is_a and part_of links: "
            f"{' -> '.join(ids[cycle])}. Remove one of them, or use go-basic.obo."
        )
    return depths


def _a_cycle(child: Ints, parent: Ints) -> list[int]:
    """The terms round one cycle, among links in which every parent is a child too."""
    parent_of = dict(zip(child.tolist(), parent.tolist(), strict=True))
    start = int(child[0])
    for _ in parent_of:  # this many steps up must end inside a cycle
        start = parent_of[start]
    cycle = [start, parent_of[start]]
    while cycle[-1] != start:
        cycle.append(parent_of[cycle[-1]])
    return cycle


def _resolve(aliases: Iterable[tuple[str, str]], ids: pd.Index) -> dict[str, str]:
    """Follow each alias to a current term. One with several replacements needs a person."""
    current = set(ids.tolist())
    targets = defaultdict(set)
    for old, new in aliases:
        targets[old].add(new)
    single = {old: new.pop() for old, new in targets.items() if len(new) == 1}
    resolved = {}
    for old in single.keys() - current:
        term = old
        seen = set()
        while term not in current and term in single and term not in seen:
            seen.add(term)
            term = single[term]
        if term in current:
            resolved[old] = term
    return resolved
