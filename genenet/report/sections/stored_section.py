"""The section that holds a loaded folder as it was written."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from genenet.io.formats.own_tables import own_table
from genenet.io.writing.atomic import Content
from genenet.report.section import Section


@dataclass(frozen=True, eq=False)
class StoredSection(Section):
    """It comes last, so its files win over any that other sections would make anew."""

    stored_summary: Mapping[str, Any]
    contents: Mapping[str, bytes]
    other_parts: Mapping[str, Any]

    @cached_property
    def _tables(self) -> dict[str, pd.DataFrame]:
        names = [name for name in self.contents if name.endswith(".tsv")]
        return {name: own_table(self.contents[name]) for name in names}

    def parts(self) -> Mapping[str, Any]:
        paragraph = self.stored_summary.get("methods", "The methods are in this run's report.html.")
        return {
            "_stored_methods": paragraph,
            "_stored_summary": self.stored_summary,
            **self.other_parts,
        }

    def findings(self) -> list[str]:
        return list(self.stored_summary.get("findings", []))

    def tables(self) -> Mapping[str, pd.DataFrame]:
        return self._tables

    def files(self) -> Mapping[str, Content]:
        return {name: [content] for name, content in self.contents.items()}
