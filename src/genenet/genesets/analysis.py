"""Gene set analysis: six methods on one permutation driver."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from genenet.account import Account
from genenet.annotations import Annotations
from genenet.arrays import (
    Floats,
    Ints,
    Mask,
    binary_matrix,
    column_sizes,
    entry_rows,
    positions,
    ratio,
    stable_order,
)
from genenet.community.communities import MODULES, Communities
from genenet.errors import InputError, OptionError, check_counts, examples, unknown
from genenet.expression import Expression, as_expression
from genenet.genesets import statistics
from genenet.genesets.classes import Classes, first_class
from genenet.genesets.enrichment import benjamini_hochberg
from genenet.genesets.statistics import GENE_STATISTICS, Sets
from genenet.names import NameMatch, match_names
from genenet.parallel import run, slices

ENOUGH_SAMPLES = 7


class Method(NamedTuple):
    statistic: Callable[..., Floats]
    of_genes: str
    null: str | None
    """None: samples if each class has enough, else genes."""


METHODS = {
    "gsea": Method(statistics.gsea, "signal-to-noise", None),
    "gsea-2003": Method(statistics.gsea_2003, "signal-to-noise", None),
    "tian-nt": Method(statistics.mean_score, "t", "genes"),
    "tian-et": Method(statistics.mean_score, "t", "samples"),
    "page": Method(statistics.page, "fold-change", "normal"),
    "t-profiler": Method(statistics.t_profiler, "fold-change", "t"),
}


@dataclass(frozen=True, repr=False, eq=False)
class GeneSetResult:
    """A row per set, by p or, for GSEA, by NES. A positive score favours the first class."""

    table: pd.DataFrame
    ranking: pd.Series
    """Each gene's score, highest first."""
    members: Mapping[str, Ints]
    """Each set's places in the ranking."""
    parameters: Mapping[str, Any]
    match: NameMatch
    accounts: tuple[Account, Account]
    """What became of the genes, and of the sets."""

    def running_sum(self, name: str) -> Floats:
        if name not in self.members:
            raise unknown("set", name, self.members)
        members = np.bincount(self.members[name], minlength=len(self.ranking)) > 0
        return statistics.running_sum(
            self.ranking.to_numpy(), members, self.parameters["method"] != "gsea-2003"
        )

    def to_pandas(self) -> pd.DataFrame:
        return self.table.copy()

    def __str__(self) -> str:
        facts, sets = self.parameters, self.accounts[1]
        lines = [
            f"genes of the data, among those of the sets: {self.match}",
            f"sets: tested {sets.kept:,} of {sets.rows:,}",
        ]
        lines += [f"  dropped {count:,}: {reason}" for reason, count in sets.dropped.items()]
        lines.append(f"{facts['method']} on {facts['statistic']}; null: {facts['null']}")
        if classes := facts["classes"]:
            lines.append(f"a positive score means higher in {classes[0]} than in {classes[1]}")
        if "samples" not in facts["null"]:
            lines.append("note: this null overstates significance for sets of correlated genes")
        return "\n".join([*lines, f"{(self.table['fdr'] <= 0.05).sum():,} sets at an FDR of 0.05"])

    def __repr__(self) -> str:
        return f"<GeneSetResult: {len(self.table):,} sets, {self.parameters['method']}>"

    def _repr_html_(self) -> str:
        from genenet.report.notebook import table_html

        return table_html(self, self.table.drop(columns="leading_edge", errors="ignore").head(10))


