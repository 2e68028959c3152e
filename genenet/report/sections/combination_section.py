"""The section on how several sources were joined into one score."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from genenet import report
from genenet._utils.terminal import table_text
from genenet.io.formats.model_files import model_bytes
from genenet.io.writing.atomic import Content
from genenet.learning.combine import Combination
from genenet.report import file_names
from genenet.report.section import Figure, Section
from genenet.report.sections import combination_findings
from genenet.report.sections.accuracy_section import circularity_warning
from genenet.report.sections.score_section import scoring_methods

CALIBRATION_CAPTION = (
    "Calibration on held-out genes: in each band of probability, the mean score should be close to "
    "the share of pairs in the reference (PPV)"
)


@dataclass(frozen=True, eq=False)
class CombinationSection(Section):
    combination: Combination

    def heading(self) -> str:
        return "The learned score" if self.combination.evaluation else ""

    def parts(self) -> Mapping[str, Any]:
        return {"combination": self.combination}

    def tables(self) -> Mapping[str, pd.DataFrame]:
        if not self.combination.evaluation:
            return {}
        return {
            file_names.CONTRIBUTIONS: self.combination.contributions,
            file_names.CALIBRATION: self.combination.calibration,
        }

    def files(self) -> Mapping[str, Content]:
        model = self.combination.model
        was_learned_here = self.combination.evaluation is not None
        return {file_names.MODEL: model_bytes(model)} if model and was_learned_here else {}

    def lines(self) -> list[str]:
        tables = self._contributions().values()
        return [*(f"contributions:\n{table_text(table)}" for table in tables), *self.findings()]

    def findings(self) -> list[str]:
        combination = self.combination
        evaluation = combination.evaluation
        if evaluation is None:
            return [self._untested()]
        assert combination.contributions is not None and combination.calibration is not None
        return [
            combination_findings.beside_best_source(evaluation),
            *combination_findings.chief_source(evaluation, combination.contributions),
            combination_findings.probabilities_hold(combination.calibration),
            *circularity_warning(evaluation),
        ]

    def _untested(self) -> str:
        if self.combination.model:
            return (
                "A saved model scored the pairs. Use its scores to rank them: as probabilities "
                "they were not checked on these data."
            )
        return (
            "All sources count equally, and the scores are not probabilities. To learn which "
            "source matters, and whether combining helps, give `reference=`."
        )

    def trust(self) -> list[str]:
        return [combination_findings.HOW_JUDGED] if self.combination.evaluation else []

    def methods(self) -> list[str]:
        sentences = []
        for column, scores in self.combination.sources.items():
            sentences.append(f"The source {column} was scored with {scores.name}.")
            sentences += scoring_methods(scores.parameters)
        model = self.combination.model
        if model is None:
            joined = "The sources' ranks were combined by Fisher's method."
        elif self.combination.evaluation is None:
            joined = f"The sources were combined by a saved model ({model.learner})."
        else:
            joined = (
                f"The sources were combined by a model ({model.learner}) fitted with scikit-learn "
                "on two thirds of the genes; the learner and its calibration were chosen on inner "
                "folds."
            )
        return [*sentences, joined]

    def figures(self) -> list[Figure]:
        if self.combination.calibration is None:
            return []
        caption = "Calibration on held-out genes. On the grey line, a score is the true share."
        return [Figure(caption, partial(report.plot.calibration, self.combination.calibration))]

    def shown_tables(self) -> Mapping[str, pd.DataFrame]:
        tables = self._contributions()
        if self.combination.calibration is not None:
            tables[CALIBRATION_CAPTION] = self.combination.calibration
        return tables

    def _contributions(self) -> dict[str, pd.DataFrame]:
        contributions = self.combination.contributions
        if contributions is None or not len(contributions):
            return {}
        caption = "What each source contributes: average precision when learning without it"
        return {caption: contributions}
