"""-log10 P(X >= d) for the overlap X of two genes under the configuration model.

X is Poisson-binomial: term t is shared with a chance of its own. Working out that distribution for
each of a genome's 150,000 pairs of sizes would take hours. Three steps bring it to a second.

1. Genes with x and x' share term t with the odds x x' y^2 / (1 + (x + x') y). With s = x + x', that
   is c w_t, where c = x x' / s^2 and w_t = (s y)^2 / (1 + s y). So P(X = k) / P(X = k - 1) is
   c r_k(s), where r_k = e_k / e_(k-1), and e_k is the sum of all products of k of the w_t.
   The hard part, r_k, depends on the one number s.
2. r_k is worked out at a few values of s, and interpolated. Each w_t stays in one half-plane while
   the imaginary part of log s is below pi, and there e_k has no zero. So r_k is analytic in that
   strip, and a Chebyshev polynomial in log s converges geometrically, whatever the data.
3. The tail follows from the ratios alone (`_fill_tail`), so no probability is ever formed that
   could underflow.
"""

import math
from typing import NamedTuple

import numpy as np

from genenet._utils.arrays import Floats, Ints
from genenet._utils.compiled import inline, kernel
from genenet._utils.threads import run
from genenet.scorers.configuration_model import Layer

# Log s is cut into panels. On one of half-width 2, each node divides the error by
# (pi + sqrt(pi^2 + 2^2)) / 2 = 3.4, so that 20 nodes leave about 1e-11.
HALF_WIDTH = 2.0
NODE_COUNT = 20
NODES = HALF_WIDTH * np.cos(np.pi * (np.arange(NODE_COUNT) + 0.5) / NODE_COUNT)
NODE_WEIGHTS = 1 / (NODES[:, None] - NODES + np.eye(NODE_COUNT)).prod(axis=1)  # Lagrange's
GROWTH = 1.5  # r_k grows as s^1 to s^2; divided by s^1.5, it is nearly level across a panel
CERTAIN = 40.0  # log odds whose chance rounds to 1
LEAST_LOG_WEIGHT = -700.0  # keeps a w_t from rounding to 0
NEGLIGIBLE = 1e-13  # a share of the tail that is below the error of interpolation
LARGE = 1e100  # a product moves into its logarithm here, long before it could overflow
END = -1  # of a chain of triples


class OverlapTable(NamedTuple):
    """What the tails of one layer are read from. A gene's *kind* is the rank of its size."""

    sizes: Ints
    """Of each kind, without the sure terms."""
    log_x: Floats
    """Of each kind, and last of any gene in a higher layer."""
    centres: Floats
    """Of the panels, in log s."""
    ratios: Floats
    """r_k / (s / s at the centre)^GROWTH, by panel, node and k - 1; 0 where it is not needed."""


def overlap_table(layer: Layer, has_larger_genes: bool) -> OverlapTable:
    """Work out r_k at the nodes of all the panels that a pair of genes can fall into."""
    sizes = layer.gene_sizes - layer.sure_terms
    log_doubles = layer.log_x + math.log(2)  # log s of two genes of one size
    highest, lowest = log_doubles.max(), log_doubles.min()
    panel_count = int((highest - lowest) / (2 * HALF_WIDTH)) + 1
    centres = highest - HALF_WIDTH * (2 * np.arange(panel_count) + 1)
    # A gene of a higher layer carries every open term: it has an x that makes them all certain.
    log_x_above = max(-layer.log_y.min(), highest) + CERTAIN
    if has_larger_genes:
        centres = np.append(centres, log_x_above)

    def longest_tail(centre: float) -> int:
        # The smaller gene of a pair has x <= s / 2. The spare size allows for rounding.
        kind = min(int(np.searchsorted(log_doubles, centre + HALF_WIDTH)), len(sizes) - 1)
        return min(_last_overlap(sizes[kind], 1.0), len(layer.log_y))

    lengths = [longest_tail(centre) for centre in centres]
    ratios = np.zeros((len(centres), NODE_COUNT, max(lengths)))

    def fill(place: tuple[int, ...]) -> None:
        panel, node = place
        log_sy = centres[panel] + NODES[node] + layer.log_y
        log_weights = 2 * log_sy - np.logaddexp(0, log_sy) - GROWTH * NODES[node]
        weights = np.exp(np.maximum(log_weights, LEAST_LOG_WEIGHT))
        ratios[panel, node, : lengths[panel]] = _symmetric_ratios(weights, lengths[panel])

    run(fill, list(np.ndindex(len(centres), NODE_COUNT)))
    return OverlapTable(sizes, np.append(layer.log_x, log_x_above), centres, ratios)


