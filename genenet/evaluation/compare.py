"""Scorers side by side, over one universe."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from genenet._utils.notebook import table_html
from genenet._utils.terminal import table_text
from genenet.data.annotations import Annotations
from genenet.data.names import NameMatch
from genenet.data.network import Network
from genenet.errors import check_counts, unknown
from genenet.evaluation import leave_one_out
from genenet.evaluation.accuracy import Evaluation
from genenet.evaluation.baselines import baseline_values
from genenet.evaluation.circularity import fair_against
from genenet.evaluation.curve import Curve
from genenet.evaluation.evaluate import evaluation_of
from genenet.evaluation.holdout import FairTest
from genenet.evaluation.intervals import interval_table
from genenet.evaluation.overlap_views import plane_table, response_table
from genenet.options import analyses, reading, steps
from genenet.options.arguments import as_list
from genenet.options.declaration import declared
from genenet.scorers.base import Scorer
from genenet.scorers.catalogue import ScorerLike, expand
from genenet.scorers.projection import project

CALLS = (100, 1_000, 10_000, 100_000)
COMPARE_OPTIONS = (
    *analyses.COMPARISON,
    *steps.PROJECTION,
    reading.BACKGROUND,
    steps.REGULATORS,
    steps.SEED,
    steps.THREADS,
)
USUAL_SCORERS = ("oscal", "poisson", "ochiai", "glass")
USUAL_WITH_ONTOLOGY = ("accretion", *USUAL_SCORERS, "simgic", "resnik")
# The verdicts on a row. Only a baseline can be better than the best scorer.
BEST, WORSE, BETTER, UNDECIDED = "best scorer", "worse", "better", "too close to call"
STANDINGS_TITLE = (
    "Average precision and its difference from the best scorer's, with 95% intervals. "
    "The degree rows are baselines; reference-degree uses the answers."
)
STEADINESS_BANDS = 20
FIRST_BAND_PAIRS = 100  # fewer would give a PPV that is mostly noise


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """An `Evaluation` with a curve for each scorer, and the views of the OScal paper.

    Attributes
    ----------
    evaluation
        The curves of all the scorers and of the baselines, on the same pairs.
    scorers
        The scorers, in the order given.
    intervals
        Each figure of each scorer, and its difference from the best, with 95% intervals.
    plane
        Pairs and PPV in each cell of overlap d and expansion ratio R.
    annotations, parameters, matches
        What was scored, the options that all the scorers share, and how names matched.
    calls
        The numbers of calls at which `metrics` gives PPV.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> comparison = gn.compare(toy.annotations, toy.reference, ["oscal", "jaccard"])
    >>> comparison.metrics["scorer"].tolist()
    ['oscal', 'jaccard', 'degree', 'reference-degree']
    """

    evaluation: Evaluation
    scorers: tuple[Scorer, ...]
    intervals: pd.DataFrame
    plane: pd.DataFrame
    annotations: Annotations
    parameters: Mapping[str, Any]
    matches: Mapping[str, NameMatch]
    calls: tuple[int, ...] = CALLS

    @property
    def background(self) -> int:
        """N, the number of terms that a gene could have carried."""
        return self.annotations.background

    @property
    def metrics(self) -> pd.DataFrame:
        """The figures of each scorer, and then the ends of their 95% intervals."""
        curves = self.evaluation.curves
        table = self.evaluation.metrics
        for name, calls in _tops(self.calls, self.evaluation.pairs).items():
            table[name] = [curve.ppv_at(calls) for curve in curves]
        table["steadiness"] = [steadiness(curve) for curve in curves]
        for figure, rows in self.intervals.groupby("figure", sort=False):
            table[[f"{figure}_low", f"{figure}_high"]] = rows[["low", "high"]].to_numpy()
        return table

    def standings(self, figure: str = "average_precision") -> pd.DataFrame:
        """One figure's rows of `intervals` with a verdict: best first, and the baselines last."""
        rows = self.intervals[self.intervals["figure"] == figure]
        if rows.empty:
            raise unknown("figure", figure, self.intervals["figure"].unique())
        cases = {
            BEST: rows["scorer"] == rows["best"],
            WORSE: rows["difference_high"] < 0,
            BETTER: rows["difference_low"] > 0,
        }
        rows = rows.assign(verdict=np.select(list(cases.values()), list(cases), UNDECIDED))
        is_baseline = np.arange(len(rows)) >= len(self.scorers)
        rows = rows.iloc[np.lexsort([-rows["value"], is_baseline])].reset_index(drop=True)
        return rows.drop(columns=["figure", "best"]).rename(columns={"value": figure})

    @property
    def response(self) -> pd.DataFrame:
        """Each count scorer as one of d, R and r moves away from d = 12, R = 5 and r = 1."""
        return response_table(self.scorers, self.background)

    def to_pandas(self) -> pd.DataFrame:
        """The same as `metrics`."""
        return self.metrics

    def point_estimates(self) -> pd.DataFrame:
        """`metrics` without the intervals, and without what is the same for all scorers."""
        table = self.metrics.loc[:, :"steadiness"]
        return table.drop(columns=["pairs", "positives", "base_rate"])

    def __repr__(self) -> str:
        figures = table_text(self.point_estimates().drop(columns="best_cutoff"))
        return f"{figures}\n{STANDINGS_TITLE}\n{table_text(self.standings())}"

    def _repr_html_(self) -> str:
        return table_html(
            f"Reference: {self.evaluation.match}", self.metrics, self.evaluation.notes
        )


