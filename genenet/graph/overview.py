"""How an overview is drawn: a disc for each group of genes, with its name across the middle.

The sizes and labels are node columns, so the layout and Cytoscape's style use the same ones.
"""

import numpy as np
import pandas as pd

from genenet._utils.arrays import Floats
from genenet.data.network import Network
from genenet.graph.labels import text_size, wrapped
from genenet.graph.small_layout import force_directed, without_overlaps

SIZE_COLUMN = "overview_size"
LABEL_COLUMN = "overview_label"
LABEL_FONT = 16

_LARGEST_DISC = 190.0  # a diameter; it holds three full lines of a label
_SMALLEST_DISC = 24.0  # still easy to see and to click
_GAP = 22.0  # between neighbours, so that edges show and two labels do not read as one
_LINKS_THAT_PULL = 3  # nearly all groups are linked somehow, so only the strongest links place one


def looks(names: pd.Series, genes: pd.Series) -> dict[str, object]:
    """The columns of sizes and labels. A disc's area is in proportion to its genes."""
    diameters = _LARGEST_DISC * np.sqrt(genes / genes.max())
    return {
        SIZE_COLUMN: diameters.clip(lower=_SMALLEST_DISC).round(1),
        LABEL_COLUMN: [wrapped(name) for name in names],
    }


def is_overview(network: Network) -> bool:
    return SIZE_COLUMN in network.node_data and LABEL_COLUMN in network.node_data


def half_boxes(overview: Network) -> Floats:
    """Half the width and height of the room that each node needs for its disc and its label."""
    nodes = overview.node_data
    labels = [text_size(label, LABEL_FONT) for label in nodes[LABEL_COLUMN]]
    diameters = nodes[[SIZE_COLUMN]].to_numpy(dtype=float)
    boxes: Floats = np.maximum(np.reshape(labels, (-1, 2)), diameters)
    return (boxes + _GAP) / 2


def overview_points(overview: Network) -> Floats:
    """Positions at which linked groups are near each other, and no discs or labels overlap."""
    aims = force_directed(_strongest_links(overview)) if len(overview) else None
    return without_overlaps(aims, half_boxes(overview))


def _strongest_links(overview: Network) -> Floats:
    """A matrix of each group's few best links."""
    weights = overview.to_scipy().toarray()
    # Relative to all the links of both ends, or every group would be drawn to the largest ones.
    totals = weights.sum(axis=1)
    scale = np.sqrt(np.outer(totals, totals))
    shares = np.divide(weights, scale, out=np.zeros_like(weights), where=scale > 0)
    ranks = np.argsort(-shares, axis=1, kind="stable").argsort(axis=1)
    is_picked = ranks < _LINKS_THAT_PULL
    return np.where(is_picked | is_picked.T, shares, 0.0)
