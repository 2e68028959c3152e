"""The page round the explorer, in a browser."""

import re
from dataclasses import replace
from itertools import combinations

import made
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import genenet as gn
from genenet.pair_lists.indices import INDICES
from genenet.report.glossary import INDEX_MEANINGS
from genenet.report.page_table import FIRST_ROWS, MOST_ROWS
from genenet.report.section import Section
from genenet.report.sections.table_section import ResultTable, TableSection

pytestmark = pytest.mark.slow

HOSTILE = "</script><img src=x onerror=alert(1)>"
LAPTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 800}
PAPER = {"width": 718, "height": 1047}  # A4, less margins of 1 cm
SCORERS = "oscal poisson hypergeometric binomial kappa jaccard ochiai dice overlap count".split()
LONG_NAME = "a scorer whose name is so long that it needs more than one line of any legend at all"

# The texts of a drawing that reach beyond its edges.
CUT_OFF = """svg => {
  const frame = svg.getBoundingClientRect();
  return [...svg.querySelectorAll("text")].filter(text => {
    const box = text.getBoundingClientRect();
    return box.left < frame.left - 1 || box.right > frame.right + 1 || box.top < frame.top - 1;
  }).map(text => text.textContent);
}"""


@pytest.fixture(scope="module")
def built():
    annotations, reference = made.planted()
    return gn.build(annotations, reference=reference)


@pytest.fixture(scope="module")
def compared():
    annotations, reference = made.planted()

    def long_named(d, m, n, N):
        return d / np.sqrt(m * n)

    long_named.__name__ = LONG_NAME
    return gn.comparison_run(annotations, reference, [long_named, *SCORERS])


@pytest.fixture(scope="module")
def studied():
    annotations, reference = made.planted()
    methods = ["leiden", "infomap"]
    return gn.cluster_run(reference, methods=methods, sweep=[1, 2], known=annotations)


@pytest.fixture(scope="module")
def ranked_lists():
    lists, chain = made.tied_lists()
    return gn.lists_run(lists, interactions=chain, indices=[1, 2])


@pytest.fixture
def show_table(show, ranked_lists):
    """A page with only this table."""

    def show_table(table):
        section = TableSection("Results", [ResultTable("results.tsv", table, "The results")])
        return show(replace(ranked_lists, sections=(section,)))

    return show_table


def download(button):
    with button.page.expect_download() as started:
        button.click()
    return started.value


def downloaded_table(page, button):
    return pd.read_csv(download(page.get_by_role("button", name=button)).path(), sep="\t")


def downloaded_lists(page):
    return downloaded_table(page, "Download lists.tsv")


def pasted(page):
    page.evaluate("document.body.append(document.createElement('textarea'))")
    page.locator("textarea").last.press("ControlOrMeta+V")
    return page.locator("textarea").last.input_value()


def first_column(scope):
    return scope.locator("tbody tr:visible td:first-child").all_inner_texts()


def explained(scope):
    return set(scope.locator("dfn:visible").all_inner_texts())


def test_compare_cluster_and_no_edges(show, compared, studied):
    annotations, reference = made.planted()
    expect(show(compared).locator("main")).to_contain_text("expansion ratio R")
    expect(show(studied).locator("main")).to_contain_text("Methods compared")
    expect(
        show(gn.build(annotations, reference=reference, cutoff=1e9)).locator("#panel")
    ).to_contain_text("Genes that stand alone: 300")


def test_the_answer_and_the_map_come_first_and_the_accounts_late(show, built):
    class Detailed(Section):
        def details(self):
            return ["It was made by hand."]

    page = show(replace(built, sections=(Detailed(), *built.sections)))
    page.set_viewport_size(LAPTOP)
    assert page.locator("main h2").all_inner_texts() == [
        "In short",
        "Explore",
        "How far to trust it",
        "How it was built",
        "Accuracy against the reference",
        "Distributions",
        "What was read, dropped and left unmatched",
        "Methods",
    ]
    map_top = page.locator("#map").bounding_box()["y"]
    assert page.locator(".tiles").bounding_box()["y"] < map_top < LAPTOP["height"] - 100
    assert page.get_by_text("It was made by hand.").bounding_box()["y"] > map_top


def test_each_link_leads_to_its_section(show, built):
    page = show(built)
    links = page.locator("#sections a")
    assert links.all_inner_texts() == page.locator("main h2").all_inner_texts()[1:]
    for link in links.all():
        link.press("Enter")
        expect(page.get_by_role("heading", name=link.inner_text(), exact=True)).to_be_in_viewport()


