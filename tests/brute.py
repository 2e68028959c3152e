"""The formulas once more, a pair at a time, with SciPy and scikit-learn where they have them."""

import math
from collections import Counter
from functools import cache
from itertools import permutations, product

import numpy as np
from scipy import special, stats
from sklearn.metrics import mutual_info_score


def stirling(d, mean):
    if d <= mean:
        return 0
    return (
        d * math.log10(d / mean) - (d - mean) * math.log10(math.e) + math.log10(2 * math.pi * d) / 2
    )


def oscal_base(d, m, n, total):
    return stirling(d, (1 + m * n / d**2 / (d + 55)) * m * n / total)


def oscal(d, m, n, total):
    mean, base = m * n / total, oscal_base(d, m, n, total)
    if base <= 0:
        return 0

    def h(k):
        return ((k - d) * math.log((k - d) / (k - mean)) if k > d else 0) + d - mean

    gain = (h(m) + h(n) - 2 * h(math.sqrt(m * n))) / math.log(10)
    return base + gain - max(m, n) / total * math.log10(max(m, n) / min(m, n))


def kappa(d, m, n, total):
    agreed, chance = (total - m - n + 2 * d) / total, (m * n + (total - m) * (total - n)) / total**2
    return (agreed - chance) / (1 - chance) if chance < 1 else 0


def information(d, m, n, total):
    table = np.array([[d, m - d], [n - d, total - m - n + d]])
    return mutual_info_score(None, None, contingency=table) / math.log(2) * (d * total > m * n)


COUNTS = {
    "count": lambda d, m, n, total: d,
    "jaccard": lambda d, m, n, total: d / (m + n - d),
    "dice": lambda d, m, n, total: 2 * d / (m + n),
    "ochiai": lambda d, m, n, total: d / math.sqrt(m * n),
    "overlap": lambda d, m, n, total: d / min(m, n),
    "term-overlap": lambda d, m, n, total: d / (m * n),
    "kappa": kappa,
    "mutual-information": information,
    "hypergeometric": lambda d, m, n, total: -math.log10(stats.hypergeom.sf(d - 1, total, m, n)),
    "binomial": lambda d, m, n, total: (
        -math.log10(stats.binom.sf(d - 1, min(m, n), max(m, n) / total))
    ),
    "poisson": lambda d, m, n, total: stirling(d, m * n / total),
    "oscal-base": oscal_base,
    "oscal": oscal,
}


def ratio(top, bottom):
    return top / bottom if bottom else 0


def accretion(direct, carried, parents, experimental=(), part_of=None, scale_of=None):
    """From each gene's sets of terms. `experimental` has (gene, term); a part is (name, weight)."""
    genes = range(len(direct))

    def weight(term, holders, news):
        support = [
            4 if (g, term) in experimental else 2 if term in direct[g] else 1 for g in holders
        ]
        scale = scale_of(term) if scale_of else 1
        return scale * np.mean(support) * math.sqrt(news / len(holders)) if len(holders) > 1 else 0

    @cache
    def if_shared(term):
        holders = [g for g in genes if term in carried[g]]
        candidates = [g for g in genes if set(parents[term]) <= carried[g]]
        news = math.log(len(candidates) / len(holders)) if parents[term] else 0
        return weight(term, holders, news)

    @cache
    def if_stated(term):
        return weight(term, [g for g in genes if term in direct[g]], 1)

    def sums(i, j):
        by_part = Counter()
        for term in carried[i] & carried[j]:
            both_state = term in direct[i] & direct[j]
            by_part[part_of(term) if part_of else ("all", 1)] += if_shared(
                term
            ) + both_state * if_stated(term)
        return by_part

    size = [1 + sum(c**2 * total for (_, c), total in sums(g, g).items()) for g in genes]
    matrix = np.zeros((len(direct),) * 2)
    for i, j in permutations(genes, 2):
        roots = sum(c * math.sqrt(total) for (_, c), total in sums(i, j).items())
        matrix[i, j] = roots / (size[i] * size[j]) ** (1 / 16)
    return matrix


