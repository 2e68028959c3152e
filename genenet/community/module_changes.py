"""What became of each module of one network in another. Only genes with counterparts count."""

import numpy as np
import pandas as pd
from scipy import sparse

from genenet._utils.arrays import Mask, binary, row_sizes
from genenet.community.communities import Communities

MATCHED, SPLIT, MERGED = "matched", "split", "merged"
GROWN, SHRUNK, GONE, NEW = "grown", "shrunk", "gone", "new"
MODULE_CHANGES = (MATCHED, SPLIT, MERGED, GROWN, SHRUNK, GONE, NEW)
LEAST_SHARED = 2  # one gene ties no modules together
MOST = 0.5  # a module lies in another if more than this share of its genes do
NEARLY_ALL = 0.8  # a module that keeps this share of its genes together has not split


def module_matches(
    first: Communities, second: Communities, links: sparse.csr_array, level: str
) -> pd.DataFrame:
    """A row for each pair of related modules, and for each module that is gone or new."""
    pairs = related_modules(first, second, links, level)
    rows = [pairs[["change", "first", "second", "shared"]]]
    for side, communities, change in (("first", first, GONE), ("second", second, NEW)):
        unrelated = np.setdiff1d(np.arange(communities.count(level)), pairs[side])
        rows.append(pd.DataFrame({"change": change, side: unrelated}))
    table = pd.concat(rows, ignore_index=True)
    table = table.astype({"change": "str", "first": "Int64", "second": "Int64", "shared": "Int64"})
    table = table.join(_described(first, links, level).add_prefix("first_"), on="first")
    table = table.join(
        _described(second, links.T.tocsr(), level).add_prefix("second_"), on="second"
    )

    # The pieces of one split or merger stay together, and the largest modules come first.
    table["kind"] = table["change"].map(MODULE_CHANGES.index)
    table["whole"] = table["second"].where(table["change"].isin([MERGED, NEW]), table["first"])
    table = table.sort_values(["kind", "whole", "shared"], ascending=[True, True, False])
    shown = ["change", "first_module", "first_name", "second_module", "second_name", "shared"]
    sizes = ["first_size", "second_size", "first_compared", "second_compared"]
    return table[[*shown, *sizes]].reset_index(drop=True)


def related_modules(
    first: Communities, second: Communities, links: sparse.csr_array, level: str
) -> pd.DataFrame:
    """The pairs of modules, numbered from 0, of which one lies in the other, and their `change`."""
    forward = _shares(first, second, links, level)
    backward = _shares(second, first, links.T.tocsr(), level)
    pairs = forward.merge(
        backward, left_on=["own", "other"], right_on=["other", "own"], suffixes=("_1", "_2")
    )
    pairs = pairs.rename(columns={"own_1": "first", "own_2": "second"})
    pairs["shared"] = pairs[["genes_1", "genes_2"]].min(axis=1)
    pairs = pairs[pairs["shared"] >= LEAST_SHARED]
    of_first, of_second = pairs["share_1"], pairs["share_2"]

    is_split = _are_pieces(pairs["first"], of_first, of_second > MOST)
    is_merged = _are_pieces(pairs["second"], of_second, of_first > MOST)
    is_matched = (of_first > MOST) & (of_second > MOST) & ~is_split & ~is_merged
    explained = pairs[is_split | is_merged | is_matched]
    is_grown = (of_first > MOST) & ~pairs["first"].isin(explained["first"])
    is_shrunk = (of_second > MOST) & ~pairs["second"].isin(explained["second"])
    kinds = {
        MATCHED: is_matched,
        SPLIT: is_split,
        MERGED: is_merged,
        GROWN: is_grown,
        SHRUNK: is_shrunk,
    }
    return pd.concat([pairs[chosen].assign(change=kind) for kind, chosen in kinds.items()])


def _are_pieces(whole: pd.Series, share_of_whole: pd.Series, lies_inside: pd.Series) -> Mask:
    """Which pairs are a module and one of several pieces that together hold most of it."""
    pieces = share_of_whole.where(lies_inside).groupby(whole)
    are_several = pieces.transform("count") > 1
    hold_most = pieces.transform("sum") > MOST
    none_holds_all = pieces.transform("max") < NEARLY_ALL
    return np.asarray(lies_inside & are_several & hold_most & none_holds_all)


def _members(communities: Communities, level: str) -> sparse.csr_array:
    """Modules by genes. A gene that stands alone is no module."""
    return communities.members_matrix(level)[: communities.count(level)]


def _shares(
    own: Communities, other: Communities, links: sparse.csr_array, level: str
) -> pd.DataFrame:
    """How many of each module's genes, and what share, have a counterpart in each other module."""
    members = _members(own, level)
    shared = (members @ binary(links @ _members(other, level).T)).tocoo()
    compared = members @ (row_sizes(links) > 0).astype(int)
    table = pd.DataFrame({"own": shared.row, "other": shared.col, "genes": shared.data})
    return table.assign(share=shared.data / compared[shared.row])


def _described(communities: Communities, links: sparse.csr_array, level: str) -> pd.DataFrame:
    """Each module's number, name and size, and how many of its genes have a counterpart."""
    members = _members(communities, level)
    count = members.shape[0]
    table = pd.DataFrame(
        {
            "module": np.arange(1, count + 1),
            "size": row_sizes(members),
            "compared": members @ (row_sizes(links) > 0).astype(int),
        },
        dtype="Int64",
    )
    return table.assign(name=module_names(communities, level)[:count])


def module_names(communities: Communities, level: str) -> pd.Index:
    """The names of the groups in order. Groups without any go by their hubs."""
    if level in communities.names:
        return communities.names[level]
    return pd.Index(communities.hubs(level), dtype="str")
