"""The report: one HTML file that needs nothing else."""

from collections.abc import Callable
from functools import partial
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from jinja2 import Environment, StrictUndefined

from genenet.report import accuracy, explorer, shapes, wording
from genenet.report.axes import inline_svg
from genenet.report.contents import Contents

MOST_ROWS = 40
_TABLES = {
    "methods.tsv": "Methods compared",
    "agreement.tsv": "Agreement between partitions",
    "known.tsv": "Known sets recovered, beside random partitions of the same sizes",
    "sweep.tsv": "Resolution sweep",
    "random.tsv": "Modularity beside that of degree-preserving random networks",
    "stability.tsv": "Stability over seeds",
    "contributions.tsv": "What each source contributes: average precision when learning without it",
}


class Figure(NamedTuple):
    caption: str
    svg: str


def _asset(name: str) -> str:
    return files("genenet.report").joinpath("assets", name).read_text("utf-8")


def _figure(
    caption: str, draw: Callable[..., Any], *arguments: Any, small: bool = False, **options: Any
) -> Figure:
    size = (3.3, 2.3) if small else (5.0, 3.6)
    return Figure(caption, inline_svg(lambda ax: draw(*arguments, ax=ax, **options), *size))


def _accuracy(run: Contents) -> list[Figure]:
    if not (found := run.evaluation):
        return []
    figures = [
        _figure("Precision against recall. Higher is better.", accuracy.precision_recall, found)
    ]
    if compared := run.comparison:
        figures.insert(0, _figure("PPV at equal numbers of calls.", accuracy.ppv_by_calls, found))
        caption = (
            "PPV by overlap d and expansion ratio R = √(mn)/d. Each count scorer calls the pairs "
            "below its line, when it calls as many pairs as the reference has."
        )
        figures.append(_figure(caption, accuracy.plane, compared))
        return figures
    cut, label = None, "cut"
    if run.network and len(run.network):
        by_rank = run.network.parameters.get("top_k") and not run.network.parameters.get("cutoff")
        cut, label = (
            (np.median(run.network.weight), "median edge")
            if by_rank
            else (run.network.weight.min(), "cut")
        )
    caption = "PPV and F if all pairs above a cutoff were called."
    caption += " Each gene has its own cut here, so the median edge is marked." * (label != "cut")
    figures.insert(0, _figure(caption, accuracy.ppv_and_f, found, cut=cut, label=label))
    if run.combination and run.combination.calibration is not None:
        caption = "Calibration on held-out genes. On the grey line, a score is the true share."
        figures.append(_figure(caption, accuracy.calibration, run.combination.calibration))
    if run.kind == "profiles":
        figures.append(
            _figure(
                "Known links recovered. The degree baseline is volume alone.",
                accuracy.recovery,
                found,
            )
        )
    return figures


def _shapes(run: Contents) -> list[Figure]:
    small, figures = partial(_figure, small=True), []
    if run.comparison and len(run.comparison.response):
        figures += [
            small(f"Response to {varied}", accuracy.response, run.comparison, varied)
            for varied in "dRr"
        ]
    if made := run.annotations:
        figures += [
            small("Term size", shapes.term_sizes, made),
            small("Terms per gene", shapes.terms_per_gene, made),
        ]
    if run.network and len(run.network):
        figures += [
            small("Edge scores", shapes.scores, run.network),
            small("Degree", shapes.degrees, run.network),
        ]
    if (found := run.communities) and found.count():
        figures.append(small("Community size", shapes.community_sizes, found))
        if found.count("module") != found.count():
            figures.append(small("Module size", shapes.community_sizes, found, level="module"))
    return figures


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) and not isinstance(value, bool) else str(value)


def _table(title: str, table: pd.DataFrame) -> dict[str, Any]:
    shown = table.head(MOST_ROWS)
    return {
        "title": title
        + (f" (the first {MOST_ROWS} of {len(table):,} rows)" if len(table) > MOST_ROWS else ""),
        "columns": [str(name).replace("_", " ") for name in shown],
        "numeric": [pd.api.types.is_numeric_dtype(column) for _, column in shown.items()],
        "rows": [list(map(_cell, row)) for row in shown.to_dict("split")["data"]],
    }


def render(run: Contents) -> str:
    """The page. Its network, if any, must have positions."""
    data, scripts, metrics = None, [], None
    if run.network and run.communities:
        data, scripts = (
            explorer.network_data(run.network, run.communities),
            ["map.js", "explorer.js"],
        )
    elif run.ranking:
        data, scripts = explorer.lists_data(run.ranking), ["lists.js"]
    if run.evaluation:
        table = (run.comparison or run.evaluation).metrics.drop(
            columns=["pairs", "positives", "base_rate"]
        )
        metrics = _table(
            "All pairs. The degree rows are baselines; reference-degree uses the answers.", table
        )
    template = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True
    ).from_string(_asset("page.html"))
    return template.render(
        run=run,
        words=wording,
        accuracy=_accuracy(run),
        shapes=_shapes(run),
        metrics=metrics,
        tables=[
            _table(title, run.tables[name]) for name, title in _TABLES.items() if name in run.tables
        ],
        data=data and explorer.packed(data),
        style=_asset("page.css"),
        script="\n".join(map(_asset, ["common.js", *scripts])),
    )
