"""The section on the user's own genes: how many were found, and which were renamed or missed."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from genenet.data.names import BY_SYMBOL, NameMatch
from genenet.data.network import Network
from genenet.errors import examples
from genenet.report.section import Section

NAMED_IN_SENTENCE = 3
NAMED_ON_TERMINAL = 10


@dataclass(frozen=True, eq=False)
class NameSection(Section):
    """`noun` is what the user listed. `around` is a network that adds neighbours to the list."""

    match: NameMatch
    noun: str = "gene"
    around: Network | None = None

    def heading(self) -> str:
        return f"Your {self.noun}s that are missing or renamed" if self.shown_tables() else ""

    def lines(self) -> list[str]:
        if missing := self.match.missing:
            return [f"{self.noun}s left out: {examples(missing, NAMED_ON_TERMINAL)}"]
        return []

    def findings(self) -> list[str]:
        match = self.match
        nouns = self.noun if len(match.names) == 1 else f"{self.noun}s"
        text = f"{match.matched:,} of your {len(match.names):,} {nouns} found"
        if len(match.genes) < match.matched:
            text += f" ({len(match.genes):,} different ones)"
        if self.around is not None:
            is_listed = self.around.nodes.isin(match.among[match.genes])
            text += f", {(~is_listed).sum():,} added as their closest neighbours"
        if missing := match.unmatched["name"].tolist():
            text += f"; missing: {examples(missing, NAMED_IN_SENTENCE)}"
        return [text if text.endswith("...") else f"{text}."]

    def shown_tables(self) -> Mapping[str, pd.DataFrame]:
        names = self.match.to_pandas()
        is_missing = names["gene"] == ""
        renamed = names[~is_missing & (names["how"] != BY_SYMBOL)]
        renamed = renamed.assign(how="matched " + renamed["how"])
        table = pd.concat([names[is_missing].assign(gene="(left out)"), renamed])
        table.columns = pd.Index(["your name", "used as", "reason"])
        caption = f"{is_missing.sum():,} missing, {len(renamed):,} renamed"
        return {caption: table} if len(table) else {}
