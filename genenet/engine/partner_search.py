"""Each gene's best partners by a sum of roots, found without scoring all pairs.

A gene's small terms weigh most and have the shortest lists of genes. So the search reads those
lists first. For each gene that it meets, it adds up the weight shared so far, part by part.
A partner could at most share all the unread terms too, which gives its *ceiling*:

    (sqrt(shared_1 + unread_1) + sqrt(shared_2 + unread_2) + ...) f_a f_b

A gene that has not been met has shared nothing so far. Once the ceiling of such a stranger is
below the kth best score yet found (the *floor*), the large terms need not be read at all, and only
the genes whose ceiling reaches the floor are scored. This is MaxScore (Turtle and Flood 1995).
The picks and their scores are those of a scan of all pairs, to the last bit.
"""

import heapq
from typing import NamedTuple

import numpy as np

from genenet._utils.arrays import Array, Floats, Ints
from genenet._utils.compiled import inline, kernel
from genenet._utils.threads import run, slices
from genenet.engine.keepers import BestPerNode, Picks, offer_to
from genenet.engine.overlap import Lists
from genenet.engine.root_sum_source import RootSumSource

# These constants change only the time that a search takes, never its result.
FEWEST_GENES = 30_000  # a scan of fewer is quicker than compiling the search
TRIAL_GENES = 64  # so many genes show whether the search beats a scan
GENES_PER_TASK = 1024
# The source has its genes in the order of their factors, so one factor can stand for a block of
# them. A table of those stays in the processor's cache.
GENES_PER_BLOCK = 32

# The lists are read in rounds of growing length. After each, the genes with the highest ceilings
# are scored, to raise the floor.
FIRST_ROUND = 1000
ROUND_GROWTH = 4
SCORED_PER_PICK = 2
BATCH = 64  # so many genes are scored before the floor is looked at again
# Reading goes on until a stranger's ceiling is this share of the floor. Just under the floor,
# nearly every gene that was met would reach it, and would have to be scored.
STRANGER_SHARE = 0.9

# Work is counted in steps. One step reads one gene of a term's list.
STEPS_PER_SCANNED_PAIR = 1.5
STEPS_PER_SCORED_PAIR = 5.0
STEPS_PER_SCORED_TERM = 0.25

# Ceilings are in single precision, for speed. They are raised by this share for each operation
# that went into them, so that rounding never takes one below its score.
ROUNDING = float(np.finfo(np.float32).eps)
OPERATIONS_PER_PART = 8  # at most, besides the one for each term


class Index(NamedTuple):
    """What the search reads of a `RootSumSource`."""

    lists: Lists
    part_lists: Lists
    weights: Floats
    parts: Ints
    part_count: int
    factors: Floats
    largest_factor: float
    block_factors: Array
    """The largest factor in each block of genes."""


class Met(NamedTuple):
    """The genes that one search has met. Each has a place, in the order of meeting, from 1 on."""

    places: Array
    """By gene: its place, or 0. The other arrays are by place."""
    genes: Array
    shared: Array
    """For each part, the weight shared so far."""
    ceilings: Array
    is_scored: Array


def search_pays(source: RootSumSource, keeper: BestPerNode) -> bool:
    """Whether a search is less work than a scan, judged by a trial on a few of the pickers.

    It is not where many partners are wanted, or where genes have only large terms.
    """
    gene_count = len(source.factors)
    if gene_count < FEWEST_GENES:
        return False
    tried = np.unique(np.linspace(0, keeper.pickers - 1, TRIAL_GENES).astype(np.int64))
    steps = _search(_index(source), tried, keeper.state)
    keeper.clear()
    # A scan meets a pair of two pickers once, for both of them.
    share_scanned = 1 - keeper.pickers / gene_count / 2
    scanned_pairs = share_scanned * np.minimum(source.reach[tried], gene_count).sum()
    return bool(steps < STEPS_PER_SCANNED_PAIR * scanned_pairs)


def search_partners(source: RootSumSource, keeper: BestPerNode, threads: int | None) -> None:
    """Give each of the keeper's pickers its best partners among all the genes of the source."""
    index = _index(source)
    pickers = np.arange(keeper.pickers, dtype=np.int64)
    tasks = [pickers[part] for part in slices(len(pickers), GENES_PER_TASK)]
    # No lock is needed: a task writes only to the picks of its own genes.
    run(lambda genes: _search(index, genes, keeper.state), tasks, threads, "scoring")


