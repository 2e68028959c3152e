"""The section on what changed between two networks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import Any

import pandas as pd

from genenet.community import module_changes
from genenet.community.module_changes import GONE, GROWN, MATCHED, MERGED, NEW, SHRUNK, SPLIT
from genenet.evaluation.accuracy import percent
from genenet.graph.difference import Difference
from genenet.graph.edge_changes import GAINED, KEPT, LOST, SHUFFLES
from genenet.graph.gene_changes import SEVERAL
from genenet.io.writing.atomic import Content
from genenet.io.writing.export import network_bytes
from genenet.report import file_names
from genenet.report.section import Figure, Section

SHOWN_GENES = 12
SHOWN_MODULES = 5  # of each kind of change
NAMED_PIECES = 3  # of a module that split or merged
NAMED_GENES = 5  # in a sentence
SIGNIFICANT_P = 0.05


@dataclass(frozen=True, eq=False)
class DifferenceSection(Section):
    """`labels` are what the user calls the two networks. `notes` qualify the comparison."""

    difference: Difference
    labels: tuple[str, str]
    notes: list[str]

    @cached_property
    def _edges(self) -> dict[str, Any]:
        first, second = self.difference.changes.first, self.difference.changes.second
        chance = self.difference.chance
        return {
            KEPT: chance.kept,
            LOST: int(first.is_changed.sum()),
            GAINED: int(second.is_changed.sum()),
            "kept_in_second": int(second.is_kept.sum()),
            "not_compared_in_first": int((~first.is_compared).sum()),
            "not_compared_in_second": int((~second.is_compared).sum()),
            "kept_by_chance": chance.expected,
            "p": chance.p,
        }

    @cached_property
    def _genes(self) -> dict[str, int]:
        counterparts = self.difference.changes.counterparts
        return {
            "compared_in_first": int(counterparts.of_first.sum()),
            "compared_in_second": int(counterparts.of_second.sum()),
            "one_to_one": len(counterparts.one_to_one()[0]),
            "only_in_first": int((~counterparts.of_first).sum()),
            "only_in_second": int((~counterparts.of_second).sum()),
        }

    @cached_property
    def _modules(self) -> dict[str, int]:
        """Each module of the first network counts once, by its first row; and the new ones."""
        table = self.difference.modules
        is_counted = ~table["first_module"].duplicated() | (table["change"] == NEW)
        counts = table.loc[is_counted, "change"].value_counts()
        return {kind: int(counts.get(kind, 0)) for kind in module_changes.MODULE_CHANGES}

    @cached_property
    def _top_genes(self) -> pd.DataFrame:
        genes = self.difference.genes.dropna(subset="rewiring")
        return genes[genes[LOST] + genes[GAINED] > 0].head(SHOWN_GENES)

    @property
    def _groups(self) -> str:
        return "communities" if self.difference.level == "community" else "modules"

    @property
    def _uses_orthologs(self) -> bool:
        return self.difference.changes.counterparts.orthologs is not None

    def heading(self) -> str:
        return "What changed"

    def parts(self) -> Mapping[str, Any]:
        return {"network": self.difference.network}

    def tables(self) -> Mapping[str, pd.DataFrame]:
        return {
            file_names.EDGE_CHANGES: self.difference.changes.table(),
            file_names.GENE_CHANGES: self.difference.genes,
            file_names.MODULE_MATCHES: self.difference.modules,
            file_names.NOT_COMPARED: self.difference.changes.not_compared(),
        }

    def files(self) -> Mapping[str, Content]:
        return {file_names.CX2: network_bytes(self.difference.network, ".cx2", "changes")}

    def summary(self) -> Mapping[str, Any]:
        by_chance = {"matched_by_chance": self.difference.modules_matched_by_chance}
        counts = {
            "edge_changes": self._edges,
            "gene_changes": self._genes,
            "module_changes": self._modules | by_chance,
        }
        return {"counts": counts, "notes": self.notes}

    def lines(self) -> list[str]:
        return [*self.details(), *self._most_rewired(), self._not_compared(), *self.notes]

    def headline(self) -> list[tuple[str, str]]:
        edges = self._edges
        numbers = [
            (f"{edges[KEPT]:,}", f"edges kept ({_mean(edges['kept_by_chance'])} by chance)"),
            (f"{edges[LOST]:,}", "edges lost"),
            (f"{edges[GAINED]:,}", "edges gained"),
        ]
        if self._has_groups:
            numbers.append((f"{self._modules[MATCHED]:,}", f"{self._groups} matched"))
        return numbers

    @property
    def _has_groups(self) -> bool:
        return self.difference.first.count(self.difference.level) > 0

    def findings(self) -> list[str]:
        first, second = self.labels
        kept, lost, gained = (self._edges[kind] for kind in (KEPT, LOST, GAINED))
        if not kept + lost:
            return [self._overlap()]
        chance = self.difference.chance
        verdict = "more than" if chance.p <= SIGNIFICANT_P else "not clearly more than"
        sentences = [
            f"Among the genes that both have, {second} keeps {percent(kept / (kept + lost))} of "
            f"the edges of {first}, {verdict} the {percent(chance.expected / (kept + lost))} that "
            f"chance would keep. It loses {lost:,} and gains {gained:,}."
        ]
        if before := self.difference.first.count(self.difference.level):
            sentences.append(
                f"Of the first network's {before:,} {self._groups} (groups of genes), "
                f"{self._modules[MATCHED]:,} are found again, against "
                f"{_mean(self.difference.modules_matched_by_chance)} by chance."
            )
        # Between unrelated networks every gene's partners change, and none is worth naming.
        return sentences + (self._most_rewired() if chance.p <= SIGNIFICANT_P else [])

    def details(self) -> list[str]:
        return [self._overlap(), self._fate_of_modules()]

    def _most_rewired(self) -> list[str]:
        named = ", ".join(self._top_genes["gene"].head(NAMED_GENES))
        return (
            [f"The most rewired genes are {named}: their partners changed most."] if named else []
        )

    def _overlap(self) -> str:
        first, second = self.labels
        kept, lost, gained = (self._edges[kind] for kind in (KEPT, LOST, GAINED))
        if not kept + lost:
            return f"No edge of {first} could be compared, and {second} gained {gained:,}."
        chance = self.difference.chance
        verdict = "more than" if chance.p <= SIGNIFICANT_P else "not clearly more than"
        p = f"p ≤ {chance.p:g}" if chance.shuffled.max() < kept else f"p = {chance.p:g}"
        return (
            f"Among the genes that both networks have, {second} keeps "
            f"{percent(kept / (kept + lost))} of the edges of {first}: {kept:,} were kept, "
            f"{lost:,} lost and {gained:,} gained. That is {verdict} the {_mean(chance.expected)} "
            f"that chance keeps among genes with these degrees ({p})."
        )

    def _fate_of_modules(self) -> str:
        if not self._has_groups:
            return f"The first network has no {self._groups} to follow."
        counts = self._modules
        difference = self.difference
        before, after = (
            one.count(difference.level) for one in (difference.first, difference.second)
        )
        return (
            f"Of the {before:,} {self._groups} of the first network, {counts[MATCHED]:,} are "
            f"matched (by chance, {_mean(difference.modules_matched_by_chance)}), "
            f"{counts[SPLIT]:,} split, {counts[MERGED]:,} merged, {counts[GROWN]:,} grown, "
            f"{counts[SHRUNK]:,} shrunk and {counts[GONE]:,} gone. Of the {after:,} of the second, "
            f"{counts[NEW]:,} are new."
        )

    def _not_compared(self) -> str:
        genes, edges = self._genes, self._edges
        left_out = edges["not_compared_in_first"] + edges["not_compared_in_second"]
        if not (left_out or genes["only_in_first"] or genes["only_in_second"]):
            return "Every gene has a counterpart in the other network, and every edge was compared."
        lack = "have no ortholog in" if self._uses_orthologs else "are absent from"
        return (
            f"{genes['only_in_first']:,} genes of the first network and "
            f"{genes['only_in_second']:,} of the second {lack} the other. "
            f"{edges['not_compared_in_first']:,} edges of the first and "
            f"{edges['not_compared_in_second']:,} of the second could not be compared: they are "
            f"neither lost nor gained, and are listed in {file_names.NOT_COMPARED}."
        )

    def trust(self) -> list[str]:
        sentences = [self._not_compared(), *self.notes]
        if several := int((self.difference.genes["change"] == SEVERAL).sum()):
            sentences.append(
                f"{several:,} genes have orthologs that are not one to one. Their edges are kept "
                "if any pair of their orthologs is joined, and they are not ranked."
            )
        sentences.append(
            "An edge near the cut can come or go on a small change of score, and clustering varies "
            "with its seed. Check a gene or a module in its sources before you build on it."
        )
        return sentences

    def methods(self) -> list[str]:
        paired = "as the table of orthologs says" if self._uses_orthologs else "by their names"
        return [
            f"The comparison was of {self.labels[0]} with {self.labels[1]}.",
            f"Genes were paired {paired}, and only edges between paired genes were compared. An "
            "edge was kept if the other network joined any counterparts of its two genes.",
            f"Chance came from {SHUFFLES} shuffles of the second network's genes among those of "
            "equal degree.",
            "Genes were ranked by the binomial tail of their changed edges, at the share of all "
            "edges that changed.",
            "Two groups matched if each held most of the other's paired genes. A group had split "
            "if several others lay mostly within it and together held most of it, but none "
            f"{percent(module_changes.NEARLY_ALL)}; a merger was the reverse.",
            *self.notes,
        ]

    def figures(self) -> list[Figure]:
        from genenet.report.figures.change_plots import change_bars  # loads matplotlib

        edges = self._edges
        overall = pd.DataFrame(
            {
                KEPT: [edges[KEPT], edges["kept_in_second"], edges["kept_by_chance"]],
                LOST: [edges[LOST], 0, 0],
                GAINED: [0, edges[GAINED], 0],
                "not compared": [
                    edges["not_compared_in_first"],
                    edges["not_compared_in_second"],
                    0,
                ],
            },
            index=[*self.labels, "by chance"],
        )
        figures = [
            Figure(
                "The edges of each network, and those that chance would keep.",
                partial(change_bars, overall),
                wide=True,
            )
        ]
        if len(self._top_genes):
            by_gene = self._top_genes.set_index("gene")[[KEPT, LOST, GAINED]]
            caption = "The edges of the most rewired genes."
            figures.append(Figure(caption, partial(change_bars, by_gene), wide=True))
        return figures

    def shown_tables(self) -> Mapping[str, pd.DataFrame]:
        columns = ["gene", KEPT, LOST, GAINED, "partners_lost", "partners_gained"]
        caption = f"The most rewired genes and their strongest partners ({file_names.GENE_CHANGES})"
        tables = {caption: self._top_genes[columns], **dict(self._module_tables())}
        return {caption: table for caption, table in tables.items() if len(table)}

    def _module_tables(self) -> Iterator[tuple[str, pd.DataFrame]]:
        modules = self.difference.modules
        for kind in (SPLIT, MERGED, NEW, GONE, MATCHED):
            own, other = ("second", "first") if kind in (MERGED, NEW) else ("first", "second")
            by_module = modules[modules["change"] == kind].groupby(f"{own}_module")
            rows = []
            for _, pieces in islice(by_module, SHOWN_MODULES):
                module = pieces.iloc[0]
                row = {f"in the {own}": module[f"{own}_name"], "genes": int(module[f"{own}_size"])}
                row["of them compared"] = int(module[f"{own}_compared"])
                if kind not in (NEW, GONE):
                    row[f"in the {other}, with the genes shared"] = _listed(pieces, other)
                rows.append(row)
            caption = f"The largest {self._groups} that are {kind} ({file_names.MODULE_MATCHES})"
            yield caption, pd.DataFrame(rows)


def _listed(pieces: pd.DataFrame, side: str) -> str:
    """The names of the first few pieces, each with its number of shared genes."""
    shown = pieces.head(NAMED_PIECES)
    names = zip(shown[f"{side}_name"], shown["shared"], strict=True)
    text = "; ".join(f"{name}: {shared}" for name, shared in names)
    return text if len(pieces) == len(shown) else f"{text}; and {len(pieces) - len(shown)} more"


def _mean(count: float) -> str:
    """A mean of counts, with a decimal only where it matters."""
    return f"{count:,.0f}" if count >= 10 else f"{count:.1f}"
