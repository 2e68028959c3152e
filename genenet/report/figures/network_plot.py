"""A small network, drawn with every node's label, its themes and a legend."""

import warnings
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap, to_rgb, to_rgba
from matplotlib.figure import Figure

from genenet._utils.arrays import Floats
from genenet._utils.shortening import shortened
from genenet._utils.texts import as_str
from genenet.data.network import Network
from genenet.errors import OptionError
from genenet.graph.colouring import MISSING_COLOUR, Colouring, colouring, is_numeric, node_column
from genenet.graph.labels import text_size
from genenet.graph.layout import community_colours, levels_of
from genenet.graph.small_layout import (
    LABEL_FONT,
    MOST_NODES,
    NODE_SIZE,
    THEME_FONT,
    Drawing,
    is_small,
    marked,
    small_layout,
)
from genenet.options.arguments import checks_kinds
from genenet.report.figures.axes import image

# Lengths are in the layout's units, unless they say otherwise.
_POINTS_PER_UNIT = 7 / LABEL_FONT  # a figure of our own has labels of 7 points
_DOT = 0.9 * NODE_SIZE
_SMALLEST_DOT = 0.3 * NODE_SIZE
_INK = "#1C2530"
_EDGE_COLOUR = "#5B6673"
_NEUTRAL = "#7C8794"
_MOST_EDGES = 10_000  # the weaker ones would only be a grey wash, in a large file
_EDGES_AT_FULL_INK = 300  # more edges are drawn paler, so that labels stay readable
_LEGEND_ROW = 2.4 * LABEL_FONT
_LEGEND_GAP = 2 * LABEL_FONT
_BAR_WIDTH = 240.0
_BAR_STEPS = 48
_LONGEST_LEGEND_TEXT = 40


@checks_kinds
def network(
    network: Network,
    ax: Axes | None = None,
    *,
    label_by: str | None = None,
    size_by: str | None = None,
    colour_by: str | None = None,
) -> Axes:
    """Draw a network of up to 600 nodes: force-directed within its themes, with every label.

    The themes are the node columns `community` and `community_name`. A network without them is
    clustered first. Nodes that are true in the column `listed` get a ring and a bold label.

    Parameters
    ----------
    network
        A network, a `Result` or `Communities`. It is laid out afresh, to fit its labels.
    ax
        The axes to draw on; the text shrinks to fit them. By default, a new figure of the size
        that the network needs.
    label_by
        The node column to label with; by default, the nodes' names.
    size_by
        A node column of numbers, from 0 up, that a dot's area grows with.
    colour_by
        The node column to colour by. By default the one that `build` was given, or else the theme.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import genenet as gn
    >>> result = gn.build(gn.toy_data().annotations)
    >>> ax = gn.plot.network(result, size_by="terms")
    """
    if not is_small(network):
        raise OptionError(
            f"This figure is for 1 to {MOST_NODES} nodes, not {len(network.nodes):,}. Take a part "
            "of the network, or draw a `community_map`."
        )
    names = None
    if label_by is not None:
        names = as_str(node_column(network, label_by, "label_by")).fillna("").tolist()
    drawing = small_layout(network, levels_of(network), names)
    is_own_figure = ax is None
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure().add_axes((0, 0, 1, 1))
    _draw(ax, network, drawing, colouring(network, colour_by), size_by, is_own_figure)
    return ax


def network_svg(network: Network, drawing: Drawing, size_by: str | None = None) -> bytes:
    """The figure of a results folder."""
    ax = Figure().add_axes((0, 0, 1, 1))
    _draw(ax, network, drawing, colouring(network), size_by, is_own_figure=True)
    with warnings.catch_warnings():  # the viewer's fonts draw the text, not matplotlib's
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        return image(ax.figure, "svg")


