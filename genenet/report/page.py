"""The report: one HTML file that needs nothing else. It knows sections, and none in particular."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from genenet.report.explorer import packed
from genenet.report.figures.axes import inline_svg
from genenet.report.glossary import terms_in
from genenet.report.page_table import FIRST_ROWS, PageTable
from genenet.report.section import Card, Figure, Section, Widget

LARGE_INCHES = (5.0, 3.4)
WIDE_INCHES = (8.0, 3.4)
SMALL_INCHES = (3.3, 2.3)
SCRIPTS = ("common.js", "sorting.js", "table_tools.js", "figure_tools.js")
WORDS_IN_NAME = 6  # of a caption, in the name of a download


@dataclass(frozen=True)
class DrawnFigure:
    caption: str
    svg: str
    wide: bool


@dataclass(frozen=True)
class Block:
    """A section's own part of the page."""

    heading: str
    cards: list[Card]
    figures: list[DrawnFigure]
    tables: list[PageTable]
    widget: Widget | None

    @property
    def is_account(self) -> bool:
        """Cards alone tell what became of the inputs, which few readers need first."""
        return bool(self.cards) and not (self.figures or self.tables or self.widget)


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
    environment.filters.update(spell=spell, slug=_slug, terms=terms_in, thousands="{:,}".format)
    environment.globals["first_rows"] = FIRST_ROWS

    def joined(*names: str) -> str:
        return "\n".join(assets.get_source(environment, name)[0] for name in names)

    blocks = [_block(section) for section in sections if section.heading()]
    leading = next((block for block in blocks if block.widget), None)
    others = [block for block in blocks if block is not leading]
    widget = leading.widget if leading else None
    figures = [figure for section in sections for figure in section.figures()]
    return environment.get_template("page.html").render(
        title=title,
        findings=[sentence for section in sections for sentence in section.findings()],
        headline=[number for section in sections for number in section.headline()],
        leading=leading,
        trust=[sentence for section in sections for sentence in section.trust()],
        details=[sentence for section in sections for sentence in section.details()],
        results=[block for block in others if not block.is_account],
        small_figures=[_drawn(figure) for figure in figures if figure.small],
        accounts=[block for block in others if block.is_account],
        methods=methods,
        repeat=repeat,
        style=joined("page.css", "tables.css", *(widget.styles if widget else ())),
        data=widget and packed(widget.data),
        script=joined(*SCRIPTS, *(widget.scripts if widget else ())),
    )


def _block(section: Section) -> Block:
    tables = section.shown_tables()
    return Block(
        heading=section.heading(),
        cards=section.cards(),
        figures=[_drawn(figure) for figure in section.figures() if not figure.small],
        tables=[PageTable.of(caption, table) for caption, table in tables.items()],
        widget=section.widget(),
    )


def _drawn(figure: Figure) -> DrawnFigure:
    if figure.wide:
        svg = inline_svg(figure.draw, *WIDE_INCHES, fit_margins=True)
    else:
        svg = inline_svg(figure.draw, *(SMALL_INCHES if figure.small else LARGE_INCHES))
    return DrawnFigure(figure.caption, svg, figure.wide)


def _slug(text: str) -> str:
    """The first words of a heading or a caption, fit for a link or a file's name."""
    first_clause = re.split(r"[.:(]", text)[0]
    words = re.findall(r"\w+", first_clause.lower())
    return "-".join(words[:WORDS_IN_NAME])
