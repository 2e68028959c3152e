"""How well groups of genes match known complexes or pathways."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from genenet._utils.arrays import (
    Floats,
    Ints,
    Mask,
    binary,
    binary_matrix,
    column_sizes,
    entry_rows,
    overlaps,
    ratio,
    row_sizes,
    run_starts,
    unique_rows,
)
from genenet.community.communities import Communities
from genenet.community.recovery_intervals import interval, resampled_shares
from genenet.data.annotations import Annotations
from genenet.data.given_genes import Genes, sets_from_mapping
from genenet.data.names import NameMatch, match_names
from genenet.data.network import Network
from genenet.errors import InputError
from genenet.options.arguments import checks_kinds
from genenet.options.declaration import declared
from genenet.options.steps import SEED
from genenet.scorers.accretion import are_complexes

MATCH = 0.5  # the Jaccard at which a group and a set share half of their genes
SMALLEST = 3  # two genes are only an edge, whether as a set or as a group
LARGE = 8  # a complex of so many genes is hard to find whole
LARGEST_TERM = 200  # no known complex is larger, so larger terms would only lower the baseline
SHUFFLES = 10  # enough for a baseline, which is near 0

ALL_GROUPS = "modules.gmt"
TERMS_ALONE = "terms alone"


class KnownSets(NamedTuple):
    """The distinct known sets with three or more of a network's genes."""

    members: sparse.csr_array
    """Sets by nodes."""
    ids: pd.Index
    names: pd.Index
    in_some_set: Mask
    match: NameMatch

    @classmethod
    def of(cls, known: Annotations | Mapping[str, Genes], network: Network) -> "KnownSets":
        if isinstance(known, Mapping):
            known = sets_from_mapping(known)
        elif not isinstance(known, Annotations):
            raise InputError("`known` must be Annotations (from `read_sets`), or a dict of sets.")
        match = match_names(known.gene_data, network.gene_data, what=known.account.label)
        members = _terms_by_nodes(known, match.positions, network)
        kept = unique_rows(members)
        kept = kept[row_sizes(members)[kept] >= SMALLEST]
        if not len(kept):
            raise InputError(
                f"No set in {known.account.label} has three {network.node_word}s of the "
                f"network: {match}."
            )
        in_some_set = column_sizes(members[kept]) > 0
        return cls(members[kept], known.terms[kept], known.term_names[kept], in_some_set, match)


class Recovery(NamedTuple):
    """How well groups match known sets."""

    recall: float
    precision: float
    f1: float
    recall_of_large: float


class Matching(NamedTuple):
    """How the groups of three or more genes meet the known sets."""

    group: Ints
    known_set: Ints
    jaccard: Floats
    """With `group` and `known_set`, an entry for each pair that shares a gene."""
    is_found: Mask
    """For each set."""
    finds_a_set: Mask
    is_judged: Mask
    """For each group."""

    @classmethod
    def of(cls, groups: sparse.csr_array, known: KnownSets) -> "Matching":
        groups = groups[row_sizes(groups) >= SMALLEST]
        group, known_set, jaccard = _jaccards(groups, known.members)
        matches = jaccard >= MATCH
        is_found = np.isin(np.arange(len(known.ids)), known_set[matches])
        finds_a_set = np.isin(np.arange(groups.shape[0]), group[matches])
        # A group of mostly unknown genes may be a complex that nobody has listed: it is not judged.
        is_judged = 2 * (groups @ known.in_some_set.astype(int)) >= row_sizes(groups)
        return cls(group, known_set, jaccard, is_found, finds_a_set, is_judged)


def _jaccards(first: sparse.csr_array, second: sparse.csr_array) -> tuple[Ints, Ints, Floats]:
    """Each row of the first and row of the second that share a gene, and their Jaccard index."""
    first_row, second_row, d, m, n = overlaps(first, second.T.tocsr())
    return first_row, second_row, d / (m + n - d)


