import networkx as nx
import numpy as np
import pandas as pd
import pytest

import genenet as gn


def ontology_of(count, links):
    terms = pd.DataFrame({"id": [f"T:{term:05}" for term in range(count)]})
    ids = terms["id"].to_numpy()[np.array(links)]
    return gn.Ontology.from_pandas(terms, pd.DataFrame(ids, columns=["child", "parent"]))


@pytest.mark.parametrize("seed", range(5))
def test_walks_agree_with_networkx(seed):
    generator = np.random.default_rng(seed)
    shuffled = generator.permutation(60)
    pairs = generator.integers(60, size=(40 * (seed + 1), 2))
    links = [(shuffled[max(pair)], shuffled[min(pair)]) for pair in pairs if pair[0] != pair[1]]
    ontology = ontology_of(60, links)
    upward = nx.DiGraph(links)
    upward.add_nodes_from(range(60))

    asked = generator.integers(60, size=30)
    above = ontology.ancestors(asked)
    for row, term in enumerate(asked):
        assert above[[row]].indices.tolist() == sorted({term, *nx.descendants(upward, term)})
        below = np.flatnonzero(ontology.below([ontology.terms[term]]))
        assert set(below) == {term, *nx.ancestors(upward, term)}
    for depth, level in enumerate(nx.topological_generations(upward.reverse())):
        assert (ontology.depths[level] == depth).all()
    assert ontology.ancestors([]).shape == (0, 60)


def test_a_long_chain():
    ontology = ontology_of(3000, [(term + 1, term) for term in range(2999)])
    assert ontology.depths.tolist() == list(range(3000))
    assert ontology.ancestors([2999, 0, 1500]).sum(axis=1).tolist() == [3000, 1, 1501]


def test_a_cycle_is_named_without_the_terms_round_it():
    with pytest.raises(gn.InputError, match=r"links: (T:0000[12]( -> )?){3}\."):
        ontology_of(5, [(1, 0), (1, 2), (2, 1), (3, 2), (4, 3)])
