"""The one table reader. Every text format of rows and columns is a description over it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from genenet._utils.arrays import Ints, text_index
from genenet._utils.checksum import checksum
from genenet._utils.threads import stream, thread_count
from genenet.data.account import NOT_YET_HASHED, Account
from genenet.errors import InputError, LimitError, OptionError, examples
from genenet.io.files import InputFile, PathLike
from genenet.io.limits import check_rows
from genenet.io.stored_runs import stored_run
from genenet.io.tables import headers
from genenet.io.tables.cells import (
    SPACE,
    Batch,
    Strings,
    clean,
    hold_quoted,
    line_bytes,
    mask,
    split_cells,
    split_lines,
    whole_ids,
)
from genenet.io.tables.contents import SampledColumn
from genenet.io.tables.rows import Column, Rows
from genenet.io.tables.sniff import COMMENT, SEPARATORS, Preview, Row, find_start, over_row_names
from genenet.io.tables.taxon_rows import TaxonSieve
from genenet.io.taxa import TaxonOfRun, main_taxon, taxon_of
from genenet.options.given import GivenOptions

MOST_IDLE_LINES = 5_000_000
# A file of all organisms should not fill memory before the user is asked for one.
ROWS_BEFORE_ASKING_FOR_TAXON = 2_000_000
# Sieving a piece is little work, so what counts is that its copies fit the processor's cache.
SIEVED_CHUNK = 1 << 19
OTHER_ORGANISM = "another organism"
NAMING_ROLES = ("gene", "gene_a", "gene_b", "item", "accession")
Result = TypeVar("Result")


Columns = str | Sequence[str | int]


def open_input(
    path: PathLike, options: GivenOptions, in_results: str = "network.graphml"
) -> InputFile:
    """The file, or that part of an archive or workbook which the options choose.

    A results folder stands for its file `in_results`.
    """
    place = Path(path).expanduser()
    if (place / in_results).is_file():
        path = Path(path, in_results)
    elif run := stored_run(place):
        raise InputError(
            f"{path} holds the results of {run.kind}, with no {in_results}. Give a folder that has "
            f"one, such as the results of build, or a single file. It has: {', '.join(run.files)}."
        )
    file = InputFile(path, options.peek("member"), options.peek("taxon"))
    if file.member:
        options.use("member")
    return file


def settle_options(options: GivenOptions, account: Account) -> None:
    """Once a file is read: refuse the options that it had no use for, and record the rest."""
    has_organisms = any(each.taxon for each in account.with_lookups())
    if has_organisms or isinstance(options.peek("taxon"), TaxonOfRun):
        options.use("taxon")
    options.refuse_unused(f"to {account.label}, which is read as {account.format}")
    # Files that options name have accounts of their own.
    account.options = {
        name: value if isinstance(value, str | int | float) else list(value)
        for name, value in options.values.items()
        if name not in ("ontology", "names", "gpi") and (name != "taxon" or has_organisms)
    }


@dataclass
class _Piece(Generic[Result]):
    """What became of one piece of a file."""

    results: list[Result]  # one, or none if all its rows were sieved out
    sieved: int
    comments: int = 0
    idle: int = 0  # lines that are no rows


@dataclass
class Table:
    """A file whose header and first row of data are known."""

    view: Preview
    header: list[str] | None
    start: int
    account: Account
    least_cells: int = 0
    """A row with fewer cells is an error."""
    even: bool = False
    """A row with more cells than the header, or than most rows, is an error."""

    @classmethod
    def at(
        cls, view: Preview, title: str, header: Row | None, start: int, *, hash_later: bool = False
    ) -> "Table":
        """With `hash_later`, the file gets its checksum beside the reading of its rows."""
        file = view.file
        title += f", from {file.member}" if file.member else ""
        account = Account(file.label, title, sha256=None if hash_later else NOT_YET_HASHED)
        account.taxon = file.taxon
        above = [row for row in view.body if row.line < (header.line if header else start)]
        if above:
            shown = " ".join(above[0].cells).strip()[:50]
            account.skip(f"lines above the table, from '{shown}'", len(above))
        if header is None:
            return cls(view, None, start, account)
        below = [row.cells for row in view.body if row.line >= start]
        return cls(view, over_row_names(header.names, below), start, account)

    @classmethod
    def sniffed(cls, view: Preview, title: str, header: bool | None, least: int = 2) -> "Table":
        """A table of no fixed format. The account says how it was understood."""
        table = cls.at(view, title, *find_start(view, header, least))
        if not table.sample and not table.is_ours:
            raise InputError(f"{view.file.label} has no rows of data below its header.")
        names = examples(filter(None, table.header or []), 6)
        facts = f"the header {names}" if table.header else "no header"
        if table.width > 1 and not view.file.is_workbook:
            facts += f", and {SEPARATORS.get(view.separator, repr(view.separator))} between columns"
        table.account.note(f"It has {facts}.")
        # Under a header, cells further right are remarks; without one they may be data.
        table.even = view.separator != "\t" or not table.header
        return table

    @property
    def is_ours(self) -> bool:
        """Whether it is laid out as genenet's own table of edges."""
        return (self.header or [])[:3] == ["source", "target", "weight"]

    @cached_property
    def sample(self) -> list[list[str]]:
        """The first rows of data."""
        return [row.cells for row in self.view.body if row.line >= self.start]

    @property
    def width(self) -> int:
        lengths = Counter(map(len, self.sample))
        if self.view.separator == SPACE:  # a longer row has a space within a name
            return min(lengths.keys() - {1}, default=1)
        if self.view.separator == "\t":
            return max(lengths, default=0)
        return max(lengths.most_common(1) or [(0, 0)])[0]

    @cached_property
    def columns(self) -> list[SampledColumn]:
        """The columns that have a name, or a value in the first rows."""
        names = self.header or []
        width = max(self.width, len(names))
        padded = [[*row, *[""] * (width - len(row))] for row in self.sample]
        by_column = list(zip(*padded, strict=False)) or [()] * width
        columns = []
        for place, cells in enumerate(by_column[:width]):
            name = names[place] if place < len(names) else ""
            if name or any(cells):
                columns.append(SampledColumn(place, name if self.header else None, cells))
        return columns

    def column(self, place: int) -> SampledColumn:
        """The column at a place, even one that is empty in the first rows."""
        there = (column for column in self.columns if column.place == place)
        return next(there, SampledColumn(place, None, [""] * len(self.sample)))

    def is_constant(self, column: SampledColumn) -> bool:
        """Whether a column has one value throughout, which a sorted file's top cannot tell."""
        if not column.is_constant or self.view.is_whole_file:
            return column.is_constant
        whole = replace(self, account=self.account.copy()).read({"column": column.place})["column"]
        return len(set(whole.in_use().values) - {""}) == 1

    def name(self, place: int) -> str:
        named = self.header and place < len(self.header) and self.header[place]
        return named or f"column {place + 1}"

    def find(self, *patterns: str) -> int | None:
        """The column whose name fits a pattern, trying the patterns in order."""
        keys = [headers.key(name) for name in self.header or []]
        found = (at for p in patterns for at, name in enumerate(keys) if re.fullmatch(p, name))
        return next(found, None)

    def locate(self, column: str | int) -> int:
        """The place of a column that the user named, or numbered from 1."""
        if isinstance(column, str) and headers.key(column):
            if self.header and column in self.header:
                return self.header.index(column)
            if not column.isdecimal() and (found := self.find(headers.key(column))) is not None:
                return found
        width = max([len(self.header or []), *map(len, self.sample)])
        if str(column).isdecimal() and 1 <= int(column) <= width:
            return int(column) - 1
        has = examples(self.header, 30) if self.header else f"{width} columns and no header"
        raise OptionError(f"{self.account.label} has no column {column!r}. It has {has}.")

    def batches(
        self,
        work: Callable[[Batch], Result],
        most: int | None = None,
        sieve: TaxonSieve | None = None,
    ) -> Iterator[Result]:
        """Run `work` on each piece of the file, on threads. Rows are split into `most` cells.

        Rows that the `sieve` marks are never split, but counted as those of another organism.
        """
        width, separator = max(self.width, len(self.header or [])), self.view.separator
        most = None if self.even or not most else most

        def numbered() -> Iterator[tuple[int, Strings]]:
            line = 1
            for chunk in self.view.file.chunks(SIEVED_CHUNK if sieve else None):
                lines = split_lines(hold_quoted(chunk, separator, width))
                yield line, lines
                line += len(lines)

        def split(task: tuple[int, Strings]) -> _Piece[Result]:
            first, lines = task
            if sieve and first > self.start and _has_full_rows(lines, separator, width):
                places = np.flatnonzero(~sieve(lines))
            else:
                places = np.arange(len(lines))
            sieved = len(lines) - len(places)
            if not len(places):
                return _Piece([], sieved)
            batch, comments = self._batch(
                first + places, lines.take(places) if sieved else lines, most
            )
            self._check(batch, lines, width)
            return _Piece([work(batch)], sieved, comments, idle=len(places) - len(batch.lines))

        idle = 0
        with self._hashing():
            for piece in stream(split, numbered(), min(thread_count(None), 4)):
                self.account.rows += piece.sieved
                self.account.drop(OTHER_ORGANISM, piece.sieved)
                self.account.skip("comment lines among the rows", piece.comments)
                idle += piece.idle
                if idle > MOST_IDLE_LINES:
                    raise LimitError(
                        f"{self.account.label} has more than {MOST_IDLE_LINES:,} empty lines and "
                        "comments, which is the limit."
                    )
                yield from piece.results

    @contextmanager
    def _hashing(self) -> Iterator[None]:
        """If the account lacks its checksum, take it meanwhile: it is a third of the work."""
        if self.account.sha256 is not None:
            yield
            return
        with ThreadPoolExecutor(1) as pool:
            # The bytes of a pipe are held in the context.
            hashed = pool.submit(copy_context().run, checksum, self.account.label)
            if thread_count(None) == 1:
                hashed.result()
            yield
            self.account.sha256 = hashed.result()

    def _batch(self, places: Ints, lines: Strings, most: int | None) -> tuple[Batch, int]:
        separator = self.view.separator
        keep = places >= self.start
        # Only a line that starts with one of a few characters can be empty or a comment.
        data, offsets = line_bytes(lines)
        leading = data[offsets[:-1]]
        odd = np.flatnonzero(np.isin(leading, list(f'\n\t "#!-=_`{separator}'.encode())) & keep)
        empty = pc.equal(pc.utf8_trim(lines.take(odd), f'\n\t "{separator}'), "")
        comment = mask(pc.match_substring_regex(lines.take(odd), COMMENT))
        keep[odd[comment | mask(empty)]] = False
        lists = split_cells(lines if keep.all() else lines.filter(keep), separator, most)
        offsets = lists.offsets.to_numpy()
        return Batch(lists.values, offsets[:-1], np.diff(offsets), places[keep]), int(comment.sum())

    def _check(self, batch: Batch, lines: Strings, width: int) -> None:
        """Refuse a row with too few cells for the layout, or more than the other rows have."""
        label = self.account.label
        if self.least_cells and len(batch.widths):
            short = batch.widths < self.least_cells
            short[-1] |= _ends_mid_row(lines, self.view.separator)
            if short.any():
                raise InputError(
                    f"{label}, line {batch.lines[short][0]}: the row has only "
                    f"{batch.widths[short][0]} columns, too few for {self.account.format}. The "
                    "file may be cut off: fetch it again, or remove the line."
                )
        if self.even:
            long_rows, _, _ = batch.rest(width)
            if len(long_rows):
                raise InputError(
                    f"{label}, line {batch.lines[long_rows[0]]}: the row has more than the {width} "
                    "columns of the others. Give the table a header, or put quotes round a name "
                    f"that holds {SEPARATORS.get(self.view.separator)}, or save the table with "
                    "tabs."
                )

    def read(
        self, roles: Mapping[str, int], *, rest: int | None = None, taxon: str | None = None
    ) -> Rows:
        """The columns at `roles`.

        With `rest`, each filled cell from that column on makes a row, under the role `item`. With
        `taxon`, rows of other organisms are dropped as the file streams by.
        """
        separator = self.view.separator
        taxon_roles = [role for role in roles if role.startswith("taxon")] if taxon else []
        taxa_seen: set[str] = set()
        # NCBI's files hold all organisms, and start each row with its taxon.
        starts_with_taxon = any(roles[role] == 0 for role in taxon_roles)
        sieve = TaxonSieve(taxon, separator, taxa_seen) if taxon and starts_with_taxon else None

        def work(batch: Batch) -> tuple[dict[str, Strings], Ints, int]:
            all_rows = len(batch.lines)
            for role in taxon_roles:
                cells = batch.column(roles[role]).dictionary_encode()
                taxa = [taxon_of(cell) for cell in cells.dictionary.to_pylist()]
                taxa_seen.update(taxa)
                wanted = np.array([one in (taxon, "") for one in taxa], dtype=bool)
                batch = batch.keep(wanted[cells.indices.to_numpy()])
            of_other_organisms = all_rows - len(batch.lines)
            columns = {}
            if rest is not None:
                batch, columns["item"] = _each_item(batch, rest)
            columns |= {role: batch.column(place) for role, place in roles.items()}
            coded = {role: cells.dictionary_encode() for role, cells in columns.items()}
            return coded, batch.lines, of_other_organisms

        pieces = []
        lines = []
        taxon_counts = Counter[str]()
        # Splitting stops after the last column that is needed.
        most_cells = max([*roles.values(), self.least_cells]) + 1 if rest is None else None
        for columns, line_numbers, of_other_organisms in self.batches(work, most_cells, sieve):
            self.account.rows += len(line_numbers) + of_other_organisms
            self.account.drop(OTHER_ORGANISM, of_other_organisms)
            pieces.append(columns)
            lines.append(line_numbers.astype(np.int32))
            check_rows(self.account.label, self.account.kept)
            if "taxon" in roles and not taxon:
                taxon_counts += _column([columns["taxon"]], separator).map(taxon_of).counts()
                if self.account.kept > ROWS_BEFORE_ASKING_FOR_TAXON:
                    main_taxon(taxon_counts, self.account.label, 0.5)
        if taxon_roles and self.account.rows and not self.account.kept:
            raise InputError(
                f"{self.account.label} has no rows for taxon {taxon}. It has "
                f"{examples(sorted(taxa_seen - {''}), 20)}."
            )
        joined = {
            role: _column([one[role] for one in pieces], separator, role in NAMING_ROLES)
            for role in pieces[0]
        }
        rows = Rows(joined, np.concatenate(lines), self.account)
        self._skip_repeated_headers(rows, roles)
        if not self.account.rows and not self.is_ours:
            raise InputError(f"{self.account.label} has no rows of data below its header.")
        return rows

    def _skip_repeated_headers(self, rows: Rows, roles: Mapping[str, int]) -> None:
        if self.header:
            again = [rows[role].equals(self.name(place)) for role, place in roles.items()]
            repeated = np.logical_and.reduce(again[:2])
            if again and repeated.any():
                self.account.skip("repeats of the header", repeated.sum())
                self.account.rows -= int(repeated.sum())
                rows.take(~repeated)


