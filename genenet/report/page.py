"""The report: one HTML file that needs nothing else. It knows sections, and none in particular."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from genenet.report.explorer import packed
from genenet.report.figures.axes import inline_svg
from genenet.report.section import Figure, Section

MOST_ROWS = 40
LARGE_INCHES = (5.0, 3.6)
WIDE_INCHES = (8.0, 3.6)
SMALL_INCHES = (3.3, 2.3)


def render(
    title: str,
    sections: Sequence[Section],
    methods: str,
    repeat: str,
    spell: Callable[[str], str],
) -> str:
    """The page. `repeat` says how to repeat the run; `spell` words the options in a sentence."""
    assets = PackageLoader("genenet.report", "assets")
    environment = Environment(
        loader=assets, autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters["spell"] = spell

    def asset(name: str) -> str:
        return assets.get_source(environment, name)[0]

    blocks = [_block(section) for section in sections]
    widget = next((block["widget"] for block in blocks if block["widget"]), None)
    return environment.get_template("page.html").render(
        title=title,
        headline=[number for section in sections for number in section.headline()],
        findings=[sentence for section in sections for sentence in section.findings()],
        trust=[sentence for section in sections for sentence in section.trust()],
        blocks=[block for block in blocks if block["heading"]],
        small_figures=[figure for block in blocks for figure in block["small_figures"]],
        methods=methods,
        repeat=repeat,
        style="\n".join(map(asset, ["page.css", *(widget.styles if widget else ())])),
        data=widget and packed(widget.data),
        script=widget and "\n".join(map(asset, ["common.js", *widget.scripts])),
    )


def _block(section: Section) -> dict[str, Any]:
    """A section's own part of the page, as the template takes it."""
    figures = section.figures()
    return {
        "heading": section.heading(),
        "cards": section.cards(),
        "figures": _drawn(figure for figure in figures if not figure.small),
        "small_figures": _drawn(figure for figure in figures if figure.small),
        "tables": [_table(caption, table) for caption, table in section.shown_tables().items()],
        "widget": section.widget(),
    }


def _drawn(figures: Iterable[Figure]) -> list[dict[str, str]]:
    drawn = []
    for figure in figures:
        inches = SMALL_INCHES if figure.small else LARGE_INCHES
        if figure.wide:
            svg = inline_svg(figure.draw, *WIDE_INCHES, fit_margins=True)
        else:
            svg = inline_svg(figure.draw, *inches)
        drawn.append({"caption": figure.caption, "svg": svg, "kind": "wide" if figure.wide else ""})
    return drawn


def _table(caption: str, table: pd.DataFrame) -> dict[str, Any]:
    shown = table.head(MOST_ROWS)
    if len(table) > MOST_ROWS:
        caption += f" (the first {MOST_ROWS} of {len(table):,} rows)"
    return {
        "title": caption,
        "columns": [str(name).replace("_", " ") for name in shown],
        "numeric": [pd.api.types.is_numeric_dtype(column) for _, column in shown.items()],
        "rows": [list(map(_cell, row)) for row in shown.to_dict("split")["data"]],
    }


def _cell(value: Any) -> str:
    if isinstance(value, float):
        if np.isnan(value):
            return ""
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    is_count = isinstance(value, int) and not isinstance(value, bool)
    return f"{value:,}" if is_count else str(value)
