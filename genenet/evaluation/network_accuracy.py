"""Judging one network, ours or not."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from genenet._utils.arrays import Floats, Ints, among, pair_keys
from genenet.data.exposure import Exposure
from genenet.data.names import match_names
from genenet.data.network import Network
from genenet.engine.pair_scores import Region
from genenet.engine.recipes import stated_links
from genenet.engine.tally import Tally
from genenet.errors import OptionError
from genenet.evaluation.accuracy import ONLY_UNSEEN_GENES, Calls, Evaluation, cautions
from genenet.evaluation.baselines import baselines
from genenet.evaluation.circularity import counts_are_degrees, mostly_the_same
from genenet.evaluation.curve import Curve
from genenet.evaluation.universe import Universe


class JudgedGenes(NamedTuple):
    """The genes that a network is judged over, and what to tell the user of that."""

    genes: pd.DataFrame
    rows: Ints
    """Each node's row in `genes`, or -1."""
    notes: list[str]


def network_calls(network: Network, genes: pd.Index, universe: Universe) -> Calls:
    """Judge a network whose nodes are among the `genes` that the universe is numbered by."""
    first, second = _ends(network, genes.get_indexer(network.nodes))
    return Calls.of(first, second, universe)


def _ends(network: Network, place: Ints) -> tuple[Ints, Ints]:
    return place[network.source], place[network.target]


def evaluate_network(
    network: Network,
    reference: Network,
    listed: pd.DataFrame | None,
    regulators: bool,
    ignore: Network | None,
) -> Evaluation:
    """Judge a network's edges, and their order by weight. Circular figures are refused."""
    genes, rows, notes = _genes_to_judge(network, reference, listed)
    region = Region.among(np.arange(len(genes)))
    if network.universe and listed is None:
        region = Region(*network.universe)
    exposure = _exposure(network, genes, rows)
    if exposure.training_genes is not None:
        notes.append(ONLY_UNSEEN_GENES)
    universe = Universe.of(genes, region, reference, regulators=regulators).unseen_by(exposure)
    if ignore:
        universe = universe.ignoring(ignore, genes)

    term_counts = None
    if "terms" in genes and pd.api.types.is_numeric_dtype(genes["terms"]):
        term_counts = genes["terms"].fillna(0).to_numpy()
    if network.annotations and listed is None:
        is_circular = mostly_the_same(stated_links(network.annotations), universe.known)
    else:
        # A file has no annotations, but a gene with as many terms as partners gives them away.
        counts = term_counts if exposure.reference_partners is None else exposure.reference_partners
        is_circular = counts is not None and counts_are_degrees(counts, universe.known)
    if is_circular:
        raise OptionError(
            "This network was made from the reference itself, so its figures would be circular. "
            "Use build or combine with `reference=`: they hold edges out first."
        )
    _refuse_genetic_evidence(network, reference)

    first, second = _ends(network, rows)
    keys = pair_keys(first, second)
    once = ~pd.Index(keys).duplicated() | (keys < 0)  # two nodes may be names of one gene
    first = first[once]
    second = second[once]
    name = str(network.parameters.get("scorer", "network"))
    curve = _weight_curve(name, first, second, network.weight[once], universe)
    return Evaluation(
        curves=(curve, *baselines(universe, term_counts)),
        genes=len(universe.region.nodes),
        match=universe.match,
        network=Calls.of(first, second, universe),
        notes=(*notes, *cautions(network.annotations)),
    )


def _exposure(network: Network, genes: pd.DataFrame, rows: Ints) -> Exposure:
    """What the network has seen of `genes`. Its own marks come before those of a gene list."""
    exposure = Exposure.from_columns(genes)
    training_nodes = Exposure.from_columns(network.node_data).training_genes
    if training_nodes is not None:
        training_genes = np.zeros(len(genes), dtype=bool)
        training_genes[rows[training_nodes & (rows >= 0)]] = True
        return replace(exposure, training_genes=training_genes)
    if exposure.training_genes is None and Exposure.is_marked_on(network.edge_data):
        raise OptionError(
            "These edges were learned from a reference, and only held-out genes can judge them. "
            "Evaluate network.graphml, or give nodes.tsv as `universe=`: both mark those genes."
        )
    return exposure


def _refuse_genetic_evidence(network: Network, reference: Network) -> None:
    annotations = network.annotations
    if not (annotations and reference.genetic):
        return
    if annotations.against_genetic_interactions() is not annotations:
        raise OptionError(
            "This network was made with IGI and HGI rows, which come from genetic interactions, so "
            "its figures against such would be circular. Use build with `reference=`, which drops "
            'them, or read the annotations with `exclude_evidence="IGI,HGI"`.'
        )


def _weight_curve(
    name: str, first: Ints, second: Ints, weight: Floats, universe: Universe
) -> Curve:
    """The curve of distinct edges by their weight. A pair that is no edge scores 0."""
    keys = pair_keys(first, second)
    judged = universe.holds(first, second)
    is_true = judged & among(keys, universe.positives)
    true_scores = np.zeros(len(universe.positives))
    true_scores[np.searchsorted(universe.positives, keys[is_true])] = weight[is_true]
    tally = Tally.of(weight[judged])
    tally.add(weight[judged])
    return Curve.of(name, true_scores, universe.pairs, tally)


def _genes_to_judge(
    network: Network, reference: Network, listed: pd.DataFrame | None
) -> JudgedGenes:
    notes = []
    if listed is not None:
        genes = _with_names_from(network, listed[~listed.index.duplicated()])
    elif network.lists_nodes:
        return JudgedGenes(network.node_data, np.arange(len(network.nodes)), notes=[])
    else:
        genes = reference.gene_data
        notes.append(
            "The network does not list its nodes, so all reference genes count. See `universe=`."
        )
    label = (network.account.path or "the network") if len(network.nodes) else None
    match = match_names(network.gene_data, genes, what=label)
    if match.matched < len(network.nodes):
        notes.append(f"Of the network's nodes, {match}; edges of the others are not judged.")
    return JudgedGenes(genes, match.positions, notes)


def _with_names_from(network: Network, genes: pd.DataFrame) -> pd.DataFrame:
    """A bare list borrows the other names that the network knows for its genes."""
    nodes = match_names(genes, network.node_data).positions
    for column in ("accession", "synonyms"):
        if column in network.node_data and column not in genes:
            names = np.append(network.node_data[column], "")  # the last is for a node of -1
            genes = genes.assign(**{column: names[nodes]})
    return genes


def mark_reference(network: Network, genes: pd.Index, universe: Universe) -> Network:
    """With `in_reference` on edges and nodes. An edge can be checked only if its nodes have it."""
    rows = genes.get_indexer(network.nodes)
    keys = pair_keys(*_ends(network, rows))
    network = network.with_node_data(in_reference=np.isin(rows, universe.match.genes))
    return network.with_edge_data(in_reference=among(keys, universe.known))
