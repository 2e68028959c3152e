"""A gene list: whether it hangs together, its themes, and the network round it."""

import made
import numpy as np
import pandas as pd
import pytest

import genenet as gn
from genenet.genesets.coherence import list_coherence

ANNOTATIONS, _ = made.planted()
TWO_GROUPS = list(ANNOTATIONS.genes[:30])


def test_random_lists_pass_at_the_nominal_rate_even_if_well_annotated():
    annotations = made.random_annotations(genes=800, terms=300)
    scores, sizes = gn.project(annotations, "count"), annotations.gene_size_array
    random = np.random.default_rng(0)
    everyone = np.arange(len(sizes))
    p = []
    for seed in range(60):
        listed = random.choice(everyone, 25, replace=False, p=sizes / sizes.sum())
        p.append(list_coherence(scores.source, sizes, listed, everyone, seed).p)
    assert np.mean(np.array(p) <= 0.05) <= 0.12
    assert 0.35 < np.mean(p) < 0.65


def test_themes_carry_the_fdr_of_enrich(run, tmp_path):
    ANNOTATIONS.to_pandas().to_csv(tmp_path / "terms.tsv", sep="\t", index=False)
    (tmp_path / "list.txt").write_text("\n".join(TWO_GROUPS))
    words = ("build", tmp_path / "terms.tsv", "--genes", tmp_path / "list.txt", "--no-report")
    status, printed = run(*words, "-o", tmp_path / "out")[:2]
    assert status == 0
    assert printed.startswith("The list hangs together more than")
    themes = pd.read_csv(tmp_path / "out/community_table.tsv", sep="\t").dropna(subset="term")
    fdr = gn.enrich(TWO_GROUPS, ANNOTATIONS).table.set_index("term")["fdr"]
    assert len(themes) >= 2
    assert themes["list_fdr"].tolist() == pytest.approx(fdr[themes["term"]].tolist())
    assert themes["with_term"].between(0.2 * themes["size"], themes["size"]).all()
    assert "list_fdr" in gn.load(tmp_path / "out").communities.table()


def test_a_random_list_has_only_mixed_themes():
    result = gn.build(ANNOTATIONS, genes=ANNOTATIONS.genes[::7])
    assert result.coherence.p > 0.05
    assert result.communities.table()["name"].str.startswith("mixed").all()


def test_the_universe_is_the_background_of_both_tests():
    narrow = gn.build(ANNOTATIONS, genes=TWO_GROUPS, universe=ANNOTATIONS.genes[:90])
    wide = gn.build(ANNOTATIONS, genes=TWO_GROUPS)
    assert narrow.coherence.z < wide.coherence.z
    assert narrow.communities.table()["list_fdr"].min() > wide.communities.table()["list_fdr"].min()
    with pytest.raises(gn.OptionError, match="genes="):
        gn.build(ANNOTATIONS, universe=TWO_GROUPS)


def test_neighbours_are_joined_as_in_the_whole_network():
    scores = gn.project(ANNOTATIONS)
    around = gn.threshold(scores.select(["G000", "G100"], around=True))
    whole = gn.threshold(scores).take_nodes(around.nodes)
    assert made.edges_of(around) == made.edges_of(whole)
    assert len(around) > 2 * len(around.nodes)


def test_names_of_the_universe_that_match_nothing_are_listed():
    annotations = gn.toy_data().annotations
    listed, universe = ["REP1", "REP2", "REP3"], [*annotations.genes, "nobody"]
    built = gn.build(annotations, genes=listed, universe=universe)
    enriched = gn.theme_run(gn.enrich(listed, annotations, universe=universe))
    for result in (built, enriched):
        unmatched = result.tables["unmatched.tsv"]
        assert unmatched[["name", "source"]].to_numpy().tolist() == [["nobody", "universe"]]
