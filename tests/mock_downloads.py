"""A stand-in for the servers of GO and BioGRID, on a port of its own."""

import socket
import struct
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = self.server.files.get(self.path, b"")
        if self.server.mishaps:
            self.server.mishaps.pop(0)(self, body)
        elif "Mozilla" not in self.headers["User-Agent"]:  # as GO's server does
            self.answer(403)
        else:
            self.answer(200 if body else 404, body, {"Content-Length": len(body)})

    def answer(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def status(code, retry_after=None):
    headers = {"Retry-After": retry_after} if retry_after else {}
    return lambda handler, body: handler.answer(code, headers=headers)


def cut(handler, body):
    handler.answer(200, body[: len(body) // 2], {"Content-Length": len(body)})


def cut_without_length(handler, body):
    handler.answer(200, body[: len(body) // 2])


def cut_in_chunks(handler, body):
    handler.answer(200, b"%x\r\n" % len(body) + body[:9], {"Transfer-Encoding": "chunked"})


def reset(handler, body):
    handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    handler.connection.close()


@contextmanager
def running(files):
    """It serves `files` by their paths. The next requests meet its `mishaps`, one each."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.mishaps = dict(files), [], []
        server.address = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
