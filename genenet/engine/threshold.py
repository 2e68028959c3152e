"""From scores to a network: choosing the edges."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from threading import Lock
from typing import TypeVar

import numpy as np

from genenet._utils.arrays import Array, Ints, among, name_hashes, pair_keys, positions
from genenet._utils.memory import budget
from genenet._utils.threads import run
from genenet.data.account import Account
from genenet.data.annotations import Annotations
from genenet.data.network import Network
from genenet.engine.false_discovery import cutoff_in_words, fdr_cautions, fdr_cutoff, score_needed
from genenet.engine.keepers import BestOverall, BestPerNode, Keeper
from genenet.engine.overlap import shared_sums
from genenet.engine.pair_scores import PairScores, Region
from genenet.engine.partner_search import search_partners, search_pays
from genenet.engine.root_sum_source import RootSumSource
from genenet.engine.source import Pairs, Source, Tile
from genenet.errors import LimitError, OptionError
from genenet.options.declaration import declared
from genenet.options.steps import CUT, FDR, KEEP_VAGUE, P_VALUE_SCORERS, THREADS

DEFAULT_TOP_K = 10
TOP_K_WITHIN_A_LIST = 5  # a gene has few true partners in a list, and more would blur its themes
EDGE_BYTES = 200  # what an edge costs by the time that it is clustered and written
# A term is specific up to this many genes or, in a large genome, up to this share of them.
SPECIFIC_GENES = 500
SPECIFIC_SHARE = 0.025
SAMPLED_PAIRS = 20_000  # to estimate the size of a cut; few enough to score in a moment
LEAST_SCORE = float(np.finfo(float).tiny)
Kind = TypeVar("Kind", bound=Keeper)


@dataclass(frozen=True)
class Cut:
    """The options of `threshold`."""

    top_k: int | None = None
    mutual: bool = False
    top_edges: int | None = None
    cutoff: float | None = None
    keep_vague: bool = False
    fdr: float | None = None

    def __post_init__(self) -> None:
        if self.fdr is not None and not 0 < self.fdr < 1:
            raise OptionError(f"`fdr=` must lie between 0 and 1, as 0.05 does, not {self.fdr:g}.")

    @property
    def joins_partners(self) -> bool:
        """Whether, round a gene list, the rule extends to the pairs among the list's partners.

        The best edges and the FDR are relative to the pairs with a listed gene, so they do not.
        """
        return not (self.top_edges or self.fdr)

    def at_least(self, score: float) -> "Cut":
        """With a cutoff of this score, unless it has a higher one."""
        return replace(self, cutoff=max(score, self.least))

    def with_default(self, within_a_list: bool = False) -> "Cut":
        """With the default `top_k`, if `mutual` needs one or there is no other cut."""
        has_other_cut = any(cut is not None for cut in (self.top_edges, self.cutoff, self.fdr))
        if self.top_k is None and (self.mutual or not has_other_cut):
            return replace(self, top_k=TOP_K_WITHIN_A_LIST if within_a_list else DEFAULT_TOP_K)
        return self

    def in_words(self, around: bool, node: str) -> str:
        """The condition for an edge. With `around`, only listed genes pick."""
        cut = self.with_default()
        conditions = []
        if cut.top_k:
            if cut.mutual:
                picker = f"both {node}s pick"
            elif around:
                picker = f"a listed {node} picks"
            else:
                picker = f"either {node} picks"
            conditions.append(f"{picker} the other among its {cut.top_k} best partners")
        if cut.cutoff is not None:
            conditions.append(f"the score is {cut.cutoff:.10g} or more")
        if cut.fdr:
            conditions.append(f"the pair is significant at a false discovery rate of {cut.fdr:g}")
        if cut.top_edges:
            conditions.append(f"the pair is among the best {cut.top_edges:,}")
        rule = " and ".join(conditions)
        if around and cut.joins_partners:
            return f"{rule}; the partners are joined among themselves by the same rule"
        return rule

    @property
    def least(self) -> float:
        """The least score of an edge, which is always above 0."""
        return max(float(self.cutoff or 0), LEAST_SCORE)

    def keeper(self, hashes: Array, pickers: int) -> Keeper:
        """What collects the pairs that pass, where the first `pickers` nodes pick partners."""
        if self.top_k is None:
            return BestOverall(hashes, self.least, self.top_edges)
        k = max(min(self.top_k, len(hashes) - 1), 1)
        _refuse_past_memory(k * pickers, f"The {k:,} best partners per gene")
        return BestPerNode(hashes, self.least, k, pickers, self.mutual)


@declared((*CUT, FDR, KEEP_VAGUE, THREADS))
def threshold(
    scores: PairScores | Network,
    *,
    top_k: int | None = None,
    mutual: bool = False,
    top_edges: int | None = None,
    cutoff: float | None = None,
    fdr: float | None = None,
    keep_vague: bool = False,
    threads: int | None = None,
) -> Network:
    """Keep the best pairs as a network. Cuts that are given together all apply.

    With an ontology, a top-k edge is dropped unless its genes share a term of at most 500 genes
    (or 2.5% of the genes, if more). Ties at a cut are broken by a hash of the two names.

    `fdr` is Benjamini and Hochberg's, over all the pairs of `scores`, whatever the other cuts keep.
    The network's `parameters` give the score that it took as `fdr_cutoff`, and `fdr_tests`.

    Parameters
    ----------
    scores
        The scores of all pairs, or a network whose edges are to be thinned.

    Returns
    -------
    The network, with the scores as its weights.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> network = gn.threshold(gn.project(toy.annotations), top_edges=50)
    >>> len(network)
    50
    """
    return cut_scores(scores, Cut(top_k, mutual, top_edges, cutoff, keep_vague, fdr), threads)


def cut_scores(scores: PairScores | Network, cut: Cut, threads: int | None = None) -> Network:
    """`threshold`, with its options as one object."""
    within_a_list = scores.parameters.get("genes") and not scores.parameters.get("around")
    cut = cut.with_default(bool(within_a_list) and not cut.mutual)
    annotations = scores.annotations
    has_vague_rule = cut.top_k and annotations and annotations.ontology
    if cut.keep_vague and not has_vague_rule:
        raise OptionError(
            "`keep_vague=True` does not apply: only a top-k cut of annotations with an ontology "
            "drops vague edges."
        )
    parameters = {**scores.parameters, **asdict(cut), "fdr_cutoff": None, "fdr_tests": None}
    account = Account(format="scores")
    if cut.fdr:
        tested = _p_values(scores)
        needed = _significant_score(tested, cut, cut.fdr, threads or tested.threads)
        parameters |= {"fdr_cutoff": needed, "fdr_tests": tested.region.pairs}
        account.note(cutoff_in_words(needed, tested.region.pairs))
        for caution in fdr_cautions(tested):
            account.note(caution)
        cut = cut.at_least(needed)
    hashes = name_hashes(scores.nodes)

    def without_vague(pairs: Pairs) -> Pairs:
        if annotations and has_vague_rule and not cut.keep_vague:
            return _drop_vague(pairs, annotations, account, threads)
        return pairs

    if isinstance(scores, Network):
        edges = Pairs(scores.source, scores.target, scores.weight)
        keeper = cut.keeper(hashes, len(hashes))
        keeper.add(edges)
        pairs = keeper.result()
    else:
        threads = threads or scores.threads
        pairs = _choose(scores, cut, hashes, threads)
        if scores.parameters.get("around") and scores.region.among_queries and cut.joins_partners:
            partners = without_vague(pairs)
            pairs = _with_edges_among_neighbours(scores, cut, partners, hashes, threads)
        if scores.picking and cut.top_k:
            account.note(
                "Genes picked their partners by what they share, so that well-connected genes "
                "become no hubs. The weights are the combined scores."
            )
    account.rows = len(pairs.score) + sum(account.dropped.values())
    pairs = without_vague(pairs)
    if cut.top_k and cut.top_edges:
        best = BestOverall(hashes, cut.least, cut.top_edges)
        best.add(pairs)
        account.drop("beyond the best edges", max(len(pairs.score) - cut.top_edges, 0))
        pairs = best.result()
    if not len(pairs.score):
        account.note(_why_no_edges(scores, cut, account))
    if isinstance(scores, Network):
        kept = scores.take_edges(among(scores.keys, np.sort(pair_keys(pairs.first, pairs.second))))
        account.rows = len(scores)
        account.drop("below the cut", account.kept - len(kept))
        return replace(kept, parameters=parameters, account=account)
    return replace(as_network(scores, pairs, account, threads), parameters=parameters)


def _p_values(scores: PairScores | Network) -> PairScores:
    """The scores, if an FDR can be worked out from them."""
    if isinstance(scores, Network):
        raise OptionError(
            "`fdr=` needs the p-values of all pairs, and a network has only those of its edges. "
            "Give it the scores from `project`."
        )
    if not scores.is_p_value:
        choices = " or ".join(f'`scorer="{name}"`' for name in P_VALUE_SCORERS)
        raise OptionError(
            f"`fdr=` needs p-values, and the scores of {scores.name} are not. Use {choices}."
        )
    return scores


def _significant_score(scores: PairScores, cut: Cut, fdr: float, threads: int | None) -> float:
    """The least score that is significant."""
    if cut.top_k is None:
        # What the first rank needs is surely enough. If too many have that, spare the passes.
        surely_enough = float(score_needed(1, scores.region.pairs, fdr))
        _refuse_large_cut(scores, cut.at_least(surely_enough), threads)
    return fdr_cutoff(scores, fdr, threads)


def _why_no_edges(scores: PairScores | Network, cut: Cut, account: Account) -> str:
    if cut.fdr and not account.dropped:
        return (
            f"No pair is significant at a false discovery rate of {cut.fdr:g} and passes the "
            "rest of the cut, so the network has no edges."
        )
    if account.dropped or cut.cutoff or isinstance(scores, Network):
        return "No pair passes the cut. Loosen it."
    return (
        "No pair scores above 0: the genes share no terms or, for scorers such as oscal, no more "
        'than chance would among so few terms. Try `background=`, or `scorer="jaccard"`.'
    )


def _with_edges_among_neighbours(
    scores: PairScores, cut: Cut, picked: Pairs, hashes: Array, threads: int | None
) -> Pairs:
    """Round a gene list: the edges that its genes and their partners pick among each other."""
    nodes = np.concatenate([scores.region.queries, picked.first, picked.second])
    is_shown = positions(nodes, len(hashes)) >= 0
    if cut.top_k:  # they pick from all genes, as in the whole network
        region = Region.among(scores.region.nodes).around(is_shown)
    else:
        region = Region.among(np.flatnonzero(is_shown))
    pairs = _choose(replace(scores, region=region), cut, hashes, threads)
    return pairs.take(is_shown[pairs.first] & is_shown[pairs.second])


def _choose(scores: PairScores, cut: Cut, hashes: Array, threads: int | None) -> Pairs:
    if scores.picking and cut.top_k:
        return _pick(scores, scores.picking, cut, hashes, threads)
    return _select(scores, cut, hashes, threads)


def _pick(
    scores: PairScores, picking: Source, cut: Cut, hashes: Array, threads: int | None
) -> Pairs:
    """Each gene's best partners by another source, with their own scores."""
    picks = _select(replace(scores, source=picking), replace(cut, cutoff=None), hashes, threads)
    pairs = picks._replace(score=scores.at(picks.first, picks.second, threads))
    return pairs.take(pairs.score >= cut.least)


