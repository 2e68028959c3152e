"""`Result`: the sections that a run made, as attributes, in words, and as a folder."""

import json
import math
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd

from genenet.community.communities import Communities
from genenet.data.account import Account
from genenet.data.annotations import Annotations
from genenet.data.names import NameMatch
from genenet.data.network import Network
from genenet.engine.pair_scores import PairScores
from genenet.errors import OptionError
from genenet.evaluation.accuracy import Evaluation
from genenet.evaluation.compare import Comparison
from genenet.genesets.coherence import Coherence
from genenet.io.files import PathLike
from genenet.io.stored_runs import SUMMARY_FILE
from genenet.io.writing.atomic import Content, write_files
from genenet.io.writing.tsv import table_bytes
from genenet.learning.combine import Combination
from genenet.learning.cuts import ChosenCut
from genenet.options.declaration import declared
from genenet.options.spelling import as_flags
from genenet.options.steps import REPORT, THREADS
from genenet.pair_lists.ranking import ListRanking
from genenet.report.section import Section
from genenet.report.sections.input_section import InputSection
from genenet.version import __version__
from genenet.workflows.destination import REPORT_FILE, checksummed, claim_folder

FORMAT_VERSION = 1
# The parts of a summary that are genenet's own words, and may name options. All else is data.
WORDED_KEYS = frozenset(
    {"findings", "methods", "notes", "dropped", "edges_dropped", "mapped", "skipped"}
)
Kind = TypeVar("Kind")


