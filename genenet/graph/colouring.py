"""The colours that a column gives to the nodes, the same in the CX2, the report and the figure."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from genenet.community.communities import level_columns
from genenet.data.network import Network
from genenet.errors import OptionError, examples
from genenet.graph import edge_changes, gene_changes
from genenet.graph.layout import COLOURS

MISSING_COLOUR = "#B0B0B0"
# Blue to red through white, and yellow to dark red: both suit colour-blind readers.
_DIVERGING = ["#2166AC", "#92C5DE", "#FFFFFF", "#F4A582", "#B2182B"]
_SEQUENTIAL = ["#FFF3B8", "#FDC46B", "#F5843C", "#D53E2A", "#8A0F26"]
# For the difference of two networks: blue is of the first alone, and orange of the second.
EDGE_CHANGE_COLOURS = {
    edge_changes.KEPT: "#888888",
    edge_changes.LOST: "#0072B2",
    edge_changes.GAINED: "#E69F00",
}
GENE_CHANGE_COLOURS = {
    gene_changes.REWIRED: "#CC79A7",
    gene_changes.STABLE: MISSING_COLOUR,
    gene_changes.NO_EDGES: "#E8E8E8",
    gene_changes.SEVERAL: "#44AA99",
    gene_changes.ONLY_FIRST: "#56B4E9",
    gene_changes.ONLY_SECOND: "#E69F00",
}


class Colouring(NamedTuple):
    """`values` are the stops of a scale, or else the categories; each has one of `colours`."""

    column: str
    is_scale: bool
    values: list[Any]
    colours: list[str]
    of_nodes: list[str]

    @property
    def has_missing(self) -> bool:
        return MISSING_COLOUR in self.of_nodes

    @property
    def labels(self) -> list[str]:
        """The values as a legend writes them."""
        return [f"{value:.3g}" if self.is_scale else str(value) for value in self.values]


def node_column(network: Network, name: str, option: str) -> pd.Series:
    """The column that an option names."""
    if name not in network.node_data:
        has = examples(network.node_data.columns, 30) or "none"
        raise OptionError(f"The nodes have no column {name!r} for `{option}=`. They have {has}.")
    return network.node_data[name]


def is_numeric(column: pd.Series) -> bool:
    return infer_dtype(column, skipna=True) in ("integer", "floating", "mixed-integer-float")


def colouring(network: Network, name: str | None = None) -> Colouring | None:
    """By this column, or else by the one that the network was made with, if there is any."""
    if name is None:
        name = network.parameters.get("colour_by")
        if name is None or name not in network.node_data:
            return None
    column = node_column(network, name, "colour_by")
    if column.isna().all():
        raise OptionError(f"No node has a value in {name!r}, so `colour_by=` has nothing to show.")
    if is_numeric(column) and name not in level_columns(network.node_data):
        return _scale(name, column)
    categories = sorted(column.dropna().drop_duplicates().tolist(), key=str)
    if len(categories) > len(COLOURS):
        raise OptionError(
            f"The column {name!r} has {len(categories):,} categories, such as "
            f"{examples(map(str, categories))}. `colour_by=` can tell {len(COLOURS)} apart."
        )
    colours = COLOURS[: len(categories)]
    colour_of = dict(zip(categories, colours, strict=True))
    of_nodes = [colour_of.get(value, MISSING_COLOUR) for value in column.tolist()]
    return Colouring(name, False, categories, colours, of_nodes)


def _scale(name: str, column: pd.Series) -> Colouring:
    """With any value below 0, the scale diverges and has 0 in its middle."""
    values = column.astype("Float64").to_numpy(dtype=float, na_value=np.nan)
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
    colours = _SEQUENTIAL
    if low < 0:
        colours = _DIVERGING
        high = max(-low, high)
        low = -high
    elif low == high:  # a scale needs two different ends
        low, high = 0.0, high or 1.0
    stops = np.linspace(low, high, len(colours))
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]).T
    mixed = np.column_stack([np.interp(np.nan_to_num(values), stops, one) for one in channels])
    of_nodes = [
        MISSING_COLOUR if is_missing else "#" + bytes(rgb).hex().upper()
        for rgb, is_missing in zip(
            mixed.round().astype(int).tolist(), np.isnan(values), strict=True
        )
    ]
    return Colouring(name, True, stops.tolist(), colours, of_nodes)
