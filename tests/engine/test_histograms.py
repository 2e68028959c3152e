import numpy as np
import pytest
from scipy.interpolate import BSpline

from genenet.engine import histograms
from genenet.engine.exact_sums import steps_for_products

SAMPLES = histograms.PANEL_SAMPLES + 77


def dense_weights(places, bins, order):
    """Genes by samples by bins, from SciPy's splines."""
    last_knot = bins - order + 1
    knots = np.clip(np.arange(bins + order) - order + 1, 0, last_knot).astype(float)
    scaled = np.nan_to_num(places).astype(float) * last_knot
    return BSpline(knots, np.eye(bins), order - 1)(scaled) * ~np.isnan(places)[:, :, None]


@pytest.mark.parametrize(("zeros", "missing"), [(0, 0), (0.9, 0), (0.5, 0.3)])
@pytest.mark.parametrize(("bins", "order"), [(10, 3), (2, 1), (2, 2), (6, 1), (7, 4), (9, 9)])
def test_histograms_equal_the_dense_product(bins, order, zeros, missing):
    random = np.random.default_rng(0)
    values = random.lognormal(size=(6, SAMPLES))
    values[random.random(values.shape) < zeros] = 0
    values[random.random(values.shape) < missing] = np.nan
    places = histograms.places_in_range(values).astype(np.float32)
    spline = histograms.Spline(bins, order, steps_for_products(SAMPLES))
    weights = dense_weights(places, bins, order)
    rounding = SAMPLES / spline.steps

    totals, squares = histograms.bin_totals(places, spline)
    np.testing.assert_allclose(totals, weights.sum(axis=1), atol=rounding)
    np.testing.assert_allclose(squares, (weights**2).sum(axis=1), atol=rounding)

    genes = np.arange(len(values))
    totals[:, 0] = np.isnan(values).sum(axis=1)
    (joint,) = histograms.slot_products(places, genes, genes[None], spline)
    histograms.to_histograms(joint, totals, totals.T.copy(), SAMPLES)
    np.testing.assert_allclose(joint, np.einsum("asi,bsj->aijb", weights, weights), atol=rounding)
    assert (joint >= 0).all()
    assert (joint == joint.T).all()  # to the last bit, whichever gene comes first
