"""The methods that find one flat partition. To add one, add its entry to `METHODS`."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from genenet._utils.arrays import Floats, Ints
from genenet._utils.memory import budget
from genenet.community.communities import modularity
from genenet.community.igraph_bridge import graph, seeded
from genenet.community.mcl import mcl
from genenet.community.quality import cpm_quality, weight_density
from genenet.community.walktrap_memory import walktrap_bytes
from genenet.data.network import Network
from genenet.errors import LimitError, OptionError, unknown
from genenet.options.steps import LARGEST_SEED

# Fixed numbers of passes, since running until nothing changes has no bound on its time.
IGRAPH_PASSES = 3
LEIDENALG_PASSES = 2
# leidenalg's limit on size is a penalty, which must outweigh any gain in quality.
SIZE_PENALTY = 1e3
DEFAULT_INFLATION = 2.0  # that of van Dongen's own program


class Objective(NamedTuple):
    """What a method maximises: a function of a network, its labels and the resolution."""

    name: str
    value: Callable[[Network, Ints, float], float]


MODULARITY = Objective("modularity", modularity)
CPM = Objective("CPM", cpm_quality)


@dataclass(frozen=True)
class Method:
    """How to run one method. It needs `run`, `leidenalg_class` or both, or else `own_run`.

    Attributes
    ----------
    run
        From an igraph graph, its weights and the resolution to an igraph clustering.
    leidenalg_class
        Its kind of partition in leidenalg, which alone can limit sizes and join several networks.
        That is slower, so it is used only where `run` will not do.
    own_run
        From a network and the inflation to its labels, for a method of genenet's own.
    dial
        The option that makes its communities finer, if it has one: `resolution` or `inflation`.
    objective
        What it maximises, where genenet can compute that.
    uses_seed
        Whether it draws random numbers.
    memory
        The bytes that it needs for a network, if they are far more than the network's own.
    uses_weights
        Whether its leidenalg class takes weights.
    keeps_scale
        Whether it compares the weights with the resolution, so that they must not be rescaled.
    splits
        Whether its communities are split into modules by default.
    """

    run: Callable[[Any, list[float], float], Any] | None = None
    leidenalg_class: str | None = None
    own_run: Callable[[Network, float], Ints] | None = None
    dial: str | None = None
    objective: Objective | None = None
    uses_seed: bool = True
    memory: Callable[[Network], float] | None = None
    uses_weights: bool = True
    keeps_scale: bool = False
    splits: bool = False


METHODS = {
    "leiden": Method(
        lambda graph, weights, resolution: graph.community_leiden(
            "modularity", weights, resolution=resolution, n_iterations=IGRAPH_PASSES
        ),
        leidenalg_class="RBConfigurationVertexPartition",
        dial="resolution",
        objective=MODULARITY,
        splits=True,
    ),
    "louvain": Method(
        lambda graph, weights, resolution: graph.community_multilevel(
            weights, resolution=resolution
        ),
        dial="resolution",
        objective=MODULARITY,
    ),
    "fast-greedy": Method(
        lambda graph, weights, _: graph.community_fastgreedy(weights).as_clustering(),
        objective=MODULARITY,
        uses_seed=False,
    ),
    "leading-eigenvector": Method(
        lambda graph, weights, _: graph.community_leading_eigenvector(weights=weights),
        objective=MODULARITY,
    ),
    "infomap": Method(lambda graph, weights, _: graph.community_infomap(weights)),
    "walktrap": Method(
        lambda graph, weights, _: graph.community_walktrap(weights).as_clustering(),
        uses_seed=False,
        memory=walktrap_bytes,
    ),
    "label-propagation": Method(
        lambda graph, weights, _: graph.community_label_propagation(weights=weights)
    ),
    "cpm": Method(
        leidenalg_class="CPMVertexPartition", dial="resolution", objective=CPM, keeps_scale=True
    ),
    "surprise": Method(leidenalg_class="SurpriseVertexPartition"),
    "significance": Method(leidenalg_class="SignificanceVertexPartition", uses_weights=False),
    "mcl": Method(own_run=mcl, dial="inflation", uses_seed=False),
}


def method_name(given: str) -> str:
    """A method's name as `METHODS` spells it."""
    name = given.lower().replace("_", "-")
    if name not in METHODS:
        raise unknown("method", given, METHODS)
    return name


