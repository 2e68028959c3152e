"""What can be had without the scores: by counting terms, or from the reference's own hubs."""

import numpy as np

from genenet._utils.arrays import Floats, Ints, key_pairs
from genenet.engine.pair_scores import Region
from genenet.engine.tally import Tally
from genenet.evaluation.curve import Curve
from genenet.evaluation.universe import Universe

# Fitting the rewiring model. It is a baseline, so five digits are plenty.
MOST_ROUNDS = 300
TOLERANCE = 1e-5
# A gene that is linked to all the others has no finite x. These keep the arithmetic finite.
LARGEST_X = 1e9
LEAST_DIVISOR = 1e-12


def baselines(universe: Universe, term_counts: Ints | None) -> tuple[Curve, ...]:
    """The curve of each baseline."""
    by_name = baseline_values(universe, term_counts)
    return tuple(product_curve(name, values, universe) for name, values in by_name.items())


def baseline_values(universe: Universe, term_counts: Ints | None) -> dict[str, Ints]:
    """For `degree`, where the genes' numbers of terms are known, and for `reference-degree`."""
    of_terms = {} if term_counts is None else {"degree": term_counts}
    return of_terms | {"reference-degree": universe.degrees}


def products(values: Ints, keys: Ints) -> Floats:
    """A baseline's scores of listed pairs."""
    first, second = key_pairs(keys)
    return np.asarray(values[first] * values[second], dtype=float)


def product_curve(name: str, values: Ints, universe: Universe) -> Curve:
    """Score a pair by the product of its genes' values. Genes of one value are counted together."""
    true_scores = products(values, universe.positives)
    tally = Tally.of(true_scores)
    region = universe.region
    row_values, row_genes = np.unique(values[region.queries].astype(float), return_counts=True)
    column_values, column_genes = np.unique(
        values[region.targets].astype(float), return_counts=True
    )
    tally.add(
        np.outer(row_values, column_values).ravel(), np.outer(row_genes, column_genes).ravel()
    )
    if region.among_queries:
        of_two_values = np.triu(np.outer(row_genes, row_genes), 1)
        of_one_value = np.diag(row_genes * (row_genes - 1) // 2)
        tally.add(np.outer(row_values, row_values).ravel(), (of_two_values + of_one_value).ravel())
    tally.remove(products(values, universe.excluded))
    return Curve.of(name, true_scores, universe.pairs, tally)


def rewired_chance(region: Region, degrees: Ints, first: Ints, second: Ints) -> Floats:
    """Each pair's chance of being true once the reference is rewired with its degrees kept.

    This is the maximum-entropy model p = xy/(1 + xy), with each gene's x fitted so that its
    expected degree is its real one: k = x * sum(y / (1 + xy)) over its possible partners. Solving
    for the x in front gives an update, which is damped by a geometric mean with the old x.
    """
    # Genes of one degree on one side of the region form a class, and share an x.
    code_of_gene = 2 * degrees
    code_of_gene[region.targets] += 1
    codes, class_sizes = np.unique(code_of_gene[region.nodes], return_counts=True)
    degree, side = np.divmod(codes, 2)
    side_sum = side[:, None] + side
    can_pair = (side_sum == 1) | ((side_sum == 0) & region.among_queries)
    partners = can_pair * (class_sizes - np.eye(len(codes)))  # no gene is its own partner

    x = degree / np.sqrt(degrees.sum())
    for _ in range(MOST_ROUNDS):
        previous = x
        degree_per_x = (partners * x / (1 + np.outer(x, x))).sum(axis=1)
        updated = degree / np.maximum(degree_per_x, LEAST_DIVISOR)
        x = np.sqrt(x * np.minimum(updated, LARGEST_X))
        if np.allclose(x, previous, rtol=TOLERANCE, atol=0):
            break
    first_class = np.searchsorted(codes, code_of_gene[first])
    second_class = np.searchsorted(codes, code_of_gene[second])
    odds: Floats = x[first_class] * x[second_class]
    return odds / (1 + odds)