def configuration_chances(matrix):
    """Each cell's chance, by Newton's method with an unknown for every row and every column.

    The chance of a cell that the sizes force comes within rounding of 0 or 1.
    """
    logits = np.zeros(matrix.shape)
    for _ in range(200):
        chances = special.expit(logits)
        missing = np.append((matrix - chances).sum(axis=1), (matrix - chances).sum(axis=0))
        if np.abs(missing).max() < 1e-12:
            return chances
        slopes = chances * special.expit(-logits)
        rows, columns = np.diag(slopes.sum(axis=1)), np.diag(slopes.sum(axis=0))
        hessian = np.block([[rows, slopes], [slopes.T, columns]])
        step = np.linalg.lstsq(hessian, missing, rcond=1e-15)[0]
        change = step[: len(matrix), None] + step[len(matrix) :]
        logits += change / max(1, np.abs(change * (slopes > 1e-3)).max())
    raise AssertionError("the fit did not converge")


def poisson_binomial(chances, d):
    """-log10 P(X >= d), a trial at a time and in logarithms. The last state is "d or more"."""
    if not d:
        return 0
    logs = np.append(0, np.full(d, -np.inf))
    with np.errstate(divide="ignore"):
        for chance in chances:
            success = np.append(-np.inf, logs[:-1] + np.log(chance))
            logs[:-1] += np.log1p(-chance)
            logs = np.logaddexp(logs, success)
    return -logs[d] / math.log(10)


def sdsm(matrix):
    chances = configuration_chances(matrix)
    scores = np.zeros((len(matrix),) * 2)
    for i, j in zip(*np.triu_indices(len(matrix), 1), strict=True):
        d = int(matrix[i] @ matrix[j])
        scores[i, j] = scores[j, i] = poisson_binomial(chances[i] * chances[j], d)
    return scores


def scores(annotations, parents, name, combine="bma"):
    """The whole matrix, from the stated annotations and the ontology's links alone."""

    @cache
    def strengths(term):
        found = {term: 1.0}
        for parent, relation in parents[term].items():
            for above, value in strengths(parent).items():
                found[above] = max(
                    found.get(above, 0), value * (0.8 if relation == "is_a" else 0.6)
                )
        return found

    direct = annotations.to_pandas(direct=True).groupby("gene")["term"].agg(set).tolist()
    carried = [{above for term in terms for above in strengths(term)} for terms in direct]
    size = {term: sum(term in terms for terms in carried) for term in set().union(*carried)}
    root = {term: next(a for a in strengths(term) if not parents[a]) for term in size}
    ic = {term: math.log(size[root[term]] / size[term]) for term in size}

    @cache
    def similarity(s, t):
        common = strengths(s).keys() & strengths(t).keys()
        if name == "wang":
            shared = sum(strengths(s)[a] + strengths(t)[a] for a in common)
            return shared / (sum(strengths(s).values()) + sum(strengths(t).values()))
        if not any(parents[a] for a in common):
            return 0
        best = max(ic[a] for a in common)
        lin = ratio(2 * best, ic[s] + ic[t])
        jiang = 1 / (1 + ic[s] + ic[t] - 2 * best)
        return {
            "resnik": best,
            "lin": lin,
            "relevance": lin * (1 - math.exp(-best)),
            "jiang": jiang,
        }[name]

    if name == "accretion":
        return accretion(direct, carried, parents)
    if name == "sdsm":
        return sdsm(np.array([[term in terms for term in size] for terms in carried], dtype=float))
    count = cache(COUNTS[name]) if name in COUNTS else None

    def score(i, j):
        a, b = carried[i], carried[j]
        if count:
            return count(len(a & b), len(a), len(b), len(size)) if a & b else 0
        if name == "glass":
            return sum(1 / size[t] for t in a & b)
        if name == "newman":
            return sum(1 / (size[t] - 1) for t in a & b)
        if name == "simgic":
            return ratio(sum(ic[t] for t in a & b), sum(ic[t] for t in a | b))
        if name == "tfidf":
            shared, x, y = (sum(ic[t] ** 2 for t in terms) for terms in (a & b, a, b))
            return ratio(shared, math.sqrt(x * y))
        table = np.array([[similarity(s, t) for t in direct[j]] for s in direct[i]])
        best = (table.max(axis=0).sum() + table.max(axis=1).sum()) / sum(table.shape)
        return {"bma": best, "max": table.max(), "average": table.mean()}[combine]

    matrix = np.zeros((len(direct),) * 2)
    for i, j in product(range(len(direct)), repeat=2):
        matrix[i, j] = max(score(i, j), 0) if i != j else 0
    return matrix
