"""Telling which layout a file has, and opening it as a table."""

import re

from genenet.errors import InputError, unknown
from genenet.io.files import InputFile
from genenet.io.formats.layouts import LAYOUTS, Content, Layout
from genenet.io.formats.piped_formats import extension_of
from genenet.io.tables import headers
from genenet.io.tables.cells import SPACE
from genenet.io.tables.sniff import Preview, Row, preview
from genenet.io.tables.table import Table
from genenet.options.given import GivenOptions

# Formats that are not tables, each with the pattern that its opening fits.
DOCUMENTS = {
    Layout("obo", "OBO", Content.ONTOLOGY): r"(?m)\A\s*format-version:|^ *\[Term\] *$",
    Layout("obographs", "OBO Graphs JSON", Content.ONTOLOGY): r'(?s)\A\s*\{.*?"graphs"\s*:',
    Layout("mesh-xml", "MeSH XML", Content.ONTOLOGY): r"(?s)\A\s*<.*?\bDescriptorRecordSet\b",
    Layout("mesh-ascii", "MeSH ASCII", Content.ONTOLOGY): r"\A\s*\*NEWRECORD\b",
    Layout("cx2", "CX2", Content.NETWORK): r'(?s)\A\s*\[\s*\{.{0,200}?"CXVersion"',
    Layout("graphml", "GraphML", Content.NETWORK): r"(?s)\A\s*<.*?\bgraphml\b",
    Layout(
        "pubmed", "PubMed XML", Content.ARTICLES
    ): r"(?s)\A\s*<.*?\b(Pubmed|Medline)(Article|Citation)",
    Layout("medline", "MEDLINE text", Content.ARTICLES): r"(?m)^PMID- *\d+\s*$",
    Layout("gct", "GCT", Content.EXPRESSION): r'\A\s*"?#1\.[23]\b',
    Layout("networkx", "NetworkX's edge list", Content.NETWORK): r"\A(#.*\n)*[^\n{]+ \{('.*)?\}\n",
}
GMT = Layout("gmt", "GMT", Content.ANNOTATIONS)
GMX = Layout("gmx", "GMX", Content.ANNOTATIONS)
SIF = Layout("sif", "SIF", Content.NETWORK)
PLAIN = Layout("table", "a table", Content.ANYTHING)
COMPLEXES = Layout("complexes", "complexes", Content.NETWORK)
BY_EXTENSION = {".gmt": GMT, ".gmx": GMX, ".sif": SIF}
FORMATS = {one.name: one for one in (*LAYOUTS, *DOCUMENTS, GMT, GMX, SIF, PLAIN, COMPLEXES)}

OPENING = 50_000  # characters in which a document's pattern is looked for
ROWS_TO_CONFIRM = 20
WIDEST_KNOWN_HEADER = 60
MITAB_WIDTHS = (15, 36, 42, 46)  # of the versions 2.5 to 2.8
_MITAB_NOTATIONS = (re.compile(r'(psi-mi:"?)?MI:\d{4}'), re.compile(r"taxid:-?\d"))


def document_format(file: InputFile, options: GivenOptions) -> Layout | None:
    """The file's format, if it is one that is known by its opening and not by its columns."""
    asked = options.use("format", "").lower()
    if asked and asked not in FORMATS:
        raise unknown("format", asked, FORMATS)
    for document, pattern in DOCUMENTS.items():
        if asked == document.name or (not asked and re.search(pattern, file.head[:OPENING])):
            return document
    if not asked and re.match(r'\s*(<\?xml|<\w+[ >]\S*xmlns|[\[{]\s*["{\[])', file.head):
        raise InputError(f"{file.label} is XML or JSON of a kind that genenet does not read.")
    return None


def identify(file: InputFile, options: GivenOptions) -> tuple[Layout, Table | None]:
    """The file's layout and, if it is a table, that table."""
    if document := document_format(file, options):
        return document, None
    asked = options.use("format", "").lower()
    view = preview(file, options.use("separator"))
    if known := known_layout(view, asked):
        if known[0].name == "mitab" and known[1].width + 1 in MITAB_WIDTHS:
            raise _broken_mitab(view)  # types and negative results would be read from other columns
        if options.peek("header") == bool(known[1].header):
            options.use("header")
        return known
    _refuse_broken_layout(view, asked)
    layout = FORMATS[asked] if asked else BY_EXTENSION.get(extension_of(view), PLAIN)
    if not asked and layout is PLAIN and "columns" not in options and _is_ragged(view):
        layout = GMT
    if layout is GMX:
        return layout, Table.at(view, layout.title, view.body[0], view.body[0].line + 1)
    if layout in (GMT, SIF):
        return layout, _open_lists(view, layout)
    return layout, Table.sniffed(view, layout.title, options.use("header"))


def known_layout(view: Preview, asked: str = "") -> tuple[Layout, Table] | None:
    """The first of `LAYOUTS`, or of those with the name `asked`, that a table has."""
    for layout in LAYOUTS:
        if asked in ("", layout.name) and (table := _open_as(layout, view)):
            return layout, table
    return None


def plain_table(file: InputFile, options: GivenOptions, least: int = 2) -> Table:
    """The file as a table of no fixed layout, whose rows have `least` cells or more."""
    if options.peek("format") == PLAIN.name:
        options.use("format")
    view = preview(file, options.use("separator"), one_column=least == 1)
    return Table.sniffed(view, PLAIN.title, options.use("header"), least)


