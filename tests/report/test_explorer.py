"""The map and its panel, in a browser."""

import made
import pandas as pd
import pytest
from playwright.sync_api import expect

import genenet as gn

pytestmark = pytest.mark.slow

HOSTILE = "</script><img src=x onerror=alert(1)>"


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
