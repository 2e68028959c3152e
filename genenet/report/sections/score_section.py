"""The sections on the annotations in use, and on how pairs were scored."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from genenet import report
from genenet._utils.plurals import counted
from genenet.data.annotations import Annotations
from genenet.data.network import node_words
from genenet.engine.pair_scores import PairScores
from genenet.options import steps
from genenet.options.declaration import methods_sentences
from genenet.report.section import Figure, Section
from genenet.scorers.catalogue import BUILT_IN


@dataclass(frozen=True, eq=False)
class AnnotationSection(Section):
    """`parameters` are those of the scores. For a network of terms, the rows are the terms."""

    annotations: Annotations
    parameters: Mapping[str, Any]

    def _counts(self) -> dict[str, int]:
        """The number of nodes, and then of what they carry, each under its own word."""
        words = node_words(self.parameters)
        nodes, carried = self.annotations.matrix.shape
        return {f"{words.node}s": nodes, f"{words.carried}s": carried}

    def _sizes(self) -> list[str]:
        return [
            counted(count, word.removesuffix("s"), word) for word, count in self._counts().items()
        ]

    def parts(self) -> Mapping[str, Any]:
        return {"annotations": self.annotations}

    def summary(self) -> Mapping[str, Any]:
        return {"counts": self._counts() | {"annotations": self.annotations.matrix.nnz}}

    def lines(self) -> list[str]:
        return [f"kept: {' and '.join(self._sizes())}"]

    def methods(self) -> list[str]:
        sentences = []
        if self.annotations.ontology:
            aspects = ", ".join(sorted(set(self.annotations.term_data["aspect"])))
            sentences.append(f"Terms were from {aspects or 'the whole ontology'}.")
            sentences.append(
                "Annotations were propagated over is_a and part_of within each aspect."
            )
        if self.annotations.partners:
            sentences.append("Each gene's terms were its interaction partners.")
        return [*sentences, f"There were {' with '.join(self._sizes())}."]

    def figures(self) -> list[Figure]:
        plot = report.plot
        rows_are_genes = node_words(self.parameters).node == "gene"
        by_gene = self.annotations if rows_are_genes else self.annotations.transpose()
        return [
            Figure("Term size", partial(plot.term_sizes, by_gene), small=True),
            Figure("Terms per gene", partial(plot.terms_per_gene, by_gene), small=True),
        ]


@dataclass(frozen=True, eq=False)
class ScoreSection(Section):
    scores: PairScores

    def parts(self) -> Mapping[str, Any]:
        return {"scores": self.scores}

    def summary(self) -> Mapping[str, Any]:
        counts = {"pairs_scored": self.scores.region.pairs}
        return {"counts": counts, "notes": list(self.scores.notes)}

    def lines(self) -> list[str]:
        scored = f"scored: {counted(self.scores.region.pairs, 'pair')} with {self.scores.name}"
        return [scored, *(f"note: {note}" for note in self.scores.notes)]

    def details(self) -> list[str]:
        scores = self.scores
        if annotations := scores.annotations:
            terms = (
                "partners" if annotations.partners else f"{node_words(scores.parameters).carried}s"
            )
            how = f"scored with {scores.name}, on {len(annotations.terms):,} {terms}"
        else:
            how = f"given a score: {scores.parameters.get('score', scores.name)}"
        scored = f"All {scores.region.pairs:,} pairs were {how}."
        return [scored, *gene_list_methods(scores.parameters), *scores.notes]

    def methods(self) -> list[str]:
        scores = self.scores
        return [scorer_methods(scores.name), *scoring_methods(scores.parameters), *scores.notes]


def scorer_methods(label: str) -> str:
    """The sentence that names a scorer, with its formula and paper if it is one of ours."""
    scorer = BUILT_IN.get(label.split(":")[0])
    if scorer is None:
        return f"Pairs were scored with {label}."
    facts = "; ".join(filter(None, [scorer.summary, scorer.citation]))
    return f"Pairs were scored with {label} ({facts})."


def scoring_methods(parameters: Mapping[str, Any]) -> list[str]:
    """The sentences on all else that decides the scores."""
    sentences = methods_sentences(steps.PROJECTION + steps.COEXPRESSION, parameters)
    if background := parameters.get("background"):
        sentences.append(
            f"The background was N = {background:,} {node_words(parameters).carried}s."
        )
    return sentences + gene_list_methods(parameters)


def gene_list_methods(parameters: Mapping[str, Any]) -> list[str]:
    if not (count := parameters.get("genes")):
        return []
    node = node_words(parameters).node
    ends = f"at least one {node}" if parameters.get("around") else f"both {node}s"
    return [f"Only pairs with {ends} among {count:,} listed ones were considered."]
