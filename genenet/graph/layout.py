"""Positions that keep communities together. A large network is discs within discs."""

import numpy as np
import pandas as pd
from scipy import sparse

from genenet._utils.arrays import Floats, Ints, compact, positions
from genenet._utils.compiled import kernel
from genenet.community.cluster import cluster
from genenet.community.communities import by_size, level_columns
from genenet.data.network import Network
from genenet.graph.overview import half_boxes, is_overview, overview_points
from genenet.graph.small_layout import NODE_SIZE as NODE_SIZE
from genenet.graph.small_layout import is_small, small_layout
from genenet.options.declaration import declared
from genenet.options.steps import SEED

# Okabe and Ito's colours less yellow, then Paul Tol's muted ones: both suit colour-blind readers.
COLOURS = (
    "#0072B2 #E69F00 #009E73 #CC79A7 #56B4E9 #D55E00 #332288 "
    "#44AA99 #999933 #882255 #88CCEE #117733 #DDCC77 #AA4499 #CC6677"
).split()
_PLACED_WITH_CARE = 400  # the smaller discs of a group go on rings round these
_PULL = 0.3  # how far from the centre toward its partners a disc aims; more makes groups lopsided
_RING_SPACING = 1.05  # the arc that a disc takes on a ring is a little more than its width
_RING_IS_FULL = 7.0  # an angle past a full turn, so that the next disc starts a new ring
# The gap round a group, which sets it off from others: a share of its radius, and of a node's.
_MARGIN_OF_GROUP = 0.04
_MARGIN_OF_NODE = 0.2
_CENTRING_STEPS = 60  # the error of the centre falls with each step
_TOUCHING = 1e-6  # discs that overlap by less than this, through rounding, only touch
_NO_DISTANCE = 1e-9  # stands in for 0 in a division


def community_colours(numbers: Ints) -> list[str]:
    return [COLOURS[(number - 1) % len(COLOURS)] for number in numbers.tolist()]


def levels_of(network: Network, seed: int = 0) -> pd.DataFrame:
    """The nodes' columns if they hold communities, or else those of a new clustering."""
    data = network.node_data
    if "community" in data and not data["community"].is_unique:
        return data
    return cluster(network, seed=seed).label(network).node_data


def placed(network: Network, points: Floats) -> Network:
    """The network with these positions as the node columns `x` and `y`."""
    x, y = points.round(1).T
    return network.with_node_data(x=x, y=y)


@declared((SEED,))
def with_layout(network: Network, *, seed: int = 0) -> Network:
    """Place the nodes so that communities stay together and nothing overlaps.

    Up to 600 nodes are force-directed within their communities, with room for their labels.

    Parameters
    ----------
    network
        A network. The layout follows the levels on its nodes, as `Communities.label` puts them,
        or else it is clustered first.

    Returns
    -------
    The network with the node columns `x` and `y`. If it has them already, they stay.

    Examples
    --------
    >>> import genenet as gn
    >>> network = gn.toy_data().reference
    >>> gn.with_layout(network).node_data.columns.tolist()
    ['x', 'y']
    """
    data = network.node_data
    if "x" in data and "y" in data and data[["x", "y"]].notna().all(axis=None):
        return network
    if is_overview(network) and is_small(network):
        return placed(network, overview_points(network))
    data = levels_of(network, seed)
    if is_small(network):
        return placed(network, small_layout(network, data).points)
    size = len(network.nodes)
    alone = network.degree_array == 0
    points = np.zeros((size, 2))
    radii = np.hypot(*half_boxes(network).T) if is_overview(network) else np.full(size, NODE_SIZE)
    member: Ints = np.arange(size)  # each node's disc at the current level
    levels = [np.where(alone, 0, by_size(data[name].fillna(-1))) for name in level_columns(data)]
    nested: list[Ints] = [np.zeros(size, dtype=np.int64)]
    for labels in levels:  # levels from another tool need not nest
        nested.append(by_size(nested[-1] << 32 | labels))
    # From the finest level up: pack the discs of each group, which then becomes one disc.
    for labels in reversed(nested if size else []):
        labels, _ = compact(labels, labels.max() + 1)
        parent = np.zeros(len(radii), dtype=np.int64)
        parent[member] = labels
        offsets, radii = _pack_level(radii, parent, member[network.source], member[network.target])
        points = points + offsets[member]
        member = labels
    return placed(network, points)


def _pack_level(radii: Floats, parent: Ints, first: Ints, second: Ints) -> tuple[Floats, Floats]:
    """Each disc's place within its parent, and the radius of each parent."""
    inside = (first != second) & (parent[first] == parent[second])
    discs = np.append(first[inside], second[inside])
    partners = np.append(second[inside], first[inside])
    # Within a parent, large discs go first and so to the middle; of equals, the best linked.
    link_counts = np.bincount(discs, minlength=len(radii))
    order = np.lexsort((-link_counts, -radii, parent))
    place = positions(order, len(order))
    cells = (np.ones(len(discs)), (place[discs], place[partners]))
    links = sparse.csr_array(cells, (len(radii), len(radii)))
    starts = np.searchsorted(parent[order], np.arange(parent.max() + 2))
    link_starts = links.indptr.astype(np.int64)
    linked = links.indices.astype(np.int64)
    points, outer = _pack(radii[order], starts, link_starts, linked, links.data)
    return points[place], outer


