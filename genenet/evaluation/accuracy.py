"""What an evaluation found, and what to tell the user of it."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import pandas as pd

from genenet._utils.arrays import Ints, among, pair_keys
from genenet._utils.notebook import table_html
from genenet.data.annotations import Annotations
from genenet.data.names import NameMatch
from genenet.data.network import GENES_WITH_TERMS, NodeWords
from genenet.errors import UnknownNameError, unknown
from genenet.evaluation.baselines import rewired_chance
from genenet.evaluation.circularity import sets_are_reference
from genenet.evaluation.curve import Curve
from genenet.evaluation.holdout import HELD_SHARE
from genenet.evaluation.universe import Universe


class BaselineWords(NamedTuple):
    """A baseline's label on the terminal, and what the report says that it does."""

    label: str
    does: str


BASELINE_WORDS = {
    "degree": BaselineWords("baseline", "merely counting each {node}'s {carried}s"),
    "reference-degree": BaselineWords(
        "baseline; uses the answers",
        "counting its partners in the reference, which uses the answers,",
    ),
}
IPI_CAUTIONS = {
    "kept": "IPI rows were kept",
    "unknown": "The annotations have no evidence codes, so IPI rows could not be checked for",
}
EDGES_HELD_OUT = (
    f"The annotations are the reference itself. So {HELD_SHARE:.0%} of its edges were held "
    "out before scoring, and all figures are for those; the other edges count neither way."
)
ONLY_UNSEEN_GENES = "The scores were learned, so only pairs of held-out genes are judged."
SETS_ARE_REFERENCE = (
    "The reference is exactly the pairs that share a term, so these figures are circular."
)
MAY_BE_COPIED = "If they were copied from it, its figures are circular."


@dataclass(frozen=True)
class CallAccuracy:
    """How many of some called pairs are true, and the figures that follow from that."""

    calls: int
    true_positives: int
    ppv: float
    recall: float
    f: float
    base_rate: float

    @staticmethod
    def from_counts(calls: int, true_positives: int, universe: Universe) -> "CallAccuracy":
        """The figures of so many calls, all of them within the universe."""
        positives = len(universe.positives)
        return CallAccuracy(
            calls=calls,
            true_positives=true_positives,
            ppv=true_positives / max(calls, 1),
            recall=true_positives / positives,
            f=2 * true_positives / (calls + positives),  # the harmonic mean of PPV and recall
            base_rate=positives / universe.pairs,
        )


@dataclass(frozen=True)
class Calls(CallAccuracy):
    """A network's edges taken as one set of calls. Only those in the universe are judged."""

    edges: int
    rewired_ppv: float
    """The PPV to expect against the reference rewired with its degrees kept."""

    @classmethod
    def of(cls, first: Ints, second: Ints, universe: Universe) -> "Calls":
        """Judge distinct edges, whose ends are numbered as in the universe."""
        edges = len(first)
        judged = universe.holds(first, second)
        first = first[judged]
        second = second[judged]
        calls = len(first)
        true_positives = int(among(pair_keys(first, second), universe.positives).sum())
        accuracy = CallAccuracy.from_counts(calls, true_positives, universe)
        expected = float(rewired_chance(universe.region, universe.degrees, first, second).sum())
        return cls(**asdict(accuracy), edges=edges, rewired_ppv=expected / max(calls, 1))

    def __str__(self) -> str:
        if not self.calls:
            return "no edge joins two genes of the reference"
        return (
            f"PPV {percent(self.ppv)} ({self.true_positives:,} of the {self.calls:,} edges that "
            f"can be checked), against {percent(self.base_rate)} by chance and "
            f"{percent(self.rewired_ppv)} from hubs alone; recall {percent(self.recall)}, F "
            f"{self.f:.3g}"
        )


