"""CX2, the format that carries a layout and a style into Cytoscape.

A file is a JSON list of "aspects", such as the nodes or the edges. An edge names its source and
target as `s` and `t`, and `v` holds the values of a node's or an edge's columns.
"""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genenet.data.account import Account
from genenet.data.network import Network
from genenet.errors import InputError
from genenet.io.files import InputFile
from genenet.io.formats.attributes import (
    column_type,
    edge_interactions,
    export_tables,
    import_tables,
)
from genenet.io.formats.cytoscape_style import visual_properties
from genenet.io.formats.documents import read_json
from genenet.io.tables.cells import Strings
from genenet.io.writing.text import as_text, glue, kind, lines

Aspects = dict[str, list[Any]]  # the elements of each aspect, by its name

_ASPECTS_READ = ("attributeDeclarations", "nodes", "edges", "status")
_ESCAPED_IN_JSON = r'[^ -~]|["\\]'  # all but printable ASCII, and the quote and backslash


def cx2_bytes(network: Network, name: str = "network") -> Iterator[bytes | memoryview]:
    """The file, in pieces. The network needs the node columns `x` and `y`."""
    nodes, edges = export_tables(network)
    # They stay columns too: Cytoscape forgets positions if it is told to make no view at first.
    x = as_text(nodes["x"])
    y = as_text(nodes["y"])
    nodes = nodes.drop(columns=["label", "shared name"])
    edges = edges.drop(columns="shared interaction")
    edges["name"] = edges["shared name"] = _edge_names(network)
    declarations = {
        "networkAttributes": {"name": {"d": "string"}},
        "nodes": _declarations(nodes),
        "edges": _declarations(edges),
    }
    element_counts = {
        "attributeDeclarations": 1,
        "networkAttributes": 1,
        "nodes": len(nodes),
        "edges": len(edges),
        "visualProperties": 1,
        "visualEditorProperties": 1,
    }
    contents = [{"name": aspect, "elementCount": count} for aspect, count in element_counts.items()]
    head = [
        {"CXVersion": "2.0", "hasFragments": False},
        {"metaData": contents},
        {"attributeDeclarations": [declarations]},
        {"networkAttributes": [{"name": name}]},
    ]
    tail = [
        {"visualProperties": [visual_properties(network)]},
        {"visualEditorProperties": [{"properties": {"nodeSizeLocked": True}}]},
        {"status": [{"success": True}]},
    ]

    def node_objects(rows: slice) -> list[Strings | str]:
        position = [',"x":', x[rows], ',"y":', y[rows]]
        return [*_object_starts(rows), *position, *_values(nodes.iloc[rows]), "}"]

    def edge_objects(rows: slice) -> list[Strings | str]:
        sources = as_text(pd.Series(network.source[rows]))
        targets = as_text(pd.Series(network.target[rows]))
        ends = [',"s":', sources, ',"t":', targets]
        return [*_object_starts(rows), *ends, *_values(edges.iloc[rows]), "}"]

    # The nodes and edges are too many for `json`, so their text goes into the list by hand.
    yield json.dumps(head).removesuffix("]").encode()
    yield b',\n{"nodes":['
    yield from lines(len(nodes), node_objects)
    yield b']},\n{"edges":['
    yield from lines(len(edges), edge_objects)
    yield b"]},\n"
    yield json.dumps(tail).removeprefix("[").encode()
    yield b"\n"


def _edge_names(network: Network) -> pd.Series:
    """`A (similar) B`. Nothing else in Cytoscape's edge table says which nodes an edge joins."""
    names = as_text(network.nodes)
    interactions = as_text(edge_interactions(network))
    text = glue(names.take(network.source), " (", interactions, ") ", names.take(network.target))
    return text.to_pandas()


def _declarations(table: pd.DataFrame) -> dict[str, dict[str, str]]:
    """The data type, `d`, of each column."""
    return {str(name): {"d": column_type(column)} for name, column in table.items()}


