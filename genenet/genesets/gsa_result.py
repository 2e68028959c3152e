"""The result of gene set analysis."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from genenet._utils.arrays import Floats, Ints
from genenet._utils.notebook import table_html
from genenet._utils.plurals import counted
from genenet.data.account import Account
from genenet.data.names import NameMatch
from genenet.errors import unknown
from genenet.genesets import walk
from genenet.genesets.enrichment import SIGNIFICANT_FDR
from genenet.genesets.statistics import METHODS
from genenet.genesets.themes import theme_table


@dataclass(frozen=True, repr=False, eq=False)
class GeneSetResult:
    """What `gsa` returns: the sets that were tested, most significant first.

    Attributes
    ----------
    table
        A row for each set. As from `enrich`, it starts with `term`, `name`, `size`, `p` (here
        two-sided) and `fdr`, and ends with `genes`, those that make the score: GSEA's leading
        edge, or else all members. Between are `score` (positive if higher in the first class),
        `z` (the score in standard deviations of its null), `null`, `p_at_floor` (true if the null
        can give no smaller p) and `set` (a label of id and name). GSEA adds `es` (the score), `nes`
        (the score over the mean size of null scores of its sign) and `leading_edge`. A significant
        set has a `theme`, and one set in each theme is its `representative`.
    ranking
        Each gene's score, highest first. The order of tied genes is arbitrary, and is not used.
    members
        Each set's places in the ranking.
    parameters
        The method, gene statistic, null, classes, seed and number of permutations, and `notes`
        on what was decided from the data.
    match
        How the genes of the data matched those of the sets.
    accounts
        What became of the genes, and of the sets.

    Examples
    --------
    >>> import pandas as pd
    >>> import genenet as gn
    >>> ranks = pd.Series({"a": 3.0, "b": 1.0, "c": -1.0, "d": -2.0})
    >>> result = gn.gsa(ranks, {"top": ["a", "b"]}, min_size=2)
    >>> result.table["leading_edge"].tolist()
    ['a|b']
    >>> result.running_sum("top").tolist()
    [0.75, 1.0, 0.5, 0.0]
    """

    table: pd.DataFrame
    ranking: pd.Series
    members: Mapping[str, Ints]
    parameters: Mapping[str, Any]
    match: NameMatch
    accounts: tuple[Account, Account]

    @property
    def themes(self) -> pd.DataFrame:
        """A row per theme: that of its representative, with the number of its `sets`."""
        return theme_table(self.table)

    @property
    def ignores_correlation(self) -> bool:
        """Whether the null takes genes to be independent. Permuting samples does not."""
        return "samples" not in self.parameters["null"]

    def label(self, name: str) -> str:
        """A set's key in `members`, from its `term` or its `set` in the table."""
        if name in self.members:
            return name
        labels = dict(zip(self.table["term"], self.table["set"], strict=True))
        if name not in labels:
            raise unknown("set", name, self.members)
        return str(labels[name])

    def running_sum(self, name: str) -> Floats:
        """GSEA's running sum at each gene of the ranking, for a `term` or `set` of the table."""
        name = self.label(name)
        method = METHODS[self.parameters["method"]]
        weighted = method.weighted or not method.walks  # a mean is drawn with the usual walk
        return walk.running_sum(walk.rank(self.ranking.to_numpy(), weighted), self.members[name])

    def to_pandas(self) -> pd.DataFrame:
        """A copy of the table."""
        return self.table.copy()

    def __str__(self) -> str:
        facts, sets = self.parameters, self.accounts[1]
        lines = [
            f"genes of the data, among those of the sets: {self.match}",
            f"sets: tested {sets.kept:,} of {sets.rows:,}",
        ]
        lines += [f"  dropped {count:,}: {reason}" for reason, count in sets.dropped.items()]
        lines.append(f"{facts['method']} on {facts['statistic']}; null: {facts['null']}")
        lines += [f"note: {note}" for note in facts["notes"]]
        if at_floor := self.table["p_at_floor"].sum():
            lines.append(f"note: {at_floor:,} sets have the smallest p that this null can give")
        if classes := facts["classes"]:
            lines.append(f"a positive score means higher in {classes[0]} than in {classes[1]}")
        if self.ignores_correlation:
            lines.append("note: this null overstates significance for sets of correlated genes")
        significant = self.table["theme"].count()
        summary = f"{counted(significant, 'set')} at an FDR of {SIGNIFICANT_FDR}"
        if len(self.themes):
            summary += f", in {counted(len(self.themes), 'theme')}"
        return "\n".join([*lines, summary])

    def __repr__(self) -> str:
        return f"<GeneSetResult: {len(self.table):,} sets, {self.parameters['method']}>"

    def _repr_html_(self) -> str:
        shown = self.table.drop(columns=["set", "leading_edge", "genes"], errors="ignore")
        return table_html(self, shown.head(10))
