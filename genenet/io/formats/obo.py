"""OBO, the text format of GO and its relatives, read a whole tag at a time.

The file is a header and then stanzas, each a heading such as `[Term]` over lines of `tag: value`.
"""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genenet._utils.texts import arrow_strings
from genenet._utils.threads import stream
from genenet.data.account import Account
from genenet.data.ontology import Ontology
from genenet.errors import InputError, examples
from genenet.io.files import InputFile
from genenet.io.limits import check_rows
from genenet.io.tables.cells import Strings, line_bytes, mask, split_lines

PART_OF = ("part_of", "BFO:0000050", "OBO_REL:part_of")  # one relation, as ontologies spell it

_HEADINGS = ["[term]", "[typedef]", "[instance]"]
_TAGS = ["id", "name", "namespace", "is_a", "relationship", "alt_id", "is_obsolete", "replaced_by"]
_KEYWORDS = _HEADINGS + _TAGS
# How a line with one of the keywords can start: with its initial in either case, or indented.
_INITIALS = "".join(keyword[0] for keyword in _KEYWORDS)
_FIRST_BYTES = sorted(set(f"{_INITIALS}{_INITIALS.upper()} \t".encode()))
_LINE_COST = 3  # a kept line takes the memory of this many rows of a table
_MODIFIERS_AND_COMMENT = r"(\s+\{\w+=[^}]*\})?(\s+!.*)?$"


class _Lines(NamedTuple):
    keywords: pa.Array  # places in `_KEYWORDS`
    values: Strings


class _TermStanzas:
    """The lines of the `[Term]` stanzas. Every series is indexed by the number of the stanza."""

    def __init__(self, lines: _Lines) -> None:
        self._keywords = lines.keywords.to_numpy()
        self._values = lines.values
        is_heading = self._keywords < len(_HEADINGS)
        self._stanza = np.cumsum(is_heading)  # 0 for the file's header
        opens_term = self._keywords[is_heading] == _KEYWORDS.index("[term]")
        stanza_is_term = np.append(False, opens_term)
        self._in_term = stanza_is_term[self._stanza]
        self.ends_with_term = bool(stanza_is_term[-1])
        self.ids = _first_per_stanza(_word(self.values("id")).dropna())

    def values(self, tag: str) -> pd.Series:
        """All the values of a tag."""
        lines = self._in_term & (self._keywords == _KEYWORDS.index(tag))
        return self._values.filter(lines).to_pandas().set_axis(self._stanza[lines])

    def one_per_term(self, tag: str, default: str = "") -> pd.Series:
        """Each term's first value of a tag."""
        return _first_per_stanza(self.values(tag)).reindex(self.ids.index).fillna(default)

    def terms_of(self, values: pd.Series) -> pd.Series:
        """The id of the term that each of the values was written under."""
        return self.ids.reindex(values.index)


def read_obo(file: InputFile) -> Ontology:
    """The terms of an OBO file, with their links and their former ids."""
    stanzas = _TermStanzas(_read_lines(file))
    is_a_parents = _word(stanzas.values("is_a"))
    if stanzas.ends_with_term:  # a whole file ends with its [Typedef]s, or else lacks no term
        _refuse_cut_off(file, stanzas.ids, is_a_parents.dropna())
    default_aspect = _header_value(file, "default-namespace") or ""
    terms = pd.DataFrame(
        {
            "id": stanzas.ids,
            "name": _plain_names(stanzas.one_per_term("name")),
            "aspect": _plain_names(stanzas.one_per_term("namespace", default_aspect)),
            "obsolete": stanzas.one_per_term("is_obsolete").str.lower().str.startswith("true"),
        }
    )
    release = _header_value(file, "data-version") or _header_value(file, "date")
    return Ontology.from_pandas(
        terms,
        _links(stanzas, is_a_parents),
        aliases=_aliases(stanzas),
        account=Account(file.label, "OBO", release),
    )


def _read_lines(file: InputFile) -> _Lines:
    keywords = []
    values = []
    line_count = 0
    for lines in stream(_parse_chunk, file.chunks()):
        line_count += len(lines.keywords)
        check_rows(file.label, line_count, cost=_LINE_COST)
        keywords.append(lines.keywords)
        values.append(lines.values)
    return _Lines(pa.concat_arrays(keywords), pa.concat_arrays(values))