class Part(Generic[Kind]):
    """An attribute of `Result` that one of its sections gives; None if none does."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, result: "Result | None", owner: type) -> Kind | None:
        sections = result.sections if result else ()
        parts = (section.parts().get(self.name) for section in sections)
        return next((part for part in parts if part is not None), None)


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """All that one run made: its parts as attributes, in words, and as a folder.

    A part that the run did not make is None. A result can be pickled, and `load` reads it back
    from its folder. Give it to any function in place of its network, or of another part.

    Attributes
    ----------
    kind
        The command that makes such a run, such as `build`.
    title, command
        The report's title, and the command line that repeats the run, if there was one.
    sections
        One for each step. Each supplies its own tables, summary, sentences and figures.
    annotations, scores, network, communities
        What went in, the scores of all pairs, the pairs that were kept, and their groups.
    evaluation, cut
        The accuracy against a reference, and any cutoff that was chosen from it.
    coherence
        For a gene list, how well it hangs together: `score`, `random_mean`, `z` and `p`.
    comparison, combination, ranking
        The outcome of `compare`, `combine` or `rank_lists`.

    Examples
    --------
    >>> import genenet as gn
    >>> toy = gn.toy_data()
    >>> result = gn.build(toy.annotations, reference=toy.reference)
    >>> "edges.tsv" in result.tables
    True
    >>> result.to_networkx().nodes["REP1"]["community_name"]
    'DNA repair'
    """

    kind: str
    title: str
    sections: tuple[Section, ...]
    command: str | None = None
    flags: Mapping[str, str] | None = None
    """How that command spells each option."""

    annotations = Part[Annotations]()
    scores = Part[PairScores]()
    network = Part[Network]()
    communities = Part[Communities]()
    evaluation = Part[Evaluation]()
    cut = Part[ChosenCut]()
    comparison = Part[Comparison]()
    combination = Part[Combination]()
    coherence = Part[Coherence]()
    ranking = Part[ListRanking]()
    _stored_methods = Part[str]()
    _stored_summary = Part[dict[str, Any]]()

    @property
    def inputs(self) -> dict[str, Account]:
        """The account of each input, by its role."""
        return self._joined("inputs")

    @property
    def matches(self) -> dict[str, NameMatch]:
        """Every list of names that was matched, by where it came from."""
        return self._joined("matches")

    @property
    def parameters(self) -> dict[str, Any]:
        """The options in force, with the defaults filled in."""
        return self._joined("parameters")

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The folder's tables, by file name."""
        return {name: table for one in self.sections for name, table in one.tables().items()}

    @property
    def methods(self) -> str:
        """A paragraph to adapt for a paper."""
        if self._stored_methods:
            return self._stored_methods
        sentences = [sentence for section in self.sections for sentence in section.methods()]
        return self._spell(" ".join([f"The analysis used genenet {__version__}.", *sentences]))

    def to_networkx(self) -> Any:
        """The network as a NetworkX graph, with each node's groups and their names."""
        return self._labelled_network().to_networkx()

    def to_igraph(self) -> Any:
        """The network as an igraph graph, with each node's groups and their names."""
        return self._labelled_network().to_igraph()

    def stands_for(self) -> Iterator[object]:
        """What a function may take in its place: its network, or else the part that is needed."""
        if self.network:
            yield self._labelled_network()
        yield from (self.communities, self.evaluation, self.comparison, self.ranking)
        yield from (self.scores, self.annotations)

    def _labelled_network(self) -> Network:
        if self.network is None:
            raise OptionError(f"The result of {self.kind} has no network. See its `tables`.")
        return self.communities.label(self.network) if self.communities else self.network

    def with_inputs(self, accounts: Mapping[str, Account]) -> "Result":
        """With the accounts of further files, such as a gene list, that went into the run."""
        sections = (
            replace(section, accounts={**section.accounts, **accounts})
            if isinstance(section, InputSection)
            else section
            for section in self.sections
        )
        return replace(self, sections=tuple(sections))

    def summary(self) -> dict[str, Any]:
        """What `summary.json` holds."""
        if self._stored_summary:
            return deepcopy(self._stored_summary)
        summary: dict[str, Any] = {
            "format_version": FORMAT_VERSION,
            "version": __version__,
            "kind": self.kind,
            "command": self.command,
            "parameters": {},
            "inputs": {},
            "counts": {},
            "notes": [],
            "evaluation": None,
            "cut": None,
            "findings": [sentence for one in self.sections for sentence in one.findings()],
            "methods": self.methods,
        }
        for section in self.sections:
            for key, value in section.summary().items():
                if isinstance(summary.get(key), dict):
                    summary[key] |= value
                elif isinstance(summary.get(key), list):
                    summary[key] += value
                else:
                    summary[key] = value
        plain: dict[str, Any] = _for_json(summary, self._spell)
        return plain

    @declared((REPORT, THREADS))
    def write(
        self, folder: PathLike, *, report: bool = True, threads: int | None = None
    ) -> list[str]:
        """Write the output files, all or none.

        A folder holds one run. An earlier run of the same kind there is replaced. A folder with
        a run of another kind is refused, and so is one where an input, or any file that genenet
        did not write, would be lost.

        Parameters
        ----------
        folder
            It is made if it does not exist.

        Returns
        -------
        The names of the files.
        """
        files: dict[str, Content] = {
            name: table_bytes(table) for name, table in self.tables.items()
        }
        for section in self.sections:
            files |= section.files()
        if report:
            files.setdefault(REPORT_FILE, self._page())
        else:
            files.pop(REPORT_FILE, None)
        names = sorted([*files, SUMMARY_FILE])
        checksums: dict[str, int] = {}
        files = {name: checksummed(name, content, checksums) for name, content in files.items()}
        files[SUMMARY_FILE] = self._summary_file(names, checksums)
        accounts = [each for account in self.inputs.values() for each in account.with_lookups()]
        inputs = [account.path for account in accounts if account.path]
        # Asked under the folder's lock, since another run may be finishing there.
        write_files(folder, files, lambda: claim_folder(folder, self.kind, names, inputs))
        return names

    def _summary_file(self, names: list[str], checksums: dict[str, int]) -> Iterator[bytes]:
        """It is written last, when the checksums of the other files are known."""
        summary = self.summary() | {"files": names, "checksums": dict(sorted(checksums.items()))}
        yield json.dumps(summary, indent=2).encode() + b"\n"

    def _page(self) -> Iterator[bytes]:
        from genenet.report.page import render  # loads matplotlib

        if self.command:
            repeat = f"# In a folder that has the input files:\n{self.command}"
        else:
            given = [f"{k}={v!r}" for k, v in self.parameters.items() if v is not None]
            repeat = f"# The run was made from Python, with these parameters:\n{', '.join(given)}"
        yield render(self.title, self.sections, self.methods, repeat, self._spell).encode()

    def _joined(self, part: str) -> dict[str, Any]:
        joined: dict[str, Any] = {}
        for section in self.sections:
            joined |= section.parts().get(part, {})
        return joined

    def _spell(self, text: str) -> str:
        """With its options as the user of this run would type them."""
        return as_flags(text, self.flags) if self.command else text

    def __str__(self) -> str:
        return self._spell("\n".join(line for section in self.sections for line in section.lines()))

    def __repr__(self) -> str:
        parts = (self.network, self.communities, self.evaluation and self.evaluation.curves[0])
        shown = "; ".join(repr(part).strip("<>") for part in parts if part)
        return f"<Result of {self.kind}: {shown or ', '.join(self.tables)}>"

    def _repr_html_(self) -> str:
        parts = (self.network, self.communities, self.comparison or self.evaluation, self.ranking)
        return "".join(part._repr_html_() for part in parts if part)


def title_from(opening: str, *accounts: Account | None) -> str:
    """A page's title, such as "Gene network from" and the names of the main inputs."""
    names = list(dict.fromkeys(one.file_name for one in accounts if one and one.path))
    shown = ", ".join(names[:2]) or "your data"
    more = f" and {len(names) - 2} more" if len(names) > 2 else ""
    return f"{opening} {shown}{more}"


def _for_json(value: Any, spell: Callable[[str], str], is_worded: bool = False) -> Any:
    """Plain values, with `spell` applied to the text under `WORDED_KEYS`."""
    if isinstance(value, Mapping):
        plain = {}
        for key, item in value.items():
            name = spell(str(key)) if is_worded else str(key)
            plain[name] = _for_json(item, spell, is_worded or key in WORDED_KEYS)
        return plain
    if isinstance(value, list | tuple):
        return [_for_json(item, spell, is_worded) for item in value]
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, int | None):
        return value
    return spell(str(value)) if is_worded else str(value)
