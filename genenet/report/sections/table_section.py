"""A section for any analysis whose outcome is tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from genenet._utils.terminal import table_text
from genenet.report.section import Figure, Section


@dataclass(frozen=True, eq=False)
class ResultTable:
    """A file of the folder. With a caption the page shows it, and if `printed` the terminal too."""

    file_name: str
    table: pd.DataFrame
    caption: str = ""
    printed: bool = False


@dataclass(frozen=True, eq=False)
class TableSection(Section):
    """Some tables, with the sentences and figures that go with them."""

    title: str
    results: Sequence[ResultTable]
    methods_sentences: Sequence[str] = ()
    trust_sentences: Sequence[str] = ()
    plots: Sequence[Figure] = ()
    conclusions: Sequence[str] = ()

    def heading(self) -> str:
        return self.title

    def tables(self) -> Mapping[str, pd.DataFrame]:
        return {result.file_name: result.table for result in self.results}

    def shown_tables(self) -> Mapping[str, pd.DataFrame]:
        return {result.caption: result.table for result in self.results if result.caption}

    def lines(self) -> list[str]:
        printed = [result for result in self.results if result.printed and len(result.table)]
        return [f"{result.file_name}:\n{table_text(result.table)}" for result in printed]

    def findings(self) -> list[str]:
        return list(self.conclusions)

    def trust(self) -> list[str]:
        return list(self.trust_sentences)

    def methods(self) -> list[str]:
        return list(self.methods_sentences)

    def figures(self) -> list[Figure]:
        return list(self.plots)
