"""The options of the readers."""

from genenet.options.declaration import (
    COUNT,
    DOCUMENT,
    FILE,
    FLAG,
    NAME,
    NUMBER,
    YES_OR_NO,
    Option,
    Options,
    Value,
    list_of,
    one_of,
)

CHARACTER = Value(str, "CHAR")

TABLE = (
    Option(
        "format",
        NAME,
        "The main input's format, such as gaf or gmt, if it is not recognised.",
        "It was read as {}.",
    ),
    Option(
        "columns",
        list_of("A,B"),
        "The input's columns to use, by name or by number from 1.",
        "Its columns {} were used.",
    ),
    Option(
        "header",
        YES_OR_NO,
        "Whether the input's first row is a header.",
        "Its first row was taken as a header.",
        "Its first row was taken as data.",
    ),
    Option(
        "separator",
        CHARACTER,
        "What separates the input's columns: tab, space or a character.",
        "Its columns were parted at '{}'.",
    ),
    Option(
        "member",
        NAME,
        "The sheet of a workbook, or the file in a zip archive.",
        "Its part '{}' was used.",
    ),
)


def for_file(file: Option) -> Options:
    """The options that say how to read a table other than the main one, such as `sets_columns`.

    The help leaves them out: a reader that needs one asks for it.
    """
    return tuple(
        Option(f"{file.name}_{option.name}", option.value, "")
        for option in TABLE
        if option.name in ("columns", "header")
    )


NAME_MAP = Option(
    "names",
    Value(str, "FILE", several=True, is_input_file=True, is_table=True),
    "A file that turns ids into gene symbols: NCBI gene_info, STRING info, or a table of "
    "two columns.",
)
TAXON = Option(
    "taxon",
    Value(str, "ID"),
    "Keep one organism: an NCBI id, or a name such as human.",
    "Only taxon {} was kept.",
)
NAMES = (NAME_MAP, TAXON)

ONTOLOGY = Option(
    "ontology",
    DOCUMENT,
    "The ontology, such as go-basic.obo (OBO or JSON). A gene then also carries the "
    "ancestors of its terms.",
)
GO = (
    ONTOLOGY,
    Option(
        "aspect",
        list_of("BP|MF|CC"),
        "Keep only these parts of GO (process, function, component), or these namespaces of "
        "another ontology.",
        "Only the aspect {} was used.",
    ),
    Option(
        "exclude_evidence",
        list_of("CODES"),
        "Drop these evidence codes, such as IEA, besides those dropped by default.",
        "Evidence {} was excluded.",
    ),
    Option(
        "keep_evidence",
        list_of("CODES"),
        "Keep codes that are dropped by default: ND and IPI, and also IGI and HGI if the "
        "reference has genetic interactions.",
        "Evidence {} was kept.",
    ),
    Option(
        "only_evidence",
        list_of("CODES"),
        "Keep these evidence codes and no others.",
        "Only evidence {} was used.",
    ),
)
BACKGROUND = Option(
    "background", COUNT, "How many terms a gene could have carried: the N in a scorer's formula."
)
TRANSPOSE = Option(
    "transpose",
    FLAG,
    "Swap genes and terms: the sets, or the second column, become the nodes.",
    "It was transposed, so that its sets or terms are the nodes.",
)
ANNOTATION_FILE = (
    BACKGROUND,
    TRANSPOSE,
    Option(
        "partners",
        YES_OR_NO,
        "Whether the input is an interaction network, in which each gene carries its partners.",
        "It was read as an interaction network.",
    ),
    Option("keep_rna", FLAG, "Keep the annotations of RNAs too.", "RNAs were kept."),
    Option("gpi", DOCUMENT, "The GPI file that gives a GPAD its symbols."),
    Option(
        "list_separator",
        CHARACTER,
        "What separates several terms in one cell of a table.",
        "Cells were split into terms at '{}'.",
    ),
    Option(
        "gmt_descriptions",
        YES_OR_NO,
        "Whether a GMT has a description column.",
        "Its second column was taken as descriptions.",
        "Its second column was taken as genes.",
    ),
)
ANNOTATIONS = GO + ANNOTATION_FILE + NAMES + TABLE

INTERACTIONS = (
    Option(
        "min_score",
        NUMBER,
        "Drop the interactions whose score is below this.",
        "Interactions that weigh less than {} were dropped.",
        default="400 for STRING",
    ),
    Option(
        "channel",
        NAME,
        "The column of STRING whose scores to use.",
        "Its channel {} was used.",
        default="experimental",
    ),
    Option(
        "genetic",
        FLAG,
        "Keep the genetic interactions of BioGRID and MITAB too. For a plain table: its "
        "interactions are genetic.",
        "Genetic interactions were included.",
    ),
    Option(
        "negative",
        one_of("drop", "absolute"),
        "What to do with a table's negative weights, such as correlations, where they are many.",
        "Its negative weights were treated by the rule '{}'.",
    ),
)
REFERENCE_FILE = Option(
    "reference",
    FILE,
    "Known interactions to measure accuracy against: BioGRID, STRING, complexes or a table "
    "of pairs.",
)
REFERENCE_TABLE = tuple(
    Option(f"reference_{option.name}", option.value, f"As `{option.name}=`, for the reference.")
    for option in TABLE
)
REFERENCE = (REFERENCE_FILE, *INTERACTIONS, *REFERENCE_TABLE)

LEVEL = Option(
    "level",
    NAME,
    "Which groups of a clustering to use: community, module or level_N.",
    "The groups of the level {} were used.",
)

ORGANISM = Option(
    "organism",
    NAME,
    "Fetch the annotations, ontology and reference of an organism such as human, mouse, fly or "
    "yeast, except those that you give.",
)
CACHE = (
    Option(
        "cache",
        Value(str, "DIR", is_input_file=True),
        "Where to keep the fetched files.",
        default="your cache folder",
    ),
    Option("refresh", FLAG, "Fetch again what the cache has."),
    Option("mirror", Value(str, "URL"), "Fetch the same paths from this address."),
)
DOWNLOAD = (
    Option(
        "resources",
        list_of("NAMES"),
        "What to fetch, among ontology, annotations, biogrid, string and string-names.",
        default="the first three",
        flags=("--only",),
    ),
    *CACHE,
    Option("string_version", Value(str, "V"), "STRING's release.", default="12.0"),
)
