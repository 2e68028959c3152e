"""The command that says what changed between two networks."""

import genenet as gn
from genenet.cli.call import Call
from genenet.cli.command import FOLDER, Argument, command
from genenet.options import reading
from genenet.options.declaration import FILE, Option
from genenet.options.steps import REPORT, SEED, THREADS
from genenet.report import file_names


@command(
    Argument("first"),
    Argument("second"),
    example="old_results new_results -o changes",
    options=(
        FOLDER,
        REPORT,
        Option("orthologs", FILE, "For two organisms: a table of pairs of genes, as from BioMart."),
        reading.LEVEL,
        *reading.NAMES,
        *reading.TABLE,
        SEED,
        THREADS,
    ),
)
def diff(call: Call, first: str, second: str) -> None:
    """Say which edges, genes and modules differ between two networks.

    FIRST and SECOND are network files or results folders. A lost edge is in FIRST alone, and a
    gained edge in SECOND alone.
    """
    from genenet.io.formats.ortholog_files import read_orthologs

    call.claim_folder(file_names.OF_DIFF)
    files = call.files
    networks = [files.network(path, **files.table()) for path in (first, second)]
    options = call.use((reading.LEVEL, SEED))
    if "orthologs" in call.given:
        options["orthologs"] = read_orthologs(**files.file("orthologs"))
    files.done()
    call.write_folder(gn.diff(*networks, **options))
