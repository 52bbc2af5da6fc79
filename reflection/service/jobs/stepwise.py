"""Jobs made of steps whose results are kept. A new kind is one `Stepwise`, named in `lab/background_work.py`."""

import asyncio
from collections.abc import Callable, Collection, Coroutine, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import uuid4

from reflection.errors import StoreError, Unreachable
from reflection.service.jobs.lease import BEAT_SECONDS, Lease, describe, in_store, supervise
from reflection.service.jobs.sweep import JobKind
from reflection.store import jobs
from reflection.store.database import Database, database
from reflection.store.jobs import PLAN
from reflection.store.jobs import Job as Job
from reflection.store.leases import JOBS, Holder, State


class Steps(Lease):
    """What a job's work is given. After a restart the work is called again, and skips the steps that are stored."""

    def __init__(self, holder: Holder, job: Job, plan: str, on_beat: Callable[[], None] | None) -> None:
        super().__init__(holder)
        self.job, self.plan, self._on_beat = job, plan, on_beat
        self.note: Callable[[], str] = lambda: job.progress  # kept up to date, for watchers and heirs
        self._ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._ending: tuple[State, str | None] | None = None

    async def save(self, results: Mapping[str, str]) -> None:
        """One step, which may have several texts."""
        await self.write(partial(jobs.finish_step, self.holder, results, self.note()))

    def end(self, state: State, error: str | None = None) -> None:
        """Cut the work short. The first reason counts."""
        self._ending = self._ending or (state, error)
        self._ended.cancel()

    async def run(self, work: Callable[["Steps"], Coroutine[Any, Any, None]]) -> None:
        async def whole() -> None:
            await self._beat()
            if not self._stop_requested:  # asked of an owner that has died
                await work(self)
                self.end("done")

        await supervise(self._close, whole(), self.heartbeat(self._beat), self._ended)

    async def _beat(self) -> None:
        await self.write(partial(self.holder.update, {"progress": self.note()}))
        if self._on_beat:
            await in_store(self.holder.db, self._on_beat)

    async def _close(self, fault: Exception | None) -> None:
        if isinstance(fault, Unreachable):
            raise fault
        # A full disk ends it too: resumed every few seconds, it would pay for what it can't store.
        state, error = ("error", describe(fault)) if fault else self._ending or ("cancelled", None)
        ending = {"progress": self.note(), "state": state, "error": error}
        await self.write(partial(self.holder.update, ending, last=True))
        if isinstance(fault, StoreError):
            raise fault


@dataclass(frozen=True)
class Stepwise:
    name: str
    work: Callable[[Steps], Coroutine[Any, Any, None]]
    kept: int | None = None  # how many ended ones of one name stay stored

    @property
    def kind(self) -> JobKind:
        return JobKind(lambda db: JOBS.abandoned(db, ["app"], 100, kind=self.name), self._take)

    def create(self, name: str, plan: str, step_count: int, origin: str = "app", **inputs: str) -> str:
        """The plan is stored, so it must hold no key."""
        job = Job(uuid4().hex[:12], self.name, name, step_count, origin=origin)
        jobs.create(database(), job, {PLAN: plan, **inputs}, self.kept)
        return job.id

    def launch(self, name: str, plan: str, step_count: int) -> str:
        self.kind.start(job_id := self.create(name, plan, step_count))
        return job_id

    def newest(self, name: str | None = None) -> list[Job]:
        return jobs.newest(database(), self.name, name=name)

    def find(self, job_id: str) -> Job | None:
        return next(
            (job for job in jobs.newest(database(), self.name, id_start=job_id) if job.id == job_id), None
        )

    def text(self, job_id: str, name: str = PLAN) -> str:
        return jobs.text(database(), job_id, name)

    def texts(self, job_id: str, prefix: str) -> dict[str, str]:
        return jobs.texts(database(), job_id, prefix)

    def cancel(self, job_id: str) -> None:
        JOBS.cancel(database(), job_id)

    def delete(self, job_id: str) -> None:
        jobs.delete(database(), job_id)

    def resume(self, job_id: str, origin: str = "app", plan: str = "", again: Collection[str] = ()) -> None:
        """A command then has to `finish` it."""
        jobs.reopen(database(), job_id, origin, plan, again)
        if origin == "app":
            self.kind.start(job_id)

    async def finish(self, job_id: str, report: Callable[[], None] | None = None) -> None:
        """Run it here. While another owner is alive, or until a dead one's lease is out, this waits."""
        db = database()
        while not await self._take(db, job_id, report):
            if not (job := await in_store(db, lambda: self.find(job_id))) or job.state != "running":
                return
            if report:
                await in_store(db, report)
            await asyncio.sleep(BEAT_SECONDS)

    async def _take(self, db: Database, job_id: str, report: Callable[[], None] | None = None) -> bool:
        holder = Holder(db, JOBS, job_id)

        def claimed() -> tuple[Job, str] | None:
            found = jobs.newest(db, self.name, id_start=job_id) if holder.claim() else []
            return (found[0], jobs.text(db, job_id, PLAN)) if found else None

        if stored := await in_store(db, claimed):
            await Steps(holder, *stored, report).run(self.work)
        return bool(stored)
