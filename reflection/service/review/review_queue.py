"""The runs that wait for a person."""

import time
from collections.abc import Collection

from reflection.runs.run import Run
from reflection.store import listing, reviews, runs
from reflection.store.database import database
from reflection.store.remembered import OPEN_RUNS

OPEN_SECONDS = 90  # a run counts as open for this long after its page last said so


def length(upload: str | None = None) -> int:
    return listing.count_runs(
        listing.Filter(decision=listing.WAITING, batch=upload or None, experiments=True)
    )


def first(upload: str | None = None, without: Collection[str] = (), viewer: str = "") -> str | None:
    """The id of the least confident one. Those that somebody other than `viewer` has open come last."""
    db = database()
    free = reviews.queue(db, 1, upload, {*without, *open_elsewhere(viewer)})
    return next(iter(free or reviews.queue(db, 1, upload, without)), None)


def page(upload: str | None, limit: int, offset: int) -> list[Run]:
    db = database()
    return list(runs.load_many(db, reviews.queue(db, limit, upload, offset=offset)))


def note_open(viewer: str, run_id: str | None) -> None:
    OPEN_RUNS.put(database(), viewer, run_id or "")
    if run_id is None:
        OPEN_RUNS.trim(database())


def open_elsewhere(viewer: str) -> set[str]:
    held = OPEN_RUNS.of(database(), "", since=time.time() - OPEN_SECONDS)
    return {run_id for other, run_id in held.items() if other != viewer and run_id}
