import json
import pickle
import shutil
from dataclasses import replace

import made
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import genenet as gn

RELEASED = made.ROOT / "tests" / "stored" / "0.1.0"
TOY = gn.toy_data()
LINKS = made.annotations([("7157", "1"), ("=B", "2"), ("NA", "3")])
ARTICLES = made.annotations([("1", "x"), ("2", "x"), ("3", "y")])
RUNS = {
    "build": lambda: gn.build(TOY.annotations, reference=TOY.reference, best_f=True, top_terms=2),
    "gene list": lambda: gn.build(TOY.annotations, scorer="lin", genes=["REP1", "x"], around=True),
    "coexpress": lambda: gn.build(gn.coexpress(TOY.expression)),
    "combine": lambda: gn.build(
        gn.combine([TOY.annotations, TOY.expression], TOY.reference), reference=TOY.reference
    ),
    "compare": lambda: gn.comparison_run(TOY.annotations, TOY.reference),
    "cluster": lambda: gn.cluster_run(TOY.reference, stability_runs=2, known=TOY.annotations),
    "lists": lambda: gn.lists_run({"1": TOY.reference}, annotations=TOY.annotations),
    "profiles": lambda: gn.profiles_run(LINKS, ARTICLES),
}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def same(first, second):
    assert_frame_equal(
        first,
        second,
        check_dtype=False,
        check_index_type=False,
        check_column_type=False,
        rtol=1e-12,
    )


@pytest.mark.parametrize("kind", RUNS)
def test_a_result_survives_its_folder_and_a_pickle(kind, tmp_path):
    result = RUNS[kind]()
    result.write(tmp_path / "first", report=kind == "build")
    loaded = gn.load(tmp_path / "first")
    for name, copy in {"loaded": loaded, "pickled": pickle.loads(pickle.dumps(result))}.items():
        pickle.loads(pickle.dumps(copy)).write(tmp_path / name, report=kind == "build")
        assert contents(tmp_path / name) == contents(tmp_path / "first")
    assert (loaded.kind, loaded.methods, loaded.cut) == (result.kind, result.methods, result.cut)
    assert loaded.tables.keys() == result.tables.keys()
    if result.network:
        same(loaded.network.to_pandas(), result.network.to_pandas())
        same(loaded.network.node_data, result.network.node_data)
        same(loaded.communities.to_pandas(), result.communities.to_pandas())
        same(loaded.communities.table("module"), result.communities.table("module"))
    if result.evaluation:
        same(loaded.evaluation.metrics, result.evaluation.metrics)
        assert loaded.evaluation.network == result.evaluation.network
        assert str(loaded.evaluation.match) == str(result.evaluation.match)
    if result.ranking:
        same(loaded.ranking.to_pandas(), result.ranking.to_pandas())
    if kind == "profiles":
        same(loaded.tables["candidates.tsv"], result.tables["candidates.tsv"])


def test_a_folder_of_the_first_release(tmp_path):
    loaded = gn.load(RELEASED / "build")
    summary = json.loads((RELEASED / "build" / "summary.json").read_text())
    edges = pd.read_csv(RELEASED / "build" / "edges.tsv", sep="\t")
    same(loaded.network.to_pandas(), edges)
    assert loaded.communities.count() == summary["counts"]["communities"]
    assert loaded.evaluation.to_dict() == summary["evaluation"]
    assert loaded.evaluation.match.unmatched["name"].tolist() == ["g001", "nobody"]
    assert loaded.cut.cutoff == summary["cut"]["cutoff"]
    assert "report.html" in loaded.write(tmp_path)
    for name, content in contents(RELEASED / "build").items():
        assert name == "summary.json" or (tmp_path / name).read_bytes() == content


@pytest.mark.parametrize("folder", [RELEASED, RELEASED / "ontology_model"])
def test_a_model_of_the_first_release_gives_its_scores(folder, run, tmp_path):
    words = ["combine", folder / "terms.tsv", "--model", folder / "model.json"]
    if folder != RELEASED:
        words += ["--ontology", folder / "terms.obo"]
    assert run(*words, "--top-edges", 20, "--no-report", "-o", tmp_path)[0] == 0
    expected = pd.read_csv(folder / "model_edges.tsv", sep="\t")
    same(gn.load(tmp_path).tables["edges.tsv"][expected.columns], expected)


def test_what_is_no_results_folder(tmp_path):
    with pytest.raises(gn.InputError, match="not a results folder"):
        gn.load(tmp_path)
    shutil.copytree(RELEASED / "build", tmp_path, dirs_exist_ok=True)
    (tmp_path / "curve.tsv").write_text("spoiled\n")
    with pytest.raises(gn.InputError, match="damaged"):
        gn.load(tmp_path)
    (tmp_path / "curve.tsv").unlink()
    with pytest.raises(gn.InputError, match=r"curve\.tsv"):
        gn.load(tmp_path)


