"""Studies of a clustering: over resolutions, over seeds, and beside random networks."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from genenet.community.chance import rewire
from genenet.community.cluster import Clusterer, as_layers
from genenet.community.comparison_table import COMPARED_SEEDS, compare_settings
from genenet.community.known_sets import KnownSets
from genenet.community.methods import Settings
from genenet.community.seed_stability import Stability, stability_of
from genenet.data.annotations import Annotations
from genenet.data.given_genes import Genes
from genenet.data.network import Network
from genenet.errors import OptionError, check_counts
from genenet.options.arguments import as_list
from genenet.options.declaration import declared
from genenet.options.steps import CLUSTERING, METHOD, SEED

ROUNDING_ERROR = 1e-12  # a deviation below this means that all runs gave the same


@declared((METHOD, *CLUSTERING, SEED))
def sweep_resolution(
    network: Network | Sequence[Network],
    resolutions: Iterable[float],
    *,
    method: str = "leiden",
    max_size: int | None = None,
    known: Annotations | Mapping[str, Genes] | None = None,
    runs: int = COMPARED_SEEDS,
    seed: int = 0,
) -> pd.DataFrame:
    """Cluster at several resolutions, to help choose one.

    Parameters
    ----------
    network
        A network, or several of the same genes.
    resolutions
        The values to try. Higher ones give smaller communities. For `mcl` they are inflations.
    known
        Complexes or pathways, to measure the communities against.
    runs
        The number of seeds for the stability, 2 or more.

    Returns
    -------
    A row per resolution: its settings; the communities and their sizes; their `modularity` at
    resolution 1 and their `quality` at their own; their `stability`; their match to `known`; and
    what the row is `best_by`.

    Examples
    --------
    >>> import genenet as gn
    >>> network = gn.toy_data().reference
    >>> gn.sweep_resolution(network, [0.5, 1])["communities"].tolist()
    [6, 6]
    """
    check_counts(2, runs=runs)
    common = Settings(method, max_size=max_size, seed=seed)
    settings = [common.dialled_to(value) for value in as_list(resolutions)]
    if not settings:
        raise OptionError("`resolutions` is empty. Give at least one.")
    clusterer = Clusterer(network)
    sets = None if known is None else KnownSets.of(known, clusterer.network)
    return compare_settings(clusterer, settings, runs, sets)


@declared((METHOD, *CLUSTERING, SEED))
def stability(
    network: Network | Sequence[Network],
    *,
    runs: int = 10,
    level: str = "community",
    method: str = "leiden",
    resolution: float | None = None,
    inflation: float | None = None,
    max_size: int | None = None,
    split: bool | None = None,
    seed: int = 0,
) -> Stability:
    """Cluster with several seeds, and see which groups hold up.

    The groups judged are those that `seed` itself gives.

    Parameters
    ----------
    network
        A network, or several of the same genes.
    runs
        The number of seeds, 2 or more.
    level
        `community`, `module` or a level between them.

    Returns
    -------
    The stability of each group and gene, and a consensus of the runs.

    Examples
    --------
    >>> import genenet as gn
    >>> network = gn.toy_data().reference
    >>> gn.stability(network, runs=3)
    <Stability: 1.00 per gene over 3 seeds>
    """
    check_counts(2, runs=runs)
    if level == "community":
        split = False  # splitting leaves the communities as they are
    settings = Settings(method, resolution, inflation, max_size, seed)
    clusterer = Clusterer(network)
    found = clusterer.named_communities(settings, split)
    return stability_of(clusterer, settings, found, level, runs)


@declared((METHOD, *CLUSTERING, SEED))
def modularity_vs_random(
    network: Network | Sequence[Network],
    *,
    runs: int = 10,
    method: str = "leiden",
    resolution: float | None = None,
    inflation: float | None = None,
    max_size: int | None = None,
    seed: int = 0,
) -> dict[str, float]:
    """Set a network's modularity beside that of random ones with the same degrees.

    Parameters
    ----------
    network
        A network, or several of the same genes.
    runs
        The number of random networks, 2 or more.

    Returns
    -------
    `modularity`, `random_mean`, `random_sd`, `runs`, and `z` = (modularity - mean) / sd.

    Examples
    --------
    >>> import genenet as gn
    >>> network = gn.toy_data().reference
    >>> result = gn.modularity_vs_random(network, runs=3)
    >>> result["modularity"] > result["random_mean"]
    True
    """
    check_counts(2, runs=runs)
    settings = Settings(method, resolution, inflation, max_size, seed)
    own = Clusterer(network).communities(settings).modularity
    return beside_random(own, as_layers(network), settings, runs)


def beside_random(
    own: float, layers: Sequence[Network], settings: Settings, runs: int
) -> dict[str, float]:
    """A modularity beside that which the same settings give once the layers are rewired."""
    chance = []
    for run in range(runs):
        # Each layer has a seed of its own, or equal layers would stay equal.
        seeds = [settings.seed + run + runs * number for number in range(len(layers))]
        rewired = [rewire(layer, seed=one) for layer, one in zip(layers, seeds, strict=True)]
        chance.append(Clusterer(rewired).communities(settings).modularity)
    mean = float(np.mean(chance))
    spread = float(np.std(chance, ddof=1))
    z = (own - mean) / spread if spread > ROUNDING_ERROR else float("nan")
    return {"modularity": own, "random_mean": mean, "random_sd": spread, "z": z, "runs": runs}
