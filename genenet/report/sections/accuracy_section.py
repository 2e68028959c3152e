"""The sections on accuracy against a reference."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from genenet import report
from genenet.data.network import Network
from genenet.evaluation.accuracy import BASELINE_WORDS, Evaluation, percent
from genenet.evaluation.curve import Curve
from genenet.report import file_names
from genenet.report.section import Figure, Section

MOST_PRINTED_CURVES = 7
METRICS_CAPTION = "All pairs. The degree rows are baselines; reference-degree uses the answers."


class NoReferenceSection(Section):
    def trust(self) -> list[str]:
        return [
            "No reference was given, so nothing here says how many edges are real interactions."
        ]


@dataclass(frozen=True, eq=False)
class AccuracySection(Section):
    """`network`, if it was cut from the scores, has its cut marked in the figure."""

    evaluation: Evaluation
    network: Network | None = None

    def heading(self) -> str:
        return "Accuracy against the reference"

    def parts(self) -> Mapping[str, Any]:
        return {"evaluation": self.evaluation}

    def metrics(self) -> pd.DataFrame:
        return self.evaluation.metrics

    def main_curve(self) -> Curve:
        return self.evaluation.curves[0]

    def tables(self) -> Mapping[str, pd.DataFrame]:
        return {file_names.METRICS: self.metrics(), file_names.CURVE: self.evaluation.curve}

    def summary(self) -> Mapping[str, Any]:
        return {"evaluation": self.evaluation.to_dict()}

    def lines(self) -> list[str]:
        return self.evaluation.lines(curves=len(self.evaluation.curves) <= MOST_PRINTED_CURVES)

    def headline(self) -> list[tuple[str, str]]:
        edges = self.evaluation.network
        if not edges or not edges.calls:
            return []
        return [(percent(edges.ppv), f"PPV; chance is {percent(edges.base_rate)}")]

    def trust(self) -> list[str]:
        evaluation = self.evaluation
        sentences = []
        edges = evaluation.network
        if edges and edges.calls:
            sentences.append(
                f"Of the {edges.calls:,} edges that the reference can check, "
                f"{edges.true_positives:,} are in it: a PPV of {percent(edges.ppv)}, "
                f"{edges.ppv / edges.base_rate:.3g} times the {percent(edges.base_rate)} of "
                "random pairs. Its well-studied hubs alone would give "
                f"{percent(edges.rewired_ppv)}. The network holds {percent(edges.recall)} of the "
                "reference's pairs."
            )
        main = self.main_curve()
        baselines = "; ".join(
            f"{BASELINE_WORDS[curve.scorer].does.format(**evaluation.words._asdict())} "
            f"gives {curve.average_precision:.3g}"
            for curve in evaluation.curves
            if curve.scorer in BASELINE_WORDS
        )
        sentences.append(
            f"Over all {evaluation.pairs:,} pairs that can be checked, {main.scorer} has an "
            f"average precision of {main.average_precision:.3g}. Chance gives "
            f"{evaluation.base_rate:.3g}; {baselines}."
        )
        sentences.append(
            f"{evaluation.match.matched:,} of the reference's {len(evaluation.match.names):,} "
            "names were matched. A pair that the reference lacks counts as false, though it may "
            "only be untested, so PPV tends to understate."
        )
        return sentences + list(evaluation.notes)

    def methods(self) -> list[str]:
        evaluation = self.evaluation
        computed = (
            f"Accuracy was computed exactly over {evaluation.pairs:,} pairs of "
            f"{evaluation.genes:,} {evaluation.words.node}s of the reference, "
            f"{evaluation.positives:,} of them true."
        )
        return [computed, *evaluation.notes]

    def figures(self) -> list[Figure]:
        return [self._by_cutoff(), self.precision_recall()]

    def precision_recall(self) -> Figure:
        draw = partial(report.plot.precision_recall, self.evaluation)
        return Figure("Precision against recall. Higher is better.", draw)

    def _by_cutoff(self) -> Figure:
        caption = "PPV and F if all pairs above a cutoff were called."
        draw = partial(report.plot.ppv_and_f, self.evaluation)
        network = self.network
        if network is None or not len(network):
            return Figure(caption, draw)
        if network.parameters.get("top_k") and not network.parameters.get("cutoff"):
            caption += (
                f" Each {network.node_word} has its own cut here, so the median edge is marked."
            )
            return Figure(
                caption, partial(draw, cut=np.median(network.weight), label="median edge")
            )
        return Figure(caption, partial(draw, cut=network.weight.min()))

    def shown_tables(self) -> Mapping[str, pd.DataFrame]:
        return {METRICS_CAPTION: self.metrics().drop(columns=["pairs", "positives", "base_rate"])}
