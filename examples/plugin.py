"""Scorers of your own, in plain NumPy.

genenet project genes.tsv --scorer examples/plugin.py:excess -o network.graphml
genenet project genes.tsv --scorer examples/plugin.py:rare_terms:power=2 -o network.graphml
"""

import numpy as np


def excess(d, m, n, total):
    """A function of four arguments scores counts: here, deviations above the expected overlap."""
    expected = m * n / total
    return (d - expected) / np.sqrt(expected)


def rare_terms(k, ic, power=1.0):
    """A function of two weighs terms; a pair scores the sum over the terms that it shares."""
    return ic**power
