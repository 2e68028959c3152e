"""The commands that make a network."""

import click

import genenet as gn
from genenet._utils.plurals import counted
from genenet.cli.call import Call
from genenet.cli.command import FOLDER, Argument, command, output
from genenet.options import analyses, reading, steps
from genenet.options.declaration import DOCUMENT, FILE, FLAG, NAME, Option
from genenet.options.steps import (
    FDR,
    IMPORTANCE,
    KEEP_VAGUE,
    METHOD,
    REGULATORS,
    REPORT,
    SEED,
    THREADS,
    TOP_TERMS,
)
from genenet.report import file_names

# What `gn.build` does with any scores, beyond the cut.
AFTER_CUT = (*steps.FITTED_CUT, REGULATORS, METHOD, *steps.CLUSTERING)
CHAIN = (*steps.CUT, IMPORTANCE, *AFTER_CUT, SEED)
SHOWN_TERMS = 20


@command(
    Argument("annotations", required=False),
    example="genes.gaf.gz --ontology go.obo -o results",
    main=("ontology", "scorer", "genes", "reference", "top_k"),
    options=(
        FOLDER,
        reading.ORGANISM,
        REPORT,
        *reading.ANNOTATIONS,
        *steps.SCORER,
        *steps.PROJECTION,
        analyses.UNIVERSE,
        *reading.REFERENCE,
        *CHAIN,
        FDR,
        KEEP_VAGUE,
        TOP_TERMS,
        *steps.NODE_COLUMNS,
        *reading.CACHE,
        THREADS,
    ),
)
def build(call: Call, path: str | None) -> None:
    """Make a network, its communities and a report from annotations.

    Genes that share telling terms are joined. The folder gets report.html to read, network.cx2 for
    Cytoscape, and tables of the edges and communities.

    ANNOTATIONS is a GO annotation file (GAF, GPAD or gene2go), a GMT of gene sets, or any table of
    genes and their terms. With no files at hand, leave it out and give --organism, as in
    `genenet build --organism fly -o results`.
    """
    from genenet.workflows import organisms

    call.claim_folder(file_names.OF_BUILD)
    path = organisms.complete_inputs(call.given, path, call.inputs())
    annotations, projection = call.files.annotations(path)
    projection |= call.files.node_columns(annotations.gene_data)
    reference = call.files.reference()
    universe = call.files.universe()
    call.files.done()
    organisms.note_download_dates(annotations, reference)
    options = call.use((*steps.SCORER, *CHAIN, FDR, KEEP_VAGUE, TOP_TERMS))
    options["universe"] = universe
    call.write_folder(gn.build(annotations, reference=reference, **projection, **options))


@command(
    Argument("annotations"),
    example="genes.gaf.gz --ontology go.obo -o network.graphml",
    main=("ontology", "scorer", "genes", "top_k"),
    options=(
        output("FILE", "The network: .graphml, .cx2, .tsv, .csv or .sif."),
        Option(
            "pairs",
            FILE,
            "A table of gene pairs: write the score of each, in order, zeros included.",
        ),
        *reading.ANNOTATIONS,
        *steps.SCORER,
        *steps.PROJECTION,
        *steps.CUT,
        FDR,
        KEEP_VAGUE,
        TOP_TERMS,
        *steps.NODE_COLUMNS,
        SEED,
        THREADS,
    ),
)
def project(call: Call, path: str) -> None:
    """Make only the network file, or score pairs that you list.

    ANNOTATIONS is a GO annotation file (GAF, GPAD or gene2go), a GMT of gene sets, or any table of
    genes and their terms.
    """
    if "pairs" in call.given:
        _project_listed_pairs(call, path)
    else:
        _project_network(call, path)


def _project_network(call: Call, path: str) -> None:
    from genenet.workflows import file_scores, single_files

    call.claim_network()
    scores, account = file_scores.from_annotations(call.files, path)
    call.tell(account, *scores.notes)
    call.write_network(single_files.cut_network(scores, call.given), scores.matches)


def _project_listed_pairs(call: Call, path: str) -> None:
    from genenet.workflows import file_scores, single_files

    call.claim_table(figure=None)
    call.given.refuse(steps.NODE_COLUMNS, "to listed `pairs=`")
    call.given.refuse((*steps.GENE_LIST, *steps.CUT, FDR, KEEP_VAGUE, SEED), "to listed `pairs=`")
    scores, account = file_scores.from_annotations(call.files, path)
    call.tell(account, *scores.notes)
    table, match = file_scores.of_listed_pairs(call.files, scores)
    files = {call.output: single_files.table_file(table, call.output)}
    call.write_files(files, {"pairs": match}, counted(len(table), "pair"))


