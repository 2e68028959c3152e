"""Evaluation of all pairs, or of one network."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from genenet.annotations import Annotations
from genenet.arrays import Floats, Ints, among, key_pairs, pair_keys, text_index
from genenet.engine.scores import PairScores, Region
from genenet.engine.tally import Tally
from genenet.errors import OptionError
from genenet.evaluation.baselines import baselines, rewired_chance
from genenet.evaluation.curve import Curve
from genenet.evaluation.holdout import HELD_SHARE, fair_test, mostly_the_same, own_links, unseen
from genenet.evaluation.universe import Universe, matched_pairs
from genenet.names import NameMatch, match_names
from genenet.network import Network


@dataclass(frozen=True)
class Calls:
    """A network's edges taken as one set of calls. Only those in the universe are judged."""

    edges: int
    calls: int
    true_positives: int
    ppv: float
    recall: float
    f: float
    base_rate: float
    rewired_ppv: float
    """The PPV to expect against the reference rewired with its degrees kept."""

    @classmethod
    def of(cls, first: Ints, second: Ints, keys: Ints, universe: Universe) -> "Calls":
        judged = universe.holds(first, second)
        calls, positives = int(judged.sum()), len(universe.positives)
        found = int(among(keys[judged], universe.positives).sum())
        expected = float(
            rewired_chance(universe.region, universe.degrees, first[judged], second[judged]).sum()
        )
        rates = found / max(calls, 1), found / positives, 2 * found / (calls + positives)
        return cls(
            len(keys), calls, found, *rates, positives / universe.pairs, expected / max(calls, 1)
        )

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
    """How well scores rank the reference's pairs, beside the baselines on the same pairs."""

    curves: tuple[Curve, ...]
    """That of the scores first, then any others, then the baselines."""
    genes: int
    match: NameMatch
    network: Calls | None = None
    notes: tuple[str, ...] = ()

    @property
    def pairs(self) -> int:
        return self.curves[0].pairs

    @property
    def positives(self) -> int:
        return self.curves[0].positives

    @property
    def base_rate(self) -> float:
        return self.curves[0].base_rate

    @property
    def average_precision(self) -> float:
        return self.curves[0].average_precision

    @property
    def auroc(self) -> float:
        return self.curves[0].auroc

    @property
    def best_f(self) -> float:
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
        return {curve.scorer: curve for curve in self.curves}[scorer]

    def to_pandas(self) -> pd.DataFrame:
        return self.metrics

    def to_dict(self) -> dict[str, Any]:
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
            f"reference: {self.match}",
            f"universe: {self.pairs:,} pairs of {self.genes:,} genes, {self.positives:,} of them "
            f"in the reference ({percent(self.base_rate)})",
        ]
        lines += [f"accuracy: {self.network}"] if self.network else []
        for curve in self.curves if curves else self.curves[:1]:
            label = {"degree": " (baseline)", "reference-degree": " (baseline; uses the answers)"}
            lines.append(
                f"{curve.scorer}{label.get(curve.scorer, '')}: average precision "
                f"{curve.average_precision:.3g}, AUROC {curve.auroc:.3g}, best F {curve.best_f:.3g}"
            )
        return lines + [f"note: {note}" for note in self.notes]

    def __repr__(self) -> str:
        return "\n  ".join(["Evaluation", *self.lines()])

    def _repr_html_(self) -> str:
        from genenet.report.notebook import evaluation_html

        return evaluation_html(self)


def evaluate(
    scores: PairScores | Network,
    reference: Network,
    *,
    universe: Iterable[str] | pd.DataFrame | None = None,
    regulators: bool = False,
    ignore: Network | None = None,
    cutoffs: Iterable[float] = (),
    seed: int = 0,
    threads: int | None = None,
) -> Evaluation:
    """Measure all pairs, or a network, against a reference. The figures are exact.

    The universe is every pair of genes that are both scored and both in the reference. If the
    scores were made from the reference itself, a fifth of its edges is held out, by `seed`.

    Parameters
    ----------
    universe
        Only these genes. A network that does not list its nodes is otherwise judged over all the
        genes of the reference.
    regulators
        Judge only the pairs that hold a gene of the reference's first column.
    ignore
        Pairs that count neither way, such as those that went into the scores.
    cutoffs
        Further points for the curve of all pairs.
    """
    if not isinstance(reference, Network):
        raise OptionError("The reference must be a Network: use read_network or Network.from_*.")
    listed = None
    if universe is not None:
        listed = (
            universe
            if isinstance(universe, pd.DataFrame)
            else pd.DataFrame(index=text_index(universe))
        )
    if isinstance(scores, Network):
        return _evaluate_network(scores, reference, listed, regulators, ignore)
    if listed is not None:
        scores = scores.select(listed.index)
    scores, judged, held_out = fair_test(scores, reference, regulators, seed)
    if ignore:
        judged = judged.without(matched_pairs(ignore, scores.node_data)[0])
    return evaluate_scores(
        scores, judged, held_out, threads=threads, marks=np.fromiter(cutoffs, float)
    )


def evaluate_scores(
    scores: PairScores,
    universe: Universe,
    held_out: bool,
    *,
    threads: int | None = None,
    marks: Floats | None = None,
) -> Evaluation:
    made = scores.annotations
    curves = (
        score_curve(scores, universe, threads, marks),
        *baselines(universe, made and made.gene_sizes),
    )
    return Evaluation(
        curves, len(universe.region.nodes), universe.match, None, cautions(made, held_out)
    )


