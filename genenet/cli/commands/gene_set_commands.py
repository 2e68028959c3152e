"""The commands that test gene sets."""

import click

import genenet as gn
from genenet._utils.plurals import counted
from genenet.cli.call import Call
from genenet.cli.command import Argument, command, output
from genenet.errors import OptionError
from genenet.options import analyses, reading
from genenet.options.declaration import FILE, NAME, Option, Value
from genenet.options.steps import REPORT, SEED, THREADS
from genenet.report import file_names

OUTPUT = output(
    "PATH", "A folder for the table, a report and a map; or a .tsv or .csv for the table alone."
)
SETS = Option(
    "sets",
    FILE,
    "The gene sets to test: a GMT, any annotations, or communities.tsv.",
    required=True,
    flags=("--sets", "--annotations"),
)
SET_FILE_OPTIONS = (SETS, reading.LEVEL, *reading.GO, *reading.NAMES)
FIGURE_FILE = Value(str, "FILE")


@command(
    Argument("genes"),
    example="hits.txt --sets genes.gaf.gz --ontology go.obo -o results",
    main=("ontology", "universe"),
    options=(
        OUTPUT,
        REPORT,
        *SET_FILE_OPTIONS,
        analyses.UNIVERSE,
        Option(
            "plot",
            FIGURE_FILE,
            "With a table as the output: draw the themes to this .svg, .pdf or .png.",
        ),
        *analyses.ENRICHMENT,
        *reading.TABLE,
    ),
)
def enrich(call: Call, path: str) -> None:
    """Find the terms that are over-represented in a gene list.

    GENES is a file with one gene on each line, or a table with a column of genes. For a ranking of
    all measured genes, use `genenet gsa`.
    """
    is_one_file = _claim_output(call)
    sets = call.files.sets()
    genes = call.files.genes("gene list", path, among=sets.gene_data, **call.files.table())
    universe = call.files.universe()
    call.files.done()
    background = None if universe is None else universe.index
    result = gn.enrich(genes.index, sets, universe=background, **call.use(analyses.ENRICHMENT))
    if is_one_file:
        call.tell(sets.account, result)
        _write_table(call, result, {"gene list": result.match, **result.other_matches})
    else:
        call.write_folder(gn.theme_run(result).with_inputs({"sets": sets.account}))


@command(
    Argument("expression"),
    example="data.gct --classes samples.cls --sets pathways.gmt -o results",
    main=("ontology",),
    options=(
        OUTPUT,
        REPORT,
        *SET_FILE_OPTIONS,
        Option(
            "classes",
            FILE,
            "Each sample's class, such as treated or control: a CLS file or a sample sheet. A "
            "ranked list needs none.",
        ),
        Option("column", NAME, "The sample sheet's column of classes.", flags=("--class-column",)),
        Option("probes", FILE, "A map from the data's probes to genes."),
        Option(
            "plot",
            FIGURE_FILE,
            "With a table as the output: draw the top set's running sum to this .svg, .pdf or "
            ".png.",
        ),
        *analyses.GENE_SET_ANALYSIS,
        *reading.TABLE,
        SEED,
        THREADS,
    ),
)
def gsa(call: Call, path: str) -> None:
    """Find the gene sets that respond in an experiment, as GSEA does.

    EXPRESSION is a GCT file or a table of genes by samples, which needs --classes; or a ranked list
    of all genes with a score each. For a plain list of genes, use `genenet enrich`.
    """
    is_one_file = _claim_output(call)
    expression = gn.read_expression(path, names=call.files.name_map("probes"), **call.files.table())
    sets = call.files.sets()
    classes = call.files.classes()
    call.files.done()
    options = call.use((*analyses.GENE_SET_ANALYSIS, SEED))
    result = gn.gsa(expression, sets, classes=classes, **options)
    if is_one_file:
        call.tell(result.accounts[0], sets.account, result)
        _write_table(call, result, {})
    else:
        call.write_folder(gn.theme_run(result).with_inputs({"sets": sets.account}))


def _claim_output(call: Call) -> bool:
    """Make sure that the output may be written, and say whether it is one file."""
    from genenet.workflows.destination import names_a_file

    if names_a_file(call.output):
        call.given.refuse((REPORT,), "unless -o names a folder")
        call.claim_table(call.given.peek("plot"))
        return True
    if "plot" in call.given:
        raise OptionError("`plot=` goes with a single table. A folder's report has the figures.")
    call.claim_folder(file_names.OF_THEMES)
    return False


def _write_table(
    call: Call, result: "gn.Enrichment | gn.GeneSetResult", matches: "dict[str, gn.NameMatch]"
) -> None:
    from genenet.report.sections.theme_section import themes_text
    from genenet.workflows import single_files

    click.echo(themes_text(result))
    files = {call.output: single_files.table_file(result.table, call.output)}
    if plot := call.given.use("plot"):
        if isinstance(result, gn.Enrichment):
            files[plot] = single_files.figure_file(gn.plot.dot_plot(result), plot)
        else:
            files[plot] = single_files.figure_file(gn.plot.running_sum(result), plot)
    call.write_files(files, matches, counted(len(result.table), "row"))
