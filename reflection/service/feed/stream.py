"""Following a stored run from any process, on through the runs that its answer is sent back to."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from reflection.core.events import Reviewed
from reflection.errors import BadInput
from reflection.service.feed import changes
from reflection.service.feed.events import as_dict
from reflection.service.review import links
from reflection.service.runs import history


@dataclass
class Stream:
    """An event's id is its number, and in a linked run `ID-NUMBER`."""

    run_id: str
    told: dict[str, int] = field(default_factory=dict)  # how many of each run's events
    watched: dict[str, int] = field(default_factory=dict)  # the same, of the runs that hold the answer now
    is_launching: bool = False

    @classmethod
    def after(cls, run_id: str, last_id: str) -> "Stream":
        stream = cls(history.full_id(run_id))
        owner, _, number = last_id.strip().rpartition("-")
        if number and not (number.isascii() and number.isdecimal() and len(number) < 10):
            raise BadInput("Last-Event-ID is not the id of one of this run's events; send one as it came.")
        for run in links.chain(history.get_run(stream.run_id)) if owner else ():
            sendings = (n for n, e in enumerate(run.events, 1) if isinstance(e, Reviewed) and e.sent_to)
            if run.id == owner:
                break
            stream.told[run.id] = max(sendings, default=0)
        stream.told[owner or stream.run_id] = int(number or 0)
        return stream

    def news(self) -> tuple[list[tuple[str, dict[str, Any]]], bool]:
        """The events since the last look, each with its id, and whether no more are due."""
        runs, found = links.chain(history.watch(self.run_id)[0]), []
        for run in runs:
            prefix = "" if run.id == self.run_id else f"{run.id}-"
            numbers = range(self.told.get(run.id, 0) + 1, len(run.events) + 1)
            found += [(f"{prefix}{number}", as_dict(run, number)) for number in numbers]
            self.told[run.id] = len(run.events)
        self.watched = {run.id: len(run.events) for run in runs}
        self.is_launching = links.is_launching(runs[-1])
        return found, runs[-1].state == "done" and not self.is_launching

    async def wait(self) -> None:
        """Until there may be news."""
        await (asyncio.sleep(changes.POLL_SECONDS) if self.is_launching else changes.wait(self.watched))
