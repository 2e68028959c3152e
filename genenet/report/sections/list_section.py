"""The section on ranked lists of pairs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from genenet.pair_lists.indices import INDICES
from genenet.pair_lists.ranking import ListRanking
from genenet.report import file_names
from genenet.report.glossary import INDEX_MEANINGS, OVERALL_SCORES
from genenet.report.section import Section, Widget

SCRIPTS = ("bar_drawing.js", "lists.js")


@dataclass(frozen=True, eq=False)
class ListSection(Section):
    ranking: ListRanking

    def heading(self) -> str:
        return "Choose lists and indices"

    def parts(self) -> Mapping[str, Any]:
        return {"ranking": self.ranking}

    def tables(self) -> Mapping[str, pd.DataFrame]:
        return {file_names.LISTS: self.ranking.to_pandas(), file_names.PAIRS: self.ranking.pairs}

    def lines(self) -> list[str]:
        return [repr(self.ranking)]

    def findings(self) -> list[str]:
        winners = self.ranking.winners
        outcome = "ranks first" if len(winners) == 1 else "share first place"
        indices = self.ranking.scores.shape[1]
        return [f"On the {indices} indices that had data, {' and '.join(winners)} {outcome}."]

    def details(self) -> list[str]:
        skipped = self.ranking.skipped.items()
        return [f"Index {index} was skipped: {reason}." for index, reason in skipped]

    def trust(self) -> list[str]:
        return [
            *(f"{note}." for note in self.ranking.notes),
            "A pair that the data lacks scores 0.",
        ]

    def methods(self) -> list[str]:
        indices = ", ".join(name.removeprefix("index_") for name in self.ranking.scores)
        return [
            f"The lists were ranked on the indices {indices} of PCTFPeval, by Lai, Chang and Wu."
        ]

    def widget(self) -> Widget:
        return Widget("lists.html", SCRIPTS, lists_data(self.ranking), styles=("lists.css",))


def lists_data(ranking: ListRanking) -> dict[str, Any]:
    """Tied scores are already the same number, and JSON keeps every digit of them."""
    overall = [
        {"column": column, "title": column.replace("_", " ").capitalize(), "meaning": meaning}
        for column, meaning in OVERALL_SCORES.items()
    ]
    return {
        "lists": ranking.scores.index.tolist(),
        "overall": overall,
        "indices": [_index_data(column) for column in ranking.scores.columns],
        "scores": ranking.scores.to_numpy().tolist(),
        "pairs": ranking.pairs.to_dict("split", index=False),
    }


def _index_data(column: str) -> dict[str, str]:
    number = int(column.removeprefix("index_"))
    title = f"{number}. {INDICES[number].title.capitalize()}"
    return {"column": column, "title": title, "meaning": INDEX_MEANINGS[number]}
