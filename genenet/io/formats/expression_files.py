"""Reading expression data and ranked lists."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from genenet._utils.arrays import Floats, text_index
from genenet.data.expression import Expression
from genenet.errors import InputError, OptionError
from genenet.io.files import PathLike
from genenet.io.formats import detection
from genenet.io.formats.layouts import Content
from genenet.io.formats.name_files import NamesLike, to_names
from genenet.io.tables.cell_numbers import numbers
from genenet.io.tables.cells import (
    Batch,
    Strings,
    clean,
    hold_quoted,
    split_cells,
    split_lines,
    whole_ids,
)
from genenet.io.tables.choice import users_places
from genenet.io.tables.contents import P_VALUE_NAME
from genenet.io.tables.headers import TOTALS
from genenet.io.tables.samples import gene_and_samples, open_numbers
from genenet.io.tables.sniff import COMMENT, PREVIEW_COLUMNS, Preview, Row, preview
from genenet.io.tables.table import Columns, Table, open_input, settle_options
from genenet.io.taxa import taxon_option
from genenet.options import reading
from genenet.options.declaration import declared
from genenet.options.given import GivenOptions
from genenet.options.steps import THREADS

WIDE_PREVIEW_LINES = 30  # enough to find the header, and to tell numbers from names
JUDGED_COLUMNS = PREVIEW_COLUMNS // 2  # at each end of a wider table
# The rows that HTSeq and STAR add to their counts.
COUNTING_SUMMARIES = (
    *("__no_feature", "__ambiguous", "__too_low_aQual", "__not_aligned", "__alignment_not_unique"),
    *("N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"),
)


@declared((*reading.NAMES, *reading.TABLE, THREADS))
def read_expression(
    path: PathLike,
    *,
    names: NamesLike | None = None,
    format: str | None = None,
    columns: Columns | None = None,
    header: bool | None = None,
    separator: str | None = None,
    member: str | None = None,
    taxon: str | int | None = None,
    threads: int | None = None,
) -> Expression:
    """Read expression data, or a ranked list.

    Columns of text, lengths, coordinates and the results of tests are left out and named.

    Parameters
    ----------
    path
        A GCT, a table of genes by samples, or a table of genes and one score.
    names
        A map from probes to genes.
    columns
        The column of the genes, and then those of the samples.

    Returns
    -------
    The values, with NaN for a missing one. Their `account` says what was kept and dropped.

    Examples
    --------
    >>> from pathlib import Path
    >>> import genenet as gn
    >>> size = Path("data.csv").write_text("gene,length,s1,s2\\nTP53,2512,7.1,8.3\\n")
    >>> gn.read_expression("data.csv").samples.tolist()
    ['s1', 's2']
    """
    options = GivenOptions(
        format=format,
        columns=columns,
        header=header,
        separator=separator,
        member=member,
        taxon=taxon,
    )
    file = open_input(path, options)
    layout = detection.document_format(file, options)
    if layout and layout.content != Content.EXPRESSION:
        raise detection.wrong_kind(file, layout, "expression data")
    if not layout and options.peek("format") not in (None, detection.PLAIN.name):
        raise OptionError("The `format=` of expression data is gct or table.")
    view = preview(file, options.use("separator"))
    stated_size = None
    if layout:
        table, samples, stated_size = _open_gct(_with_whole_rows(view))
    elif "columns" not in options and (known := detection.known_layout(view)):
        raise detection.wrong_kind(file, known[0], "expression data")
    else:
        table = open_numbers(_with_whole_rows(view), options.use("header"))
    gene = 0
    if chosen := users_places(table, options):
        gene, *samples = chosen
        stated_size = stated_size and (stated_size[0], len(samples))
        if len(samples) == 1 and table.column(samples[0]).is_named(P_VALUE_NAME):
            table.account.note(
                f"The highest {table.name(samples[0])} ranks first. If these are p-values, that is "
                "the least significant gene: choose a signed score, such as a t statistic."
            )
    elif not layout:
        gene, samples = _gene_and_sample_places(table)
    if not samples:
        raise InputError(f"{file.label} has no column of numbers, so it is not expression data.")
    table.least_cells = 2 if len(samples) > 1 else 0
    frame = _read_values(table, gene, samples)
    table.account.rows = len(frame)
    if stated_size:
        _refuse_other_size(file.label, stated_size, frame.shape)
    genes = frame.index
    if len(spoiled := genes[genes.str.contains("\ufffd")]):
        raise InputError(f"In {file.label}, {spoiled[0]!r} is not UTF-8. Save the file as UTF-8.")
    if len(genes) > 1 and TOTALS.fullmatch(genes[-1]):
        table.account.drop("a row of totals", 1)
        frame = frame.iloc[:-1]
    is_summary = frame.index.isin(COUNTING_SUMMARIES)
    if is_summary.any():
        table.account.drop("a count of reads that fit no gene", is_summary.sum())
        frame = frame[~is_summary]
    name_map = None if names is None else to_names(names, taxon_option(taxon))
    expression = Expression.from_pandas(frame, names=name_map, account=table.account)
    settle_options(options, expression.account)
    return expression


def _with_whole_rows(view: Preview) -> Preview:
    """A preview sees a few long lines at most, and cuts them. Single-cell tables need more."""
    if all(len(row.cells) <= PREVIEW_COLUMNS for row in view.rows):
        return view
    lines: list[str] = []
    for chunk in view.file.chunks():
        lines += chunk.removesuffix("\n").split("\n")
        if len(lines) >= WIDE_PREVIEW_LINES:
            break
    rows = []
    for number, line in enumerate(lines[:WIDE_PREVIEW_LINES], start=1):
        held = hold_quoted(line + "\n", view.separator, width=1)
        cells = clean(split_cells(split_lines(held), view.separator).values, view.separator)
        rows.append(Row(number, cells.to_pylist(), comment=bool(re.match(COMMENT, line))))
    return replace(view, rows=[row for row in rows if row.filled])


def _gene_and_sample_places(table: Table) -> tuple[int, list[int]]:
    """Names, lengths and remarks stand at either end of a table. Between them are only samples."""
    columns = table.columns
    between = columns[JUDGED_COLUMNS:-JUDGED_COLUMNS]
    ends = replace(table)
    ends.columns = columns[:JUDGED_COLUMNS] + columns[JUDGED_COLUMNS + len(between) :]
    gene, samples = gene_and_samples(ends)
    return gene.place, sorted(column.place for column in samples + between)


def _read_values(table: Table, gene: int, samples: list[int]) -> pd.DataFrame:
    genes = []
    numbers_read = bytearray()  # grows in place, where joining the parts would hold all twice
    for names, part in table.batches(lambda batch: _parse(table, batch, gene, samples)):
        genes += names.to_pylist()
        numbers_read += part.tobytes()
    values = np.frombuffer(numbers_read).reshape(len(genes), len(samples))
    return pd.DataFrame(values, text_index(genes), [table.name(at) for at in samples], copy=False)


def _open_gct(view: Preview) -> tuple[Table, list[int], tuple[int, int]]:
    """The table, the places of its samples, and the numbers of genes and samples that it states."""
    rows = [row for row in view.body if not row.cells[0].startswith("#1.")]
    counts = " ".join(rows[0].cells).split() if len(rows) > 2 else []
    if len(counts) not in (2, 4) or not all(re.fullmatch("[0-9]+", count) for count in counts):
        raise InputError(
            f"{view.file.label}: line 2 of a GCT must give the numbers of genes and samples."
        )
    # Version 1.2 has one column of descriptions, and no rows that describe the samples.
    genes, samples, gene_fields, sample_fields = [*map(int, counts), 1, 0][:4]
    start = rows[min(2 + sample_fields, len(rows) - 1)].line
    table = Table.at(view, "GCT", rows[1], start)
    table.account.skipped.clear()
    places = [column.place for column in table.columns if column.place > gene_fields]
    return table, places, (genes, samples)


def _refuse_other_size(label: str, stated: tuple[int, int], found: tuple[int, int]) -> None:
    if stated != found:
        raise InputError(
            f"{label} says that it has {stated[0]:,} genes and {stated[1]:,} samples, but has "
            f"{found[0]:,} and {found[1]:,}. It may be cut off; if not, correct "
            "line 2."
        )


def _parse(table: Table, batch: Batch, gene: int, samples: list[int]) -> tuple[Strings, Floats]:
    rows, places, cells = batch.rest(0)
    column = np.full(max(places.max(initial=0), *samples) + 1, -1)
    column[samples] = np.arange(len(samples))
    used = column[places] >= 0
    rows, places, cells = rows[used], places[used], clean(cells.filter(used), table.view.separator)
    parsed, wrong = numbers(cells, table.account.label)
    if wrong.any():
        at = int(np.argmax(wrong))
        raise InputError(
            f"{table.account.label}, line {batch.lines[rows[at]]}, {table.name(places[at])}: "
            f"{cells[at].as_py()[:40]!r} is not a number. Leave a missing value empty, or write NA."
        )
    values = np.full((len(batch.lines), len(samples)), np.nan)
    values[rows, column[places]] = parsed
    return whole_ids(clean(batch.column(gene), table.view.separator)), values
