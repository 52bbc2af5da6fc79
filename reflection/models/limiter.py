"""How many calls an endpoint has in flight from this process, and whose turn is next."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import AsyncIterator
from concurrent.futures import Future
from contextlib import asynccontextmanager

_RECOVERY = 0.25  # calls added to the limit by each success
_SETTLE_SECONDS = 1  # the 429s or stalls of one burst halve the limit once


class Limiter:
    """Shared by every event loop in the process."""

    def __init__(self, ceiling: int) -> None:
        self.ceiling = ceiling
        self._limit = float(ceiling)
        self._in_flight = 0
        self.answered_at = 0.0
        self._halved_at = -float(_SETTLE_SECONDS)
        self._waiting: dict[bool, deque[Future[None]]] = {False: deque(), True: deque()}  # by `batch`
        self._lock = threading.Lock()

    @asynccontextmanager
    async def turn(self, *, batch: bool) -> AsyncIterator[None]:
        ticket: Future[None] = Future()
        with self._lock:
            self._waiting[batch].append(ticket)
            self._admit()
        try:
            if not ticket.done():
                await asyncio.wrap_future(ticket)
            yield
        finally:
            with self._lock:
                if not ticket.cancel():  # it had been admitted
                    self._in_flight -= 1
                self._admit()

    def succeeded(self) -> None:
        self.answered_at = time.monotonic()
        with self._lock:
            self._limit = min(self.ceiling, self._limit + _RECOVERY)

    def throttled(self) -> None:
        with self._lock:
            if time.monotonic() - self._halved_at >= _SETTLE_SECONDS:
                self._halved_at, self._limit = time.monotonic(), min(self._limit, self._in_flight) / 2
            else:
                self._limit -= 1
            self._limit = max(1, self._limit)

    def _admit(self) -> None:
        """People go first, and a batch leaves them room."""
        limit = min(self.ceiling, int(self._limit))
        for batch, room in ((False, limit), (True, max(1, limit - max(1, limit // 8)))):
            while self._waiting[batch] and self._in_flight < room:
                ticket = self._waiting[batch].popleft()
                if ticket.set_running_or_notify_cancel():
                    self._in_flight += 1
                    ticket.set_result(None)


_limiters: dict[str, Limiter] = {}


def limiter(address: str, ceiling: int) -> Limiter:
    found = _limiters.get(address) or _limiters.setdefault(address, Limiter(ceiling))
    found.ceiling = ceiling
    return found
