"""Finding and reading stored runs."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from reflection.errors import NotFound
from reflection.runs.run import Run
from reflection.service.review import links
from reflection.store import listing, runs
from reflection.store.database import Database, database
from reflection.store.listing import ORDINARY, SENT_BACK, UNDECIDED, WAITING, Filter, Summary
from reflection.store.runs import Pulse

__all__ = ["SENT_BACK", "UNDECIDED", "WAITING", "Filter", "Pulse", "Summary"]  # for the front ends


def full_id(start: str) -> str:
    return runs.resolve_id(database(), start)


def get_run(run_id: str) -> Run:
    """The run whose id is, or starts with, `run_id`."""
    return runs.load(database(), full_id(run_id))


def for_caller(run_id: str) -> Run:
    """As a program is to read it: an answer that was sent back is followed to the run that holds it now."""
    return links.for_its_caller(get_run(run_id))


def summary(run_id: str) -> Summary:
    if found := listing.by_id(database(), full_id(run_id)):
        return found
    raise NotFound(f"Run {run_id} was deleted just now.")


def watch(run_id: str) -> tuple[Run, Pulse]:
    """A run and its streaming text. Watchers share one copy of the run: it must not be changed."""
    db = database()
    pulse = runs.pulse(db, run_id)
    return _cached(db, run_id, pulse.stamp, pulse.event_count), pulse


@lru_cache(maxsize=32)
def _cached(db: Database, run_id: str, stamp: str, event_count: int) -> Run:
    return runs.load(db, run_id)


def list_runs(limit: int | None = None, offset: int = 0, only: Filter = ORDINARY) -> list[Summary]:
    return listing.newest(database(), limit, offset, only)


def whole_runs(limit: int | None = None, only: Filter = ORDINARY) -> Iterator[Run]:
    """Newest first, one in memory at a time, and as `for_caller` gives them."""
    db = database()
    for listed in listing.newest(db, limit, only=only):
        with suppress(NotFound):  # deleted meanwhile
            yield links.for_its_caller(runs.load(db, listed.id))


def with_events(page: Iterable[Summary]) -> Iterator[tuple[Summary, Run]]:
    for summary in page:
        with suppress(NotFound):  # deleted meanwhile
            yield summary, watch(summary.id)[0]


def count_runs(only: Filter = ORDINARY) -> int:
    return listing.count(database(), only)


def recipes_and_models(*, experiments: bool = False) -> tuple[list[str], list[str]]:
    """Those that stored runs have used."""
    return listing.recipes_and_models(database(), experiments=experiments)


def parent_of(run: Run) -> Summary | None:
    """None too if that run was deleted, or never imported."""
    return listing.by_id(database(), run.started.parent) if run.started.parent else None


def forks_of(run: Run | Summary) -> list[Summary]:
    return list_runs(only=Filter(parent=run.id, experiments=True))
