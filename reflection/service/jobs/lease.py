"""Owning a job: the heartbeat, and the end that is stored however the work ends."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from typing import Any, TypeVar

from reflection.errors import ReflectionError, StoreError, Unreachable
from reflection.store.database import Database
from reflection.store.leases import Holder, State

T = TypeVar("T")
BEAT_SECONDS = 0.4  # the longest time without renewing the lease and reading the stop flag
OUTAGE_SECONDS = 30  # how long a database that can't be reached is waited for
_LOOK_SECONDS = 0.08
_log = logging.getLogger("reflection")


async def in_store(db: Database, work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(db.writers, work)


async def through_outage(db: Database, work: Callable[[], T]) -> T:
    """`work` must bear repeating: a connection can be lost after its commit."""
    deadline = time.monotonic() + OUTAGE_SECONDS
    while True:
        try:
            return await in_store(db, work)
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
        self._stop_requested |= await through_outage(self.holder.db, work)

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


class Owner(Lease):
    """Takes a job whose row has a state and an error to its end. A run's end is an event instead."""

    def __init__(self, holder: Holder) -> None:
        super().__init__(holder)
        self.progress: Callable[[], Mapping[str, Any]] = dict  # the columns that each beat writes
        self.on_beat: Callable[[], None] | None = None
        self._ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._ending: tuple[State, str | None] | None = None

    def end(self, state: State, error: str | None = None) -> None:
        """Cut the work short. The first reason counts."""
        self._ending = self._ending or (state, error)
        self._ended.cancel()

    async def run(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        async def whole() -> None:
            await self._beat()
            if not self._stop_requested:  # asked of an owner that has died
                await work()
                self.end("done")

        await supervise(self._close, whole(), self.heartbeat(self._beat), self._ended)

    async def _beat(self) -> None:
        progress = self.progress()
        await self.write(lambda: self.holder.update(progress))
        if self.on_beat:
            await in_store(self.holder.db, self.on_beat)

    async def _close(self, fault: Exception | None) -> None:
        if isinstance(fault, Unreachable):
            raise fault
        # A full disk ends it too: resumed every few seconds, it would pay for what it can't store.
        state, error = ("error", describe(fault)) if fault else self._ending or ("cancelled", None)
        ending = {**self.progress(), "state": state, "error": error}
        await self.write(lambda: self.holder.update(ending, last=True))
        if isinstance(fault, StoreError):
            raise fault
