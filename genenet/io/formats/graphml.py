"""GraphML, written to the rules of Cytoscape's and Gephi's readers."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple
from xml.etree.ElementTree import Element

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genenet._utils.threads import stream
from genenet.data.account import Account
from genenet.data.network import Network
from genenet.errors import InputError, OutputError
from genenet.io.files import InputFile
from genenet.io.formats.attributes import column_type, export_tables, import_tables
from genenet.io.formats.documents import xml_elements
from genenet.io.formats.regular_graphml import (
    ESCAPES,
    Cells,
    IrregularError,
    split_head,
    split_piece,
)
from genenet.io.limits import check_rows
from genenet.io.tables.cells import Strings, mask
from genenet.io.writing.text import as_text, glue, kind, lines

_FORBIDDEN = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"  # XML has no escape for them
_ESCAPED_OR_FORBIDDEN = r'[\x00-\x1f&<>"\x{fffe}\x{ffff}]'
_KEY_PREFIXES = {"node": "n", "edge": "e"}  # the columns' keys are n0, n1, ... and e0, e1, ...

_ID_ATTRIBUTES = {"node": ("id",), "edge": ("source", "target")}
_INTEGER_TYPES = ("int", "integer", "long")
_FLOAT_TYPES = ("float", "double")
_ELEMENT_COST = 10  # a node or an edge takes the memory of this many rows of a table
_ELEMENTS_PER_CHECK = 10_000  # of that memory


def graphml_bytes(network: Network, name: str = "network") -> Iterator[bytes | memoryview]:
    """The file, in pieces."""
    nodes, edges = export_tables(network)
    graph_id = _escaped(pd.Series([name]))[0].as_py()
    head = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *_key_elements("node", nodes),
        *_key_elements("edge", edges),
        f'<graph id="{graph_id}" edgedefault="undirected">\n',
    ]
    ids = _escaped(pd.Series(network.nodes))

    def node_elements(rows: slice) -> list[Strings | str]:
        data = _data_elements("node", nodes.iloc[rows])
        return ['<node id="', ids[rows], '">', *data, "</node>\n"]

    def edge_elements(rows: slice) -> list[Strings | str]:
        sources = ids.take(network.source[rows])
        targets = ids.take(network.target[rows])
        data = _data_elements("edge", edges.iloc[rows])
        return ['<edge source="', sources, '" target="', targets, '">', *data, "</edge>\n"]

    yield "\n".join(head).encode()
    yield from lines(len(nodes), node_elements)
    yield from lines(len(edges), edge_elements)
    yield b"</graph>\n</graphml>\n"


def _key_elements(scope: str, table: pd.DataFrame) -> Iterator[str]:
    """The declaration of each column of the nodes or of the edges."""
    names = _escaped(pd.Series(table.columns)).to_pylist()
    for place, (_, column) in enumerate(table.items()):
        key = f"{_KEY_PREFIXES[scope]}{place}"
        value_type = column_type(column)
        if value_type == "integer":
            value_type = "int"
        yield f'<key id="{key}" for="{scope}" attr.name="{names[place]}" attr.type="{value_type}"/>'


def _data_elements(scope: str, table: pd.DataFrame) -> list[Strings]:
    """For each column, an element for each value and none for a missing one."""
    elements = []
    for place, (_, column) in enumerate(table.items()):
        text = _escaped(column) if kind(column) == "string" else as_text(column)
        text = pc.if_else(pc.equal(text, ""), None, text)
        elements.append(glue(f'<data key="{_KEY_PREFIXES[scope]}{place}">', text, "</data>"))
    return elements


def _escaped(column: pd.Series) -> Strings:
    """The values as text that is safe in an XML element or attribute."""
    text = as_text(column)
    is_special = pc.match_substring_regex(text.unique(), _ESCAPED_OR_FORBIDDEN)
    if not pc.any(is_special).as_py():
        return text
    forbidden = text.filter(pc.match_substring_regex(text, _FORBIDDEN)).to_pylist()
    if forbidden:
        raise OutputError(
            f"{forbidden[0][:60]!r} holds a control character, which XML forbids. Rename it."
        )
    for character, escape in ESCAPES.items():
        text = pc.replace_substring(text, character, escape)
    return text


class _Key(NamedTuple):
    """The declaration of a column."""

    name: str
    type: str
    default: str | None


class Elements:
    """The nodes or the edges of a file: their keys, and their text in pieces."""

    def __init__(self, scope: str) -> None:
        self.scope = scope
        self.id_attributes = _ID_ATTRIBUTES[scope]
        self.keys: dict[str, _Key] = {}
        self.other_keys: dict[str, _Key] = {}
        self.pieces: list[Cells] = []

    def __len__(self) -> int:
        return sum(map(_length, self.pieces))

    def declare(self, key: Element) -> None:
        """Note a `<key>`. Cytoscape has declared the columns of edges as being for nodes."""
        key_id = key.get("id", "")
        column = _Key(
            name=key.get("attr.name") or key_id,
            type=key.get("attr.type", "string").lower(),
            default=key.findtext("{*}default"),
        )
        if key.get("for", "all") in (self.scope, "all"):
            self.keys[key_id] = column
        else:
            self.other_keys[key_id] = column._replace(default=None)

    def add_rows(
        self, ids: list[list[str | None]], data: list[dict[str | None, str | None]]
    ) -> None:
        """Add elements, each given as its ids and as its text by key."""
        id_columns = {
            attribute: pa.array([row[place] for row in ids], pa.string())
            for place, attribute in enumerate(self.id_attributes)
        }
        used = set().union(*data)
        data_columns = {}
        for key_id in self.keys | self.other_keys:
            if key_id in used:
                column = pa.array([row.get(key_id) for row in data], pa.string())
                if column.null_count < len(column):
                    data_columns[key_id] = column
        self.pieces.append(Cells(id_columns, data_columns))

    def ids(self, attribute: str, label: str) -> pd.Series:
        """The ids of the nodes, or of one end of the edges."""
        ids = pa.concat_arrays([piece.ids[attribute] for piece in self.pieces])
        if ids.null_count:
            raise InputError(f"{label} has {self.scope}s without their ids.")
        return ids.to_pandas()

    def data_table(self) -> pd.DataFrame:
        """The declared columns that hold any value."""
        used = {key_id for piece in self.pieces for key_id in piece.data}
        keys = {key_id: key for key_id, key in self.other_keys.items() if key_id in used}
        keys |= self.keys
        columns = {key.name: _typed(self._text(key_id), key) for key_id, key in keys.items()}
        filled = {name: column for name, column in columns.items() if column.notna().any()}
        return pd.DataFrame(filled, index=pd.RangeIndex(len(self)))

    def _text(self, key_id: str) -> Strings:
        parts = [
            piece.data[key_id] if key_id in piece.data else pa.nulls(_length(piece), pa.string())
            for piece in self.pieces
        ]
        return pa.chunked_array(parts)


def _length(piece: Cells) -> int:
    return len(next(iter(piece.ids.values())))


def read_graphml(file: InputFile) -> Network:
    """The network in a GraphML file, with the columns of its nodes and edges."""
    try:
        nodes, edges = _split_regular(file)
    except IrregularError:
        nodes, edges = _parse_any(file)
    return network_of(nodes, edges, Account(file.label, "GraphML"))


def network_of(nodes: Elements, edges: Elements, account: Account) -> Network:
    """The network of these elements, however their text was found."""
    node_table = nodes.data_table().set_axis(nodes.ids("id", account.label).rename("id"))
    ends = {end: edges.ids(end, account.label) for end in edges.id_attributes}
    edge_table = edges.data_table().assign(**ends)
    return import_tables(node_table, edge_table, account)


def declared_by(keys: list[Element]) -> tuple[Elements, Elements]:
    """The nodes and the edges of a file with these keys, as yet without any text."""
    nodes = Elements("node")
    edges = Elements("edge")
    for key in keys:
        nodes.declare(key)
        edges.declare(key)
    return nodes, edges


def _split_regular(file: InputFile) -> tuple[Elements, Elements]:
    keys, pieces = split_head(file.blocks())
    nodes, edges = declared_by(keys)
    key_ids = list(nodes.keys | nodes.other_keys)
    for node_cells, edge_cells in stream(partial(split_piece, key_ids), pieces):
        nodes.pieces.append(node_cells)
        edges.pieces.append(edge_cells)
        check_rows(file.label, len(nodes) + len(edges), cost=_ELEMENT_COST)
    return nodes, edges


def _parse_any(file: InputFile) -> tuple[Elements, Elements]:
    nodes = Elements("node")
    edges = Elements("edge")
    ids: dict[str, list[list[str | None]]] = {"node": [], "edge": []}
    data: dict[str, list[dict[str | None, str | None]]] = {"node": [], "edge": []}
    element_count = 0
    for tag, element in xml_elements(file, {"key", "node", "edge"}):
        if tag == "key":
            nodes.declare(element)
            edges.declare(element)
            continue
        ids[tag].append(list(map(element.get, _ID_ATTRIBUTES[tag])))
        data[tag].append({child.get("key"): child.text for child in element})
        element_count += 1
        if element_count % _ELEMENTS_PER_CHECK == 0:
            check_rows(file.label, element_count, cost=_ELEMENT_COST)
    for elements in (nodes, edges):
        elements.add_rows(ids[elements.scope], data[elements.scope])
    return nodes, edges


def _typed(cells: Strings, key: _Key) -> pd.Series:
    """A column's text as the type that its key declares."""
    if key.default is not None:
        cells = cells.fill_null(key.default)
    cells = pc.utf8_trim_whitespace(cells)
    if key.type.startswith("bool"):
        return _booleans(cells)
    if key.type in _FLOAT_TYPES:
        return _floats(cells)
    if key.type in _INTEGER_TYPES:
        return _integers(cells)
    return cells.to_pandas()


def _booleans(cells: Strings) -> pd.Series:
    flags = pd.Series(mask(pc.is_in(pc.ascii_lower(cells), pa.array(["true", "1"]))))
    if cells.null_count:
        return flags.astype("boolean").mask(mask(cells.is_null()))
    return flags


def _floats(cells: Strings) -> pd.Series:
    try:
        return cells.cast(pa.float64()).to_pandas()  # exact, where to_numeric can be a digit off
    except pa.ArrowInvalid:
        return pd.to_numeric(cells.to_pandas(), errors="coerce").astype(float)


def _integers(cells: Strings) -> pd.Series:
    """Whole numbers, unless the file has fractions in spite of what it declares."""
    values = _floats(cells)
    if not (values.dropna() % 1 == 0).all():
        return values
    return values.astype("Int64" if values.hasnans else int)
