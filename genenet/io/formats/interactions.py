"""What is particular to each database of interactions: BioGRID, PSI-MITAB and STRING."""

import re
from typing import NamedTuple

import numpy as np

from genenet._utils.arrays import Floats
from genenet.data.names import NO_NAME
from genenet.errors import OptionError
from genenet.io.formats.name_files import string_id
from genenet.io.tables.rows import Column, Rows

SIDES = ("a", "b")  # the two interactors, whose columns have the roles gene_a, gene_b and so on
STRING_SCALE = 1000  # STRING's files give its scores in thousandths
STRING_FLOOR = 400  # STRING's "medium confidence"
_ROUNDING = 1e-9  # a fraction that is scaled to thousandths may fall this short of the floor

# One entry of a MITAB cell: database:value(description), where the last two may be quoted.
_FIELD = re.compile(r'([^:|"]+):("[^"]*"|[^|(]*)(?:\(("[^"]*"|[^|]*)\))?')
# BioGRID's words for genetic interactions, and PSI-MI's terms for them. MI:2368 to MI:2378 are
# BioGRID's own kinds, from phenotypic enhancement to dosage growth defect.
_GENETIC = re.compile(
    r"(?i)genetic|synthetic|suppress|epistasis|phenotypic|dosage"
    r"|MI:(0208|079[4-9]|080[0-2]|093[35]|236[89]|237[0-8]|2402)"
)
_NOT_A_PROTEIN = re.compile(
    r"(?i)small molecule|nucleic|\b\w*[DR]NA\b|polysacch|complex|molecule set"
)
_GENE = re.compile(r"(?i)MI:0250|\(gene\)")
_NON_PROTEIN_DATABASES = re.compile(
    r"(?i)(chebi|chembl|pubchem|drugbank|rnacentral|complex ?portal|ddbj)"
)
# As in BIOGRID-ALL-4.4.203.tab3.txt and 9606.protein.links.v12.0.txt.gz.
_RELEASE = re.compile(r"(?:BIOGRID-.*-|\.protein\..*\.v)(\d+(?:\.\d+)+)\.")


class _Entry(NamedTuple):
    """An entry of a MITAB cell, such as `uniprotkb:BRCA2(gene name)`."""

    database: str
    value: str
    description: str


def release(file_name: str) -> str | None:
    """BioGRID and STRING state their release only in the name of a file."""
    found = _RELEASE.search(file_name)
    return found[1] if found else None


def biogrid(rows: Rows, genetic: bool) -> None:
    """Drop genetic interactions unless they are wanted, and name the genes that lack a symbol."""
    if not genetic:
        rows.drop_where("system", lambda cell: cell.lower() != "physical", "a genetic interaction")
    for side in SIDES:
        genes = rows[f"gene_{side}"]
        for fallback in (f"locus_{side}", f"accession_{side}"):
            if fallback in rows:
                genes = genes.otherwise(rows[fallback], genes.equals(*NO_NAME))
        rows[f"gene_{side}"] = genes


def has_genetic(rows: Rows) -> bool:
    """Whether any of the rows is a genetic interaction, by BioGRID's or MITAB's own word."""
    return "system" in rows and bool(rows["system"].test(_GENETIC.search).any())


def _entries(cell: str) -> list[_Entry]:
    return [
        _Entry(database.lower(), value.strip('"'), description.strip('"').lower())
        for database, value, description in _FIELD.findall(cell)
    ]


def _accession(cell: str) -> str:
    """The id, UniProt's if there are several, without an isoform or chain."""
    entries = _entries(cell)
    for entry in entries:
        if entry.database == "uniprotkb":
            protein, _, _isoform = entry.value.partition("-")
            return protein
    return entries[0].value if entries else ""


def _gene_name(cell: str) -> str:
    for entry in _entries(cell):
        if entry.description == "gene name":
            return entry.value
    return ""


def _biogrid_symbol(cell: str) -> str:
    """BioGRID lists the symbol first among its Entrez entries."""
    for entry in _entries(cell):
        is_plain_entrez = entry.database.startswith("entrez") and not entry.description
        if is_plain_entrez and not entry.value.isdigit():
            return entry.value
    return ""


def mitab(rows: Rows, genetic: bool) -> None:
    """Keep the interactions between proteins, and give each its gene, accession and taxon."""
    rows.drop_where("negative", lambda cell: cell.lower() == "true", "a negative result")
    if not genetic:
        rows.drop_where("system", _GENETIC.search, "a genetic interaction")
    reason = "a small molecule or other non-protein"
    for side in SIDES:
        rows.drop_where(f"type_{side}", _NOT_A_PROTEIN.search, reason)
        rows.drop_where(f"accession_{side}", _NON_PROTEIN_DATABASES.match, reason)
        if f"type_{side}" in rows:
            # A gene that is bound is DNA, as in ChIP. Only a genetic interaction is between genes.
            is_gene = rows[f"type_{side}"].test(_GENE.search)
            rows.drop(is_gene & ~rows["system"].test(_GENETIC.search), reason)
    for side in SIDES:
        accessions = rows[f"accession_{side}"].map(_accession)
        rows[f"gene_{side}"] = _mitab_genes(
            accessions, rows[f"alias_{side}"], rows[f"other_{side}"]
        )
        rows[f"accession_{side}"] = accessions
        rows[f"taxon_{side}"] = rows[f"organism_{side}"]


def _mitab_genes(accessions: Column, aliases: Column, other_ids: Column) -> Column:
    """Each interactor's gene name, from wherever its database puts it, or else its accession."""
    genes = aliases.map(_gene_name)
    for fallback in (other_ids.map(_gene_name), other_ids.map(_biogrid_symbol)):
        genes = genes.otherwise(fallback, genes.equals(""))
    # An isoform's row may lack the gene name that another row of its protein has.
    # Sorted, a name comes after an empty cell, and so replaces it in the dictionary.
    pairs = set(zip(accessions.cells.tolist(), genes.cells.tolist(), strict=True))
    gene_of = dict(sorted(pairs))
    from_other_rows = accessions.map(lambda accession: gene_of.get(accession) or accession)
    return genes.otherwise(from_other_rows, genes.equals(""))


def string(rows: Rows, channel: str, floor: float | None) -> Floats:
    """Keep the pairs that reach the floor on one channel, and return their scores.

    The floor and the file's scores may each be fractions or thousandths.
    """
    scores = rows.numbers("weight", "a score")
    floor = _floor_in_thousandths(floor)
    are_fractions = np.nanmax(scores, initial=0) <= 1  # as the website exports them
    to_thousandths = STRING_SCALE if are_fractions else 1
    reaches_floor = scores * to_thousandths >= floor - _ROUNDING  # a missing score does not
    rows.drop(~reaches_floor, f"{channel} score below {floor / to_thousandths:g}")
    if "combined" in channel:
        rows.account.note(
            "STRING's combined score draws on GO and pathway databases, so judging GO-based scores "
            "by it is circular. The detailed file has an experimental channel."
        )
    for side in SIDES:
        if f"accession_{side}" not in rows:
            ids_with_taxon = rows[f"gene_{side}"]  # such as 4932.YAL001C
            rows[f"accession_{side}"] = ids_with_taxon
            rows[f"gene_{side}"] = ids_with_taxon.map(string_id)
    return scores[reaches_floor]


def _floor_in_thousandths(floor: float | None) -> float:
    if floor is None:
        return STRING_FLOOR
    if floor < 0:
        raise OptionError("The least score cannot be negative.")
    return floor * STRING_SCALE if 0 < floor < 1 else floor
