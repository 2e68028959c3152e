"""How a network looks in Cytoscape: the visual properties of a CX2 file."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from genenet._utils.arrays import Floats
from genenet.data.network import Network
from genenet.graph import overview
from genenet.graph.colouring import (
    EDGE_CHANGE_COLOURS,
    GENE_CHANGE_COLOURS,
    MISSING_COLOUR,
    Colouring,
    colouring,
)
from genenet.graph.layout import NODE_SIZE, community_colours
from genenet.io.formats.attributes import column_type
from genenet.io.writing.text import kind

Json = dict[str, Any]

_DEFAULTS = {
    "network": {"NETWORK_BACKGROUND_COLOR": "#FFFFFF"},
    "node": {
        "NODE_SHAPE": "ellipse",
        "NODE_WIDTH": NODE_SIZE,
        "NODE_HEIGHT": NODE_SIZE,
        "NODE_BACKGROUND_COLOR": "#9ECAE1",
        "NODE_BORDER_WIDTH": 0,
        "NODE_LABEL_COLOR": "#000000",
        "NODE_LABEL_FONT_SIZE": 10,
    },
    "edge": {
        "EDGE_WIDTH": 1,
        "EDGE_LINE_COLOR": "#999999",
        "EDGE_OPACITY": 0.5,
        "EDGE_SOURCE_ARROW_SHAPE": "none",
        "EDGE_TARGET_ARROW_SHAPE": "none",
    },
}
_NODE_SIZES = ("NODE_WIDTH", "NODE_HEIGHT")  # the desktop goes by the width, Web by the height
_OVERVIEW_LABELS = {
    "NODE_LABEL_FONT_SIZE": overview.LABEL_FONT,
    "NODE_LABEL_MAX_WIDTH": 1000,  # wider than any line, since the labels are broken already
}
_OVERVIEW_EDGES = {"EDGE_WIDTH": (0.5, 14.0), "EDGE_OPACITY": (0.08, 0.8)}  # weakest, strongest
_WHITE_SHARE = 0.55
_THINNEST_EDGE = 0.5
_THICKEST_EDGE = 5.0
_FULL_SIZE_QUANTILE = 0.95  # so that a few extreme values do not make all the others look alike
_NARROWEST_RANGE = 1e-9  # a scale needs two different ends, even if all values are equal


def visual_properties(network: Network) -> Json:
    """Nodes are coloured by a chosen column or by community; heavier edges are thicker."""
    edge_mappings = {}
    if len(network):
        edge_mappings["EDGE_WIDTH"] = _size_mapping(
            "weight", "double", network.weight, _THINNEST_EDGE, _THICKEST_EDGE
        )
    if by_change := _change_mapping(network.edge_data, EDGE_CHANGE_COLOURS):
        edge_mappings["EDGE_LINE_COLOR"] = by_change
    defaults: Json = dict(_DEFAULTS)
    if overview.is_overview(network):
        defaults["node"] = defaults["node"] | _OVERVIEW_LABELS
        if len(network):
            edge_mappings |= _overview_edge_mappings(network.weight)
    node_mappings = _node_mappings(network)
    if colours := colouring(network):
        value_type = column_type(network.node_data[colours.column])
        node_mappings["NODE_BACKGROUND_COLOR"] = _colour_mapping(colours, value_type)
        # A node without a value keeps the default colour, and a white one needs a border.
        defaults["node"] = defaults["node"] | {
            "NODE_BACKGROUND_COLOR": MISSING_COLOUR,
            "NODE_BORDER_WIDTH": 1,
        }
    return {"default": defaults, "nodeMapping": node_mappings, "edgeMapping": edge_mappings}


def _colour_mapping(colours: Colouring, value_type: str) -> Json:
    stops = list(zip(colours.values, colours.colours, strict=True))
    if not colours.is_scale:
        rules = [
            {"v": str(value) if value_type == "string" else value, "vp": colour}
            for value, colour in stops
        ]
        return _mapping("DISCRETE", colours.column, value_type, rules)
    return _continuous_mapping(colours.column, value_type, stops)


def _node_mappings(network: Network) -> Json:
    nodes = network.node_data
    mappings = {"NODE_LABEL": _mapping("PASSTHROUGH", "name", "string")}
    if "community" in nodes and kind(nodes["community"]) == "integer":
        communities = nodes["community"].dropna().unique().astype(int)
        fills = community_colours(communities)
        if overview.is_overview(network):
            fills = [_paler(fill) for fill in fills]
        colours = zip(communities.tolist(), fills, strict=True)
        rules = [{"v": community, "vp": colour} for community, colour in sorted(colours)]
        mappings["NODE_BACKGROUND_COLOR"] = _mapping("DISCRETE", "community", "integer", rules)
    if by_change := _change_mapping(nodes, GENE_CHANGE_COLOURS):
        mappings["NODE_BACKGROUND_COLOR"] = by_change
    if "listed" in nodes:
        rules = [{"v": True, "vp": "diamond"}]
        mappings["NODE_SHAPE"] = _mapping("DISCRETE", "listed", "boolean", rules)
    if nodes.empty:
        return mappings
    if overview.is_overview(network):
        mappings |= _overview_mappings(nodes)
    elif "genes" in nodes and kind(nodes["genes"]) == "integer":  # a network of gene sets
        size = _size_mapping("genes", "integer", nodes["genes"], NODE_SIZE / 2, 2 * NODE_SIZE)
        mappings |= dict.fromkeys(_NODE_SIZES, size)
    return mappings


def _overview_mappings(nodes: pd.DataFrame) -> Json:
    """The very sizes and labels that the layout left room for."""
    diameters = nodes[overview.SIZE_COLUMN]
    smallest = float(diameters.min())
    largest = max(float(diameters.max()), smallest + _NARROWEST_RANGE)
    as_given = [(smallest, smallest), (largest, largest)]
    size = _continuous_mapping(overview.SIZE_COLUMN, "double", as_given)
    label = _mapping("PASSTHROUGH", overview.LABEL_COLUMN, "string")
    return {"NODE_LABEL": label, **dict.fromkeys(_NODE_SIZES, size)}


def _overview_edge_mappings(weights: Floats) -> Json:
    """Nearly all groups are linked, so the weak links fade and the few strong ones stand out."""
    weakest = float(weights.min())
    strongest = max(float(weights.max()), weakest + _NARROWEST_RANGE)
    mappings = {}
    for visual_property, (faint, full) in _OVERVIEW_EDGES.items():
        stops = [(weakest, faint), (strongest, full)]
        mappings[visual_property] = _continuous_mapping("weight", "double", stops)
    return mappings


def _paler(colour: str) -> str:
    """Mixed with white, so that black text on it can be read."""
    channels = bytes.fromhex(colour.removeprefix("#"))
    mixed = bytes(round(value + _WHITE_SHARE * (255 - value)) for value in channels)
    return f"#{mixed.hex().upper()}"


def _change_mapping(table: pd.DataFrame, colours: dict[str, str]) -> Json | None:
    """Colours for the column `change`, if it is the one that `diff` makes."""
    if "change" not in table or table.empty or not table["change"].isin(list(colours)).all():
        return None
    rules = [{"v": change, "vp": colour} for change, colour in colours.items()]
    return _mapping("DISCRETE", "change", "string", rules)


def _mapping(method: str, column: str, column_type: str, rules: list[Json] | None = None) -> Json:
    """A column's effect on one property. In a rule, `v` is a value and `vp` how it is drawn."""
    definition: Json = {"attribute": column, "type": column_type}
    if rules is not None:
        definition["map"] = rules
    return {"type": method, "definition": definition}


def _size_mapping(
    column: str, column_type: str, values: Any, smallest: float, largest: float
) -> Json:
    """A size that grows with the column's value, and is constant beyond either end."""
    low = float(values.min())
    high = float(np.quantile(values, _FULL_SIZE_QUANTILE))
    high = max(high, low + _NARROWEST_RANGE)
    return _continuous_mapping(column, column_type, [(low, smallest), (high, largest)])


def _continuous_mapping(column: str, column_type: str, stops: list[tuple[float, Any]]) -> Json:
    """A look that runs through the stops, each a value with its look, and is constant beyond."""
    (low, first), (high, last) = stops[0], stops[-1]
    below = {"max": low, "includeMin": False, "includeMax": False, "maxVPValue": first}
    between = [
        {
            "min": start,
            "max": end,
            "minVPValue": start_look,
            "maxVPValue": end_look,
            "includeMin": True,
            "includeMax": True,
        }
        for (start, start_look), (end, end_look) in pairwise(stops)
    ]
    above = {"min": high, "includeMin": False, "includeMax": False, "minVPValue": last}
    return _mapping("CONTINUOUS", column, column_type, [below, *between, above])
