"""The sections on accuracy against a reference."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from genenet import report
from genenet._utils.plurals import counted
from genenet.data.network import Network
from genenet.evaluation.accuracy import (
    BASELINE_WORDS,
    EDGES_HELD_OUT,
    IPI_CAUTIONS,
    MAY_BE_COPIED,
    ONLY_UNSEEN_GENES,
    SETS_ARE_REFERENCE,
    Calls,
    Evaluation,
    percent,
)
from genenet.evaluation.curve import Curve
from genenet.report import file_names
from genenet.report.section import Figure, Section
from genenet.report.wording import is_clearly_more, judged_pairs

MOST_PRINTED_CURVES = 7
METRICS_CAPTION = "All pairs. The degree rows are baselines; reference-degree uses the answers."
SIGNS_OF_CIRCULARITY = (SETS_ARE_REFERENCE, MAY_BE_COPIED, IPI_CAUTIONS["kept"])


def circularity_warning(evaluation: Evaluation) -> list[str]:
    """To follow any conclusion from figures that the input may have flattered."""
    if any(sign in note for note in evaluation.notes for sign in SIGNS_OF_CIRCULARITY):
        return ["The input overlaps the reference, so these figures may be too good."]
    return []


def top_size(curve: Curve) -> int:
    """The largest round number of pairs that is still a tenth of all, at most."""
    round_numbers = [calls for calls in (10, 100, 1000) if calls <= curve.pairs // 10]
    return max(round_numbers, default=min(curve.pairs, 5))


def _confirmed(true: float, calls: int, noun: str, baselines: Mapping[str, float]) -> str:
    """The share of calls that is true, beside each baseline that it beats or fails to beat."""
    beaten: list[str] = []
    unbeaten: list[str] = []
    for pairs, share in baselines.items():
        side = beaten if is_clearly_more(true, calls, share) else unbeaten
        side.append(f"{pairs} ({percent(share)})")
    verdicts = []
    if beaten:
        verdicts.append(f"clearly more than for {' or '.join(beaten)}")
    if unbeaten:
        verdicts.append(f"not clearly more than for {' or '.join(unbeaten)}")
    return (
        f"The reference confirms {percent(true / calls)} of the {counted(calls, noun)} that it can "
        f"check: {', but '.join(verdicts)}."
    )


class NoReferenceSection(Section):
    def trust(self) -> list[str]:
        return [
            "No reference was given, so nothing here says how many edges are real interactions."
        ]


@dataclass(frozen=True, eq=False)
class AccuracySection(Section):
    """`network`, if it was cut from the scores, has its cut marked in the figure.

    The run's `parameters` say which pairs were judged. Unless it `leads`, it has no findings.
    """

    evaluation: Evaluation
    network: Network | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)
    leads: bool = True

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

    def findings(self) -> list[str]:
        if not self.leads:
            return []
        edges = self.evaluation.network
        if edges and not edges.calls:
            return ["The reference can check none of the edges, so their accuracy is unknown."]
        verdict = self._verdict_on_edges(edges) if edges else self._verdict_on_top()
        return [verdict, *circularity_warning(self.evaluation)]

    def _verdict_on_edges(self, edges: Calls) -> str:
        alike = f"{self.evaluation.words.node}s with as many known partners"
        baselines = {"random pairs": edges.base_rate, alike: edges.rewired_ppv}
        return _confirmed(edges.true_positives, edges.calls, "edge", baselines)

    def _verdict_on_top(self) -> str:
        """With no network to judge, the pairs with the highest scores stand for one."""
        curves = {curve.scorer: curve for curve in self.evaluation.curves}
        main = self.main_curve()
        top = top_size(main)
        baselines = {"random pairs": main.base_rate}
        if "degree" in curves:
            baselines["the most annotated pairs"] = curves["degree"].ppv_at(top)
        return _confirmed(main.ppv_at(top) * top, top, "best pair", baselines)

    def _judged_pairs(self) -> str:
        notes = self.evaluation.notes
        parameters = dict(self.parameters)
        if ONLY_UNSEEN_GENES in notes:
            parameters["learner"] = "unknown"  # a network from a file does not say which
        return judged_pairs(parameters, edges_held_out=EDGES_HELD_OUT in notes)

    def trust(self) -> list[str]:
        evaluation = self.evaluation
        sentences = []
        edges = evaluation.network
        if edges and edges.calls:
            sentences.append(
                f"Of the {edges.calls:,} edges that the reference can check, "
                f"{edges.true_positives:,} are in it: a PPV of {percent(edges.ppv)}, "
                f"{edges.ppv / edges.base_rate:.3g} times the {percent(edges.base_rate)} of "
                f"random pairs. Chance would give {percent(edges.rewired_ppv)} if each "
                f"{evaluation.words.node} kept its number of partners in the reference, since "
                "well-studied hubs have many. The network holds "
                f"{percent(edges.recall)} of the reference's {self._judged_pairs()}."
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
