"""The real app, on a free port."""

import gc
import multiprocessing
import os
import socket
import sys
import urllib.request
from pathlib import Path
from typing import Self

from tests.support.scripted import wait_until

ROOT = Path(__file__).parents[2]
# Importing is most of an app's start, so all apps are forked from one process that has done it.
# It leaves out reflection.viewer, whose components register with the Streamlit that is running.
_SHARED_IMPORTS = [
    "alembic.command",
    "openai.resources.chat",
    "pandas",
    "plotly.graph_objects",
    "reflection.api",
    "reflection.cli",
    "reflection.lab.background_work",
    "reflection.lab.deleting",
    "reflection.lab.experiments.report",
    "reflection.service.runs.examples",
    "streamlit.web.cli",
    "streamlit.web.server.starlette.starlette_app",
    __name__,
]


def free_port(preferred=0):
    try:
        with socket.create_server(("127.0.0.1", preferred)) as probe:
            return probe.getsockname()[1]
    except OSError:
        if not preferred:
            raise
        return free_port()


def _processes():
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    multiprocessing.set_forkserver_preload(_SHARED_IMPORTS)
    return multiprocessing.get_context("forkserver")


def _serve(port, environment, log):
    from reflection.cli import main

    gc.freeze()  # a full collection would copy every page that is shared with the parent
    os.environ.clear()
    os.environ.update(environment, STREAMLIT_SERVER_HEADLESS="true")
    with log.open("a") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    sys.argv = ["reflection", "ui", "--port", str(port)]
    main()


class App:
    """`reflection ui` in a process of its own, with the environment and the folder of the moment of its start."""

    last_port = 0  # at the same address, a browser has Streamlit's scripts in its cache

    def __init__(self, log: Path) -> None:
        self.log, self.process = log, None
        self.port = App.last_port = free_port(App.last_port)
        self.url = f"http://127.0.0.1:{self.port}"
        log.touch()

    def start(self) -> Self:
        self.process = _processes().Process(target=_serve, args=(self.port, dict(os.environ), self.log))
        self.process.start()
        wait_until(self._answers)
        return self

    def kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process.join()

    def _answers(self):
        assert self.process.is_alive(), self.log.read_text()
        try:
            return urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=5).status == 200
        except OSError:
            return False
