"""Jobs that need no tables of their own: a plan, and texts by name, such as the result of each finished step."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields

import sqlalchemy as sa

from reflection.errors import Conflict
from reflection.store.database import Database, upsert
from reflection.store.leases import JOBS, Holder, State
from reflection.store.tables import job_texts, jobs, runs

PLAN = ""  # the name of the text that holds the plan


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
    origin: str = "app"
    created_at: float = field(default_factory=lambda: time.time())
    owned: bool = False

    @property
    def unattended(self) -> bool:
        """Its command has ended, and only the app's own jobs go on by themselves."""
        return self.state == "running" and not self.owned and self.origin != "app"


_COLUMNS = [one.name for one in fields(Job) if one.name != "owned"]


def create(db: Database, job: Job, given: Mapping[str, str], kept: int | None = None) -> None:
    """With `kept`, only that many stay of the ended jobs of its kind and name."""
    ended = sa.select(jobs.c.id).filter_by(kind=job.kind, name=job.name).where(~JOBS.running)
    with db.write() as connection:
        if kept is not None:
            old = connection.scalars(ended.order_by(jobs.c.created_at.desc()).offset(kept)).all()
            connection.execute(jobs.delete().where(jobs.c.id.in_(old)))
        connection.execute(
            jobs.insert().values(lease_until=0), {name: getattr(job, name) for name in _COLUMNS}
        )
        rows = [{"job_id": job.id, "step": name, "data": text} for name, text in given.items()]
        connection.execute(job_texts.insert(), rows)


def newest(db: Database, kind: str, *, name: str | None = None, id_start: str = "") -> list[Job]:
    if id_start and not (id_start.isascii() and id_start.isalnum()):
        return []
    query = sa.select(*(jobs.c[name] for name in _COLUMNS), jobs.c.lease_until > db.now).where(
        jobs.c.kind == kind,
        jobs.c.id.startswith(id_start),
        sa.true() if name is None else jobs.c.name == name,
    )
    return [Job(*row) for row in db.rows(query.order_by(jobs.c.created_at.desc()))]


def text(db: Database, job_id: str, name: str) -> str:
    """Empty if there is none."""
    return "".join(db.column(sa.select(job_texts.c.data).filter_by(job_id=job_id, step=name)))


def texts(db: Database, job_id: str, prefix: str) -> dict[str, str]:
    """Those whose names start with `prefix`, by the rest of the name."""
    query = sa.select(job_texts).filter_by(job_id=job_id).where(job_texts.c.step.startswith(prefix))
    return {row.step.removeprefix(prefix): row.data for row in db.rows(query)}


def finish_step(holder: Holder, results: Mapping[str, str], progress: str) -> bool:
    """True if asked to stop. Storing the same step again does not count it twice."""
    mine = job_texts.delete().filter_by(job_id=holder.id).where(job_texts.c.step.in_(results))
    with holder.db.write() as connection:
        stop_requested = holder.hold(connection, {"progress": progress})
        if not connection.execute(mine).rowcount:
            connection.execute(jobs.update().filter_by(id=holder.id).values(steps_done=jobs.c.steps_done + 1))
        rows = [{"job_id": holder.id, "step": name, "data": text} for name, text in results.items()]
        connection.execute(job_texts.insert(), rows)
    return stop_requested


def reopen(db: Database, job_id: str, origin: str, plan: str = "", again: Collection[str] = ()) -> None:
    """Make it run again, perhaps with a new plan, and do some steps anew. Nothing changes while it has an owner."""
    free = jobs.update().where(JOBS.free(db, job_id))
    opened = free.values(state="running", origin=origin, error=None, owner=None, stop_requested=False)
    with db.write() as connection:
        if not connection.execute(opened).rowcount:
            return
        if plan:
            upsert(connection, job_texts, {"job_id": job_id, "step": PLAN}, {"data": plan})
        steps = (job_texts.delete().filter_by(job_id=job_id, step=name) for name in again)
        undone = sum(connection.execute(step).rowcount for step in steps)
        connection.execute(free.values(steps_done=jobs.c.steps_done - undone))


def spent(db: Database, job_id: str) -> tuple[int, float | None]:
    """The tokens and the cost of the runs that it started."""
    unpriced = sa.func.count() - sa.func.count(runs.c.cost)
    query = sa.select(sa.func.sum(runs.c.tokens), sa.func.sum(runs.c.cost), unpriced)
    [(tokens, cost, unknown)] = db.rows(query.where(runs.c.batch == job_id))
    return int(tokens or 0), None if unknown else float(cost or 0)


def delete(db: Database, job_id: str) -> None:
    with db.write() as connection:
        if not connection.execute(jobs.delete().where(JOBS.free(db, job_id))).rowcount:
            raise Conflict("It is running, or is gone already; cancel it before you delete it.")
