"""Seeing to the background work that nobody owns, be it new or left by a process that died."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING

from reflection.errors import BadInput
from reflection.service.jobs import engine
from reflection.store.database import Database, database

if TYPE_CHECKING:
    from reflection.service.jobs.queue import Queue

SWEEP_SECONDS = 1
Take = Callable[[Database, str], Awaitable[object]]


@dataclass(frozen=True)
class JobKind:
    abandoned: Callable[[Database], list[str]]
    take: Take  # claims one and finishes it; does nothing if it has an owner
    at_once: int = 100  # how many one process picks up
    queue: str | None = None  # on PostgreSQL, the queue that shares them out

    def start(self, job_id: str) -> None:
        """Sooner than the next sweep would."""
        db = database()
        engine.spawn(self.offer(db, job_id) if self.is_queued(db) else _attempt(self.take, db, job_id))

    def is_queued(self, db: Database) -> bool:
        return bool(self.queue) and not db.is_sqlite

    async def offer(self, db: Database, job_id: str) -> None:
        await _queue(db, self.take).offer(job_id, self.queue or "")


async def sweep(kinds: Iterable[JobKind]) -> None:
    """For ever."""
    await asyncio.gather(*map(_sweep, kinds))


def shared_database(kind: JobKind) -> str:
    """Its name. Raises if a worker could not share it."""
    if (db := database()).is_sqlite:
        raise BadInput("A worker needs PostgreSQL; set REFLECTION_DATABASE_URL, or just use the app.")
    _queue(db, kind.take)
    return db.name


async def _sweep(kind: JobKind) -> None:
    busy: dict[str, asyncio.Future[None]] = {}
    worker = None
    try:
        while True:
            busy = {job_id: task for job_id, task in busy.items() if not task.done()}
            try:
                db = await asyncio.to_thread(database)
                if kind.queue and kind.is_queued(db) and not worker:
                    worker = asyncio.create_task(_queue(db, kind.take).work(kind.queue, kind.at_once))
                for job_id in await asyncio.to_thread(kind.abandoned, db):
                    if worker:
                        await kind.offer(db, job_id)
                    elif job_id not in busy and len(busy) < kind.at_once:
                        busy[job_id] = _pick_up(kind.take, db, job_id)
            except Exception as fault:
                engine.complain(fault)
            if busy:
                await asyncio.wait(busy.values(), timeout=SWEEP_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            else:
                await asyncio.sleep(SWEEP_SECONDS)
    finally:
        if worker:
            worker.cancel()


def _pick_up(take: Take, db: Database, job_id: str) -> asyncio.Future[None]:
    """Apart from its caller: a process that shuts down leaves its jobs to be resumed, not cancelled."""
    return asyncio.shield(asyncio.wrap_future(engine.spawn(_attempt(take, db, job_id))))


async def _attempt(take: Take, db: Database, job_id: str) -> None:
    try:
        await take(db, job_id)
    except Exception as fault:
        engine.complain(fault)
        await asyncio.sleep(SWEEP_SECONDS)


@cache
def _queue(db: Database, take: Take) -> "Queue":
    from reflection.service.jobs.queue import Queue

    return Queue(db, partial(_pick_up, take, db))
