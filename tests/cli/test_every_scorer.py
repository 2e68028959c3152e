"""Every scorer through every command that takes one, on a genome of 48 genes."""

import re
import shutil

import made
import numpy as np
import pandas as pd
import pytest

import genenet as gn
from genenet.literature.profile_statistics import PROFILE_SCORES
from genenet.scorers.catalogue import BUILT_IN
from genenet.scorers.coexpression import METHODS

PLUGINS = '''
import numpy as np

def whole(d, m, n, total):
    """Like many formulas, this one is defined for whole, possible counts only."""
    if np.any(np.concatenate([d, m, n]) % 1) or np.any(d > m) or np.any(m + n - d > total):
        raise ValueError("these are no counts")
    return d / n

def weights(k, ic):
    return 1 / k

def sums(shared, a, b):
    return shared / (1 + b)
'''
SCORERS = [*BUILT_IN, "mine.py:whole", "mine.py:weights", "mine.py:sums"]
GENOME = "terms.tsv --ontology terms.obo"
ROOT = "GO:2000000"
GROUPS, GROUP_SIZE = 6, 8
TERMS_PER_GROUP = 6  # as `made.planted` has it


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    annotations, reference = made.planted(groups=GROUPS, size=GROUP_SIZE)
    expression = made.expression(annotations.genes, size=GROUP_SIZE)
    more, _ = made.planted(seed=1, groups=GROUPS, size=GROUP_SIZE)
    for name, source in {"terms.tsv": annotations, "more.tsv": more}.items():
        gn.write_table(source.to_pandas().replace("^term", "GO:0000", regex=True), folder / name)
    gn.write_table(reference.to_pandas()[["source", "target"]], folder / "reference.tsv")
    gn.write_table(expression.rename_axis("gene").reset_index(), folder / "expression.tsv")

    # Each group's terms have one parent. For `profiles`, the terms are articles about that parent.
    terms = range(GROUPS * TERMS_PER_GROUP)
    parents = {f"GO:{at:07}": f"GO:1{at // TERMS_PER_GROUP:06}" for at in terms}
    links = parents | dict.fromkeys(parents.values(), ROOT)
    stanzas = [f"[Term]\nid: {term}\nis_a: {parent}\n" for term, parent in links.items()]
    texts = {
        "terms.obo": "\n".join(["format-version: 1.2\n", f"[Term]\nid: {ROOT}\n", *stanzas]),
        "articles.tsv": "".join(f"{article}\t{topic}\n" for article, topic in parents.items()),
        "diseases.tsv": "gene\tdisease\nG000\tflu\nG001\tflu\nG010\tgout\nG011\tgout\n",
        "mine.py": PLUGINS,
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def succeed(run, inputs, tmp_path, monkeypatch):
    """Run a command beside the inputs, and return what it printed."""
    monkeypatch.chdir(tmp_path)
    for path in inputs.iterdir():
        shutil.copy(path, tmp_path)

    def succeed(command):
        status, printed = run(*command.split())
        assert status == 0, printed
        return printed

    return succeed


def table(path):
    return pd.read_csv(path, sep="\t")


def assert_finds_the_groups(path):
    """A seventh of all pairs lie within a planted group; far more of the edges must."""
    edges = table(path)
    source, target = (edges[end].str[1:].astype(int) // GROUP_SIZE for end in ("source", "target"))
    assert np.isfinite(edges["weight"]).all()
    assert (source == target).mean() > 0.4


@pytest.mark.parametrize("scorer", SCORERS)
def test_build(succeed, scorer):
    succeed(f"build {GENOME} --scorer {scorer} --reference reference.tsv --no-report -o out")
    assert_finds_the_groups("out/edges.tsv")


@pytest.mark.parametrize("scorer", SCORERS)
def test_project_and_explain_agree(succeed, scorer):
    succeed(f"project {GENOME} --scorer {scorer} --top-edges 30 -o edges.tsv")
    assert_finds_the_groups("edges.tsv")
    best = table("edges.tsv").iloc[0]
    printed = succeed(f"explain {GENOME} {best['source']} {best['target']} --scorer {scorer}")
    explained = float(re.search(rf"{scorer} = (\S+)", printed)[1])
    assert explained == pytest.approx(best["weight"], rel=1e-5)


# A figure has room for nine scorers, so each is sure of its isoline in a batch of nine.
@pytest.mark.parametrize("batch", [SCORERS[at : at + 9] for at in range(0, len(SCORERS), 9)])
def test_compare_with_its_report(succeed, tmp_path, batch):
    options = " ".join(f"--scorer {scorer}" for scorer in batch)
    succeed(f"compare {GENOME} {options} --reference reference.tsv -o out")
    metrics = table("out/metrics.tsv").set_index("scorer")
    assert (metrics.loc[batch, "auroc"] > 0.7).all()
    report = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "expansion ratio R" in report
    assert all(scorer in report for scorer in batch)


@pytest.mark.parametrize("scorer", SCORERS)
def test_combine(succeed, scorer):
    succeed(f"combine {GENOME} more.tsv --scorer {scorer} --top-edges 60 --no-report -o out")
    assert_finds_the_groups("out/edges.tsv")


@pytest.mark.parametrize("scorer", [*PROFILE_SCORES, *SCORERS])
def test_profiles(succeed, scorer):
    succeed(
        f"profiles {GENOME} --articles articles.tsv --disease-genes diseases.tsv "
        f"--scorer {scorer} --no-report -o out"
    )
    assert set(table("out/candidates.tsv")["disease"]) == {"flu", "gout"}


@pytest.mark.parametrize("scorer", METHODS)
def test_coexpress(succeed, scorer):
    succeed(f"coexpress expression.tsv --scorer {scorer} --top-edges 30 -o edges.tsv")
    assert_finds_the_groups("edges.tsv")