def test_terms_are_explained_where_they_appear(show, built, compared, studied):
    page = show(built)
    assert "PPV" in explained(page.locator("#answer"))
    assert {"PPV", "Recall", "F"} <= explained(page.locator(".figures.large + .meanings"))
    assert not {"Steadiness", "ARI", "FDR"} & explained(page)

    metrics = show(compared).locator(".page-table", has_text="auroc")
    baselines = {"Degree baseline", "Reference-degree baseline"}
    assert {"Average precision", "AUROC", "Steadiness", *baselines} <= explained(metrics)

    tables = show(studied).locator(".page-table")
    assert {"Modularity", "Stability", "F"} <= explained(tables.first)
    assert explained(tables.filter(has_text="Agreement between")) == {"ARI", "NMI"}

    annotations, _ = made.planted()
    themes = gn.theme_run(gn.enrich(annotations.genes[:30], annotations))
    assert "FDR" in explained(show(themes).locator(".page-table"))


def test_every_figure_is_saved_and_opens_on_its_own(show, built, ranked_lists, browser, tmp_path):
    viewer = browser.new_page()
    saved_texts = []
    for result in (built, ranked_lists):
        for figure in show(result).locator("figure[data-file]").all():
            svg = download(figure.get_by_role("button", name="SVG"))
            svg.save_as(path := tmp_path / svg.suggested_filename)
            viewer.goto(path.as_uri())
            texts = viewer.locator("text").all_text_contents()
            assert texts == figure.locator("text").all_text_contents()
            assert viewer.locator("svg").evaluate(CUT_OFF) == []
            saved_texts += texts

            png = Image.open(download(figure.get_by_role("button", name="PNG")).path())
            assert png.width > 900
            assert png.getpixel((2, 2)) == (255, 255, 255, 255)
            assert png.convert("L").getextrema()[0] < 50  # there is ink on it
    assert {"this network", "reference-degree", "Ranking score", "near"} <= set(saved_texts)
    viewer.close()


def test_legends_fit_and_name_what_is_left_out(show, compared):
    page = show(compared)
    for drawing in page.locator("figure svg").all():
        assert drawing.evaluate(CUT_OFF) == []
    for caption in ("Precision against", "PPV at equal", "PPV by overlap", "Response to d"):
        texts = page.locator("figure", has_text=caption).first.locator("text")
        words = " ".join(texts.all_text_contents())
        assert [name for name in [LONG_NAME, *SCORERS] if name not in words] == []
    figure = page.locator("figure", has_text="Precision against")
    words = " ".join(figure.locator("text").all_text_contents())
    assert re.search(r"Not drawn.*\(2 of 11 scores\): overlap, count\.", words)


def test_tables_sort_by_click_and_by_keyboard(show_table):
    table = {
        "gene": ["G10", "G9", "g2", "G1"],
        "p": [1.0002e-8, np.nan, 1200.0, 1.0001e-8],
        "f1": ["10.5 (9-11)", "9.5 (9-11)", "", "-2 (-3-0)"],
    }
    page = show_table(pd.DataFrame(table))
    gene, p, f1 = page.locator("th").all()
    p.click()
    assert first_column(page) == ["G1", "G10", "g2", "G9"]
    expect(p).to_have_attribute("aria-sort", "ascending")
    page.keyboard.press("Enter")
    assert first_column(page) == ["g2", "G10", "G1", "G9"]
    expect(p).to_have_attribute("aria-sort", "descending")
    page.keyboard.press("Enter")
    assert first_column(page) == table["gene"]
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert first_column(page) == ["G1", "G9", "G10", "g2"]
    gene.click()
    assert first_column(page) == ["G1", "g2", "G9", "G10"]
    assert f1.get_attribute("aria-sort") is None


def test_tables_that_scripts_make_sort_too(show, ranked_lists):
    totals = show(ranked_lists).locator("#totals")
    totals.get_by_role("button", name="list").press("Enter")
    assert first_column(totals) == ["far", "near", "one", "other"]
    totals.get_by_role("button", name="index 2").click()
    farthest, *_, nearest = first_column(totals)
    assert (farthest, nearest) == ("far", "near")


def numbered_genes(count):
    return pd.DataFrame({"gene": [f"G{rank}" for rank in range(count)], "rank": range(count)})


