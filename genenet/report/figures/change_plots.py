"""Figures of what changed between two networks."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from genenet.graph.colouring import EDGE_CHANGE_COLOURS
from genenet.report.figures.axes import plain, styled
from genenet.report.figures.legends import legend_above

NOT_COMPARED_COLOUR = "#E8E8E8"
LONGEST_LABEL = 24


def change_bars(counts: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """A bar of edges for each row, from the top down, in a colour for each column."""
    ax = styled(ax, "edges", "")
    colours: Mapping[str, str] = EDGE_CHANGE_COLOURS
    places = np.arange(len(counts))
    starts = counts.cumsum(axis=1) - counts
    for kind in map(str, counts):
        colour = colours.get(kind, NOT_COMPARED_COLOUR)
        ax.barh(places, counts[kind], left=starts[kind], color=colour, label=kind)
    ax.set_yticks(places, [plain(label, LONGEST_LABEL) for label in counts.index], fontsize=9)
    ax.set_ylim(len(counts) - 0.5, -0.5)
    ax.set_xlim(0, max(counts.sum(axis=1).max(), 1))
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    legend_above(ax)
    return ax
