"""Notices for the webhook. Each is stored with the change that it tells of, and stays until it has arrived."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, fields
from uuid import uuid4

import sqlalchemy as sa

from reflection.runs import notices
from reflection.runs.events import Event
from reflection.runs.run import Run
from reflection.store import settings, webhook_target
from reflection.store.database import Database
from reflection.store.tables import deliveries

_USUAL_ADDRESS = "http://127.0.0.1:8501"


@dataclass(frozen=True)
class Delivery:
    number: int
    message_id: str
    run_id: str
    kind: str
    body: str
    created_at: float
    tries: int
    due_at: float | None  # None once it is given up
    problem: str | None


_COLUMNS = [deliveries.c[field.name] for field in fields(Delivery)]


def add(connection: sa.Connection, run_id: str, events: Sequence[Event], position: int) -> None:
    """In the transaction that stores the events from `position` on."""
    if not (settings.read(connection, settings.WEBHOOK) or webhook_target.find()):
        return
    address = settings.read(connection, settings.ADDRESS) or _USUAL_ADDRESS
    if told := notices.notice(Run(run_id, events[:position]), Run(run_id, events), address):
        row = {
            "message_id": f"msg_{uuid4().hex}",
            "run_id": run_id,
            "kind": told["type"],
            "body": json.dumps(told),
        }
        thread = told["data"]["original_id"]
        connection.execute(
            deliveries.insert(), {**row, "thread": thread, "created_at": time.time(), "tries": 0, "due_at": 0}
        )


def claim(db: Database, seconds: float) -> Delivery | None:
    """One that is due, which nobody else takes for that long. Those about one answer go in order."""
    earlier = deliveries.alias()
    in_front = sa.exists().where(
        earlier.c.thread == deliveries.c.thread,
        earlier.c.number < deliveries.c.number,
        earlier.c.due_at.is_not(None),
    )
    is_due = deliveries.c.due_at <= db.now
    with db.read() as connection:
        oldest = (
            sa.select(deliveries.c.number)
            .where(is_due, ~in_front)
            .order_by(deliveries.c.due_at, deliveries.c.number)
        )
        if (number := connection.scalar(oldest.limit(1))) is None:
            return None
    taken = deliveries.update().where(deliveries.c.number == number, is_due).values(due_at=db.now + seconds)
    with db.write() as connection:
        row = connection.execute(taken.returning(*_COLUMNS)).first()
    return Delivery(*row) if row else claim(db, seconds)


def settle(db: Database, delivery: Delivery, problem: str | None, pause: float | None) -> None:
    """With no `pause`, one that failed is given up."""
    this = deliveries.c.message_id == delivery.message_id
    with db.write() as connection:
        if problem:
            due = None if pause is None else db.now + pause
            connection.execute(
                deliveries.update().where(this).values(tries=delivery.tries + 1, due_at=due, problem=problem)
            )
        else:
            connection.execute(deliveries.delete().where(this))
            settings.write(connection, settings.LAST_DELIVERY, str(time.time()))


def reopen(db: Database, number: int | None) -> None:
    which = deliveries.c.problem.is_not(None) if number is None else deliveries.c.number == number
    with db.write() as connection:
        connection.execute(deliveries.update().where(which).values(tries=0, due_at=0))


def newest(db: Database, limit: int) -> list[Delivery]:
    with db.read() as connection:
        rows = connection.execute(sa.select(*_COLUMNS).order_by(deliveries.c.number.desc()).limit(limit))
        return [Delivery(*row) for row in rows]


def counts(db: Database) -> tuple[int, int]:
    with db.read() as connection:
        total, due = connection.execute(sa.select(sa.func.count(), sa.func.count(deliveries.c.due_at))).one()
    return due, total - due
