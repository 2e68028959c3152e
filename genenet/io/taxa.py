"""Organisms: their taxon ids in each database, and choosing one among several in a file."""

import re
from collections import Counter
from typing import NamedTuple

from genenet.errors import InputError, OptionError, examples, unknown


class Organism(NamedTuple):
    """What the databases call one model organism."""

    taxa: tuple[str, ...]  # the ids of its species and strains; the first stands for them all
    species: str  # as in the names of BioGRID's files
    gaf: str  # the name of its annotation file at GO
    string: str  # its taxon id at STRING


ORGANISMS = {
    "human": Organism(("9606",), "Homo_sapiens", "HUMAN-uniprot", "9606"),
    "mouse": Organism(("10090",), "Mus_musculus", "MOUSE-mod", "10090"),
    "rat": Organism(("10116",), "Rattus_norvegicus", "RAT-mod", "10116"),
    "zebrafish": Organism(("7955",), "Danio_rerio", "DANRE-mod", "7955"),
    "fly": Organism(("7227",), "Drosophila_melanogaster", "DROME-mod", "7227"),
    "worm": Organism(("6239",), "Caenorhabditis_elegans", "CAEEL-mod", "6239"),
    "yeast": Organism(("559292", "4932"), "Saccharomyces_cerevisiae", "YEAST-mod", "4932"),
    "pombe": Organism(("284812", "4896"), "Schizosaccharomyces_pombe", "SCHPO-mod", "284812"),
    "arabidopsis": Organism(("3702",), "Arabidopsis_thaliana", "ARATH-mod", "3702"),
    "dicty": Organism(("352472", "44689"), "Dictyostelium_discoideum", "DICDI-mod", "44689"),
    "ecoli": Organism(
        ("511145", "83333", "316407"), "Escherichia_coli_K12_MG1655", "ECOLI-mod", "511145"
    ),
}
_BY_TAXON = {taxon: organism for organism in ORGANISMS.values() for taxon in organism.taxa}

_BY_NAME = {
    name: organism.taxa[0]
    for common, organism in ORGANISMS.items()
    for name in (common, " ".join(organism.species.lower().split("_")[:2]))
}
# One organism's file has a few rows of others, such as its viruses. A taxon with this share of
# the rows is taken for the file's own.
DOMINANT = 0.9


class TaxonOfRun(str):
    """An organism chosen for all the files of a run. A file that names none may pass it by."""


def find_organism(name: str | int) -> Organism:
    """The model organism with this common name, Latin name or taxon id, however it is typed."""
    for common, organism in ORGANISMS.items():
        genus, species, *_strain = organism.species.split("_")
        spellings = (common, genus + species, genus[0] + species, *organism.taxa)
        if _bare(str(name)) in map(_bare, spellings):
            return organism
    raise OptionError(
        f"{unknown('organism', name, ORGANISMS)} For any other, give your own annotations (a GAF, "
        "or the output of eggNOG-mapper or InterProScan) with `ontology=`; "
        "`genenet download yeast --only ontology` fetches GO, which is the same for all."
    )


def _bare(name: str) -> str:
    """A name's letters and digits, so that "E. coli" is "ecoli" and "taxon:7227" is "7227"."""
    without_prefix = name.rpartition(":")[2]
    return re.sub(r"[^a-z0-9]", "", without_prefix.lower())


def taxon_of(cell: str) -> str:
    """The first taxon in a cell such as `taxon:9606|taxon:11676`, with strains made one."""
    number = re.search(r"-?\d+", cell)  # MITAB has negative ids, such as -1 for "in vitro"
    if number is None:  # a name, as in CORUM
        name = cell.strip('" -').lower()
        return _BY_NAME.get(name, name)
    taxon = number.group()
    return _BY_TAXON[taxon].taxa[0] if taxon in _BY_TAXON else taxon


def taxon_option(taxon: str | int | None) -> str | None:
    """The id for the option `taxon`, with strains made one."""
    stated = stated_taxon(taxon)
    return stated and taxon_of(stated)


def stated_taxon(taxon: str | int | None) -> str | None:
    """The very id that the option `taxon` gives: a number, or a name in `ORGANISMS`."""
    if taxon is None:
        return None
    name = str(taxon).strip().lower()
    if name in ORGANISMS:
        return ORGANISMS[name].taxa[0]
    if not re.fullmatch(r"(\w+:)?\d+", name):
        raise unknown("taxon", taxon, [*ORGANISMS, "or an NCBI taxon id"])
    return name.rpartition(":")[2]


def species_name(taxon: str | None) -> str | None:
    """The Latin name, if the taxon is that of a model organism."""
    return _BY_TAXON[taxon].species if taxon in _BY_TAXON else None


def main_taxon(counts: Counter[str], label: str, share: float = DOMINANT) -> str | None:
    """The taxon that has `share` of the rows or more. If none has, the user must choose."""
    rows_of = {taxon: rows for taxon, rows in counts.items() if taxon and rows}
    if not rows_of:
        return None
    ranked = sorted(rows_of, key=lambda taxon: (rows_of[taxon], taxon), reverse=True)
    commonest, *others = ranked
    is_tied = any(rows_of[taxon] == rows_of[commonest] for taxon in others)
    if is_tied or rows_of[commonest] < share * sum(rows_of.values()):
        listing = examples(f"{taxon} ({rows_of[taxon]:,} rows)" for taxon in ranked)
        raise InputError(f"{label} mixes several taxa: {listing}. Choose one with `taxon=`.")
    return commonest
