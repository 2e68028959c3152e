import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from genenet.engine import partner_search
from genenet.engine.keepers import BestPerNode
from genenet.engine.pair_scores import PairScores, Region
from genenet.engine.root_sum_source import RootSumSource
from genenet.engine.threshold import LEAST_SCORE, threshold

GENES = 3000  # enough for several rounds of reading


def made_scores(seed, term_shares=None):
    """Terms of all sizes in four parts, with identical genes, and a gene without terms."""
    random = np.random.default_rng(seed)
    if term_shares is None:
        term_shares = np.geomspace(0.001, 0.4, 200)
    carried = random.random((GENES, len(term_shares))) < term_shares * 2 * random.random((GENES, 1))
    carried[:40] = carried[0]
    carried[40:80] = carried[80:120]
    carried[-1] = False
    matrix = sparse.csr_array(carried.astype(np.int8))
    weights = random.random(len(term_shares)) / np.sqrt(term_shares * GENES)
    parts = random.integers(4, size=len(weights), dtype=np.int32)
    source = RootSumSource(matrix, weights, parts, (1 + matrix @ weights) ** (-1 / 16))
    genes = pd.DataFrame(index=[f"G{gene}" for gene in range(GENES)])
    return PairScores(genes, source, Region.among(np.arange(GENES)), "made")


@pytest.fixture
def always_search(monkeypatch):
    monkeypatch.setattr(partner_search, "FEWEST_GENES", 0)
    monkeypatch.setattr(partner_search, "STEPS_PER_SCANNED_PAIR", np.inf)
    monkeypatch.setattr(partner_search, "GENES_PER_TASK", 500)


def edges(network):
    return list(zip(network.source, network.target, network.weight, strict=True))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("around", [False, True])
@pytest.mark.parametrize(
    "cut",
    [
        {"top_k": 1},
        {"top_k": 10},
        {"top_k": 100},
        {"top_k": 5, "mutual": True},
        {"top_k": 5, "cutoff": 0.8},
    ],
)
def test_the_search_finds_the_edges_of_a_scan_to_the_last_bit(request, seed, around, cut):
    scores = made_scores(seed)
    if around:
        scores = scores.select(scores.nodes[::7], around=True)
    scanned = edges(threshold(scores, **cut))
    request.getfixturevalue("always_search")
    request.getfixturevalue("monkeypatch").delattr("genenet.engine.overlap.sieve")  # no scan

    assert scanned
    assert edges(threshold(scores, **cut, threads=2)) == scanned


def test_two_different_sets_pick_only_from_each_other(always_search):
    scores = made_scores(0)
    sides = Region(np.arange(100), np.arange(100, GENES), among_queries=False)
    network = threshold(PairScores(scores.node_data, scores.source, sides, "made"), top_k=3)

    assert len(network) > 0
    assert ((network.source < 100) != (network.target < 100)).all()


def test_the_search_is_chosen_only_where_it_spares_work(monkeypatch):
    monkeypatch.setattr(partner_search, "FEWEST_GENES", 0)

    def pays(term_shares, k):
        source = made_scores(0, term_shares).source
        source.prepare(1)
        keeper = BestPerNode(np.arange(GENES, dtype=np.uint64), LEAST_SCORE, k, GENES, False)
        return partner_search.search_pays(source, keeper)

    one_large_term = np.append(np.full(1000, 0.005), 10)
    assert pays(one_large_term, k=1)
    assert not pays(one_large_term, k=1000)
    assert not pays(np.full(50, 0.3), k=1)
