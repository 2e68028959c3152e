"""The layout of a small network: force-directed within each theme, with room for every label.

A node is a box that holds its dot and, under that, its label. No two boxes overlap. Each theme
has a convex outline with its name above, and these do not overlap either. y runs downward.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from genenet._utils.arrays import Floats, Ints, Mask
from genenet.community.communities import by_size
from genenet.data.network import Network
from genenet.graph.labels import text_size, wrapped

MOST_NODES = 600  # a list of 500 fits with some neighbours; more labels cannot be read on a page
NODE_SIZE = 30.0
LABEL_FONT = 20.0
THEME_FONT = 27.0

_BOLD_WIDTH = 1.17  # bold letters are this much wider
_LETTERS_IN_THEME_LINE = 26
_BOX_GAP = 4.0
_LABEL_GAP = 6.0  # more at the sides, or two labels would read as one
_THEME_GAP = 22.0
_OUTLINE_MARGIN = 12.0
_ROOMINESS = 1.2  # a theme's area over that of its boxes: the rest lets the edges show
_WEAKEST_EDGE_LENGTH = 2.5  # where the strongest has the length 1
_STRESS_STEPS = 40
_PLACES_AT_ONCE = 256
_PLACES = 5000
_PULL = 0.3  # how much a theme's distance from its partners counts, beside the figure's size
_NO_DISTANCE = 1e-9
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_SIDES = slice(None, None, len(_DIRECTIONS) // 4)  # right, down, left and up
_CORNERS = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])


class Theme(NamedTuple):
    """A community as it is drawn. Number 0 gathers the nodes that are in none."""

    number: int
    name: str
    name_at: Floats
    """The middle of the lower edge of the name."""
    outline: Floats


class Drawing(NamedTuple):
    """Each node's position, label and theme, and the corners of a frame round everything."""

    points: Floats
    labels: list[str]
    theme_of: Ints
    themes: list[Theme]
    frame: Floats


def is_small(network: Network) -> bool:
    return 0 < len(network.nodes) <= MOST_NODES


def small_layout(
    network: Network, levels: pd.DataFrame, names: Sequence[object] | None = None
) -> Drawing:
    """`levels` has each node's `community`, and may have `community_name`. Nothing is random."""
    labels = [wrapped(name) for name in (network.nodes if names is None else names)]
    halves = _half_boxes(labels, marked(network))
    theme_of = by_size(levels["community"].fillna(-1))
    theme_of[np.bincount(theme_of)[theme_of] == 1] = 0
    weights = network.to_scipy().toarray()

    centres = np.zeros((len(labels), 2))
    themes: list[Theme] = []
    reaches: list[Floats] = []
    for number in sorted(set(theme_of.tolist()), key=lambda number: (number == 0, number)):
        members = np.flatnonzero(theme_of == number)
        aims = force_directed(weights[np.ix_(members, members)]) if number else None
        inside = without_overlaps(aims, halves[members])
        name = _theme_name(levels, members) if number else "on their own"
        theme, reach = _outlined(number, name, inside, halves[members])

        is_placed = np.isin(theme_of, [one.number for one in themes])
        links = (weights[members] > 0).sum(axis=0) * is_placed
        partners_at = links @ centres / max(links.sum(), 1)
        shift = _free_place(reach, reaches, partners_at)
        centres[members] = inside + shift
        themes.append(theme._replace(name_at=theme.name_at + shift, outline=theme.outline + shift))
        reaches.append(reach + _DIRECTIONS @ shift)

    right, bottom, left, top = np.max(reaches, axis=0)[_SIDES]
    dots = centres.copy()
    dots[:, 1] += (NODE_SIZE + _BOX_GAP) / 2 - halves[:, 1]
    return Drawing(dots, labels, theme_of, themes, np.array([[-left, -top], [right, bottom]]))


def marked(network: Network) -> Mask:
    """The user's own nodes, unless all are."""
    if "listed" not in network.node_data:
        return np.zeros(len(network.nodes), dtype=bool)
    listed: Mask = network.node_data["listed"].isin([True]).to_numpy()
    return listed & ~listed.all()


def _half_boxes(labels: list[str], is_bold: Mask) -> Floats:
    """Half the width and height of each node's box."""
    widths, heights = np.array([text_size(label, LABEL_FONT) for label in labels]).T
    widths = np.where(is_bold, _BOLD_WIDTH * widths, widths) + _LABEL_GAP
    sizes = np.column_stack([np.maximum(widths, NODE_SIZE), NODE_SIZE + heights])
    return np.asarray((sizes + _BOX_GAP) / 2)


def _theme_name(levels: pd.DataFrame, members: Ints) -> str:
    names = levels["community_name"].iloc[members].dropna() if "community_name" in levels else []
    return next(iter(names), "")


