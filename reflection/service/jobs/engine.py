"""The one thread on which runs execute when their caller is not async."""

import asyncio
import logging
import os
import threading
import time
from collections.abc import Coroutine
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from reflection.errors import ReflectionError

T = TypeVar("T")
_log = logging.getLogger("reflection")
_loops: list[asyncio.AbstractEventLoop] = []
_background: set[Future[Any]] = set()
_complaints: dict[str, float] = {}
_QUIET_SECONDS = 60
_starting = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_loops.clear)


def _loop() -> asyncio.AbstractEventLoop:
    with _starting:
        if not _loops:
            _loops.append(asyncio.SelectorEventLoop())  # psycopg refuses Windows' usual one
            threading.Thread(target=_loops[0].run_forever, name="reflection-engine", daemon=True).start()
        return _loops[0]


def spawn(work: Coroutine[Any, Any, T]) -> Future[T]:
    """Start work that outlives its caller."""
    future = asyncio.run_coroutine_threadsafe(work, _loop())
    _background.add(future)
    future.add_done_callback(_finished)
    return future


def _finished(future: Future[Any]) -> None:
    _background.discard(future)
    if not future.cancelled() and (fault := future.exception()):
        complain(fault)


def complain(fault: BaseException) -> None:
    """Log it, once a minute at most: many jobs meet one full disk, and each sweep meets it again."""
    now = time.monotonic()
    for said, at in list(_complaints.items()):
        if now - at > _QUIET_SECONDS:
            _complaints.pop(said, None)
    if str(fault) not in _complaints:
        _complaints[str(fault)] = now
        _log.error("%s", fault, exc_info=None if isinstance(fault, ReflectionError) else fault)


def call(work: Coroutine[Any, Any, T]) -> T:
    """The sync wrapper. It works inside a running event loop too, as in a notebook.

    On Ctrl-C the work is cancelled, and has put its run in order before the interrupt goes on.
    """
    ended = threading.Event()

    async def tracked() -> T:
        try:
            return await work
        finally:
            ended.set()

    future = asyncio.run_coroutine_threadsafe(tracked(), _loop())
    try:
        while not wait([future], timeout=0.5).done:  # Windows can't interrupt an endless wait
            pass
    except KeyboardInterrupt:
        future.cancel()
        ended.wait(10)
        raise
    return future.result()
