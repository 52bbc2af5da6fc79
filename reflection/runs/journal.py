"""Where a run in progress writes: its events, and the text that is still streaming."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from reflection.core.events import Resumed, Slot
from reflection.models.request import Live
from reflection.runs.events import Event
from reflection.runs.run import Run

E = TypeVar("E")


class Journal:
    """Keeps a run in memory. The service's subclass also stores it."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.live: dict[Slot, Live] = {}
        self.on_event: Callable[[Event], None] = lambda event: None
        self.listener: Callable[[], Awaitable[None]] | None = None
        self._keys = {event.key for event in run.events}

    @property
    def attempt(self) -> int:
        """How often the run was resumed. It keeps the keys of steps that are done again apart."""
        return len(self.run.all(Resumed))

    def all(self, kind: type[E]) -> list[E]:
        return self.run.all(kind)

    def add(self, event: Event) -> None:
        if event.key not in self._keys:
            self._keys.add(event.key)
            self.run.apply(event)
            self.on_event(event)

    async def saved(self) -> None:
        """Return once every event so far would survive a crash."""

    async def wait_for_listener(self) -> None:
        """Return once the caller's listener has had every event so far. Raises if it failed."""
        if self.listener:
            await self.listener()

    async def stop_requested(self) -> None:
        """Return when somebody asks the run to stop."""
        await asyncio.Future()