def recovery(groups: sparse.csr_array, known: KnownSets) -> Recovery:
    """Judge any groups, given as rows over the nodes."""
    matching = Matching.of(groups, known)
    is_found = matching.is_found
    is_large = row_sizes(known.members) >= LARGE

    recall = is_found.mean()
    precision = matching.finds_a_set[matching.is_judged].sum() / max(matching.is_judged.sum(), 1)
    f1 = 2 * recall * precision / (recall + precision or 1)
    return Recovery(recall, precision, f1, is_found[is_large].mean() if is_large.any() else np.nan)


def recovery_by_chance(
    groups: sparse.csr_array, known: KnownSets, random: np.random.Generator
) -> Recovery:
    """The mean for groups of the same sizes, with the genes shuffled."""
    shuffles = (groups[:, random.permutation(groups.shape[1])] for _ in range(SHUFFLES))
    return Recovery(*np.mean([recovery(shuffle, known) for shuffle in shuffles], axis=0))


def recovery_intervals(groups: sparse.csr_array, known: KnownSets, seed: int) -> dict[str, float]:
    """A `_low` and a `_high` for each figure of `recovery`."""
    matching = Matching.of(groups, known)
    set_family, group_family = _families(matching, known)
    is_large = row_sizes(known.members) >= LARGE
    shares = [
        (set_family, matching.is_found),
        (group_family[matching.is_judged], matching.finds_a_set[matching.is_judged]),
        (set_family[is_large], matching.is_found[is_large]),
    ]
    recall, precision, recall_of_large = resampled_shares(shares, seed)
    intervals = {
        "recall": interval(recall),
        "precision": interval(precision),
        "f1": interval(ratio(2 * recall * precision, recall + precision)),
        "recall_of_large": interval(recall_of_large) if is_large.any() else (np.nan, np.nan),
    }
    columns = {}
    for figure, (low, high) in intervals.items():
        columns[f"{figure}_low"] = low
        columns[f"{figure}_high"] = high
    return columns


def _families(matching: Matching, known: KnownSets) -> tuple[Ints, Ints]:
    """The family of each set, and of each group: those that succeed or fail together."""
    from scipy.sparse.csgraph import connected_components

    one_set, other_set, jaccard = _jaccards(known.members, known.members)
    are_variants = jaccard >= MATCH

    best_first = np.lexsort((-matching.jaccard, matching.group))
    is_tied = matching.jaccard >= MATCH
    is_tied[best_first[run_starts(matching.group[best_first])]] = True

    sets = len(known.ids)  # the groups are numbered after them
    size = sets + len(matching.is_judged)
    first = np.append(one_set[are_variants], sets + matching.group[is_tied])
    second = np.append(other_set[are_variants], matching.known_set[is_tied])
    _, family = connected_components(binary_matrix(first, second, (size, size)), directed=False)
    return family[:sets], family[sets:]


