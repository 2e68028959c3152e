"""The map and its panel, in a browser."""

import made
import pandas as pd
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

import genenet as gn

pytestmark = pytest.mark.slow

HOSTILE = "</script><img src=x onerror=alert(1)>"


def click_map(page, expression):
    """Click where the map has drawn something."""
    page.wait_for_timeout(100)
    x, y = of_map(page, expression)
    page.click("#map", position={"x": x, "y": y})


def of_map(page, expression):
    """An expression in the map's `scene` and `camera`, and the page's `data`."""
    return page.evaluate(
        "(() => { const { map: { scene, camera }, data } = geneExplorer; "
        f"return {expression} }})()"
    )


def view(page):
    return of_map(page, "[camera.x, camera.y, camera.scale]")


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path()


def clipboard(page):
    page.context.grant_permissions(["clipboard-read"])
    return page.evaluate("navigator.clipboard.readText()")


def panel_button(page, name):
    return page.locator("#panel").get_by_role("button", name=name, exact=True).first


@pytest.fixture(scope="module")
def planted():
    return gn.build(made.planted()[0])


@pytest.fixture(scope="module")
def genome(human):
    return gn.build(human[0], reference=human[1])


def search(page, text):
    """Click into the search box, and type over what it holds."""
    page.click("#search")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(text)
    expect(page.locator("#search")).to_have_value(text)


def test_keys_alone_reach_a_gene_and_focus_survives(show, planted):
    page = show(planted)
    heading = page.locator("#panel h3")
    search(page, "g012")
    expect(heading).to_have_text("G012")
    page.keyboard.press("Backspace")
    expect(page.locator("#panel .genes").first.locator("a")).to_have_count(10)
    for _ in ("Copy", "Download", "G010"):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(heading).to_have_text("G010")
    expect(page.locator("#panel")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator("#panel a").first).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#search")).to_be_focused()


def test_the_map_zooms_and_drags_by_mouse_and_keys(show, planted):
    page = show(planted)
    x, y, scale = view(page)
    page.click("#zoom-in")
    assert view(page)[2] > scale
    page.click("#zoom-out")
    assert view(page) == pytest.approx([x, y, scale])
    page.drag_and_drop(
        "#map", "#map", source_position={"x": 200, "y": 200}, target_position={"x": 300, "y": 200}
    )
    assert view(page) == pytest.approx([x - 100 / scale, y, scale])
    page.click("#home")
    assert view(page) == [x, y, scale]
    page.focus("#map")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("+")
    assert view(page)[1] > y
    assert view(page)[2] > scale
    page.keyboard.press("Home")
    assert view(page) == [x, y, scale]


def test_back_reload_and_links_keep_the_place(show, planted):
    page = show(planted)
    heading = page.locator("#panel h3").first
    search(page, "g012")
    page.locator("#panel [data-kind=edge]").first.click()
    expect(page.locator("#panel")).to_contain_text("They share")
    edge = heading.inner_text()
    page.reload()
    expect(heading).to_have_text(edge)
    expect(page.locator("#map")).to_be_in_viewport()
    page.locator("#panel [data-kind=community]").click()
    expect(page.locator("#panel")).to_contain_text("Community ")
    page.go_back()
    expect(heading).to_have_text(edge)
    page.go_back()
    expect(heading).to_have_text("G012")
    expect(page.locator("#search")).to_have_value("g012")
    page.go_back()  # the four keys were one step
    expect(page.locator("#search")).to_have_value("")
    expect(page.locator("#panel th").first).to_contain_text("community")
    page.goto(page.url + "#gene=nobody")
    expect(page.locator("#panel")).to_contain_text("Nothing matches")
    page.goto(page.url.replace("nobody", "g013"))
    expect(heading).to_have_text("G013")


def test_a_list_can_be_copied_downloaded_and_dragged_over(show, planted):
    page = show(planted)
    page.goto(page.url + "#community=1")
    table = planted.communities.to_pandas()
    genes = table["gene"][table["community"] == 1].tolist()
    of_genes = page.locator("#panel .actions:has(+ div > .genes)")
    of_genes.get_by_text("Copy").click()
    expect(of_genes).to_contain_text(f"Copied {len(genes)}")
    assert clipboard(page).split() == genes
    assert downloaded(page, of_genes.get_by_text("Download")).read_text().split() == genes

    links = page.locator("#panel .genes a")
    links.last.scroll_into_view_if_needed()
    first, last = links.first.bounding_box(), links.last.bounding_box()
    page.mouse.move(first["x"] + 1, first["y"] + 5)
    page.mouse.down()
    page.mouse.move(last["x"] + last["width"] + 2, last["y"] + 5, steps=5)
    page.mouse.up()
    page.keyboard.press("ControlOrMeta+c")
    assert clipboard(page).split() == genes


