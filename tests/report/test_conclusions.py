"""Every page opens with its conclusions, and they follow the numbers, also on null data."""

import json
from dataclasses import replace

import made
import numpy as np
import pandas as pd
import pytest

import genenet as gn
from genenet.learning.source_names import name_from_file
from genenet.report.sections.combination_findings import probabilities_hold
from genenet.workflows.ranking_run import ranking_result

MOST_WORDS = 95
JARGON = ("hubs alone", "PPV", "AUROC", "accretion", "oscal", "z =")
TOY = gn.toy_data()
MY_GENES = [*(f"REP{number}" for number in range(1, 11)), "rep11", "REPP12"]
PROCESSES = made.annotations([(gene, gene[:3]) for gene in TOY.annotations.genes])


def findings(result):
    return " ".join(sentence for section in result.sections for sentence in section.findings())


def trust(result):
    return " ".join(sentence for section in result.sections for sentence in section.trust())


@pytest.fixture(scope="module")
def planted():
    return made.planted()


def noise_on(genes, seed):
    cells = np.random.default_rng(seed).random((len(genes), 120)) < 0.08
    return gn.Annotations.from_scipy(cells, genes=genes, terms=[f"t{at}" for at in range(120)])


def profiles(**options):
    genes = TOY.annotations.genes
    links = made.annotations([(gene, f"on {gene}") for gene in genes])
    corpus = made.annotations([(f"on {gene}", gene[:3]) for gene in genes])
    return gn.profiles_run(links, corpus, **options)


def induced_set():
    values = pd.DataFrame(
        np.random.default_rng(0).normal(size=(200, 16)), columns=TOY.classes.index
    )
    values = values.rename(index="g{}".format)
    values.loc[values.index[:20], TOY.classes == "treated"] += 2
    sets = {"induced": list(values.index[:20]), "other": list(values.index[20:40])}
    return gn.theme_run(gn.gsa(values, sets, classes=TOY.classes))


def build(**options):
    return gn.build(TOY.annotations, **options)


KINDS = {
    "annotated alike, not that they physically interact": lambda: build(reference=TOY.reference),
    "11 of your 12 genes found;": lambda: build(genes=MY_GENES, reference=TOY.reference),
    "two terms annotate many of the same genes": lambda: build(nodes="terms"),
    "share interaction partners": lambda: gn.build(gn.Annotations.from_network(TOY.reference)),
    "rise and fall together": lambda: gn.build(gn.coexpress(TOY.expression, "pearson")),
    "or in opposite ways": lambda: gn.build(gn.coexpress(TOY.expression, "clr")),
    "scores are not probabilities": lambda: gn.build(gn.combine([TOY.annotations, TOY.expression])),
    "not measured: give `stability_runs=": lambda: gn.cluster_run(TOY.reference),
    "mcl always gives the same answer": lambda: gn.cluster_run(TOY.reference, methods="mcl"),
    "Of 2 settings, the most stable": lambda: gn.cluster_run(TOY.reference, sweep=[0.5, 1]),
    "It clearly beats merely counting": lambda: gn.comparison_run(
        TOY.annotations, TOY.reference, ["jaccard", "resnik"]
    ),
    "check: clearly more than": lambda: gn.evaluation_run(build().network, TOY.reference),
    "that chance would keep": lambda: gn.diff(build(), build(top_k=3)),
    "led by “DNA repair”": lambda: gn.theme_run(gn.enrich(MY_GENES, TOY.annotations)),
    "“induced” (higher in treated)": induced_set,
    "fit your seeds best: REP12": lambda: ranking_result(
        gn.rank_genes(TOY.annotations, MY_GENES), {}, ""
    ),
    "near ranks first": lambda: gn.lists_run(
        made.tied_lists()[0], interactions=made.tied_lists()[1]
    ),
    "not evidence of a link": profiles,
}


@pytest.mark.parametrize("words", KINDS)
def test_each_kind_of_page_concludes_briefly_and_so_does_its_folder(words, tmp_path):
    result = KINDS[words]()
    text = findings(result)
    assert words in text
    assert len(text.split()) <= MOST_WORDS
    assert not [word for word in JARGON if word in text]
    result.write(tmp_path / "run", report=False)
    assert findings(gn.load(tmp_path / "run")) == text


