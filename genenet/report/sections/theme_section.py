"""The section on the sets that `enrich` or `gsa` found: their table, their themes and their map."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import pandas as pd

from genenet import report
from genenet._utils.plurals import counted
from genenet._utils.terminal import WIDEST_PRINTED_CELL, table_text
from genenet.genesets.enrichment import SIGNIFICANT_FDR, Enrichment
from genenet.genesets.gsa_result import GeneSetResult
from genenet.genesets.set_map import EDGES_PER_SET, LEAST_COSINE, best_of_themes, set_map
from genenet.genesets.statistics import METHODS
from genenet.io.writing.atomic import Content
from genenet.io.writing.export import network_bytes
from genenet.report import file_names
from genenet.report.explorer import explorer, network_data
from genenet.report.group_layout import GroupLayout
from genenet.report.section import Figure, Section, Widget
from genenet.report.wording import as_sentence, in_a_row

SHOWN_COLUMNS = ["theme", "name", "sets", "size", "overlap", "fold", "nes", "score", "fdr"]
NAMED_THEMES = 3
SETS_IN_FIGURE = 100  # more names cannot be read on one page


def themes_text(found: Enrichment | GeneSetResult) -> str:
    """The themes for the terminal."""
    if not len(found.themes):
        return "No set is significant, so there are no themes."
    return table_text(found.themes.filter(SHOWN_COLUMNS), WIDEST_PRINTED_CELL)


@dataclass(frozen=True, eq=False)
class ThemeSection(Section):
    found: Enrichment | GeneSetResult

    @cached_property
    def _significant(self) -> pd.DataFrame:
        return self.found.table.dropna(subset="theme")

    @cached_property
    def _map(self) -> GroupLayout | None:
        return GroupLayout(set_map(self._significant)) if len(self._significant) else None

    def heading(self) -> str:
        return "Themes" if self._map else ""

    def parts(self) -> Mapping[str, Any]:
        return {"network": self._map and self._map.laid_out}

    def tables(self) -> Mapping[str, pd.DataFrame]:
        return {file_names.SETS: self.found.table, file_names.THEMES: self.found.themes}

    def files(self) -> Mapping[str, Content]:
        if self._map is None:
            return {}
        return {
            file_names.CX2: network_bytes(self._map.laid_out, ".cx2"),
            file_names.FIGURE: self._figure(),
        }

    def _figure(self) -> Iterator[bytes]:
        from genenet.report.figures.network_plot import network_svg  # loads matplotlib

        shown = GroupLayout(set_map(best_of_themes(self._significant, SETS_IN_FIGURE)))
        if shown.drawing:
            yield network_svg(shown.laid_out, shown.drawing, size_by="genes")

    def summary(self) -> Mapping[str, Any]:
        counts = {"significant_sets": len(self._significant), "themes": len(self.found.themes)}
        return {"counts": counts}

    def lines(self) -> list[str]:
        return [str(self.found), themes_text(self.found)]

    def headline(self) -> list[tuple[str, str]]:
        return [
            (f"{len(self._significant):,}", "significant sets"),
            (f"{len(self.found.themes):,}", "themes"),
        ]

    def findings(self) -> list[str]:
        found = self.found
        if isinstance(found, Enrichment):
            tested = found.tests
            outcome = "over-represented in your list"
        else:
            tested = len(found.table)
            outcome = "shifted in your data"
        of_all = f"of the {counted(tested, 'gene set')} tested"
        if not len(self._significant):
            return [f"None {of_all} is {outcome} beyond chance (FDR {SIGNIFICANT_FDR})."]
        count = len(self._significant)
        return [
            f"{count:,} {of_all} {'is' if count == 1 else 'are'} {outcome} beyond chance "
            f"({self._share_of_flukes()}).",
            f"They make {counted(len(found.themes), 'theme')}, {self._leading_themes()}.",
            "On the map, an edge joins two sets that share many of the genes behind the result.",
        ]

    def _share_of_flukes(self) -> str:
        if isinstance(self.found, GeneSetResult) and self.found.ignores_correlation:
            return f"{SIGNIFICANT_FDR:.0%} of them may be flukes, and more if genes vary together"
        return f"up to about {SIGNIFICANT_FDR:.0%} of them may be flukes"

    def _leading_themes(self) -> str:
        found = self.found
        themes = found.themes.head(NAMED_THEMES)
        names = [f"“{name}”" for name in themes["name"]]
        if isinstance(found, GeneSetResult):
            directions = ["high scores", "low scores"]
            if classes := found.parameters["classes"]:
                directions = [f"higher in {name}" for name in classes]
            # As for the themes: a mean is up or down against its null, and not against zero.
            shifts = themes["score" if METHODS[found.parameters["method"]].walks else "z"]
            for at, shift in enumerate(shifts):
                names[at] += f" ({directions[0] if shift >= 0 else directions[1]})"
        return f"led by {in_a_row(names)}"

    def details(self) -> list[str]:
        found = self.found
        if isinstance(found, Enrichment):
            sentences = [as_sentence(note) for note in found.notes]
        else:
            sentences = _what_was_tested(found)
        if len(self._significant):
            sentences.append(
                "Each theme is named after its representative: the set that best explains the "
                "genes that other themes leave over."
            )
        return sentences

    def trust(self) -> list[str]:
        found = self.found
        sentences = []
        if isinstance(found, Enrichment):
            sentences.append(
                "The test takes it that any gene of the background could have been on your list. "
                "If only some could, such as those expressed, give them as `universe=`."
            )
        else:
            sentences += [as_sentence(note) for note in found.parameters["notes"]]
            if at_floor := int(found.table["p_at_floor"].sum()):
                sentences.append(
                    f"For {counted(at_floor, 'set')}, p is the smallest that this test can give."
                )
            if found.ignores_correlation:
                sentences.append(
                    "The test takes genes to be independent, so it overstates significance for "
                    "sets of correlated genes."
                )
        if len(self._significant):
            sentences.append("A theme's weakest sets may have little to do with its name.")
        return sentences

    def methods(self) -> list[str]:
        if isinstance(self.found, Enrichment):
            tested = (
                f"{self.found.tests:,} sets were tested for over-representation (hypergeometric "
                f"test, Benjamini-Hochberg FDR; {self.found.notes[0]})."
            )
        else:
            how = self.found.parameters
            tested = (
                f"{len(self.found.table):,} sets were tested with {how['method']} on "
                f"{how['statistic']} (null: {how['null']})."
            )
            if how["null"].startswith("permuted"):
                tested += (
                    f" It used {how['permutations']:,} permutations and the seed {how['seed']}."
                )
        return [
            tested,
            f"Among those at an FDR of {SIGNIFICANT_FDR}, representatives were chosen in turn by "
            "their enrichment among the genes not yet explained, and every other set joined the "
            f"one most like it. On the map, each set is joined to up to {EDGES_PER_SET} others "
            f"whose contributing genes have a cosine of {LEAST_COSINE} or more with its own.",
        ]

    def figures(self) -> list[Figure]:
        if self._map is None:
            return []
        return [
            Figure(
                "The representatives of the first themes",
                partial(report.plot.dot_plot, self.found),
                wide=True,
            )
        ]

    def shown_tables(self) -> Mapping[str, pd.DataFrame]:
        caption = "Each theme's number of sets, and the figures of its representative"
        if self._map is None:
            return {}
        return {
            caption: self.found.themes.filter(SHOWN_COLUMNS),
            "Every significant set, with its theme": self._significant.filter(SHOWN_COLUMNS),
        }

    def widget(self) -> Widget | None:
        if self._map is None:
            return None
        network, communities = self._map.laid_out, self._map.communities
        data = network_data(network, communities, self._map.drawing)
        genes = network.node_data["description"].str.split(", ").groupby(communities.labels())
        data["genesBehind"] = [_commonest_first(lists) for _, lists in genes]
        data["words"] = {"node": "set", "carried": "gene", "community": "theme"}
        return explorer(data, [])


def _what_was_tested(found: GeneSetResult) -> list[str]:
    sets = found.accounts[1]
    sentences = [
        f"The sets hold {found.match.matched:,} of the data's {len(found.match.names):,} genes.",
        f"Of {sets.rows:,} sets, {sets.kept:,} were tested.",
    ]
    sentences += [f"{count:,} were dropped: {reason}." for reason, count in sets.dropped.items()]
    if classes := found.parameters["classes"]:
        sentences.append(f"A positive score means higher in {classes[0]} than in {classes[1]}.")
    return sentences


def _commonest_first(gene_lists: pd.Series) -> list[str]:
    return [gene for gene, _ in Counter(gene_lists.explode()).most_common()]
