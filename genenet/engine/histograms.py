"""Joint histograms of pairs of genes, from B-spline bin weights (Daub et al. 2004).

A value is shared among `order` neighbouring bins, with weights that add up to 1. A pair's histogram
is the sum over samples of the products of the two genes' weights. As a dense matrix product, that
is bins x bins multiplications for each sample. Two facts save most of them:

- A value has weight in only `order` bins, so it adds to only so many rows of the histogram.
- The lowest bin need not be counted, for it holds what the other bins leave. A gene's lowest value
  lies wholly in that bin, and so costs nothing. In single-cell data, most values are such zeros.

While counting, the place of the lowest bin, slot 0, holds the missing values instead. A sample's
weight in the lowest bin is then 1 less its weights in all slots, whether it is missing or not.
Multiplied out, with P the sums of products of two genes' slots, and A and B their totals by slot,

    joint[i, j] = P[i, j]                       for i, j > 0
    joint[i, 0] = A[i] - sum of P[i, :]
    joint[0, j] = B[j] - sum of P[:, j]
    joint[0, 0] = samples - sum of A - sum of B + sum of P.

Weights are rounded so that all of these sums are exact (see `exact_sums.py`).
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite.ir import FunctionType
from numba.extending import intrinsic

from genenet._utils.arrays import Floats, Ints
from genenet._utils.compiled import inline, kernel
from genenet.engine.exact_sums import Singles

PANEL_GENES = 16  # the weights of so many genes lie side by side, for vector instructions
PANEL_SAMPLES = 1024  # with so many samples, a panel stays in the processor's cache
# One sweep over a panel adds 4 samples to 3 slots. Their 12 weights fit the processor's registers.
BUNDLE, SWEPT_SLOTS = 4, 3
LINE_FLOATS = 8  # in a line of the cache


class Spline(NamedTuple):
    """How values are shared among bins."""

    bins: int
    order: int
    steps: float
    """Weights are whole multiples of 1 / steps."""


def places_in_range(values: Floats) -> Floats:
    """Each value's place between its gene's lowest, 0, and highest, 1."""
    low = np.nanmin(values, axis=1, keepdims=True)
    high = np.nanmax(values, axis=1, keepdims=True)
    return np.asarray((values - low) / (high - low))


@kernel
def _bin_weights(places: Singles, spline: Spline) -> tuple[Ints, Floats]:
    """The first bin of each place, and its weights from that bin on, as `order` by places.

    This is de Boor's recursion, on knots at 0, 1, 2, ... with the outer two repeated.
    """
    bins, order, steps = spline
    count = len(places)
    last_knot = float(bins - order + 1)
    scaled = places.astype(np.float64) * last_knot
    knot_below = np.minimum(np.floor(scaled), last_knot - 1)
    weights = np.zeros((order, count))
    weights[0] = 1.0
    for degree in range(1, order):
        for step in range(degree - 1, -1, -1):
            own, following = weights[step], weights[step + 1]
            for at in range(count):
                left = np.fmax(knot_below[at] + (step + 1 - degree), 0.0)
                right = np.fmin(knot_below[at] + (step + 1), last_knot)
                passed_on = own[at] * (scaled[at] - left) / (right - left)
                following[at] += passed_on
                own[at] -= passed_on

    # Rounding the running total keeps each weight at 0 or more, and their sum at exactly 1.
    total = np.zeros(count)
    for step in range(order):
        own = weights[step]
        for at in range(count):
            before = np.rint(total[at] * steps)
            total[at] += max(own[at], 0.0)
            own[at] = (np.rint(total[at] * steps) - before) / steps
    return knot_below.astype(np.int64), weights


@kernel
def bin_totals(places: Singles, spline: Spline) -> tuple[Floats, Floats]:
    """Genes by bins: the sums of the weights, and of their squares."""
    totals = np.zeros((len(places), spline.bins))
    squares = np.zeros((len(places), spline.bins))
    for gene in range(len(places)):
        own = places[gene]
        totals[gene, 0] = squares[gene, 0] = (own == 0).sum()
        first_bins, weights = _bin_weights(own[own > 0], spline)
        for at, first_bin in enumerate(first_bins):
            for step in range(spline.order):
                totals[gene, first_bin + step] += weights[step, at]
                squares[gene, first_bin + step] += weights[step, at] ** 2
    return totals, squares


@kernel
def _slot_weights(places: Singles, spline: Spline) -> tuple[Ints, Ints, Floats]:
    """The samples that have weight in any slot, the first slot of each, and its weights."""
    samples = np.empty(len(places), np.int64)
    count = 0
    for sample in range(len(places)):
        samples[count] = sample
        count += places[sample] != 0
    counted = np.empty(count, np.float32)
    for at in range(count):
        place = places[samples[at]]
        counted[at] = 0 if np.isnan(place) else place  # 0 puts all of the weight in slot 0
    first_slots, weights = _bin_weights(counted, spline)
    for at in range(count):
        is_in_lowest_bin = (first_slots[at] == 0) & (counted[at] > 0)
        weights[0, at] *= not is_in_lowest_bin
    return samples[:count], first_slots, weights


@kernel
def _bundles(places: Singles, spline: Spline) -> tuple[Ints, Ints, Floats]:
    """As `_slot_weights`, in bundles of samples with one first slot. Weights of 0 fill them up."""
    samples, first_slots, weights = _slot_weights(places, spline)
    sweeps = (spline.order + SWEPT_SLOTS - 1) // SWEPT_SLOTS
    most = len(samples) // BUNDLE + spline.bins
    bundle_samples = np.zeros((most, BUNDLE), np.int64)
    bundle_slots = np.zeros(most, np.int64)
    bundle_weights = np.zeros((most, sweeps * SWEPT_SLOTS, BUNDLE))
    open_bundle = np.zeros(spline.bins, np.int64)
    seen = np.zeros(spline.bins, np.int64)
    count = 0
    for at, slot in enumerate(first_slots):
        member = seen[slot] % BUNDLE
        seen[slot] += 1
        if member == 0:
            open_bundle[slot] = count
            bundle_slots[count] = slot
            count += 1
        bundle_samples[open_bundle[slot], member] = samples[at]
        for step in range(spline.order):
            bundle_weights[open_bundle[slot], step, member] = weights[step, at]
    return bundle_samples[:count], bundle_slots[:count], bundle_weights[:count]


@kernel
def _fill_panel(panel: Floats, places: Singles, genes: Ints, start: int, spline: Spline) -> None:
    """Write the genes' weights, from sample `start` on, as samples by slots by genes."""
    panel[:] = 0.0
    for column, gene in enumerate(genes):
        own = places[gene, start : start + len(panel)]
        samples, first_slots, weights = _slot_weights(own, spline)
        for at, sample in enumerate(samples):
            for step in range(spline.order):
                panel[sample, first_slots[at] + step, column] = weights[step, at]


