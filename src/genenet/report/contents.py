"""Everything that a run made, in one place for the report and the output folder."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from genenet.account import Account
from genenet.annotations import Annotations
from genenet.community.communities import Communities
from genenet.engine.scores import PairScores
from genenet.evaluation.compare import Comparison
from genenet.evaluation.pair_lists import ListRanking
from genenet.evaluation.results import Evaluation
from genenet.learning.combine import Combination
from genenet.learning.cuts import ChosenCut
from genenet.names import NameMatch
from genenet.network import Network


@dataclass(frozen=True, repr=False, eq=False)
class Contents:
    """A part is None where the run did not make it."""

    kind: str
    inputs: Mapping[str, Account]
    parameters: Mapping[str, Any]
    annotations: Annotations | None = None
    scores: PairScores | None = None
    network: Network | None = None
    communities: Communities | None = None
    evaluation: Evaluation | None = None
    cut: ChosenCut | None = None
    comparison: Comparison | None = None
    combination: Combination | None = None
    ranking: ListRanking | None = None
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """Further tables, by the name of their file."""
    command: str | None = None

    @property
    def matches(self) -> dict[str, NameMatch]:
        """Every list of names that was matched, by where it came from."""
        found = dict(self.scores.matches) if self.scores else {}
        found |= self.ranking.matches if self.ranking else {}
        return found | ({"reference": self.evaluation.match} if self.evaluation else {})

    @property
    def notes(self) -> list[str]:
        return (
            [*self.scores.notes, *(self.network.account.notes if self.network else ())]
            if self.scores
            else []
        )
