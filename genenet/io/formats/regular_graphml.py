"""Splitting GraphML a column at a time, where it is as regular as programs write it.

A regular file is a head, then nothing but plain nodes and edges, then the two closing tags. The XML
parser reads the head, and one pattern proves that the rest is plain and well formed. At the first
doubt `IrregularError` is raised, and the XML parser reads the whole file, or says what is wrong.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from genenet._utils.arrays import Ints, Mask
from genenet.io.tables.cells import Strings

ESCAPES = {
    "&": "&amp;",  # first, because the other escapes hold one
    "<": "&lt;",
    ">": "&gt;",
    '"': "&quot;",
    "\t": "&#9;",
    "\n": "&#10;",
    "\r": "&#13;",
}
_READ_ESCAPES = ESCAPES | {"'": "&apos;"}  # other programs write this one too

# Plain text has no markup, nothing that XML forbids, and no blank that a parser would change.
_NEVER_PLAIN = r"<>&\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}"
_ESCAPE = "|".join(_READ_ESCAPES.values())
_TEXT = f"(?:[^{_NEVER_PLAIN}]|{_ESCAPE})*"
_QUOTED = rf'"(?:[^{_NEVER_PLAIN}"\t\n]|{_ESCAPE})*"'
_BLANKS = r"[ \t\r\n]*"
_DATA = f"(?:{_BLANKS}<data key={_QUOTED}>{_TEXT}</data>)*{_BLANKS}"
_NODE = f"<node id={_QUOTED}(?: ?/>|>{_DATA}</node>)"
_EDGE = f"<edge(?: id={_QUOTED})? source={_QUOTED} target={_QUOTED}(?: ?/>|>{_DATA}</edge>)"
_PLAIN_ELEMENTS = f"^(?:(?:{_NODE}|{_EDGE}){_BLANKS})*$"

_ELEMENT_START = re.compile(b"<(?:node|edge) ")
_END = re.compile(f"</graph>{_BLANKS}</graphml>{_BLANKS}".encode())
_PROBE_ID = "\u00e9"  # its two bytes in UTF-8 are two other characters in any other encoding
_LONGEST_ELEMENT = 1 << 24  # bytes; bounds what is held while the start of the next is sought


class IrregularError(Exception):
    """The file needs the XML parser. It may well be valid."""


class Cells(NamedTuple):
    """Some nodes or some edges as text, which is null where an element has none."""

    ids: dict[str, Strings]
    """By attribute: `id`, or `source` and `target`."""
    data: dict[str, Strings]
    """By key. A key that no element uses may be absent."""


def split_head(blocks: Iterator[bytes]) -> tuple[list[Element], Iterator[bytes]]:
    """The `<key>` elements of a file, and the rest of it in pieces of whole nodes and edges."""
    first_block = next(blocks, b"")
    first_element = _ELEMENT_START.search(first_block)
    if first_element is None:
        raise IrregularError
    head = first_block[: first_element.start()]
    rest = first_block[first_element.start() :]
    return _keys(head), _pieces(chain([rest], blocks))


def _keys(head: bytes) -> list[Element]:
    """The head's keys, once a node that is put after it has been parsed as it was written."""
    if b"<!DOCTYPE" in head or b"\0" in head:  # in UTF-16, a DOCTYPE would not be seen
        raise IrregularError
    try:
        root = fromstring(head + f'<node id="{_PROBE_ID}"/></graph></graphml>'.encode())
    except (ParseError, ValueError, LookupError) as error:  # the last two, for an odd encoding
        raise IrregularError from error
    elements = [*root.iterfind(".//{*}node"), *root.iterfind(".//{*}edge")]
    if [element.get("id") for element in elements] != [_PROBE_ID]:
        raise IrregularError
    keys = root.findall("{*}key")
    if keys != root.findall(".//{*}key"):
        raise IrregularError
    return keys


