"""Worker processes that run a function under a deadline. A thread that never ends can't be stopped."""

import asyncio
import faulthandler
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from reflection.errors import ModelError

T = TypeVar("T")
SECONDS: float = 10
_MOST_WORKERS = 4


class Unfinished(ModelError):
    """Why a check has no result. As after a failed call, its verdict is unscored."""


async def run(function: Callable[..., T], *arguments: object, extra_seconds: float = 0) -> T:
    """`function` and its arguments are pickled. Raises Unfinished if it gives no result."""
    threads, idle = _pool(os.getpid())
    return await asyncio.wrap_future(threads.submit(_run, idle, function, arguments, SECONDS + extra_seconds))


@cache
def _pool(process_id: int) -> tuple[ThreadPoolExecutor, list[Any]]:
    """A forked process inherits no threads, and so gets its own."""
    return ThreadPoolExecutor(_MOST_WORKERS, "reflection-checks"), []


def _run(idle: list[Any], function: Callable[..., T], arguments: object, seconds: float) -> T:
    worker = _take(idle)
    try:
        pickle.dump((function, arguments, seconds), worker.stdin)
        worker.stdin.flush()
        result: T | Unfinished = pickle.load(worker.stdout)
    except (EOFError, OSError, pickle.UnpicklingError):
        worker.communicate()
        raise Unfinished(
            f"The check did not finish in {seconds:.3g} seconds; simplify it, or shorten the answer."
        ) from None
    idle.append(worker)
    if isinstance(result, Unfinished):
        raise result
    return result


def _take(idle: list[Any]) -> Any:
    """The one that was used last, as it has the most in its caches."""
    with suppress(IndexError):
        while (worker := idle.pop()).poll() is not None:
            pass
        return worker
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,
    )


def serve() -> None:
    """Until its parent is gone. The watchdog is a thread outside Python, so no check can hold it up."""
    with open(os.devnull, "w") as nowhere, suppress(EOFError, BrokenPipeError):  # noqa: PTH123
        while True:
            function, arguments, seconds = pickle.load(sys.stdin.buffer)
            faulthandler.dump_traceback_later(seconds, file=nowhere, exit=True)
            try:
                result = function(*arguments)
            except Exception as error:
                result = Unfinished(f"The check can't be applied to this answer ({error!r:.200}).")
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(result, sys.stdout.buffer)
            sys.stdout.buffer.flush()
