"""Figures of how count scorers behave."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.ticker import FuncFormatter

from genenet._utils.arrays import Floats
from genenet.errors import unknown
from genenet.evaluation.accuracy import BASELINE_WORDS, Evaluation
from genenet.evaluation.compare import Comparison
from genenet.graph.layout import COLOURS
from genenet.options.arguments import checks_kinds
from genenet.report.figures.accuracy_plots import FEWEST_PAIRS, curve_styles
from genenet.report.figures.axes import GREY, GUIDE_GREY, plain, styled
from genenet.report.figures.legends import legend_above, legend_label, naming
from genenet.scorers.base import CountScorer

_TITLES = {"d": "overlap d", "R": "expansion ratio R", "r": "size ratio r"}
_GREYS = LinearSegmentedColormap.from_list("greys", ["#E4E4E4", "#000000"])
_ISOLINE_STEPS = 150  # along each axis of the plane: enough for a line to look smooth
_BOUND_DECIMALS = 9  # so that one cell's end and the next one's start are the same number


def _scorer_colours(evaluation: Evaluation) -> dict[str, str]:
    """The colours that the scorers have in the figures of accuracy."""
    return {curve.scorer: style["color"] for curve, style in curve_styles(evaluation)}


@checks_kinds
def intervals(
    comparison: Comparison, ax: Axes | None = None, *, figure: str = "average_precision"
) -> Axes:
    """Draw one figure of every scorer with its 95% interval, best first. Baselines are grey.

    Parameters
    ----------
    comparison
        From `compare`.
    ax
        The axes to draw on; by default, new ones.
    figure
        A column of the metrics, such as `auroc` or `ppv_at_1000`.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> ax = gn.plot.intervals(gn.compare(toy.annotations, toy.reference))
    """
    table = comparison.standings(figure)
    ax = styled(ax, figure.replace("_", " "), "")
    rows = np.arange(len(table))
    colours = [GREY if name in BASELINE_WORDS else COLOURS[0] for name in table["scorer"]]
    ax.hlines(rows, table["low"], table["high"], colors=colours)
    ax.scatter(table[figure], rows, color=colours, s=20)
    ax.set_yticks(rows, [plain(name, 40) for name in table["scorer"]])
    ax.set(xlim=(0, None), ylim=(len(table) - 0.5, -0.5))
    return ax


@checks_kinds
def plane(comparison: Comparison, ax: Axes | None = None, *, calls: int | None = None) -> Axes:
    """Draw PPV over the d-R plane, with each count scorer's isoline for sets of equal size.

    A scorer calls the pairs below its line.

    Parameters
    ----------
    comparison
        From `compare`.
    ax
        The axes to draw on; by default, new ones.
    calls
        The number of best pairs that each line encloses; by default, that of the true pairs.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> comparison = gn.compare(toy.annotations, toy.reference, ["jaccard", "oscal"])
    >>> ax = gn.plot.plane(comparison)
    """
    ax = styled(ax, _TITLES["d"], _TITLES["R"], log_x=True, log_y=True)
    cells = comparison.plane
    if not len(cells):
        return ax
    overlap_bounds = np.unique(cells[["d_from", "d_below"]].round(_BOUND_DECIMALS))
    ratio_bounds = np.unique(cells[["R_from", "R_below"]].round(_BOUND_DECIMALS))
    _draw_cells(ax, cells, overlap_bounds, ratio_bounds, comparison.evaluation)
    drawn = _draw_isolines(ax, comparison, overlap_bounds[-1], ratio_bounds[-1], calls)
    without_line = [scorer.label for scorer in comparison.scorers if scorer.label not in drawn]
    legend_above(ax, naming("No line is drawn for", without_line))
    return ax


def _draw_cells(
    ax: Axes,
    cells: pd.DataFrame,
    overlap_bounds: Floats,
    ratio_bounds: Floats,
    evaluation: Evaluation,
) -> None:
    shown = cells[cells["pairs"] >= min(FEWEST_PAIRS, evaluation.pairs // 1000)]
    palest_ppv = min(evaluation.base_rate / 2, 0.1)  # a logarithmic scale has no place for 0
    rows = np.searchsorted(ratio_bounds, shown["R_from"].round(_BOUND_DECIMALS))
    columns = np.searchsorted(overlap_bounds, shown["d_from"])
    ppv = np.full((len(ratio_bounds) - 1, len(overlap_bounds) - 1), np.nan)
    ppv[rows, columns] = np.maximum(shown["ppv"], palest_ppv)
    mesh = ax.pcolormesh(
        overlap_bounds,
        ratio_bounds,
        np.ma.masked_invalid(ppv),
        norm=LogNorm(palest_ppv, 1),
        cmap=_GREYS,
        rasterized=True,
    )
    as_decimals = FuncFormatter(lambda value, _: f"{value:g}")
    bar = ax.figure.colorbar(mesh, ax=ax, label="PPV", format=as_decimals)
    bar.minorticks_off()


def _draw_isolines(
    ax: Axes,
    comparison: Comparison,
    largest_overlap: float,
    largest_ratio: float,
    calls: int | None,
) -> list[str]:
    """Returns the labels of the scorers that got a line."""
    drawn = []
    # A formula may assume whole counts, so the isolines run through whole overlaps and sizes.
    overlaps = np.unique(np.geomspace(1, largest_overlap, _ISOLINE_STEPS).round())
    d, ratios = np.meshgrid(overlaps, np.geomspace(1, largest_ratio, _ISOLINE_STEPS))
    sizes = np.round(d * ratios)
    possible = 2 * sizes - d <= comparison.background  # both sets fit into the background
    colours = _scorer_colours(comparison.evaluation)
    for scorer in comparison.scorers:
        if not isinstance(scorer, CountScorer) or scorer.label not in colours:
            continue
        curve = comparison.evaluation[scorer.label]
        enough_calls = int(np.searchsorted(curve.calls, calls or curve.positives))
        # The curve's last point calls every pair, and has no line to draw.
        level = curve.cutoffs[min(enough_calls, len(curve.calls) - 2)]
        scores = scorer.score(d[possible], sizes[possible], sizes[possible], comparison.background)
        if not scores.min() < level < scores.max():
            continue
        surface = np.full(d.shape, np.nan)
        surface[possible] = scores
        colour = colours[scorer.label]
        ax.contour(d, sizes / d, surface, [level], colors=colour)
        # A contour has no entry in the legend; an empty line stands for it.
        ax.plot([], [], color=colour, label=f"{legend_label(scorer.label)} = {level:.3g}")
        drawn.append(scorer.label)
    return drawn


@checks_kinds
def response(comparison: Comparison, varied: str = "d", ax: Axes | None = None) -> Axes:
    """Draw how each count scorer responds to one quantity, as a share of its largest score.

    Parameters
    ----------
    comparison
        From `compare`.
    varied
        `d` (the overlap), `R` (the expansion ratio) or `r` (the size ratio).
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
    >>> comparison = gn.compare(toy.annotations, toy.reference, ["jaccard", "oscal"])
    >>> ax = gn.plot.response(comparison, "R")
    """
    if varied not in _TITLES:
        raise unknown("quantity", varied, _TITLES)
    ax = styled(ax, _TITLES[varied], "relative score", log_x=True)
    table = comparison.response
    colours = _scorer_colours(comparison.evaluation)
    uncoloured = []
    for scorer, rows in table[table["varied"] == varied].groupby("scorer", sort=False):
        relative = rows["score"] / (rows["score"].max() or 1)
        if scorer in colours:
            ax.plot(rows[varied], relative, label=legend_label(scorer), color=colours[scorer])
        else:
            ax.plot(rows[varied], relative, color=GUIDE_GREY, lw=1, zorder=1)
            uncoloured.append(scorer)
    ax.set_ylim(0, 1.05)
    legend_above(ax, naming("In grey", uncoloured))
    return ax
