"""Small array helpers that every layer uses."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from genenet._utils.texts import as_str

Array = NDArray[Any]
Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

_NODE_BITS = 32  # a pair key holds the smaller node above so many bits, and the larger in them
_USABLE_BITS = 62  # of a signed 64-bit integer, with one to spare


def text_index(names: Iterable[object]) -> pd.Index:
    """Names as an index of text, whatever their type was."""
    if isinstance(names, pd.Series | pd.Index):
        names = as_str(names)
    return pd.Index(names if hasattr(names, "__len__") else list(names), dtype="str")


def encode(names: Iterable[object]) -> tuple[Ints, pd.Index]:
    """The distinct names in sorted order, and each name's place among them (-1 if missing)."""
    codes, distinct_names = pd.factorize(text_index(names), sort=True)
    return codes.astype(np.int32), distinct_names


def compact(codes: Ints, size: int) -> tuple[Ints, Ints]:
    """Renumber codes below `size` without gaps. Also returns the old codes that were in use."""
    used = np.zeros(size, dtype=bool)
    used[codes] = True
    new_codes = np.cumsum(used, dtype=np.int32) - 1
    return new_codes[codes], np.flatnonzero(used)


def positions(chosen: Ints, size: int) -> Ints:
    """For each number below `size`, its place in `chosen`, or -1. A -1 in `chosen` is skipped."""
    places = np.full(size + 1, -1, dtype=np.int32)  # a -1 lands in the extra place
    places[chosen] = np.arange(len(chosen))
    return places[:-1]


def take_or(values: Array, places: Ints, missing: float) -> Array:
    """`values[places]`, with `missing` wherever the place is -1."""
    return np.asarray(np.append(values, missing)[places])


def distinct(values: Array) -> Array:
    """Sorted distinct values. On many integers this is far quicker than `np.unique`."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def run_starts(values: Array) -> Mask:
    """Where a value differs from the one before it."""
    starts = np.ones(len(values), dtype=bool)
    starts[1:] = values[1:] != values[:-1]
    return starts


def stable_order(values: Array) -> Ints:
    """A stable argsort. Sorting each value with its place in one integer is far quicker."""
    place_bits = len(values).bit_length()
    places = np.arange(len(values))
    too_large = 1 << (_USABLE_BITS - place_bits)
    if values.dtype.kind != "i" or np.abs(values).max(initial=0) >= too_large:
        # Ranks stand in for values that cannot be packed.
        places = np.argsort(values)
        values = np.cumsum(run_starts(values[places]))
    packed = np.sort(values.astype(np.int64) << place_bits | places)
    order: Ints = packed & ((1 << place_bits) - 1)
    return order


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges that begin at `starts`, joined."""
    starts_when_joined = np.cumsum(lengths) - lengths
    shifts: Ints = np.repeat(starts - starts_when_joined, lengths)
    return shifts + np.arange(len(shifts))


def totals(groups: Ints, values: Any, size: int = 0) -> Floats:
    """The sum of the values in each group."""
    return np.bincount(groups, values, size).astype(float, copy=False)


def ratio(top: Any, bottom: Any) -> Floats:
    """`top / bottom`, with 0 where the bottom is 0."""
    top, bottom = np.broadcast_arrays(top, bottom)
    result: Floats = np.divide(top, bottom, out=np.zeros(top.shape), where=bottom != 0)
    return result


def binary_matrix(rows: Ints, columns: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    """A 0/1 matrix in which repeated entries count once."""
    ones = np.ones(len(rows), dtype=np.int32)
    places = (rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False))
    return binary(sparse.csr_array((ones, places), shape=shape))


def binary(matrix: sparse.csr_array) -> sparse.csr_array:
    """The matrix with every stored entry set to 1 and each row's columns in order."""
    if not matrix.has_sorted_indices:
        matrix = matrix.tocsc().tocsr()  # two linear passes beat sorting each row
    ones = np.ones(matrix.nnz, dtype=np.int32)
    indices = matrix.indices.astype(np.int32)
    indptr = matrix.indptr.astype(np.int32)
    return sparse.csr_array((ones, indices, indptr), shape=matrix.shape)


def row_sizes(matrix: sparse.csr_array) -> Ints:
    """The number of stored entries in each row."""
    return np.asarray(np.diff(matrix.indptr), dtype=np.int64)


def column_sizes(matrix: sparse.csr_array) -> Ints:
    """The number of stored entries in each column."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def entry_rows(matrix: sparse.csr_array) -> Ints:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), row_sizes(matrix))


def unique_rows(matrix: sparse.csr_array) -> Ints:
    """The first of each set of equal rows of a 0/1 matrix, in order."""
    # Equal rows have equal sums of random numbers, and other rows all but never do.
    numbers = np.random.default_rng(0).integers(1 << 62, size=matrix.shape[1], dtype=np.uint64)
    _, first_seen = np.unique(matrix.astype(np.uint64) @ numbers, return_index=True)
    return np.sort(first_seen)


def pair_keys(first: Ints, second: Ints) -> Ints:
    """One integer for each unordered pair."""
    keys: Ints = np.minimum(first, second).astype(np.int64) << _NODE_BITS | np.maximum(
        first, second
    )
    return keys


def key_pairs(keys: Ints) -> tuple[Ints, Ints]:
    """The two ends of each pair key, the smaller first."""
    smaller = (keys >> _NODE_BITS).astype(np.int32)
    larger = (keys & ((1 << _NODE_BITS) - 1)).astype(np.int32)
    return smaller, larger


def key_degrees(keys: Ints, size: int) -> Ints:
    """How many of the pairs each node is in, for at least `size` nodes."""
    return np.bincount(np.concatenate(key_pairs(keys)), minlength=size)


def among(values: Array, ordered: Array) -> Mask:
    """Which values occur in a sorted array."""
    if not len(ordered):
        return np.zeros(len(values), dtype=bool)
    places = np.minimum(np.searchsorted(ordered, values), len(ordered) - 1)
    present: Mask = ordered[places] == values
    return present


def name_hashes(names: pd.Index, seed: int = 0) -> NDArray[np.uint64]:
    """A number for each name that depends on nothing but the name and the seed."""
    key = f"{seed % 2**64:016x}"  # pandas takes a key of exactly 16 characters
    hashes: NDArray[np.uint64] = pd.util.hash_array(
        names.to_numpy(dtype=object), hash_key=key, categorize=False
    )
    return hashes


def mix(value: Any) -> Any:
    """Scramble 64-bit integers. Of the sum of two name hashes, this is the hash of the pair."""
    # Each shift carries high bits down, and each odd multiplier carries low bits up.
    value = (value ^ (value >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
    value = (value ^ (value >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    return value ^ (value >> np.uint64(32))


def overlaps(
    groups: sparse.csr_array, sets: sparse.csr_array, least: int = 1
) -> tuple[Ints, Ints, Floats, Floats, Floats]:
    """From groups by genes and genes by sets: each group and set that meet, with d, m and n."""
    shared = (groups @ sets).tocoo()
    enough = shared.data >= least
    group = shared.row[enough]
    gene_set = shared.col[enough]
    d = shared.data[enough].astype(float)
    m = row_sizes(groups)[group].astype(float)
    n = column_sizes(sets)[gene_set].astype(float)
    return group, gene_set, d, m, n