def cautions(annotations: Annotations | None, held_out: bool = False) -> tuple[str, ...]:
    """What could make the figures circular, and what was done about it."""
    notes = []
    if held_out:
        notes.append(
            f"The annotations are the reference itself. So {HELD_SHARE:.0%} of its edges were held "
            "out before scoring, and all figures are for those; the other edges count neither way."
        )
    if annotations and annotations.ipi in ("kept", "unknown"):
        kept = (
            "IPI rows were kept"
            if annotations.ipi == "kept"
            else ("The annotations have no evidence codes, so IPI rows could not be checked for")
        )
        notes.append(
            f"{kept}. They are interactions, and make figures against interactions too good."
        )
    return tuple(notes)


def score_curve(
    scores: PairScores, universe: Universe, threads: int | None = None, marks: Floats | None = None
) -> Curve:
    """Score the true pairs first; then one pass counts how many pairs reach each of their scores.

    `marks` adds further points to the curve.
    """
    threads = threads or scores.threads
    true_scores = scores.at(*key_pairs(universe.positives), threads)
    tally = Tally.of(true_scores, marks)
    tally.add_region(scores, universe.region, threads)
    tally.remove(scores.at(*key_pairs(universe.excluded), threads))
    return Curve.of(scores.name, true_scores, universe.pairs, tally)


def network_calls(network: Network, genes: pd.Index, universe: Universe) -> Calls:
    """Judge a network whose nodes are among the `genes` that the universe is numbered by."""
    first, second = _ends(network, genes.get_indexer(network.nodes))
    return Calls.of(first, second, pair_keys(first, second), universe)


def _ends(network: Network, place: Ints) -> tuple[Ints, Ints]:
    return place[network.source], place[network.target]


def _evaluate_network(
    network: Network,
    reference: Network,
    listed: pd.DataFrame | None,
    regulators: bool,
    ignore: Network | None,
) -> Evaluation:
    genes, place, notes = _genes_to_judge(network, reference, listed)
    region = Region.among(np.arange(len(genes)))
    if network.universe and listed is None:
        region = Region(*network.universe)
    if "in_training" in network.node_data:
        trained = np.bincount(
            place[network.node_data["in_training"].isin([True]) & (place >= 0)],
            minlength=len(genes),
        )
        genes = genes.assign(in_training=trained > 0)
    elif "in_training" in network.edge_data and "in_training" not in genes:
        raise OptionError(
            "These edges were learned from a reference, and only held-out genes can judge them. "
            "Evaluate network.graphml, or give nodes.tsv as --universe: both mark those genes."
        )
    if "in_training" in genes:
        notes.append("The scores were learned, so only pairs of held-out genes are judged.")
    universe = unseen(Universe.of(genes, region, reference, regulators=regulators), genes)
    universe = universe.without(matched_pairs(ignore, genes)[0]) if ignore else universe
    first, second = _ends(network, place)
    keys = pair_keys(first, second)
    once = ~pd.Index(keys).duplicated() | (keys < 0)  # two nodes may be names of one gene
    first, second, keys, weight = first[once], second[once], keys[once], network.weight[once]
    judged = universe.holds(first, second)
    true_scores = np.zeros(len(universe.positives))
    hits = judged & among(keys, universe.positives)
    true_scores[np.searchsorted(universe.positives, keys[hits])] = weight[hits]
    name = str(network.parameters.get("scorer", "network"))
    tally = Tally.of(weight[judged])
    tally.add(weight[judged])
    curve = Curve.of(name, true_scores, universe.pairs, tally)
    counts = None
    if "terms" in genes and pd.api.types.is_numeric_dtype(genes["terms"]):
        counts = genes["terms"].fillna(0).to_numpy()
    made = network.annotations
    if made and listed is None and mostly_the_same(own_links(made), universe.known):
        raise OptionError(
            "This network was made from the reference itself, so its figures would be circular. "
            "Evaluate its scores, or use build: both hold edges out first."
        )
    return Evaluation(
        (curve, *baselines(universe, counts)),
        len(universe.region.nodes),
        universe.match,
        Calls.of(first, second, keys, universe),
        (*notes, *cautions(made)),
    )


def _genes_to_judge(
    network: Network, reference: Network, listed: pd.DataFrame | None
) -> tuple[pd.DataFrame, Ints, list[str]]:
    """The table of genes, each node's row in it, and what to tell the user of that."""
    if listed is None and network.lists_nodes:
        return network.node_data, np.arange(len(network.nodes)), []
    if listed is None:
        genes = reference.gene_data
        notes = [
            "The network does not list its nodes, so all reference genes count. See --universe."
        ]
    else:
        genes, notes = listed[~listed.index.duplicated()], []
        # A bare list borrows what the network knows of its genes.
        rows = match_names(genes, network.node_data).positions
        for column in network.node_data.columns.intersection(["accession", "synonyms"]).difference(
            genes.columns
        ):
            genes = genes.assign(**{column: np.append(network.node_data[column], "")[rows]})
    match = match_names(network.gene_data, genes, what=network.account.path or "the network")
    if match.matched < len(network.nodes):
        notes.append(f"Of the network's nodes, {match}; edges of the others are not judged.")
    return genes, match.positions, notes


def mark_reference(network: Network, genes: pd.Index, universe: Universe) -> Network:
    """With the edge column `in_reference`."""
    keys = pair_keys(*_ends(network, genes.get_indexer(network.nodes)))
    return network.with_edge_data(in_reference=among(keys, universe.known))
