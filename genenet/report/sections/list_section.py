"""The section on ranked lists of pairs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from genenet._utils.plurals import counted
from genenet.pair_lists.indices import INDICES
from genenet.pair_lists.ranking import ListRanking
from genenet.report import file_names
from genenet.report.glossary import INDEX_MEANINGS, OVERALL_SCORES
from genenet.report.section import Section, Widget
from genenet.report.wording import in_a_row

SCRIPTS = ("bar_drawing.js", "lists.js")


@dataclass(frozen=True, eq=False)
class ListSection(Section):
    ranking: ListRanking
    leads: bool = True
    """False where the page opens with other conclusions."""

    def heading(self) -> str:
        return "Choose lists and indices"

    def parts(self) -> Mapping[str, Any]:
        return {"ranking": self.ranking}

    def tables(self) -> Mapping[str, pd.DataFrame]:
        return {file_names.LISTS: self.ranking.to_pandas(), file_names.PAIRS: self.ranking.pairs}

    def lines(self) -> list[str]:
        return [repr(self.ranking)]

    def findings(self) -> list[str]:
        if not self.leads:
            return []
        scores, winners = self.ranking.scores, self.ranking.winners
        indices = counted(scores.shape[1], "index", "indices")
        indices += " (measures of how well other data support a list's pairs)"
        if len(scores) == 1:
            return [f"{winners[0]} was scored on {indices}, with no other list to compare it to."]
        if len(winners) == len(scores):
            return [f"No list is ahead: all {len(scores)} tie over {indices}."]
        table = self.ranking.to_pandas()
        first, behind = table.iloc[0], table.iloc[len(winners)]
        outcome = "ranks first" if len(winners) == 1 else "share first place"
        return [
            f"Of {len(scores)} lists, {in_a_row(winners)} {outcome} over {indices}.",
            f"The winning sum of ranks is {first['ranking_score']}, against "
            f"{behind['ranking_score']} for the next, {behind['list']}; lower is better.",
            "This orders the lists. It does not show that any beats random pairs.",
        ]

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
