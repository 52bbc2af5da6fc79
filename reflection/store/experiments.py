"""Storing experiments."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, fields
from itertools import islice

import sqlalchemy as sa

from reflection.errors import BadInput, Conflict, NotFound
from reflection.store.database import Database
from reflection.store.leases import EXPERIMENTS, State
from reflection.store.tables import experiment_rows as rows
from reflection.store.tables import experiments, runs
from reflection.text.phrases import shorten


@dataclass(frozen=True)
class Experiment:
    id: str
    created_at: float
    origin: str
    name: str
    plan: str
    state: State
    error: str | None
    row_count: int
    rows_done: int
    tokens: int
    cost: float | None
    seconds: float
    stop_requested: bool
    owned: bool

    @property
    def unattended(self) -> bool:
        """Its command has ended, and only the app's own experiments go on by themselves."""
        return self.state == "running" and not self.owned and self.origin != "app"

    @property
    def seconds_left(self) -> float | None:
        return self.seconds / self.rows_done * (self.row_count - self.rows_done) if self.rows_done else None


def create(db: Database, experiment_id: str, origin: str, name: str, plan: str, data: Iterable[str]) -> None:
    this = experiments.c.id == experiment_id
    zeros = dict.fromkeys(("row_count", "rows_done", "tokens", "cost", "seconds", "lease_until"), 0)
    facts = {"id": experiment_id, "created_at": time.time(), "origin": origin, "name": name, "plan": plan}
    numbered, count = enumerate(data, 1), 0
    with db.write() as connection:
        connection.execute(
            experiments.insert().values(state="running", stop_requested=False, **facts, **zeros)
        )
        while chunk := [{"number": number, "data": row} for number, row in islice(numbered, 2000)]:
            connection.execute(rows.insert().values(experiment_id=experiment_id, state="waiting"), chunk)
            count += len(chunk)
        connection.execute(experiments.update().where(this).values(row_count=count))


def get(db: Database, given: str) -> Experiment:
    """The experiment whose id starts with `given`."""
    given = given.strip().lower()
    plausible = given.isascii() and given.isalnum()
    found = _select(db, experiments.c.id.between(given, given + "z" * 32), 2) if plausible else []
    if len(found) > 1:
        raise BadInput(f"More than one experiment's id starts with “{given}”; give more of it.")
    if not found:
        raise NotFound(
            f"There is no experiment “{shorten(given, 40)}”; the Experiments page and `reflection experiments` list them."
        )
    return found[0]


def newest(db: Database, limit: int | None, offset: int = 0) -> list[Experiment]:
    return _select(db, sa.true(), limit, offset)


def count(db: Database) -> int:
    with db.read() as connection:
        return connection.scalar(sa.select(sa.func.count()).select_from(experiments)) or 0


def _select(
    db: Database, where: sa.ColumnElement[bool], limit: int | None, offset: int = 0
) -> list[Experiment]:
    stored = [experiments.c[field.name] for field in fields(Experiment) if field.name != "owned"]
    query = sa.select(*stored, (experiments.c.lease_until > db.now).label("owned")).where(where)
    with db.read() as connection:
        found = connection.execute(
            query.order_by(experiments.c.created_at.desc()).limit(limit).offset(offset)
        )
        return [Experiment(**row) for row in found.mappings()]


def reopen(db: Database, experiment_id: str, origin: str, plan: str) -> None:
    """Make it run again, failed rows included. Nothing changes while it has an owner."""
    free = experiments.update().where(EXPERIMENTS.free(db, experiment_id))
    failed = rows.update().where(rows.c.experiment_id == experiment_id, rows.c.state == "failed")
    with db.write() as connection:
        opened = free.values(
            state="running", origin=origin, plan=plan, error=None, owner=None, stop_requested=False
        )
        if connection.execute(opened).rowcount:
            again = connection.execute(failed.values(state="again")).rowcount
            connection.execute(free.values(rows_done=experiments.c.rows_done - again))


def spent(db: Database, experiment_id: str) -> tuple[int, float | None]:
    """The tokens and the cost of all its runs."""
    sums = (
        sa.func.sum(runs.c.tokens),
        sa.func.sum(runs.c.cost),
        sa.func.count() - sa.func.count(runs.c.cost),
    )
    with db.read() as connection:
        tokens, cost, unpriced = connection.execute(
            sa.select(*sums).where(runs.c.batch == experiment_id)
        ).one()
    return int(tokens or 0), None if unpriced else float(cost or 0)


def delete(db: Database, experiment_id: str) -> None:
    """With its runs and its labels."""
    free = EXPERIMENTS.free(db, experiment_id)
    with db.write() as connection:
        if not connection.execute(experiments.delete().where(free)).rowcount:
            raise Conflict("This experiment is running, or is gone already; cancel it before you delete it.")
        connection.execute(runs.delete().where(runs.c.batch == experiment_id))


def has_failed_rows(db: Database, experiment_id: str) -> bool:
    failed = sa.exists().where(rows.c.experiment_id == experiment_id, rows.c.state == "failed")
    with db.read() as connection:
        return bool(connection.scalar(sa.select(failed)))
