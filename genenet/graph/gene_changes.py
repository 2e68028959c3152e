"""How each gene's partners changed between two networks, and which genes changed most."""

import numpy as np
import pandas as pd

from genenet._utils.arrays import Floats, Ints, row_sizes
from genenet.graph.edge_changes import GAINED, KEPT, LOST, EdgeChanges
from genenet.scorers.tails import binomial

REWIRED, STABLE, NO_EDGES = "rewired", "stable", "no edges"
ONLY_FIRST, ONLY_SECOND, SEVERAL = "only in first", "only in second", "several orthologs"
NAMED_PARTNERS = 5  # of each kind, for a gene; the table of edges has them all


def gene_changes(changes: EdgeChanges) -> pd.DataFrame:
    """A row for each of `changes.genes`, in that order."""
    size = len(changes.genes)
    first_size = len(changes.first.network.nodes)
    edges = {kind: changes.edges[changes.edges["change"] == kind] for kind in (KEPT, LOST, GAINED)}
    counts = {
        kind: np.bincount(np.append(rows["source"], rows["target"]), minlength=size)
        for kind, rows in edges.items()
    }
    # A kept edge is listed under the first network's names. Other genes count theirs in the second.
    kept_in_second = changes.second.network.take_edges(changes.second.is_kept).degree_array
    counts[KEPT][first_size:] = kept_in_second[changes.second_places >= first_size]
    changed = counts[LOST] + counts[GAINED]

    has_counterpart = np.zeros(size, dtype=bool)
    has_counterpart[:first_size] = changes.counterparts.of_first
    has_counterpart[changes.second_places] = changes.counterparts.of_second
    is_paired = np.zeros(size, dtype=bool)
    is_paired[changes.counterparts.one_to_one()[0]] = True
    conditions = {
        ONLY_FIRST: ~has_counterpart & (np.arange(size) < first_size),
        ONLY_SECOND: ~has_counterpart,
        SEVERAL: ~is_paired,
        NO_EDGES: changed + counts[KEPT] == 0,
        REWIRED: changed > counts[KEPT],
    }
    rewiring = np.full(size, np.nan)
    rewiring[is_paired] = _rewiring(changed[is_paired], counts[KEPT][is_paired])
    return pd.DataFrame(
        {
            "gene": changes.genes,
            "change": np.select(list(conditions.values()), list(conditions), STABLE),
            "rewiring": rewiring,
            **counts,
            "partners_lost": _strongest_partners(edges[LOST], changes.genes),
            "partners_gained": _strongest_partners(edges[GAINED], changes.genes),
            "in_second": _names_in_second(changes),
        }
    )


def most_rewired_first(genes: pd.DataFrame) -> pd.DataFrame:
    ranked = genes.assign(changed=genes[LOST] + genes[GAINED])
    ranked = ranked.sort_values(["rewiring", "changed", "gene"], ascending=[False, False, True])
    return ranked.drop(columns="changed").reset_index(drop=True)


def _rewiring(changed: Ints, kept: Ints) -> Floats:
    """-log10 of the chance that so many of a gene's edges change, if each does at the mean rate.

    The share that changed would put first every gene that lost its one edge, and the number that
    changed every hub. This binomial tail asks for both. A gene's edges do not change independently,
    so it ranks genes, and is no p-value.
    """
    edges = (changed + kept).astype(float)
    scores = np.zeros(len(edges))
    some = changed > 0
    if some.any() and kept.any():
        # `binomial` takes the rate as a fraction, whose top must not be less than the trials.
        top = np.full(some.sum(), changed.sum() * edges.max())
        bottom = edges.sum() * edges.max()
        scores[some] = binomial(changed[some].astype(float), edges[some], top, bottom)
    return scores


def _strongest_partners(edges: pd.DataFrame, genes: pd.Index) -> list[str]:
    """For each gene, its first few partners among edges that are in order of falling weight."""
    ends = edges[["source", "target"]].to_numpy()
    pairs = pd.DataFrame({"gene": ends.ravel(), "partner": ends[:, ::-1].ravel()})
    named = pairs.groupby("gene").head(NAMED_PARTNERS).sort_values("gene", kind="stable")
    sizes = np.bincount(named["gene"], minlength=len(genes))
    return _joined(genes[named["partner"].to_numpy()], sizes)


def _names_in_second(changes: EdgeChanges) -> list[str]:
    """What the second network calls each gene, or its orthologs."""
    links, nodes = changes.counterparts.links, changes.second.network.nodes
    on_their_own = nodes[changes.second_places >= links.shape[0]]
    return [*_joined(nodes[links.indices], row_sizes(links)), *on_their_own]


def _joined(names: pd.Index, sizes: Ints) -> list[str]:
    """The names as lists of these sizes."""
    texts = names.tolist()
    ends = np.cumsum(sizes).tolist()
    return [", ".join(texts[end - size : end]) for size, end in zip(sizes, ends, strict=True)]
