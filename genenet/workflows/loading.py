"""Getting a `Result` back from its folder."""

import hashlib
import json
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from genenet._utils.arrays import Floats, Ints, text_index
from genenet._utils.threads import stream
from genenet.community.communities import Communities, group_names
from genenet.data.account import Account
from genenet.data.names import BY_SYMBOL, NAME_COLUMNS, NameMatch
from genenet.data.network import Network, node_words
from genenet.errors import GenenetError, InputError
from genenet.evaluation.accuracy import Calls, Evaluation
from genenet.evaluation.curve import Curve
from genenet.io.files import PathLike
from genenet.io.formats.network_files import read_network
from genenet.io.formats.own_tables import own_header, own_table
from genenet.io.formats.regular_graphml import IrregularError
from genenet.io.formats.stored_network import network_from_tables
from genenet.io.stored_runs import SUMMARY_FILE, StoredRun, stored_run
from genenet.learning.cuts import ChosenCut
from genenet.options.declaration import declared
from genenet.options.steps import THREADS
from genenet.pair_lists.ranking import ListRanking
from genenet.report import file_names
from genenet.report.section import Section
from genenet.report.sections.accuracy_section import AccuracySection
from genenet.report.sections.community_section import CommunitySection
from genenet.report.sections.input_section import InputSection
from genenet.report.sections.list_section import ListSection
from genenet.report.sections.network_section import NetworkSection
from genenet.report.sections.setting_section import SettingSection
from genenet.report.sections.stored_section import StoredSection
from genenet.report.wording import edge_meaning
from genenet.workflows.result import FORMAT_VERSION, Result

NOT_STORED = "(not stored)"
NETWORK_FILES = (file_names.GRAPHML, file_names.NODES, file_names.COMMUNITIES, file_names.EDGES)


@declared((THREADS,))
def load(folder: PathLike, *, threads: int | None = None) -> Result:
    """Read a results folder back, without computing anything again.

    Parameters
    ----------
    folder
        A folder that a command or `Result.write` made, in this release or an earlier one.

    Returns
    -------
    The `Result`, with its `network`, `communities`, `evaluation`, `cut`, `ranking`, `tables`,
    `inputs` and `parameters`. A folder does not hold the annotations or the scores of all pairs,
    so `annotations`, `scores`, `comparison` and `combination` are None; their figures are in
    `tables`. Writing it gives each of its files again, byte for byte. Only a folder without a
    report differs: unless `report=False`, it gains a short one, of the parts that it holds.

    Examples
    --------
    >>> import genenet as gn
    >>> names = gn.build(gn.toy_data().annotations).write("results", report=False)
    >>> len(gn.load("results").network.nodes)
    72
    """
    place = Path(folder).expanduser()
    run = stored_run(place)
    if run is None:
        raise InputError(
            f"{folder} is not a results folder: it has no {SUMMARY_FILE} of genenet's."
        )
    try:
        summary = json.loads((place / SUMMARY_FILE).read_bytes())
        if summary["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"{folder} was written by genenet {summary['version']}. Update genenet."
            )
        sections = _sections(_Snapshot.of(place, run), summary)
    except GenenetError:
        raise
    except OSError as error:
        raise InputError(f"{error.filename} is part of the run, but: {error.strerror}.") from error
    except (KeyError, TypeError, ValueError, IndexError) as error:
        raise InputError(f"The files in {folder} were changed or damaged: {error!r}.") from error
    return Result(run.kind, f"Results of {run.kind}", sections, summary["command"])


