"""The run that clusters a network, and studies the outcome."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import pandas as pd

from genenet.community.agreement import compare_partitions
from genenet.community.cluster import Clusterer, as_layers
from genenet.community.communities import Communities, carries_communities, group_names
from genenet.community.comparison_table import COMPARED_SEEDS, compare_settings
from genenet.community.known_sets import TERMS_ALONE, KnownSets, best_modules, match_known
from genenet.community.methods import Settings, method_name
from genenet.community.naming import name_communities
from genenet.community.seed_stability import Stability, stability_of
from genenet.community.studies import beside_random
from genenet.data.annotations import Annotations
from genenet.data.network import Network
from genenet.errors import OptionError
from genenet.evaluation.accuracy import percent
from genenet.options.analyses import COMMUNITY_STUDIES
from genenet.options.arguments import as_list
from genenet.options.declaration import declared, methods_sentences
from genenet.options.reading import LEVEL
from genenet.options.steps import CLUSTERING, NODE_COLUMNS, SEED, THREADS
from genenet.report import file_names
from genenet.report.sections.accuracy_section import NoReferenceSection
from genenet.report.sections.community_section import CommunitySection
from genenet.report.sections.input_section import InputSection, accounts_of
from genenet.report.sections.network_section import NetworkSection
from genenet.report.sections.setting_section import SettingSection
from genenet.report.sections.study_findings import study_findings
from genenet.report.sections.study_section import StudySection, with_interval
from genenet.report.sections.table_section import ResultTable
from genenet.workflows.node_columns import with_users_columns
from genenet.workflows.result import Result, title_from

INPUT = "input"  # in place of a method, for the groups that the network came with
GIVEN_EDGES = "The edges are those of your input."


@declared((*COMMUNITY_STUDIES, LEVEL, *CLUSTERING, *NODE_COLUMNS, SEED, THREADS))
def cluster_run(
    networks: Network | Sequence[Network],
    *,
    methods: str | Iterable[str] = ("leiden",),
    resolution: float | None = None,
    inflation: float | None = None,
    max_size: int | None = None,
    split: bool | None = None,
    annotations: Annotations | None = None,
    known: Annotations | None = None,
    against: pd.Series | None = None,
    sweep: Sequence[float] = (),
    stability_runs: int = 0,
    random_runs: int = 0,
    level: str = "community",
    node_data: pd.DataFrame | None = None,
    colour_by: str | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Result:
    """Cluster a network and study the outcome, as `genenet cluster` does.

    The first method gives the communities. Each other one becomes a column of the nodes, and a row
    of the tables that compare them.

    Parameters
    ----------
    networks
        One network, or several for a multiplex partition. A `Result` stands for its network.
    annotations
        Name the groups after these terms.
    known
        Complexes or pathways, to measure the groups against.
    against
        Another partition to compare with: a group for each gene.
    level
        The level that `against`, the other methods and the stability refer to. The tables of
        methods and of resolutions always describe communities.

    Returns
    -------
    A `Result` with `communities`, and a table for each study.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> result = gn.cluster_run(toy.reference, sweep=[0.5, 1])
    >>> result.tables["sweep.tsv"]["communities"].tolist()
    [6, 6]
    """
    layers = as_layers(networks)
    method_names = [method_name(method) for method in as_list(methods)]
    if not method_names:
        raise OptionError("`methods=` is empty. Name at least one method.")
    main, *others = dict.fromkeys(method_names)
    sweep = as_list(sweep)
    compares_partitions = bool(others) or against is not None
    if level != "community" and not (compares_partitions or stability_runs):
        raise OptionError(
            "`level=` does not apply without `against=`, `stability_runs=` or several methods."
        )

    # All that can be refused is refused before the first clustering, which may be long.
    clusterer = Clusterer(layers)
    asked = _first_settings(main, others, resolution, inflation, max_size, seed)
    in_use = clusterer.fitted(asked)
    of_others = [clusterer.fitted(Settings(method, seed=seed)) for method in others]
    swept = _swept_settings(in_use, sweep)
    known_sets = KnownSets.of(known, clusterer.network) if known else None

    communities = clusterer.named_communities(in_use, split, annotations)
    if not (annotations or communities.network.annotations):
        communities = _named_as_before(communities, group_names(layers[0]))
    by_method = {main: communities}
    by_method |= {one.method: clusterer.communities(one, split=None) for one in of_others}
    node_columns: dict[str, Any] = {
        f"community_{method.replace('-', '_')}": by_method[method].labels() for method in others
    }

    seeds = stability_runs or COMPARED_SEEDS

    def compared(file_name: str, caption: str, settings: list[Settings]) -> ResultTable:
        table = compare_settings(clusterer, settings, seeds, known_sets)
        table["in_use"] = [one == in_use for one in settings]
        return ResultTable(file_name, table, caption, printed=True)

    tables = []
    if others:
        tables.append(compared(file_names.METHODS, "Methods compared", [in_use, *of_others]))
        labels = {method: found.labels() for method, found in by_method.items()}
        partitions = pd.DataFrame({"gene": communities.nodes} | labels)
        tables.append(ResultTable(file_names.PARTITIONS, partitions))
    if sweep:
        tables.append(compared(file_names.SWEEP, f"{in_use.dial.capitalize()} sweep", swept))
    trust = []
    if compares_partitions:
        tables.append(_agreement_table(by_method, against, level))
    if known:
        tables.append(_known_table(by_method, _brought(layers), known, annotations, seed))
        trust = _best_recovery(tables[-1].table)
        tables.append(ResultTable(file_names.KNOWN_SETS, best_modules(communities, known)))
    stable = None
    if stability_runs:
        stable = stability_of(clusterer, in_use, communities, level, stability_runs)
        tables.append(ResultTable(file_names.STABILITY, stable.groups, "Stability over seeds"))
        tables.append(ResultTable(file_names.GENE_STABILITY, stable.genes))
        node_columns |= _stability_columns(stable)
    if random_runs:
        chance = beside_random(communities.modularity, layers, asked, random_runs)
        caption = "Modularity beside that of degree-preserving random networks"
        tables.append(ResultTable(file_names.RANDOM, pd.DataFrame([chance]), caption, True))

    network = _without_former_stability(communities.network).with_node_data(**node_columns)
    network, matches = with_users_columns(network, None, node_data, colour_by)
    studies = {
        "sweep": sweep,
        "stability_runs": stability_runs or None,
        "random_runs": random_runs or None,
        "level": level if compares_partitions or stability_runs else None,
    }
    sentences = []
    if others:
        sentences.append(f"They were compared with those of {', '.join(others)}, at its defaults.")
    if compares_partitions:
        sentences.append(f"Partitions were compared at the {level} level by ARI, NMI and Jaccard.")
    if known:
        sentences.append(
            "A known set was recovered if a group of three or more matched it at a Jaccard index "
            "of 0.5."
        )
        sentences.append(
            "The 95% intervals are from a Bayesian bootstrap of the known sets, each resampled "
            "with "
            "its variants and the groups that fit it."
        )
    if sweep:
        values = ", ".join(f"{getattr(one, in_use.dial):.10g}" for one in swept)
        sentences.append(f"The {in_use.dial}s {values} were compared.")
    if others or sweep:
        sentences.append(f"The communities of each setting were compared over {seeds} seeds.")
    sentences += methods_sentences(COMMUNITY_STUDIES, studies)
    if stability_runs:
        sentences.append(f"Stability refers to the {level} level, without lone genes.")
    if len(layers) == 1:
        accounts = {"network": network.account}
    else:
        accounts = {f"network {number}": one.account for number, one in enumerate(layers, 1)}
        accounts["overlay"] = network.account
        sentences.append("The networks gave one multiplex partition, in which each counts equally.")
    accounts |= accounts_of(annotations) | accounts_of(known, "known sets")
    colours = {"colour_by": network.parameters.get("colour_by")}
    conclusions = study_findings({one.file_name: one.table for one in tables}, main, stable)
    sections = (
        InputSection(accounts, matches),
        NetworkSection(network, GIVEN_EDGES),
        CommunitySection(replace(communities, network=network), stability=stable),
        StudySection(
            "Studies" if tables else "", tables, sentences, trust, conclusions=conclusions
        ),
        *([] if known else [NoReferenceSection()]),
        SettingSection({**communities.parameters, **studies, **colours}, (*NODE_COLUMNS, SEED)),
    )
    title = title_from("Communities of", *(layer.account for layer in layers))
    return Result("cluster", title, sections)


def _first_settings(
    main: str,
    others: Sequence[str],
    resolution: float | None,
    inflation: float | None,
    max_size: int | None,
    seed: int,
) -> Settings:
    try:
        return Settings(main, resolution, inflation, max_size, seed)
    except OptionError as error:
        if others:
            raise OptionError(f"{error} Only the first method takes the options.") from error
        raise


def _swept_settings(in_use: Settings, values: Sequence[float]) -> list[Settings]:
    """From coarse to fine, with the settings in use among them."""
    if not values:
        return []
    values = sorted({*values, getattr(in_use, in_use.dial)})
    return [in_use.dialled_to(value) for value in values]


def _stability_columns(stable: Stability) -> dict[str, Any]:
    """For the nodes: each one's own stability, that of its group, and its consensus group."""
    of_groups = stable.groups.set_index(stable.level)["stability"]
    return {
        "stability": stable.genes["stability"].to_numpy(),
        "group_stability": stable.genes[stable.level].map(of_groups).to_numpy(),
        "consensus": stable.consensus.labels(),
    }