@pytest.mark.parametrize(
    "words",
    [
        "evaluate @ --reference @/../reference.tsv --universe @ --no-report -o out",
        "cluster @ --against @ --no-report -o out",
        "export @ --community 1 -o out.cx2",
        "combine @ @/../terms.tsv --no-report -o out",
        "build @/../terms.tsv --reference @ --no-report -o out",
        "rank-lists @ --interactions @ --no-report -o out",
        "enrich @ --sets @ -o out.tsv",
        "inspect @",
    ],
)
def test_a_folder_serves_as_a_network(run, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, printed = run(*words.replace("@", str(RELEASED / "build")).split())
    assert status == 0, printed


def test_a_folder_is_not_its_own_output(run, tmp_path):
    gn.cluster_run(TOY.reference).write(tmp_path, report=False)
    assert "replace the input" in run("cluster", tmp_path, "-o", tmp_path)[1]


def test_graphs_carry_the_communities():
    result = gn.build(TOY.annotations)
    expected = result.communities.to_pandas().set_index("gene").loc["GLY3"].to_dict()
    assert expected.items() <= result.to_networkx().nodes["GLY3"].items()
    assert expected.items() <= result.to_igraph().vs.find("GLY3").attributes().items()


def without_checksums(folder):
    summary = json.loads((folder / "summary.json").read_text())
    del summary["checksums"]
    (folder / "summary.json").write_text(json.dumps(summary))


def odd_run(names=("7157", "007", "=B", "'=C", "NA", "a&<b>", '"q"', "#x", " y", "é"), **columns):
    edges = pd.DataFrame({"source": names[:-1], "target": names[1:]})
    edges = edges.assign(weight=1 / 3, interaction="binds", code="01", sure=True)
    edges.loc[0, "interaction"] = None
    network = gn.Network.from_pandas(edges)
    gaps = [1, *[None] * (len(names) - 1)]
    network = network.with_node_data(
        whole=2.0, gaps=pd.array(gaps, "Int64"), flags=pd.array(gaps, "boolean"), text="true"
    )
    result = gn.cluster_run(network.with_node_data(**columns))
    # Only a run that cuts scores writes the tables of nodes and edges, so its section is borrowed.
    (cut,) = (one for one in RUNS["coexpress"]().sections if "edges.tsv" in one.tables())
    cut = replace(cut, network=replace(result.network, parameters=cut.network.parameters))
    return replace(result, sections=(*result.sections, cut))


@pytest.mark.parametrize(
    ("make", "tables_suffice"),
    [
        *((RUNS[kind], True) for kind in ("build", "gene list", "coexpress", "combine")),
        (RUNS["cluster"], False),
        (odd_run, True),
        (lambda: odd_run(**{"=sum": "-a"}), True),
        (lambda: odd_run(("a\tb", "c\nd", "e")), False),
        (lambda: odd_run(degree=7), False),
        (lambda: odd_run(label="mine"), False),
    ],
)
def test_the_tables_give_just_what_the_graphml_does(make, tables_suffice, tmp_path, monkeypatch):
    make().write(tmp_path, report=False)
    with monkeypatch.context() as patch:
        if tables_suffice:
            patch.delattr("genenet.workflows.loading.read_network")
        quick = gn.load(tmp_path)
    without_checksums(tmp_path)
    slow = gn.load(tmp_path)
    assert_frame_equal(quick.network.to_pandas(), slow.network.to_pandas(), check_exact=True)
    assert_frame_equal(quick.network.node_data, slow.network.node_data, check_exact=True)
    assert_frame_equal(quick.communities.to_pandas(), slow.communities.to_pandas())
    assert quick.network.account == slow.network.account


def test_an_edited_table_does_not_change_the_network(tmp_path):
    result = RUNS["build"]()
    result.write(tmp_path, report=False)
    (tmp_path / "edges.tsv").write_text("source\ttarget\tweight\nREP1\tREP2\t1\n")
    same(gn.load(tmp_path).network.to_pandas(), result.network.to_pandas())


def test_a_loaded_result_needs_its_folder_no_more(tmp_path):
    result = RUNS["build"]()
    result.write(tmp_path / "first", report=False)
    written = contents(tmp_path / "first")
    loaded = gn.load(tmp_path / "first")
    shutil.rmtree(tmp_path / "first")
    same(loaded.evaluation.curve, result.evaluation.curve)
    loaded.write(tmp_path / "second", report=False)
    assert contents(tmp_path / "second") == written
