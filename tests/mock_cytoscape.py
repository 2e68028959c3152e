"""A stand-in for the CyREST service of Cytoscape's desktop, on a free port of its own."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

VERSION = (200, {"apiVersion": "v1", "cytoscapeVersion": "3.10.2"})
LOADED = (200, {"networkSUID": 52})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(self.server.version if self.path == "/v1/version" else (404, {}))

    def do_POST(self):
        address = urlsplit(self.path)
        self.server.body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.query = dict(parse_qsl(address.query))
        is_json = self.headers["Content-Type"] == "application/json"
        self.answer(self.server.loaded if address.path == "/v1/networks" and is_json else (404, {}))

    def answer(self, reply):
        """A reply is a status with a JSON value, or else raw bytes."""
        self.server.requests.append(self.command)
        if isinstance(reply, bytes):
            self.wfile.write(reply)
            return
        status, value = reply
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def running(version=VERSION, loaded=LOADED):
    """The server, with its `port`, its `requests`, and the `body` and `query` last posted."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.version, server.loaded = version, loaded
        server.port = server.server_port
        server.requests, server.body, server.query = [], None, None
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