@dataclass(frozen=True)
class Settings:
    """All that decides a flat partition. None stands for the default, or for what does not apply.

    Options that the method cannot act on are refused.
    """

    method: str = "leiden"
    resolution: float | None = None
    inflation: float | None = None
    max_size: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "method", method_name(self.method))
        self._check_dial("resolution", self.resolution, above=0)
        self._check_dial("inflation", self.inflation, above=1)
        if self.max_size is not None:
            self._check_has_leidenalg()

    def _check_dial(self, dial: str, value: float | None, above: float) -> None:
        if value is None:
            return
        if METHODS[self.method].dial != dial:
            able = [name for name, method in METHODS.items() if method.dial == dial]
            raise OptionError(f"{self.method} has no {dial}. `{dial}=` is for {', '.join(able)}.")
        if not above < value < np.inf:
            raise OptionError(f"`{dial}=` must be above {above}, not {value}.")

    def _check_has_leidenalg(self) -> None:
        if not METHODS[self.method].leidenalg_class:
            able = [name for name, method in METHODS.items() if method.leidenalg_class]
            raise OptionError(
                f"{self.method} takes neither `max_size=` nor several networks. They need one of "
                f"{', '.join(able)}."
            )

    def fitted_to(self, layers: Sequence[Network]) -> "Settings":
        """With the defaults filled in for these networks, if the method can take them."""
        method = METHODS[self.method]
        if len(layers) > 1:
            self._check_has_leidenalg()
        layers = [layer for layer in layers if len(layer)]
        if method.memory and layers and (needed := method.memory(layers[0])) > budget():
            raise LimitError(
                f"{self.method} would need about {needed / 1e9:,.1f} GB for these "
                f"{len(layers[0].nodes):,} {layers[0].node_word}s, but a job may use "
                f"{budget() / 1e9:,.1f} GB here. Leave it out, or use leiden or infomap."
            )
        if method.dial is None or getattr(self, method.dial) is not None:
            return self
        if method.dial == "inflation":
            return self.dialled_to(DEFAULT_INFLATION)
        if method.keeps_scale and layers:
            return self.dialled_to(float(np.mean([weight_density(layer) for layer in layers])))
        return self.dialled_to(1.0)

    @property
    def dial(self) -> str:
        """The option that a sweep varies."""
        dial = METHODS[self.method].dial
        if dial is None:
            able = [name for name, method in METHODS.items() if method.dial]
            raise OptionError(
                f"{self.method} has no resolution to sweep. A sweep is for {', '.join(able)}."
            )
        return dial

    def dialled_to(self, value: float) -> "Settings":
        """With this resolution or, for a method that has one, this inflation."""
        if self.dial == "inflation":
            return replace(self, inflation=value)
        return replace(self, resolution=value)

    def with_later_seed(self, steps: int) -> "Settings":
        return replace(self, seed=(self.seed + steps) % (LARGEST_SEED + 1))

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def partition(layers: Sequence[Network], settings: Settings) -> Ints:
    """One label for each node. The layers have the same nodes, and each counts equally."""
    settings = settings.fitted_to(layers)
    method = METHODS[settings.method]
    resolution = settings.resolution or 1.0
    needs_leidenalg = settings.max_size is not None or len(layers) > 1
    size = len(layers[0].nodes)
    layers = [layer for layer in layers if len(layer)]
    if not layers:
        return np.arange(size)
    if method.own_run:
        assert settings.inflation
        return method.own_run(layers[0], settings.inflation)
    graphs = [graph(size, layer.source, layer.target) for layer in layers]
    weights = [layer.weight for layer in layers]
    if not method.keeps_scale:
        weights = [weight / weight.max() for weight in weights]
    if needs_leidenalg or method.run is None:
        return _leidenalg(graphs, weights, method, resolution, settings.max_size, settings.seed)
    import igraph

    try:
        with seeded(settings.seed):
            clustering = method.run(graphs[0], weights[0].tolist(), resolution)
    except igraph.InternalError as error:
        raise LimitError(
            f"{settings.method} failed on this network ({error}). Try another method."
        ) from error
    return np.array(clustering.membership)


def _leidenalg(
    graphs: list[Any],
    weights: list[Floats],
    method: Method,
    resolution: float,
    max_size: int | None,
    seed: int,
) -> Ints:
    import leidenalg

    partition_class = getattr(leidenalg, str(method.leidenalg_class))
    partitions = []
    for layer, weight in zip(graphs, weights, strict=True):
        if not method.keeps_scale:  # the same total in each layer, so that they count equally
            weight = weight * (len(weights[0]) / weight.sum())
        options: dict[str, Any] = {}
        if method.dial == "resolution":
            options["resolution_parameter"] = resolution
        if method.uses_weights:
            options["weights"] = weight.tolist()
        partitions.append(partition_class(layer, **options))
    optimiser = leidenalg.Optimiser()
    optimiser.set_rng_seed(seed % (LARGEST_SEED + 1))
    if max_size:
        largest_gain = sum(weight.sum() + len(weight) for weight in weights)
        optimiser.max_comm_size = max_size
        optimiser.community_constraint_enforcement = SIZE_PENALTY * largest_gain
    optimiser.optimise_partition_multiplex(partitions, n_iterations=LEIDENALG_PASSES)
    return np.array(partitions[0].membership)
