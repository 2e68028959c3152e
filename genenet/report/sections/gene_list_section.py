"""The section on a user's gene list: whether it hangs together, and its themes."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from genenet._utils.terminal import table_text
from genenet.community.communities import Communities
from genenet.genesets.coherence import RANDOM_LISTS, SIGNIFICANT, Coherence
from genenet.genesets.enrichment import SIGNIFICANT_FDR, Enrichment
from genenet.genesets.list_themes import LARGEST_TERM
from genenet.report.section import Section

THEME_COLUMNS = ["community", "name", "size", "with_term", "term", "list_fdr", "other_terms"]


@dataclass(frozen=True, eq=False)
class GeneListSection(Section):
    """`enrichment` is None if the communities hold more than the listed genes."""

    coherence: Coherence | None
    communities: Communities
    enrichment: Enrichment | None
    background_note: str

    def heading(self) -> str:
        return "Themes of your list" if self.enrichment else ""

    def parts(self) -> Mapping[str, Any]:
        return {"coherence": self.coherence}

    def summary(self) -> Mapping[str, Any]:
        return {"coherence": self.coherence and asdict(self.coherence)}

    def findings(self) -> list[str]:
        if self.coherence is None:
            return ["The list is too short or too long to be compared with random lists."]
        score, chance = self.coherence.score, self.coherence.random_mean
        verdict = "more" if self.coherence.p <= SIGNIFICANT else "not clearly more"
        return [
            f"Your genes are {verdict} alike than random genes with as many annotations "
            f"(similarity {score:.3g} against {chance:.3g})."
        ]

    def details(self) -> list[str]:
        return [str(self.coherence)] if self.coherence else []

    def trust(self) -> list[str]:
        return [
            "Modules are genes that belong together, and even a random list has some. They are no "
            "sign of enrichment."
        ]

    def lines(self) -> list[str]:
        tables = [table.drop(columns="other_terms") for table in self.shown_tables().values()]
        themes = [f"themes:\n{table_text(table)}" for table in tables]
        coherence = self.details() or self.findings()
        return [*coherence, self.background_note, *themes, *self.trust()]

    def shown_tables(self) -> Mapping[str, pd.DataFrame]:
        if self.enrichment is None or not self.communities.count():
            return {}
        caption = "Each theme's term, how many of its genes have it, and its FDR in the whole list"
        return {caption: self.communities.table()[THEME_COLUMNS]}

    def methods(self) -> list[str]:
        sentences = []
        if self.coherence:
            sentences.append(
                "The mean of each listed gene's five best scores within the list was compared "
                f"with that of {RANDOM_LISTS} random lists, matched on their numbers of terms "
                f"({self.background_note})."
            )
        if self.enrichment:
            sentences.append(
                f"Communities were named after terms of up to {LARGEST_TERM} genes that were "
                f"enriched in the list (hypergeometric test, FDR {SIGNIFICANT_FDR})."
            )
        return sentences