def places_in(layout: Layout, table: Table) -> dict[str, int]:
    """The place of each of the layout's columns that the table has."""
    places = {
        role: column if isinstance(column, int) else table.find(column)
        for role, column in layout.columns.items()
    }
    return {role: place for role, place in places.items() if place is not None}


def _open_as(layout: Layout, view: Preview) -> Table | None:
    """The table, if the file has this layout."""
    if layout.opening:
        opens_so = re.match(layout.opening, view.file.head)
        return Table.at(preview(view.file, "\t"), layout.title, None, 1) if opens_so else None
    for row in view.top:
        if layout.row and not row.comment and layout.fits(row.cells):
            below = view.below(row)[:ROWS_TO_CONFIRM]
            if 2 * sum(map(layout.fits, below)) + 1 < len(below):
                return None
            if _has_own_header(view, row):
                return None
            table = Table.at(view, layout.title, None, row.line, hash_later=True)
        elif not layout.row and _is_header_of(layout, row):
            table = Table.at(view, layout.title, row, row.line + 1, hash_later=True)
        else:
            continue
        table.least_cells = layout.least_cells
        return table
    return None


def _has_own_header(view: Preview, first_row: Row) -> bool:
    """Whether a short table that has a known shape is headed by names, which say more."""
    above = [row for row in view.body if row.line < first_row.line]
    is_short = len(first_row.cells) <= 4
    return is_short and bool(above) and all(map(headers.is_known, above[-1].cells))


def _is_header_of(layout: Layout, row: Row) -> bool:
    needed = list(layout.columns.values())[: layout.needs]
    keys = row.keys[:WIDEST_KNOWN_HEADER]
    return all(any(map(re.compile(str(pattern)).fullmatch, keys)) for pattern in needed)


def _refuse_broken_layout(view: Preview, asked: str) -> None:
    """A file that announces a layout, or is said to have one, is never read as a plain table."""
    announces = re.search(r'(?im)^[ "]*!+(gaf|gpad?|gpi)-version', view.file.head)
    if not asked and _has_cells_of_mitab(view):
        raise _broken_mitab(view)
    if FORMATS.get(asked) in LAYOUTS or (announces and not asked):
        first = view.body[0] if view.body else view.rows[0]
        raise InputError(
            f"{view.file.label} does not have the columns of "
            f"{asked or 'the format that it announces'}: line {first.line} has "
            f"{len(first.cells)} cells. It may be cut off, or of another format."
        )


def _has_cells_of_mitab(view: Preview) -> bool:
    """Whether it has MITAB's header, or a row with a PSI-MI term and a taxon in its notation."""
    if re.search(r"(?i)\bID(\(s\))? interactor A", view.file.head[:3000]):
        return True
    return any(
        all(any(map(notation.match, row.cells)) for notation in _MITAB_NOTATIONS)
        for row in view.body[:ROWS_TO_CONFIRM]
    )


def _broken_mitab(view: Preview) -> InputError:
    row = (view.body or view.rows)[0]
    return InputError(
        f"{view.file.label} does not have the columns of PSI-MITAB, though it is written like it: "
        f"line {row.line} has {len(row.cells)} cells. A column may have been deleted or moved. "
        'Fetch it again, or read it unfiltered with `format="table"` and `columns=`.'
    )


def _is_ragged(view: Preview) -> bool:
    """Rows of many different lengths, which do not list GO terms, are gene sets."""
    rows = [[cell for cell in row.cells if cell] for row in view.body if row.filled > 1]
    has_gaps = any("" in row.cells[2 : row.filled] for row in view.body)
    if view.separator == SPACE or has_gaps or len(rows) < 2 or re.match(r"GO:\d", rows[-1][-1]):
        return False
    lengths = [len(row) for row in rows]
    is_varied = len(set(lengths)) >= min(4, len(rows))
    # Under a header, rows may be shorter but none is longer.
    first_may_be_header = len(rows) >= 4 and lengths[0] == max(lengths)
    names_columns = sum(map(headers.is_known, rows[0])) >= 2
    return is_varied and min(lengths) > 2 and not first_may_be_header and not names_columns


def _open_lists(view: Preview, layout: Layout) -> Table:
    """A table of ragged rows, from the first that is neither a title nor a header."""
    for row in view.body:
        names = [cell for cell in row.cells if cell]
        is_header = (
            len(names) > 1
            and all(map(headers.is_plain_column_name, names[:2]))
            and bool(view.below(row))
        )
        if not is_header and not _is_title_of_lists(view, row, layout):
            return Table.at(view, layout.title, None, row.line)
    raise InputError(f"{view.file.label} has no rows of {layout.title}.")


def _is_title_of_lists(view: Preview, row: Row, layout: Layout) -> bool:
    if layout is not SIF or view.separator != SPACE:
        return row.filled == 1 and " " in "".join(row.cells)
    # Between spaces a title has cells too: mostly words, and the second is no kind of interaction.
    below = view.below(row)
    interactions = {cells[1] for cells in below if len(cells) > 2}
    words = sum(bool(re.fullmatch("[A-Za-z:,]+", cell)) for cell in row.cells)
    is_odd = row.filled > 1 and len(below) > ROWS_TO_CONFIRM and row.cells[1] not in interactions
    return is_odd and words > row.filled / 2


def wrong_kind(file: InputFile, layout: Layout, wanted: str) -> InputError:
    title = "" if layout is PLAIN else f" ({layout.title})"
    return InputError(
        f"{file.label} holds {layout.content.value}{title}, but {wanted} belongs here. Check the "
        "order of the files in the command."
    )
