"""`sdsm`: the p-value of an overlap, given the sizes of both genes and of every term."""

from dataclasses import dataclass

import numpy as np

from genenet._utils.arrays import Floats, Ints, Mask, column_sizes, row_sizes
from genenet.data.annotations import Annotations
from genenet.engine.count_source import CountSource
from genenet.engine.source import Source
from genenet.scorers.base import Scorer
from genenet.scorers.configuration_model import Layer, fit_layers
from genenet.scorers.overlap_tails import overlap_table, overlap_tails


class LayerScores:
    """The scores of the pairs whose smaller gene is in one layer of the model."""

    def __init__(self, layer: Layer, largest_gene: int) -> None:
        self.least, self.most = layer.gene_sizes[[0, -1]]
        self.sure_terms = layer.sure_terms
        self.table = overlap_table(layer, has_larger_genes=largest_gene > self.most)
        self.kind_of_size = np.searchsorted(layer.gene_sizes, np.arange(largest_gene + 1))

    def fill(self, d: Ints, m: Ints, n: Ints, scores: Floats) -> None:
        here = (self.least <= m) & (m <= self.most) & (d > self.sure_terms)
        smaller, larger = self.kind_of_size[m[here]], self.kind_of_size[n[here]]
        scores[here] = overlap_tails(self.table, d[here] - self.sure_terms, smaller, larger)


class FittedFormula:
    """-log10 P(X >= d) for genes with m <= n terms, under the model of one table of annotations."""

    def __init__(self, gene_sizes: Ints, term_sizes: Ints) -> None:
        layers = fit_layers(gene_sizes, term_sizes)
        self.layers = [LayerScores(layer, int(gene_sizes.max())) for layer in layers]

    def __call__(self, d: Floats, m: Floats, n: Floats) -> Floats:
        scores = np.zeros(len(d))  # an overlap that the sizes force has p = 1
        counts = d.astype(np.int64), m.astype(np.int64), n.astype(np.int64)
        for layer in self.layers:
            layer.fill(*counts, scores)
        return scores


@dataclass(frozen=True, repr=False)
class SdsmScorer(Scorer):
    """A count scorer whose formula is fitted to the annotations, and so has no N."""

    family = "count"

    def source(self, annotations: Annotations, usable: Mask) -> Source:
        """The scores of all the genes, under a model of the marked terms."""
        matrix = annotations.matrix if usable.all() else annotations.keep_terms(usable).matrix
        return CountSource(matrix, FittedFormula(row_sizes(matrix), column_sizes(matrix)))


SDSM = SdsmScorer(
    "sdsm",
    summary="-log10 P(X >= d) in the bipartite configuration model, which allows for term sizes",
    citation="Saracco et al. 2017, New J Phys 19:053022",
    is_p_value=True,
)
