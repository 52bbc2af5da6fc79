"""A journal that stores its run, for as long as it holds the lease."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar
from uuid import uuid4

from reflection.core.journal import Journal, Live
from reflection.core.run import Run
from reflection.store import runs
from reflection.store.database import Database

_LOOK_SECONDS = 0.08  # how often the streamed text is looked at, and written if it has changed
_BEAT_SECONDS = 0.4  # the longest time without renewing the lease and reading the stop flag
T = TypeVar("T")


class LeasedJournal(Journal):
    def __init__(self, db: Database, run: Run, owner: str) -> None:
        super().__init__(run)
        self._db, self._owner = db, owner
        self._stored = len(run.events)
        self._stop_requested = False
        self._streamed: list[Live] = []
        self._written_at = time.monotonic()
        self._writing = asyncio.Lock()

    @classmethod
    async def create(cls, db: Database, run: Run, origin: runs.Origin) -> "LeasedJournal":
        owner = uuid4().hex
        await in_store(db, lambda: runs.create(db, run, origin, owner))
        return cls(db, run, owner)

    @classmethod
    async def claim(cls, db: Database, run_id: str) -> "LeasedJournal | None":
        """The run's journal, or None while another owner is alive."""
        owner = uuid4().hex
        run = await in_store(db, lambda: runs.load(db, run_id) if runs.claim(db, run_id, owner) else None)
        return cls(db, run, owner) if run else None

    async def release(self) -> None:
        await in_store(self._db, lambda: runs.release(self._db, self.run.id, self._owner))

    async def saved(self) -> None:
        if self._stored < len(self.run.events):
            await asyncio.shield(self._write(beat=False))

    async def stop_requested(self) -> None:
        while not self._stop_requested:
            await asyncio.sleep(_LOOK_SECONDS)
            news = self._stored < len(self.run.events) or self._streams() != self._streamed
            if news or time.monotonic() - self._written_at >= _BEAT_SECONDS:
                await asyncio.shield(self._write(beat=True))

    def _streams(self) -> list[Live]:
        return [stream for stream in self.live.values() if stream.text or stream.waiting]

    async def _write(self, *, beat: bool) -> None:
        """Shielded by its callers: a write that has begun must be counted, or it would be made twice."""
        async with self._writing:
            change = runs.Change.of(self.run, self._stored)
            if change.events or (beat and not self.run.stop_reason):
                live = runs.encode_live(self.live)
                self._streamed, self._written_at = [replace(s) for s in self._streams()], time.monotonic()
                self._stop_requested = await in_store(
                    self._db, lambda: runs.renew(self._db, change, self._owner, live)
                )
                self._stored += len(change.events)


async def in_store(db: Database, work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(db.writers, work)
