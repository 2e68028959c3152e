"""The statistics of gene set analysis: per gene, and then per set.

Each works on many data sets at once, a row for each, so that one driver can feed it permutations.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from genenet.arrays import Array, Floats, Ints, Mask, ratio
from genenet.engine.compiled import kernel


class Groups(NamedTuple):
    """The mean and variance of each gene in the two classes, and the classes' sizes."""

    means: tuple[Floats, Floats]
    variances: tuple[Floats, Floats]
    sizes: tuple[int, int]


def group_moments(values: Floats) -> Callable[[Mask], Groups]:
    """A function from rows of class marks, True for the first class, to the groups' moments."""
    centre = values.mean(axis=1)
    centred = np.ascontiguousarray((values - centre[:, None]).T)  # so that squares do not cancel
    squares = centred**2
    totals = centred.sum(axis=0), squares.sum(axis=0)

    def moments(first: Mask) -> Groups:
        a, b = int(first[0].sum()), int((~first[0]).sum())
        sums, sums_of_squares = first.astype(float) @ centred, first.astype(float) @ squares
        sides = (sums, sums_of_squares, a), (totals[0] - sums, totals[1] - sums_of_squares, b)
        means = [total / size + centre for total, _, size in sides]
        spreads = [q - total * total / size for total, q, size in sides]
        noise = 1e-13 * totals[1]
        variances = [s * (s > noise) / max(n - 1, 1) for s, n in zip(spreads, (a, b), strict=True)]
        return Groups((means[0], means[1]), (variances[0], variances[1]), (a, b))

    return moments


def fold_change(groups: Groups) -> Floats:
    """The difference of the means: the log fold change, on logged data."""
    return groups.means[0] - groups.means[1]


def welch_t(groups: Groups) -> Floats:
    error = groups.variances[0] / groups.sizes[0] + groups.variances[1] / groups.sizes[1]
    return ratio(fold_change(groups), np.sqrt(error))


def signal_to_noise(groups: Groups) -> Floats:
    """Each deviation is at least a fifth of its mean, or 0.2 where both are zero."""
    floored = (np.maximum(np.sqrt(v), 0.2 * np.abs(m)) for m, v in zip(*groups[:2], strict=True))
    a, b = (np.where(deviation == 0, 0.2, deviation) for deviation in floored)
    return np.asarray(fold_change(groups) / (a + b))


GENE_STATISTICS = {"fold-change": fold_change, "t": welch_t, "signal-to-noise": signal_to_noise}


class Sets(NamedTuple):
    """Genes by sets."""

    matrix: sparse.csr_array
    sizes: Ints


def mean_score(x: Floats, sets: Sets) -> Floats:
    means: Floats = (sets.matrix.T @ x.T).T / sets.sizes
    return means


def page(x: Floats, sets: Sets) -> Floats:
    excess = mean_score(x, sets) - x.mean(axis=1, keepdims=True)
    return ratio(excess * np.sqrt(sets.sizes), x.std(axis=1, ddof=1, keepdims=True))


def t_profiler(x: Floats, sets: Sets) -> Floats:
    """Student's t of the set against all other genes."""
    x = x - x.mean(axis=1, keepdims=True)
    inside, outside = sets.sizes, x.shape[1] - sets.sizes
    mean = mean_score(x, sets)
    rest = -mean * inside / outside
    spread = (x * x).sum(axis=1, keepdims=True) - inside * mean**2 - outside * rest**2
    pooled = np.maximum(spread, 0) / (x.shape[1] - 2)
    return ratio(mean - rest, np.sqrt(pooled * (1 / inside + 1 / outside)))


def gsea(x: Floats, sets: Sets, order: Ints | None = None) -> Floats:
    """The enrichment score. `order` ranks each row's genes, if that is known already."""
    return _walk(np.abs(x), x, sets, order)


def gsea_2003(x: Floats, sets: Sets, order: Ints | None = None) -> Floats:
    scale: Floats = np.sqrt(sets.sizes * (x.shape[1] - sets.sizes))
    return _walk(np.ones_like(x), x, sets, order) * scale


def _walk(steps: Floats, x: Floats, sets: Sets, order: Ints | None) -> Floats:
    order = np.argsort(-x, axis=1) if order is None else order
    lists = sets.matrix.indptr.astype(np.uint32), sets.matrix.indices.astype(np.uint32)
    return _extremes(np.ascontiguousarray(steps), np.ascontiguousarray(order), *lists, sets.sizes)


@kernel
def _extremes(steps: Floats, orders: Ints, starts: Array, member_of: Array, sizes: Ints) -> Floats:
    """The signed extreme of every set's running sum, in one walk down each ranking.

    The sum peaks just after a member and dips just before one, so only members need a visit.
    """
    rows, genes = steps.shape
    scores, state = np.empty((rows, len(sizes))), np.empty((len(sizes), 6))
    for row in range(rows):
        state[:] = 0.0  # height, members seen, peak, dip, 1/total step, 1/non-members
        for gene in range(genes):
            for at in range(starts[gene], starts[gene + 1]):
                state[member_of[at], 4] += steps[row, gene]
        for at in range(len(sizes)):
            state[at, 4], state[at, 5] = (
                1 / state[at, 4] if state[at, 4] else 0.0,
                1 / (genes - sizes[at]),
            )
        for rank in range(genes):
            gene = orders[row, rank]
            for at in range(starts[gene], starts[gene + 1]):
                one = member_of[at]
                fallen = (rank - state[one, 1]) * state[one, 5]
                state[one, 3] = min(state[one, 3], state[one, 0] - fallen)
                state[one, 0] += (
                    steps[row, gene] * state[one, 4] if state[one, 4] else 1 / sizes[one]
                )
                state[one, 1] += 1
                state[one, 2] = max(state[one, 2], state[one, 0] - fallen)
        for at in range(len(sizes)):
            scores[row, at] = state[at, 2] if state[at, 2] > -state[at, 3] else state[at, 3]
    return scores


def running_sum(ranked: Floats, members: Mask, weighted: bool = True) -> Floats:
    """GSEA's walk for one set, over scores that are in falling order."""
    steps = np.abs(ranked) * members if weighted and ranked[members].any() else members * 1.0
    walk: Floats = np.cumsum(steps / steps.sum() - ~members / (~members).sum())
    return walk
