"""Waiting for stored runs to change. However many wait, the database gets one query at a time."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from reflection.errors import StoreError
from reflection.store import runs
from reflection.store.database import database

POLL_SECONDS = 0.1
_Waiting = dict[asyncio.Event, Mapping[str, int]]
_pollers: dict[asyncio.AbstractEventLoop, tuple[_Waiting, asyncio.Task[None]]] = {}


async def wait(event_counts: Mapping[str, int]) -> None:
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
    try:
        while asked := dict(_pollers[loop][0]):
            run_ids, stored = set[str]().union(*asked.values()), {}
            with suppress(StoreError):
                stored = await asyncio.to_thread(runs.event_counts, database(), run_ids)
            for changed, counts in asked.items():
                if not counts.items() <= stored.items():
                    changed.set()
            await asyncio.sleep(POLL_SECONDS)
    finally:
        del _pollers[loop]
