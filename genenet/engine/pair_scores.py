"""`PairScores`: a lazy score for every pair."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self, final

import numpy as np
import pandas as pd

from genenet._utils.arrays import Floats, Ints, Mask, positions, text_index
from genenet._utils.memory import budget
from genenet._utils.threads import run
from genenet.data.account import Account
from genenet.data.annotations import Annotations
from genenet.data.exposure import Exposure
from genenet.data.names import NameMatch, match_names
from genenet.data.selection import Selector
from genenet.engine.source import Source, Tile
from genenet.errors import InputError, LimitError, OptionError

SCORE_BYTES = 8  # a float64


class Region(NamedTuple):
    """A set of unordered pairs: `queries` by `targets` and, if `among_queries`, by each other.

    That one shape covers all pairs, the pairs round a gene list, regulators by genes, and two
    different sets against each other.
    """

    queries: Ints
    targets: Ints
    among_queries: bool = True

    @staticmethod
    def among(nodes: Ints) -> "Region":
        return Region(nodes, nodes[:0])

    @property
    def nodes(self) -> Ints:
        return np.concatenate([self.queries, self.targets])

    @property
    def pairs(self) -> int:
        count = len(self.queries)
        inside = count * (count - 1) // 2 if self.among_queries else 0
        return count * len(self.targets) + inside

    def partner_counts(self, size: int) -> Ints:
        """How many of the pairs each of `size` nodes is in."""
        counts = np.zeros(size, np.int64)
        other_queries = len(self.queries) - 1 if self.among_queries else 0
        counts[self.queries] = len(self.targets) + other_queries
        counts[self.targets] = len(self.queries)
        return counts

    def only(self, keep: Mask) -> "Region":
        """The part whose nodes are marked."""
        return Region(
            self.queries[keep[self.queries]], self.targets[keep[self.targets]], self.among_queries
        )

    def around(self, listed: Mask) -> "Region":
        """The pairs with a marked node; of two different sets, with a marked node of the first."""
        if not self.among_queries:
            return Region(self.queries[listed[self.queries]], self.targets, among_queries=False)
        nodes = self.nodes
        return Region(nodes[listed[nodes]], nodes[~listed[nodes]])

    def holds(self, first: Ints, second: Ints, size: int) -> Mask:
        """Which pairs of nodes, numbered below `size` or -1, belong to the region."""
        # The sides are 1 and 2, and 0 is outside. So a pair's product is 2 across the sides, and
        # 1 inside the first. The spare last place is for a node of -1.
        side = np.zeros(size + 1, dtype=np.int8)
        side[self.queries] = 1
        side[self.targets] = 2
        product = side[first] * side[second]
        held: Mask = (product == 2) | ((product == 1) & (first != second) & self.among_queries)
        return held

    def sample(self, count: int, seed: int = 0) -> tuple[Ints, Ints]:
        """Pairs drawn evenly, with replacement."""
        random = np.random.default_rng(seed)
        size = len(self.queries)
        is_inside = random.integers(self.pairs, size=count) >= size * len(self.targets)
        first = random.integers(size, size=count)
        # A step of 1 to size - 1 round the circle reaches any node but the first itself.
        inside = (first + 1 + random.integers(max(size - 1, 1), size=count)) % size
        across = size + random.integers(max(len(self.targets), 1), size=count)
        return self.queries[first], self.nodes[np.where(is_inside, inside, across)]


class PreparedScan(NamedTuple):
    """A source arranged for one pass over a region. Its node `i` is `nodes[i]`."""

    source: Source
    nodes: Ints
    tiles: list[Tile]


class GeneSelection(NamedTuple):
    """The arguments of one call of `PairScores.select`."""

    genes: list[str]
    around: bool


@dataclass(frozen=True, eq=False)
class Recipe(ABC):
    """An input and the way to score it, kept so that scores can be made again from less of it."""

    selections: tuple[GeneSelection, ...] = field(default=(), kw_only=True)

    @property
    @abstractmethod
    def genes(self) -> pd.Index:
        """All the genes of the input. Links are numbered by these."""

    @abstractmethod
    def links(self) -> Ints:
        """The gene-gene links that the input states, as sorted `pair_keys`."""

    @abstractmethod
    def without(self, links: Ints) -> Self:
        """The recipe for an input that never had these sorted links."""

    def against_genetic_interactions(self) -> Self:
        """The recipe without evidence from genetic interactions: this one, if it has none."""
        return self

    @abstractmethod
    def score_all_genes(self) -> "PairScores":
        """The scores before any selection of genes."""

    def score(self) -> "PairScores":
        """The scores, with the selections of genes applied in their order."""
        scores = replace(self, selections=()).score_all_genes()
        for selection in self.selections:
            scores = scores.select(selection.genes, around=selection.around)
        return scores


@final
@dataclass(frozen=True, repr=False, eq=False)
class PairScores:
    """A score for every pair of nodes, computed only when asked for.

    Pass it to `threshold` or `evaluate`, or look at a part of it with `block` and `pairs`.

    Attributes
    ----------
    node_data
        A row for each node, with its other names.
    name, parameters
        The scorer, and the settings that the scores were made with.
    annotations
        The annotations behind the scores, if any.
    notes
        What to know of the scores, such as genes that a filter left out.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> scores = gn.project(toy.annotations, "jaccard")
    >>> scores.shape
    (72, 72)
    >>> scores.block(["REP1"], ["REP2", "CYC1"]).shape
    (1, 2)
    """

    node_data: pd.DataFrame
    source: Source
    region: Region
    name: str
    parameters: Mapping[str, Any] = field(default_factory=dict)
    annotations: Annotations | None = None
    """The annotations behind the scores, with the same genes in the same order."""
    threads: int | None = None
    matches: Mapping[str, NameMatch] = field(default_factory=dict)
    """How each list of names that went into the scores was matched."""
    notes: tuple[str, ...] = ()
    account: Account | None = None
    """What became of the input, where that is not annotations."""
    recipe: Recipe | None = None
    """How to make the scores again, if their input can state links between genes."""
    exposure: Exposure = field(default_factory=Exposure)
    """What the scores have seen of a reference, if they were learned from one."""
    details: Callable[[Ints, Ints], dict[str, Any]] | None = None
    """Further columns for the pairs that become edges."""
    picking: Source | None = None
    """What each gene picks its best partners by, where the score itself would favour hubs."""
    shuffled: "Callable[[int], PairScores] | None" = None
    """From a seed to the same scores of all genes, on a shuffled input."""
    is_p_value: bool = False
    """Whether a score is -log10 of a p-value."""

    @property
    def nodes(self) -> pd.Index:
        """The names of all the nodes."""
        return self.node_data.index

    @property
    def rows(self) -> pd.Index:
        """The names down the score matrix."""
        return self.nodes[self.region.queries]

    @property
    def columns(self) -> pd.Index:
        """The names across the score matrix."""
        return self.nodes[
            np.sort(self.region.nodes) if self.region.among_queries else self.region.targets
        ]

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return len(self.rows), len(self.columns)

    def select(self, genes: Iterable[str], *, around: bool = False) -> "PairScores":
        """Only the pairs among the listed genes or, with `around`, with one end among them."""
        genes = [genes] if isinstance(genes, str) else list(dict.fromkeys(genes))
        match = match_names(genes, self.node_data, what="the gene list")
        listed = positions(match.genes, len(self.nodes)) >= 0
        recipe = self.recipe
        if recipe:
            selections = (*recipe.selections, GeneSelection(genes, around))
            recipe = replace(recipe, selections=selections)
        return replace(
            self,
            region=self.region.around(listed) if around else self.region.only(listed),
            matches={**self.matches, "gene list": match},
            parameters={**self.parameters, "genes": len(match.genes), "around": around},
            recipe=recipe,
        )

    @property
    def input_genes(self) -> pd.Index:
        """The genes of the input, with those that filters on terms left out of `nodes`."""
        return self.recipe.genes if self.recipe else self.nodes

    def remade(self, recipe: Recipe) -> "PairScores":
        """The scores of a changed recipe, with the same limit on threads."""
        if recipe is self.recipe:
            return self
        return replace(recipe.score(), threads=self.threads)

    def limited_to(
        self, genes: Iterable[str] | None = None, *, around: bool = False
    ) -> "PairScores":
        """As `select`, where there may be no list."""
        if genes is not None:
            return self.select(genes, around=around)
        if around:
            raise OptionError("`around=True` needs a gene list: give `genes=`.")
        return self

    def prepare_scan(self, region: Region, threads: int | None) -> PreparedScan:
        """Prepare a pass over a region."""
        sides = (region.queries, region.targets)
        nodes = np.concatenate([self.source.arrange(side) for side in sides])
        if not region.pairs:
            return PreparedScan(self.source, nodes, [])
        source = self.source.take(nodes)
        source.prepare(threads)
        rows = len(region.queries)
        first_column = 0 if region.among_queries else rows
        return PreparedScan(source, nodes, source.tiles(rows, first_column, len(nodes)))

    def at(self, first: Ints, second: Ints, threads: int | None = None) -> Floats:
        """The scores of pairs of node positions: 0 for a self-pair, a non-edge or a -1."""
        scores = np.zeros(len(first))
        rows = np.flatnonzero((first != second) & (first >= 0) & (second >= 0))
        if len(rows):
            ends = first[rows].astype(np.int32), second[rows].astype(np.int32)
            scores[rows] = np.fmax(self.source.pairs(*ends, threads or self.threads), 0)
        return scores

    def pairs(self, first: Iterable[str], second: Iterable[str]) -> Floats:
        """The scores of the listed pairs of names, in order."""
        first_nodes = self.locate(first)
        second_nodes = self.locate(second)
        if len(first_nodes) != len(second_nodes):
            raise InputError(
                f"{len(first_nodes)} first names and {len(second_nodes)} second names differ."
            )
        return self.at(first_nodes, second_nodes)

    def block(
        self, rows: Iterable[str] | None = None, columns: Iterable[str] | None = None
    ) -> pd.DataFrame:
        """Part of the score matrix or, by default, all of it."""
        down = self.locate(self.rows if rows is None else rows)
        across = self.locate(self.columns if columns is None else columns)
        if SCORE_BYTES * len(down) * len(across) > budget():
            raise LimitError(
                f"A matrix of {len(down):,} by {len(across):,} scores would not fit in memory. "
                "Ask for fewer rows, or use threshold()."
            )
        source = self.source.take(np.concatenate([down, across]))
        source.prepare(self.threads)
        matrix = np.zeros((len(down), len(across)))

        def fill(tile: Tile) -> None:
            place = slice(tile.left - len(down), tile.right - len(down))
            matrix[tile.rows, place] = np.fmax(source.block(tile), 0)

        if matrix.size:
            run(fill, source.tiles(len(down), len(down), len(down) + len(across)), self.threads)
        matrix[down[:, None] == across] = 0
        return pd.DataFrame(matrix, self.nodes[down], self.nodes[across], copy=False)

    def to_pandas(self) -> pd.DataFrame:
        """The whole matrix."""
        return self.block()

    def locate(self, names: Iterable[str]) -> Ints:
        """The positions of names, all of which must be known."""
        listed = text_index([names] if isinstance(names, str) else names)
        return Selector(self.node_data, "gene").locate(listed)

    def __contains__(self, name: object) -> bool:
        return name in Selector(self.node_data, "gene")

    def __repr__(self) -> str:
        rows, columns = self.shape
        return f"<PairScores: {self.name}, {rows:,} by {columns:,}, {self.region.pairs:,} pairs>"
