"""Ranking lists of predicted pairs of transcription factors by eight indices."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from genenet.annotations import Annotations
from genenet.arrays import (
    Floats,
    Ints,
    among,
    binary_matrix,
    distinct,
    entry_rows,
    pair_keys,
    positions,
    ratio,
    row_sizes,
)
from genenet.engine.overlap import shared_sums
from genenet.engine.scores import PairScores, Region
from genenet.engine.threshold import best_pairs
from genenet.errors import InputError, OptionError, unknown
from genenet.evaluation.baselines import rewired_chance
from genenet.evaluation.paths import path_lengths
from genenet.expression import Expression
from genenet.names import NameMatch, match_names, unite
from genenet.network import Network
from genenet.scorers.coexpression import coexpress
from genenet.scorers.projection import project
from genenet.scorers.tails import hypergeometric

INDICES = {
    1: ("shared interaction partners", ("interactions",)),
    2: ("closeness in the interaction network", ("interactions",)),
    3: ("functional similarity", ("annotations",)),
    4: ("overlap with the benchmark", ("benchmark",)),
    5: ("co-regulation", ("regulation",)),
    6: ("co-expression of common targets", ("regulation", "expression")),
    7: ("functional coherence of common targets", ("regulation", "annotations")),
    8: ("interaction coherence of common targets", ("regulation", "interactions")),
}
TOP_SHARE = 0.05


@dataclass(frozen=True, repr=False, eq=False)
class ListRanking:
    """`scores` has a row per list and a column per index; `pairs` has each pair's own values."""

    scores: pd.DataFrame
    pairs: pd.DataFrame
    skipped: Mapping[int, str]
    notes: tuple[str, ...]
    matches: Mapping[str, NameMatch]
    """For each file of data, which of the listed genes it has."""

    def to_pandas(self) -> pd.DataFrame:
        """The indices with both overall scores, best list first.

        `ranking_score` is the sum of a list's ranks, so lower is better; equal lists share the
        better rank. `normalised_score` is the sum of its scores over the best score.
        """
        ranks = self.scores.rank(ascending=False, method="min").sum(axis=1).astype(int)
        normalised = ratio(self.scores, self.scores.max().to_numpy()).sum(axis=1)
        table = self.scores.assign(ranking_score=ranks, normalised_score=normalised)
        table.insert(0, "pairs", self.pairs["list"].value_counts())
        table = table.sort_values(["ranking_score", "normalised_score"], ascending=[True, False])
        return table.rename_axis("list").reset_index()

    def __repr__(self) -> str:
        skipped = [f"index {index} skipped: {why}" for index, why in self.skipped.items()]
        table = self.to_pandas().to_string(index=False, float_format="{:.3g}".format)
        return "\n".join([*self.notes, *skipped, table])

    def _repr_html_(self) -> str:
        from genenet.report.notebook import table_html

        return table_html(f"{len(self.scores)} lists", self.to_pandas())


def rank_lists(
    lists: Mapping[str, Network],
    *,
    interactions: Network | None = None,
    annotations: Annotations | None = None,
    benchmark: Network | None = None,
    regulation: Annotations | None = None,
    expression: Expression | None = None,
    indices: Iterable[int] | None = None,
    threads: int | None = None,
) -> ListRanking:
    """Score each list on every index whose data is given. A pair that the data lacks scores 0.

    `regulation` has the factors as its genes and their targets as its terms. The other names that
    `annotations` knows for each gene link the files to each other.
    """
    data = {"interactions": interactions, "annotations": annotations, "benchmark": benchmark}
    data |= {"regulation": regulation, "expression": expression}  # type: ignore[dict-item]
    asked = sorted(set(INDICES if indices is None else indices))
    for index in set(asked) - INDICES.keys():
        raise unknown("index", index, map(str, INDICES))
    lacking = {n: [f"--{name}" for name in INDICES[n][1] if data[name] is None] for n in asked}
    skipped = {n: f"it needs {' and '.join(names)}" for n, names in lacking.items() if names}
    if not lists or len(skipped) == len(asked):
        raise OptionError(
            "Give at least one list, and the data for an index, such as --interactions."
        )
    tables = {name: data[name].gene_data for name in ("annotations", *data) if data[name]}  # type: ignore[union-attr]
    tables |= {"targets": regulation.term_data} if regulation else {}
    tables |= {f"list {name}": pairs.gene_data for name, pairs in lists.items()}
    genes, found, _ = unite(tables, strict=False)
    place = dict(zip(tables, found, strict=True))
    ends = [
        (place[f"list {name}"][x.source], place[f"list {name}"][x.target])
        for name, x in lists.items()
    ]
    first, second = (np.concatenate(side) for side in zip(*ends, strict=True))
    owner = np.repeat(list(lists), [len(pairs) for pairs in lists.values()])
    judge = _Judge(genes, place, first, second, threads)
    matches = {
        name: judge.match(name)
        for name in ("interactions", "annotations", "regulation")
        if data[name]
    }
    notes = [judge.coverage(name, owner) for name in matches]
    partners = interactions and project(Annotations.from_network(interactions), "hypergeometric")
    function = annotations and project(annotations, "resnik" if annotations.ontology else "oscal")
    compute: dict[int, Callable[[], Floats]] = {
        1: lambda: judge.score(partners),
        2: lambda: judge.closeness(interactions),
        3: lambda: judge.score(function),
        4: lambda: judge.listed(benchmark),
        5: lambda: judge.coregulation(regulation),
        6: lambda: judge.coherence(regulation, coexpress(expression, "pearson")),
        7: lambda: judge.coherence(regulation, function),
        8: lambda: judge.coherence(regulation, partners),
    }
    values = pd.DataFrame({f"index_{n}": compute[n]() for n in asked if n not in skipped})
    scores = values.groupby(owner, sort=False).mean().reindex(list(lists), fill_value=0.0)
    if benchmark and "index_4" in values:
        # Pairs are drawn from all pairs of the factors that the regulation or any list names.
        factors = len(
            distinct(
                np.concatenate([first, second, place["benchmark"], place.get("regulation", first)])
            )
        )
        hits = (
            values["index_4"].groupby(owner).agg(["sum", "size"]).reindex(list(lists), fill_value=0)
        )
        d, m = (np.array(hits[column], dtype=float) for column in hits)
        scores["index_4"] = hypergeometric(
            d, m, np.full(len(d), float(len(benchmark))), factors * (factors - 1) / 2
        )
    names = pd.concat(
        [x.to_pandas()[["source", "target"]] for x in lists.values()], ignore_index=True
    )
    pairs = pd.concat([pd.DataFrame({"list": owner}), names, values], axis=1)
    return ListRanking(
        scores,
        pairs,
        skipped,
        tuple(notes),
        {f"lists, against the {k}": v for k, v in matches.items()},
    )


