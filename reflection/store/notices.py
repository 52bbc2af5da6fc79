"""Notices for the webhook. Each is stored with the change that it tells of, and stays until it has arrived."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any
from uuid import uuid4

import sqlalchemy as sa

from reflection.store import settings, webhook_target
from reflection.store.database import Database
from reflection.store.tables import notices

_USUAL_ADDRESS = "http://127.0.0.1:8501"
_TRIES_IN_FRONT = 5  # after so many failures, a notice gives way to a later one about its answer


@dataclass(frozen=True)
class Notice:
    number: int
    message_id: str
    run_id: str
    thread: str  # the run that the caller began
    kind: str
    body: str
    created_at: float
    tries: int
    due_at: float | None  # None once it is given up
    problem: str | None


_COLUMNS = [notices.c[field.name] for field in fields(Notice)]
_other = notices.alias()
_has_earlier = sa.exists().where(_other.c.thread == notices.c.thread, _other.c.number < notices.c.number)
_has_later = sa.exists().where(_other.c.thread == notices.c.thread, _other.c.number > notices.c.number)
_may_be_dropped = sa.or_(
    notices.c.kind == "run.final_answer", notices.c.tries >= _TRIES_IN_FRONT, notices.c.due_at.is_(None)
)
# The body of a deleted run's notice is emptied.
_is_superseded = (notices.c.body == "") | (_may_be_dropped & _has_later)


def add(connection: sa.Connection, thread: str, make: Callable[[str], dict[str, Any] | None]) -> None:
    """`make` is given the app's address. With the webhook off, only a notice that corrects another is kept."""
    is_on = settings.read(connection, settings.WEBHOOK) or webhook_target.find()
    if not (is_on or connection.scalar(sa.select(notices.c.number).filter_by(thread=thread).limit(1))):
        return
    if told := make(settings.read(connection, settings.ADDRESS) or _USUAL_ADDRESS):
        about = {"run_id": told["data"]["id"], "thread": thread, "kind": told["type"]}
        message = {"message_id": f"msg_{uuid4().hex}", "body": json.dumps(told), "created_at": time.time()}
        connection.execute(notices.insert(), {**about, **message, "tries": 0, "due_at": 0})


def claim(db: Database, seconds: float, thread: str | None = None) -> Notice | None:
    """One that is due, which nobody else takes for that long. Those about one answer go in order."""
    is_free = notices.c.sending_until <= db.now
    is_due = is_free & (notices.c.due_at <= db.now)
    which = notices.c.thread == thread if thread else sa.true()
    first = sa.select(notices.c.number).where(which, is_due, ~_has_earlier, ~_is_superseded)
    first = first.order_by(notices.c.due_at, notices.c.number).limit(1)
    superseded = which & is_free & _is_superseded
    with db.read() as connection:  # most looks find nothing, and need no turn at writing
        if not connection.scalar(sa.select(first.exists() | sa.exists().where(superseded))):
            return None
    with db.write() as connection:
        connection.execute(notices.delete().where(superseded))
        taken = notices.update().where(notices.c.number == connection.scalar(first), is_due)
        row = connection.execute(taken.values(sending_until=db.now + seconds).returning(*_COLUMNS)).first()
    return Notice(*row) if row else None


def settle(db: Database, notice: Notice, problem: str | None, pause: float | None) -> None:
    """With no `pause`, one that failed is given up."""
    this = notices.c.message_id == notice.message_id
    with db.write() as connection:
        if problem:
            failed = {"tries": notice.tries + 1, "problem": problem, "sending_until": 0}
            due = None if pause is None else db.now + pause
            connection.execute(notices.update().where(this).values(**failed, due_at=due))
        else:
            connection.execute(notices.delete().where(this))
            settings.write(connection, settings.LAST_DELIVERY, str(time.time()))


def reopen(db: Database, number: int | None) -> None:
    which = notices.c.problem.is_not(None) if number is None else notices.c.number == number
    db.change(notices.update().where(which, ~_is_superseded).values(tries=0, due_at=0))


def newest(db: Database, limit: int) -> list[Notice]:
    query = sa.select(*_COLUMNS).where(~_is_superseded).order_by(notices.c.number.desc()).limit(limit)
    return [Notice(*row) for row in db.rows(query)]


def counts(db: Database) -> tuple[int, int]:
    [(total, due)] = db.rows(
        sa.select(sa.func.count(), sa.func.count(notices.c.due_at)).where(~_is_superseded)
    )
    return due, total - due