def _without_former_stability(network: Network) -> Network:
    """An earlier run's network may carry the stability of the groups that this run replaces."""
    nodes = network.node_data
    if not {"community", "stability", "consensus"} <= set(nodes):
        return network
    former = ["stability", "group_stability", "consensus"]
    return replace(network, node_data=nodes.drop(columns=former, errors="ignore"))


def _agreement_table(
    by_method: Mapping[str, Communities], against: pd.Series | None, level: str
) -> ResultTable:
    partitions: dict[str, Communities | pd.Series] = dict(by_method)
    if against is not None:
        partitions["given"] = against
    rows = []
    for first, second in combinations(partitions, 2):
        agreement = compare_partitions(partitions[first], partitions[second], level=level)
        rows.append({"first": first, "second": second, **agreement})
    caption = "Agreement between partitions"
    return ResultTable(file_names.AGREEMENT, pd.DataFrame(rows), caption, printed=True)


def _brought(layers: Sequence[Network]) -> Communities | None:
    """The modules that the network came with. Those of `build` passed a stronger test than ours."""
    network, *others = layers
    if others or "module" not in network.node_data or not carries_communities(network):
        return None
    return Communities.from_network(network)


def _known_table(
    by_method: Mapping[str, Communities],
    brought: Communities | None,
    known: Annotations,
    annotations: Annotations | None,
    seed: int,
) -> ResultTable:
    matched = {
        method: match_known(found, known, annotations=annotations, seed=seed)
        for method, found in by_method.items()
    }
    if brought:
        own = match_known(brought, known, seed=seed).query("level in ['community', 'module']")
        matched[INPUT] = own.assign(level=f"{INPUT} " + own["level"])
    table = pd.concat(matched, names=["method"]).reset_index(level=0)
    is_baseline = table["level"].str.endswith(TERMS_ALONE)
    baselines = table[is_baseline].drop_duplicates("level").assign(method="none")
    caption = "Known sets recovered, beside random partitions and any terms at hand"
    table = pd.concat([table[~is_baseline], baselines], ignore_index=True)
    return ResultTable(file_names.KNOWN, table, caption, printed=True)


