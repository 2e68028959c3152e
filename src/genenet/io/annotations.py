"""Reading annotations: one chain of filters behind every format."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack

import numpy as np
import pandas as pd

from genenet.annotations import Annotations, Links
from genenet.errors import InputError, examples
from genenet.io import columns, formats, sets
from genenet.io.cells import MISSING
from genenet.io.evidence import Codes, filter_evidence
from genenet.io.files import InputFile, PathLike
from genenet.io.formats import Format
from genenet.io.headers import TERM_WORDS, words
from genenet.io.listed import split_listed
from genenet.io.names import NamesLike, gpi_rows, local_id, to_names
from genenet.io.networks import network_from
from genenet.io.ontology import read_ontology
from genenet.io.rows import Column, Rows, distinct_rows
from genenet.io.table import Table, TableOptions, chosen_columns, keep_one_taxon
from genenet.io.taxa import DOMINANT, taxon_option
from genenet.names import NO_NAME, gene_table
from genenet.ontology import Ontology, aspect_name, aspect_names

_COMPLEX = re.compile(r"(?i)complex|GO:0032991")
_RNA = re.compile(
    r"(?i)^(?!mRNA$).*RNA$|^rnacentral|^ribozyme$|SO:0000(655|25[23]|27[456])|SO:0001877"
)


def read_annotations(
    path: PathLike,
    *,
    ontology: Ontology | PathLike | None = None,
    aspect: str | Iterable[str] | None = None,
    exclude_evidence: Codes = (),
    keep_evidence: Codes = (),
    only_evidence: Codes = (),
    keep_rna: bool = False,
    background: int | None = None,
    transpose: bool = False,
    partners: bool | None = None,
    names: NamesLike | None = None,
    gpi: PathLike | None = None,
    list_separator: str | None = None,
    gmt_descriptions: bool | None = None,
    **options: Unpack[TableOptions],
) -> Annotations:
    """Read any table of genes and their terms. The result's `account` says what was dropped.

    Parameters
    ----------
    ontology, aspect
        Propagate over this ontology, and keep only `BP`, `MF`, `CC` or another namespace.
    exclude_evidence, keep_evidence, only_evidence
        Codes to drop besides ND and IPI; which of those two to keep; the only codes to keep.
    keep_rna
        Keep objects of an RNA type. Complexes are always dropped.
    background
        N, the number of terms that a gene could have carried.
    transpose
        Make the sets, or the second column, the nodes.
    partners
        The table is an interaction network: annotate each gene with its partners. By default this
        is told from the format, the header or the overlap of the two columns.
    names, gpi
        A name map that gives the genes readable names; the GPI file that goes with a GPAD.
    list_separator, gmt_descriptions
        What parts the terms within a cell; whether a GMT has a description column.
    """
    taxon = taxon_option(options.get("taxon"))
    file = InputFile(path, options.get("member"), taxon)
    kind, table = formats.identify(file, options)
    if ontology is not None and not isinstance(ontology, Ontology):
        ontology = read_ontology(ontology)
    plain = kind is formats.PLAIN and table is not None
    if table and plain and partners is None and not transpose and ontology is None:
        partners = columns.looks_like_interactions(table)
    if kind.holds == formats.NETWORK or (plain and partners):
        network = network_from(file, kind, table, names=names, **options)
        return Annotations.from_network(network).with_background(background)
    if table is None or kind.holds not in (formats.ANNOTATIONS, formats.EITHER):
        raise formats.wrong_kind(file, kind, "a file of annotations")

    rows = annotation_rows(kind, table, options, gmt_descriptions, list_separator)
    if plain and partners is None and not transpose and _both_hold_genes(rows):
        again = read_annotations(path, partners=True, names=names, background=background, **options)
        again.account.note("Both columns hold the same genes; --no-partners reads it as it stands.")
        return again
    if kind.name == "gpad":
        _name_objects(rows, gpi)
    keep_one_taxon(rows, taxon, DOMINANT)
    _drop_other_objects(rows, keep_rna)
    genes = _genes(rows)
    if names is not None:
        relabelled, genes = to_names(names, rows.account.taxon).relabel(genes, rows.account)
        rows["gene"] = Column(relabelled[rows["gene"].codes], genes.index)
    rows.drop_where("qualifier", lambda cell: "NOT" in re.split(r"[\s|,;]+", cell.upper()), "NOT")
    has_ipi = filter_evidence(rows, exclude_evidence, keep_evidence, only_evidence)
    if aspect is not None and ontology is None and "aspect" in rows:
        wanted, aspect = aspect_names(aspect, []), None
        rows.drop_where("aspect", lambda cell: aspect_name(cell) not in wanted, "another aspect")
    term = rows["term"].sorted()
    links = Links(rows["gene"].codes, term.codes, genes.index, term.values, rows.account)
    made = links.annotations(ontology, aspect, genes, None if ontology else _terms(rows))
    if np.asarray(made.terms.str.startswith("GO:")).mean() > 0.5:
        made = replace(made, ipi={None: "unknown", True: "kept", False: "dropped"}[has_ipi])
        if ontology is None:
            made.account.note("GO terms were not propagated to their parents: give --ontology.")
    return (made.transpose() if transpose else made).with_background(background)


def annotation_rows(
    kind: Format,
    table: Table,
    options: TableOptions,
    gmt_descriptions: bool | None = None,
    list_separator: str | None = None,
) -> Rows:
    """The file as rows with one gene and one term each, and what else the format says of them."""
    chosen, taxon = options.get("columns"), taxon_option(options.get("taxon"))
    table.account.release = _release(table.view.file.head)
    if kind is formats.GMT:
        rows = sets.read_gmt(table, gmt_descriptions)
    elif kind.columns and not chosen:
        rows = table.read(kind.roles(table), taxon=taxon)
        if kind.name == "interproscan":
            _domains_unless_go(rows)
        if kind.name == "eggnog":
            rows["description"] = _preferred_name_first(rows)
            rows.account.note("Genes are named by query; --columns Preferred_name,GOs gives names.")
        if kind.name in ("eggnog", "interproscan"):
            split_listed(rows, "term")
    elif not chosen and (wide := sets.read_wide(table)):
        rows = wide
        _blank_missing_terms(rows, "")
        split_listed(rows, "term")
    else:
        rows = _plain_rows(kind, table, options, list_separator)
    rows.check_names("gene", "term")
    return rows


def _plain_rows(kind: Format, table: Table, options: TableOptions, separator: str | None) -> Rows:
    roles = columns.annotation_roles(table, chosen_columns(options))
    filters = ("qualifier", "evidence", "taxon", "type")  # a known format keeps its filters
    roles |= {role: at for role, at in kind.roles(table).items() if role in filters}
    if kind.name == "eggnog" and roles["gene"] == kind.roles(table).get("synonyms"):
        roles["accession"] = kind.roles(table)["gene"]
    terms = table.values(roles["term"])
    decimals = sum(bool(re.fullmatch(r"-?\d+[.,]\d+([eE].\d+)?", term)) for term in terms)
    if 2 * decimals > len(terms) and not options.get("columns"):
        raise InputError(
            f"{table.account.label} has numbers where terms should be ({examples(terms, 3)}). If "
            "it is a table of annotations, name its columns with --columns. For expression data, "
            "use `genenet coexpress`."
        )
    rows = table.read(roles, taxon=taxon_option(options.get("taxon")))
    if table.find("entry") is not None and table.find("genenames|geneontology.*") is not None:
        table.account.format = "a UniProt export"
        rows["synonyms"] = rows["gene"].map(lambda cell: "|".join(re.split("[ ;]+", cell)))
        rows["gene"] = rows["gene"].map(lambda cell: re.split("[ ;]", cell)[0])
    elif table.find("(gene|transcript|protein)stableid") is not None:
        table.account.format = "a BioMart export"
    if kind.name == "eggnog" and "accession" in rows:
        # The names are predicted, so two proteins that get one name are still two genes.
        shared = rows["gene"].cells.duplicated(keep=False)
        rows["gene"] = rows["gene"].otherwise(rows["accession"], shared)
        rows.account.map("no name of its own, so named by query", shared.sum())
    _blank_missing_terms(rows, table.name(roles["term"]))
    split_listed(rows, "term", separator)
    if "accession" not in rows:
        split_listed(rows, "gene")
    return rows


def _blank_missing_terms(rows: Rows, column: str) -> None:
    """R writes NA for a gene without terms. But in a column of targets, `nan` is a fly gene."""
    values = rows["term"].values
    missing = values.str.lower().isin(MISSING) & ~values.isin(NO_NAME)
    if missing.any():
        ids = np.asarray(values[~missing].str.contains(r"^$|^[A-Za-z]+[:_-]?\d{4}")).all()
        if ids or set(words(column)) & (TERM_WORDS - {"term"}):
            rows["term"] = Column(rows["term"].codes, values.where(~missing, ""))
        else:
            rows.account.note(
                f"{examples(values[missing])} is read as a term. Leave such cells empty if it "
                "means none."
            )


def _release(head: str) -> str | None:
    found = re.search(
        r"(?im)^!+ ?(?:date.generated|generated|date|[\w ]+ date): *([\d/-]{8,10})", head
    )
    return found[1] if found else None


def _domains_unless_go(rows: Rows) -> None:
    """InterProScan gives GO terms only when asked to; its domains are then the annotations."""
    names = rows.columns.pop("term_name")
    if not rows["term"].test(columns.GO_ID.search).any():
        rows["term"] = rows["domain"].otherwise(rows["signature"], rows["domain"].equals(*NO_NAME))
        rows["term_name"] = names
        rows.account.note("It has no GO terms, so its domains are the terms.")


def _preferred_name_first(rows: Rows) -> Column:
    parts = [rows[role].cells.tolist() for role in ("synonyms", "description") if role in rows]
    cells = zip(*parts, strict=True) if parts else [()] * len(rows.lines)
    return Column.of([": ".join(part for part in cell if part not in NO_NAME) for cell in cells])


def _name_objects(rows: Rows, gpi: PathLike | None) -> None:
    """Give a GPAD's objects the symbols, types and taxa of its GPI file."""
    rows["type"] = rows.get("database") or rows["gene"].map(lambda cell: cell.split(":")[0])
    if "database" not in rows:
        rows["gene"] = rows["gene"].map(local_id)
    if gpi is None:
        rows.account.note("GPAD has no symbols: give its GPI file with --gpi.")
        return
    known = gpi_rows(gpi)
    codes, ids = rows["gene"].in_use()
    places = pd.Series(range(len(known.lines)), index=known["accession"].cells)
    place = places[~places.index.duplicated()].reindex(ids, fill_value=-1).to_numpy()[codes]
    rows["accession"], missing = Column(codes, ids), place < 0
    blank = Column(np.zeros(len(codes), dtype=np.int32), Column.of([""]).values)
    for role in ("gene", "description", "synonyms", "type", "taxon"):
        found = Column(known[role].codes[place], known[role].values)
        rows[role] = found.otherwise(rows.get(role) or blank, missing)
    if missing.any():
        rows.account.note(
            f"{(place < 0).sum():,} rows name objects that the GPI lacks; they keep their ids."
        )