def test_a_long_table_sorts_its_hidden_rows_too(show_table):
    page = show_table(numbered_genes(100))
    page.get_by_role("button", name="rank").dblclick()
    assert first_column(page) == [f"G{99 - place}" for place in range(FIRST_ROWS)]
    page.get_by_role("button", name="Show all").click()
    assert len(first_column(page)) == 100


def test_a_table_too_long_for_the_page_says_what_is_sorted(show_table):
    page = show_table(numbered_genes(MOST_ROWS + 1))
    note = page.get_by_text("only the first 1,000 of 1,001 rows")
    expect(note).to_be_visible()
    expect(note).to_contain_text("Sorting, Copy and Download cover only these")


def test_genes_are_copied_and_downloaded_in_full(show_table):
    table = numbered_genes(60).assign(score=1 / 3, note=HOSTILE)
    table.loc[0, "gene"] = "=G0"
    page = show_table(table)
    table.loc[0, "gene"] = "'=G0"  # a spreadsheet must not run it
    page.get_by_role("button", name="Copy genes").click()
    expect(page.get_by_role("status")).to_have_text("Copied 60 genes.")
    assert pasted(page).split("\n") == table["gene"].tolist()
    pd.testing.assert_frame_equal(downloaded_table(page, "Download"), table)
    page.get_by_role("button", name="Copy table").click()
    expect(page.get_by_role("status")).to_have_text("Copied the table.")
    saved = download(page.get_by_role("button", name="Download"))
    assert pasted(page) == saved.path().read_text()


def test_a_wide_table_keeps_its_row_names_when_scrolled(show, studied):
    page = show(studied)
    page.set_viewport_size(PHONE)
    table = page.locator(".page-table", has_text="Methods compared")
    table.locator("td").first.hover()
    page.mouse.wheel(2000, 0)
    expect(table.locator("th").last).to_be_in_viewport(ratio=0.9)
    expect(table.get_by_role("cell", name="infomap")).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_print_keeps_every_column_and_whole_figures(show, show_table, compared, studied):
    wide = pd.DataFrame({f"measure_{place}": [-1.23e-10, 123456.0] for place in range(16)})
    wide["because"] = "x" * 300
    for opener, shown in ((show_table, wide), (show, studied), (show, compared)):
        page = opener(shown)
        page.set_viewport_size(PAPER)
        page.emulate_media(media="print")
        for table in page.locator(".scroll table").all():
            box = table.bounding_box()
            assert box["x"] + box["width"] <= PAPER["width"] + 1
    figures = page.locator("figure").all()
    assert figures
    for figure in figures:
        expect(figure).to_have_css("break-inside", "avoid")
        assert figure.bounding_box()["height"] < PAPER["height"]
    expect(page.locator(".page-tools:visible")).to_have_count(0)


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
    )
    pd.testing.assert_frame_equal(
        downloaded_lists(page),
        expected.to_pandas().drop(columns="pairs"),
        check_dtype=False,
        check_like=True,
    )
    pairs = downloaded_table(page, "Download pairs.tsv")
    pd.testing.assert_frame_equal(pairs, expected.pairs, check_dtype=False)


def test_tied_lists_share_a_rank(show):
    lists, chain = made.tied_lists()
    page = show(gn.lists_run(lists, interactions=chain, indices=[2]))
    table = downloaded_lists(page)
    assert table["list"].tolist() == ["near", "one", "other", "far"]
    assert table["ranking_score"].tolist() == [1, 2, 2, 4]
    page.get_by_label("near").click()
    assert downloaded_lists(page)["ranking_score"].tolist() == [1, 1, 3]


def test_lists_are_on_the_first_screen_and_explain_each_index(show, ranked_lists):
    page = show(ranked_lists)
    page.set_viewport_size(LAPTOP)
    expect(page.locator("#indices")).to_be_in_viewport(ratio=1)
    expect(page.locator("#index_2").get_by_text("1 over the number of steps")).to_be_visible()
    assert INDEX_MEANINGS.keys() == INDICES.keys()


@pytest.mark.parametrize(("boxes", "lacking"), [("#lists", "list"), ("#indices", "index")])
def test_with_nothing_ticked_there_is_a_message_and_no_score(show, ranked_lists, boxes, lacking):
    page = show(ranked_lists)
    for box in page.locator(f"{boxes} input").all():
        box.press("Space")
    expect(page.get_by_role("status")).to_have_text(f"Tick at least one {lacking} to see scores.")
    expect(page.locator("td:visible")).to_have_count(0)
    page.keyboard.press("Space")
    expect(page.locator("#nothing-ticked")).to_be_empty()
    expect(page.locator("#totals")).to_be_visible()
