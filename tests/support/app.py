"""The real app, on a free port."""

import socket
import urllib.request
from pathlib import Path
from typing import Self

from tests.support.processes import Python
from tests.support.scripted import wait_until

ROOT = Path(__file__).parents[2]


def free_port(preferred=0):
    try:
        with socket.create_server(("127.0.0.1", preferred)) as probe:
            return probe.getsockname()[1]
    except OSError:
        if not preferred:
            raise
        return free_port()


class App:
    """`reflection ui` in a process of its own, with the environment and the folder of the moment of its start."""

    last_port = 0  # at the same address, a browser has Streamlit's scripts in its cache

    def __init__(self, log: Path) -> None:
        self.log, self.process = log, None
        self.port = App.last_port = free_port(App.last_port)
        self.url = f"http://127.0.0.1:{self.port}"
        log.touch()

    def start(self, command=("reflection", "ui", "--port")) -> Self:
        self.process = Python(
            ["-m", *command, self.port], self.log, self.log, STREAMLIT_SERVER_HEADLESS="true"
        )
        wait_until(self._answers)
        return self

    def kill(self) -> None:
        if self.process:
            self.process.kill()

    def _answers(self):
        assert self.process.is_running, self.log.read_text()
        try:
            return urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=5).status == 200
        except OSError:
            return False
