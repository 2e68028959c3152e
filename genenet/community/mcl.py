"""Markov clustering (van Dongen 2000), with the default settings of the program `mcl`.

Row i of the flow matrix says where a random walk from node i ends. Each round squares the matrix
(expansion), drops small flows (pruning) and raises the rest to a power (inflation), until every
node flows only to a few attractors. Nodes with the same attractors are a cluster.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic
from scipy import sparse

from genenet._utils.arrays import Array, Ints, entry_rows
from genenet._utils.compiled import inline, kernel
from genenet._utils.threads import run, slices
from genenet.community.igraph_bridge import graph, seeded
from genenet.data.network import Network
from genenet.errors import LimitError, OptionError

# Pruning, as `mcl -z` lists it. No row keeps over RECOVERED flows, which bounds the memory.
SMALLEST_FLOW = 1e-4  # -P 10000
SELECTED = 1100  # -S: the flows that a row keeps, at most
RECOVERED = 1400  # -R: the flows that it keeps if pruning left it too little
ENOUGH_FLOW = 0.9  # -pct 90
MOST_ROUNDS = 10_000  # -L

SETTLED = 1e-4  # the unevenness of a row, see `_inflate`, at which it has reached its limit
# Beside a row's largest flow, one this small is lost in the rounding of 32-bit sums.
NEGLIGIBLE = 1e-8
LANES = 16  # rows that are expanded together: 32-bit numbers that fill one line of the cache
ROWS_PER_TASK = 64 * LANES
DENSE_WALKS = 4  # with more walks than this for each node, noting where they end does not pay


def mcl(network: Network, inflation: float) -> Ints:
    """One label for each node. A larger inflation gives smaller clusters."""
    if not 1 < inflation < np.inf:
        raise OptionError(f"`inflation=` must be above 1, not {inflation}.")
    if not len(network):
        return np.arange(len(network.nodes))
    order = _neighbours_together(network)
    flow = _first_flow(network)[order][:, order]
    for _ in range(MOST_ROUNDS):
        flow, unevenness = _next_flow(flow, inflation)
        if unevenness < SETTLED:
            place = np.argsort(order)
            return _clusters(flow[place][:, place])
    raise LimitError(f"mcl did not settle in {MOST_ROUNDS:,} rounds. Give a larger `inflation=`.")


def _first_flow(network: Network) -> sparse.csr_array:
    """One step of the walk. Each node has a loop as heavy as its heaviest edge."""
    flow = network.to_scipy()
    flow.data = flow.data / _largest_in_row(flow)
    flow = flow + sparse.csr_array(sparse.identity(flow.shape[0]))
    flow.data /= flow.sum(axis=1)[entry_rows(flow)]
    return flow.astype(np.float32)


def _largest_in_row(matrix: sparse.csr_array) -> Array:
    """For each entry, the largest of its row."""
    largest: Array = matrix.max(axis=1).toarray().ravel()
    return largest[entry_rows(matrix)]


def _neighbours_together(network: Network) -> Ints:
    """An order in which adjacent nodes flow to much the same places, which makes `_expand` quick.

    It is that of Louvain's nested communities. It changes nothing but the rounding of sums.
    """
    with seeded(0):
        levels = graph(len(network.nodes), network.source, network.target).community_multilevel(
            (network.weight / network.weight.max()).tolist(), return_levels=True
        )
    return np.lexsort([np.arange(len(network.nodes)), *(level.membership for level in levels)])


def _next_flow(flow: sparse.csr_array, inflation: float) -> tuple[sparse.csr_array, float]:
    """One round: the new matrix, and the unevenness of its most uneven row."""
    size = flow.shape[0]
    starts = flow.indptr.astype(np.int64)
    targets = flow.indices.astype(np.uint32)  # unsigned, so that no index is checked for a sign

    def advance(rows: slice) -> tuple[Array, Array, Array, float]:
        return _advance(starts, targets, flow.data, rows.start, rows.stop, float(inflation))

    lengths, new_targets, new_flows, unevenness = zip(
        *run(advance, slices(size, ROWS_PER_TASK)), strict=True
    )
    new_starts = np.append(0, np.cumsum(np.concatenate(lengths)))
    entries = (np.concatenate(new_flows), np.concatenate(new_targets), new_starts)
    return sparse.csr_array(entries, shape=flow.shape), max(unevenness)


def _clusters(flow: sparse.csr_array) -> Ints:
    """Read the clusters from the limit. A node torn between several joins the first, as in mcl."""
    from scipy.sparse import csgraph  # slow to import

    # In the limit a row's flows are equal. Any others are on their way to zero.
    flow.data[flow.data < _largest_in_row(flow) / 2] = 0
    flow.eliminate_zeros()
    # Attractors of one cluster all flow to each other, so its nodes agree on their first one.
    first_attractor = np.minimum.reduceat(flow.indices, flow.indptr[:-1])
    nodes = np.arange(flow.shape[0])
    joins = sparse.csr_matrix((np.ones(len(nodes)), (nodes, first_attractor)), shape=flow.shape)
    labels: Ints = csgraph.connected_components(joins, directed=False)[1]
    return labels


@kernel
def _advance(
    starts: Array, targets: Array, flows: Array, first: int, last: int, inflation: float
) -> tuple[Array, Array, Array, float]:
    """Expand, prune and inflate the rows from `first` up to `last`.

    Returns their lengths, their targets and flows end to end, and their largest unevenness.
    """
    size = len(starts) - 1
    room = (last - first) * min(size, RECOVERED)
    lengths = np.zeros(last - first, np.int64)
    new_targets = np.empty(room, np.int32)
    new_flows = np.empty(room, np.float32)
    one_step = _aligned_lanes(size)
    two_steps = _aligned_lanes(size)
    reached = np.empty(size, np.int32)
    rows = np.empty((LANES, size), np.float32)
    short_row = np.empty(size, np.float32)
    short_targets = np.empty(size, np.int32)
    filled = 0
    unevenness = 0.0
    for top in range(first, last, LANES):
        lanes = min(LANES, last - top)
        is_reached = _expand(starts, targets, flows, top, lanes, one_step, two_steps)
        count = _collect(two_steps, is_reached, reached, rows)
        for lane in range(lanes):
            listed = _shortlist(rows[lane, :count], reached, short_row, short_targets)
            row = short_row[:listed]
            length, uneven = _inflate(
                row, short_targets, _floor(row), inflation, new_targets[filled:], new_flows[filled:]
            )
            lengths[top + lane - first] = length
            filled += length
            unevenness = max(unevenness, uneven)
    return lengths, new_targets[:filled].copy(), new_flows[:filled].copy(), unevenness


@inline
def _aligned_lanes(size: int) -> Array:
    """Zeros, a row of lanes for each node, placed so that no row straddles two lines of cache."""
    spare = np.zeros((size + 1) * LANES, np.float32)
    start = LANES - np.int64(spare.ctypes.data) // spare.itemsize % LANES
    return spare[start : start + size * LANES].reshape((size, LANES))


@inline
def _expand(
    starts: Array,
    targets: Array,
    flows: Array,
    top: int,
    lanes: int,
    one_step: Array,
    two_steps: Array,
) -> Array:
    """Square the rows from `top` on, each into a column of `two_steps`. Marks the nodes reached.

    Neighbours walk through the same nodes, so each of those is read once for all the lanes. Sums
    run in the order of the nodes, so a row's result does not depend on the rows beside it.
    """
    size = len(one_step)
    is_passed = np.zeros(size, np.bool_)
    for lane in range(lanes):
        for entry in range(starts[top + lane], starts[top + lane + 1]):
            one_step[targets[entry], lane] = flows[entry]
            is_passed[targets[entry]] = True
    walks = 0
    for via in range(size):
        walks += is_passed[via] * (starts[via + 1] - starts[via])
    is_dense = walks > DENSE_WALKS * size
    is_reached = np.full(size, is_dense)
    for via in range(size):
        if not is_passed[via]:
            continue
        onward_targets = targets[starts[via] : starts[via + 1]]
        onward_flows = flows[starts[via] : starts[via + 1]]
        for entry in range(len(onward_targets)):
            _add_lanes(two_steps, onward_targets[entry], one_step, via, onward_flows[entry])
        if not is_dense:
            for target in onward_targets:
                is_reached[target] = True
        for lane in range(LANES):
            one_step[via, lane] = 0
    return is_reached


def _add_lanes_code(
    context: Any, sums: Any, sum_row: Any, terms: Any, term_row: Any, factor: Any
) -> tuple[Any, Any]:
    """`sums[sum_row] += terms[term_row] * factor`, as the processor's vector instructions.

    Numba does not use those for so short a loop.
    """

    def generate(target: Any, builder: Any, signature: Any, arguments: Any) -> None:
        lanes = ir.VectorType(ir.FloatType(), LANES)

        def row_address(at: int) -> Any:
            array = target.make_array(signature.args[at])(target, builder, arguments[at])
            return builder.gep(builder.bitcast(array.data, lanes.as_pointer()), [arguments[at + 1]])

        factors = ir.Constant(lanes, ir.Undefined)
        for lane in range(LANES):
            factors = builder.insert_element(factors, arguments[4], ir.IntType(32)(lane))
        sum_address, term_address = row_address(0), row_address(2)
        product = builder.fmul(builder.load(term_address, align=4), factors)
        total = builder.fadd(builder.load(sum_address, align=4), product)
        builder.store(total, sum_address, align=4)

    return numba.void(sums, numba.intp, terms, numba.intp, numba.float32), generate


_add_lanes = intrinsic(_add_lanes_code)


@inline
def _collect(two_steps: Array, is_reached: Array, reached: Array, rows: Array) -> int:
    """List the nodes reached, move their flows to `rows`, and return their number."""
    count = 0
    for node in range(len(is_reached)):
        if is_reached[node]:
            reached[count] = node
            for lane in range(LANES):
                rows[lane, count] = two_steps[node, lane]
                two_steps[node, lane] = 0
            count += 1
    return count


@inline
def _shortlist(row: Array, reached: Array, short_row: Array, short_targets: Array) -> int:
    """Copy the flows that pruning may keep, mostly a small part, and return their number."""
    bound = np.float32(SMALLEST_FLOW)
    listed = _copy_reaching(row, reached, bound, short_row, short_targets)
    # SMALLEST_FLOW is here a margin for the rounding of the sum.
    needs_no_more = listed <= SELECTED and short_row[:listed].sum() > ENOUGH_FLOW + SMALLEST_FLOW
    if needs_no_more or listed >= RECOVERED:
        return listed
    while bound > NEGLIGIBLE * SMALLEST_FLOW and _count_reaching(row, bound) < RECOVERED:
        bound = np.float32(bound / 2)
    return _copy_reaching(row, reached, bound, short_row, short_targets)


@inline
def _copy_reaching(
    row: Array, reached: Array, floor: np.float32, short_row: Array, short_targets: Array
) -> int:
    listed = np.uint64(0)
    for at in range(len(row)):  # a flow that falls short is overwritten: quicker than a branch
        short_row[listed] = row[at]
        short_targets[listed] = reached[at]
        listed += np.uint64(row[at] >= floor)
    return int(np.int64(listed))


@inline
def _count_reaching(row: Array, floor: np.float32) -> int:
    count = np.int32(0)
    for at in range(len(row)):
        count = np.int32(count + (row[at] >= floor))
    return int(count)


@inline
def _floor(row: Array) -> np.float32:
    """The smallest flow that pruning leaves in a row."""
    floor = np.float32(SMALLEST_FLOW)
    count, total = _reaching(row, floor)
    is_recovered = total < ENOUGH_FLOW and count < RECOVERED
    if count > SELECTED and not is_recovered:
        floor = _nth_largest(row, SELECTED)
        count, total = _reaching(row, floor)
    if total < ENOUGH_FLOW or count > RECOVERED:
        floor = _nth_largest(row, RECOVERED)
    return floor


@inline
def _reaching(row: Array, floor: np.float32) -> tuple[int, float]:
    """The number and the sum of the flows that reach a floor."""
    count = 0
    total = 0.0
    for at in range(len(row)):
        count += row[at] >= floor
        total += row[at] * (row[at] >= floor)
    return count, total


@inline
def _nth_largest(row: Array, rank: int) -> np.float32:
    """The largest floor that `rank` flows reach, or 0 if there are fewer.

    Positive floats sort as their bits do, so it is found bit by bit. Counting has no branches,
    which makes that quicker than partitioning the row.
    """
    floor = np.int32(0)
    for bit in range(29, -1, -1):  # no flow reaches 2, which is bit 30
        trial = np.int32(floor | 1 << bit)
        if _count_reaching(row, np.int32(trial).view(np.float32)) >= rank:
            floor = trial
    return np.int32(floor).view(np.float32)


@inline
def _inflate(
    row: Array, reached: Array, floor: np.float32, inflation: float, targets: Array, flows: Array
) -> tuple[int, float]:
    """Write the flows that reach the floor, inflated and with a sum of 1.

    Returns their number and their unevenness before inflation: how far the largest flow is above
    the mean flow, weighted by flow. That is 0 only if all are equal.
    """
    largest = np.float32(0)
    room_for_ties = RECOVERED
    for at in range(len(row)):
        largest = max(largest, row[at])
        room_for_ties -= row[at] > floor
    floor_of_use = max(floor, largest * NEGLIGIBLE ** (1 / inflation))
    length = 0
    total = squares = inflated_total = 0.0
    for at in range(len(row)):
        if row[at] < floor_of_use:
            continue
        if row[at] == floor:
            if not room_for_ties:
                continue
            room_for_ties -= 1
        targets[length] = reached[at]
        flows[length] = (row[at] / largest) ** np.float32(inflation)
        total += row[at]
        squares += np.float64(row[at]) ** 2
        inflated_total += flows[length]
        length += 1
    for at in range(length):
        flows[at] /= inflated_total
    return length, float(largest * total / squares - 1)
