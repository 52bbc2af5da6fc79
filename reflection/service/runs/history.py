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
list_runs, count_runs, recipes_and_models = listing.list_runs, listing.count_runs, listing.recipes_and_models


def full_id(start: str) -> str:
    return runs.resolve_id(database(), start)


def get_run(run_id: str) -> Run:
    """The run whose id is, or starts with, `run_id`."""
    return runs.load(database(), full_id(run_id))


def for_caller(run_id: str) -> Run:
    """As a program is to read it: an answer that was sent back is followed to the run that holds it now."""
    return links.for_its_caller(get_run(run_id))


def summary(run_id: str) -> Summary | None:
    return next(iter(list_runs(only=Filter(id=run_id, experiments=True))), None)


def watch(run_id: str) -> tuple[Run, Pulse]:
    """A run and its streaming text. Watchers share one copy of the run: it must not be changed."""
    db = database()
    pulse = runs.pulse(db, run_id)
    return _cached(db, run_id, pulse.stamp, pulse.event_count), pulse


@lru_cache(maxsize=32)
def _cached(db: Database, run_id: str, stamp: str, event_count: int) -> Run:
    return runs.load(db, run_id)


def whole_runs(limit: int | None = None, only: Filter = ORDINARY) -> Iterator[Run]:
    """Newest first, a few in memory at a time, and as `for_caller` gives them."""
    listed = [found.id for found in list_runs(limit, only=only)]
    return map(links.for_its_caller, runs.load_many(database(), listed))


def with_events(page: Iterable[Summary]) -> Iterator[tuple[Summary, Run]]:
    for summary in page:
        with suppress(NotFound):  # deleted meanwhile
            yield summary, watch(summary.id)[0]


def parent_of(run: Run) -> Summary | None:
    """None too if that run was deleted, or never imported."""
    return summary(run.started.parent) if run.started.parent else None


def forks_of(run: Run | Summary) -> list[Summary]:
    return list_runs(only=Filter(parent=run.id, experiments=True))
