"""A run's events as plain dicts: for a function of the caller's, or as a stream from any process.

A stream goes on through the runs that an answer is sent back to.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from reflection.core.events import Reviewed, Stopped, Undone, Withdrawn
from reflection.core.threads import call_theirs
from reflection.errors import BadInput, ReflectionError, StoreError
from reflection.models.own_writer import raised
from reflection.runs.journal import Journal
from reflection.runs.run import Run
from reflection.service.review import links
from reflection.service.runs import history
from reflection.store import runs
from reflection.store.database import database

OnEvent = Callable[[dict[str, Any]], object]
_log = logging.getLogger("reflection")
Batch = dict[str, dict[str, Any]]  # events by their ids: a number, and in a linked run `ID-NUMBER`
_POLL_SECONDS = 0.1
_Waiting = dict[asyncio.Event, Mapping[str, int]]
_pollers: dict[asyncio.AbstractEventLoop, tuple[_Waiting, asyncio.Task[None]]] = {}


def as_dict(run: Run, number: int) -> dict[str, Any]:
    """The event at this place, counted from 1. One that can change the outcome says how it then stands."""
    event = run.events[number - 1]
    told = {"run_id": run.id, "number": number, "kind": event.kind, **event.model_dump(mode="json")}
    if isinstance(event, Stopped | Reviewed | Undone | Withdrawn):
        then = Run(run.id, run.events[:number])
        told |= {"state": "running" if then.sent_to else then.state, "final_answer": then.final_answer}
    return told


class Listener:
    """Calls the function with one event at a time, while the run goes on. The run waits for it between steps."""

    def __init__(self, function: OnEvent) -> None:
        self._function = function
        self._run: Run | None = None
        self._told = 0
        self._telling: asyncio.Future[None] | None = None
        self._failure: str | None = None

    def watch(self, journal: Journal) -> None:
        self._run = journal.run
        journal.on_event, journal.listener = lambda _: self._wake(), self._caught_up
        self._wake()

    async def finish(self) -> None:
        """A failure that came too late to end the run is logged."""
        if self._telling:
            await self._telling
        if self._failure and self._run and self._run.error != self._failure:
            _log.error("%s", self._failure)

    def _wake(self) -> None:
        if not self._telling or self._telling.done():
            self._telling = asyncio.ensure_future(self._tell())

    async def _tell(self) -> None:
        while self._run and not self._failure and self._told < len(self._run.events):
            self._told += 1
            try:
                await call_theirs(partial(self._function, as_dict(self._run, self._told)))
            except Exception as error:
                self._failure = raised("on_event", error)

    async def _caught_up(self) -> None:
        if self._telling:
            await asyncio.shield(self._telling)
        if self._failure:
            raise ReflectionError(self._failure)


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
