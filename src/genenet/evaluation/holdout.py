"""When the annotations are the reference: hold some of its edges out, and judge on those."""

from dataclasses import replace

import numpy as np

from genenet.annotations import Annotations
from genenet.arrays import Ints, Mask, among, distinct, entry_rows, key_pairs, mix, name_hashes, pair_keys
from genenet.engine.scores import PairScores
from genenet.errors import InputError
from genenet.evaluation.universe import Universe
from genenet.network import Network

HELD_SHARE = 0.2


def linked_pairs(annotations: Annotations) -> Ints:
    """For each stated annotation whose term is a gene too, the key of that pair; else -1."""
    as_gene = annotations.genes.get_indexer(annotations.terms)[annotations.direct.indices]
    return np.where(as_gene >= 0, pair_keys(entry_rows(annotations.direct), as_gene), -1)


def repeats_reference(annotations: Annotations, universe: Universe) -> bool:
    """Whether half or more of the annotations' links are the reference's, or the reverse."""
    if annotations.ontology is not None:
        return False
    links = linked_pairs(annotations)
    links = distinct(links[links >= 0])
    common = among(links, universe.known).sum()
    return bool(common and 2 * common >= min(len(links), len(universe.known)))


def held_edges(genes: Annotations, known: Ints, seed: int) -> Mask:
    """A share of the pairs, chosen by their names alone."""
    hashes, (first, second) = name_hashes(genes.genes, seed + 2), key_pairs(known)
    held = np.zeros(len(known), dtype=bool)
    order = np.argsort(mix(hashes[first] + hashes[second]))
    held[order[: int(np.ceil(HELD_SHARE * len(known)))]] = True
    return held


def fair_test(
    scores: PairScores, reference: Network, regulators: bool, seed: int
) -> tuple[PairScores, Universe, bool]:
    """Scores that have not seen the answers, their universe, and whether edges were held out."""
    universe = Universe.of(scores.node_data, scores.region, reference, regulators=regulators)
    if scores.origin is None or scores.annotations is None:
        return scores, universe, False
    if not repeats_reference(scores.annotations, universe):
        return scores, universe, False
    whole, rescore = scores.origin
    place = whole.genes.get_indexer(scores.nodes)
    held = universe.known[held_edges(scores.annotations, universe.known, seed)]
    held = np.sort(pair_keys(*(place[end] for end in key_pairs(held))))
    blind = rescore(whole.without(among(linked_pairs(whole), held)))
    universe = Universe.of(blind.node_data, blind.region, reference, regulators=regulators)
    place = whole.genes.get_indexer(blind.nodes)
    seen = universe.known[~among(pair_keys(*(place[end] for end in key_pairs(universe.known))), held)]
    universe = universe.without(seen)
    if not len(universe.positives):
        raise InputError("The network is its own reference, and too small to hold edges out of.")
    return replace(blind, threads=scores.threads), universe, True
