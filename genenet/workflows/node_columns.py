"""Putting the user's own columns on the nodes, and choosing one of them to colour by."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import is_integer_dtype

from genenet._utils.texts import as_str
from genenet.data.given_genes import gene_list
from genenet.data.names import NAME_COLUMNS, NameMatch, match_names
from genenet.data.network import Network
from genenet.errors import InputError, examples
from genenet.graph.colouring import colouring, is_numeric
from genenet.io.formats.gene_lists import USERS_SUFFIX

# The columns that a later step or a file format adds, or gives a meaning of its own.
_RESERVED = re.compile(
    r"(community|module|level_\d+)(_name)?|weak_split|x|y|genes?|terms|degree|listed|in_(training|reference)"
    r"|reference_partners|(shared )?name|label|weight|selected|suid|" + "|".join(NAME_COLUMNS),
    re.IGNORECASE,
)


def with_users_columns(
    network: Network, genes: object, node_data: pd.DataFrame | None, colour_by: str | None
) -> tuple[Network, dict[str, NameMatch]]:
    """The network with the columns of a gene list and of `node_data`, and how the latter matched.

    A column whose name is taken gets a suffix. `colour_by` then means the user's column.
    """
    matches = {}
    new_names: dict[str, str] = {}
    listed = list_columns(genes)
    if listed is not None:
        match = match_names(listed, network.gene_data)
        network = _joined(network, listed, match, "gene list", new_names)
    if node_data is not None:
        table = list_columns(node_data)
        if table is None:
            raise InputError("`node_data=` must be a table, indexed by gene, with further columns.")
        matches["node data"] = match_names(table, network.gene_data, what="the node data")
        network = _joined(network, table, matches["node data"], "node data", new_names)
    if colour_by is not None:
        if colour_by + USERS_SUFFIX in new_names:  # its reader has renamed it
            colour_by += USERS_SUFFIX
        colour_by = new_names.get(colour_by, colour_by)
        colouring(network, colour_by)  # refuses a column that cannot be shown
        network = replace(network, parameters={**network.parameters, "colour_by": colour_by})
    return network, matches


def list_columns(genes: object) -> pd.DataFrame | None:
    """The columns that came with some genes, indexed by name; None if they are only names."""
    if isinstance(genes, dict):
        genes = pd.Series(genes)
    if isinstance(genes, pd.Series) and is_numeric(genes):
        genes = genes.to_frame(genes.name or "score")
    if not isinstance(genes, pd.DataFrame) or genes.columns.empty:
        return None
    if is_integer_dtype(genes.index) and genes.index.name is None:  # row numbers, and no names
        return None
    return genes.set_axis(as_str(genes.index))


def names_of(genes: Iterable[str] | None) -> Iterable[str] | None:
    """The names alone. To loop over a table or over scores would not give them."""
    if isinstance(genes, pd.DataFrame) or (genes is not None and list_columns(genes) is not None):
        return gene_list(genes).names
    return genes


def _joined(
    network: Network, table: pd.DataFrame, match: NameMatch, role: str, new_names: dict[str, str]
) -> Network:
    """With the table's columns. What each is then called goes into `new_names`."""
    found = np.flatnonzero(match.positions >= 0)
    genes = network.nodes[match.positions[found]]
    # Of several rows for one gene, that under its own symbol wins, and else the first.
    best_first = np.argsort(np.asarray(table.index[found] != genes), kind="stable")
    rows = table.iloc[found].set_axis(genes).iloc[best_first]
    repeats = rows.index.duplicated()
    if repeats.any():
        network = network.noting(
            f"In the {role}, {repeats.sum():,} of the rows repeated a gene, and their values were "
            f"not used ({examples(rows.index[repeats].unique())})."
        )

    nodes = network.node_data.copy()
    for given_name, values in rows[~repeats].items():
        name = given_name = str(given_name)
        if name in nodes and as_str(nodes[name][values.index]).equals(as_str(values)):
            continue  # as when the list is an earlier nodes.tsv
        while _RESERVED.fullmatch(name) or name.lower() in [str(one).lower() for one in nodes]:
            name += USERS_SUFFIX
        if name != given_name:
            network = network.noting(f"The {role}'s column {given_name} is called {name}.")
        new_names[given_name] = name
        # Whole numbers, and true or false, keep their type beside missing values.
        is_whole = values.dtype.kind in "iub"
        nodes[name] = values.convert_dtypes() if is_whole else values
    return replace(network, node_data=nodes)
