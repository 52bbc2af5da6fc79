"""Each event as a plain dict, and a function of the caller's that is given them."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from reflection.core.events import Reviewed, Stopped, Undone, Withdrawn
from reflection.core.threads import call_theirs
from reflection.errors import ReflectionError
from reflection.models.own_writer import raised
from reflection.runs.journal import Journal
from reflection.runs.run import Run

OnEvent = Callable[[dict[str, Any]], object]
_log = logging.getLogger("reflection")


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
