"""`Communities`: a nested partition of a network's nodes."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from genenet._utils.arrays import (
    Floats,
    Ints,
    Mask,
    binary_matrix,
    encode,
    entry_rows,
    ratio,
    row_sizes,
    text_index,
    totals,
)
from genenet._utils.notebook import table_html
from genenet._utils.plurals import counted
from genenet._utils.texts import as_str
from genenet.data.account import Account
from genenet.data.annotations import Annotations, Links
from genenet.data.network import Network
from genenet.data.selection import Selector
from genenet.errors import InputError, examples, unknown

MODULE_FDR = 0.05
NAMING_HUBS = 2  # the genes in the name of a group that no term describes
PREVIEW_GROUPS = 10  # the rows that a notebook shows
MODULES = "genenet's communities"  # the format in the account of sets that are our own
_OUR_COLUMNS = r"(community|module|level_\d+)(_name)?|weak_split|x|y"


def by_size(labels: Any) -> Ints:
    """Number the groups from 1 by falling size; of equal ones, that with the first node first."""
    codes, _ = pd.factorize(np.asarray(labels))
    order = np.argsort(-np.bincount(codes), kind="stable")
    numbers: Ints = np.argsort(order)[codes] + 1
    return numbers


def sum_at_ends(source: Ints, target: Ints, values: Floats, size: int = 0) -> Floats:
    """For each node or group, the sum of a value over the edges that end there."""
    return totals(np.append(source, target), np.tile(values, 2), size)


def modularity(network: Network, labels: Ints, resolution: float = 1.0) -> float:
    """Weighted modularity; 0 for a network without edges."""
    if not len(network):
        return 0.0
    weight = network.weight / network.weight.max()
    source_group = labels[network.source]
    target_group = labels[network.target]
    share_inside = weight[source_group == target_group].sum() / weight.sum()
    volumes = sum_at_ends(source_group, target_group, weight) / (2 * weight.sum())
    return float(share_inside - resolution * volumes @ volumes)


def level_columns(table: pd.DataFrame) -> list[str]:
    """The columns of a table that hold levels, coarsest first."""
    between = [name for name in table if re.fullmatch(r"level_\d+", str(name))]
    ordered = ["community", *sorted(between, key=lambda name: (len(str(name)), name)), "module"]
    return [name for name in ordered if name in table]


def carries_communities(network: Network) -> bool:
    """Whether an earlier clustering gave every node a community."""
    return "community" in network.node_data and not network.node_data["community"].hasnans


def group_names(network: Network) -> pd.DataFrame | None:
    """By gene, the names that an earlier clustering gave to its groups, if there was one."""
    wanted = [f"{level}_name" for level in level_columns(network.node_data)]
    columns = network.node_data.columns.intersection(wanted)
    return network.node_data[columns] if len(columns) else network.former_names


def level_sets(
    table: pd.DataFrame, level: str, gene_data: pd.DataFrame | None = None
) -> Annotations:
    """Gene sets such as `module 12`, from a table like `communities.tsv`."""
    if level not in level_columns(table):
        raise unknown("level", level, level_columns(table))
    genes, gene_names = encode(table["gene"])
    sets, set_names = encode(f"{level} " + as_str(table[level]))
    term_data = None
    if f"{level}_name" in table:
        term_data = table[f"{level}_name"].groupby(set_names[sets]).first().to_frame("description")
    links = Links(genes, sets, gene_names, set_names, Account(format=MODULES, rows=len(table)))
    return links.annotations(gene_data=gene_data, term_data=term_data)


def hub_nodes(groups: sparse.csr_array, edges: sparse.csr_array, most: int) -> list[list[int]]:
    """For each group (a row, over the nodes), the nodes with the most weight inside it."""
    rows = entry_rows(groups)
    strength = np.zeros(groups.nnz)
    if groups.nnz:
        strength = (groups @ edges).sorted_indices()[rows, groups.indices]
    strongest_first = groups.indices[np.lexsort((-strength, rows))].tolist()
    bounds = pairwise(groups.indptr.tolist())
    return [strongest_first[start : min(start + most, end)] for start, end in bounds]


@dataclass(frozen=True, eq=False)
class Groups:
    """Every group that beats chance, nested and overlapping ones too."""

    members: sparse.csr_array
    """Groups by nodes."""
    fdr: Floats
    is_module: Mask
    tested_against: str
    names: pd.Index | None = None


@dataclass(frozen=True, repr=False, eq=False)
class Communities:
    """A nested partition of a network's nodes.

    Each level is numbered from 1 by falling size. A gene that is in no group has a number of its
    own, after those of the groups.

    Attributes
    ----------
    network
        The network that was clustered.
    levels
        A row per node and a column per level, from `community` down to `module`.
    parameters
        The options of `cluster`.
    groups
        Every group that passed the test against chance; `group_table` lists them. None if no
        modules were looked for, or if the levels were read from a file.
    names
        For each level, the names of the groups in order.
    module_fdr
        Each module's FDR, in order.
    themes
        For a gene list, each community's `term`, its `list_fdr`, the genes `with_term`, and
        `other_terms`, in order.

    Examples
    --------
    >>> import genenet as gn
    >>> communities = gn.cluster(gn.toy_data().reference)
    >>> number = communities.community["REP1"]
    >>> "REP2" in communities.members(number)
    True
    """

    network: Network
    levels: pd.DataFrame
    parameters: Mapping[str, Any] = field(default_factory=dict)
    groups: Groups | None = None
    names: Mapping[str, pd.Index] = field(default_factory=dict)
    module_fdr: Floats | None = None
    themes: pd.DataFrame | None = None

    @classmethod
    def from_network(cls, network: Network) -> "Communities":
        """The levels that a network read from one of our files carries on its nodes."""
        if not carries_communities(network):
            raise InputError("The network has no communities on its nodes. Run `genenet cluster`.")
        data = network.node_data
        levels = pd.DataFrame(
            {name: by_size(data[name]) for name in level_columns(data)}, data.index
        )
        levels["module"] = levels.iloc[:, -1]
        names = {
            level: text_index(data[f"{level}_name"].groupby(levels[level]).first().fillna(""))
            for level in levels
            if f"{level}_name" in data
        }
        return cls(network, levels, names=names)

    @property
    def nodes(self) -> pd.Index:
        """The names of the nodes."""
        return self.levels.index

    @property
    def community(self) -> pd.Series:
        """Each gene's community, by name."""
        return self.network.selector.series(self.labels("community"), "community")

    @property
    def module(self) -> pd.Series:
        """Each gene's module, by name."""
        return self.network.selector.series(self.labels("module"), "module")

    @property
    def modularity(self) -> float:
        """Of the `community` level, on the network's own weights."""
        return modularity(self.network, self.labels())

    def labels(self, level: str = "community") -> Ints:
        """Each node's group at one level, in the order of `nodes`."""
        if level not in self.levels:
            raise unknown("level", level, self.levels)
        return np.asarray(self.levels[level])

    def sizes(self, level: str = "community") -> Ints:
        """The number of genes in each group, from group 1 on."""
        return np.bincount(self.labels(level))[1:]

    def count(self, level: str = "community") -> int:
        """The number of groups with two genes or more."""
        return int((self.sizes(level) > 1).sum())

    def summary(self) -> dict[str, Any]:
        """The number of communities, their sizes, and their modularity."""
        sizes = self.sizes()[: max(self.count(), 1)]
        counts = {
            "communities": self.count(),
            "median_size": np.median(sizes),
            "largest": sizes.max(),
        }
        return counts | {"modularity": self.modularity}

    def members(self, number: int | str, level: str = "community") -> pd.Index:
        """The genes of one group, given by its number (from 1) or by its name."""
        groups = len(self.sizes(level))
        if isinstance(number, str):
            if level not in self.names:
                raise InputError(f"The groups of the level {level} have numbers, but no names.")
            by_name = Selector(pd.DataFrame(index=self.names[level]), "group")
            number = by_name.locate(number).item() + 1
        if not isinstance(number, Integral) or not 1 <= number <= groups:
            raise InputError(f"There is no {level} {number}; they run from 1 to {groups}.")
        return self.nodes[self.labels(level) == number]

    def __contains__(self, gene: object) -> bool:
        return gene in self.network

    def with_names(self, names: Mapping[str, Iterable[str]]) -> "Communities":
        """With these names for the groups of each level, in order."""
        return replace(self, names={level: text_index(texts) for level, texts in names.items()})

    def members_matrix(self, level: str = "community") -> sparse.csr_array:
        """The groups of one level by the nodes, with 1 for a member. Row 0 is group 1."""
        labels = self.labels(level) - 1
        return binary_matrix(labels, np.arange(len(labels)), (labels.max() + 1, len(labels)))

    def hubs(self, level: str = "community", most: int = 3) -> list[str]:
        """For each group, the genes with the most weight inside it."""
        genes = self.nodes.tolist()
        by_group = hub_nodes(self.members_matrix(level), self.network.to_scipy(), most)
        return [", ".join(genes[node] for node in nodes) for nodes in by_group]

    def table(self, level: str = "community") -> pd.DataFrame:
        """A row per group of two or more: name, size, edges, density, conductance and hubs."""
        network = self.network
        labels = self.labels(level) - 1
        sizes = self.sizes(level)
        ends = labels[network.source], labels[network.target]
        inside = np.equal(*ends)
        edges = np.bincount(labels[network.source[inside]], minlength=len(sizes))
        volume = sum_at_ends(*ends, network.weight, len(sizes))
        leaving = sum_at_ends(*ends, network.weight * ~inside, len(sizes))
        table = pd.DataFrame({level: np.arange(1, len(sizes) + 1)})
        if level != "community":
            table["community"] = self.community.groupby(labels).first()
        if level in self.names:
            table["name"] = self.names[level]
        table = table.assign(size=sizes, edges=edges, density=ratio(2 * edges, sizes * (sizes - 1)))
        table["conductance"] = ratio(leaving, np.minimum(volume, volume.sum() - volume))
        table["hubs"] = self.hubs(level)
        if level == "community" and self.themes is not None:
            table = table.join(self.themes)
        table = table.iloc[: self.count(level)]
        if level == "module" and self.module_fdr is not None:
            table = table.assign(fdr=self.module_fdr)
        return table

    def modules_of_groups(self) -> Ints:
        """For each of `groups`, the module of its first gene: its own number, if it is one."""
        members = self._tested_groups().members
        first_genes = members.indices[members.indptr[:-1]]
        return np.asarray(self.labels("module")[first_genes])

    def group_table(self) -> pd.DataFrame:
        """A row for every group that beats chance, as in `modules.gmt`: the modules come first."""
        groups = self._tested_groups()
        sizes = row_sizes(groups.members)
        numbers = self.modules_of_groups()
        others = np.flatnonzero(~groups.is_module)
        numbers[others[np.argsort(-sizes[others], kind="stable")]] = np.arange(len(others)) + 1
        kinds = np.where(groups.is_module, "module", "group")
        genes = self.nodes[groups.members.indices].tolist()
        table = pd.DataFrame(
            {
                "group": [f"{kind} {number}" for kind, number in zip(kinds, numbers, strict=True)],
                "name": "" if groups.names is None else groups.names,
                "size": sizes,
                "fdr": groups.fdr,
                "genes": [genes[start:end] for start, end in pairwise(groups.members.indptr)],
            }
        )
        return table.iloc[np.lexsort((numbers, ~groups.is_module))].reset_index(drop=True)

    def _tested_groups(self) -> Groups:
        if self.groups is None:
            raise InputError(
                "These communities have no tested groups. Cluster with `split=True`, or read the "
                "run's modules.gmt."
            )
        return self.groups

    def to_pandas(self) -> pd.DataFrame:
        """A row per gene, as in `communities.tsv`."""
        levels = ["community", "module", *self.levels.columns[1:-1]]
        table = self.levels[levels].copy()
        for level in levels:
            if level in self.names:
                table[f"{level}_name"] = self.names[level][self.labels(level) - 1]
        return table.rename_axis("gene").reset_index()

    def to_annotations(self, level: str = "module") -> Annotations:
        """The groups of one level as gene sets."""
        return level_sets(self.to_pandas(), level, self.network.gene_data)

    def label(self, network: Network) -> Network:
        """The network with each node's levels as columns, in place of any from before."""
        missing = network.nodes.difference(self.nodes)
        if len(missing):
            raise InputError(f"These nodes have no community: {examples(missing)}.")
        data = network.node_data
        stale = [name for name in data if re.fullmatch(_OUR_COLUMNS, str(name))]
        data = data.drop(columns=stale).join(self.to_pandas().set_index("gene"))
        return replace(network, node_data=data)

    def stands_for(self) -> Iterator[Network]:
        """What a function that needs a network takes in their place: theirs, with its labels."""
        yield self.label(self.network)

    @property
    def has_modules(self) -> bool:
        """Whether modules were looked for, so that they are more than a copy of the communities."""
        is_copy = np.array_equal(self.labels("module"), self.labels("community"))
        return self.module_fdr is not None or not is_copy

    def __len__(self) -> int:
        return self.count()

    def __bool__(self) -> bool:
        return True  # even if every gene stands alone

    def __str__(self) -> str:
        def held(level: str) -> str:
            return f"{self.sizes(level)[: self.count(level)].sum():,}"

        text = (
            f"{counted(self.count(), 'community', 'communities')} "
            f"(modularity {self.modularity:.3f}) with "
            f"{held('community')} of the {len(self.nodes):,} {self.network.node_word}s"
        )
        if self.has_modules:
            modules = self.count("module")
            if modules:
                text += f", and {counted(modules, 'module')} with {held('module')}"
            else:
                text += ", no modules"
        return text

    def __repr__(self) -> str:
        return f"<Communities: {self}>"

    def _repr_html_(self) -> str:
        return table_html(self, self.table().head(PREVIEW_GROUPS))