@dataclass(frozen=True)
class _Snapshot:
    """The bytes of a folder's files, so that nothing depends on what becomes of it later."""

    folder: Path
    contents: dict[str, bytes]
    intact: set[str]
    """Of the curve and `NETWORK_FILES`, those that are known to be as the run wrote them."""
    graphml_sha256: str | None

    @classmethod
    def of(cls, folder: Path, run: StoredRun) -> "_Snapshot":
        contents = {}
        intact = set()
        sha256 = {}

        def read(name: str) -> None:
            content = contents[name] = (folder / name).read_bytes()
            is_checked = name in (file_names.CURVE, *NETWORK_FILES)
            if is_checked and zlib.crc32(content) == run.checksums.get(name):
                intact.add(name)
            if name == file_names.GRAPHML:
                sha256[name] = hashlib.sha256(content).hexdigest()

        names = [name for name in run.files if name != SUMMARY_FILE]
        list(stream(read, names))
        in_order = {name: contents[name] for name in names}
        return cls(folder, in_order, intact, sha256.get(file_names.GRAPHML))


def _sections(snapshot: _Snapshot, summary: dict[str, Any]) -> tuple[Section, ...]:
    contents = snapshot.contents
    accounts = {role: _account(record) for role, record in summary["inputs"].items()}
    # The conclusions that a folder stores rest on more than it holds, so they are not made anew.
    leads = "findings" not in summary
    parameters = summary["parameters"]
    sections: list[Section] = [InputSection(accounts)]
    communities = _communities(snapshot, summary) if file_names.GRAPHML in contents else None
    if communities:
        meaning = edge_meaning(summary["kind"], parameters)
        sections.append(NetworkSection(communities.network, meaning, leads))
    if summary["evaluation"]:
        evaluation = _evaluation(summary["evaluation"], snapshot)
        words = node_words(summary["parameters"])
        sections.append(AccuracySection(replace(evaluation, words=words), None, parameters, leads))
    if communities:
        sections.append(CommunitySection(communities, draws_figure=False, leads=leads))
    if file_names.LISTS in contents:
        sections.append(ListSection(_ranking(parameters, contents), leads))
    cut = summary["cut"] and ChosenCut(**summary["cut"])
    stored = StoredSection(summary, contents, {"cut": cut})
    return (*sections, SettingSection(summary["parameters"]), stored)


def _account(record: Mapping[str, Any]) -> Account:
    stored = {field.name: record[field.name] for field in fields(Account) if field.name in record}
    stored["lookups"] = [_account(lookup) for lookup in record.get("lookups", [])]
    stored["sha256"] = record.get("sha256")  # never that of whatever has the path today
    return Account(**stored)


def _labelled_network(snapshot: _Snapshot) -> Network:
    """GraphML alone keeps every name and type, but the tables are mostly a quicker way to them."""
    if snapshot.intact.issuperset(NETWORK_FILES):
        graphml, nodes, communities, edges = (snapshot.contents[name] for name in NETWORK_FILES)
        path = str(snapshot.folder / file_names.GRAPHML)
        account = Account(path, "GraphML", sha256=snapshot.graphml_sha256)
        with suppress(IrregularError):
            return network_from_tables(graphml, nodes, communities, edges, account)
    return read_network(snapshot.folder)


def _communities(snapshot: _Snapshot, summary: Mapping[str, Any]) -> Communities:
    """The communities and their network."""
    contents = snapshot.contents
    labelled = _labelled_network(snapshot)
    communities = Communities.from_network(labelled)
    label_columns = [*own_header(contents[file_names.COMMUNITIES]), "x", "y"]
    node_data = labelled.node_data.drop(columns=label_columns, errors="ignore")
    dropped = summary["counts"]["edges_dropped"]
    network = replace(
        labelled,
        node_data=node_data.fillna(dict.fromkeys(NAME_COLUMNS, "")),
        parameters=summary["parameters"],
        former_names=group_names(labelled),
        account=replace(
            labelled.account, rows=len(labelled) + sum(dropped.values()), dropped=dropped
        ),
    )
    modules = own_table(contents[file_names.MODULE_TABLE])
    fdr = pd.to_numeric(modules["fdr"]).to_numpy() if "fdr" in modules else None
    table = own_table(contents[file_names.COMMUNITY_TABLE])
    themes = table.loc[:, "term":] if "list_fdr" in table else None
    return replace(
        communities,
        network=network,
        parameters=summary["parameters"],
        module_fdr=fdr,
        themes=themes,
    )


