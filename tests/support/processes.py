"""Python programs in processes of their own. Importing is most of a start, so all are forked from one that has.

They end without calling `atexit`. A test of how a program starts or ends uses `subprocess`.
"""

import gc
import multiprocessing
import os
import runpy
import signal
import sys
from pathlib import Path

# Not reflection.viewer, whose components register with the Streamlit that is running.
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


def _context():
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    multiprocessing.set_forkserver_preload(_SHARED_IMPORTS)
    return multiprocessing.get_context("forkserver")


def _run(arguments, environment, files):
    from streamlit.components.v2.component_manager import BidiComponentManager

    gc.freeze()  # a full collection would copy every page that is shared with the parent
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore Ctrl-C
    os.environ.clear()
    os.environ.update(environment)
    for stream, path in zip((sys.stdout, sys.stderr), files, strict=True):
        with path.open("a") as file:
            os.dup2(file.fileno(), stream.fileno())
    # No installed package has a component, and looking through them all takes longer than the rest of a start.
    BidiComponentManager.discover_and_register_components = lambda *_, **__: None
    flag, program, *rest = arguments
    sys.argv = [flag, *rest]
    if flag == "-c":
        exec(program, {"__name__": "__main__"})
    else:
        runpy.run_module(program, run_name="__main__", alter_sys=True)


class Python:
    """`python -m ...` or `python -c ...`, with the environment and the folder of this moment."""

    def __init__(self, arguments, out: Path, err: Path, **variables) -> None:
        self._files = out, err
        given = [*map(str, arguments)], {**os.environ, **variables}, self._files
        self._process = _context().Process(target=_run, args=given)
        self._process.start()

    @property
    def is_running(self):
        return self._process.is_alive()

    def send_signal(self, number):
        os.kill(self._process.pid, number)

    def kill(self):
        self._process.kill()
        self._process.join()

    def finish(self):
        """Its exit status, stdout and stderr."""
        self._process.join(100)
        assert not self.is_running
        return self._process.exitcode, *(path.read_text(encoding="utf-8") for path in self._files)
