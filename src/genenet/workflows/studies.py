"""The runs that study something: a network's accuracy, scorers, communities, lists of pairs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import pandas as pd

from genenet.annotations import Annotations
from genenet.community.agreement import compare_partitions, match_known
from genenet.community.cluster import cluster
from genenet.community.studies import modularity_vs_random, stability, sweep_resolution
from genenet.evaluation.compare import compare
from genenet.evaluation.evaluate import evaluate
from genenet.evaluation.pair_lists import rank_lists
from genenet.network import Network
from genenet.workflows.build import accounts
from genenet.workflows.result import Result


def evaluation_run(network: Network, reference: Network, **options: Any) -> Result:
    """`evaluate`, as a result that can be written."""
    inputs = {"network": network.account, "reference": reference.account}
    settings = {
        "regulators": options.get("regulators", False),
        "universe": options.get("universe") is not None,
    }
    return Result("evaluate", inputs, settings, evaluation=evaluate(network, reference, **options))


def comparison_run(
    annotations: Annotations, reference: Network, scorers: Any = None, **options: Any
) -> Result:
    """`compare`, as a result that can be written."""
    found = compare(annotations, reference, scorers, **options)
    settings = {
        name: value
        for name, value in options.items()
        if name not in ("genes", "against", "threads")
    }
    return Result(
        "compare",
        accounts(annotations, {"reference": reference.account}),
        {"scorers": [scorer.label for scorer in found.scorers], **settings},
        annotations,
        evaluation=found.evaluation,
        comparison=found,
        tables={"plane.tsv": found.plane, "response.tsv": found.response},
    )


def lists_run(lists: Mapping[str, Network], **options: Any) -> Result:
    """`rank_lists`, as a result that can be written."""
    ranking = rank_lists(lists, **options)
    inputs = {name: value.account for name, value in options.items() if hasattr(value, "account")}
    inputs |= {f"list {name}": pairs.account for name, pairs in lists.items()}
    settings = {"indices": list(ranking.scores), "skipped": dict(ranking.skipped)}
    tables = {"lists.tsv": ranking.to_pandas(), "pairs.tsv": ranking.pairs}
    return Result("rank-lists", inputs, settings, ranking=ranking, tables=tables)


def cluster_run(
    networks: Network | Sequence[Network],
    *,
    methods: Iterable[str] = ("leiden",),
    annotations: Annotations | None = None,
    known: Annotations | None = None,
    against: pd.Series | None = None,
    sweep: Sequence[float] = (),
    stability_runs: int = 0,
    random_runs: int = 0,
    level: str = "community",
    seed: int = 0,
    **options: Any,
) -> Result:
    """`cluster` and the studies of its result, as a result that can be written.

    The first method gives the communities. Each other one becomes a column of the nodes, and a row
    of the tables that compare them. `level` is the one that `against` and the stability refer to.
    """
    layers = [networks] if isinstance(networks, Network) else list(networks)
    main, *others = dict.fromkeys(methods)
    found = {
        main: cluster(
            layers,
            method=main,
            annotations=annotations or _earlier_names(layers[0]),
            seed=seed,
            **options,
        )
    }
    found |= {method: cluster(layers, method=method, seed=seed) for method in others}
    communities, network, tables = found[main], found[main].network, {}
    network = network.with_node_data(
        **{f"community_{m.replace('-', '_')}": found[m].labels() for m in others}
    )
    if others:
        tables["methods.tsv"] = pd.DataFrame(
            [{"method": method, **these.summary()} for method, these in found.items()]
        )
        tables["partitions.tsv"] = pd.DataFrame(
            {"gene": network.nodes} | {m: x.labels() for m, x in found.items()}
        )
    partitions: dict[str, Any] = found | ({} if against is None else {"given": against})
    if len(partitions) > 1:
        pairs = combinations(partitions, 2)
        rows = [
            {"first": a, "second": b}
            | compare_partitions(partitions[a], partitions[b], level=level)
            for a, b in pairs
        ]
        tables["agreement.tsv"] = pd.DataFrame(rows)
    if known:
        matched = {method: match_known(these, known, seed=seed) for method, these in found.items()}
        tables["known.tsv"] = pd.concat(matched, names=["method"]).reset_index(level=0)
    if sweep:
        tables["sweep.tsv"] = sweep_resolution(network, sweep, method=main, seed=seed)
    if stability_runs:
        stable = stability(
            network, runs=stability_runs, level=level, method=main, seed=seed, **options
        )
        tables |= {"stability.tsv": stable.groups, "gene_stability.tsv": stable.genes}
        network = network.with_node_data(
            stability=stable.genes["stability"].to_numpy(), consensus=stable.consensus.labels()
        )
    if random_runs:
        tables["random.tsv"] = pd.DataFrame(
            [modularity_vs_random(network, runs=random_runs, method=main, seed=seed, **options)]
        )
    inputs = {
        f"network {at}" if layers[1:] else "network": layer.account
        for at, layer in enumerate(layers, 1)
    }
    inputs |= {"overlay": network.account} if layers[1:] else {}
    inputs |= accounts(annotations, {"known sets": known and known.account})
    communities = replace(communities, network=network)
    return Result(
        "cluster",
        inputs,
        communities.parameters,
        network=network,
        communities=communities,
        tables=tables,
    )


def _earlier_names(network: Network) -> Annotations | None:
    """The names of a former clustering serve as terms, where the real ones are not given."""
    columns = network.node_data.columns.intersection(["community_name", "module_name"])
    names = network.node_data[columns].stack().dropna().droplevel(1)
    return (
        Annotations.from_pandas(names.str.split(" / ").str[0].reset_index()) if len(names) else None
    )