def _object_starts(rows: slice) -> list[Strings | str]:
    """Each row's object as far as its id, after a comma unless it is the first of all."""
    ids = np.arange(rows.start, rows.stop)
    separators = pc.if_else(pa.array(ids > 0), ",\n", "\n")
    return [separators, '{"id":', as_text(pd.Series(ids))]


def _values(table: pd.DataFrame) -> list[Strings | str]:
    """The object `v` of each row, without its missing values."""
    members = []
    for place, (name, column) in enumerate(table.items()):
        text = _json_strings(column) if kind(column) == "string" else as_text(column)
        comma = "," if place else ""  # the first column, the name or the weight, is never missing
        members.append(glue(f"{comma}{json.dumps(name)}:", text))
    return [',"v":{', *members, "}"]


def _json_strings(column: pd.Series) -> Strings:
    """The text in JSON's quotes, and null where it is empty."""
    text = as_text(column)
    quoted = pc.if_else(pc.equal(text, ""), None, glue('"', text, '"'))
    # `json` is slow, so it gets only the few values that need its escapes.
    needs_escapes = pc.match_substring_regex(text, _ESCAPED_IN_JSON).fill_null(False)
    escaped = [json.dumps(value) for value in text.filter(needs_escapes).to_pylist()]
    return pc.replace_with_mask(quoted, needs_escapes, pa.array(escaped, pa.string()))


def read_cx2(file: InputFile) -> Network:
    """The network in a CX2 file, with its columns and its layout."""
    try:
        aspects = _read_aspects(file)
        if any(status.get("success") is False for status in aspects["status"]):
            raise InputError(f"{file.label} says that its export failed. Export it again.")
        nodes = _node_table(aspects)
        edges = _edge_table(aspects)
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{file.label} is not laid out as CX2: {error!r}.") from error
    return import_tables(nodes, edges, Account(file.label, "CX2"))


def _read_aspects(file: InputFile) -> Aspects:
    """An aspect may come in several fragments, which are joined."""
    aspects: Aspects = {name: [] for name in _ASPECTS_READ}
    for fragment in read_json(file):
        for name in aspects.keys() & fragment.keys():
            aspects[name] += fragment[name]
    return aspects


def _node_table(aspects: Aspects) -> pd.DataFrame:
    nodes = aspects["nodes"]
    table = _columns(aspects, "nodes").set_axis(_node_ids(nodes, "id"))
    if all("x" in node and "y" in node for node in nodes):
        table["x"] = [node["x"] for node in nodes]
        table["y"] = [node["y"] for node in nodes]
    return table


def _edge_table(aspects: Aspects) -> pd.DataFrame:
    table = _columns(aspects, "edges")
    table["source"] = _node_ids(aspects["edges"], "s")
    table["target"] = _node_ids(aspects["edges"], "t")
    return table


def _node_ids(elements: list[Any], key: str) -> list[Any]:
    """The node that each element names under `key`."""
    ids = [element[key] for element in elements]
    if not {list, dict}.isdisjoint(map(type, ids)):
        raise TypeError(f'"{key}" must be the id of one node')
    return ids


def _columns(aspects: Aspects, scope: str) -> pd.DataFrame:
    """The values of the nodes or of the edges, with their declared names, defaults and types."""
    values = [element.get("v", {}) for element in aspects[scope]]
    table = pd.DataFrame(values).reindex(range(len(values)))
    for declarations in aspects["attributeDeclarations"]:
        for name, declaration in declarations.get(scope, {}).items():
            alias = declaration.get("a", name)
            table = table.rename(columns={alias: name})
            if "v" in declaration and not isinstance(declaration["v"], list):
                default = declaration["v"]
                table[name] = table[name].fillna(default) if name in table else default
            if name in table and declaration.get("d") == "double":
                table[name] = pd.to_numeric(table[name], errors="coerce").astype(float)
    return table
