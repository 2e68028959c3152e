import gzip
import hashlib
import json
import socket

import made
import mock_downloads
import pytest
from mock_downloads import cut, cut_in_chunks, cut_without_length, reset, status

import genenet as gn

GAF = gzip.compress(made.gaf(*(made.gaf_row(f"G{at}", 2) for at in range(500))).encode())
PATH = "/annotations/gaf/HUMAN-uniprot.gaf.gz"


@pytest.fixture
def server():
    with mock_downloads.running({PATH: GAF, "/obo/go/go-basic.obo": made.OBO.encode()}) as mock:
        yield mock


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that would have been slept."""
    slept = []
    monkeypatch.setattr("genenet.io.transfer.sleep", slept.append)
    return slept


def fetch(server, cache, resource="annotations"):
    paths = gn.download("human", [resource], cache=cache, mirror=server.address, refresh=True)
    return paths[resource]


def test_files_are_recorded_and_reused(server, tmp_path, run):
    command = [
        "download",
        "human",
        "--only",
        "ontology,annotations",
        "--cache",
        tmp_path,
        "--mirror",
        server.address,
    ]
    assert run(*command)[0] == run(*command)[0] == 0
    assert len(server.asked) == 2
    record = json.loads((tmp_path / "HUMAN-uniprot.gaf.gz.json").read_text())
    assert (record["address"], record["sha256"]) == (
        server.address + PATH,
        hashlib.sha256(GAF).hexdigest(),
    )
    (tmp_path / "go-basic.obo").write_text("spoiled")
    run(*command)
    assert (tmp_path / "go-basic.obo").read_text() == made.OBO


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (b"<html>Sorry</html>", "web page"),
        (GAF[:-20], "cut off"),
        (b"", "404"),
        (b"a\tb\nc\td\n", "not GAF"),
    ],
    ids=["page", "cut archive", "absent", "other data"],
)
def test_a_bad_answer_is_final_and_leaves_the_cache(server, tmp_path, waits, body, message):
    path = fetch(server, tmp_path)
    server.files[PATH] = body
    with pytest.raises(gn.InputError, match=message):
        fetch(server, tmp_path)
    assert (path.read_bytes(), waits) == (GAF, [])


@pytest.mark.parametrize(
    "mishap",
    [*map(status, (429, 500, 502, 503, 504)), cut, cut_without_length, cut_in_chunks, reset],
)
def test_a_passing_failure_is_tried_again(server, tmp_path, waits, caplog, mishap):
    server.mishaps = [mishap, mishap]
    assert fetch(server, tmp_path).read_bytes() == GAF
    assert waits == [2, 4]
    assert "Trying again in 4 seconds" in caplog.text


def test_an_ontology_that_was_cut_silently_is_fetched_again(server, tmp_path, waits):
    whole = gzip.decompress((made.DATA / "go.obo.gz").read_bytes())
    server.files["/obo/go/go-basic.obo"] = whole
    server.mishaps = [cut_without_length]
    assert (fetch(server, tmp_path, "ontology").read_bytes() == whole, waits) == (True, [2])


@pytest.mark.parametrize(("mishap", "message"), [(status(503), "503"), (cut, "was cut")])
def test_tries_come_to_an_end(server, tmp_path, waits, mishap, message):
    path = fetch(server, tmp_path)
    server.mishaps = [mishap] * 9
    with pytest.raises(gn.InputError, match=f"in 5 tries: .*{message}"):
        fetch(server, tmp_path)
    assert (path.read_bytes(), waits) == (GAF, [2, 4, 8, 16])


@pytest.mark.parametrize(
    ("asked", "waited"),
    [("30", 30), ("86400", 60), ("Fri, 01 Jan 2100 00:00:00 GMT", 60), ("soon", 2)],
)
def test_retry_after_is_honoured_within_a_bound(server, tmp_path, waits, asked, waited):
    server.mishaps = [status(429, retry_after=asked)]
    fetch(server, tmp_path)
    assert waits == [waited]


def test_an_unknown_host_is_given_up_at_once(server, tmp_path, waits, monkeypatch):
    def offline(*_):
        raise socket.gaierror(-2, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", offline)
    with pytest.raises(gn.InputError, match=r"gaf.gz: \[Errno -2\] Name or service not known"):
        fetch(server, tmp_path)
    assert waits == []
