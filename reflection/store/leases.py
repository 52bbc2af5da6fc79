"""The lease that gives a run, an experiment or any other job a single owner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal
from uuid import uuid4

import sqlalchemy as sa

from reflection.errors import Conflict
from reflection.store import tables
from reflection.store.database import Database

LEASE_SECONDS = 6.0
State = Literal["running", "done", "cancelled", "capped", "error"]  # a run has its own


@dataclass(frozen=True)
class Leases:
    """Those of one table, which has `tables.lease_columns`, an id, an origin, a state and a `created_at`."""

    table: sa.Table
    noun: str

    def free(self, db: Database, job_id: str) -> sa.ColumnElement[bool]:
        return (self.table.c.id == job_id) & (self.table.c.lease_until <= db.now)

    def request_stop(self, db: Database, job_id: str) -> None:
        update = self.table.update().where(self.table.c.id == job_id, self.running)
        db.change(update.values(stop_requested=True))

    def cancel(self, db: Database, job_id: str) -> None:
        """The owner will see the flag. With no owner, it ends here; so not for a run, whose events end it."""
        unowned = self.table.update().where(self.free(db, job_id), self.running)
        self.request_stop(db, job_id)
        db.change(unowned.values(state="cancelled", owner=None, stop_requested=False))

    def abandoned(self, db: Database, origins: Sequence[str], limit: int, **equal: str) -> list[str]:
        """The unfinished that nobody owns, oldest first."""
        c = self.table.c
        query = sa.select(c.id).where(self.running, c.origin.in_(origins), c.lease_until <= db.now)
        return db.column(query.filter_by(**equal).order_by(c.created_at).limit(limit))

    @property
    def running(self) -> sa.ColumnElement[bool]:
        return self.table.c.state == "running"


RUNS = Leases(tables.runs, "Run")
JOBS = Leases(tables.jobs, "Job")


@dataclass(frozen=True)
class Holder:
    """An owner. All that it stores goes through `hold`, so one that lost its lease can write nothing."""

    db: Database
    leases: Leases
    id: str
    owner: str = field(default_factory=lambda: uuid4().hex)

    def claim(self, *, ended_too: bool = False) -> bool:
        """Take the lease, unless somebody holds it."""
        wanted = sa.true() if ended_too else self.leases.running
        update = self.leases.table.update().where(self.leases.free(self.db, self.id), wanted)
        with self.db.write() as connection:
            taken = connection.execute(
                update.values(owner=self.owner, lease_until=self.db.now + LEASE_SECONDS)
            )
        return taken.rowcount == 1

    def hold(self, connection: sa.Connection, values: Mapping[str, Any], *, last: bool = False) -> bool:
        """Write to its row, and renew the lease or, with the `last` write, give it up. True if asked to stop."""
        renewal = _renewal(self.db, self.leases.table, last)
        stop_requested = connection.scalar(renewal, {**values, "job": self.id, "holder": self.owner})
        if stop_requested is None:
            raise Conflict(f"{self.leases.noun} {self.id} was taken over by another process, or deleted.")
        return bool(stop_requested)

    def update(self, values: Mapping[str, Any], *, last: bool = False) -> bool:
        with self.db.write() as connection:
            return self.hold(connection, values, last=last)


@cache
def _renewal(db: Database, table: sa.Table, last: bool) -> sa.Executable:
    """Built once, as it is sent several times a second for each run."""
    mine = table.update().where(table.c.id == sa.bindparam("job"), table.c.owner == sa.bindparam("holder"))
    given_up = {"lease_until": 0, "owner": None, "stop_requested": False}
    renewed = mine.values(given_up) if last else mine.values(lease_until=db.now + LEASE_SECONDS)
    return renewed.returning(table.c.stop_requested)
