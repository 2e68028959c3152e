"""Every figure, as `genenet.plot`. Each draws on the given matplotlib Axes, or on new ones."""

from genenet.report.figures.accuracy_plots import (
    calibration,
    ppv_and_f,
    ppv_by_calls,
    precision_recall,
    recovery,
)
from genenet.report.figures.axes import save
from genenet.report.figures.map_plot import community_map
from genenet.report.figures.network_plot import network
from genenet.report.figures.scorer_plots import intervals, plane, response
from genenet.report.figures.set_plots import dot_plot, list_scores, running_sum
from genenet.report.figures.shape_plots import (
    community_sizes,
    degrees,
    scores,
    term_sizes,
    terms_per_gene,
)

__all__ = [
    "calibration",
    "community_map",
    "community_sizes",
    "degrees",
    "dot_plot",
    "intervals",
    "list_scores",
    "network",
    "plane",
    "ppv_and_f",
    "ppv_by_calls",
    "precision_recall",
    "recovery",
    "response",
    "running_sum",
    "save",
    "scores",
    "term_sizes",
    "terms_per_gene",
]
