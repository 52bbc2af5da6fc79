"""Owning a job: the heartbeat, and the end that is stored however the work ends."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from typing import Any, TypeVar

from reflection.errors import ReflectionError, Unreachable
from reflection.store.database import Database
from reflection.store.leases import Holder

T = TypeVar("T")
BEAT_SECONDS = 0.4  # the longest time without renewing the lease and reading the stop flag
OUTAGE_SECONDS = 30  # how long a database that can't be reached is waited for
_LOOK_SECONDS = 0.08
_log = logging.getLogger("reflection")


async def in_store(db: Database, work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(db.writers, work)


async def through_outage(work: Callable[[], T], threads: Executor | None = None) -> T:
    """`work` must bear repeating: a connection can be lost after its commit."""
    deadline = time.monotonic() + OUTAGE_SECONDS
    while True:
        try:
            return await asyncio.get_running_loop().run_in_executor(threads, work)
        except Unreachable:
            if time.monotonic() > deadline:
                raise
        await asyncio.sleep(BEAT_SECONDS)


class Lease:
    def __init__(self, holder: Holder) -> None:
        self.holder = holder
        self._stop_requested = False
        self._written_at = time.monotonic()

    async def write(self, work: Callable[[], bool]) -> None:
        """`work` stores something as the holder, and gives the stop flag."""
        self._written_at = time.monotonic()
        self._stop_requested |= await through_outage(work, self.holder.db.writers)

    async def heartbeat(
        self, beat: Callable[[], Awaitable[None]], has_news: Callable[[], bool] = bool
    ) -> None:
        """Return when somebody asks for a stop. Until then `beat` writes, when it has news or is due."""
        while not self._stop_requested:
            await asyncio.sleep(_LOOK_SECONDS)
            if has_news() or time.monotonic() - self._written_at >= BEAT_SECONDS:
                await beat()


async def supervise(close: Callable[[Exception | None], Awaitable[None]], *rivals: Awaitable[Any]) -> None:
    """Wait for the first to end, or to be cancelled; then end the others, and `close` with any fault."""
    tasks = [asyncio.ensure_future(rival) for rival in rivals]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        outcomes = await asyncio.gather(*tasks, return_exceptions=True)
        await close(next((outcome for outcome in outcomes if isinstance(outcome, Exception)), None))


def describe(fault: Exception) -> str:
    if isinstance(fault, ReflectionError):
        return str(fault)
    _log.error("Background work met an unexpected fault", exc_info=fault)
    return f"Reflection Studio met a fault of its own ({type(fault).__name__}); the log has the details to report."
