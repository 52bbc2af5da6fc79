"""The app's runs: started without waiting, and picked up again after a crash."""

import asyncio
import logging
import time
from functools import cache
from itertools import count
from typing import TYPE_CHECKING

from reflection.core.journal import Journal
from reflection.core.run import Run
from reflection.errors import BadInput, NotFound, StoreError
from reflection.service.jobs import engine
from reflection.service.runs.advance import Watcher, advance, cancel, require_resumable, take_over
from reflection.service.runs.stored_journal import LeasedJournal, in_store
from reflection.store import runs
from reflection.store.database import Database, database

if TYPE_CHECKING:
    from reflection.service.jobs.queue import Queue

_PEOPLE: tuple[runs.Origin, ...] = ("app", "api")
_BATCHES: tuple[runs.Origin, ...] = ("upload",)
ORIGINS = (*_PEOPLE, *_BATCHES)
_AT_ONCE = {False: 64, True: 8}  # by `batch`: the runs that one process takes from the database or the queue
_SWEEP_SECONDS = 1
_FOLLOW_SECONDS = 0.1
_log = logging.getLogger("reflection")


def launch(run: Run, origin: runs.Origin = "app") -> str:
    """Store a new run and let it go on in the background: here on SQLite, and anywhere on PostgreSQL."""
    db = database()
    if db.is_sqlite:
        engine.spawn(advance(engine.call(LeasedJournal.create(db, run, origin))))
    else:
        queue = _queue(db)
        runs.create(db, run, origin, owner=None)
        engine.call(queue.offer(run.id, batch=origin in _BATCHES))
    return run.id


async def through_queue(db: Database, run: Run, watch: Watcher) -> Run:
    """Have whichever process is free finish a stored run of a batch, and follow it from here."""
    mirror, offered_at = Journal(run), -float(_SWEEP_SECONDS)
    watch(mirror)
    try:
        while not run.stop_reason:
            pulse = await in_store(db, lambda: runs.pulse(db, run.id))
            if pulse.event_count > len(run.events):
                for event in (await in_store(db, lambda: runs.load(db, run.id))).events[len(run.events) :]:
                    mirror.add(event)
                continue
            if not pulse.owned and time.monotonic() - offered_at > _SWEEP_SECONDS:
                await _queue(db).offer(run.id, batch=True)
                offered_at = time.monotonic()
            await asyncio.sleep(_FOLLOW_SECONDS)
    except asyncio.CancelledError:
        await cancel(db, run.id)
        raise
    return run


def try_again(run: Run) -> None:
    """Go on with a run that ended in an error, or whose program is gone."""
    require_resumable(run)
    if journal := engine.call(take_over(database(), run.id, after_error=True)):
        engine.call(journal.saved())
        engine.spawn(advance(journal))


def require_queue() -> str:
    """The name of the database that workers share."""
    if (db := database()).is_sqlite:
        raise BadInput("A worker needs PostgreSQL; set REFLECTION_DATABASE_URL, or just use the app.")
    _queue(db)
    return db.name


def stop(run_id: str) -> None:
    engine.call(cancel(database(), run_id))


async def sweep() -> None:
    """For ever: see to the background runs that nobody owns, be they new or left by a process that died."""
    complaint = ""
    while True:
        try:
            db = await asyncio.to_thread(database)
            await (_sweep_here(db) if db.is_sqlite else _sweep_into_queue(db))
        except StoreError as error:
            if str(error) != complaint:
                _log.error("%s", complaint := str(error))
        await asyncio.sleep(_SWEEP_SECONDS)


async def _sweep_here(db: Database) -> None:
    busy: dict[bool, dict[str, asyncio.Task[None]]] = {False: {}, True: {}}
    while True:
        for batch, tasks in busy.items():
            for run_id in [run_id for run_id, task in tasks.items() if task.done()]:
                del tasks[run_id]
            for run_id in await _unowned(db, batch):
                if run_id not in tasks and len(tasks) < _AT_ONCE[batch]:
                    tasks[run_id] = asyncio.create_task(_pick_up(db, run_id))
        if busy[True]:
            await asyncio.wait(
                busy[True].values(), timeout=_SWEEP_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
        else:
            await asyncio.sleep(_SWEEP_SECONDS)


async def _sweep_into_queue(db: Database) -> None:
    queue = _queue(db)
    workers = [
        asyncio.create_task(queue.work(batch=batch, concurrency=most)) for batch, most in _AT_ONCE.items()
    ]
    try:
        for sweeps in count():
            for batch in _AT_ONCE:
                for run_id in await _unowned(db, batch):
                    await queue.offer(run_id, batch=batch)
            if sweeps % 60 == 0:
                await queue.forget_dead_workers()
            await asyncio.sleep(_SWEEP_SECONDS)
    finally:
        for worker in workers:
            worker.cancel()


async def _unowned(db: Database, batch: bool) -> list[str]:
    return await in_store(db, lambda: runs.abandoned(db, _BATCHES if batch else _PEOPLE, 64))


@cache
def _queue(db: Database) -> "Queue":
    from reflection.service.jobs.queue import Queue

    return Queue(db, lambda run_id: _pick_up(db, run_id))


async def _pick_up(db: Database, run_id: str) -> None:
    try:
        if journal := await take_over(db, run_id):
            # Apart from this task: a process that shuts down leaves its runs to be resumed, not cancelled.
            await asyncio.wait([asyncio.wrap_future(engine.spawn(advance(journal)))])
    except (StoreError, NotFound) as error:
        _log.error("%s", error)
