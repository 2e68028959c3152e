"""Keepers take scored pairs as they come and hold on to the best, in bounded memory.

Each publishes a floor per node. A source need not report a pair below the floors of both ends.
Floors only rise, so a thread that reads a stale one merely reports too much.
"""

from abc import ABC, abstractmethod

import numpy as np

from genenet.arrays import Array, Floats, Ints, mix, pair_keys, run_starts
from genenet.engine.compiled import inline, kernel
from genenet.engine.source import Pairs

_mix = inline(mix)


class Keeper(ABC):
    """`hashes` break ties: of two pairs with one score, that with the larger hash wins."""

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
        self.count, self.held = count, 0
        self.parts: list[Pairs] = []

    def add(self, pairs: Pairs) -> None:
        self.parts.append(pairs.take(pairs.score >= self.floor[pairs.first]))
        self.held += len(self.parts[-1].score)
        if self.count and self.held > 2 * self.count:
            self.parts, self.held = [self.result()], self.count
            self.floor[:] = self.parts[0].score.min()

    def result(self) -> Pairs:
        pairs = Pairs.join(self.parts)
        if self.count is None or len(pairs.score) <= self.count:
            return pairs
        last = np.partition(pairs.score, -self.count)[-self.count]
        above, tied = np.flatnonzero(pairs.score > last), np.flatnonzero(pairs.score == last)
        ties = mix(self.hashes[pairs.first[tied]] + self.hashes[pairs.second[tied]])
        room = self.count - len(above)
        return pairs.take(np.append(above, tied[np.argpartition(ties, -room)[-room:]]))


class BestPerNode(Keeper):
    """The best `k` partners of each of the first `pickers` nodes."""

    def __init__(self, hashes: Array, least: float, k: int, pickers: int, mutual: bool) -> None:
        super().__init__(hashes, least)
        self.floor[pickers:] = np.inf
        self.mutual = mutual
        # A heap per node with the worst pick on top; the empty places hold -inf.
        self.scores = np.full((pickers, k), -np.inf)
        self.partners = np.zeros((pickers, k), dtype=np.int32)

    def add(self, pairs: Pairs) -> None:
        _offer(*pairs, self.hashes, self.floor, self.scores, self.partners)

    def picks(self) -> Pairs:
        """Every pick, with the node that made it first."""
        node, place = np.nonzero(self.scores > 0)
        return Pairs(node.astype(np.int32), self.partners[node, place], self.scores[node, place])

    def result(self) -> Pairs:
        picks = self.picks()
        keys = pair_keys(picks.first, picks.second)
        order = np.argsort(keys)
        first_time = run_starts(keys[order])
        return picks.take(order[~first_time if self.mutual else first_time])


@inline
def _worse(score: float, partner: int, other: float, rival: int, own: int, hashes: Array) -> bool:
    if score != other:
        return score < other
    return bool(_mix(own + hashes[partner]) < _mix(own + hashes[rival]))


@kernel
def _offer(
    first: Ints,
    second: Ints,
    score: Floats,
    hashes: Array,
    floor: Floats,
    scores: Floats,
    partners: Ints,
) -> None:
    k = scores.shape[1]
    for pair in range(len(score)):
        value = score[pair]
        for end in range(2):
            node = np.uint32(second[pair] if end else first[pair])
            if value < floor[node]:
                continue
            partner, own = first[pair] if end else second[pair], hashes[node]
            if not _worse(scores[node, 0], partners[node, 0], value, partner, own, hashes):
                continue
            at = 0
            for _ in range(k):
                child = 2 * at + 1
                if child >= k:
                    break
                last = min(child + 1, k - 1)
                left, right = scores[node, child], scores[node, last]
                if _worse(right, partners[node, last], left, partners[node, child], own, hashes):
                    child = last
                if not _worse(scores[node, child], partners[node, child], value, partner, own, hashes):
                    break
                scores[node, at], partners[node, at] = scores[node, child], partners[node, child]
                at = child
            scores[node, at], partners[node, at] = value, partner
            floor[node] = max(floor[node], scores[node, 0])
