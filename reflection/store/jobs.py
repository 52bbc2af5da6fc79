"""Jobs that need no tables of their own: a plan, and the steps of it that are finished."""

import time
from dataclasses import dataclass, fields
from typing import NamedTuple

import sqlalchemy as sa

from reflection.store.database import Database
from reflection.store.leases import Holder, State
from reflection.store.tables import job_texts, jobs

_PLAN = ""


@dataclass(frozen=True)
class Job:
    id: str
    kind: str
    name: str
    step_count: int
    steps_done: int = 0
    state: State = "running"
    error: str | None = None
    progress: str = ""  # whatever else its kind keeps up to date
    stop_requested: bool = False


class Contents(NamedTuple):
    plan: str
    steps: dict[str, str]  # the result of each that is finished
    progress: str


def create(db: Database, job: Job, origin: str, plan: str, kept: int) -> None:
    """Of the jobs of its kind that have ended, the newest `kept` stay."""
    ended = sa.select(jobs.c.id).where(jobs.c.kind == job.kind, jobs.c.state != "running")
    row = {**vars(job), "created_at": time.time(), "origin": origin, "lease_until": 0}
    with db.write() as connection:
        old = connection.scalars(ended.order_by(jobs.c.created_at.desc()).offset(kept)).all()
        connection.execute(jobs.delete().where(jobs.c.id.in_(old)))
        connection.execute(jobs.insert(), row)
        connection.execute(job_texts.insert(), {"job_id": job.id, "step": _PLAN, "data": plan})


def find(db: Database, kind: str, job_id: str) -> Job | None:
    query = sa.select(*(jobs.c[field.name] for field in fields(Job))).filter_by(kind=kind, id=job_id)
    with db.read() as connection:
        row = connection.execute(query).first() if job_id.isascii() and job_id.isalnum() else None
    return Job(*row) if row else None


def reopen(db: Database, job_id: str) -> None:
    ended = jobs.update().where(jobs.c.id == job_id, jobs.c.state.in_(("cancelled", "error")))
    with db.write() as connection:
        connection.execute(ended.values(state="running", error=None, stop_requested=False))


def contents(db: Database, job_id: str) -> Contents:
    query = sa.select(job_texts.c.step, job_texts.c.data).filter_by(job_id=job_id)
    with db.read() as connection:
        texts = {row.step: row.data for row in connection.execute(query)}
        progress = connection.scalar(sa.select(jobs.c.progress).filter_by(id=job_id))
    return Contents(texts.pop(_PLAN, ""), texts, progress or "")


def finish_step(holder: Holder, step: str, result: str, progress: str) -> bool:
    with holder.db.write() as connection:
        stop_requested = holder.hold(connection, {"progress": progress})
        if not connection.execute(job_texts.delete().filter_by(job_id=holder.id, step=step)).rowcount:
            connection.execute(jobs.update().filter_by(id=holder.id).values(steps_done=jobs.c.steps_done + 1))
        connection.execute(job_texts.insert(), {"job_id": holder.id, "step": step, "data": result})
    return stop_requested
