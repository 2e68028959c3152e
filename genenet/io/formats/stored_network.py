"""The network of a results folder from its tables, which are a fifth of the size of its GraphML.

The tables have the same text as the GraphML, whose head has the types that they lack.
"""

from collections.abc import Mapping

from genenet.data.account import Account
from genenet.data.network import Network
from genenet.io.files import CHUNK
from genenet.io.formats.attributes import NODE_NAME_COLUMNS
from genenet.io.formats.graphml import Elements, declared_by, network_of
from genenet.io.formats.own_tables import own_text
from genenet.io.formats.regular_graphml import Cells, IrregularError, split_head
from genenet.io.tables.cells import Strings

# GraphML adds these for Cytoscape, and the tables do not.
_ADDED = {"node": ("x", "y"), "edge": ("interaction", "shared interaction")}


def network_from_tables(
    graphml: bytes, nodes: bytes, communities: bytes, edges: bytes, account: Account
) -> Network:
    """What reading `graphml` would give, less its layout. The files must be as a run wrote them.

    Raises `IrregularError` if the tables lack anything that the GraphML has.
    """
    # A table has a space for a tab or a line end. Looking for one character is far quicker.
    if b"#" in graphml and b"&#" in graphml:
        raise IrregularError
    keys, _ = split_head(iter([graphml[:CHUNK]]))
    node_elements, edge_elements = declared_by(keys)

    node_columns = own_text(nodes)
    names = node_columns.pop("gene")
    del node_columns["degree"]  # counted for the table, in place of any that the network had
    groups = own_text(communities)
    if names.null_count or not groups.pop("gene").equals(names):
        raise IrregularError
    node_columns |= groups | dict.fromkeys(NODE_NAME_COLUMNS, names)
    _fill(node_elements, {"id": names}, node_columns)

    edge_columns = own_text(edges)
    ends = {end: edge_columns.pop(end) for end in edge_elements.id_attributes}
    _fill(edge_elements, ends, edge_columns)
    return network_of(node_elements, edge_elements, account)


def _fill(elements: Elements, ids: dict[str, Strings], columns: Mapping[str, Strings]) -> None:
    """Give each key the text of the column with its name."""
    data = {}
    for key_id, key in elements.keys.items():
        if key.name in columns:
            data[key_id] = columns[key.name]
        elif key.name not in _ADDED[elements.scope]:
            raise IrregularError
    elements.pieces.append(Cells(ids, data))