def _select(scores: PairScores, cut: Cut, hashes: Array, threads: int | None) -> Pairs:
    region = scores.region
    around = region.among_queries and len(region.targets) > 0
    if around and cut.mutual:  # the neighbours' picks range over all genes
        pairs = _select(replace(scores, region=Region.among(region.nodes)), cut, hashes, threads)
        return pairs.take(region.holds(pairs.first, pairs.second, len(hashes)))
    if cut.top_k is None:
        _refuse_large_cut(scores, cut, threads)
    pickers = len(region.queries) if around else len(region.nodes)
    keeper, nodes = fill(scores, region, lambda nodes: cut.keeper(hashes[nodes], pickers), threads)
    first, second, score = keeper.result()
    return Pairs(nodes[first], nodes[second], score)


def fill(
    scores: PairScores, region: Region, make: Callable[[Ints], Kind], threads: int | None
) -> tuple[Kind, Ints]:
    """Offer a region's pairs to a keeper, made for the nodes in the order of the scan."""
    source, nodes, tiles = scores.prepare_scan(region, threads)
    keeper = make(nodes)
    if isinstance(source, RootSumSource) and isinstance(keeper, BestPerNode):
        pick_from_all = region.among_queries and keeper.pickers <= len(region.queries)
        if tiles and pick_from_all and search_pays(source, keeper):
            search_partners(source, keeper, threads)
            return keeper, nodes
    lock = Lock()

    def scan(tile: Tile) -> None:
        pairs = source.scan(tile, keeper.floor, keeper.k)
        with lock:
            keeper.add(pairs)
            if isinstance(keeper, BestOverall) and keeper.count is None:
                _refuse_past_memory(keeper.held, "This cut")

    # Count scorers order genes by size. Backwards, each meets those nearest its own size first.
    # They tend to score best, so its floor rises early.
    run(scan, tiles[::-1], threads, "scoring")
    return keeper, nodes


