"""`genenet open` and `to_cytoscape`, against a mock. Every call names a port of the test's own."""

import json
import socket

import made
import mock_cytoscape
import pytest
from ndex2.cx2 import RawCX2NetworkFactory

import genenet as gn

BY_HAND = "File > Import > Network from File"


@pytest.fixture(scope="module")
def result():
    return gn.build(made.planted()[0])


@pytest.fixture(scope="module")
def folder(result, tmp_path_factory):
    """A folder as that of a genome, with an overview."""
    place = tmp_path_factory.mktemp("runs") / "results"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("genenet.graph.small_layout.MOST_NODES", 100)
        gn.build(made.planted()[0]).write(place, report=False)
    return place


@pytest.fixture
def desktop():
    with mock_cytoscape.running() as server:
        yield server


@pytest.fixture
def as_genome(monkeypatch):
    monkeypatch.setattr("genenet.workflows.desktop.MOST_NODES_UNASKED", 100)


@pytest.fixture
def closed_port():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound.getsockname()[1]


def names_sent(desktop):
    network = RawCX2NetworkFactory().get_cx2network(json.loads(desktop.body))
    return [node["v"]["name"] for node in network.get_nodes().values()]


@pytest.mark.parametrize("name", ["", "network.cx2"])
def test_a_small_network_is_sent_as_it_is_stored(run, folder, desktop, name):
    status, printed = run("open", folder / name, "--port", desktop.port)
    assert (status, "sent to Cytoscape 3.10.2" in printed) == (0, True), printed
    assert desktop.body == (folder / "network.cx2").read_bytes()
    assert desktop.query["format"] == "cx2"


@pytest.mark.parametrize("words", ["", "network.cx2", "edges.tsv", "edges.tsv --columns 1,2,3"])
def test_a_genome_gives_its_overview(run, folder, result, desktop, as_genome, words):
    status, printed = run("open", *f"{folder}/{words}".split(), "--port", desktop.port)
    assert (status, "--whole" in printed, "--community" in printed) == (0, True, True), printed
    assert len(names_sent(desktop)) == result.communities.count()
    assert run("open", *f"{folder}/{words}".split(), "--whole", "--port", desktop.port)[0] == 0
    assert names_sent(desktop) == result.network.nodes.tolist()


@pytest.mark.parametrize(
    "words", ["--community 2", "--module 1", "--overview module", "--genes genes.txt", "--top-k 1"]
)
def test_a_part_is_that_of_export(run, folder, desktop, as_genome, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "genes.txt").write_text("G000\nG001\nnobody\n")
    assert run("export", folder, *words.split(), "-o", "part.cx2")[0] == 0
    status, printed = run("open", folder, *words.split(), "--port", desktop.port)
    assert (status, "nobody" in printed) == (0, "genes" in words), printed
    exported = json.loads((tmp_path / "part.cx2").read_text())
    after_the_name = slice(4, None)
    assert json.loads(desktop.body)[after_the_name] == exported[after_the_name]


def test_a_folder_of_the_first_release(run, desktop, monkeypatch):
    monkeypatch.setattr("genenet.workflows.desktop.MOST_NODES_UNASKED", 5)
    released = made.ROOT / "tests/stored/0.1.0/build"
    assert run("open", released, "--port", desktop.port)[0] == 0
    assert len(names_sent(desktop)) == gn.load(released).communities.count()


@pytest.mark.parametrize("words", ["--steps 2", "--whole --module 1", "--seed 3", "--module 999"])
def test_a_wrong_option_sends_nothing(run, folder, desktop, words):
    assert run("open", folder, *words.split(), "--port", desktop.port)[0] == 2
    assert desktop.requests == []


def test_when_nothing_answers(run, folder, closed_port, as_genome):
    status, printed = run("open", folder, "--port", closed_port)
    assert (status, "No Cytoscape answers" in printed, BY_HAND in printed) == (2, True, True)
    assert str(folder / "overview.cx2") in printed
    assert "genenet export" in run("open", folder, "--module", 1, "--port", closed_port)[1]