def _has_full_rows(lines: Strings, separator: str, width: int) -> bool:
    """Whether the separators add up and the last line ends. If not, a row may be cut off."""
    mark = separator.encode()
    if separator == SPACE or len(mark) != 1:
        return False
    data, _ = line_bytes(lines)
    separators = np.count_nonzero(data == mark[0])
    return bool(separators == len(lines) * (width - 1) and data[-1] == ord("\n"))


def _ends_mid_row(lines: Strings, separator: str) -> bool:
    """Without a line end, only its length beside the rows above can tell if the last is whole."""
    *above, last = lines[-20:].to_pylist()
    if last.endswith("\n") or re.match(COMMENT, last):
        return False

    def length(line: str) -> int:
        return len(line.rstrip(f"\n{separator}").split(separator))

    shortest = min((cells for cells in map(length, above) if cells > 2), default=0)
    return length(last) < shortest


def _each_item(batch: Batch, start: int) -> tuple[Batch, Strings]:
    """The batch with a row for each item; a row without any gets one empty item."""
    rows, _, items = batch.rest(start)
    bare = np.flatnonzero(np.bincount(rows, minlength=len(batch.lines)) == 0)
    rows = np.append(rows, bare)
    items = pa.concat_arrays([items, pa.repeat("", len(bare))])
    return Batch(batch.cells, batch.starts[rows], batch.widths[rows], batch.lines[rows]), items