def best_pairs(scores: PairScores, region: Region, count: int, threads: int | None) -> Pairs:
    """The best `count` pairs of a region."""
    cut = Cut(top_edges=count)
    return _select(replace(scores, region=region), cut, name_hashes(scores.nodes), threads)


def _refuse_large_cut(scores: PairScores, cut: Cut, threads: int | None) -> None:
    """Estimate the number of edges from a sample, before any long work."""
    most = min(scores.region.pairs, cut.top_edges or scores.region.pairs)
    if most * EDGE_BYTES > budget():
        sample = scores.at(*scores.region.sample(SAMPLED_PAIRS), threads)
        passing = (sample >= cut.least).sum()
        # Refuse only what the sample makes sure of; `fill` catches the others. The count is about
        # Poisson, so take off three standard deviations, and three more for a small count.
        surely_passing = max(passing - 3 * math.sqrt(passing) - 3, 0)
        edges = int(surely_passing / SAMPLED_PAIRS * scores.region.pairs)
        _refuse_past_memory(min(most, edges), "This cut")


def _refuse_past_memory(edges: int, what: str) -> None:
    if edges * EDGE_BYTES > budget():
        raise LimitError(
            f"{what} would give about {edges:,} edges or more, but this machine's memory holds "
            f"about {budget() // EDGE_BYTES:,}. Raise `cutoff=`, or keep fewer with a "
            "small `top_k=` or `top_edges=`."
        )