def _tops(calls: Iterable[int], pairs: int) -> dict[str, int]:
    """The numbers of calls that the universe is large enough for, by the name of their column."""
    return {f"ppv_at_{number}": number for number in calls if number <= pairs}


def steadiness(curve: Curve) -> float:
    """How steadily PPV rises with the score: Spearman's rho over 20 bands of rank.

    The bands are of equal width in log rank, from the best 100 pairs down to the last one scored.
    """
    first_end = min(FIRST_BAND_PAIRS, curve.scored / STEADINESS_BANDS + 1)
    ends = np.unique(np.geomspace(first_end, max(curve.scored, 1), STEADINESS_BANDS).round())
    ppv = np.diff(curve.found_in(ends), prepend=0) / np.diff(ends, prepend=0)
    ranks = pd.Series(ppv.round(12)).rank()  # rounded, so that equal PPVs tie
    if ranks.nunique() <= 1:
        return np.nan
    return float(np.corrcoef(ranks, -np.arange(len(ends)))[0, 1])


@declared(COMPARE_OPTIONS)
def compare(
    annotations: Annotations,
    reference: Network,
    scorers: ScorerLike | Iterable[ScorerLike] | None = None,
    *,
    genes: Iterable[str] | None = None,
    around: bool = False,
    nodes: Literal["genes", "terms"] | None = None,
    against: Annotations | None = None,
    min_term_size: int | None = None,
    max_term_size: int | None = None,
    exclude_terms: Iterable[str] = (),
    min_overlap: int | None = None,
    background: int | None = None,
    calls: int | Iterable[int] = CALLS,
    regulators: bool = False,
    seed: int = 0,
    threads: int | None = None,
) -> Comparison:
    """Evaluate several scorers on the same pairs.

    Parameters
    ----------
    annotations
        The genes and their terms.
    reference
        The pairs that count as true.
    scorers
        Names, scorers or functions; `glass:alpha=0.5,1,2` stands for three. The default is one
        scorer of each kind that the annotations allow.

    Returns
    -------
    The figures of each scorer, beside those of the baselines. Their 95% intervals come from leaving
    out each gene in turn (the jackknife).

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> comparison = gn.compare(toy.annotations, toy.reference, ["glass:alpha=0.5,1,2"])
    >>> len(comparison.scorers)
    3
    """
    usual = USUAL_WITH_ONTOLOGY if annotations.ontology else USUAL_SCORERS
    asked = as_list(usual if scorers is None else scorers) or usual
    by_label = {scorer.label: scorer for entry in asked for scorer in expand(entry)}
    chosen = tuple(by_label.values())
    calls = tuple(as_list(calls))
    for number in calls:
        check_counts(calls=number)
    annotations = fair_against(annotations, reference)  # once for all the scorers
    projection: dict[str, Any] = {
        "genes": genes if genes is None or isinstance(genes, str) else list(genes),
        "around": around,
        "nodes": nodes,
        "against": against,
        "min_term_size": min_term_size,
        "max_term_size": max_term_size,
        "exclude_terms": exclude_terms if isinstance(exclude_terms, str) else list(exclude_terms),
        "min_overlap": min_overlap,
        "background": background,
    }
    all_scores = [project(annotations, scorer, threads=threads, **projection) for scorer in chosen]

    # The held edges depend on names alone, so one universe serves all the scorers.
    tests = (FairTest.of(scores, reference, regulators, seed) for scores in all_scores)
    first_test = next(tests)
    scores, universe = first_test.scores, first_test.universe
    assert scores.annotations is not None  # they were projected

    tops = _tops(calls, universe.pairs)
    rows = [leave_one_out.of_scores(scores, universe, tops)]
    rows += [leave_one_out.of_scores(test.scores, universe, tops) for test in tests]
    for name, values in baseline_values(universe, scores.annotations.gene_size_array).items():
        rows.append(leave_one_out.of_baseline(name, values, universe, tops))
    return Comparison(
        evaluation=evaluation_of(first_test, tuple(row.curve for row in rows)),
        scorers=chosen,
        intervals=interval_table(rows, len(chosen), tops),
        plane=plane_table(scores, scores.annotations, universe),
        annotations=scores.annotations,
        parameters={
            name: scores.parameters[name] for name in projection if name in scores.parameters
        },
        matches=scores.matches,
        calls=calls,
    )
