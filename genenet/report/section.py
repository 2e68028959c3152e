"""A section: all that one step or analysis adds to a run's folder, terminal output and page."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from genenet.io.writing.atomic import Content


@dataclass(frozen=True)
class Figure:
    """`draw(ax=...)` draws it. Small figures gather at the end of the page."""

    caption: str
    draw: Callable[..., Any]
    small: bool = False
    wide: bool = False
    """For long labels: it takes the page's width, and its margins are fitted to them."""


@dataclass(frozen=True)
class Card:
    """A short list on the page, such as what became of one input."""

    title: str
    detail: str
    lines: list[str]


@dataclass(frozen=True)
class Widget:
    """The interactive part of a page: a template and scripts in `assets/`, and their data."""

    template: str
    scripts: tuple[str, ...]
    data: dict[str, Any]
    hints: list[str] = field(default_factory=list)
    styles: tuple[str, ...] = ()


class Section:
    """Each method gives one kind of output, and by default nothing.

    `Result` and the page ask every section in turn, and know no section in particular.
    """

    def heading(self) -> str:
        """Of its own part of the page, which holds its cards, figures, tables and widget."""
        return ""

    def parts(self) -> Mapping[str, Any]:
        """The objects that it gives to `Result`, by the name of the attribute."""
        return {}

    def tables(self) -> Mapping[str, pd.DataFrame]:
        """Its tables in the folder, by file name."""
        return {}

    def files(self) -> Mapping[str, Content]:
        """Its other files in the folder."""
        return {}

    def summary(self) -> Mapping[str, Any]:
        """Its part of `summary.json`. Dicts and lists under one key are joined."""
        return {}

    def lines(self) -> list[str]:
        """What the command prints of it."""
        return []

    def headline(self) -> list[tuple[str, str]]:
        """The numbers at the top of the page, each with its label."""
        return []

    def findings(self) -> list[str]:
        """Its part of the answer, in plain words. These sentences open the page."""
        return []

    def details(self) -> list[str]:
        """Its sentences under "How it was built", below the map: the scorer, the cut, the drops."""
        return []

    def trust(self) -> list[str]:
        """Its sentences under "How far to trust it"."""
        return []

    def methods(self) -> list[str]:
        """Its sentences in the methods paragraph. They state all that decides its results."""
        return []

    def cards(self) -> list[Card]:
        return []

    def figures(self) -> list[Figure]:
        return []

    def shown_tables(self) -> Mapping[str, pd.DataFrame]:
        """The tables that the page shows, by caption."""
        return {}

    def widget(self) -> Widget | None:
        return None
