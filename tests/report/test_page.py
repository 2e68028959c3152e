"""The report, in headless Chromium. Use real keys and clicks: `fill` sends no key events."""

import os
import shutil
from itertools import combinations

import made
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

import genenet as gn

pytestmark = pytest.mark.slow

HOSTILE = "</script><img src=x onerror=alert(1)>"
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture(scope="module")
def browser():
    program = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    )
    if not program and not os.environ.get("CI"):
        pytest.skip("install Chromium, or name it in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Open a result's report. Any error, dialog or request fails the test."""
    page, trouble = browser.new_page(viewport={"width": 1250, "height": 900}), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on(
        "request",
        lambda asked: (
            asked.url.startswith(("data:", "blob:"))
            or asked.is_navigation_request()
            or trouble.append(asked.url)
        ),
    )

    def show(result):
        result.write(tmp_path / result.kind)
        page.goto((tmp_path / result.kind / "report.html").as_uri())
        page.wait_for_selector("body[data-ready]" if page.locator("#data").count() else "h1")
        return page

    yield show
    assert page.locator("img").count() == 0
    page.close()
    assert not trouble


def click_map(page, expression):
    """Click where the map has drawn something."""
    page.wait_for_timeout(100)
    x, y = page.evaluate(f"(() => {{ const m = geneMap, d = m.data; return {expression} }})()")
    page.click("#map", position={"x": x, "y": y})


def search(page, text):
    """Click into the search box, and type over what it holds."""
    page.click("#search")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(text)
    expect(page.locator("#search")).to_have_value(text)


def downloaded_lists(page):
    with page.expect_download() as download:
        page.get_by_text("Download lists.tsv").click()
    return pd.read_csv(download.value.path(), sep="\t")


def test_the_search_box_takes_keys_and_tab_leaves_it(show):
    page = show(gn.build(made.planted()[0]))
    box, heading = page.locator("#search"), page.locator("#panel h3")
    search(page, "g012")
    expect(heading).to_have_text("G012")
    page.keyboard.press("Backspace")
    expect(page.locator("#panel .genes button")).to_have_count(10)
    page.keyboard.press("Tab")
    expect(box).not_to_be_focused()
    expect(page.locator("#panel button").first).to_be_focused()
    page.keyboard.press("Enter")
    expect(heading).to_have_text("G010")
    page.click("#search")
    page.keyboard.press("Enter")  # searches again for what the box holds
    expect(page.locator("#panel .genes button")).to_have_count(10)
    page.keyboard.press("Shift+Tab")
    expect(page.locator("#home")).to_be_focused()


def test_the_map_zooms_and_drags(show):
    page = show(gn.build(made.planted()[0]))
    whole = page.evaluate("geneMap.view")
    page.click("#zoom-in")
    assert page.evaluate("geneMap.view.scale") > whole["scale"]
    page.click("#zoom-out")
    assert page.evaluate("geneMap.view.scale") == pytest.approx(whole["scale"])
    page.drag_and_drop(
        "#map", "#map", source_position={"x": 200, "y": 200}, target_position={"x": 300, "y": 200}
    )
    assert page.evaluate("geneMap.view.x") == pytest.approx(whole["x"] - 100 / whole["scale"])
    page.click("#home")
    assert page.evaluate("geneMap.view") == whole


def test_the_human_report(show, human, tmp_path):
    page = show(gn.build(human[0], reference=human[1]))
    assert (tmp_path / "build" / "report.html").stat().st_size < 10_000_000
    expect(page.locator("main")).to_contain_text("scored with accretion")
    click_map(page, "m.screen(d.groups.community[2].x, d.groups.community[2].y)")
    expect(page.locator("#panel")).to_contain_text("Community 3")
    page.locator("#panel [data-kind=module]").first.click()
    expect(page.locator("#panel")).to_contain_text("Module ")
    search(page, "mcm2")
    page.locator("#panel tr", has_text="MCM7").locator("[data-kind=edge]").click()
    expect(page.locator("#panel")).to_contain_text("MCM complex")
    expect(page.locator("#panel")).to_contain_text("The reference has this pair")


def test_hostile_names_stay_text(show):
    rows = [(HOSTILE, HOSTILE), ("b", HOSTILE), ("c", "$x^{$"), ("d", "$x^{$"), ("e", "alone")]
    reference = made.network([(HOSTILE, "b"), ("c", "e"), (HOSTILE + "2", "b")])
    scorer = gn.CountScorer(HOSTILE + "$^{$", lambda d, m, n, total: d)
    page = show(gn.build(made.annotations(rows), reference=reference, scorer=scorer))
    click_map(page, "[(m.xs[0] + m.xs[1]) / 2, (m.ys[0] + m.ys[1]) / 2]")
    expect(page.locator("#panel h3")).to_have_text(f"{HOSTILE} \u2013 b")
    expect(page.locator("#panel td").first).to_have_text(HOSTILE)
    click_map(page, "[m.xs[2], m.ys[2]]")
    expect(page.locator("#panel h3")).to_have_text("c")
    search(page, "<img")
    expect(page.locator("#panel .genes")).to_have_text(HOSTILE)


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


@pytest.mark.parametrize("level", ["community", "module"])
def test_stability_is_in_the_panels(show, level):
    network = gn.threshold(gn.project(made.planted()[0]))
    result = gn.cluster_run(network, stability_runs=3, level=level)
    page = show(result)
    expect(page.locator("main")).to_contain_text("over 3 seeds")
    gene = result.tables["gene_stability.tsv"].dropna().sort_values("stability").iloc[0]
    page.locator("#search").press_sequentially(gene["gene"])
    note = page.locator("#panel .stability")
    expect(note).to_contain_text(f"Stability {gene['stability']:.2f}")
    page.locator(f"#panel [data-kind={level}]").first.click()
    groups = result.tables["stability.tsv"].set_index(level)
    expect(note).to_contain_text(f"Stability {groups['stability'][gene[level]]:.2f}")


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


def test_the_legend_explains_the_colours(show):
    annotations = gn.toy_data().annotations
    table = pd.DataFrame({"logFC": [-1.0, 3.0], "kind": [HOSTILE, "b"]}, ["REP1", "REP2"])
    page = show(gn.build(annotations, node_data=table, colour_by="logFC"))
    expect(page.locator("#legend .ticks span")).to_have_text(["-3", "0", "3"])
    expect(page.locator("#legend")).to_contain_text("no value")
    click_map(page, "[m.xs[d.genes.indexOf('REP2')], m.ys[d.genes.indexOf('REP2')]]")
    expect(page.locator("#panel")).to_contain_text("logFC: 3")
    expect(page.locator("#panel h3 .dot")).to_have_css("background-color", "rgb(178, 24, 43)")

    page = show(gn.build(annotations, node_data=table, colour_by="kind"))
    expect(page.locator("#legend")).to_contain_text(HOSTILE)
    expect(show(gn.build(annotations)).locator("#legend")).to_be_hidden()


def test_a_theme_shows_its_sets_and_their_genes(show):
    genes, sets = made.redundant_sets()
    page = show(gn.theme_run(gn.enrich([*genes[0:24], *genes[200:224]], sets)))
    page.locator("#panel [data-kind=community]", has_text="block 200").click()
    expect(page.locator("#panel")).to_contain_text("block 200 and more 1")
    expect(page.locator("#panel")).to_contain_text("genes behind it")
    expect(page.locator("#panel")).to_contain_text("g223")
    expect(page.locator("#panel")).not_to_contain_text("g001")
