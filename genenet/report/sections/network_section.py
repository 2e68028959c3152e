"""The section on a network: its cut, its edges and its nodes."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from genenet import report
from genenet._utils.plurals import counted
from genenet.data.network import Network
from genenet.engine.false_discovery import cutoff_in_words
from genenet.engine.threshold import Cut
from genenet.learning.cuts import ChosenCut
from genenet.options import steps
from genenet.options.declaration import methods_sentences
from genenet.report import file_names
from genenet.report.section import Figure, Section


@dataclass(frozen=True, eq=False)
class NetworkSection(Section):
    """Any network, made here or read from a file. `meaning` says what one of its edges is."""

    network: Network
    meaning: str = ""
    leads: bool = True
    """False where the page opens with other conclusions."""

    def parts(self) -> Mapping[str, Any]:
        return {"network": self.network}

    def summary(self) -> Mapping[str, Any]:
        counts = {
            "nodes": len(self.network.nodes),
            "edges": len(self.network),
            "edges_dropped": self.network.account.dropped,
        }
        return {"counts": counts}

    def lines(self) -> list[str]:
        network = self.network
        return [
            f"network: {counted(len(network), 'edge')} among "
            f"{counted(len(network.nodes), network.node_word)}"
        ]

    def headline(self) -> list[tuple[str, str]]:
        return [
            (f"{len(self.network.nodes):,}", f"{self.network.node_word}s"),
            (f"{len(self.network):,}", "edges"),
        ]

    def findings(self) -> list[str]:
        if not self.leads:
            return []
        if not len(self.network):
            return ["The network has no edges."]
        return [self.meaning] if self.meaning else []

    def figures(self) -> list[Figure]:
        if not len(self.network):
            return []
        figures = [Figure("Degree", partial(report.plot.degrees, self.network), small=True)]
        if self.network.weight.min() < self.network.weight.max():
            scores = partial(report.plot.scores, self.network)
            figures.insert(0, Figure("Edge scores", scores, small=True))
        return figures


@dataclass(frozen=True, eq=False)
class CutSection(Section):
    """A network cut from scores in this run. `chosen` is a cutoff fitted to a reference."""

    network: Network
    cut: Cut
    chosen: ChosenCut | None

    def parts(self) -> Mapping[str, Any]:
        return {"cut": self.chosen}

    def tables(self) -> Mapping[str, pd.DataFrame]:
        network = self.network
        node_data = network.node_data
        leading = {
            "gene": network.nodes,
            "terms": node_data.get("terms"),
            "degree": network.degree_array,
        }
        others = node_data.drop(columns=list(leading), errors="ignore")
        nodes = pd.DataFrame(leading, node_data.index).join(others)
        return {file_names.EDGES: network.to_pandas(), file_names.NODES: nodes}

    def summary(self) -> Mapping[str, Any]:
        return {"notes": self.network.account.notes, "cut": self.chosen and asdict(self.chosen)}

    def lines(self) -> list[str]:
        account = self.network.account
        lines = [f"  dropped {count:,}: {reason}" for reason, count in account.dropped.items()]
        if self.chosen:
            lines.append(f"cut: {self.chosen}")
        return lines + [f"note: {note}" for note in account.notes]

    def details(self) -> list[str]:
        joined = f"Two {self.network.node_word}s are joined if {self._rule()}."
        return [joined, *self._dropped(), *self.network.account.notes]

    def trust(self) -> list[str]:
        return [f"The network was cut at the {self.chosen}."] if self.chosen else []

    def methods(self) -> list[str]:
        sentences = [f"An edge was kept if {self._rule()}."]
        if self.cut.fdr:
            parameters = self.network.parameters
            sentences.append(cutoff_in_words(parameters["fdr_cutoff"], parameters["fdr_tests"]))
        if self.chosen:
            sentences.append(
                f"That cutoff was chosen for {self.chosen.rule} on half of the "
                f"{self.network.node_word}s, and the network was judged on the other half."
            )
        sentences += self._dropped()
        sentences += methods_sentences([steps.KEEP_VAGUE], self.network.parameters)
        return [*sentences, f"The network has {len(self.network):,} edges."]

    def _rule(self) -> str:
        around = bool(self.network.parameters.get("around"))
        cut = replace(self.cut, top_k=self.network.parameters["top_k"])
        return cut.in_words(around, self.network.node_word)

    def _dropped(self) -> list[str]:
        account = self.network.account
        return [
            f"Of the {account.rows:,} edges picked, {count:,} were dropped ({reason})."
            for reason, count in account.dropped.items()
        ]
