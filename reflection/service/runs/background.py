"""The app's runs: started without waiting, and picked up again after a crash."""

import asyncio
import time

from reflection.runs.journal import Journal
from reflection.runs.run import Run
from reflection.service.jobs import engine
from reflection.service.jobs.lease import in_store
from reflection.service.jobs.sweep import SWEEP_SECONDS, JobKind
from reflection.service.runs.advance import (
    LeasedJournal,
    Watcher,
    advance,
    can_resume,
    cancel,
    require_resumable,
    take_over,
)
from reflection.store import runs
from reflection.store.database import Database, database

_PEOPLE: tuple[runs.Origin, ...] = ("app", "api")
_BATCHES: tuple[runs.Origin, ...] = ("upload",)
ORIGINS = (*_PEOPLE, *_BATCHES)
_FOLLOW_SECONDS = 0.1


async def _take(db: Database, run_id: str) -> None:
    if journal := await take_over(db, run_id):
        await advance(journal)


RUN = JobKind(lambda db: runs.abandoned(db, _PEOPLE, 64), _take, 64, "reflection-people")
BATCH_RUN = JobKind(lambda db: runs.abandoned(db, _BATCHES, 64), _take, 8, "reflection-batches")


def launch(run: Run, origin: runs.Origin = "app") -> str:
    """Store a new run and let it go on in the background: here on SQLite, and anywhere on PostgreSQL."""
    db = database()
    if run.stop_reason:
        runs.create(db, run, origin, owner=None)
    elif db.is_sqlite:
        engine.spawn(advance(engine.call(LeasedJournal.create(db, run, origin))))
    else:
        runs.create(db, run, origin, owner=None)
        (BATCH_RUN if origin in _BATCHES else RUN).start(run.id)
    return run.id


async def through_queue(db: Database, run: Run, watch: Watcher) -> Run:
    """Have whichever process is free finish a stored run of a batch, and follow it from here."""
    mirror, offered_at = Journal(run), -float(SWEEP_SECONDS)
    watch(mirror)
    try:
        while not run.stop_reason:
            pulse = await in_store(db, lambda: runs.pulse(db, run.id))
            if pulse.event_count > len(run.events):
                for event in (await in_store(db, lambda: runs.load(db, run.id))).events[len(run.events) :]:
                    mirror.add(event)
                continue
            if not pulse.owned and time.monotonic() - offered_at > SWEEP_SECONDS:
                await BATCH_RUN.offer(db, run.id)
                offered_at = time.monotonic()
            await asyncio.sleep(_FOLLOW_SECONDS)
    except asyncio.CancelledError:
        await cancel(db, run.id)
        raise
    return run


def try_again(run: Run) -> None:
    """Go on with a run that a failed call ended, or whose program is gone."""
    require_resumable(run)
    if journal := engine.call(take_over(database(), run.id, can_resume)):
        engine.call(journal.saved())
        engine.spawn(advance(journal))


def stop(run_id: str) -> None:
    engine.call(cancel(database(), run_id))
