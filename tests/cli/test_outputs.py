"""A folder holds one run, nothing of the user's is lost, and the report gives away no folder."""

import gzip
import html
import re
import shlex
import shutil
import zlib
from base64 import b64decode
from pathlib import Path

import made
import pytest

import genenet as gn
from genenet.engine.pair_scores import PairScores


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home_of_someone")
    made.write_study(folder)
    return folder


@pytest.fixture(autouse=True)
def here(study, tmp_path, monkeypatch):
    shutil.copytree(study, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def refused(run, monkeypatch):
    """Run a command that must be refused before any scoring, and must change nothing."""

    def refused(words):
        before = snapshot()
        with monkeypatch.context() as patch:
            patch.setattr(PairScores, "prepare_scan", None)
            patch.setattr("igraph.Graph", None)
            status, printed = run(*words.split())
        assert (status, snapshot()) == (2, before), printed
        return printed

    return refused


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("cluster net.tsv", "cluster net.tsv --against p/communities.tsv"),
        ("cluster net.tsv", "cluster net.tsv --known p/communities.tsv"),
        ("cluster net.tsv", "cluster p/network.graphml"),
        ("build terms.tsv", "build terms.tsv --genes p/nodes.tsv"),
        ("build terms.tsv", "build terms.tsv --names p/communities.tsv"),
        ("build terms.tsv", "build terms.tsv --reference p/edges.tsv"),
    ],
)
def test_an_input_is_never_replaced(run, refused, first, second):
    assert run(*first.split(), "--no-report", "-o", "p")[0] == 0
    assert "replace the input" in refused(f"{second} -o p")


def test_the_library_protects_name_maps_too():
    gn.build(gn.read_annotations("terms.tsv")).write("p", report=False)
    shutil.copy("names.tsv", "p/nodes.tsv")
    with pytest.raises(gn.OutputError, match="replace the input nodes"):
        gn.build(gn.read_annotations("terms.tsv", names="p/nodes.tsv")).write("p")


@pytest.mark.parametrize("name", ["edges.tsv", "report.html", "summary.json", "metrics.tsv"])
def test_the_users_files_stay(run, refused, name):
    Path("mine").mkdir()
    Path("mine", name).write_text("my own")
    printed = refused("build terms.tsv --reference ref.tsv -o mine")
    assert "did not write" in printed
    suggested = re.search(r"such as (\S+)\.", printed)[1]
    assert run("build", "terms.tsv", "--no-report", "-o", suggested)[0] == 0
    with pytest.raises(gn.OutputError, match="did not write"):
        gn.build(gn.read_annotations("terms.tsv"), reference=gn.read_network("ref.tsv")).write(
            "mine"
        )


def test_edits_to_a_result_stay(run, refused):
    run("build", "terms.tsv", "--no-report", "-o", "p")
    with Path("p/communities.tsv").open("a") as table:
        table.write("my remark\n")
    assert "communities.tsv changed" in refused("build terms.tsv -o p")
    Path("x.tsv.unmatched.tsv").write_text("my own")
    assert "did not write" in refused("project terms.tsv -o x.tsv")


def test_modules_know_their_genes_other_names(run):
    run("build", "go.gaf", "--ontology", "go.obo", "--no-report", "-o", "p")
    Path("ids.txt").write_text("IDG000\nIDG001\nIDG002\n")
    printed = run("enrich", "ids.txt", "--sets", "p/communities.tsv", "-o", "x.tsv")[1]
    assert "3 of 3 names matched" in printed
    assert "newG000" in gn.read_sets("p", names="names.tsv").genes


def test_a_folder_holds_one_run(run, refused):
    run("build", "terms.tsv", "--reference", "ref.tsv", "--no-report", "-o", "p")
    assert "such as p-evaluate" in refused("evaluate net.tsv --reference ref.tsv -o p")
    assert "part of the results of build" in refused("project terms.tsv -o p/edges.tsv")
    assert run("export", "p/network.graphml", "-o", "p/mine.sif")[0] == 0
    assert run("build", "terms.tsv", "--no-report", "-o", "p")[0] == 0
    assert (Path("p/metrics.tsv").exists(), Path("p/mine.sif").exists()) == (False, True)
    assert run("build", "terms.tsv", "--no-report", "-o", ".")[0] == 0


@pytest.mark.parametrize(
    "command",
    [
        "build terms.tsv",
        "project terms.tsv",
        "project terms.tsv --pairs ref.tsv",
        "coexpress expr.tsv",
        "export net.tsv",
        "enrich genes.txt --sets terms.tsv",
        "gsa expr.tsv --classes classes.tsv --sets terms.tsv --min-size 5",
    ],
)
def test_an_output_is_what_its_name_says(run, refused, command):
    refused(f"{command} -o x.xlsx")
    if command.startswith("build"):
        refused(f"{command} -o x.tsv.gz")
    else:
        run(*command.split(), "-o", "x.tsv")
        run(*command.split(), "-o", "x.tsv.gz")
        assert gzip.decompress(Path("x.tsv.gz").read_bytes()) == Path("x.tsv").read_bytes()


@pytest.mark.parametrize(
    "command",
    [
        "build @go.gaf --ontology=@go.obo --reference @ref.tsv --names @names.tsv "
        "--names @groups.tsv --genes @genes.txt --around",
        f"build @terms.tsv --scorer {made.ROOT}/examples/plugin.py:rare_terms:power=2",
        "compare @terms.tsv --reference @ref.tsv --scorer dice --scorer glass:alpha=1,2",
        "cluster @net.tsv --against @groups.tsv --method louvain,leiden --no-split",
        "evaluate @net.tsv --reference @ref.tsv --universe @half.txt",
        "combine @terms.tsv @expr.tsv",
        "rank-lists @list1.tsv list1.tsv --interactions @ref.tsv",
        "profiles @terms.tsv --articles @articles.tsv",
    ],
)
def test_the_report_names_no_folder_and_its_command_repeats_the_run(run, study, command):
    assert run(*command.replace("@", f"{study}/").split(), f"--output={Path.cwd()}/out")[0] == 0
    page = Path("out/report.html").read_text("utf-8")
    for data in re.findall(r'octet-stream">([^<]*)', page):
        page += zlib.decompress(b64decode(data)).decode()
    for folder in (study.name, Path.cwd().name, str(made.ROOT)):
        assert folder not in page
    shutil.copy(made.ROOT / "examples/plugin.py", ".")
    shutil.copytree(study, "2")
    words = shlex.split(html.unescape(re.search(r'"repeat">#.*\n([^<]*)', page)[1]))
    assert run(*words[1:])[0] == 0
    for path in Path("out").iterdir():
        if path.name != "summary.json":
            assert path.read_bytes() == Path("repeated", path.name).read_bytes(), path.name