def _drop_vague(
    pairs: Pairs, annotations: Annotations, account: Account, threads: int | None
) -> Pairs:
    """The pairs that share a specific term. The account counts the others."""
    largest = max(SPECIFIC_GENES, int(SPECIFIC_SHARE * annotations.population))
    is_small = (annotations.term_size_array <= largest).astype(float)
    specific = shared_sums(annotations.matrix, pairs.first, pairs.second, is_small, threads) > 0
    account.drop(f"vague: no shared term of {largest:,} genes or fewer", (~specific).sum())
    return pairs.take(specific)


def as_network(scores: PairScores, pairs: Pairs, account: Account, threads: int | None) -> Network:
    """The chosen pairs on the region's nodes, with the columns that explain them."""
    node_data = scores.node_data.assign(**scores.exposure.node_columns())
    network = Network.from_codes(node_data, *pairs, account=account)
    ends = (network.source, network.target)
    annotations = scores.annotations
    if annotations:
        shared = shared_sums(annotations.matrix, *ends, threads=threads).astype(np.int32)
        network = network.with_node_data(terms=annotations.gene_size_array)
        network = network.with_edge_data(shared_terms=shared)
    if scores.details:
        network = network.with_edge_data(**scores.details(*ends))
    network = replace(network, annotations=annotations, scored_by=scores, named_first=None)

    region = scores.region
    keep = positions(region.nodes, len(scores.nodes)) >= 0
    if len(region.targets):
        network = replace(network, universe=(region.queries, region.targets, region.among_queries))
        # Round a gene list, genes without an edge are not part of the picture.
        if region.among_queries:
            listed = positions(region.queries, len(keep)) >= 0
            network = network.with_node_data(listed=listed)
            keep = listed | (network.degree_array > 0)
    return network if keep.all() else network.take_nodes(np.flatnonzero(keep))