def _index(source: RootSumSource) -> Index:
    block_starts = np.arange(0, len(source.factors), GENES_PER_BLOCK)
    return Index(
        source.lists,
        source.part_lists,
        source.weights,
        source.parts,
        source.part_count,
        source.factors,
        float(source.factors.max()),
        np.maximum.reduceat(source.factors, block_starts).astype(np.float32),
    )


@kernel
def _search(index: Index, genes: Ints, picks: Picks) -> float:
    """Fill in the picks of these genes. Returns the number of steps that it took."""
    room = len(index.factors) + 2  # place 0 is unused, and `_read_term` writes one place ahead
    met = Met(
        np.zeros(room, np.uint32),
        np.zeros(room, np.uint32),
        np.zeros((index.part_count, room), np.float32),
        np.zeros(room, np.float32),
        np.zeros(room, np.bool_),
    )
    own_weights = np.zeros(len(index.weights))  # 0 for the terms that the gene lacks
    steps = 0.0
    for gene in genes:
        terms = _least_useful_first(index, gene)
        for term in terms:
            own_weights[term] = index.weights[term]
        steps += _search_one(index, gene, terms, own_weights, met, picks)
        for term in terms:
            own_weights[term] = 0
    return steps


@inline
def _search_one(
    index: Index, gene: int, terms: Array, own_weights: Floats, met: Met, picks: Picks
) -> float:
    """Read a gene's terms from the last back, until no stranger could be picked."""
    term_starts = index.lists.term_starts
    weight_of_first = _running_weights(index, terms)
    operations = len(terms) + OPERATIONS_PER_PART * index.part_count
    own_factor = index.factors[gene] * (1 + ROUNDING * operations)

    # The gene meets itself first, so that it can be marked as needing no score.
    met.places[gene], met.genes[1], met.is_scored[1] = 1, gene, True
    end = 2  # the first free place
    unread = len(terms)
    read = 0
    steps = 0.0
    is_done = False
    while not is_done:
        floor = picks.floor[gene]
        round_start = read
        while True:
            stranger = np.sqrt(weight_of_first[unread]).sum() * own_factor * index.largest_factor
            is_done = unread == 0 or stranger < STRANGER_SHARE * floor
            if is_done:
                break
            term = terms[unread - 1]
            size = term_starts[term + 1] - term_starts[term]
            if read > round_start and read + size > max(FIRST_ROUND, ROUND_GROWTH * round_start):
                break
            if stranger < floor:
                _read_term_for_met(index, term, met)
            else:
                end = _read_term(index, term, met, end)
            unread -= 1
            read += size

        _set_ceilings(met, end, weight_of_first[unread], index.block_factors, own_factor)
        promising = _high_ceiling(met, end, SCORED_PER_PICK * picks.k)
        steps += _score_from(promising, index, gene, own_weights, met, end, picks)

    steps += _score_from(0.0, index, gene, own_weights, met, end, picks)
    _forget(met, end)
    return steps + read


@inline
def _least_useful_first(index: Index, gene: int) -> Array:
    """A gene's terms, by how far reading one lowers the ceilings for each gene on its list."""
    lists = index.lists
    terms = lists.terms[lists.starts[gene] : lists.starts[gene + 1]]
    part_totals = np.zeros(index.part_count)
    for term in terms:
        part_totals[index.parts[term]] += index.weights[term]
    use = np.empty(len(terms))
    for at, term in enumerate(terms):
        size = lists.term_starts[term + 1] - lists.term_starts[term]
        slope_of_root = 1 / np.sqrt(part_totals[index.parts[term]])
        use[at] = index.weights[term] * slope_of_root / size
    return terms[np.argsort(use)]


@inline
def _running_weights(index: Index, terms: Array) -> Floats:
    """Row i has the weight of the first i terms, part by part."""
    running = np.zeros((len(terms) + 1, index.part_count))
    for at, term in enumerate(terms):
        for part in range(index.part_count):
            running[at + 1, part] = running[at, part]
        running[at + 1, index.parts[term]] += index.weights[term]
    return running