def test_a_pasted_list_names_what_is_missing(show, planted):
    page = show(planted)
    search(page, "g001, G002 g299;nobody")
    expect(page.locator("#panel .genes a")).to_have_text(["G001", "G002", "G299"])
    expect(page.locator("#panel")).to_contain_text("Not found, or ambiguous: nobody")
    assert of_map(page, "scene.points.size") == 3
    page.get_by_text("Show them on the whole map").click()
    page.wait_for_function("geneExplorer.map.scene.hits?.length === 3")


def test_searching_the_human_genome(show, genome, human):
    page = show(genome)
    heading = page.locator("#panel h3").first
    for text, name in {
        "UniProtKB:P38398-2": "BRCA1",
        "rnf-53": "BRCA1",
        "GO:0006281": "DNA repair",
    }.items():
        search(page, text)
        expect(heading).to_have_text(name)
    search(page, "PD1")  # a synonym of two genes
    expect(page.locator("#panel .genes a").first).to_have_text("PDCD1")
    search(page, "dna repair")
    panel_button(page, "Copy").click()
    matrix = human[0].matrix[:, [human[0].terms.get_loc("GO:0006281")]]
    assert clipboard(page).split() == human[0].genes[matrix.nonzero()[0]].tolist()
    expect(page.locator("#panel .genes")).to_contain_text("BRCA1")
    assert of_map(page, "scene.hits.length") == matrix.nnz

    search(page, "glycolysis")
    expect(page.locator("#panel [data-kind=term]").first).to_have_text("glycolytic process")
    expect(page.locator("#panel")).to_contain_text("PKM")
    search(page, "ZNF")
    expect(page.locator("#panel")).to_contain_text("genes by name")
    search(page, "protein")
    genes = page.locator("#panel .genes").first.locator("a")
    expect(genes).to_have_count(600)
    page.locator("#panel").get_by_text("Show all").first.click()
    assert genes.count() > 5000


def test_the_human_map(show, genome, tmp_path):
    page = show(genome)
    panel = page.locator("#panel")
    assert (tmp_path / "build" / "report.html").stat().st_size < 10_000_000
    click_map(page, "scene.centreOf(data.groups.community[2])")
    expect(panel).to_contain_text("Community 3")
    assert of_map(page, "scene.labeller.written.length") > 25
    page.locator("#panel [data-kind=module]").first.click()
    expect(panel).to_contain_text("Module ")

    search(page, "brca1")
    degree = genome.network.degree["BRCA1"]
    shown = "[...scene.points.values()].filter((point) => camera.shows(point, -30)).length"
    assert of_map(page, shown) == degree + 1
    neighbours = pd.read_csv(downloaded(page, panel_button(page, "Download")), sep="\t")
    assert len(neighbours) == degree
    click_map(page, "scene.points.get(data.genes.indexOf('BARD1'))")
    expect(page.locator("#panel h3")).to_have_text("BARD1")

    search(page, "mcm2")
    page.locator("#panel tr", has_text="MCM7").locator("[data-kind=edge]").click()
    expect(panel).to_contain_text("MCM complex")
    expect(panel).to_contain_text("The reference has this pair")


def test_an_edge_that_the_reference_cannot_check_says_so(show):
    rows = [(gene, "shared") for gene in "abc"] + [(gene, gene + "'s own") for gene in "abcdefgh"]
    reference = made.network([("a", "d"), ("b", "e")])
    page = show(gn.build(made.annotations(rows), reference=reference, scorer="count"))
    search(page, "a")
    expect(page.locator("#panel tr", has_text="unknown")).to_contain_text("c")
    page.goto(page.url.split("#")[0] + "#edge=a&to=c")
    expect(page.locator("#panel")).to_contain_text("cannot be checked: the reference lacks c")
    page.goto(page.url.split("#")[0] + "#edge=a&to=b")
    expect(page.locator("#panel")).to_contain_text("has both genes, but does not have this pair")


def test_listed_genes_are_marked(show):
    page = show(gn.build(made.planted()[0], genes=["G001"], around=True))
    page.locator("#panel [data-kind=community]").first.click()
    expect(page.locator("#panel .genes a.listed")).to_have_text(["G001"])
    expect(page.locator("#legend")).to_contain_text("on your list")
    page.locator("#panel .genes a").last.click()
    expect(page.locator("#panel")).to_contain_text("Added as a partner")


def test_large_terms_go_without_a_list_where_the_page_would_be_too_big(show, monkeypatch):
    monkeypatch.setattr("genenet.report.explorer_terms.MOST_LISTED_GENES", 5)
    rows = [(gene, "common") for gene in "abcdef"] + [("a", "rare"), ("b", "rare")]
    page = show(gn.build(made.annotations(rows), scorer="count"))
    search(page, "rare")
    expect(page.locator("#panel .genes a")).to_have_text(["a", "b"])
    search(page, "common")
    expect(page.locator("#panel")).to_contain_text("6 genes, too many for this page to list")