def test_a_program_that_listens_and_never_answers(run, folder, monkeypatch):
    monkeypatch.setattr("genenet.io.cyrest.CHECK_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        status, printed = run("open", folder, "--port", silent.getsockname()[1])
    assert (status, "No Cytoscape answers" in printed) == (2, True)


@pytest.mark.parametrize(
    ("version", "said"),
    [
        ((200, {"cytoscapeVersion": "3.9.1"}), "3.9.1 is too old"),
        ((200, ["some", "other", "service"]), "does not answer as Cytoscape"),
        ((500, {}), "HTTP 500"),
        (b"HTTP/1.0 200 OK\r\n\r\n<html>", "does not answer as Cytoscape"),
        (b"not HTTP\r\n", "does not answer as Cytoscape"),
    ],
)
def test_only_a_recent_cytoscape_gets_the_network(run, folder, version, said):
    with mock_cytoscape.running(version=version) as other:
        status, printed = run("open", folder, "--port", other.port)
    assert (status, said in printed, BY_HAND in printed) == (2, True, True), printed
    assert other.requests == ["GET"]


@pytest.mark.parametrize(
    ("loaded", "said"),
    [
        ((500, {"errors": [{"message": "No reader"}]}), "HTTP 500: No reader"),
        ((200, {"errors": [{"message": "No reader"}]}), "No reader"),
        (b"", "stopped answering"),
    ],
)
def test_a_failure_to_load_is_told(run, folder, loaded, said):
    with mock_cytoscape.running(loaded=loaded) as failing:
        status, printed = run("open", folder, "--port", failing.port)
    assert (status, said in printed, BY_HAND in printed) == (2, True, True), printed


@pytest.mark.parametrize("step", ["version", "loaded"])
def test_no_redirect_is_followed(run, folder, desktop, step):
    moved = f"HTTP/1.0 307 Moved\r\nLocation: http://127.0.0.1:{desktop.port}/v1/version\r\n\r\n"
    with mock_cytoscape.running(**{step: moved.encode()}) as first:
        status, printed = run("open", folder, "--port", first.port)
    assert (status, "HTTP 307" in printed, desktop.requests) == (2, True, [])


def test_no_proxy_sees_it(run, folder, desktop, monkeypatch):
    with mock_cytoscape.running() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.port}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert run("open", folder, "--port", desktop.port)[0] == 0
    assert (proxy.requests, desktop.requests) == ([], ["GET", "POST"])


def test_from_python(result, desktop, as_genome, caplog):
    sent = gn.to_cytoscape(result, port=desktop.port)
    assert (len(sent.nodes), "`whole=True`" in caplog.text) == (result.communities.count(), True)
    gn.to_cytoscape(result, community=2, title="a & b", port=desktop.port)
    assert names_sent(desktop) == result.communities.members(2).tolist()
    assert desktop.query["title"] == "a & b: community 2"
    gn.to_cytoscape(result.network, genes=["G000", "G001", "nobody"], steps=0, port=desktop.port)
    assert (names_sent(desktop), "nobody" in caplog.text) == (["G000", "G001"], True)
    gn.to_cytoscape(result.network, whole=True, port=desktop.port)
    assert names_sent(desktop) == result.network.nodes.tolist()


def test_refusals_in_python(result, closed_port):
    with pytest.raises(gn.OutputError, match=r"(?s)No Cytoscape answers.*write_network"):
        gn.to_cytoscape(result, port=closed_port)
    with pytest.raises(gn.OptionError, match="`steps=` does not apply"):
        gn.to_cytoscape(result, steps=2, port=closed_port)
    with pytest.raises(gn.InputError):
        gn.to_cytoscape(result, genes=[], port=closed_port)
