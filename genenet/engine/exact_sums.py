"""Rounding that makes sums exact, and so independent of their order.

Floats that are all whole multiples of one step add without error while the sum stays below 2**53
steps. The result is then the same however BLAS orders the sum, in any tile and on any thread count.
"""

import numpy as np
import numpy.typing as npt

from genenet._utils.arrays import Floats

Singles = npt.NDArray[np.float32]

FRACTION_BITS = 52  # of a 64-bit float


def round_to_steps(values: Floats, steps: float) -> Floats:
    """Round to whole multiples of `1 / steps`, where `steps` is a power of two."""
    rounded: Floats = np.rint(values * steps) / steps
    return rounded


def steps_for_products(largest_sum: float) -> float:
    """The steps per unit with which sums of products of two values are exact, up to this size."""
    bits_of_product = FRACTION_BITS - np.log2(largest_sum)
    return float(2.0 ** np.floor(bits_of_product / 2))
