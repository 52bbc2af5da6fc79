"""A journal that stores its run, for as long as it holds the lease."""

import asyncio
from dataclasses import replace
from itertools import count

from reflection.models.request import Live
from reflection.runs.journal import Journal
from reflection.runs.run import Run
from reflection.service.jobs.lease import Lease, in_store
from reflection.store import runs
from reflection.store.database import Database
from reflection.store.leases import RUNS, Holder


class LeasedJournal(Journal):
    def __init__(self, holder: Holder, run: Run) -> None:
        super().__init__(run)
        self._holder, self._lease = holder, Lease(holder)
        self._stored = len(run.events)
        self._streamed: list[Live] = []
        self._writing = asyncio.Lock()

    @classmethod
    async def create(cls, db: Database, run: Run, origin: runs.Origin) -> "LeasedJournal":
        holder = Holder(db, RUNS, run.id)
        await in_store(db, lambda: runs.create(db, run, origin, holder.owner))
        return cls(holder, run)

    @classmethod
    async def claim(cls, db: Database, run_id: str) -> "LeasedJournal | None":
        """The run's journal, or None while another owner is alive."""
        holder = Holder(db, RUNS, run_id)
        run = await in_store(db, lambda: runs.load(db, run_id) if holder.claim(ended_too=True) else None)
        return cls(holder, run) if run else None

    async def release(self) -> None:
        await self._lease.write(lambda: self._holder.update({"live": None}, last=True))

    async def saved(self) -> None:
        if self._stored < len(self.run.events):
            await self._shielded(beat=False)

    async def stop_requested(self) -> None:
        await self._lease.heartbeat(
            lambda: self._shielded(beat=True),
            lambda: self._stored < len(self.run.events) or self._streams() != self._streamed,
        )

    def _streams(self) -> list[Live]:
        return [stream for stream in self.live.values() if stream.text or stream.waiting]

    async def _shielded(self, *, beat: bool) -> None:
        """A write that has begun must be counted, or it would be made twice."""
        write = asyncio.create_task(self._write(beat=beat))
        # If it fails after its caller was cancelled, the next write meets the same fault and reports it.
        write.add_done_callback(lambda _: write.cancelled() or write.exception())
        await asyncio.wait([write])
        write.result()

    async def _write(self, *, beat: bool) -> None:
        async with self._writing:
            change = runs.Change.of(self.run, self._stored)
            if change.events or (beat and self.run.state == "running"):
                live, tries = runs.encode_live(self.live), count()
                self._streamed = [replace(stream) for stream in self._streams()]
                await self._lease.write(
                    lambda: runs.append(self._holder, change, live, again=next(tries) > 0)
                )
                self._stored += len(change.events)