class _Sheet:
    """Gathers dots and text in the layout's units, to be drawn once the scale is known."""

    def __init__(self) -> None:
        self.dots: list[tuple[float, float, float, str, bool]] = []
        self.texts: list[tuple[float, float, str, float, dict[str, Any]]] = []

    def dot(self, x: float, y: float, size: float, colour: str, is_marked: bool = False) -> None:
        self.dots.append((x, y, size, colour, is_marked))

    def text(self, x: float, y: float, text: str, size: float = LABEL_FONT, **style: Any) -> None:
        self.texts.append((x, y, text, size, {"va": "center", "color": _INK, **style}))

    def draw(self, ax: Axes, points_per_unit: float) -> None:
        x, y, sizes, colours, is_marked = zip(*self.dots, strict=True)
        dots = EllipseCollection(
            sizes,
            sizes,
            0,
            units="xy",
            offsets=np.column_stack([x, y]),
            offset_transform=ax.transData,
            facecolors=colours,
            edgecolors=np.where(is_marked, "#000000", _EDGE_COLOUR),
            linewidths=np.where(is_marked, 4.0, 0.9) * points_per_unit,
            zorder=3,
            gid="nodes",
        )
        ax.add_collection(dots, autolim=False)
        for left, top, text, size, style in self.texts:
            ax.text(left, top, text, size=size * points_per_unit, parse_math=False, **style)


def _draw(
    ax: Axes,
    network: Network,
    drawing: Drawing,
    colours: Colouring | None,
    size_by: str | None,
    is_own_figure: bool,
) -> None:
    sheet = _Sheet()
    legend = _Legend(ax, sheet, drawing.frame)
    if colours:
        legend.colours(colours)
    sizes = np.full(len(network.nodes), _DOT)
    if size_by is not None:
        values = _size_values(network, size_by)
        sizes = _dot_sizes(values, values.max())
        legend.sizes(size_by, values)
    is_marked = marked(network)
    if is_marked.any():
        legend.entry(f"listed {network.node_word}", "#FFFFFF", is_marked=True)

    by_theme = np.where(drawing.theme_of, community_colours(drawing.theme_of), MISSING_COLOUR)
    fills = colours.of_nodes if colours else by_theme.tolist()
    for node, (x, y) in enumerate(drawing.points):
        sheet.dot(x, y, sizes[node], fills[node], is_marked[node])
        weight = "bold" if is_marked[node] else "normal"
        below_dot = y + sizes[node] / 2 + 2
        sheet.text(x, below_dot, drawing.labels[node], ha="center", va="top", weight=weight)
    _draw_themes(ax, sheet, drawing, is_coloured=colours is None)

    points_per_unit = _fit(ax, legend.frame, is_own_figure)
    _draw_edges(ax, network, drawing, points_per_unit)
    sheet.draw(ax, points_per_unit)


def _size_values(network: Network, name: str) -> Floats:
    column = node_column(network, name, "size_by")
    if not is_numeric(column) or not column.dropna().between(0, np.inf, inclusive="left").all():
        raise OptionError(f"`size_by=` needs finite numbers from 0 up, and {name!r} has others.")
    return np.asarray(column.fillna(0), dtype=float)


def _dot_sizes(values: Floats, largest: float) -> Floats:
    return np.maximum(NODE_SIZE * np.sqrt(values / (largest or 1)), _SMALLEST_DOT)


def _fit(ax: Axes, frame: Floats, is_own_figure: bool) -> float:
    """Show the frame, and return the typographic points in one of the layout's units."""
    (left, top), (right, bottom) = frame
    extent = frame[1] - frame[0]
    figure = ax.figure
    if is_own_figure and isinstance(figure, Figure):
        figure.set_size_inches(*(extent * _POINTS_PER_UNIT / 72))
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    ax.set_axis_off()
    return float((np.array(ax.bbox.size) / figure.dpi * 72 / extent).min())


def _draw_themes(ax: Axes, sheet: _Sheet, drawing: Drawing, is_coloured: bool) -> None:
    """Where the dots show a column, the themes are grey: colour has one meaning in a figure."""
    washes = []
    for theme in drawing.themes:
        x, y = theme.name_at
        if not theme.number:
            sheet.text(x, y, theme.name, ha="center", va="bottom", color=_NEUTRAL, style="italic")
            washes.append(to_rgba(_NEUTRAL, 0.04))
            continue
        colour = community_colours(np.array([theme.number]))[0] if is_coloured else _NEUTRAL
        ink = tuple(0.7 * part for part in to_rgb(colour)) if is_coloured else _INK
        sheet.text(x, y, theme.name, THEME_FONT, ha="center", va="bottom", weight="bold", color=ink)
        washes.append(to_rgba(colour, 0.11))
    outlines = [theme.outline for theme in drawing.themes]
    shapes = PolyCollection(outlines, facecolors=washes, linewidths=0, zorder=0, gid="themes")
    ax.add_collection(shapes, autolim=False)