def gsa(
    expression: Expression | pd.DataFrame | pd.Series,
    sets: Annotations | Communities | Mapping[str, Iterable[str]],
    *,
    classes: Classes | None = None,
    contrast: tuple[str, str] | None = None,
    method: str = "gsea",
    statistic: str | None = None,
    permute: str | None = None,
    permutations: int = 1000,
    min_size: int | None = None,
    max_size: int = 500,
    level: str = "module",
    seed: int = 0,
    threads: int | None = None,
) -> GeneSetResult:
    """Find the sets whose genes respond together. A Series is a ranked list, and needs no classes.

    Genes with a missing value are dropped. Genes with equal scores rank by name.

    Parameters
    ----------
    classes, contrast
        A label for each sample, in order or by name; and which two to compare, if not the only two.
    method
        `gsea`, `gsea-2003`, `tian-nt`, `tian-et`, `page` or `t-profiler`.
    statistic
        `signal-to-noise`, `t` or `fold-change`, in place of the method's own.
    permute
        `samples` or `genes`, in place of the method's own null.
    min_size, max_size
        Counted on the genes in the data. The least is 15, or 5 for communities.
    level
        The level to use if `sets` are communities.
    """
    check_counts(permutations=permutations, min_size=min_size, max_size=max_size)
    check_counts(0, seed=seed)
    for what, given, choices in (
        ("method", method, METHODS),
        ("statistic", statistic or "t", GENE_STATISTICS),
        ("thing to permute", permute or "genes", ("samples", "genes")),
    ):
        if given not in choices:
            raise unknown(what, given, choices)
    chosen, data, first, names = METHODS[method], as_expression(expression), None, None
    if classes is not None:
        data, first, names = first_class(data, classes, contrast)
    elif len(data.samples) > 1:
        raise OptionError(
            f"The data has {len(data.samples)} samples: say their classes with --classes or, for a "
            "table of results, choose the gene and one score with --columns."
        )
    data = data.without(np.isnan(data.values.sum(axis=1)), "a missing value")
    smallest = 0 if first is None else min(first.sum(), (~first).sum())
    null = permute or chosen.null or ("samples" if smallest >= ENOUGH_SAMPLES else "genes")
    statistic = "the given scores" if first is None else statistic or chosen.of_genes
    if null == "samples" and first is None:
        raise OptionError(
            "A ranked list has no samples to permute. Use tian-nt, or give expression data."
        )
    if smallest == 1 and statistic != "fold-change":
        raise InputError(
            f"{statistic} needs two samples in each class. Use --statistic fold-change."
        )
    of_labels = None if first is None else _of_labels(data.values, statistic)
    x = of_labels(first[None])[0] if of_labels and first is not None else data.values[:, 0]
    if np.ptp(x) == 0:
        raise InputError("Every gene has the same score, so there is nothing to rank.")
    found, set_names, match, account = _align(
        _as_annotations(sets, level), data, min_size, max_size
    )
    order = stable_order(-x)
    ranked = {"order": order[None]} if method.startswith("gsea") else {}
    score = chosen.statistic(x[None], found, **ranked)[0]
    table = pd.DataFrame({"set": set_names, "size": found.sizes, "score": score})
    if null in ("samples", "genes"):
        shuffle = (of_labels, first) if null == "samples" else None
        draws = _permute(chosen, x, found, shuffle, permutations, seed, threads)
        table = table.assign(**_significance(method, score, draws))
    else:
        table = table.assign(**_parametric(score, len(x) - 2 if null == "t" else None))
    places = positions(order, len(order))
    by_set = found.matrix.tocsc()
    members = dict(
        zip(set_names, np.split(places[by_set.indices], by_set.indptr[1:-1]), strict=True)
    )
    ranking = pd.Series(x[order], data.genes[order])
    if ranked:
        table["leading_edge"] = _leading_edges(ranking, members.values(), score, method == "gsea")
    table["null"] = label = f"permuted {null}" if null in ("samples", "genes") else null
    strength = np.abs(table["nes" if "nes" in table else "z"].fillna(0))
    table = table.iloc[np.lexsort((-strength, table["p"] * ("nes" not in table)))].reset_index(
        drop=True
    )
    facts = {
        "method": method,
        "statistic": statistic,
        "null": label,
        "classes": names,
        "seed": seed,
    }
    return GeneSetResult(
        table,
        ranking,
        members,
        facts | {"permutations": permutations},
        match,
        (data.account, account),
    )


def _of_labels(values: Floats, statistic: str) -> Callable[[Mask], Floats]:
    moments = statistics.group_moments(values)
    return lambda first: GENE_STATISTICS[statistic](moments(first))


def _as_annotations(
    sets: Annotations | Communities | Mapping[str, Iterable[str]], level: str
) -> Annotations:
    if isinstance(sets, Annotations):
        return sets
    if isinstance(sets, Communities):
        return sets.to_annotations(level)
    return Annotations.from_pandas(
        pd.DataFrame([(g, name) for name, genes in sets.items() for g in genes])
    )


def _align(
    sets: Annotations, data: Expression, min_size: int | None, max_size: int
) -> tuple[Sets, list[str], NameMatch, Account]:
    """The sets on the genes of the data, within the limits of size."""
    min_size = min_size or (5 if sets.account.format == MODULES else 15)
    own = match_names(data.gene_data, sets.gene_data, what=data.account.label)
    rows = np.flatnonzero(own.positions >= 0)
    carried = sets.matrix[own.positions[rows]]
    matrix = binary_matrix(
        rows[entry_rows(carried)], carried.indices, (len(data.genes), len(sets.terms))
    )
    sizes, account = column_sizes(matrix), Account(rows=len(sets.terms))
    largest = min(max_size, len(data.genes) - 1)
    account.drop("no gene in the data", (sizes == 0).sum())
    account.drop(
        f"fewer than {min_size} genes in the data", ((sizes > 0) & (sizes < min_size)).sum()
    )
    account.drop(
        f"more than {largest} genes in the data", ((sizes > largest) & (sizes >= min_size)).sum()
    )
    keep = (sizes >= min_size) & (sizes <= largest)
    if not keep.any():
        raise InputError(
            f"No set has {min_size} to {max_size} genes in the data; they have {sizes.min()} to "
            f"{sizes.max()} ({examples(sets.terms, 3)}). Change --min-size or --max-size."
        )
    named = sets.ontology is not None or sets.account.format == MODULES
    names = (
        sets.terms + " " + sets.term_names
        if named and "description" in sets.term_data
        else sets.terms
    )
    return Sets(matrix[:, keep].astype(float), sizes[keep]), names[keep].tolist(), own, account


