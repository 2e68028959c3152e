"""Annotations: a labelled sparse matrix of genes by terms."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol, final

import numpy as np
import pandas as pd
from scipy import sparse

from genenet._utils.arrays import (
    Floats,
    Ints,
    Mask,
    binary,
    binary_matrix,
    column_sizes,
    compact,
    encode,
    entry_rows,
    row_sizes,
    text_index,
)
from genenet._utils.threads import run, slices
from genenet.data.account import Account
from genenet.data.evidence import DROPPED_AGAINST_GENETIC, DROPPED_FOR_GENE_SETS
from genenet.data.names import NOT_FOUND, choose_genes, is_nameless, note_odd_names
from genenet.data.ontology import UNKNOWN_TERM, Ontology, aspect_names
from genenet.data.selection import Selection, Selector
from genenet.errors import InputError, OptionError, check_counts, examples

OTHER_ASPECT = "removed by the choice of aspect"
GENES_PER_PROPAGATION = 4096  # a task for one thread, whose result is sorted within the cache


class Interactions(Protocol):
    """What `Annotations.from_network` reads of a `Network`, whose module imports this one."""

    @property
    def gene_data(self) -> pd.DataFrame: ...
    @property
    def source(self) -> Ints: ...
    @property
    def target(self) -> Ints: ...
    @property
    def account(self) -> Account: ...


class CodedRows(Protocol):
    """The rows of a file with their evidence codes, kept so that each job can have its own."""

    def dropping(self, codes: frozenset[str]) -> "Annotations | None":
        """The annotations with these codes dropped by default; None if that changes nothing."""


@final
@dataclass(frozen=True, repr=False, eq=False)
class Annotations:
    """Which genes carry which terms. Both are sorted by name.

    Term sizes, IC, N and the population are those of the whole input: they do not change when
    genes are chosen. `name in annotations` asks for a gene or a term.

    Attributes
    ----------
    matrix, direct
        Genes by terms: the annotations after propagation, and those that were stated.
    experimental
        The stated annotations that have the evidence code of an experiment.
    gene_data, term_data
        Descriptions and other names, indexed by gene and by term.
    term_size_array, information_array
        `term_sizes` and `information` as bare arrays.
    background
        N, the number of terms that a gene could have carried.
    population
        The number of genes in the whole input.
    account
        What became of the input.
    ontology
        The ontology that the annotations were propagated over, if any.

    Examples
    --------
    >>> import genenet as gn
    >>> annotations = gn.toy_data().annotations
    >>> int(annotations.term_sizes["TOY:REP"])
    12
    >>> annotations.take(["REP1", "REP2"]).keep_terms("TOY:REP")
    <Annotations: 2 genes, 1 terms, 2 annotations>
    """

    matrix: sparse.csr_array
    direct: sparse.csr_array
    experimental: sparse.csr_array
    gene_data: pd.DataFrame
    term_data: pd.DataFrame
    term_size_array: Ints
    information_array: Floats
    background: int
    population: int
    account: Account
    ontology: Ontology | None = None
    partners: bool = False
    """The terms are genes too: each gene's partners in an interaction network."""
    ipi: str | None = None
    """For GO annotations, whether IPI rows were `dropped`, `kept` or `unknown`."""
    coded_rows: CodedRows | None = None
    """None unless these are a file's annotations as they were read, with evidence codes."""
    whole: "Annotations | None" = None
    """If genes or terms were chosen, the annotations before that."""

    @classmethod
    def from_pandas(
        cls,
        table: pd.DataFrame,
        *,
        gene: str | None = None,
        term: str | None = None,
        ontology: Ontology | None = None,
        aspect: str | Iterable[str] | None = None,
    ) -> "Annotations":
        """From a table with a row per annotation; by default its first two columns.

        >>> Annotations.from_pandas(pd.DataFrame({"gene": ["A", "B"], "term": ["x", "x"]}))
        <Annotations: 2 genes, 1 terms, 2 annotations>
        """
        gene_codes, genes = encode(frame_column(table, gene, 0))
        term_codes, terms = encode(frame_column(table, term, 1))
        links = Links(gene_codes, term_codes, genes, terms, Account(rows=len(table)))
        return links.annotations(ontology=ontology, aspect=aspect)

    @classmethod
    def from_scipy(
        cls,
        matrix: Any,
        *,
        genes: Iterable[str],
        terms: Iterable[str],
        ontology: Ontology | None = None,
    ) -> "Annotations":
        """From a genes-by-terms matrix in which any positive entry is an annotation."""
        gene_codes, gene_names = encode(genes)
        term_codes, term_names = encode(terms)
        if matrix.shape != (len(gene_codes), len(term_codes)):
            raise InputError(
                f"The matrix is {matrix.shape[0]} by {matrix.shape[1]}, but there are "
                f"{len(gene_codes)} genes and {len(term_codes)} terms."
            )
        rows, columns = (sparse.csr_array(matrix) > 0).nonzero()
        account = Account(rows=len(rows))
        links = Links(gene_codes[rows], term_codes[columns], gene_names, term_names, account)
        return links.annotations(ontology=ontology)

    @classmethod
    def from_networkx(cls, graph: Any, *, genes: Iterable[str] | None = None) -> "Annotations":
        """From a bipartite graph. The genes are those listed, or the nodes with `bipartite=0`."""
        sides = graph.nodes(data="bipartite")
        chosen = {node for node, side in sides if side == 0} if genes is None else set(genes)
        return cls._from_edges(list(graph.edges()), chosen)

    @classmethod
    def from_igraph(cls, graph: Any, *, genes: Iterable[str] | None = None) -> "Annotations":
        """From a bipartite graph. The genes are those listed, or the vertices of `type` False."""
        columns = graph.vs.attributes()
        names: list[Any] = graph.vs["name"] if "name" in columns else list(range(graph.vcount()))
        if genes is None:
            sides = graph.vs["type"] if "type" in columns else [True] * len(names)
            genes = [name for name, side in zip(names, sides, strict=True) if not side]
        return cls._from_edges([(names[a], names[b]) for a, b in graph.get_edgelist()], set(genes))

    @classmethod
    def _from_edges(cls, edges: list[tuple[Any, Any]], genes: set[Any]) -> "Annotations":
        if wrong := [edge for edge in edges if (edge[0] in genes) == (edge[1] in genes)]:
            raise InputError(
                f"These edges do not join a gene to a term: {examples(wrong)}. List the genes "
                "with genes=, or use Annotations.from_network for an interaction network."
            )
        rows = [edge if edge[0] in genes else edge[::-1] for edge in edges]
        return cls.from_pandas(pd.DataFrame(rows, columns=["gene", "term"]))

    @classmethod
    def from_network(cls, network: Interactions) -> "Annotations":
        """Annotate each gene of a `Network` with its partners, in both directions."""
        names = network.gene_data.index
        genes = np.append(network.source, network.target)
        partners = np.append(network.target, network.source)
        links = Links(genes, partners, names, names, Account())
        annotations = links.annotations(gene_data=network.gene_data)
        account = network.account.copy()
        account.note("Each gene is annotated with its partners, in both directions.")
        return replace(annotations, partners=True, account=account)

    @property
    def genes(self) -> pd.Index:
        """The names of the matrix's rows."""
        return self.gene_data.index

    @property
    def terms(self) -> pd.Index:
        """The ids of the matrix's columns."""
        return self.term_data.index

    @property
    def gene_size_array(self) -> Ints:
        """`gene_sizes` as a bare array."""
        return row_sizes(self.matrix)

    @property
    def gene_sizes(self) -> pd.Series:
        """The number of terms that each gene carries, by name."""
        return self._gene_selector.series(self.gene_size_array, "terms")

    @property
    def term_sizes(self) -> pd.Series:
        """The number of genes that carry each term, by id."""
        return self._term_selector.series(self.term_size_array, "genes")

    @property
    def information(self) -> pd.Series:
        """Each term's IC, by id: -ln of its share of the genes that are annotated in its aspect."""
        return self._term_selector.series(self.information_array, "ic")

    @cached_property
    def _gene_selector(self) -> Selector:
        return Selector(self.gene_data, "gene")

    @cached_property
    def _term_selector(self) -> Selector:
        return Selector(self.term_data, "term")

    def __contains__(self, name: object) -> bool:
        return name in self._gene_selector or name in self._term_selector

    @property
    def term_names(self) -> pd.Index:
        """Each term's readable name, or its id where it has none."""
        if "description" not in self.term_data:
            return self.terms
        names = text_index(self.term_data["description"])
        return names.where(names != "", self.terms)

    def specific_first(self) -> Ints:
        """The terms by rising size; among those of one size, the deepest in the ontology first."""
        depths = np.zeros(len(self.terms), dtype=int)
        if self.ontology is not None:
            depths = self.ontology.depths[self.ontology.terms.get_indexer(self.terms)]
        return np.lexsort((-depths, self.term_size_array))

    def with_background(self, size: int | None) -> "Annotations":
        """With N set to `size`: the number of terms that a gene could have carried."""
        if size is None:
            return self
        check_counts(background=size)
        if size < len(self.terms):
            raise OptionError(
                f"A background of {size:,} is less than the {len(self.terms):,} terms in use. "
                "N counts all the items that a gene could share with another."
            )
        return replace(self, background=size)

    def for_gene_sets(self) -> "Annotations":
        """With the IPI rows, which are circular only against interactions."""
        return self._dropping(DROPPED_FOR_GENE_SETS)

    def against_genetic_interactions(self) -> "Annotations":
        """Without the IGI and HGI rows, which are made from such interactions."""
        return self._dropping(DROPPED_AGAINST_GENETIC)

    def _dropping(self, codes: frozenset[str]) -> "Annotations":
        changed = self.coded_rows and self.coded_rows.dropping(codes)
        if not changed:
            return self
        if self.background > len(self.terms):
            return changed.with_background(self.background)
        return changed

    def transpose(self) -> "Annotations":
        """The other way round: the terms become the nodes, described by their genes."""
        account = self.account.copy()
        account.note("Transposed: the terms or sets are the nodes.")
        matrix = binary(self.matrix.T.tocsr())
        return _assemble(matrix, matrix, self.term_data, self.gene_data, account, ipi=self.ipi)

    def take(self, genes: Selection, *, reason: str = "not among those chosen") -> "Annotations":
        """Only these genes: names, positions or a mask. N, IC and term sizes stay as they were.

        `reason` is what a later match of names will say of the others.
        """
        rows = self._gene_selector.rows(genes)
        reasons = dict.fromkeys(self.genes.delete(rows).tolist(), reason)
        return replace(
            self,
            matrix=self.matrix[rows],
            direct=self.direct[rows],
            experimental=self.experimental[rows],
            gene_data=choose_genes(self.gene_data, self.genes[rows], reasons),
            coded_rows=None,
            whole=self.whole or self,
        )

    def keep_terms(self, keep: Selection) -> "Annotations":
        """Only these terms: ids, positions or a mask.

        N shrinks by the others. Genes stay, even with no term left.
        """
        columns = self._term_selector.rows(keep)
        left_out = len(self.terms) - len(columns)
        return replace(
            self,
            matrix=binary(self.matrix[:, columns]),
            direct=binary(self.direct[:, columns]),
            experimental=binary(self.experimental[:, columns]),
            term_data=self.term_data.iloc[columns],
            term_size_array=self.term_size_array[columns],
            information_array=self.information_array[columns],
            background=self.background - left_out,
            coded_rows=None,
            whole=self.whole or self,
        )

    def without(self, unwanted: Mask, *, reason: str = "left with no annotation") -> "Annotations":
        """Less the marked entries of `direct`, as if the input had never held them.

        `reason` is what a later match of names will say of the genes that had no others.
        """
        rows = entry_rows(self.direct)
        links = Links(rows, self.direct.indices, self.genes, self.terms, Account(rows=len(rows)))
        links.experimental = self.experimental_entries()
        links.drop(unwanted, "unwanted", reason)
        remaining = links.annotations(
            self.ontology, gene_data=self.gene_data, term_data=self.term_data
        )
        stated = self.background if self.background > len(self.terms) else None
        remaining = replace(remaining, partners=self.partners, ipi=self.ipi, account=self.account)
        return remaining.with_background(stated)

    def experimental_entries(self) -> Mask:
        """Which entries of `direct` come from an experiment."""
        return np.asarray((self.direct + self.experimental).data > 1)

    def only_aspect(self, aspect: str) -> "Annotations":
        """The annotations of one aspect, as `aspect=` would have read them."""
        if self.ontology is None:
            raise OptionError("Choosing an aspect needs an ontology: give `ontology=`.")
        wanted = self.term_data["aspect"].isin(aspect_names(aspect, self.ontology.aspects.unique()))
        return self.without(~wanted.to_numpy()[self.direct.indices], reason=OTHER_ASPECT)

    def to_scipy(self) -> sparse.csr_array:
        """A copy of the matrix, with rows as in `genes` and columns as in `terms`."""
        return self.matrix.copy()

    def to_pandas(self, *, direct: bool = False) -> pd.DataFrame:
        """A row per annotation, after propagation unless `direct`."""
        matrix = self.direct if direct else self.matrix
        genes = self.genes[entry_rows(matrix)]
        terms = self.terms[matrix.indices]
        return pd.DataFrame({"gene": genes, "term": terms})

    def __repr__(self) -> str:
        genes, terms = self.matrix.shape
        return f"<Annotations: {genes:,} genes, {terms:,} terms, {self.matrix.nnz:,} annotations>"


