"""What `build` adds for a gene list: the test of its coherence, and the names of its themes."""

import numpy as np

from genenet.community.communities import Communities
from genenet.engine.pair_scores import PairScores
from genenet.genesets.coherence import list_coherence
from genenet.genesets.enrichment import Background, enrich
from genenet.genesets.list_themes import name_themes
from genenet.report.sections.gene_list_section import GeneListSection


def has_gene_list(scores: PairScores) -> bool:
    """Whether these are scores from annotations, among or round listed genes."""
    is_one_set = scores.region.among_queries and scores.parameters.get("nodes") != "terms"
    return bool(scores.annotations and is_one_set and scores.parameters.get("genes"))


def study_gene_list(
    scores: PairScores, communities: Communities, universe: Background, seed: int
) -> GeneListSection:
    """The section, whose `communities` are named as themes."""
    annotations = scores.annotations
    assert annotations
    listed = scores.region.queries
    background, note, _ = universe
    if outside := len(np.setdiff1d(listed, background)):
        note += f"; the tests leave out {outside:,} listed genes that are not in it"
    source = scores.picking or scores.source
    coherence = list_coherence(source, annotations.gene_size_array, listed, background, seed)

    # Neighbours were chosen for their terms, so enrichment could not speak for their themes.
    enrichment = None
    if not scores.parameters["around"] and len(listed) <= len(background) / 2:
        enrichment = enrich(
            scores.nodes[listed], annotations, universe=annotations.genes[background]
        )
        communities = name_themes(communities, enrichment)
    return GeneListSection(coherence, communities, enrichment, note)
