"""SIF as Cytoscape reads it: a name is whatever stands between two tabs, with no quoting."""

import re
from collections.abc import Iterator

import pandas as pd
import pyarrow.compute as pc

from genenet.data.network import Network
from genenet.errors import OutputError
from genenet.io.files import InputFile
from genenet.io.formats.attributes import edge_interactions
from genenet.io.limits import check_rows
from genenet.io.tables.cells import Strings
from genenet.io.writing.text import as_text, lines

_COMMENT_MARKS = ("#", "!")
# A table's reader takes these, at the start of a cell, for quoting or for a comment.
_MARKED_CELL = re.compile(r"""(?m)(^|\t)['"#!]""")
_UNDECODED = "\ufffd"


def sif_bytes(network: Network, name: str = "network") -> Iterator[memoryview]:
    """A line for each edge, then one for each node without any."""
    names = _on_one_line(pd.Series(network.nodes))
    interactions = _on_one_line(edge_interactions(network))
    # An edge has no direction, so where it can, a line starts with the end that is no comment.
    looks_like_comment = network.nodes.str.startswith(_COMMENT_MARKS)
    is_turned = looks_like_comment[network.source] & ~looks_like_comment[network.target]
    first = pc.if_else(is_turned, network.target, network.source)
    second = pc.if_else(is_turned, network.source, network.target)
    alone = names.filter(network.degree_array == 0)

    def edge_lines(rows: slice) -> list[Strings | str]:
        sources = names.take(first[rows])
        targets = names.take(second[rows])
        return [sources, "\t", interactions[rows], "\t", targets, "\n"]

    def node_lines(rows: slice) -> list[Strings | str]:
        return [alone[rows], "\t\t\n"]  # without a tab, a space would split the name

    yield from lines(len(network), edge_lines)
    yield from lines(len(alone), node_lines)


def _on_one_line(column: pd.Series) -> Strings:
    text = as_text(column)
    broken = text.filter(pc.match_substring_regex(text, "[\t\r\n]")).to_pylist()
    if broken:
        raise OutputError(
            f"{broken[0][:60]!r} holds a tab or a line end, which SIF cannot. Rename it, or write "
            "CX2 or GraphML."
        )
    return text


def literal_rows(file: InputFile) -> pd.DataFrame | None:
    """The source, interaction and target of each line, if quotes and marks are part of the names.

    That is so where every line is as `sif_bytes` writes it. For other files this gives None, and
    they are read as tables, which may have comments, or R's quotes round every cell.
    """
    if not any(_MARKED_CELL.search(chunk) for chunk in file.chunks()):
        return None
    rows = []
    for chunk in file.chunks():
        for line in chunk.removesuffix("\n").split("\n"):
            cells = line.split("\t")
            if _UNDECODED in line or not _is_plain(cells):
                return None
            rows.append(cells)
        check_rows(file.label, len(rows))
    return pd.DataFrame(rows, columns=["source", "interaction", "target"], dtype="str")


def _is_plain(cells: list[str]) -> bool:
    if len(cells) != 3:
        return False
    source, interaction, target = cells
    is_quoted = interaction.startswith('"')
    is_whole = bool(source) and bool(interaction) == bool(target)
    could_be_turned = bool(target) and not target.startswith(_COMMENT_MARKS)
    is_comment = source.startswith(_COMMENT_MARKS) and could_be_turned
    return is_whole and not is_quoted and not is_comment
