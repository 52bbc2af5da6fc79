"""Following a stored run from any process, on through the runs that its answer is sent back to."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from typing import Any

from reflection.core.events import Reviewed
from reflection.errors import BadInput, StoreError
from reflection.service.feed.events import as_dict
from reflection.service.review import links
from reflection.service.runs import history
from reflection.store import runs
from reflection.store.database import database

Batch = dict[str, dict[str, Any]]  # events by their ids: a number, and in a linked run `ID-NUMBER`
_POLL_SECONDS = 0.1
_Waiting = dict[asyncio.Event, Mapping[str, int]]
_pollers: dict[asyncio.AbstractEventLoop, tuple[_Waiting, asyncio.Task[None]]] = {}


async def follow(given_id: str, last_id: str) -> AsyncIterator[Batch]:
    """The events after `last_id`, as they come. Gives no batch at all if the run is done and has no more."""
    run_id = await asyncio.to_thread(history.full_id, given_id)
    told = await asyncio.to_thread(_counts_up_to, run_id, last_id)
    while True:
        chain = await asyncio.to_thread(lambda: links.chain(history.watch(run_id)[0]))
        batch = {
            f"{number}" if run.id == run_id else f"{run.id}-{number}": as_dict(run, number)
            for run in chain
            for number in range(told.get(run.id, 0) + 1, len(run.events) + 1)
        }
        counts, is_launching = {run.id: len(run.events) for run in chain}, links.is_launching(chain[-1])
        is_done = chain[-1].state == "done" and not is_launching
        if batch or not is_done:
            yield batch
        if is_done:
            return
        told |= counts
        await (asyncio.sleep(_POLL_SECONDS) if is_launching else wait_for_change(counts))


def _counts_up_to(run_id: str, last_id: str) -> dict[str, int]:
    """How many of each run's events a client has had, if this was the last."""
    owner, _, number = last_id.strip().rpartition("-")
    if number and not (number.isascii() and number.isdecimal() and len(number) < 10):
        raise BadInput("Last-Event-ID is not the id of one of this run's events; send one as it came.")
    told = {owner or run_id: int(number or 0)}
    for run in links.chain(history.get_run(run_id)) if owner else ():
        if run.id == owner:
            break
        sendings = (
            n for n, event in enumerate(run.events, 1) if isinstance(event, Reviewed) and event.sent_to
        )
        told[run.id] = max(sendings, default=0)
    return told


async def wait_for_change(event_counts: Mapping[str, int]) -> None:
    """Until one of these runs has another number of events, is deleted, or can't be read."""
    loop, changed = asyncio.get_running_loop(), asyncio.Event()
    if loop not in _pollers:
        _pollers[loop] = ({}, loop.create_task(_poll(loop)))
    waiting, _ = _pollers[loop]
    waiting[changed] = event_counts
    try:
        await changed.wait()
    finally:
        del waiting[changed]


async def _poll(loop: asyncio.AbstractEventLoop) -> None:
    """However many wait, the database gets one query at a time."""
    try:
        while asked := dict(_pollers[loop][0]):
            run_ids, stored = set[str]().union(*asked.values()), {}
            with suppress(StoreError):
                stored = await asyncio.to_thread(runs.event_counts, database(), run_ids)
            for changed, counts in asked.items():
                if not counts.items() <= stored.items():
                    changed.set()
            await asyncio.sleep(_POLL_SECONDS)
    finally:
        del _pollers[loop]