def _best_recovery(known: pd.DataFrame) -> list[str]:
    sentences = []
    for level, groups in (("community", "communities"), ("module", "modules")):
        rows = known[known["level"] == level]
        if len(rows):
            best = rows.iloc[rows["f1"].argmax()].to_dict()
            rank = ", the best of those tried," if len(rows) > 1 else ""
            sentences.append(
                f"The {groups} of {best['method']}{rank} recover {percent(best['recall'])} of the "
                f"{best['sets']:,} known sets, with an F1 of {with_interval(best, 'f1')}; at "
                f"random, {best['random_f1']:.2g}."
            )
    for own in known[known["level"] == f"{INPUT} module"].to_dict("records"):
        sentences.append(
            f"The modules that the network came with have an F1 of {with_interval(own, 'f1')}."
        )
    baselines = known[known["method"] == "none"].to_dict("records")
    for baseline in baselines:
        sentences.append(
            f"With no network, the {baseline['level']} have an F1 of "
            f"{with_interval(baseline, 'f1')}."
        )
    if not baselines:
        sentences.append(
            "Random groups are a low bar if the network was made from terms that name these sets, "
            "as GO does. Give `annotations=` to see what the terms alone achieve."
        )
    return sentences


def _named_as_before(communities: Communities, former_names: pd.DataFrame | None) -> Communities:
    """Without the real terms, each group takes the name of the former group that fits it best."""
    if former_names is None:
        return communities
    names = former_names.stack().dropna().droplevel(1)
    if not len(names):
        return communities
    return name_communities(communities, Annotations.from_pandas(names.reset_index()))