@declared((SEED,))
def match_known(
    communities: Communities,
    known: Annotations | Mapping[str, Genes],
    *,
    annotations: Annotations | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Judge each level against known complexes or pathways, beside the terms with no network.

    A set of three or more of the network's genes is recovered if a group of three or more matches
    it at Jaccard 0.5 or more. Repeated sets count once. Precision is the share of such groups that
    match a set, among those with half or more of their genes in some set.

    Parameters
    ----------
    communities
        The result of `cluster`.
    known
        The known sets, as from `read_sets`, or a dict from each set's name to its genes.
    annotations
        The terms of the baseline; by default, those that the network was made from.

    Returns
    -------
    A row per level, one for all the groups of `modules.gmt`, and one for the terms of 3 to 200
    genes taken as groups (for GO, another for its complexes). `recall_of_large` is for sets of 8
    or more. The `random_` columns are the mean of ten shuffles of the genes. The `_low` and `_high`
    columns are 95% intervals, from resampling the known sets with the groups that fit them.

    Examples
    --------
    >>> import genenet as gn
    >>> communities = gn.cluster(gn.toy_data().reference)
    >>> table = gn.match_known(communities, gn.toy_data().annotations)
    >>> float(table["precision"].iloc[0])
    1.0
    """
    network = communities.network
    sets = KnownSets.of(known, network)
    levels = communities.levels if communities.has_modules else ["community"]
    candidates = {level: communities.members_matrix(level) for level in levels}
    if communities.groups:
        candidates[ALL_GROUPS] = communities.groups.members
    if terms := annotations or network.annotations:
        candidates |= _terms_as_groups(terms, network)

    random = np.random.default_rng(seed)
    table = []
    for level, groups in candidates.items():
        chance = recovery_by_chance(groups, sets, random)
        table.append(
            {
                "level": level,
                "groups_of_3_or_more": int((row_sizes(groups) >= SMALLEST).sum()),
                "sets": len(sets.ids),
                "matched_genes": sets.match.matched,
                **recovery(groups, sets)._asdict(),
                "random_recall": chance.recall,
                "random_precision": chance.precision,
                "random_f1": chance.f1,
                **recovery_intervals(groups, sets, seed),
            }
        )
    return pd.DataFrame(table)


@checks_kinds
def best_modules(
    communities: Communities, known: Annotations | Mapping[str, Genes]
) -> pd.DataFrame:
    """Find the module that matches each known set best.

    Parameters
    ----------
    communities
        The result of `cluster`.
    known
        The known sets, as from `read_sets`, or a dict from each set's name to its genes.

    Returns
    -------
    A row for each distinct set with three or more of the network's genes: its `size`, its best
    `module`, their `shared` genes and `jaccard`, and whether that counts as `found`.

    Examples
    --------
    >>> import genenet as gn
    >>> communities = gn.cluster(gn.toy_data().reference)
    >>> gn.best_modules(communities, {"mine": ["REP1", "REP2", "REP3"]})["size"].tolist()
    [3]
    """
    sets = KnownSets.of(known, communities.network)
    modules = communities.members_matrix("module")
    known_set, module, d, m, n = overlaps(sets.members, modules.T.tocsr())
    jaccard = d / (m + n - d)
    is_found = (jaccard >= MATCH) & (n >= SMALLEST)
    order = np.lexsort((module, -jaccard, ~is_found, known_set))
    best = order[run_starts(known_set[order])]
    names = communities.names.get("module")
    return pd.DataFrame(
        {
            "set": sets.ids,
            "name": sets.names,
            "size": m[best].astype(int),
            "module": module[best] + 1,
            "module_name": "" if names is None else names[module[best]],
            "module_size": n[best].astype(int),
            "shared": d[best].astype(int),
            "jaccard": jaccard[best],
            "found": is_found[best],
        }
    )


def _terms_as_groups(annotations: Annotations, network: Network) -> dict[str, sparse.csr_array]:
    """The baseline: GO names many complexes itself, so a network must add to that."""
    # The annotations know the genes' other names, which a network from a plain file does not.
    rows = match_names(network.gene_data, annotations.gene_data, what="the network").positions
    nodes = np.flatnonzero(rows >= 0)
    node_of_gene = binary_matrix(rows[nodes], nodes, (len(annotations.genes), len(rows)))
    terms = binary(sparse.csr_array(annotations.matrix.T @ node_of_gene))
    is_small = row_sizes(terms) <= LARGEST_TERM
    chosen = {TERMS_ALONE: terms[is_small]}
    is_complex = are_complexes(annotations)
    if is_complex.any():
        chosen[f"complex {TERMS_ALONE}"] = terms[is_small & is_complex]
    return {name: groups[unique_rows(groups)] for name, groups in chosen.items()}


def _terms_by_nodes(annotations: Annotations, nodes: Ints, network: Network) -> sparse.csr_array:
    """`nodes` has each annotated gene's place in the network, or -1."""
    columns = nodes[entry_rows(annotations.matrix)]
    shape = len(annotations.terms), len(network.nodes)
    return binary_matrix(annotations.matrix.indices[columns >= 0], columns[columns >= 0], shape)