def _pieces(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Each piece ends where a node or an edge starts, and the last at the closing tags."""
    unfinished = b""
    for block in blocks:
        last_node = block.rfind(b"<node ")
        last_start = max(last_node, block.rfind(b"<edge ", last_node + 1))
        if last_start >= 0:
            yield unfinished + memoryview(block)[:last_start]
            unfinished = block[last_start:]
        else:
            unfinished += block
        if len(unfinished) > _LONGEST_ELEMENT:
            raise IrregularError
    end = unfinished.rfind(b"</graph>")
    if end < 0 or not _END.fullmatch(unfinished, end):
        raise IrregularError
    yield unfinished[:end]


def split_piece(key_ids: Sequence[str], piece: bytes) -> tuple[Cells, Cells]:
    """The nodes and the edges of a piece, with their data under these keys."""
    _require_plain(piece)
    characters = np.frombuffer(piece, np.uint8)
    # In plain elements each `<` opens a tag, and the next letter tells which.
    tags = np.flatnonzero(characters == ord("<"))
    initials = characters[tags + 1]
    quotes = np.flatnonzero(characters == ord('"'))

    def attribute(opening_quotes: Ints) -> Strings:
        return _between(piece, quotes[opening_quotes] + 1, quotes[opening_quotes + 1])

    is_element = (initials == ord("n")) | (initials == ord("e"))
    is_node = initials[is_element] == ord("n")
    node_tags = tags[is_element][is_node]
    edge_tags = tags[is_element][~is_node]
    node_ids = {"id": attribute(np.searchsorted(quotes, node_tags))}
    has_own_id = characters[edge_tags + len("<edge ")] == ord("i")
    source_quotes = np.searchsorted(quotes, edge_tags) + 2 * has_own_id
    ends = {"source": attribute(source_quotes), "target": attribute(source_quotes + 2)}

    data_tags = np.flatnonzero(initials == ord("d"))
    key_quotes = np.searchsorted(quotes, tags[data_tags])
    keys = pc.index_in(attribute(key_quotes), pa.array(key_ids, pa.string()))
    keys = keys.fill_null(len(key_ids)).to_numpy()  # undeclared keys share a last place
    text_starts = quotes[key_quotes + 1] + len('">')
    text_ends = tags[data_tags + 1]
    texts = _between(piece, text_starts, text_ends)

    # For each key and element, its place in `texts`, or -1.
    owners = np.cumsum(is_element)[data_tags] - 1
    places = np.full((len(key_ids) + 1, len(is_node)), -1, dtype=np.int32)
    places[keys, owners] = np.where(text_ends > text_starts, np.arange(len(texts)), -1)

    def data(is_chosen: Mask) -> dict[str, Strings]:
        by_key = zip(key_ids, places[:-1].compress(is_chosen, axis=1), strict=True)
        return {
            key: texts.take(pa.array(own, mask=own < 0)) for key, own in by_key if (own >= 0).any()
        }

    return Cells(node_ids, data(is_node)), Cells(ends, data(~is_node))


def _require_plain(piece: bytes) -> None:
    whole = _strings(piece, np.array([0, len(piece)]))
    try:
        whole.validate(full=True)
    except pa.ArrowInvalid as error:  # it is not UTF-8
        raise IrregularError from error
    if not pc.match_substring_regex(whole, _PLAIN_ELEMENTS)[0].as_py():
        raise IrregularError


def _strings(piece: bytes, offsets: Ints) -> Strings:
    """The text from each offset to the next, with no copy."""
    buffers = pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(piece)
    return pa.StringArray.from_buffers(len(offsets) - 1, *buffers)


def _between(piece: bytes, starts: Ints, ends: Ints) -> Strings:
    """The text of these stretches, which are in order, with its escapes undone."""
    offsets = np.append(np.column_stack([starts, ends]), len(piece))
    stretches_and_gaps = _strings(piece, offsets)
    text = stretches_and_gaps.take(np.arange(0, len(stretches_and_gaps), 2))
    written = text.buffers()[2].to_pybytes()
    if b"&" in written:
        for character, escape in reversed(_READ_ESCAPES.items()):
            if escape.encode() in written:
                text = pc.replace_substring(text, escape, character)
    return text