def frame_column(table: pd.DataFrame, name: str | None, default: int) -> pd.Series:
    """The named column of a user's frame, or else the one at `default`."""
    if name is None and default < table.shape[1]:
        return table.iloc[:, default]
    if name not in table:
        wanted = repr(name) if name else f"number {default + 1}"
        raise InputError(f"The table has no column {wanted}; it has {examples(table, 12)}.")
    return table[name]


@dataclass
class Links:
    """Gene-term rows on their way to becoming `Annotations`, as codes into sorted names."""

    gene: Ints
    term: Ints
    genes: pd.Index
    terms: pd.Index
    account: Account
    losses: dict[str, str] = field(default_factory=dict)
    """For each gene that lost rows, what took the latest. That is why, if it has none left."""
    experimental: Mask | None = None
    """Which rows have the evidence code of an experiment, if there are codes."""

    def drop(self, unwanted: Mask, reason: str, loss: str) -> None:
        """Drop rows. The account gives `reason` for them, and `loss` is said of their genes."""
        if unwanted.any():
            self.account.drop(reason, unwanted.sum())
            self.losses |= losses_of(self.gene[unwanted], self.genes, loss)
            self.gene = self.gene[~unwanted]
            self.term = self.term[~unwanted]
            if self.experimental is not None:
                self.experimental = self.experimental[~unwanted]

    def annotations(
        self,
        ontology: Ontology | None = None,
        aspect: str | Iterable[str] | None = None,
        gene_data: pd.DataFrame | None = None,
        term_data: pd.DataFrame | None = None,
    ) -> Annotations:
        """Drop what cannot be used, propagate, and assemble the matrix."""
        self.drop(is_nameless(self.gene, self.genes), "no gene name", NOT_FOUND)
        self.drop(is_nameless(self.term, self.terms), "no term", "listed without a term")
        if ontology is not None:
            self._place_terms(ontology, aspect)
        elif aspect is not None:
            raise OptionError(
                f"{self.account.label} does not say each term's aspect: give `ontology=`."
            )
        if not len(self.gene):
            raise InputError(f"No annotations are left in {self.account}")
        rows, used_genes = compact(self.gene, len(self.genes))
        columns, used_terms = compact(self.term, len(self.terms))
        direct = matrix = binary_matrix(rows, columns, (len(used_genes), len(used_terms)))
        self.account.drop("repeats a gene and term", len(rows) - direct.nnz)
        genes = pd.DataFrame(index=self.genes) if gene_data is None else gene_data
        genes = choose_genes(genes, self.genes[used_genes], self.losses)
        note_odd_names(genes.index, self.account)
        if ontology is None:
            terms = pd.DataFrame(index=self.terms) if term_data is None else term_data
            terms = terms.reindex(self.terms[used_terms], fill_value="")
        else:
            direct, matrix, terms = _propagate(direct, used_terms, ontology)
            columns = terms.index.get_indexer(self.terms[used_terms])[columns]
        annotations = _assemble(matrix, direct, genes, terms, self.account, ontology=ontology)
        if self.experimental is None:
            return annotations
        seen = binary_matrix(rows[self.experimental], columns[self.experimental], matrix.shape)
        return replace(annotations, experimental=seen)

    def _place_terms(self, ontology: Ontology, aspect: str | Iterable[str] | None) -> None:
        """Recode the terms as the ontology's. Drop the unknown, the unwanted and the roots."""
        places, reasons = ontology.locate(self.terms)
        uses = np.bincount(self.term, minlength=len(self.terms))
        if len(self.term) and (places[uses > 0] < 0).all():
            raise InputError(
                f"No term in {self.account.label} is in the ontology. It has terms like "
                f"{examples(self.terms[uses > 0])}; the ontology has {examples(ontology.terms)}."
            )
        for reason in sorted(set(reasons[uses > 0].tolist()) - {""}):
            unplaced = (reasons == reason) & (places < 0)
            self.drop(unplaced[self.term], reason, "annotated only to obsolete or unknown terms")
            self.account.map(reason, uses[(reasons == reason) & (places >= 0)].sum())
        self._note_stale_terms(ontology, places, reasons, uses)
        self.term = places[self.term]
        self.terms = ontology.terms
        if aspect is not None:
            wanted = ontology.aspects.isin(aspect_names(aspect, ontology.aspects.unique()))
            self.drop(~wanted[self.term], "another aspect", OTHER_ASPECT)
        self.drop(ontology.roots[self.term], "annotation to a root", "annotated only to a root")

    def _note_stale_terms(
        self, ontology: Ontology, places: Ints, reasons: pd.Index, uses: Ints
    ) -> None:
        """Say why some terms are not current ones. Each cause has its own remedy."""
        annotations = f"the annotations ({_date(self.account.release)})"
        is_unknown = (reasons == UNKNOWN_TERM) & (uses > 0)
        if is_unknown.any():
            self.account.note(
                f"The ontology ({_date(ontology.release)}) lacks {is_unknown.sum():,} of the terms "
                f"in {annotations}, such as {examples(self.terms[is_unknown], 2)}, so "
                f"{uses[is_unknown].sum():,} rows were dropped. "
                + _why_terms_are_missing(ontology.release, self.account.release)
            )
        is_retired = (reasons != "") & (uses > 0) & ~is_unknown
        if is_retired.any():
            self.account.note(
                f"The ontology ({_date(ontology.release)}) has retired {is_retired.sum():,} of the "
                f"terms in {annotations}, such as {examples(self.terms[is_retired], 2)}: "
                f"{uses[is_retired & (places >= 0)].sum():,} rows were mapped to current terms and "
                f"{uses[is_retired & (places < 0)].sum():,} dropped. Newer annotations avoid this."
            )


