"""A server on loopback that keeps what is posted to it."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        status = self.server.status
        self.server.posts.append(
            (status, self.rfile.read(int(self.headers["content-length"])), dict(self.headers))
        )
        self.send_response(status)
        self.send_header("content-length", "0")
        self.end_headers()


@pytest.fixture
def receiver():
    """Set `status` to answer with another. `posts` has each status, body and headers."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.status, server.posts, server.url = 200, [], f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