@inline
def _read_term(index: Index, term: int, met: Met, end: int) -> int:
    """Add a term's weight to each of its genes. Returns the new first free place."""
    lists = index.lists
    weight = np.float32(index.weights[term])
    shared = met.shared[index.parts[term]]
    free = np.uint32(end)
    for gene in lists.genes[lists.term_starts[term] : lists.term_starts[term + 1]]:
        # No branches: they could not be predicted. The free place is only taken by a new gene.
        is_new = np.uint32(met.places[gene] == 0)
        place = np.uint32(met.places[gene] + is_new * free)
        met.places[gene] = place
        met.genes[free] = gene
        free = np.uint32(free + is_new)
        shared[place] += weight
    return int(np.int64(free))


@inline
def _read_term_for_met(index: Index, term: int, met: Met) -> None:
    """Add a term's weight only to the genes that were met, once no stranger can reach the floor."""
    lists, places = index.lists, met.places
    weight = np.float32(index.weights[term])
    shared = met.shared[index.parts[term]]
    for gene in lists.genes[lists.term_starts[term] : lists.term_starts[term + 1]]:
        if places[gene]:
            shared[places[gene]] += weight


@inline
def _set_ceilings(
    met: Met, end: int, unread_weights: Floats, block_factors: Array, own_factor: float
) -> None:
    """The highest score that each gene which was met could have."""
    ceilings = met.ceilings
    for place in range(end):
        ceilings[place] = 0
    for part in range(len(unread_weights)):
        shared = met.shared[part]
        unread = np.float32(unread_weights[part])
        for place in range(end):
            ceilings[place] += np.sqrt(shared[place] + unread)
    genes = met.genes
    factor = np.float32(own_factor)
    for place in range(end):
        ceilings[place] *= factor * block_factors[genes[place] // np.uint32(GENES_PER_BLOCK)]


@inline
def _high_ceiling(met: Met, end: int, rank: int) -> float:
    """The ceiling of this rank, or 0 if fewer genes were met."""
    highest = [np.float32(0)] * rank  # a heap, which has its lowest value first
    lowest = highest[0]
    for ceiling in met.ceilings[1:end]:
        if ceiling > lowest:
            heapq.heapreplace(highest, ceiling)
            lowest = highest[0]
    return float(lowest)


@kernel
def _score_from(
    least: float, index: Index, gene: int, own_weights: Floats, met: Met, end: int, picks: Picks
) -> float:
    """Score and offer the genes whose ceiling reaches `least` and the floor. Returns the steps."""
    _, genes, _, ceilings, is_scored = met
    batch = np.empty(BATCH, np.int32)
    steps = 0.0
    place = 1
    while place < end:
        needed = max(least, picks.floor[gene])
        count = 0
        while place < end and count < BATCH:
            if ceilings[place] >= needed and not is_scored[place]:
                is_scored[place] = True
                batch[count] = genes[place]
                count += 1
            place += 1
        scores, terms_read = _scores(index, gene, own_weights, batch[:count])
        offer_to(picks, gene, batch[:count], scores)
        steps += STEPS_PER_SCORED_PAIR * count + STEPS_PER_SCORED_TERM * terms_read
    return steps


@inline
def _scores(index: Index, gene: int, own_weights: Floats, partners: Ints) -> tuple[Floats, int]:
    """The scores, in the same order of sums as in `RootSumSource`, and the terms that it took."""
    starts, terms = index.part_lists.starts, index.part_lists.terms
    scores = np.empty(len(partners))
    terms_read = 0
    # A loop of its own lets the processor fetch all the partners from memory side by side.
    for pair, partner in enumerate(partners):
        scores[pair] = index.factors[gene] * index.factors[partner]
        first_row = partner * index.part_count
        terms_read += starts[first_row + index.part_count] - starts[first_row]
    for pair, partner in enumerate(partners):
        roots = 0.0
        for row in range(partner * index.part_count, (partner + 1) * index.part_count):
            shared = 0.0
            for at in range(starts[row], starts[row + 1]):
                shared += own_weights[terms[at]]
            roots += np.sqrt(shared)
        scores[pair] *= roots
    return scores, terms_read


@inline
def _forget(met: Met, end: int) -> None:
    """Leave zeros for the next gene's search."""
    for gene in met.genes[:end]:
        met.places[gene] = 0
    for part in range(len(met.shared)):
        met.shared[part, :end] = 0
    met.is_scored[:end] = False