def losses_of(codes: Ints, genes: pd.Index, loss: str) -> dict[str, str]:
    """The same loss for the genes of all these rows."""
    return dict.fromkeys(genes[np.flatnonzero(np.bincount(codes))].tolist(), loss)


def _why_terms_are_missing(ontology_release: str | None, annotations_release: str | None) -> str:
    """Only the years are compared, since files write their dates in several orders."""
    ontology_year = re.search(r"\d{4}", ontology_release or "")
    annotations_year = re.search(r"\d{4}", annotations_release or "")
    if ontology_year and annotations_year and ontology_year[0] > annotations_year[0]:
        return (
            "It is the newer of the two, so those ids were withdrawn, or else it is cut down, as "
            "a GO slim is, and the whole ontology would keep them."
        )
    return (
        "It is probably older than they are, or cut down, as a GO slim is. To keep those rows, "
        "use a whole and current ontology: `genenet download` fetches GO, and `refresh=True` "
        "renews its copy."
    )


def _date(release: str | None) -> str:
    return re.sub(r".*(\d{4}-\d\d-\d\d).*", r"\1", release) if release else "undated"


def _propagate(
    direct: sparse.csr_array, terms: Ints, ontology: Ontology
) -> tuple[sparse.csr_array, sparse.csr_array, pd.DataFrame]:
    """Both matrices over the stated terms and their ancestors, and a table of those terms."""
    above = ontology.ancestors(terms)
    columns, used = compact(above.indices, len(ontology))
    above = sparse.csr_array((above.data, columns, above.indptr), shape=(len(terms), len(used)))
    blocks = slices(direct.shape[0], GENES_PER_PROPAGATION)
    propagated = run(lambda genes: binary(direct[genes] @ above), blocks)
    matrix = sparse.vstack(propagated, format="csr")
    stated = np.searchsorted(used, terms)[direct.indices]
    direct = binary(sparse.csr_array((direct.data, stated, direct.indptr), shape=matrix.shape))
    data = {"description": ontology.names[used], "aspect": ontology.aspects[used]}
    return direct, matrix, pd.DataFrame(data, index=ontology.terms[used])


def _assemble(
    matrix: sparse.csr_array,
    direct: sparse.csr_array,
    genes: pd.DataFrame,
    terms: pd.DataFrame,
    account: Account,
    ontology: Ontology | None = None,
    ipi: str | None = None,
) -> Annotations:
    sizes = column_sizes(matrix)
    everyone = np.full(len(terms), len(genes))
    if ontology is not None:
        # The genes with any term of an aspect are those at its root, or its roots.
        aspect, aspects = pd.factorize(terms["aspect"])
        shape = (len(genes), len(aspects))
        # Only through terms of no aspect can propagation bring a gene into another aspect.
        reach = matrix if "" in aspects and len(aspects) > 1 else direct
        carried = binary_matrix(entry_rows(reach), aspect[reach.indices], shape)
        everyone = column_sizes(carried)[aspect]
    return Annotations(
        matrix=matrix,
        direct=direct,
        experimental=sparse.csr_array(direct.shape, dtype=direct.dtype),
        gene_data=genes,
        term_data=terms,
        term_size_array=sizes,
        information_array=np.log(everyone / np.maximum(sizes, 1)),
        background=len(terms),
        population=len(genes),
        account=account,
        ontology=ontology,
        ipi=ipi,
    )
