"""Keepers take scored pairs as they come and hold on to the best, in bounded memory.

Each publishes a floor per node. A source need not report a pair below the floors of both ends.
Floors only rise, so a thread that reads a stale one merely reports too much.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from genenet._utils.arrays import Array, Floats, Ints, mix
from genenet._utils.compiled import inline, kernel
from genenet.engine.source import Pairs

Index = int | np.int64
_mix = inline(mix)


class Keeper(ABC):
    """`hashes` break ties: of two pairs with one score, that with the larger hash wins."""

    k = 0
    """If above 0, a node has no use for a partner that `k` others beat."""

    def __init__(self, hashes: Array, least: float) -> None:
        self.hashes = hashes
        self.floor = np.full(len(hashes), least)

    @abstractmethod
    def add(self, pairs: Pairs) -> None:
        """Offer pairs that reach the floor. Call it from one thread at a time."""

    @abstractmethod
    def result(self) -> Pairs:
        """The pairs kept, each once."""


class BestOverall(Keeper):
    """The best `count` pairs, or all of them."""

    def __init__(self, hashes: Array, least: float, count: int | None) -> None:
        super().__init__(hashes, least)
        self.count = count
        self.held = 0
        self.parts: list[Pairs] = []

    def add(self, pairs: Pairs) -> None:
        passing = pairs.take(pairs.score >= self.floor[pairs.first])
        self.parts.append(passing)
        self.held += len(passing.score)
        # Pruning only at twice the count keeps its cost in proportion to the pairs offered.
        if self.count and self.held > 2 * self.count:
            best = self.result()
            self.parts = [best]
            self.held = self.count
            self.floor[:] = best.score.min()

    def result(self) -> Pairs:
        pairs = Pairs.join(self.parts)
        if self.count is None or len(pairs.score) <= self.count:
            return pairs
        cutoff = np.partition(pairs.score, -self.count)[-self.count]
        above = np.flatnonzero(pairs.score > cutoff)
        tied = np.flatnonzero(pairs.score == cutoff)
        tie_breaks = mix(self.hashes[pairs.first[tied]] + self.hashes[pairs.second[tied]])
        room = self.count - len(above)
        winners = tied[np.argpartition(tie_breaks, -room)[-room:]]
        return pairs.take(np.append(above, winners))


class Picks(NamedTuple):
    """Room for 2k picks per node. When that fills, the best k stay and the floor rises."""

    scores: Floats
    partners: Ints
    counts: Ints
    floor: Floats
    floor_ties: Array
    """The least hash with which a pair that scores exactly the floor is still picked."""
    hashes: Array
    k: int


class BestPerNode(Keeper):
    """The best `k` partners of each of the first `pickers` nodes."""

    def __init__(self, hashes: Array, least: float, k: int, pickers: int, mutual: bool) -> None:
        super().__init__(hashes, least)
        self.floor[pickers:] = np.inf
        self.k = k
        self.least = least
        self.pickers = pickers
        self.mutual = mutual
        self.state = Picks(
            scores=np.empty((pickers, 2 * k)),
            partners=np.empty((pickers, 2 * k), dtype=np.int32),
            counts=np.zeros(pickers, dtype=np.int32),
            floor=self.floor,
            floor_ties=np.zeros_like(hashes),
            hashes=hashes,
            k=k,
        )

    def clear(self) -> None:
        """Forget all that was offered."""
        self.state.counts[:] = 0
        self.state.floor_ties[:] = 0
        self.floor[: self.pickers] = self.least

    def add(self, pairs: Pairs) -> None:
        first, second, score = pairs
        _offer(first, second, score, self.state)
        _offer(second, first, score, self.state)

    def picks(self) -> Pairs:
        """Every pick, with the node that made it first."""
        return Pairs(*_settle(self.state, every=True, mutual=False))

    def result(self) -> Pairs:
        return Pairs(*_settle(self.state, every=False, mutual=self.mutual))


@inline
def _passes(picks: Picks, node: int, partner: int, score: float) -> bool:
    """Whether the node picks this partner, judged by its floor."""
    if score != picks.floor[node]:
        return bool(score > picks.floor[node])
    return bool(_mix(picks.hashes[node] + picks.hashes[partner]) >= picks.floor_ties[node])


@inline
def offer_to(picks: Picks, node: int, partners: Ints, scores: Floats) -> None:
    """Offer partners to one node, and raise its floor at once to the kth best."""
    _offer(np.full(len(partners), node, np.int32), partners, scores, picks)
    if picks.counts[node] >= picks.k:
        _keep_best(picks, node, np.empty(2 * picks.k, np.uint64))


@kernel
def _offer(nodes: Ints, offered: Ints, score: Floats, picks: Picks) -> None:
    """Offer each pair to its first end. `_passes` is written out, since this is the hot loop."""
    scores, partners, counts, floor, floor_ties, hashes, k = picks
    scratch = np.empty(2 * k, np.uint64)
    for pair in range(len(score)):
        node = np.uint32(nodes[pair])
        value = score[pair]
        if value < floor[node]:
            continue
        if value == floor[node] and _mix(hashes[node] + hashes[offered[pair]]) < floor_ties[node]:
            continue
        scores[node, counts[node]] = value
        partners[node, counts[node]] = offered[pair]
        counts[node] += 1
        if counts[node] == len(scratch):
            _keep_best(picks, np.int64(node), scratch)


@kernel
def _keep_best(picks: Picks, node: Index, scratch: Array) -> None:
    """Keep a node's best k picks, and raise its floor to the worst of them."""
    k = picks.k
    count = picks.counts[node]
    node_hash = picks.hashes[node]
    scores = picks.scores[node]
    partners = picks.partners[node]

    # The kth best score is the cutoff. Positive floats sort as their bit patterns do.
    bits = scores.view(np.uint64)
    for at in range(count):
        scratch[at] = bits[at]
    cutoff, room_for_ties = kth_largest(scratch, np.int64(count), k)

    # Of the picks at the cutoff, those with the largest hashes fill the room that is left.
    tied = 0
    for at in range(count):
        if bits[at] == cutoff:
            scratch[tied] = _mix(node_hash + picks.hashes[partners[at]])
            picks.floor[node] = scores[at]
            tied += 1
    least_hash, _ = kth_largest(scratch, tied, room_for_ties)

    # Every pick is copied forward; one that loses is overwritten by the next.
    kept = 0
    for at in range(count):
        bits[kept] = bits[at]
        partners[kept] = partners[at]
        if bits[at] == cutoff:
            kept += kept < k and _mix(node_hash + picks.hashes[partners[at]]) >= least_hash
        else:
            kept += bits[at] > cutoff
    picks.counts[node] = kept
    picks.floor_ties[node] = least_hash