@dataclass(frozen=True, repr=False, eq=False)
class _CurveFile:
    """`curve.tsv`. It is often the largest table, so it is parsed only once a point is needed."""

    content: bytes

    @cached_property
    def points(self) -> pd.DataFrame:
        return own_table(self.content)


class StoredCurve(Curve):
    """A curve from `curve.tsv`, which does not say how many pairs tie at each cutoff.

    So the AUROC is the stored one, and between two points the true pairs are spread evenly.
    """

    def __init__(self, scorer: str, stored_auroc: float, file: _CurveFile) -> None:
        object.__setattr__(self, "scorer", scorer)  # a field of `Curve`, which is frozen
        self.stored_auroc = stored_auroc
        self._file = file

    @cached_property
    def points(self) -> pd.DataFrame:
        """Its rows of the file."""
        points = self._file.points
        own = text_index(points["scorer"]) == self.scorer
        return points.loc[own, ["cutoff", "calls", "true_positives"]].astype({"cutoff": float})

    @cached_property
    def cutoffs(self) -> Floats:
        return np.asarray(self.points["cutoff"])

    @cached_property
    def calls(self) -> Ints:
        return np.asarray(self.points["calls"])

    @cached_property
    def tied(self) -> Ints:
        return np.diff(self.calls, prepend=0)

    @cached_property
    def true_positives(self) -> Ints:
        return np.asarray(self.points["true_positives"])

    @property
    def auroc(self) -> float:
        return self.stored_auroc


def _evaluation(record: Mapping[str, Any], snapshot: _Snapshot) -> Evaluation:
    contents = snapshot.contents
    file = _CurveFile(contents[file_names.CURVE])
    curves = []
    for metrics in record["metrics"]:
        auroc = np.nan if metrics["auroc"] is None else metrics["auroc"]
        curve = StoredCurve(metrics["scorer"], auroc, file)
        if file_names.CURVE not in snapshot.intact:
            _ = curve.points  # any damage must show now
        curves.append(curve)
    return Evaluation(
        tuple(curves),
        record["universe"]["genes"],
        _reference_match(record["reference_names"], contents),
        record["network"] and Calls(**record["network"]),
        tuple(record["notes"]),
    )


def _reference_match(counts: Mapping[str, int], contents: Mapping[str, bytes]) -> NameMatch:
    """Of the names that matched by their own symbol, a folder has only the number."""
    rows = [(NOT_STORED, NOT_STORED, BY_SYMBOL)] * counts.get(BY_SYMBOL, 0)
    if file_names.MATCHED in contents:
        matched = own_table(contents[file_names.MATCHED]).query("source == 'reference'")
        rows += zip(matched["name"], matched["gene"], matched["how"], strict=True)
    found = len(rows)
    if file_names.UNMATCHED in contents:
        unmatched = own_table(contents[file_names.UNMATCHED]).query("source == 'reference'")
        rows += [
            (name, "", why)
            for name, why in zip(unmatched["name"], unmatched["reason"], strict=True)
        ]
    names, genes, how = zip(*rows, strict=True)
    positions = np.where(np.arange(len(rows)) < found, np.arange(len(rows)), -1)
    return NameMatch(text_index(names), positions, list(how), text_index(genes[:found]))


def _ranking(parameters: Mapping[str, Any], contents: Mapping[str, bytes]) -> ListRanking:
    scores = own_table(contents[file_names.LISTS]).set_index("list")[parameters["indices"]]
    skipped = {int(index): reason for index, reason in parameters["skipped"].items()}
    return ListRanking(scores.astype(float), own_table(contents[file_names.PAIRS]), skipped, (), {})