@dataclass
class _Judge:
    """The listed pairs, numbered like the genes of all the files together."""

    genes: pd.DataFrame
    place: dict[str, Ints]
    first: Ints
    second: Ints
    threads: int | None

    def rows(self, name: str) -> tuple[Ints, Ints]:
        """Each pair's ends as rows of one file, or -1."""
        row = positions(self.place[name], len(self.genes))
        return row[self.first], row[self.second]

    def match(self, name: str) -> NameMatch:
        listed = distinct(np.append(self.first, self.second))
        return match_names(
            self.genes.index[listed], self.genes.iloc[distinct(self.place[name])][[]]
        )

    def coverage(self, name: str, owner: np.ndarray) -> str:
        known = pd.Series(np.minimum(*self.rows(name)) >= 0).groupby(owner, sort=False)
        if not known.any().any():
            shown = ", ".join(self.genes.index[np.append(self.first[:2], self.place[name][:2])])
            raise InputError(
                f"No listed pair has both genes in --{name} (names such as {shown}). If the files "
                "use different kinds of name, give --annotations with synonyms, or --names."
            )
        shares = ", ".join(f"{one} {rows.sum()} of {len(rows)}" for one, rows in known)
        return f"Pairs with both genes in the {name}: {shares}"

    def _in(self, scores: PairScores) -> Ints:
        """Each gene's row in some scores."""
        return positions(match_names(scores.node_data, self.genes).positions, len(self.genes))

    def score(self, scores: PairScores | None) -> Floats:
        assert scores is not None
        row = self._in(scores)
        return scores.at(row[self.first], row[self.second], self.threads)

    def closeness(self, network: Network | None) -> Floats:
        assert network is not None
        a, b = self.rows("interactions")
        known = (a >= 0) & (b >= 0)
        return ratio(known, path_lengths(network, a * known, b * known, threads=self.threads))

    def listed(self, benchmark: Network | None) -> Floats:
        assert benchmark is not None
        return among(pair_keys(*self.rows("benchmark")), np.sort(benchmark.keys)).astype(float)

    def coregulation(self, regulation: Annotations | None) -> Floats:
        """Shared targets, over their number in a rewired regulation with the same degrees."""
        assert regulation is not None
        matrix, (a, b) = regulation.matrix, self.rows("regulation")
        known, (factors, targets) = (a >= 0) & (b >= 0), matrix.shape
        region = Region(np.arange(factors), factors + np.arange(targets), False)
        degrees = np.append(row_sizes(matrix), regulation.term_sizes)
        sizes, one_of_each, times = np.unique(
            regulation.term_sizes, return_index=True, return_counts=True
        )
        chance = rewired_chance(region, degrees, region.lead[:, None], factors + one_of_each)
        # That model fixes degrees only on average. A target of exactly k factors joins k(k - 1)
        # ordered pairs of them, so scale each target's part to that.
        joined = chance.sum(axis=0) ** 2 - (chance**2).sum(axis=0)
        scale = times * ratio(sizes * (sizes - 1), joined)
        return ratio(
            shared_sums(matrix, a * known, b * known) * known, (chance[a] * chance[b]) @ scale
        )

    def coherence(self, regulation: Annotations | None, scores: PairScores | None) -> Floats:
        """The share of pairs of common targets that are in the top 5% of all pairs."""
        assert regulation is not None
        assert scores is not None
        size, (a, b) = len(scores.nodes), self.rows("regulation")
        target = self._in(scores)[self.place["targets"]][regulation.matrix.indices]
        shape = (len(regulation.genes) + 1, size)  # the last row, for -1, is empty
        targets = binary_matrix(
            entry_rows(regulation.matrix)[target >= 0], target[target >= 0], shape
        )
        common = targets[a].multiply(targets[b]).tocsr()
        count = int(TOP_SHARE * scores.region.pairs) + 1
        top = best_pairs(scores, scores.region, count, self.threads)
        top = top.take(top.score > (top.score.min() if len(top.score) == count else 0))
        high: sparse.csr_array = binary_matrix(top.first, top.second, (size, size))
        sizes = row_sizes(common)
        return ratio((common @ high).multiply(common).sum(axis=1), sizes * (sizes - 1) / 2)