def test_a_folder_without_stored_conclusions_gets_those_of_its_parts(tmp_path):
    result = build(reference=TOY.reference)
    result.write(tmp_path, report=False)
    summary = json.loads((tmp_path / "summary.json").read_text())
    del summary["findings"]
    (tmp_path / "summary.json").write_text(json.dumps(summary))
    assert findings(gn.load(tmp_path)) == findings(result)


def sober_verdicts(seed):
    """For each claim that a page can make, whether it was withheld on random data."""
    annotations = made.null_annotations(seed)
    genes = list(annotations.genes)
    reference = made.random_reference(genes, seed, edges=600)
    built = gn.build(annotations, reference=reference)
    compared = gn.comparison_run(annotations, reference, ["jaccard", "oscal"])
    listed = gn.build(annotations, genes=genes[:15])
    enriched = gn.theme_run(gn.enrich(genes[:15], annotations))
    ranked = findings(ranking_result(gn.rank_genes(annotations, genes[:15]), {}, ""))
    unrelated = findings(gn.diff(built, gn.build(made.null_annotations(seed + 100))))
    clustered = gn.cluster_run(reference, stability_runs=5, random_runs=5, known=annotations)
    sources = {"one": annotations, "other": noise_on(genes, seed)}
    combined = findings(gn.build(gn.combine(sources, reference), reference=reference))
    return {
        "edges": "check: not clearly more than" in findings(built),
        "modules": "no group is tighter than in shuffled data" in findings(built),
        "scorers": "these data recommend no scorer" in findings(compared),
        "list": "not clearly more alike" in findings(listed),
        "enrich": "None of the" in findings(enriched),
        "seeds": "Do not trust" in ranked and "fit your seeds" not in ranked,
        "diff": "not clearly more than" in unrelated and "rewired" not in unrelated,
        "stability": "Many are unstable" in findings(clustered),
        "modularity": "not clearly better separated" in findings(clustered),
        "known sets": "do not match the known" in findings(clustered),
        "learning": "does not clearly beat chance" in combined,
        "sources": "No source stands out" in combined,
    }


def test_null_data_gets_no_praise():
    # Some claims are tests at 5%. In five runs, one may slip through, and two once in forty.
    withheld = pd.DataFrame([sober_verdicts(seed) for seed in range(5)]).sum()
    assert (withheld >= 4).all(), withheld


def test_a_list_page_opens_with_what_was_found(show):
    result = build(genes=MY_GENES, around=True, reference=TOY.reference)
    added = len(result.network.nodes) - 11
    assert findings(result).startswith(f"11 of your 12 genes found, {added} added")
    page = show(result)
    assert "11 of your 12 genes found" in page.inner_text("main")
    rows = (
        page.locator(".page-table", has_text="1 missing, 1 renamed").locator("tr").all_inner_texts()
    )
    assert [row.split("\t") for row in rows[1:]] == [
        ["REPP12", "(left out)", "not found"],
        ["rep11", "REP11", "matched ignoring letter case"],
    ]


@pytest.mark.parametrize("command", ["rank-genes", "enrich"])
def test_mistyped_genes_are_named_on_the_terminal_and_the_page(
    command, run, files, write, tmp_path
):
    genes = write("G000\nG001\nG002\ng003\nG0O4\n")
    terms = files / "terms.tsv"
    inputs = [terms, "--genes", genes] if command == "rank-genes" else [genes, "--sets", terms]
    status, printed = run(command, *inputs, "-o", tmp_path / "out")
    assert status == 0 and "left out: G0O4" in printed
    assert "1 missing, 1 renamed" in (tmp_path / "out" / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "pairs"),
    [
        ({"genes": MY_GENES}, "lie within your list"),
        ({"genes": MY_GENES, "around": True}, "touch your list"),
        ({"regulators": True}, "include a regulator"),
        ({"best_f": True}, "join two genes held out when the cutoff was chosen"),
    ],
)
def test_recall_says_which_pairs_it_counts(options, pairs):
    assert f"reference's pairs that {pairs}." in trust(build(reference=TOY.reference, **options))


