"""The real app, on a free port."""

import os
import socket
import urllib.request
from pathlib import Path

from tests.support.scripted import wait_until

ROOT = Path(__file__).parents[2]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class App:
    """The real app, started by `reflection ui` with the environment of that moment."""

    def __init__(self, spawn, log):
        self._spawn, self.log = spawn, log
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self, *flags):
        with self.log.open("a") as log:
            env = {**os.environ, "STREAMLIT_SERVER_HEADLESS": "true"}
            self.process = self._spawn("ui", "--port", self.port, *flags, stdout=log, stderr=log, env=env)
        wait_until(self._answers)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=5).status == 200
        except OSError:
            return False
