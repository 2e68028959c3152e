"""Opening an input as text or bytes: a file or a pipe; plain, compressed, zipped or a workbook."""

import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import IO, BinaryIO

from xopen import xopen

from genenet._utils.pipes import STANDARD_INPUT, is_pipe, read_pipe
from genenet._utils.pipes import PathLike as PathLike
from genenet.errors import GenenetError, InputError
from genenet.io.archives import choose_member, list_archive
from genenet.io.limits import LONGEST_LINE, check_document, check_expansion, check_last_line
from genenet.io.taxa import stated_taxon
from genenet.io.workbooks import is_xls, read_sheet

CHUNK = 1 << 21  # characters that a thread parses at a time
HEAD_SIZE = 1 << 18  # characters; enough to get past long headers, to the first rows
LONGEST_HEAD_LINE = 1 << 20  # JSON and XML may be a single line, which the head need not finish
MOST_LINES_IN_CELL = 50  # a quote that stays open for longer is taken for a stray one

_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)  # only Windows has the second flag
_COMPRESSION_SUFFIX = re.compile(r"\.(gz|bz2|xz|zst)$")
_WEB_PAGE = re.compile(r"(?is)\s*+(<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(!doctype html|html|head|body)")
_DAMAGE_ERRORS = (EOFError, OSError, zipfile.BadZipFile, lzma.LZMAError)
# xopen picks among optional libraries, each with an error class of its own, so these go by name.
_DAMAGE_ERROR_NAMES = (zlib.error.__name__, "IsalError", "ZstdError")


class InputFile:
    """A file or a pipe, or one member or sheet of it, as text.

    Attributes
    ----------
    path
        Where the file is.
    label
        The path as the user wrote it, for messages.
    member
        The chosen member of a zip archive, or sheet of a workbook.
    taxon
        The taxon that chose the member, if one did.
    """

    def __init__(
        self, path: PathLike, member: str | None = None, taxon: str | int | None = None
    ) -> None:
        self.path = Path("/dev/stdin" if path == STANDARD_INPUT else path).expanduser()
        self.label = os.fspath(path)
        self.member: str | None = None
        self.taxon: str | None = None
        self._sheet_text: bytes | None = None
        taxon = stated_taxon(taxon)
        with self._explaining_errors():
            self._piped = read_pipe(path) if is_pipe(path) else None
            if self._piped is None:
                self._require_regular_file()
            with self._stored() as stored:
                self._stored_bytes = stored.seek(0, os.SEEK_END)
                archive = list_archive(stored)
                if is_xls(stored) or (archive and archive.is_workbook):
                    size = archive.unpacked_bytes if archive else self._stored_bytes
                    check_document(self.label, size)
                    self.member, self._sheet_text = read_sheet(stored, self.label, member)
                elif archive:
                    self.member, self.taxon = choose_member(self.label, archive, member, taxon)

    @property
    def is_piped(self) -> bool:
        return self._piped is not None

    @property
    def is_workbook(self) -> bool:
        return self._sheet_text is not None

    @property
    def suffix(self) -> str:
        """The extension, without that of any compression."""
        name = self.member if self.member and not self.is_workbook else self.path.name
        return Path(_COMPRESSION_SUFFIX.sub("", name.lower())).suffix

    @cached_property
    def head(self) -> str:
        """The start of the text, enough to tell what it is."""
        with self._text() as text:
            head = text.read(HEAD_SIZE)
            head += text.readline(LONGEST_HEAD_LINE)
        if "\0" in head:
            raise InputError(f"{self.label} is not UTF-8 text. Save it as UTF-8, or as .xlsx.")
        if not head.strip():
            raise InputError(f"{self.label} is empty.")
        if _WEB_PAGE.match(head):
            raise InputError(
                f"{self.label} is a web page, not data. A download probably failed: fetch the file "
                "again from its direct address."
            )
        return head

    def chunks(self, size: int | None = None) -> Iterator[str]:
        """The text in pieces of whole lines, each of about `size` characters, or `CHUNK`."""
        unpacked = 0
        with self._text() as text:
            while chunk := text.read(size or CHUNK):
                chunk += text.readline(LONGEST_LINE)
                check_last_line(self.label, chunk)
                if _has_open_quote(chunk):  # it may end inside a cell of several lines
                    chunk += _read_to_closing_quote(text)
                unpacked += len(chunk)
                check_expansion(self.label, self._stored_bytes, unpacked)
                yield chunk

    def blocks(self) -> Iterator[bytes]:
        """The bytes in pieces, for formats that have no lines."""
        unpacked = 0
        with self.binary() as raw:
            while block := raw.read(CHUNK):
                unpacked += len(block)
                check_expansion(self.label, self._stored_bytes, unpacked)
                yield block

    def whole(self) -> bytes:
        """All the bytes, for formats that cannot be parsed in pieces."""
        blocks = []
        unpacked = 0
        for block in self.blocks():
            unpacked += len(block)
            check_document(self.label, unpacked)
            blocks.append(block)
        return b"".join(blocks)

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """The unpacked bytes, as an open file."""
        with self._explaining_errors(), ExitStack() as stack:
            if self._sheet_text is not None:
                yield BytesIO(self._sheet_text)
                return
            stored = stack.enter_context(self._stored())
            if self.member:
                archive = stack.enter_context(zipfile.ZipFile(stored))
                yield stack.enter_context(archive.open(self.member))
            else:
                yield stack.enter_context(xopen(stored, "rb", threads=0))

    def _stored(self) -> BinaryIO:
        """The bytes as they came, still packed."""
        if self._piped is not None:
            return BytesIO(self._piped)
        # Given no name, xopen goes by the content: browsers unpack and keep `.gz`.
        return open(os.open(self.path, _READ_BYTES), "rb")

    @contextmanager
    def _text(self) -> Iterator[IO[str]]:
        with self.binary() as raw, TextIOWrapper(raw, "utf-8-sig", errors="replace") as text:
            yield text

    def _require_regular_file(self) -> None:
        if not self.path.exists():
            raise InputError(f"{self.label} does not exist.")
        if self.path.is_dir():
            raise InputError(f"{self.label} is a folder.")
        if not self.path.is_file():
            raise InputError(f"{self.label} is not a regular file.")

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        """Turn the errors of reading and unpacking into one that names the file."""
        try:
            yield
        except GenenetError:
            raise
        except PermissionError as error:
            raise InputError(f"{self.label} cannot be read: {error.strerror}.") from error
        except Exception as error:
            if isinstance(error, _DAMAGE_ERRORS) or type(error).__name__ in _DAMAGE_ERROR_NAMES:
                raise InputError(
                    f"{self.label} is cut off or damaged ({error}). Fetch or copy it again."
                ) from error
            raise


def _has_open_quote(text: str) -> bool:
    # Most tables have no quotes, and looking for one is much quicker than counting them.
    return '"' in text and text.count('"') % 2 == 1


def _read_to_closing_quote(text: IO[str]) -> str:
    """The next lines, up to the one that closes an open quote."""
    lines = ""
    for _ in range(MOST_LINES_IN_CELL):
        lines += text.readline(LONGEST_LINE)
        closes_quote = lines.count('"') % 2 == 1
        if closes_quote or len(lines) > CHUNK:
            break
    return lines
