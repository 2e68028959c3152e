"""Clustering a network, or several networks of the same genes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from genenet._utils.arrays import Ints, Mask
from genenet.community.communities import Communities, by_size
from genenet.community.methods import METHODS, Settings, partition
from genenet.community.modules import find_modules
from genenet.community.naming import name_communities
from genenet.data.annotations import Annotations
from genenet.data.names import unite
from genenet.data.network import Network
from genenet.engine.pair_scores import PairScores
from genenet.errors import InputError, OptionError
from genenet.options.arguments import as_kind, as_list
from genenet.options.declaration import declared
from genenet.options.steps import CLUSTERING, METHOD, SEED


@declared((METHOD, *CLUSTERING, SEED))
def cluster(
    network: Network | Sequence[Network],
    *,
    method: str = "leiden",
    resolution: float | None = None,
    inflation: float | None = None,
    max_size: int | None = None,
    split: bool | None = None,
    annotations: Annotations | None = None,
    seed: int = 0,
) -> Communities:
    """Find communities by weighted modularity, and the modules within them.

    Modularity is Q = sum over groups of (w / W - resolution * (s / 2W)^2), where w is the weight
    inside a group, s the summed strength of its nodes, and W the weight of all edges.

    Parameters
    ----------
    network
        A network. Several give one multiplex partition, in which each counts equally.
    method
        Such as `leiden`, `louvain`, `cpm` or `mcl`. `genenet cluster -h` lists them all.
    annotations
        Name the groups after these terms; by default, after those that the network was made from,
        or else after their hubs.

    Returns
    -------
    Each gene's community and module, and the names of the groups.

    Examples
    --------
    >>> import genenet as gn
    >>> communities = gn.cluster(gn.toy_data().reference)
    >>> communities.count()
    6
    """
    settings = Settings(method, resolution, inflation, max_size, seed)
    return Clusterer(network).named_communities(settings, split, annotations)


class Clusterer:
    """Clusters one network in many ways, and never twice in the same way."""

    def __init__(self, network: Network | Sequence[Network]) -> None:
        whole, layers = _overlay(as_layers(network))
        if not len(whole.nodes):
            raise InputError(
                f"There are no {whole.node_word}s to cluster in {whole.account.label}."
            )
        self.network = whole
        self._grouped = _without_hub_bias(whole)
        if len(layers) == 1:
            layers = [self._grouped]
        # Isolated nodes are left out, so that an edge list clusters as its network does.
        self._linked = whole.degree_array > 0
        self._layers = [replace(one, annotations=None).take_nodes(self._linked) for one in layers]
        self._partitions: dict[Settings, Ints] = {}
        self._with_modules: dict[Settings, Communities] = {}

    def fitted(self, settings: Settings) -> Settings:
        """The settings with their defaults for this network. What cannot be run is refused."""
        return settings.fitted_to(self._layers)

    def _partition(self, settings: Settings) -> Ints:
        """The labels of the linked nodes."""
        if not METHODS[settings.method].uses_seed:
            settings = replace(settings, seed=0)
        if settings not in self._partitions:
            self._partitions[settings] = partition(self._layers, settings)
        return self._partitions[settings]

    def communities(self, settings: Settings, split: bool | None = False) -> Communities:
        """Without names. With `split=None`, the method decides whether to look for modules."""
        settings = self.fitted(settings)
        if split is None:
            split = METHODS[settings.method].splits
        labels = _with_isolated(self._partition(settings), self._linked)
        levels = pd.DataFrame({"community": labels, "module": labels}, self.network.nodes)
        flat = Communities(self.network, levels, {**settings.as_dict(), "split": split})
        if not split or not len(self.network):
            return flat
        if settings not in self._with_modules:
            self._with_modules[settings] = _with_modules(flat, self._grouped, settings.seed)
        return self._with_modules[settings]

    def named_communities(
        self, settings: Settings, split: bool | None, annotations: Annotations | None = None
    ) -> Communities:
        communities = self.communities(settings, split)
        return name_communities(communities, annotations or self.network.annotations)

    def quality(self, settings: Settings) -> float:
        """What the method maximised, at its own resolution and on the weights that it saw."""
        settings = self.fitted(settings)
        objective = METHODS[settings.method].objective
        layers = [layer for layer in self._layers if len(layer)]
        if objective is None or not layers:
            return np.nan
        labels = self._partition(settings)
        resolution = settings.resolution or 1.0
        return float(np.mean([objective.value(layer, labels, resolution) for layer in layers]))


def _without_hub_bias(network: Network) -> Network:
    """Learned scores favour well-connected genes, so groups go by what the edges were picked by."""
    scores = network.scored_by
    if not isinstance(scores, PairScores) or not scores.picking or not network.parameters["top_k"]:
        return network
    rows = scores.nodes.get_indexer(network.nodes)
    weight = scores.picking.pairs(rows[network.source], rows[network.target], scores.threads)
    return replace(network, weight=weight)


def _with_modules(communities: Communities, network: Network, seed: int) -> Communities:
    middle, finest, groups = find_modules(network, communities.labels(), seed)
    levels = communities.levels.assign(module=by_size(finest))
    if not any(np.array_equal(by_size(middle), levels[level]) for level in levels):
        levels.insert(1, "level_2", by_size(middle))
    parameters = {**communities.parameters, "tested_against": groups.tested_against}
    communities = replace(communities, levels=levels, groups=groups, parameters=parameters)
    in_order = np.argsort(communities.modules_of_groups()[groups.is_module])
    return replace(communities, module_fdr=groups.fdr[groups.is_module][in_order])


def _with_isolated(labels: Ints, linked: Mask) -> Ints:
    """From the labels of the linked nodes to those of all: each of the others stands alone."""
    everyone = -1 - np.arange(len(linked))
    everyone[linked] = labels
    return by_size(everyone)


def as_layers(network: Network | Sequence[Network]) -> list[Network]:
    """One network or several, as a list."""
    layers = [as_kind(layer, (Network,), "network") for layer in as_list(network)]
    if not layers:
        raise OptionError("There is no network to cluster: the list is empty.")
    return layers


def _overlay(layers: Sequence[Network]) -> tuple[Network, list[Network]]:
    """The sum of the layers once each has a total weight of 1, and the layers on its nodes."""
    if len(layers) == 1:
        return layers[0], list(layers)
    tables = {f"network {number}": layer.gene_data for number, layer in enumerate(layers, 1)}
    genes, places, matches = unite(tables)
    aligned = [
        Network.from_codes(genes, place[layer.source], place[layer.target], layer.weight)
        for layer, place in zip(layers, places, strict=True)
    ]
    summed = sparse.csr_array((len(genes), len(genes)))
    for layer in aligned:
        summed = summed + layer.to_scipy() / (layer.weight.sum() or 1)
    total = summed.tocoo()
    upper = total.row < total.col
    whole = Network.from_codes(genes, total.row[upper], total.col[upper], total.data[upper])
    for name, match in matches.items():
        whole.account.note(f"Of {name}, {match}; the others are nodes of their own.")
    return whole, aligned