@kernel
def _symmetric_ratios(weights: Floats, length: int) -> Floats:
    """r_1 to r_length, taking in one term at a time.

    A term turns e_k into e_k + w e_(k-1), and so r_k into (r_k + w) r_(k-1) / (r_(k-1) + w).
    Nothing is subtracted, so rounding errors stay small.
    """
    ratios = np.zeros(length)
    updated = np.zeros(length)
    for term, weight in enumerate(weights):
        updated[0] = ratios[0] + weight
        for k in range(min(term, length - 1)):
            updated[k + 1] = (ratios[k + 1] + weight) * (ratios[k] / (ratios[k] + weight))
        ratios, updated = updated, ratios
    return ratios


@kernel
def _last_overlap(size: int, ratio: float) -> int:
    """The k past which P(X = k) is negligible, where `ratio` is P(X = size + 1) / P(X = size).

    k P(X = k) / P(X = k - 1) never rises with k (Newton's inequalities), which bounds all further
    ratios. X has a mean of `size` at most, and so no higher mode: `ratio` is never above 1.
    """
    k = size + 1
    share = ratio
    while share > NEGLIGIBLE:
        k += 1
        share *= ratio * (size + 1) / k
    return k


@kernel
def overlap_tails(table: OverlapTable, d: Ints, smaller: Ints, larger: Ints) -> Floats:
    """The score of each overlap `d` of open terms, between genes of two kinds."""
    # Chain the triples of each pair of kinds, so that its distribution is worked out once.
    latest = np.full((len(table.log_x), len(table.log_x)), END, np.int32)
    previous = np.empty(len(d), np.int32)
    for at in range(len(d)):
        previous[at] = latest[larger[at], smaller[at]]
        latest[larger[at], smaller[at]] = at

    scores = np.empty(len(d))
    room = table.ratios.shape[2] + 1
    ratios, logs, excesses = np.empty(room), np.zeros(room), np.zeros(room)
    for first in range(len(d)):
        if previous[first] != END:
            continue
        chain = latest[larger[first], smaller[first]]
        largest_overlap = 0
        at = chain
        while at != END:
            largest_overlap = max(largest_overlap, d[at])
            at = previous[at]
        count = _fill_ratios(table, smaller[first], larger[first], ratios)
        _fill_tail(ratios[:count], largest_overlap, logs, excesses)
        at = chain
        while at != END:
            scores[at] = (logs[d[at]] + math.log1p(excesses[d[at]])) / math.log(10)
            at = previous[at]
    return scores


@inline
def _fill_ratios(table: OverlapTable, smaller: int, larger: int, ratios: Floats) -> int:
    """Write P(X = k) / P(X = k - 1) from k = 1 on, as far as it matters, and return how far.

    That depends on the two sizes alone, so a score is the same whichever others are asked for.
    """
    log_s = np.logaddexp(table.log_x[smaller], table.log_x[larger])
    panel = np.argmin(np.abs(table.centres - log_s))
    offset = log_s - table.centres[panel]
    log_c = table.log_x[smaller] + table.log_x[larger] - 2 * log_s
    weights = _lagrange_weights(offset, math.exp(log_c + GROWTH * offset))
    at_nodes = table.ratios[panel]

    size = table.sizes[smaller]
    ratio_past_size = 0.0
    for node in range(NODE_COUNT):
        ratio_past_size += weights[node] * at_nodes[node, size]
    count = min(_last_overlap(size, ratio_past_size), at_nodes.shape[1])
    for k in range(count):
        ratio = 0.0
        for node in range(NODE_COUNT):
            ratio += weights[node] * at_nodes[node, k]
        ratios[k] = ratio
    return int(count)


@inline
def _lagrange_weights(offset: float, factor: float) -> Floats:
    """What each node's value counts for at this offset from the centre, times a factor."""
    weights: Floats = factor * NODE_WEIGHTS
    from_left = from_right = 1.0
    for node in range(NODE_COUNT):
        weights[node] *= from_left
        from_left *= offset - NODES[node]
        weights[-1 - node] *= from_right
        from_right *= offset - NODES[-1 - node]
    return weights


@inline
def _fill_tail(ratios: Floats, largest_overlap: int, logs: Floats, excesses: Floats) -> None:
    """Write -ln P(X >= k) as `logs[k]` + ln(1 + `excesses[k]`). This spoils `ratios`.

    b_k = P(X >= k) / P(X = k - 1) is ratio_k (1 + b_(k+1)), and 1 / P(X >= k) is the product of
    1 + 1 / b up to k. Far below the mean, b overflows and 1 / b is rightly 0. The product is kept
    less 1, so that a p-value near 1 is accurate too.
    """
    b = 0.0
    for k in range(len(ratios) - 1, -1, -1):
        b = ratios[k] + ratios[k] * b
        ratios[k] = b
    log = excess = 0.0
    for k in range(largest_overlap):
        step = 1 / ratios[k]
        excess = excess * (1 + step) + step
        if excess > LARGE:
            log += math.log(excess)
            excess = 0.0
        logs[k + 1] = log
        excesses[k + 1] = excess