def _drop_other_objects(rows: Rows, keep_rna: bool) -> None:
    rows.drop_where("type", _COMPLEX.search, "a complex, not a gene")
    if not keep_rna:
        rows.drop_where("type", _RNA.search, "an RNA (--keep-rna keeps them)")


def _genes(rows: Rows) -> pd.DataFrame:
    """The table of all the file's genes, before filters. The `gene` column then indexes it."""
    if "accession" in rows and (nameless := rows["gene"].equals(*NO_NAME)).any():
        rows["gene"] = rows["gene"].otherwise(rows["accession"], nameless)
        rows.account.map(
            "no symbol, so named by accession", (~rows["gene"].equals(*NO_NAME))[nameless].sum()
        )
    rows["gene"] = rows["gene"].sorted()
    details = [rows.get(role) for role in ("description", "accession", "synonyms")]
    if not any(details):
        return pd.DataFrame(index=rows["gene"].values)
    genes = gene_table(distinct_rows([rows["gene"], *details]))  # type: ignore[arg-type]
    if "accession" in genes:
        merged = genes["accession"].str.contains("|", regex=False).sum()
        rows.account.map("symbols that join several accessions", merged)
    return genes


def _terms(rows: Rows) -> pd.DataFrame | None:
    if "term_name" not in rows:
        return None
    pairs = distinct_rows([rows["term"], rows["term_name"], None, None])
    return gene_table(pairs)  # type: ignore[arg-type]


def _both_hold_genes(rows: Rows) -> bool:
    """In an interaction network most of each column's names are in the other column too."""
    left, right = rows["gene"].in_use(), rows["term"].in_use()
    shares = left.values.isin(right.values).mean(), right.values.isin(left.values).mean()
    if _numbered(left.values) or max(shares) < 0.1:
        return False
    if min(shares) < 0.5:
        rows.account.note(
            "Both columns hold genes, and were read from left to right. For interactions, give "
            "--partners."
        )
    return bool(min(shares) >= 0.5)


def _numbered(names: pd.Index) -> bool:
    """Genes 1, 2, 3 with terms 1, 2, 3 overlap by accident."""
    return bool(names.isin([str(number) for number in range(len(names) + 1)]).all())
