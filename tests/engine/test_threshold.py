import multiprocessing
import sys
from concurrent.futures import ThreadPoolExecutor

import made
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import sparse

import genenet as gn
from genenet._utils.arrays import mix, name_hashes
from genenet.engine import threshold
from genenet.engine.pair_scores import Region
from genenet.engine.tally import Tally


def expected_edges(scores, top_k=None, mutual=False, top_edges=None, cutoff=None, listed=None):
    matrix, hashes = scores.block().to_numpy(), name_hashes(scores.nodes)
    ties, size = mix(hashes[:, None] + hashes), len(matrix)
    keep = (matrix > 0) & (matrix >= (cutoff or 0))
    wanted = np.ones(size, dtype=bool) if listed is None else scores.nodes.isin(listed)
    if top_k:
        picks = np.zeros_like(keep)
        for row in range(size):
            picks[row, np.lexsort((ties[row], matrix[row]))[::-1][:top_k]] = mutual or wanted[row]
        keep &= picks & picks.T if mutual else picks | picks.T
    keep &= wanted[:, None] | wanted
    if listed is not None and not top_edges:
        shown = set(scores.nodes[wanted | keep.any(axis=0)])
        whole = expected_edges(scores, top_k, mutual, top_edges, cutoff)
        return {pair: score for pair, score in whole.items() if shown.issuperset(pair)}
    first, second = np.nonzero(np.triu(keep))
    best = np.lexsort((ties[first, second], matrix[first, second]))[::-1][:top_edges]
    return {
        (scores.nodes[a], scores.nodes[b]): matrix[a, b]
        for a, b in zip(first[best], second[best], strict=True)
    }


@given(
    seed=st.integers(0, 100),
    scorer=st.sampled_from(["count", "ochiai", "oscal", "simgic"]),
    density=st.sampled_from([0.05, 0.3, 1]),
    top_k=st.sampled_from([None, 1, 4, 1000]),
    mutual=st.booleans(),
    top_edges=st.sampled_from([None, 1, 37]),
    cutoff=st.sampled_from([0, 0.3, 2]),
    around=st.booleans(),
)
@example(
    seed=0, scorer="ochiai", density=1, top_k=4, mutual=False, top_edges=None, cutoff=0, around=True
)
@example(
    seed=0, scorer="ochiai", density=1, top_k=4, mutual=True, top_edges=None, cutoff=0, around=True
)
@example(
    seed=0,
    scorer="count",
    density=0.3,
    top_k=None,
    mutual=False,
    top_edges=None,
    cutoff=2,
    around=True,
)
@pytest.mark.usefixtures("small_blocks")
def test_cuts_equal_brute_force(seed, scorer, density, top_k, mutual, top_edges, cutoff, around):
    scores = gn.project(made.random_annotations(seed, genes=90, density=density), scorer)
    cut = {
        "top_k": top_k,
        "mutual": mutual and bool(top_k),
        "top_edges": top_edges,
        "cutoff": cutoff,
    }
    listed = list(scores.nodes[::7]) if around else None
    expected = expected_edges(scores, **cut, listed=listed)
    assert (
        made.edges_of(gn.threshold(scores.select(listed, around=True) if around else scores, **cut))
        == expected
    )
    if not around:
        assert made.edges_of(gn.threshold(gn.threshold(scores, cutoff=0), **cut)) == expected


def test_many_large_terms():
    matrix = np.random.default_rng(0).random((40, 700)) < 0.5
    annotations = gn.Annotations.from_scipy(
        matrix, genes=[f"g{at:02}" for at in range(40)], terms=range(700)
    )
    expected = matrix.astype(int) @ matrix.T * ~np.eye(40, dtype=bool)
    assert (gn.project(annotations, "count").block().to_numpy() == expected).all()


def test_identical_genes_make_no_hubs():
    annotations = made.annotations((f"g{at}", term) for at in range(3000) for term in "xy")
    network = gn.threshold(gn.project(annotations, "jaccard"))
    assert 10 <= network.degree.min() <= network.degree.max() < 30


@pytest.mark.slow
def test_vague_edges(human):
    scores = gn.project(human[0])
    whole, network = gn.threshold(scores, keep_vague=True), gn.threshold(scores)
    small = human[0].matrix[:, human[0].term_size_array <= 500]
    specific = small[whole.source].multiply(small[whole.target]).sum(axis=1) > 0
    assert (network.keys == whole.keys[specific]).all()
    assert list(network.account.dropped.values()) == [(~specific).sum()]


def test_a_cut_past_memory_is_refused(monkeypatch):
    monkeypatch.setattr(threshold, "budget", lambda: 20_000)
    scores = gn.project(made.random_annotations(), "count")
    for cut in ({"cutoff": 0}, {"top_k": 50}):
        with pytest.raises(gn.LimitError, match="`top_k=`"):
            gn.threshold(scores, **cut)
    assert len(gn.threshold(scores, top_edges=50)) == 50


def test_sparse_input_past_two_billion_pairs():
    genes = np.arange(100_000)
    matrix = sparse.csr_array((np.ones(len(genes)), (genes, genes // 2)))
    names = [f"g{at:06}" for at in genes]
    scores = gn.project(gn.Annotations.from_scipy(matrix, genes=names, terms=range(50_000)))
    network = gn.threshold(scores)
    found = gn.evaluate(scores, network)
    assert (len(network), found.pairs, found.auroc) == (50_000, 4_999_950_000, 1)
    assert found["degree"].auroc == 0.5


def test_tally():
    random = np.random.default_rng(0)
    scores = np.round(random.lognormal(0, 3, 5000), 1) * random.choice([1, -1], 5000)
    tally = Tally.of(scores[:300])
    tally.add(scores)
    marks = tally.marks[:-1, None]
    np.testing.assert_equal(
        tally.reaching(), ((scores >= marks).sum(axis=1), (scores == marks).sum(axis=1))
    )


def test_regions_are_sampled_evenly():
    region = Region(np.array([4, 0, 2]), np.array([1, 5]))
    first, second = region.sample(9000)
    assert region.holds(first, second, 6).all()
    counts = np.unique(np.sort([first, second], axis=0), axis=1, return_counts=True)[1]
    assert len(counts) == region.pairs == 9
    assert counts.min() > 880


def chain(_):
    annotations, reference = made.planted()
    result = gn.build(annotations, reference=reference, threads=2)
    return (
        made.edges_of(result.network),
        result.communities.module.tolist(),
        result.evaluation.auroc,
    )


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.usefixtures("small_blocks")
def test_threads_and_forked_workers():
    expected = chain(0)
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(chain, range(3))) == [expected] * 3
    with multiprocessing.get_context("fork").Pool(2) as workers:
        assert workers.map_async(chain, range(2)).get(120) == [expected] * 2