def _fused(context: Any, a: Any, b: Any, c: Any) -> tuple[Any, Any]:
    """a * b + c, in one instruction if the processor has it. Exact sums are the same anyway."""

    def generate(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        double = arguments[0].type
        fused = builder.module.declare_intrinsic(
            "llvm.fmuladd", [double], FunctionType(double, [double] * 3)
        )
        return builder.call(fused, arguments)

    return numba.float64(numba.float64, numba.float64, numba.float64), generate


_multiply_add: Callable[[float, float, float], float] = intrinsic(_fused)
Four = tuple[float, float, float, float]


@inline
def _plus_products(total: float, first: Four, second: Four) -> float:
    for member in range(BUNDLE):
        total = _multiply_add(first[member], second[member], total)
    return total


@inline
def _four(row: Floats) -> Four:
    """A tuple stays in registers, where an array would be read again and again."""
    return row[0], row[1], row[2], row[3]


@kernel
def _add_bundles(
    products: Floats, panel: Floats, samples: Ints, first_slots: Ints, weights: Floats
) -> None:
    """Add one gene's bundles, times the panel's rows for their samples, to its slots' rows."""
    last_slot = len(products) - 1
    for step in range(0, weights.shape[1], SWEPT_SLOTS):
        for bundle in range(len(samples)):
            a, b = panel[samples[bundle, 0]], panel[samples[bundle, 1]]
            c, d = panel[samples[bundle, 2]], panel[samples[bundle, 3]]
            low_weights = _four(weights[bundle, step])
            middle_weights = _four(weights[bundle, step + 1])
            high_weights = _four(weights[bundle, step + 2])
            # Past the last slot the weights are 0, so any row will do.
            slot = first_slots[bundle] + step
            low = products[slot]
            middle = products[min(slot + 1, last_slot)]
            high = products[min(slot + 2, last_slot)]
            for cell in range(len(a)):
                theirs = a[cell], b[cell], c[cell], d[cell]
                low[cell] = _plus_products(low[cell], low_weights, theirs)
                middle[cell] = _plus_products(middle[cell], middle_weights, theirs)
                high[cell] = _plus_products(high[cell], high_weights, theirs)


@kernel
def _aligned_zeros(size: int) -> Floats:
    """Zeros that start at a line of the cache, so that no vector is read from two lines."""
    spare = np.zeros(size + LINE_FLOATS)
    floats_into_line = np.int64(spare.ctypes.data) // spare.itemsize % LINE_FLOATS
    return spare[LINE_FLOATS - floats_into_line :][:size]


@kernel
def slot_products(places: Singles, rows: Ints, panels: Ints, spline: Spline) -> Floats:
    """P for each gene of `rows` with each of `panels`, which has a row of genes for each panel.

    The result is shaped (panels, rows, row's slots, column's slots, genes of a panel).
    """
    bins, width = spline.bins, panels.shape[1]
    samples = places.shape[1]
    cells = bins * width
    products = _aligned_zeros(len(panels) * len(rows) * bins * cells)
    products = products.reshape(len(panels), len(rows), bins, cells)
    panel_samples = min(samples, PANEL_SAMPLES)
    panel = _aligned_zeros(panel_samples * cells).reshape(panel_samples, cells)
    for start in range(0, samples, panel_samples):
        bundles = [_bundles(places[gene, start : start + panel_samples], spline) for gene in rows]
        for at, genes in enumerate(panels):
            _fill_panel(panel.reshape(panel_samples, bins, width), places, genes, start, spline)
            for row in range(len(rows)):
                _add_bundles(products[at, row], panel, *bundles[row])
    return products.reshape(len(panels), len(rows), bins, bins, width)


@kernel
def to_histograms(
    products: Floats, row_totals: Floats, column_totals: Floats, samples: int
) -> None:
    """Turn one panel's P into joint histograms, in place, by the formulas above.

    The totals are A, as rows by slots, and B, as slots by the genes of the panel.
    """
    rows, bins, _, width = products.shape
    for row in range(rows):
        joint = products[row]
        # First the lowest bin of the column's gene, for every slot of the row's gene.
        for slot in range(bins):
            _take_rest(joint[slot])
            for gene in range(width):
                joint[slot, 0, gene] += row_totals[row, slot]
        # Then the lowest bin of the row's gene, as what those slots leave of the other's bins.
        _take_rest(joint.reshape(bins, bins * width))
        for gene in range(width):
            joint[0, 0, gene] += samples - column_totals[0, gene]
        for slot in range(1, bins):
            for gene in range(width):
                joint[0, slot, gene] += column_totals[slot, gene]
                joint[0, 0, gene] -= column_totals[slot, gene]


@inline
def _take_rest(table: Floats) -> None:
    """Replace the first row by minus the sum of all rows."""
    for cell in range(table.shape[1]):
        table[0, cell] = -table[0, cell]
    for row in range(1, len(table)):
        for cell in range(table.shape[1]):
            table[0, cell] -= table[row, cell]
