"""The section on scorers side by side."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd

from genenet import report
from genenet._utils.plurals import counted
from genenet.evaluation.accuracy import BASELINE_WORDS, percent
from genenet.evaluation.compare import BETTER, STANDINGS_TITLE, UNDECIDED, WORSE, Comparison
from genenet.evaluation.curve import Curve
from genenet.options.analyses import COMPARISON
from genenet.options.declaration import methods_sentences
from genenet.report import file_names
from genenet.report.section import Figure
from genenet.report.sections.accuracy_section import (
    METRICS_CAPTION,
    AccuracySection,
    circularity_warning,
    top_size,
)
from genenet.report.sections.score_section import scorer_methods, scoring_methods
from genenet.report.wording import in_a_row

BASELINE_NAMES = {
    "degree": "the degree baseline",
    "reference-degree": "the reference-degree baseline (which uses the answers)",
}
VERDICT_WORDS = {
    WORSE: "It is clearly ahead of {}.",
    UNDECIDED: "These genes cannot tell it from {}.",
    BETTER: "It is clearly behind {}.",
}
MOST_RIVALS_NAMED = 3
TUNING_CAUTION = (
    "The constants of accretion were set on yeast and human GO against BioGRID, which flatters it "
    "on those data."
)
INTERVALS_METHOD = (
    "Confidence intervals (95%) came from the jackknife over genes, with the same genes left out "
    "for all scorers. Those of differences were widened for the number of pairs of scorers "
    "(Bonferroni)."
)
INTERVALS_CAPTION = (
    "Average precision with 95% intervals. Two scorers can differ clearly though their intervals "
    "overlap, since they are judged on the same genes: see the table of differences."
)
PLANE_CAPTION = (
    "PPV by overlap d and expansion ratio R = √(mn)/d. Each count scorer calls the pairs below "
    "its line, when it calls as many pairs as the reference has."
)


@dataclass(frozen=True, eq=False)
class ComparisonSection(AccuracySection):
    comparison: Comparison = field(kw_only=True)

    def parts(self) -> Mapping[str, Any]:
        return {**super().parts(), "comparison": self.comparison}

    def metrics(self) -> pd.DataFrame:
        return self.comparison.metrics

    def main_curve(self) -> Curve:
        return max(self._scorers_curves(), key=lambda curve: curve.average_precision)

    def _scorers_curves(self) -> tuple[Curve, ...]:
        return self.evaluation.curves[: len(self.comparison.scorers)]

    def tables(self) -> Mapping[str, pd.DataFrame]:
        views = {
            file_names.INTERVALS: self.comparison.intervals,
            file_names.PLANE: self.comparison.plane,
            file_names.RESPONSE: self.comparison.response,
        }
        return {**super().tables(), **views}

    def lines(self) -> list[str]:
        return [*self.evaluation.lines(curves=False), repr(self.comparison)]

    def findings(self) -> list[str]:
        best = self.main_curve()
        scorers = counted(len(self.comparison.scorers), "way")
        verdicts = self.comparison.standings().set_index("scorer")["verdict"]
        return [
            f"Of {scorers} to score how alike two {self.evaluation.words.node}s are, "
            f"“{best.scorer}” ranks the reference's pairs highest: its average precision (1 is "
            f"perfect) is {best.average_precision:.3g}, against {best.base_rate:.3g} by chance.",
            *self._beside_counting(verdicts),
            *self._beside_rivals(verdicts),
            *circularity_warning(self.evaluation),
        ]

    def _beside_counting(self, verdicts: pd.Series) -> list[str]:
        if "degree" not in verdicts:
            return []
        counting = BASELINE_WORDS["degree"].does.format(**self.evaluation.words._asdict())
        counting += f" ({self.evaluation['degree'].average_precision:.3g})"
        if verdicts["degree"] == WORSE:
            return [f"It clearly beats {counting}."]
        return [f"But it is not shown to beat {counting}, so these data recommend no scorer."]

    def _beside_rivals(self, verdicts: pd.Series) -> list[str]:
        rivals = verdicts.drop([self.main_curve().scorer, *BASELINE_NAMES], errors="ignore")
        if rivals.empty:
            return []
        close = [f"“{name}”" for name in rivals.index[rivals != WORSE]]
        if not close:
            runner_up = self.evaluation[rivals.index[0]]
            return [
                f"It is clearly ahead of the next best, “{runner_up.scorer}” "
                f"({runner_up.average_precision:.3g})."
            ]
        named = in_a_row(close) if len(close) <= MOST_RIVALS_NAMED else f"{len(close)} others"
        return [f"Its lead over {named} is small enough to be luck."]

    def details(self) -> list[str]:
        curves = self._scorers_curves()
        best = self.main_curve()
        top = top_size(best)
        surest = max(curves, key=lambda curve: curve.ppv_at(top))
        return [
            f"Of {len(curves)} scorers, {best.scorer} ranks all pairs best (average precision "
            f"{best.average_precision:.3g}). {self._verdicts()}",
            f"{surest.scorer} has the surest top: {percent(surest.ppv_at(top))} of its best "
            f"{top:,} pairs are in the reference, against {percent(best.base_rate)} by chance.",
        ]

    def _verdicts(self) -> str:
        """Which differences from the best scorer are more than the luck of the genes."""
        standings = self.comparison.standings()
        sentences = []
        for verdict, wording in VERDICT_WORDS.items():
            names = standings["scorer"][standings["verdict"] == verdict]
            labelled = [BASELINE_NAMES.get(name, name) for name in names]
            if labelled:
                sentences.append(wording.format(", ".join(labelled)))
        return " ".join(sentences)

    def trust(self) -> list[str]:
        has_accretion = any(scorer.name == "accretion" for scorer in self.comparison.scorers)
        return [*super().trust(), *([TUNING_CAUTION] if has_accretion else [])]

    def methods(self) -> list[str]:
        return [
            *(scorer_methods(scorer.label) for scorer in self.comparison.scorers),
            *scoring_methods(self.comparison.parameters),
            *super().methods(),
            *methods_sentences(COMPARISON, {"calls": self.comparison.calls}),
            INTERVALS_METHOD,
        ]

    def shown_tables(self) -> Mapping[str, pd.DataFrame]:
        return {
            STANDINGS_TITLE: self.comparison.standings(),
            METRICS_CAPTION: self.comparison.point_estimates(),
        }

    def figures(self) -> list[Figure]:
        plot = report.plot
        figures = [
            Figure(INTERVALS_CAPTION, partial(plot.intervals, self.comparison), wide=True),
            Figure("PPV at equal numbers of calls.", partial(plot.ppv_by_calls, self.evaluation)),
            self.precision_recall(),
            Figure(PLANE_CAPTION, partial(plot.plane, self.comparison)),
        ]
        if len(self.comparison.response):
            for varied in ("d", "R", "r"):
                draw = partial(plot.response, self.comparison, varied)
                figures.append(Figure(f"Response to {varied}", draw, small=True))
        return figures
