"""Draw the manual's pictures again, from the repository's folder.

    python docs/pictures/draw.py ECOLI_EMAPPER_FILE

It needs the test extra, and Chromium on the path.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
import pandas as pd
from playwright.sync_api import sync_playwright

import genenet as gn

HERE = Path(__file__).parent
EXAMPLES = Path("examples")
DOTS_PER_INCH = 110
CANDIDATES = 25


def save(ax: plt.Axes, name: str) -> None:
    ax.figure.savefig(HERE / name, dpi=DOTS_PER_INCH, bbox_inches="tight")


def axes(width: float, height: float) -> plt.Axes:
    return plt.subplots(figsize=(width, height))[1]


def photograph_report(result: gn.Result) -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        result.write(folder)
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(viewport={"width": 1180, "height": 700})
        page.goto(Path(folder, "report.html").as_uri() + "#search=BRCA1")
        page.wait_for_selector("body[data-ready]")
        page.locator("#explorer").screenshot(path=HERE / "report.png")


def draw_candidates(annotations: gn.Annotations) -> None:
    seeds = list(gn.read_genes(EXAMPLES / "fanconi_genes.txt").index)
    found = list(gn.rank_genes(annotations, seeds, top=CANDIDATES).table["gene"])
    roles = pd.DataFrame(
        {"role": ["seed"] * len(seeds) + ["candidate"] * len(found)}, seeds + found
    )
    gn.plot.save(
        gn.plot.network(gn.build(annotations, genes=roles), colour_by="role"),
        HERE / "candidates.svg",
    )


def main(ecoli_file: str) -> None:
    ontology = gn.read_ontology(EXAMPLES / "data/go.obo.gz")
    human = gn.read_annotations(EXAMPLES / "data/human.gaf.gz", ontology=ontology)
    reference = gn.read_network(EXAMPLES / "data/interactions.tsv.gz")
    genome = gn.build(human, reference=reference)
    save(gn.plot.community_map(genome.communities, axes(8, 8)), "human.png")
    photograph_report(genome)

    themes = gn.build(human, genes=gn.read_genes(EXAMPLES / "cancer_genes.txt"))
    gn.plot.save(gn.plot.network(themes), HERE / "themes.svg")
    draw_candidates(human)
    save(gn.plot.intervals(gn.compare(human, reference), axes(6, 3)), "scorers.png")

    ecoli = gn.build(
        gn.read_annotations(ecoli_file, ontology=ontology, columns=["Preferred_name", "GOs"])
    )
    save(gn.plot.community_map(ecoli.communities, axes(7, 7)), "ecoli.png")


if __name__ == "__main__":
    main(sys.argv[1])