@inline
def kth_largest(values: Array, count: Index, k: int) -> tuple[int, int]:
    """The kth largest of the first `count` values, and how many of its equals are among the k.

    This is quickselect: it keeps the side of a pivot that holds the answer. It spoils `values`.
    """
    while True:
        pivot = values[count // 2]
        above = 0
        equal = 0
        for at in range(count):
            above += values[at] > pivot
            equal += values[at] == pivot
        if above < k <= above + equal:
            return pivot, k - above
        keep_above = k <= above
        kept = 0
        for at in range(count):  # no branches: they could not be predicted
            value = values[at]
            values[np.uint64(kept)] = value
            kept += ((value > pivot) == keep_above) & (value != pivot)
        count = kept
        if not keep_above:
            k -= above + equal


@kernel
def _settle(picks: Picks, every: bool, mutual: bool) -> tuple[Ints, Ints, Floats]:
    """The final picks: all of them, or once each those that either or both ends made."""
    scratch = np.empty(picks.scores.shape[1], np.uint64)
    size = len(picks.counts) * picks.k
    for node in range(len(picks.counts)):
        if picks.counts[node] > picks.k:
            _keep_best(picks, node, scratch)
    first = np.empty(size, np.int32)
    second = np.empty(size, np.int32)
    score = np.empty(size)
    count = 0
    for node in range(len(picks.counts)):
        for at in range(picks.counts[node]):
            partner = picks.partners[node, at]
            value = picks.scores[node, at]
            picked_back = _passes(picks, partner, node, value)
            # A pair that both ends picked is met twice, and its lower node reports it.
            wanted = node < partner if picked_back else not mutual
            if every or wanted:
                first[count] = node
                second[count] = partner
                score[count] = value
                count += 1
    return first[:count], second[:count], score[:count]