def _column(parts: list[Strings], separator: str, are_names: bool = False) -> Column:
    """Join the pieces of a column, each of which has its own dictionary."""
    values = clean(pa.concat_arrays([part.dictionary for part in parts]), separator)
    merged = (whole_ids(values) if are_names else values).dictionary_encode()
    recode, at, codes = merged.indices.to_numpy(), 0, []
    for part in parts:
        codes.append(recode[at : at + len(part.dictionary)][part.indices.to_numpy()])
        at += len(part.dictionary)
    return Column(np.concatenate(codes), text_index(merged.dictionary.to_pandas()))


def keep_one_taxon(rows: Rows, wanted: str | None, share: float) -> None:
    """Settle the organism: the one asked for, else the one with `share` of the rows."""
    roles = [role for role in rows.columns if role.startswith("taxon")]
    if not roles:
        return

    counts = sum((rows[role].map(taxon_of).counts() for role in roles), Counter[str]())
    taxon = rows.account.taxon = wanted or main_taxon(counts, rows.account.label, share)
    for role in roles:
        rows.drop_where(role, lambda cell: taxon_of(cell) not in (taxon, ""), OTHER_ORGANISM)
    if not wanted and len(counts.keys() - {""}) > 1:
        rows.account.note(f"Kept taxon {taxon}, the commonest. Choose another with `taxon=`.")
