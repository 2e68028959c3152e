"""The command that ranks genes from seeds."""

import click

import genenet as gn
from genenet._utils.plurals import counted
from genenet.cli.call import Call
from genenet.cli.command import Argument, command, output
from genenet.options import analyses, reading
from genenet.options.declaration import FILE, Option
from genenet.options.steps import REPORT, SEED, SOURCE_SCORER, THREADS
from genenet.report import file_names

SOURCE_OPTIONS = (*reading.GO, SOURCE_SCORER, reading.TRANSPOSE)


@command(
    Argument("sources", several=True),
    example="genes.gaf.gz --ontology go.obo --genes known.txt -o out",
    main=("ontology",),
    options=(
        output("DIR|FILE", "A folder for all results, or the candidates alone: .tsv or .csv."),
        REPORT,
        Option("genes", FILE, "The seeds: a list of the genes that you know."),
        analyses.SEED_WEIGHTS,
        Option("sets", FILE, "Many lists of seeds: a GMT, any annotations, or communities.tsv."),
        reading.LEVEL,
        *analyses.GENE_RANKING,
        *SOURCE_OPTIONS,
        *reading.NAMES,
        SEED,
        THREADS,
    ),
)
def rank_genes(call: Call, paths: tuple[str, ...]) -> None:
    """Find candidate genes that resemble the ones you know.

    SOURCES are annotations, networks, results folders, expression data, or a .toml file that gives
    each source its own options. Give your known genes, the seeds, with --genes or --sets.
    """
    from genenet.workflows import ranking_run, single_files
    from genenet.workflows.destination import names_a_file

    is_one_file = names_a_file(call.output)
    if is_one_file:
        call.claim_table(figure=None)
        call.given.refuse((REPORT,), "unless -o names a folder")
    inputs, accounts = ranking_run.read_ranking_inputs(call.files, paths, SOURCE_OPTIONS)
    if not is_one_file:
        call.claim_folder(file_names.OF_RANKING, call.files.paths)
    ranking = gn.rank_genes(**inputs, **call.use((*analyses.GENE_RANKING, SEED)))
    if is_one_file:
        call.tell(*accounts.values())
    click.echo(single_files.best_rows(ranking.table, "name gene rank score because"))
    call.tell(ranking)
    if is_one_file:
        files = {call.output: single_files.table_file(ranking.table, call.output)}
        call.write_files(files, ranking.matches, counted(len(ranking.table), "candidate"))
    else:
        weights = call.given.peek("weights")
        call.write_folder(ranking_run.ranking_result(ranking, accounts, weights))