@kernel
def _pack(
    radii: Floats, starts: Ints, link_starts: Ints, linked: Ints, strengths: Floats
) -> tuple[Floats, Floats]:
    """Pack each group's discs round 0. Returns their centres, and each group's radius."""
    points = np.zeros((len(radii), 2))
    outer = np.zeros(len(starts) - 1)
    for group in range(len(outer)):
        start, end = starts[group], starts[group + 1]
        careful = min(end, start + _PLACED_WITH_CARE)
        for disc in range(start + 1, careful):
            # Aim between the centre and the discs that it is linked to.
            x = y = total = 0.0
            for link in range(link_starts[disc], link_starts[disc + 1]):
                if linked[link] < disc:
                    x += strengths[link] * points[linked[link], 0]
                    y += strengths[link] * points[linked[link], 1]
                    total += strengths[link] / _PULL
            _settle(points, radii, start, disc, x / max(total, 1.0), y / max(total, 1.0))
        reach = _centre(points, radii, start, careful)
        angle = _RING_IS_FULL
        ring = edge = reach  # the radius of the current ring, and of its outer rim
        for disc in range(careful, end):
            if angle + 2 * _RING_SPACING * radii[disc] / ring > 2 * np.pi:
                angle = 0.0
                ring = edge + radii[disc]
                edge += 2 * radii[disc]
            angle += _RING_SPACING * radii[disc] / ring
            points[disc, 0], points[disc, 1] = ring * np.cos(angle), ring * np.sin(angle)
            angle += _RING_SPACING * radii[disc] / ring
        outer[group] = edge
        if end - start > 1:
            outer[group] += _MARGIN_OF_GROUP * edge + _MARGIN_OF_NODE * NODE_SIZE
    return points, outer


@kernel
def _settle(points: Floats, radii: Floats, start: int, disc: int, x: float, y: float) -> None:
    """Put a disc where it touches two earlier ones, or one, as near to (x, y) as is free."""
    best = np.inf
    radius = radii[disc]
    points[disc, 0], points[disc, 1] = points[start, 0] + radii[start] + radius, points[start, 1]
    for a in range(disc - 1, start, -1):
        to_a = radii[a] + radius
        if np.sqrt((points[a, 0] - x) ** 2 + (points[a, 1] - y) ** 2) - to_a > best:
            continue
        for b in range(start, a):
            dx = points[b, 0] - points[a, 0]
            dy = points[b, 1] - points[a, 1]
            to_b = radii[b] + radius
            square = dx * dx + dy * dy
            if square > (to_a + to_b) ** 2:
                continue
            # Where the circles of radius to_a and to_b cross, in units of the line from a to b.
            along = (to_a * to_a - to_b * to_b + square) / (2 * square)
            across = np.sqrt(max(to_a * to_a / square - along * along, 0.0))
            for side in (-across, across):
                px = points[a, 0] + along * dx - side * dy
                py = points[a, 1] + along * dy + side * dx
                distance = np.sqrt((px - x) ** 2 + (py - y) ** 2)
                other = start
                while distance < best and other < disc:
                    apart = (points[other, 0] - px) ** 2 + (points[other, 1] - py) ** 2
                    if apart < (radii[other] + radius - _TOUCHING) ** 2:
                        break
                    other += 1
                if other == disc:  # nearer than the best so far, and it overlaps no disc
                    best = distance
                    points[disc, 0], points[disc, 1] = px, py


@kernel
def _centre(points: Floats, radii: Floats, start: int, end: int) -> float:
    """Move discs so that a small circle round them is centred on 0, and return its radius."""
    x = y = reach = 0.0
    for step in range(1, _CENTRING_STEPS + 1):  # each moves less far toward the farthest rim
        reach = -1.0
        to_x = to_y = 0.0
        for disc in range(start, end):
            dx, dy = points[disc, 0] - x, points[disc, 1] - y
            distance = np.sqrt(dx * dx + dy * dy)
            if distance + radii[disc] > reach:
                reach = distance + radii[disc]
                to_x = dx * reach / max(distance, _NO_DISTANCE)
                to_y = dy * reach / max(distance, _NO_DISTANCE)
        if step < _CENTRING_STEPS:
            x, y = x + to_x / (step + 2), y + to_y / (step + 2)
    for disc in range(start, end):
        points[disc, 0], points[disc, 1] = points[disc, 0] - x, points[disc, 1] - y
    return reach
