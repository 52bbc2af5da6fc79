"""The app's runs: started without waiting, and picked up again after a crash."""

import asyncio
import logging

from reflection.errors import StoreError
from reflection.run import Run
from reflection.service import engine
from reflection.service.advance import advance, cancel, require_resumable, take_over
from reflection.service.lease import LeasedJournal, in_store
from reflection.store import runs
from reflection.store.database import Database, database

ORIGINS: tuple[runs.Origin, ...] = ("app", "api")
_SWEEP_SECONDS = 1
_log = logging.getLogger("reflection")


def launch(run: Run, origin: runs.Origin = "app") -> str:
    """Store a new run and let it go on in the background."""
    journal = engine.call(LeasedJournal.create(database(), run, origin))
    engine.spawn(advance(journal))
    return run.id


def try_again(run: Run) -> None:
    """Go on with a run that ended in an error, or whose program is gone."""
    require_resumable(run)
    engine.call(_pick_up(database(), run.id, after_error=True))


def stop(run_id: str) -> None:
    engine.call(cancel(database(), run_id))


async def _pick_up(db: Database, run_id: str, *, after_error: bool = False) -> None:
    if journal := await take_over(db, run_id, after_error=after_error):
        await journal.saved()
        engine.spawn(advance(journal))


async def sweep() -> None:
    """For ever: resume the app's runs whose owner has died."""
    complaint = ""
    while True:
        try:
            await _sweep_once(await asyncio.to_thread(database))
        except StoreError as error:
            if str(error) != complaint:
                _log.error("%s", complaint := str(error))
        await asyncio.sleep(_SWEEP_SECONDS)


async def _sweep_once(db: Database) -> None:
    for run_id in await in_store(db, lambda: runs.abandoned(db, ORIGINS)):
        await _pick_up(db, run_id)