def _permute(
    method: Method,
    x: Floats,
    sets: Sets,
    samples: tuple[Any, Any] | None,
    count: int,
    seed: int,
    threads: int | None,
) -> Floats:
    """Every set's statistic in each permutation. A batch's draws depend on its number alone."""
    order = stable_order(-x)

    def batch(part: slice) -> Floats:
        random, rows = np.random.default_rng([seed, part.start]), part.stop - part.start
        if samples:
            of_labels, first = samples
            return method.statistic(
                of_labels(random.permuted(np.tile(first, (rows, 1)), axis=1)), sets
            )
        # Dealing the ranked scores out to the genes gives their order without a sort.
        genes = random.permuted(np.tile(np.arange(len(x)), (rows, 1)), axis=1)
        dealt = np.empty(genes.shape)
        np.put_along_axis(dealt, genes, x[order][None], axis=1)
        return method.statistic(dealt, sets, *([genes] if method.null is None else []))

    return np.concatenate(run(batch, slices(count, 10), threads, "permuting"))


def _significance(method: str, score: Floats, draws: Floats) -> dict[str, Floats]:
    """The observed data counts as one more permutation, so p is never 0."""
    z = ratio(score - draws.mean(axis=0), draws.std(axis=0))
    sign = np.where(score >= 0, 1, -1)
    slack = 1e-9 * np.abs(score)  # a permutation that restores the labels must count as a tie
    if not method.startswith("gsea"):
        tails = [
            (1 + (side * (draws - score) >= -slack).sum(axis=0)) / (len(draws) + 1)
            for side in (1, -1)
        ]
        p = np.minimum(2 * np.minimum(*tails), 1)
        return {"p": p, "fdr": benjamini_hochberg(p), "z": z}
    up = draws >= 0
    p = (1 + (sign * (draws - score) >= -slack).sum(axis=0)) / (1 + (up == (sign > 0)).sum(axis=0))
    means = [ratio(np.abs(draws * side).sum(axis=0), side.sum(axis=0)) for side in (up, ~up)]
    nes = ratio(score, np.where(sign > 0, *means))
    fdr = (
        _gsea_fdr(nes, ratio(draws, np.where(up, *means)))
        if method == "gsea"
        else benjamini_hochberg(p)
    )
    return {"p": p, "fdr": fdr, "es": score, "nes": nes, "z": z}


def _gsea_fdr(nes: Floats, null: Floats) -> Floats:
    """On each side: the share of null scores this extreme, over the share of observed ones."""
    fdr = np.ones(len(nes))
    for sign in (1, -1):
        chance, rows = np.sort(sign * null[sign * null > 0]), np.flatnonzero(sign * nes > 0)
        seen = sign * nes[rows]
        expected = (1 + len(chance) - np.searchsorted(chance, seen)) / (1 + len(chance))
        observed = 1 - np.searchsorted(np.sort(seen), seen) / max(len(seen), 1)
        fdr[rows] = np.minimum(expected / observed, 1)
    return fdr


def _parametric(score: Floats, freedom: int | None) -> dict[str, Floats]:
    from scipy import special

    tail = (
        special.ndtr(-np.abs(score)) if freedom is None else special.stdtr(freedom, -np.abs(score))
    )
    tail = np.maximum(tail, np.finfo(float).tiny)
    return {
        "p": 2 * tail,
        "fdr": benjamini_hochberg(2 * tail),
        "z": -np.sign(score) * special.ndtri(tail),
    }


def _leading_edges(
    ranking: pd.Series, members: Iterable[Ints], scores: Floats, weighted: bool
) -> list[str]:
    """Each set's members up to the extreme of its running sum, from the end that it leans to."""
    names, values, edges = ranking.index.to_numpy(dtype=object), np.abs(ranking.to_numpy()), []
    for places, score in zip(members, scores, strict=True):
        places = np.sort(places) if score >= 0 else np.sort(places)[::-1]
        steps = values[places] if weighted and values[places].any() else np.ones(len(places))
        passed = (places if score >= 0 else len(values) - 1 - places) - np.arange(len(places))
        peak = np.argmax(np.cumsum(steps) / steps.sum() - passed / (len(values) - len(places)))
        edges.append("|".join(names[places[: peak + 1]]))
    return edges