def test_held_out_edges_and_circular_figures_are_named(planted):
    _, reference = planted
    partners = gn.build(gn.Annotations.from_network(reference), reference=reference)
    assert "pairs that were held out before scoring" in trust(partners)
    sets = PROCESSES
    pairs = [(a, b) for a in sets.genes for b in sets.genes if a < b and a[:3] == b[:3]]
    assert "may be too good" in findings(gn.build(sets, reference=made.network(pairs)))


def test_combine_says_which_source_matters(planted, show):
    annotations, reference = planted
    sources = {"terms": annotations, "noise": noise_on(annotations.genes, 0)}
    result = gn.build(gn.combine(sources, reference), reference=reference)
    assert len(findings(result).split()) <= MOST_WORDS
    assert "held out of learning." in trust(result)
    page = show(result)
    text = page.inner_text("main")
    assert "does not clearly beat its best single source, “terms”" in text
    assert "“terms” matters most" in text
    assert probabilities_hold(result.combination.calibration) in text
    rows = page.locator(".page-table", has_text="Calibration on held-out genes").locator("tr")
    assert rows.count() == 1 + len(result.combination.calibration)


def test_two_sources_that_each_know_half_are_beaten_by_both():
    annotations, reference = made.planted(groups=40)
    is_early = np.arange(len(annotations.terms)) < len(annotations.terms) // 2
    sources = {"early": annotations.keep_terms(is_early), "late": annotations.keep_terms(~is_early)}
    result = gn.build(gn.combine(sources, reference), reference=reference)
    assert "learned score beats its best single source" in findings(result)


@pytest.mark.parametrize(
    ("pairs", "ppv", "verdict"),
    [(1000, 0.28, "hold:"), (1000, 0.1, "are off"), (1000, 0.6, "are off"), (10, 0.1, "Too few")],
)
def test_probabilities_are_judged_by_the_table(pairs, ppv, verdict):
    assert verdict in probabilities_hold(
        pd.DataFrame([{"pairs": pairs, "mean_score": 0.3, "ppv": ppv}])
    )


def test_cluster_concludes_on_stability_and_the_best_setting(show):
    result = gn.cluster_run(TOY.reference, sweep=[1, 20], stability_runs=3, known=PROCESSES)
    text = show(result).inner_text("main")
    assert "Most are stable: 6 of the 6 communities" in text
    assert "best match to the known sets: leiden at resolution 1 (F1 1.00" in text


def test_a_source_is_not_named_by_a_number_and_a_model_that_did_so_applies(planted, write):
    assert name_from_file("2024.01.sets.gmt") == "2024_01_sets"
    assert name_from_file("c2.cp.v7.gmt") == "c2"
    annotations, reference = planted
    edges = gn.build(annotations).network.to_pandas()
    rows = [
        f"4932.{a} 4932.{b} {500 + at % 400}\n" for at, (a, b) in enumerate(edges.values[:, :2])
    ]
    text = "protein1 protein2 combined_score\n" + "".join(rows)
    paths = [write(text, f"4932.protein.{kind}.txt") for kind in ("links", "physical.links")]
    sources, _ = gn.read_sources(paths)
    assert list(sources) == ["string", "string_2"]
    numbered = dict(zip(["4932", "4932_2"], sources.values(), strict=True))
    learned = gn.combine(numbered, reference).model
    for model in (learned, replace(learned, version=1)):
        expected = gn.threshold(gn.combine(numbered, model=model).scores).to_pandas()
        applied = gn.threshold(gn.combine(sources, model=model).scores).to_pandas()
        pd.testing.assert_frame_equal(applied, expected)


def test_combine_and_rank_genes_number_their_sources_alike():
    sources = [TOY.annotations, TOY.reference]
    assert list(gn.combine(sources).sources) == ["source1", "source2"]
    assert "On source2," in " ".join(gn.rank_genes(sources, MY_GENES).methods)


def test_advice_on_a_page_names_the_commands_own_flags(run, tmp_path):
    gn.write_network(TOY.reference, tmp_path / "edges.tsv")
    run("cluster", tmp_path / "edges.tsv", "-o", tmp_path / "out")
    assert "--stability 20" in (tmp_path / "out" / "report.html").read_text("utf-8")