@command(
    Argument("annotations"),
    Argument("first", is_input_file=False),
    Argument("second", is_input_file=False, required=False),
    example="genes.gaf.gz MCM2 MCM7 --ontology go.obo",
    main=("ontology", "scorer"),
    options=(
        Option("all", FLAG, f"Show every shared term or partner, not the first {SHOWN_TERMS}."),
        *reading.ANNOTATIONS,
        *steps.SCORER,
        *steps.NODES,
        *steps.TERM_FILTERS,
    ),
)
def explain(call: Call, path: str, first: str, second: str | None) -> None:
    """Show why two genes are joined, or one gene's best partners.

    ANNOTATIONS is a GO annotation file (GAF, GPAD or gene2go), a GMT of gene sets, or any table of
    genes and their terms.

    FIRST and SECOND are genes. With both, the terms behind their score are shown; with FIRST alone,
    its best partners.
    """
    from genenet.ranking.best_partners import partners_text
    from genenet.workflows import file_scores

    scores, _ = file_scores.from_annotations(call.files, path)
    most = None if call.given.use("all") else SHOWN_TERMS
    if second is None:
        click.echo(partners_text(scores, first, most))
    else:
        click.echo(gn.explain(scores, first, second).text(most))


COEXPRESSION_SCORER = Option(
    "scorer",
    NAME,
    "clr, pearson, spearman or mutual-information.",
    default="clr",
    flags=("--scorer", "--method"),
)
# Here --method is another name for --scorer, so there is no mcl to take an inflation.
COEXPRESSION_CHAIN = tuple(option for option in CHAIN if option not in (METHOD, steps.INFLATION))


@command(
    Argument("expression"),
    example="expression.tsv -o results",
    main=("genes", "reference", "top_k"),
    options=(
        output("DIR|FILE", "A folder for all results, or a network file."),
        REPORT,
        COEXPRESSION_SCORER,
        *steps.COEXPRESSION,
        *reading.NAMES,
        *reading.TABLE,
        *steps.GENE_LIST,
        *reading.REFERENCE,
        *COEXPRESSION_CHAIN,
        *steps.NODE_COLUMNS,
        THREADS,
    ),
)
def coexpress(call: Call, path: str) -> None:
    """Make a network from expression data.

    EXPRESSION is a GCT file, or a table with a row for each gene and a column for each sample.
    """
    from genenet.workflows import file_scores, single_files
    from genenet.workflows.destination import names_a_file

    if names_a_file(call.output):
        call.claim_network()
        call.given.refuse((REPORT, *reading.REFERENCE, *AFTER_CUT), "unless -o names a folder")
        scores, _ = file_scores.from_expression(call.files, path)
        call.tell(scores.account, *scores.notes)
        call.write_network(single_files.cut_network(scores, call.given), scores.matches)
    else:
        call.claim_folder(file_names.OF_BUILD)
        scores, reference = file_scores.from_expression(call.files, path)
        columns = call.files.node_columns(scores.node_data)
        if "genes" in columns:
            columns["around"] = call.given.use("around", False)
        call.write_folder(gn.build(scores, reference=reference, **columns, **call.use(CHAIN)))


SOURCE_OPTIONS = (*reading.GO, steps.SOURCE_SCORER, reading.BACKGROUND, reading.TRANSPOSE)


@command(
    Argument("sources", several=True),
    example="genes.gaf.gz expression.tsv --reference biogrid.tsv -o results",
    main=("ontology", "reference", "genes", "top_k"),
    options=(
        FOLDER,
        REPORT,
        Option("model", DOCUMENT, "Apply the model.json of an earlier run, in place of learning."),
        *SOURCE_OPTIONS,
        *reading.NAMES,
        *steps.GENE_LIST,
        *reading.REFERENCE,
        *CHAIN,
        *steps.NODE_COLUMNS,
        THREADS,
    ),
)
def combine(call: Call, paths: tuple[str, ...]) -> None:
    """Make one network from several kinds of evidence.

    With --reference, the known interactions teach how far to trust each source. Without it, the
    sources are joined by their ranks.

    SOURCES are annotations, expression data, weighted networks, or a .toml file that gives each
    source its own options.
    """
    sources, accounts = gn.read_sources(paths, **call.use(SOURCE_OPTIONS), **call.files.naming())
    call.files.note(accounts.values())
    call.claim_folder((*file_names.OF_BUILD, *file_names.OF_LEARNING), call.files.paths)
    gene_list = call.files.gene_list(None) | call.files.node_columns(None)
    reference = call.files.reference()
    model = call.files.model()
    call.files.done()
    if model or not reference:
        combination = gn.combine(sources, model=model)
    else:
        combination = gn.combine(sources, reference, **call.use((REGULATORS, SEED)))
    call.write_folder(gn.build(combination, reference=reference, **gene_list, **call.use(CHAIN)))
