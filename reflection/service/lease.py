"""A journal that stores its run, for as long as it holds the lease."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar
from uuid import uuid4

from reflection.events import Event
from reflection.journal import Journal
from reflection.run import Run
from reflection.store import runs
from reflection.store.database import Database

_BEAT_SECONDS = 0.15
_GATHER_SECONDS = 0.02  # verdicts that come together are stored together
T = TypeVar("T")


class LeasedJournal(Journal):
    def __init__(self, db: Database, run: Run, owner: str) -> None:
        super().__init__(run)
        self._db, self._owner = db, owner
        self._stored = len(run.events)
        self._stop_requested = False
        self._writing = asyncio.Lock()
        self._news = asyncio.Event()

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

    def add(self, event: Event) -> None:
        super().add(event)
        self._news.set()

    async def saved(self) -> None:
        if self._stored < len(self.run.events):
            await asyncio.shield(self._write(beat=False))

    async def stop_requested(self) -> None:
        while not self._stop_requested:
            with suppress(TimeoutError):
                async with asyncio.timeout(_BEAT_SECONDS):  # wait_for can swallow a cancellation
                    await self._news.wait()
            beat = not self._news.is_set()
            await asyncio.sleep(0 if beat else _GATHER_SECONDS)
            await asyncio.shield(self._write(beat=beat))

    async def _write(self, *, beat: bool) -> None:
        """Shielded by its callers: a write that has begun must be counted, or it would be made twice."""
        async with self._writing:
            self._news.clear()
            change = runs.Change.of(self.run, self._stored)
            if change.events or (beat and not self.run.stop_reason):
                live = runs.encode_live(self.live)
                self._stop_requested = await in_store(
                    self._db, lambda: runs.renew(self._db, change, self._owner, live)
                )
                self._stored += len(change.events)


async def in_store(db: Database, work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(db.writers, work)
