"""Figures of accuracy against a reference."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from genenet._utils.arrays import Ints
from genenet.evaluation.accuracy import Evaluation
from genenet.evaluation.curve import Curve
from genenet.graph.layout import COLOURS
from genenet.options.arguments import checks_kinds
from genenet.report.figures.axes import GREY, GUIDE_GREY, WIDE_RANGE, styled
from genenet.report.figures.legends import legend_above, legend_label, naming

FEWEST_PAIRS = 20
"""A PPV from fewer pairs is noise, and is not drawn unless the data are small."""

_BASELINE_DASHES = {"degree": "--", "reference-degree": ":"}
_MOST_CURVES = 9  # more colours cannot be told apart
_MOST_MARKERS = 30  # so few cutoffs are shown as points, since nothing lies between them
_MANY_POSITIVES = 500  # with more, the best pairs are a sliver of a linear axis of recall
_NETWORK_COLOUR = "#D55E00"
_POINTS_PER_LINE = 200


def _points(curve: Curve) -> Ints:
    """A few hundred points, evenly spread on both a linear and a logarithmic axis of calls."""
    scored = len(curve.calls) - 1  # the last point calls every pair
    logarithmic = np.geomspace(1, max(scored, 1), _POINTS_PER_LINE) - 1
    linear = np.linspace(0, scored - 1, 150)
    points = np.unique(np.append(logarithmic, linear).astype(int))[:scored]
    fewest_calls = min(FEWEST_PAIRS, curve.pairs // 1000 + 1)
    return np.asarray(points[curve.calls[points] >= fewest_calls])


def _drawn_and_left_out(evaluation: Evaluation) -> tuple[list[Curve], list[Curve]]:
    """The first scorer and the best others, in the order given; and the rest, best first."""
    scorers = [curve for curve in evaluation.curves if curve.scorer not in _BASELINE_DASHES]
    others = sorted(scorers[1:], key=lambda curve: -curve.average_precision)
    left_out = others[_MOST_CURVES - 1 :]
    return [curve for curve in scorers if curve not in left_out], left_out


def _left_out_note(evaluation: Evaluation) -> str:
    drawn, left_out = _drawn_and_left_out(evaluation)
    share = f"{len(left_out)} of {len(drawn) + len(left_out)} scores"
    reason = f"Not drawn, for their lower average precision ({share})"
    return naming(reason, [curve.scorer for curve in left_out])


def curve_styles(evaluation: Evaluation) -> Iterator[tuple[Curve, dict[str, Any]]]:
    """The curves to draw, and how: the first scorer and the best others, then the baselines."""
    drawn, left_out = _drawn_and_left_out(evaluation)
    for place, curve in enumerate(drawn):
        label = legend_label(curve.scorer)
        yield curve, {"color": COLOURS[place], "label": label, "zorder": 20 - place}
    for curve in evaluation.curves[len(drawn) + len(left_out) :]:
        dashes = _BASELINE_DASHES[curve.scorer]
        yield curve, {"color": GREY, "linestyle": dashes, "label": curve.scorer, "lw": 1.2}


def _add_chance_and_legend(ax: Axes, evaluation: Evaluation) -> None:
    ax.axhline(evaluation.base_rate, color=GUIDE_GREY, lw=1, label="chance", zorder=0)
    ax.set_ylim(0, None)
    legend_above(ax, _left_out_note(evaluation))


@checks_kinds
def ppv_and_f(
    evaluation: Evaluation, ax: Axes | None = None, *, cut: float | None = None, label: str = "cut"
) -> Axes:
    """Draw the first scorer's PPV and F against the cutoff.

    Parameters
    ----------
    evaluation
        From `evaluate`, or the `evaluation` of a result.
    ax
        The axes to draw on; by default, new ones.
    cut
        A cutoff to mark with a line.
    label
        The name of that line.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> evaluation = gn.evaluate(gn.project(toy.annotations), toy.reference)
    >>> ax = gn.plot.ppv_and_f(evaluation)
    """
    curve = evaluation.curves[0]
    points = _points(curve)
    cutoffs = curve.cutoffs[points]
    wide = len(cutoffs) > 0 and bool(cutoffs.max() > WIDE_RANGE * np.median(cutoffs))
    ax = styled(ax, f"cutoff on {curve.scorer}", "PPV or F", log_x=wide)
    marker = "." if len(cutoffs) < _MOST_MARKERS else None
    ax.plot(cutoffs, curve.ppv[points], color=COLOURS[0], label="PPV", marker=marker)
    ax.plot(cutoffs, curve.f[points], color=COLOURS[1], label="F", marker=marker)
    ax.axhline(curve.base_rate, color=GUIDE_GREY, lw=1, label="PPV of chance", zorder=0)
    if cut is not None:
        ax.axvline(cut, color="black", lw=1, linestyle="--", label=f"{label} ({cut:.3g})")
    if wide:
        # A few tiny scores would stretch the axis, but the cut must stay in view.
        lowest = max(cutoffs.min(), np.median(cutoffs) / WIDE_RANGE)
        ax.set_xlim(min(lowest, cut or np.inf), None)
    ax.set_ylim(0, None)
    legend_above(ax)
    return ax


@checks_kinds
def precision_recall(evaluation: Evaluation, ax: Axes | None = None) -> Axes:
    """Draw each curve's PPV against its recall, and the network's own point if there is one.

    Parameters
    ----------
    evaluation
        From `evaluate`, or the `evaluation` of a result.
    ax
        The axes to draw on; by default, new ones.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> evaluation = gn.evaluate(gn.project(toy.annotations), toy.reference)
    >>> ax = gn.plot.precision_recall(evaluation)
    """
    ax = styled(ax, "recall", "PPV (precision)", log_x=evaluation.positives > _MANY_POSITIVES)
    for curve, style in curve_styles(evaluation):
        points = np.append(_points(curve), len(curve.calls) - 1)
        ax.plot(curve.recall[points], curve.ppv[points], drawstyle="steps-pre", **style)
    network = evaluation.network
    if network and network.true_positives:
        ax.plot(
            network.recall,
            network.ppv,
            "D",
            color=_NETWORK_COLOUR,
            label="this network",
            zorder=25,
            clip_on=False,
        )
    _add_chance_and_legend(ax, evaluation)
    return ax


@checks_kinds
def ppv_by_calls(evaluation: Evaluation, ax: Axes | None = None) -> Axes:
    """Draw PPV against the number of best pairs called, which puts all scorers on one axis.

    Parameters
    ----------
    evaluation
        From `evaluate`, or the `evaluation` of a result.
    ax
        The axes to draw on; by default, new ones.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> evaluation = gn.evaluate(gn.project(toy.annotations), toy.reference)
    >>> ax = gn.plot.ppv_by_calls(evaluation)
    """
    ax = styled(ax, "best pairs called", "PPV", log_x=True)
    fewest_calls = min(50, evaluation.pairs // 1000 + 1)  # below this, PPV only jumps about
    calls = np.geomspace(fewest_calls, evaluation.pairs, _POINTS_PER_LINE)
    for curve, style in curve_styles(evaluation):
        ax.plot(calls, curve.found_in(calls) / calls, **style)
    _add_chance_and_legend(ax, evaluation)
    return ax


@checks_kinds
def recovery(evaluation: Evaluation, ax: Axes | None = None) -> Axes:
    """Draw the share of known links recovered against the number of predictions.

    Parameters
    ----------
    evaluation
        From `evaluate`, or the `evaluation` of a result.
    ax
        The axes to draw on; by default, new ones.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> evaluation = gn.evaluate(gn.project(toy.annotations), toy.reference)
    >>> ax = gn.plot.recovery(evaluation)
    """
    ax = styled(ax, "predictions", "known links recovered", log_x=True)
    calls = np.geomspace(1, evaluation.pairs, _POINTS_PER_LINE)
    for curve, style in curve_styles(evaluation):
        ax.plot(calls, curve.found_in(calls) / curve.positives, **style)
    ax.plot(calls, calls / evaluation.pairs, color=GUIDE_GREY, lw=1, label="chance")
    legend_above(ax, _left_out_note(evaluation))
    return ax


def calibration(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw the share of true pairs against the learned probability. The diagonal is ideal.

    Parameters
    ----------
    table
        The `calibration` of what `combine` returns.
    ax
        The axes to draw on; by default, new ones.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import genenet as gn
    >>> import pandas as pd
    >>> table = pd.DataFrame({"mean_score": [0.01, 0.1, 0.5], "ppv": [0.012, 0.09, 0.45]})
    >>> ax = gn.plot.calibration(table)
    """
    ax = styled(ax, "learned probability", "share in the reference", log_x=True, log_y=True)
    shown = table[(table["ppv"] > 0) & (table["mean_score"] > 0)]
    diagonal = [min(shown["mean_score"].min(), 0.01), 1]
    ax.plot(diagonal, diagonal, color=GUIDE_GREY, lw=1)
    ax.plot(shown["mean_score"], shown["ppv"], "o-", color=COLOURS[0])
    return ax
