"""What all figures share: their look, and saving them."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from threading import Lock
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from genenet._utils.shortening import shortened
from genenet.errors import OptionError
from genenet.io.files import PathLike
from genenet.io.writing.atomic import write_file

GREY = "#666666"
GUIDE_GREY = "#BBBBBB"
"""For lines that are no data, such as that of chance."""

WIDE_RANGE = 30
"""Values that span a larger factor get a logarithmic axis."""

IMAGE_FORMATS = ("svg", "pdf", "png")

# The margins of a figure in a page, in inches.
_LEFT_MARGIN = 0.75
_BOTTOM_MARGIN = 0.55
_RIGHT_MARGIN = 0.2
_COLOUR_BAR_MARGIN = 0.5
_TOP_MARGIN = 0.15
_LABELLED_ROW = 0.2  # the least height of a row that has a label of its own

# Text stays text, and nothing is random or dated, so that every run gives the same bytes.
_SAVING: Any = {"svg.fonttype": "none", "svg.hashsalt": "genenet", "pdf.fonttype": 42}
_UNDATED = {
    "svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]),
    "pdf": {"CreationDate": None},
}
_SETTINGS = Lock()  # matplotlib's settings are global


def styled(ax: Axes | None, x: str, y: str, *, log_x: bool = False, log_y: bool = False) -> Axes:
    """The given axes or new ones, with labels."""
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(figsize=(5.5, 3.8), layout="constrained")
    ax.spines[["top", "right"]].set_visible(False)
    ax.set(xlabel=plain(x), ylabel=plain(y))
    if log_x:
        ax.set_xscale("log")
    if log_y:
        ax.set_yscale("log")
    for axis, is_log in ((ax.xaxis, log_x), (ax.yaxis, log_y)):
        if is_log:
            axis.set_major_locator(_RoundLogLocator(numticks=7))
            axis.set_minor_locator(NullLocator())
            axis.set_major_formatter(FuncFormatter(lambda value, _: _short(value)))
        else:
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    return ax


class _RoundLogLocator(LogLocator):
    """Powers of ten, and 2 and 5 too where the range is short."""

    def tick_values(self, vmin: float, vmax: float) -> Any:
        self.set_params(subs=(1.0, 2.0, 5.0) if 0 < vmax < 100 * vmin else (1.0,))
        return super().tick_values(vmin, vmax)


def _short(value: float) -> str:
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:g}{letter}"
    return f"{value:g}"


def plain(text: object, most: int = 60) -> str:
    """A user's text as a label: matplotlib would read `$...$` as a formula."""
    text = " ".join(str(text).split())
    text = shortened(text, most)
    return text.replace("$", r"\$")


def image(figure: Any, kind: str, **settings: Any) -> bytes:
    """The figure in a format, with text kept as text and nothing that differs between runs."""
    data = BytesIO()
    with _SETTINGS, rc_context(_SAVING):
        figure.savefig(data, format=kind, metadata=_UNDATED.get(kind), **settings)
    return data.getvalue()


def image_format(path: PathLike) -> str:
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in IMAGE_FORMATS:
        raise OptionError(f"The name {path} does not say a format. End it in .svg, .pdf or .png.")
    return kind


def save(ax: Axes, path: PathLike) -> None:
    """Write a figure to a file.

    Parameters
    ----------
    ax
        Any axes of the figure.
    path
        Its extension chooses SVG, PDF or PNG.

    Examples
    --------
    >>> import genenet as gn
    >>> gn.plot.save(gn.plot.degrees(gn.toy_data().reference), "degrees.svg")
    """
    write_file(path, [figure_bytes(ax, path)])


def figure_bytes(ax: Axes, path: PathLike) -> bytes:
    return image(ax.figure, image_format(path), dpi=200, bbox_inches="tight")


def inline_svg(
    draw: Callable[..., object], width: float = 5.0, height: float = 3.6, fit_margins: bool = False
) -> str:
    """A figure as an element of a page. Fixed margins spare a costly search for them.

    It grows beyond `height` by its legend, and with `fit_margins` by its labelled rows too.
    """
    figure = Figure((width, height))
    ax = figure.add_subplot()
    figure.subplots_adjust(left=_LEFT_MARGIN / width, right=1 - _RIGHT_MARGIN / width)
    draw(ax=ax)
    has_colour_bar = len(figure.axes) > 1
    right_margin = _COLOUR_BAR_MARGIN if has_colour_bar else _RIGHT_MARGIN
    figure.subplots_adjust(right=1 - right_margin / width)
    if fit_margins:
        labels = ax.yaxis.get_tightbbox()
        label_inches = labels.width / figure.dpi if labels else 0
        figure.subplots_adjust(left=(label_inches + _RIGHT_MARGIN) / width)
        rows_inches = len(ax.get_yticks()) * _LABELLED_ROW
        height = max(height, _BOTTOM_MARGIN + rows_inches + _TOP_MARGIN)

    legend = ax.get_legend()
    legend_inches = legend.get_window_extent().height / figure.dpi if legend else 0
    height += legend_inches
    figure.set_figheight(height)
    top_margin = _TOP_MARGIN + legend_inches
    figure.subplots_adjust(bottom=_BOTTOM_MARGIN / height, top=1 - top_margin / height)
    text = image(figure, "svg").decode()
    return text[text.index("<svg") :]
