import gzip
import hashlib
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import made
import pytest

import genenet as gn

GAF = gzip.compress(made.gaf(*(made.gaf_row(f"G{at}", 2) for at in range(500))).encode())
PATH = "/annotations/gaf/HUMAN-uniprot.gaf.gz"


@pytest.fixture
def server():
    """A local stand-in that, like GO's, refuses the agents of HTTP libraries."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            local.asked.append(self.path)
            body = local.files.get(self.path, b"")
            self.send_response(
                403 if "Mozilla" not in self.headers["User-Agent"] else 200 if body else 404
            )
            self.send_header("Content-Length", str(len(body) + local.missing))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as local:
        local.files, local.asked, local.missing = (
            {PATH: GAF, "/obo/go/go-basic.obo": made.OBO.encode()},
            [],
            0,
        )
        local.address = f"http://127.0.0.1:{local.server_port}"
        Thread(target=local.serve_forever, args=[0.01], daemon=True).start()
        yield local
        local.shutdown()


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
    ("body", "missing", "message"),
    [
        (b"<html>Sorry</html>", 0, "web page"),
        (GAF[:-20], 0, "cut off"),
        (GAF, 9, "Could not fetch"),
        (b"", 0, "404"),
        (b"a\tb\nc\td\n", 0, "not GAF"),
    ],
    ids=["page", "cut archive", "short answer", "absent", "other data"],
)
def test_a_bad_answer_leaves_the_cache_as_it_was(server, tmp_path, body, missing, message):
    options = {"cache": tmp_path, "mirror": server.address, "refresh": True}
    path = gn.download("human", ["annotations"], **options)["annotations"]
    server.files[PATH], server.missing = body, missing
    with pytest.raises(gn.InputError, match=message):
        gn.download("human", ["annotations"], **options)
    assert path.read_bytes() == GAF
