"""The columns of a network as Cytoscape wants them, for GraphML and CX2 alike."""

import pandas as pd

from genenet._utils.arrays import Ints, take_or
from genenet._utils.texts import as_str
from genenet.data.account import Account
from genenet.data.network import Network
from genenet.errors import InputError
from genenet.io.writing.text import kind

INTERACTION = "similar"  # Cytoscape wants a type for every edge

_WEIGHT_COLUMNS = ("weight", "edge weight", "score", "combined_score")  # in order of preference
NODE_NAME_COLUMNS = ("name", "shared name", "label")
_RESERVED = ("suid", "selected", "weight", "shared interaction", *NODE_NAME_COLUMNS)
_INTEGER_LIMIT = 2**31  # of Java's int


def export_tables(network: Network) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The node and edge columns to write: those that Cytoscape expects, then the network's own."""
    node_names = pd.DataFrame(dict.fromkeys(NODE_NAME_COLUMNS, network.nodes))
    nodes = pd.concat([node_names, _with_free_names(network.node_data)], axis=1)

    edge_data = _with_free_names(network.edge_data)
    interaction = edge_data.pop("interaction") if "interaction" in edge_data else INTERACTION
    expected = pd.DataFrame(
        {"weight": network.weight, "interaction": interaction, "shared interaction": interaction}
    )
    edges = pd.concat([expected, edge_data], axis=1)
    return nodes, edges


def edge_interactions(network: Network) -> pd.Series:
    """Each edge's kind of interaction, for where one cannot be left out."""
    kinds = as_str(network.edge_data.reindex(columns=["interaction"])["interaction"])
    return kinds.where(kinds != "").fillna(INTERACTION)


def column_type(column: pd.Series) -> str:
    """Cytoscape's type for a column: `boolean`, `integer`, `long`, `double` or `string`."""
    value_kind = kind(column)
    if value_kind == "integer" and column.dropna().abs().ge(_INTEGER_LIMIT).any():
        return "long"
    return value_kind


def _with_free_names(table: pd.DataFrame) -> pd.DataFrame:
    """With `_` after each column name that is taken. Cytoscape ignores case and reserves some."""
    taken = set(_RESERVED)
    names = []
    for name in map(str, table.columns):
        while name.lower() in taken:
            name += "_"
        taken.add(name.lower())
        names.append(name)
    return table.set_axis(names, axis=1).reset_index(drop=True)


def import_tables(nodes: pd.DataFrame, edges: pd.DataFrame, account: Account) -> Network:
    """The network of nodes indexed by id, and edges whose `source` and `target` are ids."""
    account.rows = len(edges)
    nodes = nodes[~nodes.index.duplicated()]
    places = {end: _places(edges[end], nodes.index) for end in ("source", "target")}
    for end, place in places.items():
        if (place < 0).any():
            unknown = edges[end][place < 0].iloc[0]
            raise InputError(
                f"{account.label} has edges to nodes that it lacks, such as {unknown}."
            )

    names = _node_names(nodes)
    copies_of_names = [
        column
        for column in NODE_NAME_COLUMNS
        if column in nodes and as_str(nodes[column]).equals(names)
    ]
    nodes = nodes.drop(columns=copies_of_names).set_axis(names)

    edges = edges.assign(**{end: names.array.take(place) for end, place in places.items()})
    edges = edges.drop(columns=["shared interaction", "shared name", "name"], errors="ignore")
    if "interaction" in edges and (edges["interaction"] == INTERACTION).all():
        edges = edges.drop(columns="interaction")
    return Network.from_pandas(edges, weight=_weight_column(edges), nodes=nodes, account=account)


def _places(ends: pd.Series, ids: pd.Index) -> Ints:
    """Each end's place among the ids, or -1. Each distinct one is looked up only once."""
    codes, distinct_ends = pd.factorize(ends)
    return take_or(ids.get_indexer(distinct_ends), codes, -1)


def _node_names(nodes: pd.DataFrame) -> pd.Series:
    """Each node's name, by its id: from the best column that has one, or else the id itself."""
    names = pd.Series(as_str(nodes.index), index=nodes.index)
    worst_to_best = ["shared name", "name"]
    # igraph numbers its nodes n0, n1, ..., and Gephi gives only a label.
    if names.str.fullmatch(r"n?\d+").all():
        worst_to_best.insert(0, "label")
    for column in worst_to_best:
        if column in nodes:
            better = as_str(nodes[column])
            names = better.where(better != "").fillna(names)
    return names


def _weight_column(edges: pd.DataFrame) -> str | None:
    for name in _WEIGHT_COLUMNS:
        for column in edges.columns:
            if str(column).lower() == name:
                return str(column)
    return None
