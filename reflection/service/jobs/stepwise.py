"""Jobs made of steps whose results are kept. A new kind is one `Stepwise`, named in `lab/background_work.py`."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import uuid4

from reflection.service.jobs.lease import Owner, in_store
from reflection.service.jobs.sweep import Kind
from reflection.store import jobs
from reflection.store.database import Database, database
from reflection.store.jobs import Contents as Contents
from reflection.store.jobs import Job as Job
from reflection.store.leases import JOBS, Holder


class Steps(Owner):
    """What a job's work is given. After a restart it is called again, and skips what `stored` has."""

    def __init__(self, holder: Holder, stored: Contents) -> None:
        super().__init__(holder)
        self.stored = stored
        self.note: Callable[[], str] = lambda: stored.progress  # kept up to date, for watchers and heirs
        self.progress = lambda: {"progress": self.note()}

    async def save(self, step: str, result: str) -> None:
        await self.write(partial(jobs.finish_step, self.holder, step, result, self.note()))


@dataclass(frozen=True)
class Stepwise:
    name: str
    work: Callable[[Steps], Coroutine[Any, Any, None]]
    kept: int  # how many of those that have ended stay stored

    @property
    def kind(self) -> Kind:
        return Kind(lambda db: JOBS.abandoned(db, ["app"], 100, kind=self.name), self._take)

    def launch(self, name: str, plan: str, step_count: int) -> str:
        """The plan is stored, so it must hold no key."""
        job = Job(uuid4().hex[:12], self.name, name, step_count)
        jobs.create(database(), job, "app", plan, self.kept)
        self.kind.start(job.id)
        return job.id

    def find(self, job_id: str) -> Job | None:
        return jobs.find(database(), self.name, job_id)

    def contents(self, job_id: str) -> Contents:
        return jobs.contents(database(), job_id)

    def cancel(self, job_id: str) -> None:
        JOBS.cancel(database(), job_id)

    def resume(self, job_id: str) -> None:
        """One that was cancelled, or ended in an error."""
        jobs.reopen(database(), job_id)
        self.kind.start(job_id)

    async def _take(self, db: Database, job_id: str) -> None:
        if await in_store(db, (holder := Holder(db, JOBS, job_id)).claim):
            steps = Steps(holder, await in_store(db, lambda: jobs.contents(db, job_id)))
            await steps.run(partial(self.work, steps))
