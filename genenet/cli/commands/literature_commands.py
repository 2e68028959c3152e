"""The command that compares literature profiles."""

import genenet as gn
from genenet.cli.call import Call
from genenet.cli.command import FOLDER, Argument, command
from genenet.options import analyses, reading
from genenet.options.declaration import DOCUMENT, FILE, Option
from genenet.options.steps import REPORT, THREADS
from genenet.report import file_names


@command(
    Argument("links"),
    example="links.tsv --articles pubmed.xml --diseases mine.tsv -o out",
    options=(
        FOLDER,
        REPORT,
        Option(
            "articles",
            FILE,
            "Articles with their terms: PubMed XML, MEDLINE or a table.",
            required=True,
        ),
        Option("ontology", DOCUMENT, "The MeSH tree, or another ontology of those terms."),
        Option(
            "diseases",
            FILE,
            "A table of diseases and their articles. Without diseases, genes are compared with "
            "genes.",
        ),
        Option(
            "disease_genes", FILE, "Genes with their diseases: a disease gets its genes' articles."
        ),
        Option("reference", FILE, "Known links, as gene and disease, to validate against."),
        *analyses.PROFILES,
        *reading.NAMES,
        *reading.TABLE,
        THREADS,
    ),
)
def profiles(call: Call, path: str) -> None:
    """Rank genes for diseases by what their literature is about.

    LINKS is a table of genes and their articles, such as NCBI's gene2pubmed.
    """
    call.claim_folder(file_names.OF_PROFILES)
    links = call.files.other_annotations(path, partners=False, **call.files.table())
    call.files.done()
    options = call.use(analyses.PROFILES) | call.files.literature()
    call.write_folder(gn.profiles_run(links, **options))
