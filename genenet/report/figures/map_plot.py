"""The map of a network's communities."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.patches import Circle
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from genenet._utils.arrays import Floats, Ints
from genenet.community.communities import Communities
from genenet.graph.layout import NODE_SIZE, community_colours, with_layout
from genenet.graph.small_layout import is_small
from genenet.options.arguments import checks_kinds
from genenet.report.figures.axes import plain, styled

# Beyond these numbers, more would only clutter the map, or make its file large.
_MOST_NAMED_GENES = 150
_MOST_DISCS = 300
_MOST_EDGES = 5000
_MOST_VECTOR_DOTS = 2000

_CROWDED_DOT_SIZE = 1.9 * NODE_SIZE  # on a large map, dots of the true size are specks


@checks_kinds
def community_map(communities: Communities, ax: Axes | None = None, *, names: int = 20) -> Axes:
    """Draw every gene that has an edge, coloured by community.

    Parameters
    ----------
    communities
        From `cluster`.
    ax
        The axes to draw on; by default, new ones.
    names
        How many of the largest communities to name. Up to 150 genes are named themselves instead.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import genenet as gn
    >>> communities = gn.cluster(gn.toy_data().reference)
    >>> ax = gn.plot.community_map(communities)
    """
    ax = styled(ax, "", "")
    network = with_layout(communities.label(communities.network))
    points = network.node_data[["x", "y"]].to_numpy() * [1, -1]  # a layout's y runs downward
    labels = communities.labels()
    shown = network.degree_array > 0 if len(network) else np.ones(len(labels), dtype=bool)
    few_genes = shown.sum() <= _MOST_NAMED_GENES

    if not is_small(network):  # only a large network is laid out in discs
        _draw_discs(ax, points, labels, min(communities.count(), _MOST_DISCS))
    if len(network) <= _MOST_EDGES:
        ends = points[np.column_stack([network.source, network.target])]
        ax.add_collection(LineCollection(list(ends), colors="#CCCCCC", lw=0.5))
    size = NODE_SIZE if few_genes else _CROWDED_DOT_SIZE
    dots = EllipseCollection(
        widths=size,
        heights=size,
        angles=0,
        units="xy",
        offsets=points[shown],
        offset_transform=ax.transData,
        facecolors=community_colours(labels[shown]),
    )
    dots.set(zorder=3, rasterized=len(labels) > _MOST_VECTOR_DOTS)
    ax.add_collection(dots)

    written = []
    if few_genes:
        for point, gene in zip(points[shown], network.nodes[shown], strict=True):
            _write_name(ax, point, gene)
    elif "community" in communities.names:
        for place in range(min(names, communities.count())):
            centre = points[labels == place + 1].mean(axis=0)
            written.append(_write_name(ax, centre, communities.names["community"][place]))

    ax.update_datalim(points[shown])
    (left, bottom), (right, top) = ax.dataLim.get_points()
    ax.set_xlim(left - NODE_SIZE, right + NODE_SIZE)
    ax.set_ylim(bottom - NODE_SIZE, top + NODE_SIZE)
    ax.set_aspect("equal")
    ax.set_axis_off()
    _remove_covered(ax, written)
    return ax


def _remove_covered(ax: Axes, names: list[Text]) -> None:
    """Of two names that overlap, the earlier stays."""
    ax.apply_aspect()  # so that the names are measured where they will be drawn
    taken: list[Bbox] = []
    for name in names:
        box = name.get_window_extent()
        if any(box.overlaps(other) for other in taken):
            name.remove()
        else:
            taken.append(box)


def _draw_discs(ax: Axes, points: Floats, labels: Ints, count: int) -> None:
    """A pale disc behind each of the largest communities."""
    numbers = np.arange(1, count + 1)
    for number, colour in zip(numbers, community_colours(numbers), strict=True):
        members = points[labels == number]
        centre = (members.min(axis=0) + members.max(axis=0)) / 2
        radius = np.linalg.norm(members - centre, axis=1).max() + NODE_SIZE
        ax.add_patch(Circle(centre, radius, color=colour, alpha=0.13, lw=0))


def _write_name(ax: Axes, point: Floats, name: str) -> Text:
    x, y = point
    text = textwrap.fill(plain(name, 45), width=16, break_long_words=False)
    halo = withStroke(linewidth=2.5, foreground="white")
    return ax.text(x, y, text, ha="center", va="center", size=7, path_effects=[halo])