def _parse_chunk(chunk: str) -> _Lines:
    """The lines that have one of the keywords."""
    lines = split_lines(chunk)
    # Definitions, synonyms and cross-references are most of the file; their first letter tells.
    text, offsets = line_bytes(lines)
    first_bytes = text[offsets[:-1]]
    lines = lines.filter(np.isin(first_bytes, _FIRST_BYTES))

    # A line's first part is its tag and its last part the value. A heading has only one part.
    parts = pc.split_pattern(lines, ":", max_splits=1)
    first_parts = parts.offsets[:-1]
    last_parts = pc.subtract(parts.offsets[1:], 1)
    tags = pc.ascii_trim_whitespace(parts.values.take(first_parts))
    keywords = pc.index_in(pc.ascii_lower(tags), pa.array(_KEYWORDS))
    is_wanted = keywords.is_valid()
    values = parts.values.take(last_parts.filter(is_wanted))
    return _Lines(keywords.filter(is_wanted), pc.ascii_trim_whitespace(values))


def _links(stanzas: _TermStanzas, is_a_parents: pd.Series) -> pd.DataFrame:
    relationships = stanzas.values("relationship")  # such as "part_of GO:0005634 ! nucleus"
    relations = _word(relationships)
    relations = relations.mask(relations.isin(PART_OF), "part_of")
    parents = pd.concat([is_a_parents, _word(relationships, skip=1)])
    return pd.DataFrame(
        {
            "child": stanzas.terms_of(parents).array,
            "parent": parents.array,
            "relation": ["is_a"] * len(is_a_parents) + relations.tolist(),
        }
    )


def _aliases(stanzas: _TermStanzas) -> list[tuple[str, str]]:
    """Each former id, with the id to use in its place."""
    alt_ids = _word(stanzas.values("alt_id"))
    replacements = _word(stanzas.values("replaced_by"))
    merged = zip(alt_ids.tolist(), stanzas.terms_of(alt_ids).tolist(), strict=True)
    replaced = zip(stanzas.terms_of(replacements).tolist(), replacements.tolist(), strict=True)
    return [*merged, *replaced]


def _header_value(file: InputFile, tag: str) -> str | None:
    line = re.search(rf"(?m)^{tag}: *(\S+)", file.head)
    return line[1] if line else None


def _first_per_stanza(values: pd.Series) -> pd.Series:
    return values[~values.index.duplicated()]


def _word(values: pd.Series, skip: int = 0) -> pd.Series:
    """Each value's first word after `skip` others, up to any `! comment` or `{modifier}`."""
    pattern = rf"^(?:\S+\s+){{{skip}}}" + r"(?P<word>[^\s!{]+)"
    matches = pc.extract_regex(arrow_strings(values), pattern)
    return pc.struct_field(matches, "word").to_pandas().set_axis(values.index)


def _plain_names(names: pd.Series) -> pd.Series:
    """Names without trailing modifiers and comments, and with their escapes undone."""
    has_markup = mask(pc.match_substring_regex(arrow_strings(names), r"[\\!{]"))
    plain = names[has_markup].str.replace(_MODIFIERS_AND_COMMENT, "", regex=True)
    plain = plain.str.replace(r"\\(.)", r"\1", regex=True)
    return names.mask(has_markup, plain)


def _refuse_cut_off(file: InputFile, ids: pd.Series, parents: pd.Series) -> None:
    """A parent may be another ontology's term, but the file must define those of its own."""
    undefined = parents[~parents.isin(ids)].unique()
    if not len(undefined):
        return
    own_prefixes = {_prefix(term) for term in ids.tolist()}
    missing = [term for term in undefined if _prefix(term) in own_prefixes]
    if missing:
        raise InputError(
            f"{file.label} is cut off or incomplete: {len(missing):,} parent terms are never "
            f"defined ({examples(missing, 3)}). Fetch it again."
        )


def _prefix(term: str) -> str:
    prefix, _, _number = term.partition(":")
    return prefix
