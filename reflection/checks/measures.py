"""Running checks, each in a worker process under one deadline: a thread that never ends can't be stopped.

A check scores 100 only when it is met, and otherwise by how near it came. Each `fix` stands alone, because
in `redraft` the writer never sees the draft.
"""

import faulthandler
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache

from reflection.checks import kind_of, validate_check
from reflection.checks.measured import Measured, unscored

SECONDS: float = 10
_WORKERS = 4
_thread = threading.local()


def measure(kind: str, value: object, text: str) -> Measured:
    return start_measuring(kind, value, text).result()


def start_measuring(kind: str, value: object, text: str) -> Future[Measured]:
    """A value that is not valid gives BadInput."""
    return _threads(os.getpid()).submit(_ask_worker, kind, value, text)


@cache
def _threads(process_id: int) -> ThreadPoolExecutor:
    """Each has a worker. A forked process inherits no threads, and so gets its own."""
    return ThreadPoolExecutor(_WORKERS, "reflection-checks")


def _ask_worker(kind: str, value: object, text: str) -> Measured:
    job = pickle.dumps((kind, validate_check(kind, value), text, SECONDS))
    if not hasattr(_thread, "worker") or _thread.worker.poll() is not None:
        _thread.worker = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,
        )
    try:
        _thread.worker.stdin.write(job)
        _thread.worker.stdin.flush()
        measured: Measured = pickle.load(_thread.worker.stdout)
    except (EOFError, OSError, pickle.UnpicklingError):
        _thread.worker.communicate()
        return unscored(
            f"The check did not finish in {SECONDS:g} seconds; simplify it, or shorten the answer."
        )
    return measured


def _work() -> None:
    """Until its parent is gone. The watchdog is a thread outside Python, so no check can hold it up."""
    with open(os.devnull, "w") as nowhere, suppress(EOFError, BrokenPipeError):  # noqa: PTH123
        while True:
            kind, value, text, seconds = pickle.load(sys.stdin.buffer)
            faulthandler.dump_traceback_later(seconds, file=nowhere, exit=True)
            try:
                measured = kind_of(kind).measure(value, text)
            except Exception as error:
                measured = unscored(f"The check can't be applied to this answer ({error!r:.200}).")
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(measured, sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _work()
