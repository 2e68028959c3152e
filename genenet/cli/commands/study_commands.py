"""The commands that study a network, scorers, or lists of pairs."""

import genenet as gn
from genenet.cli.call import Call
from genenet.cli.command import FOLDER, Argument, command
from genenet.options import analyses, reading, steps
from genenet.options.declaration import FILE, Option
from genenet.options.steps import REGULATORS, REPORT, SEED, THREADS
from genenet.report import file_names


@command(
    Argument("network"),
    example="network.graphml --reference biogrid.tsv -o accuracy",
    options=(
        FOLDER,
        REPORT,
        Option(
            "universe", FILE, "Judge only the pairs among these genes, such as those of nodes.tsv."
        ),
        *reading.REFERENCE,
        REGULATORS,
        *reading.NAMES,
        *reading.TABLE,
        THREADS,
    ),
)
def evaluate(call: Call, path: str) -> None:
    """Measure how well a network recovers known interactions.

    NETWORK is a results folder, a network file (GraphML, CX2 or SIF), or a table of edges.
    --reference is needed.
    """
    call.claim_folder(file_names.OF_ACCURACY)
    network = call.files.network(path, **call.files.table())
    reference = call.files.needed_reference()
    universe = call.files.universe()
    call.files.done()
    result = gn.evaluation_run(network, reference, universe=universe, **call.use((REGULATORS,)))
    call.write_folder(result)


@command(
    Argument("annotations"),
    example="genes.gaf.gz --ontology go.obo --reference biogrid.tsv -o out",
    main=("ontology",),
    options=(
        FOLDER,
        REPORT,
        *analyses.COMPARISON,
        *reading.REFERENCE,
        REGULATORS,
        *reading.ANNOTATIONS,
        *steps.PROJECTION,
        SEED,
        THREADS,
    ),
)
def compare(call: Call, path: str) -> None:
    """Find which scorer best recovers known interactions.

    ANNOTATIONS is a GO annotation file (GAF, GPAD or gene2go), a GMT of gene sets, or any table of
    genes and their terms. --reference is needed.
    """
    call.claim_folder(file_names.OF_COMPARE)
    annotations, projection = call.files.annotations(path)
    reference = call.files.needed_reference()
    call.files.done()
    options = call.use((*analyses.COMPARISON, REGULATORS, SEED))
    call.write_folder(gn.comparison_run(annotations, reference, **projection, **options))


CLUSTER_OPTIONS = (*analyses.COMMUNITY_STUDIES, reading.LEVEL, *steps.CLUSTERING, SEED)


@command(
    Argument("networks", several=True),
    example="network.graphml --method leiden,mcl -o communities",
    main=("resolution",),
    options=(
        FOLDER,
        REPORT,
        Option("annotations", FILE, "Name the communities after the terms in this file."),
        Option("known", FILE, "Complexes or pathways, to measure the groups against."),
        Option("against", FILE, "Another communities.tsv, to compare with."),
        *CLUSTER_OPTIONS,
        *steps.NODE_COLUMNS,
        *reading.GO,
        *reading.INTERACTIONS,
        *reading.NAMES,
        *reading.TABLE,
        THREADS,
    ),
)
def cluster(call: Call, paths: tuple[str, ...]) -> None:
    """Find communities and modules in any network.

    NETWORKS are results folders, network files (GraphML, CX2 or SIF), or tables of edges. Several
    are clustered together.

    Methods: leiden, mcl, cpm, surprise, significance, louvain, fast-greedy, leading-eigenvector,
    infomap, walktrap, label-propagation.
    """
    call.claim_folder(file_names.OF_CLUSTER)
    files = call.files
    layers = [
        files.network(path, **call.use(reading.INTERACTIONS), **files.table()) for path in paths
    ]
    annotations = files.go_annotations("annotations")
    known = against = None
    if "known" in call.given:
        known = files.other_annotations(**files.file("known"), partners=False)
    if "against" in call.given:
        against = files.partition(call.given.use("level", "community"), **files.file("against"))
    files.done()
    options = call.use(CLUSTER_OPTIONS) | files.node_columns(layers[0].gene_data)
    call.write_folder(
        gn.cluster_run(layers, annotations=annotations, known=known, against=against, **options)
    )


@command(
    Argument("lists", several=True),
    example="mine.tsv theirs.tsv --interactions biogrid.tsv -o ranked",
    options=(
        FOLDER,
        REPORT,
        Option("interactions", FILE, "Protein interactions, for indices 1, 2 and 8."),
        Option("annotations", FILE, "GO annotations, for indices 3 and 7, and to link names."),
        Option("benchmark", FILE, "Pairs known to be true, for index 4."),
        Option("regulation", FILE, "Factors and their targets, for indices 5 to 8."),
        Option("expression", FILE, "Expression data, for index 6."),
        analyses.INDICES,
        *reading.GO,
        *reading.NAMES,
        THREADS,
    ),
)
def rank_lists(call: Call, paths: tuple[str, ...]) -> None:
    """Rank lists of predicted transcription factor pairs.

    LISTS are tables with two factors in each row, one file for each method of prediction. They are
    judged by up to eight indices, those of PCTFPeval: give the files for the indices that you want.
    """
    call.claim_folder(file_names.OF_LISTS)
    files = call.files
    options = call.use((analyses.INDICES,))
    options["annotations"] = files.go_annotations("annotations")
    if "interactions" in call.given:
        options["interactions"] = files.network(**files.file("interactions"))
    if "benchmark" in call.given:
        options["benchmark"] = files.network(**files.file("benchmark"))
    if "regulation" in call.given:
        options["regulation"] = files.regulation(**files.file("regulation"))
    if "expression" in call.given:
        options["expression"] = files.expression(**files.file("expression"))
    lists = files.pair_lists(paths)
    files.done()
    call.write_folder(gn.lists_run(lists, **options))
