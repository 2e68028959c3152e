"""A legend above the axes that fits their width, for any number and length of labels."""

import textwrap
from collections.abc import Iterable

from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from genenet.report.figures.axes import plain

FONT_POINTS = 8
LONGEST_LABEL = 200
"""In characters. A label wraps, so only one that would fill the figure is shortened."""

# In units of the font's size, as matplotlib takes them.
_HANDLE_LENGTH = 1.6
_HANDLE_GAP = 0.6
_COLUMN_GAP = 1.0

_POINTS_PER_INCH = 72


def legend_label(name: object) -> str:
    """A user's name in full: names of scorers often differ only in their last settings."""
    return plain(name, LONGEST_LABEL)


def naming(reason: str, names: Iterable[str]) -> str:
    """A note for `legend_above` on some curves, or nothing if there are none."""
    listed = ", ".join(map(legend_label, names))
    return f"{reason}: {listed}." if listed else ""


def legend_above(ax: Axes, note: str = "") -> None:
    """Put the legend where it can hide no curve. `note` says what the figure leaves out."""
    handles, labels = ax.get_legend_handles_labels()
    if not labels and not note:
        return
    room = ax.bbox.width / ax.figure.dpi * _POINTS_PER_INCH
    beside_label = (_HANDLE_LENGTH + _HANDLE_GAP + _COLUMN_GAP) * FONT_POINTS
    labels = [_wrapped(label, room - beside_label) for label in labels]
    column_width = max(map(_width, labels), default=0) + beside_label
    ax.legend(
        handles,
        labels,
        title=_wrapped(note, room),
        ncols=max(1, int(room // column_width)),
        loc="lower left",
        bbox_to_anchor=(0, 1),
        alignment="left",
        frameon=False,
        fontsize=FONT_POINTS,
        title_fontsize=FONT_POINTS,
        handlelength=_HANDLE_LENGTH,
        handletextpad=_HANDLE_GAP,
        columnspacing=_COLUMN_GAP,
        borderpad=0,
    )


def _width(text: str) -> float:
    """Of its longest line, in points."""
    font = FontProperties(size=FONT_POINTS)
    measure = text_to_path.get_text_width_height_descent
    return max((measure(line, font, ismath=False)[0] for line in text.splitlines()), default=0)


def _wrapped(text: str, room: float) -> str:
    """The text in lines no wider than `room` points."""
    wrapped = text
    characters = len(text)
    while (width := _width(wrapped)) > room and characters > 1:
        characters = max(1, int(characters * room / width))
        wrapped = textwrap.fill(text, characters)
    return wrapped