def force_directed(weights: Floats) -> Floats:
    """Points whose distances follow the shortest paths: Kamada and Kawai's springs.

    They are found by stress majorisation (Gansner, Koren and North 2004), from classical scaling.
    """
    from scipy.sparse.csgraph import shortest_path  # slow to import

    size = len(weights)
    is_edge = weights > 0
    in_order = np.sort(weights[is_edge])
    strength = np.searchsorted(in_order, weights, side="right") / max(len(in_order), 1)
    lengths = is_edge * (_WEAKEST_EDGE_LENGTH - (_WEAKEST_EDGE_LENGTH - 1) * strength)
    paths = shortest_path(lengths, directed=False)
    paths[np.isinf(paths)] = paths[np.isfinite(paths)].max() + 1

    squares = paths**2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    values, vectors = np.linalg.eigh(-centred / 2)
    points: Floats = vectors[:, [-1, -2]] * np.sqrt(np.abs(values[[-1, -2]]))
    points += _spiral(size) / size  # parts the nodes that have the same partners

    stiffness = np.divide(1, squares, out=np.zeros_like(squares), where=squares > 0)
    solver = np.linalg.inv(np.diag(stiffness.sum(axis=1)) - stiffness + 1 / size)
    for _ in range(_STRESS_STEPS):
        x, y = points.T
        distances = np.hypot(x[:, None] - x, y[:, None] - y)
        pushes = stiffness * paths / np.maximum(distances, _NO_DISTANCE)
        points = solver @ (pushes.sum(axis=1)[:, None] * points - pushes @ points)
    return points


def _spiral(count: int) -> Floats:
    """Points that cover the plane evenly from the centre out, as a sunflower's seeds do."""
    steps = np.arange(count)
    angles = steps * np.pi * (3 - np.sqrt(5))
    points: Floats = np.sqrt(steps)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return points


_SPIRAL = _spiral(_PLACES)


def without_overlaps(aims: Floats | None, halves: Floats) -> Floats:
    """Put each box, from the middle out, at the free place nearest to its aim, or to the middle."""
    points = np.zeros_like(halves)
    if aims is not None:
        # Springs crowd the middle and leave stragglers far out. Each node keeps its direction and
        # its rank from the middle, at the radius of a disc that would hold the nodes before it.
        distances = np.maximum(np.hypot(*aims.T), _NO_DISTANCE)
        ranks = distances.round(6).argsort(kind="stable").argsort()
        box_area = _ROOMINESS * 4 * halves.prod(axis=1).mean()
        points = aims * (np.sqrt(ranks * box_area / np.pi) / distances)[:, None]
    order = np.argsort(np.hypot(*points.T).round(3), kind="stable")
    for count, node in enumerate(order):
        placed = order[:count]
        needed = halves[placed] + halves[node]
        step = NODE_SIZE / 8
        while True:  # look ever further, with ever coarser steps
            places = points[node] + step * _SPIRAL[:_PLACES_AT_ONCE]
            clear_across = np.abs(places[:, :1] - points[placed, 0]) >= needed[:, 0]
            clear_down = np.abs(places[:, 1:] - points[placed, 1]) >= needed[:, 1]
            is_free = (clear_across | clear_down).all(axis=1)
            if is_free.any():
                break
            step *= 1.5
        points[node] = places[is_free.argmax()]
    points -= points.mean(axis=0)
    return points


def _outlined(number: int, name: str, centres: Floats, halves: Floats) -> tuple[Theme, Floats]:
    """The theme, and how far it reaches with its name in each of `_DIRECTIONS`."""
    from scipy.spatial import ConvexHull  # slow to import

    corners = (centres[:, None] + (halves[:, None] - _BOX_GAP) * _CORNERS).reshape(-1, 2)
    corners = corners[ConvexHull(corners).vertices]
    rounded = (corners[:, None] + (_OUTLINE_MARGIN + _BOX_GAP) * _DIRECTIONS).reshape(-1, 2)
    outline = rounded[ConvexHull(rounded).vertices]

    name = wrapped(name, _LETTERS_IN_THEME_LINE)
    width, height = text_size(name, THEME_FONT)
    half_name = np.array([_BOLD_WIDTH * width, height]) / 2
    top = outline[:, 1].min()
    crown = outline[outline[:, 1] < top + 2 * NODE_SIZE, 0]
    name_at = np.array([(crown.min() + crown.max()) / 2, top - _BOX_GAP / 2])
    name_corners = name_at - [0, half_name[1]] + half_name * _CORNERS
    reach = (np.vstack([outline, name_corners]) @ _DIRECTIONS.T).max(axis=0) + _THEME_GAP / 2
    return Theme(number, name, name_at, outline), reach


def _free_place(reach: Floats, others: list[Floats], aim: Floats) -> Floats:
    """A shift near `aim` that leaves a straight line between a theme and each other one."""
    if not others:
        return aim
    backward = np.roll(reach, len(reach) // 2)
    beyond_all = np.max(others) + reach.max() + np.hypot(*aim)
    places = aim + _SPIRAL * 1.1 * beyond_all / np.sqrt(_PLACES)
    along = places @ _DIRECTIONS.T
    x, y = places.T.copy()
    is_free = np.ones(len(places), dtype=bool)
    for other in others:
        needed = other + backward
        right, down, left, up = needed[_SIDES]
        near = np.flatnonzero(is_free & (x < right) & (y < down) & (x > -left) & (y > -up))
        is_free[near] = (along[near] >= needed).any(axis=1)
    places, along = places[is_free], along[is_free]
    # A figure is scaled to fit a page, so its longer side decides how large the labels print.
    frames = np.maximum(along[:, _SIDES] + reach[_SIDES], np.max(others, axis=0)[_SIDES])
    width, height = (frames[:, :2] + frames[:, 2:]).T
    costs = np.maximum(width, height) + (width + height) / 4 + _PULL * np.hypot(*(places - aim).T)
    shift: Floats = places[costs.argmin()]
    return shift
