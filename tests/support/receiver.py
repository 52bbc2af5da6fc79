"""A server on loopback that keeps what is posted to it."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        status = self.server.answer(body)
        self.server.posts.append((status, body, dict(self.headers)))
        self.send_response(status)
        self.send_header("content-length", "0")
        self.send_header("retry-after", self.server.retry_after)
        self.end_headers()


@pytest.fixture
def receiver():
    """Set `status`, or `answer` to a function of the body. `posts` has each status, body and headers."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.status, server.posts, server.url = 200, [], f"http://127.0.0.1:{server.server_port}"
    server.retry_after = 0
    server.answer = lambda body: server.status
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
