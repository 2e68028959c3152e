"""The page round the explorer, in a browser."""

from itertools import combinations

import made
import pandas as pd
import pytest
from playwright.sync_api import expect

import genenet as gn

pytestmark = pytest.mark.slow

HOSTILE = "</script><img src=x onerror=alert(1)>"


def downloaded_lists(page):
    with page.expect_download() as download:
        page.get_by_text("Download lists.tsv").click()
    return pd.read_csv(download.value.path(), sep="\t")


def test_compare_cluster_and_no_edges(show):
    annotations, reference = made.planted()
    expect(show(gn.comparison_run(annotations, reference)).locator("main")).to_contain_text(
        "expansion ratio R"
    )
    studied = gn.cluster_run(reference, methods=["leiden", "infomap"], sweep=[1, 2])
    expect(show(studied).locator("main")).to_contain_text("Methods compared")
    expect(
        show(gn.build(annotations, reference=reference, cutoff=1e9)).locator("#panel")
    ).to_contain_text("Genes that stand alone: 300")


def test_lists_recompute_and_download(show, tmp_path):
    annotations, interactions = made.planted()
    genes = annotations.genes
    lists = {
        "=near": made.network(combinations(genes[:6], 2)),
        HOSTILE: made.network(combinations(genes[12:19], 2)),
    }
    lists["far"] = made.network(combinations(genes[::50], 2))
    page = show(gn.lists_run(lists, interactions=interactions, annotations=annotations))
    page.get_by_label("=near").click()
    page.get_by_label("3. Functional").click()
    expected = gn.rank_lists(
        {name: lists[name] for name in (HOSTILE, "far")}, interactions=interactions
    ).to_pandas()
    pd.testing.assert_frame_equal(
        downloaded_lists(page),
        expected.drop(columns="pairs"),
        check_dtype=False,
        check_like=True,
    )


def test_tied_lists_share_a_rank(show):
    lists, chain = made.tied_lists()
    page = show(gn.lists_run(lists, interactions=chain, indices=[2]))
    table = downloaded_lists(page)
    assert table["list"].tolist() == ["near", "one", "other", "far"]
    assert table["ranking_score"].tolist() == [1, 2, 2, 4]
    page.get_by_label("near").click()
    assert downloaded_lists(page)["ranking_score"].tolist() == [1, 1, 3]
