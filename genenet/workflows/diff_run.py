"""The run that says what changed between two networks."""

import json
import os
from pathlib import Path, PurePath
from typing import Any

import pandas as pd

from genenet.community.cluster import cluster
from genenet.community.communities import Communities, carries_communities
from genenet.data.names import IGNORING_CASE
from genenet.data.network import Network
from genenet.errors import OptionError
from genenet.graph.counterparts import Counterparts, by_name, by_orthologs
from genenet.graph.difference import Difference
from genenet.graph.edge_changes import EdgeChanges
from genenet.io.files import PathLike
from genenet.io.formats.ortholog_files import read_orthologs
from genenet.io.stored_runs import SUMMARY_FILE, stored_run
from genenet.options.declaration import declared
from genenet.options.reading import LEVEL
from genenet.options.steps import SEED, THREADS
from genenet.report import file_names
from genenet.report.sections.difference_section import DifferenceSection
from genenet.report.sections.input_section import InputSection
from genenet.report.sections.setting_section import SettingSection
from genenet.workflows.result import Result


@declared((LEVEL, SEED, THREADS))
def diff(
    first: Network,
    second: Network,
    *,
    orthologs: pd.DataFrame | PathLike | None = None,
    level: str = "module",
    seed: int = 0,
    threads: int | None = None,
) -> Result:
    """Say which edges, genes and modules changed from one network to another.

    Only edges between genes that both networks have are kept, lost or gained.

    Parameters
    ----------
    first, second
        The networks before and after. A `Result` brings its own modules, and so does a network
        whose nodes have them, as from `read_network(folder)`. Any other is clustered.
    orthologs
        For two organisms, a table with a row for each pair of orthologs, or its file. Its columns
        may be in any order, and among others. Without it, genes are paired by their names.

    Returns
    -------
    A `Result` whose `tables` are `edge_changes.tsv`, `gene_changes.tsv`, `module_matches.tsv` and
    `edges_not_compared.tsv`. The nodes and edges of its `network` have the column `change`.

    Examples
    --------
    >>> import genenet as gn
    >>> network = gn.toy_data().reference
    >>> fewer = network.take_edges(network.source != 0)
    >>> sorted(gn.diff(network, fewer).tables["edge_changes.tsv"]["change"].unique())
    ['kept', 'lost']
    """
    counterparts = _counterparts(first, second, orthologs)
    accounts = {"first network": first.account, "second network": second.account}
    if counterparts.orthologs:
        accounts["table of orthologs"] = counterparts.orthologs
    first_groups, second_groups = (_groups_of(one, level, seed) for one in (first, second))
    changes = EdgeChanges.between(first, second, counterparts)
    labels = _labels(first, second)
    difference = Difference(changes, first_groups, second_groups, level, seed)
    sections = (
        DifferenceSection(difference, labels, _notes(first, second, counterparts)),
        InputSection(accounts, counterparts.matches),
        SettingSection({"level": level, "seed": seed}, (LEVEL, SEED)),
    )
    return Result("diff", f"What changed from {labels[0]} to {labels[1]}", sections)


def _counterparts(
    first: Network, second: Network, orthologs: pd.DataFrame | PathLike | None
) -> Counterparts:
    if orthologs is None:
        return by_name(first.gene_data, second.gene_data)
    if isinstance(orthologs, str | os.PathLike):
        orthologs = read_orthologs(orthologs)
    if not isinstance(orthologs, pd.DataFrame):
        raise OptionError("`orthologs=` must be a table of pairs, or the name of its file.")
    return by_orthologs(first.gene_data, second.gene_data, orthologs)


def _groups_of(network: Network, level: str, seed: int) -> Communities:
    if carries_communities(network):
        groups = Communities.from_network(network)
    else:
        groups = cluster(network, seed=seed)
    groups.labels(level)  # refuses a level that they lack
    return groups


def _labels(first: Network, second: Network) -> tuple[str, str]:
    """The names of their files or results folders, if those tell the two apart."""
    names = []
    for network in (first, second):
        path = PurePath(network.account.path or "")
        names.append(path.parent.name if path.name == file_names.GRAPHML else path.name)
    if all(names) and names[0] != names[1]:
        return names[0], names[1]
    return "the first network", "the second network"


def _settings(network: Network) -> dict[str, Any]:
    """The inputs and options of the run that made a network, if it was read from its folder."""
    path = Path(network.account.path or "").expanduser()
    if path.name != file_names.GRAPHML or stored_run(path.parent) is None:
        return {}
    summary = json.loads((path.parent / SUMMARY_FILE).read_bytes())
    settings = dict(summary.get("parameters", {}))
    for role, record in summary.get("inputs", {}).items():
        settings[role] = PurePath(record.get("path") or "memory").name
        settings[f"release of the {role}"] = record.get("release")
        settings |= record.get("options", {})
    return settings


def _how_runs_differ(first: Network, second: Network) -> list[str]:
    before, after = _settings(first), _settings(second)
    if not before or not after:
        return []

    def shown(value: Any) -> str:
        text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
        return "none" if value is None or not text else text

    pairs = {name: (shown(before.get(name)), shown(after.get(name))) for name in before | after}
    changes = [
        f"{name.replace('_', ' ')} ({old} against {new})"
        for name, (old, new) in pairs.items()
        if old != new
    ]
    return [f"The two runs differ in: {'; '.join(changes)}."] if changes else []


def _notes(first: Network, second: Network, counterparts: Counterparts) -> list[str]:
    notes = _how_runs_differ(first, second)
    for which, network in (("first", first), ("second", second)):
        if not carries_communities(network):
            notes.append(
                f"The {which} network came without modules, so it was clustered with Leiden at "
                "the defaults."
            )
        if not network.lists_nodes:
            notes.append(
                f"The {which} network is a list of edges, so a gene without any counts as absent "
                "from it."
            )
    if carries_communities(first) != carries_communities(second):
        notes.append("Modules may differ only because they were found in different ways.")
    by_names = counterparts.matches.get("first network")
    if by_names and by_names.counts.get(IGNORING_CASE, 0) > by_names.matched / 2:
        notes.append(
            "Most names matched only in another letter case. For two organisms, `orthologs=` "
            "pairs genes more surely."
        )
    return notes
