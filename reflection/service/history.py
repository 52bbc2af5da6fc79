"""Reading stored runs."""

from functools import lru_cache

from reflection.run import Run
from reflection.store import listing, runs
from reflection.store.database import Database, database


def full_id(start: str) -> str:
    return runs.resolve_id(database(), start)


def get_run(run_id: str) -> Run:
    """The run whose id is, or starts with, `run_id`."""
    return runs.load(database(), full_id(run_id))


def watch(run_id: str) -> tuple[Run, runs.Pulse]:
    """A run and its streaming text. Watchers share one copy of the run: it must not be changed."""
    db = database()
    pulse = runs.pulse(db, run_id)
    return _cached(db, run_id, pulse.event_count), pulse


@lru_cache(maxsize=32)
def _cached(db: Database, run_id: str, event_count: int) -> Run:
    return runs.load(db, run_id)


def list_runs(limit: int | None = None, offset: int = 0) -> list[listing.Summary]:
    return listing.newest(database(), limit, offset)


def count_runs() -> int:
    return listing.count(database())
