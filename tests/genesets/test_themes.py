"""Themes of significant sets, and the folder with their map."""

import json

import made
import numpy as np
import pandas as pd
import pytest

import genenet as gn

GENES, SETS = made.redundant_sets()
HITS = [*GENES[0:24], *GENES[200:224], *GENES[900:1000:10]]


def test_the_planted_sets_represent_their_twins():
    table = gn.enrich(HITS, SETS).table.set_index("term")
    assert table.index[table["representative"]].sort_values().tolist() == ["block 0", "block 200"]
    for start in (0, 200):
        twins = table.filter(regex=f"^block {start}( |$)", axis=0).query("fdr <= 0.05")
        assert len(twins) > 3
        assert twins["theme"].nunique() == 1
    assert (table["theme"].notna() == (table["fdr"] <= 0.05)).all()
    assert table["theme"].dropna().unique().tolist() == [1, 2]


def test_random_lists_have_no_themes():
    random = np.random.default_rng(0)
    lists = [random.choice(GENES, 50, replace=False) for _ in range(60)]
    assert np.mean([len(gn.enrich(genes, SETS).themes) > 0 for genes in lists]) <= 0.08


@pytest.mark.parametrize("method", ["gsea", "page"])
def test_no_theme_joins_opposite_signs(method):
    scores = pd.Series(np.random.default_rng(0).normal(size=len(GENES)), GENES)
    scores.iloc[:30] += 3
    scores.iloc[30:60] -= 3
    sets = SETS | {"up": GENES[:33], "down": GENES[28:60]}
    table = gn.gsa(scores, sets, method=method).table.dropna(subset="theme")
    assert set(np.sign(table["score"])) == {-1, 1}
    assert (np.sign(table["score"]).groupby(table["theme"]).nunique() == 1).all()
    assert (table.groupby("theme")["representative"].sum() == 1).all()


def enrich(run, folder, genes, output):
    lines = ["\t".join([name, "", *own]) for name, own in SETS.items()]
    (folder / "sets.gmt").write_text("\n".join(lines))
    (folder / "genes.txt").write_text("\n".join(genes))
    words = ("enrich", folder / "genes.txt", "--sets", folder / "sets.gmt")
    status, printed = run(*words, "-o", folder / output)[:2]
    assert status == 0
    return printed


def test_a_folder_holds_the_map(run, tmp_path):
    assert "block 200" in enrich(run, tmp_path, HITS, "one.tsv")
    enrich(run, tmp_path, HITS, "out")
    out = tmp_path / "out"
    assert (out / "sets.tsv").read_bytes() == (tmp_path / "one.tsv").read_bytes()
    table = pd.read_csv(out / "sets.tsv", sep="\t").dropna(subset="theme")
    network = gn.read_network(out / "network.cx2")
    assert set(network.nodes) == set(table["name"])
    assert set(network.node_data["community_name"]) == {"block 0", "block 200"}
    aspects = {
        name: value
        for one in json.loads((out / "network.cx2").read_text())
        for name, value in one.items()
    }
    styled = aspects["visualProperties"][0]["nodeMapping"]
    assert styled["NODE_BACKGROUND_COLOR"]["definition"]["attribute"] == "-log10 FDR"
    assert styled["NODE_WIDTH"]["definition"]["attribute"] == "genes"
    assert "block 200" in (out / "network.svg").read_text()
    assert len(gn.load(out).tables["themes.tsv"]) == 2


def test_with_nothing_significant_the_table_is_still_written(run, tmp_path):
    assert "No set is significant" in enrich(run, tmp_path, GENES[::50], "out")
    assert len(pd.read_csv(tmp_path / "out/sets.tsv", sep="\t")) > 10
    assert "None of the" in (tmp_path / "out/report.html").read_text("utf-8")
    assert not (tmp_path / "out/network.cx2").exists()


def test_a_weak_theme_takes_no_sets_from_the_theme_that_explains_them():
    machine, others, few = GENES[:20], GENES[20:70], GENES[500:512]
    sets = SETS | {
        "strong": [*machine, *others],
        "weak": [*machine, *few, *GENES[600:610]],
        "machine": machine,
    }
    sets = {name: genes for name, genes in sets.items() if not name.startswith("block 480")}
    table = gn.enrich([*machine, *others, *few], sets).table.set_index("term")
    assert table.loc[["strong", "weak"], "representative"].all()
    assert table.loc["machine", "theme"] == table.loc["strong", "theme"]
