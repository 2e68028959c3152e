"""Fitting the bipartite configuration model (Saracco et al. 2015, Sci Rep 5:10595).

Gene g carries term t with the odds x_g y_t, independently of all else. x and y are such that every
gene and every term has its observed size on average. Equal sizes have equal x or y, so the fit is
made on the distinct sizes, and cannot depend on the order of the genes.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from genenet._utils.arrays import Floats, Ints
from genenet.errors import LimitError

TOLERANCE = 1e-12  # of a fitted size, relative to the observed one
MOST_STEPS = 200  # real annotations take about ten
MOST_HALVINGS = 30  # of a step that overshoots
LONGEST_STEP = 8  # in log odds; a longer one could land where the likelihood is flat
STEP_TOLERANCE = 1e-4  # a step need not be exact, as the next one corrects it
RIDGE = 1e-10  # x c and y / c fit as well as x and y; this makes the step unique
WIDEST_LOG_ODDS = 600  # a float ends near e^709


class Sizes(NamedTuple):
    """Distinct sizes, rising, and how many genes or terms have each."""

    values: Ints
    counts: Ints

    @staticmethod
    def of(sizes: Ints) -> "Sizes":
        return Sizes(*np.unique(sizes, return_counts=True))


class Layer(NamedTuple):
    """The genes of a range of sizes, and the terms that they may or may not carry."""

    gene_sizes: Ints
    sure_terms: int
    """How many further terms they must all carry. Every larger gene carries both kinds."""
    log_x: Floats
    """For each of `gene_sizes`."""
    log_y: Floats
    """For each open term, rising."""


def fit_layers(gene_sizes: Ints, term_sizes: Ints) -> Iterator[Layer]:
    """The fitted model, from the largest genes down. Genes that leave nothing open are in no layer.

    Sizes can force cells: a root is carried by every gene, and in nested sets all is forced. No
    finite x and y fit those, so they are set aside. The i largest genes can hold at most
    sum(min(k, i)) annotations over the terms' sizes k (Gale and Ryser). If they hold just so many,
    they all carry every term with k >= i, and no other gene carries one with k <= i. Each such i
    ends a layer, and what is open within a layer has a finite fit.
    """
    genes = Sizes.of(gene_sizes)
    terms = Sizes.of(term_sizes)
    layer_end = len(genes.values)
    genes_above = 0
    for at in reversed(range(len(genes.values))):
        genes_so_far = genes.counts[at:].sum()
        held = genes.values[at:] @ genes.counts[at:]
        if held < np.minimum(terms.values, genes_so_far) @ terms.counts:
            continue
        is_open = (genes_above < terms.values) & (terms.values < genes_so_far)
        if is_open.any():
            sizes = genes.values[at:layer_end]
            sure_terms = int(terms.counts[terms.values >= genes_so_far].sum())
            open_genes = Sizes(sizes - sure_terms, genes.counts[at:layer_end])
            open_terms = Sizes(terms.values[is_open] - genes_above, terms.counts[is_open])
            log_x, log_y = _fit(open_genes, open_terms)
            yield Layer(sizes, sure_terms, log_x, np.repeat(log_y, open_terms.counts))
        layer_end = at
        genes_above = genes_so_far


def _fit(genes: Sizes, terms: Sizes) -> tuple[Floats, Floats]:
    """Log x and log y for each distinct size, by Newton's method on the likelihood."""
    split = len(genes.values)
    observed = np.append(genes.values, terms.values)

    def chances_and_errors(logs: Floats) -> tuple[Floats, Floats]:
        with np.errstate(over="ignore"):
            chances = 1 / (1 + np.exp(-logs[:split, None] - logs[split:]))
        expected = _margins(chances, genes.counts, terms.counts)
        return chances, 1 - expected / observed

    logs = _first_guess(genes, terms)
    chances, errors = chances_and_errors(logs)
    for _ in range(MOST_STEPS):
        log_x, log_y = logs[:split], logs[split:]
        if max(np.ptp(log_x), np.ptp(log_y)) > WIDEST_LOG_ODDS:
            break
        if np.abs(errors).max() < TOLERANCE:
            return log_x, log_y
        step = _newton_step(chances, errors * observed, genes.counts, terms.counts)
        step /= max(np.abs(step).max() / LONGEST_STEP, 1)
        error_before = np.linalg.norm(errors)
        for _ in range(MOST_HALVINGS):
            chances, errors = chances_and_errors(logs + step)
            if np.linalg.norm(errors) < error_before:
                break
            step /= 2
        logs = logs + step
    raise LimitError(
        "The configuration model cannot be fitted: the sets are almost perfectly nested, so their "
        'sizes leave next to nothing to chance. Try `scorer="jaccard"`.'
    )


def _first_guess(genes: Sizes, terms: Sizes) -> Floats:
    """Each gene's own odds of carrying a term, and each term's odds over those of any cell."""
    gene_count, term_count = genes.counts.sum(), terms.counts.sum()
    annotations = genes.values @ genes.counts
    overall_odds = annotations / (gene_count * term_count - annotations)
    x = genes.values / (term_count - genes.values)
    y = terms.values / (gene_count - terms.values) / overall_odds
    guess: Floats = np.log(np.append(x, y))
    return guess


def _margins(cells: Floats, gene_weights: Floats | Ints, term_weights: Floats | Ints) -> Floats:
    """The weighted sums of the rows, and then of the columns.

    `einsum` adds in a fixed order. With BLAS, the last bits could depend on the threads.
    """
    rows = np.einsum("gt,t->g", cells, term_weights.astype(float))
    columns = np.einsum("gt,g->t", cells, gene_weights.astype(float))
    return np.append(rows, columns)


def _newton_step(chances: Floats, missing: Floats, gene_counts: Ints, term_counts: Ints) -> Floats:
    """The change of log x and log y that adds `missing` to the expected sizes, to first order.

    A cell's chance p changes by p (1 - p) times the change of its log odds. Conjugate gradients
    solve these equations, which are symmetric once each is multiplied by its count.
    """
    from scipy.sparse.linalg import LinearOperator, cg  # slow to import

    counts = np.append(gene_counts, term_counts)
    slopes = chances * (1 - chances)
    diagonal = counts * (_margins(slopes, gene_counts, term_counts) * (1 + RIDGE) + RIDGE)

    def effect(step: Floats) -> Floats:
        of_genes, of_terms = np.split(counts * step, [len(gene_counts)])
        return diagonal * step + counts * _margins(slopes, of_genes, of_terms)

    shape = (len(counts), len(counts))
    equations = LinearOperator(shape, effect, dtype=float)
    scaling = LinearOperator(shape, lambda residual: residual / diagonal, dtype=float)
    step: Floats = cg(equations, counts * missing, rtol=STEP_TOLERANCE, M=scaling)[0]
    return step
