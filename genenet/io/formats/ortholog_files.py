"""Reading a table of orthologs, such as an export from BioMart."""

import pandas as pd

from genenet.io.files import PathLike
from genenet.io.formats import detection
from genenet.io.tables.choice import ColumnChoice, users_columns
from genenet.io.tables.contents import Holds
from genenet.io.tables.table import Columns, open_input, settle_options
from genenet.options.given import GivenOptions

ROLES = ("a gene", "its ortholog")


def read_orthologs(
    path: PathLike, *, columns: Columns | None = None, header: bool | None = None
) -> pd.DataFrame:
    """The columns that could name genes, with the account in `attrs`.

    Only the networks can tell which two of them are meant, so `by_orthologs` chooses.
    """
    options = GivenOptions(columns=columns, header=header)
    table = detection.plain_table(open_input(path, options), options)
    places = list(users_columns(table, options, *ROLES, least=2).values())
    if not places:
        free = ColumnChoice(table, *ROLES).free
        # A column may be blank in the first rows, where the genes without orthologs are.
        named = [one for one in free if not one.values or one.holds is not Holds.STATISTICS]
        places = [column.place for column in (named if len(named) >= len(ROLES) else free)]
    rows = table.read({str(place): place for place in places})
    settle_options(options, rows.account)
    pairs = pd.DataFrame({place: rows[str(place)].cells for place in places})
    pairs = pairs.set_axis([table.name(place) for place in places], axis=1)
    pairs.attrs["account"] = rows.account
    return pairs
