"""The section on communities and modules, with the exports and the map that they lay out."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import pandas as pd

from genenet import report
from genenet._utils.plurals import counted
from genenet.community.chance import REWIRED_EDGES
from genenet.community.communities import MODULE_FDR
from genenet.community.methods import METHODS
from genenet.community.seed_stability import Stability
from genenet.graph.layout import with_layout
from genenet.graph.parts import small_overview
from genenet.graph.small_layout import Drawing
from genenet.io.writing.atomic import Content
from genenet.io.writing.export import network_bytes
from genenet.io.writing.tsv import gmt_bytes
from genenet.options.declaration import methods_sentences
from genenet.options.steps import CLUSTERING
from genenet.report import file_names
from genenet.report.explorer import explorer, network_data
from genenet.report.group_layout import GroupLayout
from genenet.report.section import Figure, Section, Widget

CITED_METHODS = {
    "leiden": "the Leiden algorithm (Traag, Waltman and van Eck 2019, Sci Rep 9:5233) on "
    "modularity",
    "mcl": "Markov clustering (MCL; van Dongen 2008, SIAM J Matrix Anal Appl 30:121)",
}
STEADY = 0.75  # the mean Jaccard index from which a cluster is commonly called stable (Hennig 2007)


@dataclass(frozen=True, eq=False)
class CommunitySection(GroupLayout, Section):
    draws_figure: bool = True
    """False for a loaded folder, which has its figure already or never had one."""
    stability: Stability | None = None
    leads: bool = True
    """False where the page opens with other conclusions."""

    def heading(self) -> str:
        return "Explore"

    def parts(self) -> Mapping[str, Any]:
        return {"communities": self.communities}

    @cached_property
    def _groups(self) -> pd.DataFrame:
        return self.communities.group_table()

    def tables(self) -> Mapping[str, pd.DataFrame]:
        tables = {
            file_names.COMMUNITIES: self.communities.to_pandas(),
            file_names.COMMUNITY_TABLE: self.communities.table("community"),
            file_names.MODULE_TABLE: self.communities.table("module"),
        }
        if self.communities.groups:
            tables[file_names.GROUP_TABLE] = self._groups.drop(columns="genes")
        return tables

    def files(self) -> Mapping[str, Content]:
        files = {
            file_names.GRAPHML: network_bytes(self.laid_out, ".graphml"),
            file_names.CX2: network_bytes(self.laid_out, ".cx2"),
        }
        if self.communities.groups:
            groups = self._groups
            files[file_names.GROUPS] = gmt_bytes(groups["group"], groups["name"], groups["genes"])
        if self.draws_figure and self.drawing:
            files[file_names.FIGURE] = self._figure(self.drawing)
        elif self.draws_figure and self.communities.count():  # too large to draw whole
            overview, holds = small_overview(self.communities)
            title = f"Overview: {holds}"
            files[file_names.OVERVIEW] = network_bytes(with_layout(overview), ".cx2", title)
        return files

    def _figure(self, drawing: Drawing) -> Iterator[bytes]:
        from genenet.report.figures.network_plot import network_svg  # loads matplotlib

        yield network_svg(self._labelled, drawing)

    def summary(self) -> Mapping[str, Any]:
        counts = {
            "communities": self.communities.count(),
            "modules": self.communities.count("module"),
            "modularity": self.communities.modularity,
        }
        return {"counts": counts}

    def lines(self) -> list[str]:
        lines = [f"communities: {self.communities}"]
        lines += [f"stability: {text}" for text in self._stability_in_words()]
        return lines + [f"note: {note}" for note in self._caution()]

    def trust(self) -> list[str]:
        stability = [f"Stability is {text}." for text in self._stability_in_words()]
        return stability + self._weak_test()

    def _stability_in_words(self) -> list[str]:
        stable = self.stability
        if stable is None or stable.groups.empty:
            return []
        steady = (stable.groups["stability"] >= STEADY).sum()
        groups = "communities" if stable.level == "community" else f"{stable.level}s"
        text = (
            f"{stable.mean:.2f} of 1 per {self.communities.network.node_word} over {stable.runs} "
            f"seeds; {steady:,} of the {len(stable.groups):,} {groups} reach {STEADY}"
        )
        method = self.communities.parameters["method"]
        if stable.level == "community" and not METHODS[method].uses_seed:
            text += f", which says nothing, as {method} uses no random numbers"
        return [text]

    def headline(self) -> list[tuple[str, str]]:
        numbers = [(f"{self.communities.count():,}", "communities")]
        if self._has_modules():
            numbers.append((f"{self.communities.count('module'):,}", "modules"))
        return numbers

    def findings(self) -> list[str]:
        if not self.leads:
            return []
        if not self.communities.count():
            return self._advice_if_empty()
        nodes = f"{self.communities.network.node_word}s"
        communities = counted(self.communities.count(), "community", "communities")
        groups = f"The {nodes} fall into {communities} (well-connected groups)"
        tested_against = self.communities.parameters.get("tested_against")
        if tested_against in (None, REWIRED_EDGES):
            return [f"{groups}; random data form groups too."]
        if not self._has_modules():
            return [f"{groups}, but no group is tighter than in shuffled data."]
        modules = counted(self.communities.count("module"), "module")
        return [f"{groups}, with {modules} (groups tighter than in shuffled data)."]

    def details(self) -> list[str]:
        advice = [] if self.leads else self._advice_if_empty()
        return [f"The network falls into {self.communities}.", *advice]

    def _caution(self) -> list[str]:
        return [*self._advice_if_empty(), *self._weak_test()]

    def _advice_if_empty(self) -> list[str]:
        network, parameters = self.communities.network, self.communities.parameters
        resolution = parameters.get("resolution")
        if self.communities.count() or not len(network) or not resolution:
            return []
        if parameters["max_size"] == 1:
            return ["No community can form with `max_size=1`. Raise it."]
        advice = f"No community holds together at resolution {resolution:g}. Lower `resolution=`"
        if METHODS[parameters["method"]].keeps_scale:
            return [
                f"{advice} to well below the edges' weights, or leave it out to have it chosen."
            ]
        return [f"{advice} towards 1."]

    def _weak_test(self) -> list[str]:
        if self.communities.parameters.get("tested_against") != REWIRED_EDGES:
            return []
        return [
            "With no single source to shuffle, modules were tested only against rewired edges. "
            "A network of best partners passes that test even if its data are random."
        ]

    def methods(self) -> list[str]:
        parameters = self.communities.parameters
        method = parameters["method"]
        found = f"Communities were found with {CITED_METHODS.get(method, method)}"
        if dial := METHODS[method].dial:
            found += f", at {dial} {parameters[dial]}"
        sentences = [f"{found}.", *methods_sentences(CLUSTERING, parameters)]
        if against := parameters.get("tested_against"):
            sentences.append(f"They were tested against {against}, at an FDR of {MODULE_FDR}.")
        return sentences

    def figures(self) -> list[Figure]:
        if not self.communities.count():
            return []
        draw = partial(report.plot.community_sizes, self.communities)
        figures = [Figure("Community size", draw, small=True)]
        if self._has_modules():
            figures.append(Figure("Module size", partial(draw, level="module"), small=True))
        return figures

    def widget(self) -> Widget:
        hints = []
        if self.laid_out.annotations:
            hints.append(
                "Names describe each group by the terms that built the network, so they are not "
                "evidence."
            )
        data = network_data(self.laid_out, self.communities, self.drawing, self.stability)
        return explorer(data, hints)

    def _has_modules(self) -> bool:
        return self.communities.has_modules and self.communities.count("module") > 0