def _draw_edges(ax: Axes, network: Network, drawing: Drawing, points_per_unit: float) -> None:
    """Stronger edges are thicker, and those between themes are paler."""
    source, target = network.source[:_MOST_EDGES], network.target[:_MOST_EDGES]
    ink = min(1, _EDGES_AT_FULL_INK / max(len(source), 1)) ** 0.3
    is_inside = drawing.theme_of[source] == drawing.theme_of[target]
    weights = network.weight[:_MOST_EDGES]
    is_strong = weights > (np.quantile(weights, 0.75) if len(weights) else 0)
    # The edges of one look are one path, broken by gaps, which is far quicker than a path each.
    gaps = np.full((len(source), 2), np.nan)
    strokes = np.stack([drawing.points[source], drawing.points[target], gaps], axis=1)
    for where, opacity in ((~is_inside, 0.2), (is_inside, 0.45)):
        lines = LineCollection(
            [strokes[where & which].reshape(-1, 2) for which in (~is_strong, is_strong)],
            colors=[to_rgba(_EDGE_COLOUR, opacity * ink)],
            linewidths=[0.9 * points_per_unit, 2 * points_per_unit],
            zorder=1,
        )
        ax.add_collection(lines, autolim=False)


class _Legend:
    """Entries in rows under the network. `frame` grows to hold them."""

    def __init__(self, ax: Axes, sheet: _Sheet, frame: Floats) -> None:
        self.ax = ax
        self.sheet = sheet
        self.frame = frame.copy()
        self.left = self.x = frame[0, 0] + LABEL_FONT
        self.y = frame[1, 1] + _LEGEND_ROW / 2

    def _room(self, width: float) -> float:
        """Take room for an entry, on a new row if need be, and return its left edge."""
        if self.x > self.left and self.x + width > self.frame[1, 0]:
            self.x = self.left
            self.y += _LEGEND_ROW
        start = self.x
        self.x += width + _LEGEND_GAP
        self.frame[1] = np.maximum(self.frame[1], [start + width, self.y + _LEGEND_ROW])
        return float(start)

    def _heading(self, text: str) -> None:
        text = _legend_text(text)
        x = self._room(text_size(text, LABEL_FONT)[0] + LABEL_FONT)
        self.sheet.text(x, self.y, text, weight="bold")

    def entry(self, text: str, colour: str, size: float = _DOT, is_marked: bool = False) -> None:
        text = _legend_text(text)
        indent = size + LABEL_FONT / 2
        x = self._room(indent + text_size(text, LABEL_FONT)[0])
        self.sheet.dot(x + size / 2, self.y, size, colour, is_marked)
        self.sheet.text(x + indent, self.y, text)

    def colours(self, colours: Colouring) -> None:
        self._heading(colours.column)
        if colours.is_scale:
            self._bar(colours)
        else:
            for label, colour in zip(colours.labels, colours.colours, strict=True):
                self.entry(label, colour)
        if colours.has_missing:
            self.entry("no value", MISSING_COLOUR)

    def _bar(self, colours: Colouring) -> None:
        left = self._room(_BAR_WIDTH + _LEGEND_GAP)
        scale = LinearSegmentedColormap.from_list("", colours.colours)
        xs = np.linspace(left, left + _BAR_WIDTH, _BAR_STEPS + 1)
        top, bottom = self.y - LABEL_FONT / 2, self.y + LABEL_FONT / 2
        # Each step runs to the right end, under the next, so that no seam shows between them.
        steps = [[(x, top), (xs[-1], top), (xs[-1], bottom), (x, bottom)] for x in xs[:-1]]
        fills = scale(np.linspace(0, 1, _BAR_STEPS))
        self.ax.add_collection(PolyCollection(steps, facecolors=fills, linewidths=0), autolim=False)
        for x, label in zip(xs[:: _BAR_STEPS // 2], colours.labels[::2], strict=True):
            self.sheet.text(x, bottom + 4, label, ha="center", va="top")

    def sizes(self, name: str, values: Floats) -> None:
        self._heading(name)
        shown = np.unique(np.quantile(values, [0, 0.5, 1], method="nearest"))
        for value, size in zip(shown, _dot_sizes(shown, values.max()), strict=True):
            self.entry(f"{value:.4g}", "#FFFFFF", size)


def _legend_text(text: str) -> str:
    return shortened(" ".join(text.split()), _LONGEST_LEGEND_TEXT)