def percent(share: float) -> str:
    return f"{100 * share:.3g}%"


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation:
    """How well scores rank the reference's pairs, beside the baselines on the same pairs.

    Index it by a name, such as `evaluation["degree"]`, for one `Curve`.

    Attributes
    ----------
    curves
        That of the scores first, then any others, then the baselines.
    genes
        The number of genes whose pairs were judged.
    match
        How the reference's names matched the genes.
    network
        The PPV, recall and F of a network's edges, if there was a network.
    notes
        What could make the figures circular, and what was done about it.
    words
        Whether the nodes are genes or terms, for the wording.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> evaluation = gn.evaluate(gn.project(toy.annotations), toy.reference)
    >>> evaluation.metrics["scorer"].tolist()
    ['accretion', 'degree', 'reference-degree']
    """

    curves: tuple[Curve, ...]
    genes: int
    match: NameMatch
    network: Calls | None = None
    notes: tuple[str, ...] = ()
    words: NodeWords = GENES_WITH_TERMS

    @property
    def pairs(self) -> int:
        """The number of pairs that were judged."""
        return self.curves[0].pairs

    @property
    def positives(self) -> int:
        """How many of those pairs the reference has."""
        return self.curves[0].positives

    @property
    def base_rate(self) -> float:
        """The PPV of chance."""
        return self.curves[0].base_rate

    @property
    def average_precision(self) -> float:
        """The average precision of the scores."""
        return self.curves[0].average_precision

    @property
    def auroc(self) -> float:
        """The area under the ROC curve of the scores."""
        return self.curves[0].auroc

    @property
    def best_f(self) -> float:
        """The highest F of the scores at any cutoff."""
        return self.curves[0].best_f

    @property
    def metrics(self) -> pd.DataFrame:
        """A row for the scores and for each baseline, as in `metrics.tsv`."""
        return pd.DataFrame([curve.metrics() for curve in self.curves])

    @property
    def curve(self) -> pd.DataFrame:
        """PPV, recall and F at each cutoff, as in `curve.tsv`."""
        return pd.concat([curve.to_pandas() for curve in self.curves], ignore_index=True)

    def __getitem__(self, scorer: str) -> Curve:
        curves = {curve.scorer: curve for curve in self.curves}
        for name in (scorer, str(scorer).lower()):  # as in `get_scorer`, "OScal" is "oscal"
            if name in curves:
                return curves[name]
        raise UnknownNameError(str(unknown("scorer", scorer, curves)))

    def to_pandas(self) -> pd.DataFrame:
        """The same as `metrics`."""
        return self.metrics

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain values, as in `summary.json`."""
        universe = {"genes": self.genes, "pairs": self.pairs, "positives": self.positives}
        return {
            "universe": universe | {"base_rate": self.base_rate},
            "reference_names": self.match.counts,
            "network": self.network and asdict(self.network),
            "metrics": [curve.metrics() for curve in self.curves],
            "notes": list(self.notes),
        }

    def lines(self, *, curves: bool = True) -> list[str]:
        """The result in words; without `curves`, only the first of those."""
        lines = [
            f"universe: {self.pairs:,} pairs of {self.genes:,} {self.words.node}s, "
            f"{self.positives:,} of them in the reference ({percent(self.base_rate)})",
        ]
        if self.network:
            lines.append(f"accuracy: {self.network}")
        for curve in self.curves if curves else self.curves[:1]:
            baseline = BASELINE_WORDS.get(curve.scorer)
            label = f"{curve.scorer} ({baseline.label})" if baseline else curve.scorer
            lines.append(
                f"{label}: average precision "
                f"{curve.average_precision:.3g}, AUROC {curve.auroc:.3g}, best F {curve.best_f:.3g}"
            )
        return lines + [f"note: {note}" for note in self.notes]

    def __repr__(self) -> str:
        return "\n  ".join(["Evaluation", f"reference: {self.match}", *self.lines()])

    def _repr_html_(self) -> str:
        notes = [f"network: {self.network}"] if self.network else []
        return table_html(f"Reference: {self.match}", self.metrics, [*notes, *self.notes])


def cautions(
    annotations: Annotations | None, known: Ints | None = None, held_out: bool = False
) -> tuple[str, ...]:
    """What could make the figures circular, and what was done about it."""
    notes = []
    if held_out:
        notes.append(EDGES_HELD_OUT)
    if annotations and known is not None and sets_are_reference(annotations, known):
        notes.append(SETS_ARE_REFERENCE)
    if annotations and annotations.ipi in IPI_CAUTIONS:
        notes.append(
            f"{IPI_CAUTIONS[annotations.ipi]}. They are interactions, and make figures against "
            "interactions too good."
        )
    return tuple(notes)