def test_the_view_is_saved_with_its_legend(show, planted):
    page = show(planted)
    picture = imread(downloaded(page, page.locator("#save-map")), format="png")
    width, height = of_map(page, "[camera.width, camera.height]")
    assert picture.shape[1] == 3 * width
    assert picture[: 3 * height, :, :3].std() > 0.01
    assert picture[3 * height :, :, :3].min() < 0.3  # the legend's letters


def test_narrowing_the_window_and_printing_keep_the_whole_map(show, planted):
    page = show(planted)
    all_in_view = "scene.points.every((point) => camera.shows(point))"
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("geneExplorer.map.camera.width < 390")
    assert of_map(page, all_in_view)
    page.emulate_media(media="print")
    expect(page.locator("#search")).to_be_hidden()
    expect(page.locator("#panel table")).to_be_visible()
    expect(page.locator("#stage")).to_have_css("break-inside", "avoid")
    expect(page.locator("#map")).to_have_css("object-fit", "contain")


def test_one_finger_scrolls_the_page_and_two_zoom_the_map(browser, planted, tmp_path):
    planted.write(tmp_path)
    phone = browser.new_context(viewport={"width": 390, "height": 800}, has_touch=True)
    page = phone.new_page()
    page.goto((tmp_path / "report.html").as_uri() + "#view=all")
    page.wait_for_selector("body[data-ready]")
    session = phone.new_cdp_session(page)
    box = page.locator("#map").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def touch(fingers_at):
        for step in range(11):
            points = [{"x": x + dx, "y": y + dy} for dx, dy in fingers_at(step)]
            kind = "touchMove" if step else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    before = view(page)
    touch(lambda step: [(-40 - 4 * step, 0), (40 + 4 * step, 0)])
    zoomed = view(page)
    assert zoomed[2] == pytest.approx(2 * before[2], rel=0.02)
    assert zoomed[:2] == pytest.approx(before[:2], abs=2 / before[2])
    scrolled = page.evaluate("scrollY")
    touch(lambda step: [(0, -12 * step)])
    page.wait_for_function(f"scrollY > {scrolled} + 50")
    assert view(page) == zoomed
    phone.close()


def test_hostile_names_stay_text(show):
    rows = [(HOSTILE, HOSTILE), ("b", HOSTILE), ("c", "$x^{$"), ("d", "$x^{$"), ("e", "alone")]
    reference = made.network([(HOSTILE, "b"), ("c", "e"), (HOSTILE + "2", "b")])
    scorer = gn.CountScorer(HOSTILE + "$^{$", lambda d, m, n, total: d)
    page = show(gn.build(made.annotations(rows), reference=reference, scorer=scorer))
    click_map(page, "[0, 1].map((axis) => (scene.points[0][axis] + scene.points[1][axis]) / 2)")
    expect(page.locator("#panel h3")).to_have_text(f"{HOSTILE} \u2013 b")
    expect(page.locator("#panel td").first).to_have_text(HOSTILE)
    page.click("#home")
    expect(page.locator("#panel h3")).to_have_count(0)
    click_map(page, "scene.points[2]")
    expect(page.locator("#panel h3")).to_have_text("c")
    search(page, "<img")
    expect(page.locator("#panel .genes").first).to_have_text(HOSTILE)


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
    expect(page.locator("#legend div")).to_contain_text(["logFC", "-3", "0", "3"])
    expect(page.locator("#legend")).to_contain_text("no value")
    click_map(page, "scene.points[data.genes.indexOf('REP2')]")
    expect(page.locator("#panel")).to_contain_text("logFC: 3")
    expect(page.locator("#panel h3 .dot")).to_have_css("background-color", "rgb(178, 24, 43)")

    page = show(gn.build(annotations, node_data=table, colour_by="kind"))
    expect(page.locator("#legend")).to_contain_text(HOSTILE)
    expect(show(gn.build(annotations)).locator("#legend")).to_contain_text("by its community")


def test_a_theme_shows_its_sets_and_their_genes(show):
    genes, sets = made.redundant_sets()
    page = show(gn.theme_run(gn.enrich([*genes[0:24], *genes[200:224]], sets)))
    page.locator("#panel [data-kind=community]", has_text="block 200").click()
    expect(page.locator("#panel")).to_contain_text("block 200 and more 1")
    expect(page.locator("#panel")).to_contain_text("genes behind it")
    expect(page.locator("#panel")).to_contain_text("g223")
    expect(page.locator("#panel")).not_to_contain_text("g001")


def test_a_pasted_name_that_fits_two_genes_is_not_guessed(show):
    rows = [(gene, "shared") for gene in ("dl", "Dl", "a", "b")]
    page = show(gn.build(made.annotations(rows), scorer="count"))
    search(page, "a b Dl DL")
    expect(page.locator("#panel .genes a")).to_have_text(["a", "b", "Dl"])
    expect(page.locator("#panel")).to_contain_text("ambiguous: DL")
