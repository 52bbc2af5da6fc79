"""Notices for the webhook. Each is stored with the change that it tells of, and stays until it has arrived."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

import sqlalchemy as sa

from reflection.runs.events import Event
from reflection.runs.run import Run
from reflection.store import settings, tables
from reflection.store.database import Database, database
from reflection.store.tables import notices

_TOLD = (
    *("id", "state", "question", "output", "final_answer", "self_score", "confidence", "needs_help"),
    *("stop_reason", "error", "review", "sent_to", "metadata"),
)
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
_is_on = sa.exists().where(tables.settings.c.name == settings.WEBHOOK, tables.settings.c.value.is_not(None))
_IS_ON_OR_TOLD = sa.select(_is_on | sa.exists().where(notices.c.thread == sa.bindparam("thread")))


def add_change(connection: sa.Connection, run_id: str, events: Sequence[Event], position: int) -> None:
    """What the events from `position` on mean to the program that waits for the run's answer, if anything."""
    if _is_wanted(connection, Run(run_id, events[:1])):
        before, after = Run(run_id, events[:position]), Run(run_id, events)
        if kind := not after.withdrawn and _kind(before, after):
            facts = after.to_dict() | ({"state": "running"} if after.sent_to else {})
            _add(connection, kind, after, events[-1].at, facts)


def add_deletion(connection: sa.Connection, run: Run) -> None:
    """With nothing that anybody wrote, as a notice may be stored for long."""
    if _is_wanted(connection, run):
        _add(connection, "deleted", run, time.time(), {"id": run.id, "state": "deleted", "metadata": {}})


def _kind(before: Run, after: Run) -> str | None:
    if after.sent_to:
        return "sent_back" if after.sent_to != before.sent_to else None
    if after.state == "awaiting_review":
        return None if before.state == after.state else "awaiting_review"
    decided_before, decided = (run.review and run.review.decision for run in (before, after))
    settled = after.state == "done" and (
        before.state != "done" or before.sent_to or decided_before != decided
    )
    return "final_answer" if settled or before.final_answer != after.final_answer else None


def _is_wanted(connection: sa.Connection, run: Run) -> bool:
    """With the webhook off, only a notice that corrects another is kept."""
    if run.started.experiment or run.started.rival or run.withdrawn:
        return False
    return bool(connection.scalar(_IS_ON_OR_TOLD, {"thread": run.original_id}) or settings.webhook_target())


def _add(connection: sa.Connection, kind: str, run: Run, at: float, facts: dict[str, Any]) -> None:
    address = settings.read(connection, settings.ADDRESS) or _USUAL_ADDRESS
    links = {"original_id": run.original_id, "url": f"{address}/?run={run.id}"}
    data = {name: facts.get(name) for name in _TOLD} | links
    body = {"type": f"run.{kind}", "timestamp": datetime.fromtimestamp(at, UTC).isoformat(), "data": data}
    about = {"run_id": run.id, "thread": run.original_id, "kind": body["type"]}
    message = {"message_id": f"msg_{uuid4().hex}", "body": json.dumps(body), "created_at": time.time()}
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
    if problem:
        failed = notices.update().where(this).values(tries=notice.tries + 1, problem=problem, sending_until=0)
        db.change(failed.values(due_at=None if pause is None else db.now + pause))
    else:
        db.change(notices.delete().where(this))
        settings.put(db, settings.LAST_DELIVERY, str(time.time()))


def send_again(number: int | None = None) -> None:
    """That notice, or all that failed."""
    which = notices.c.problem.is_not(None) if number is None else notices.c.number == number
    database().change(notices.update().where(which, ~_is_superseded).values(tries=0, due_at=0))


def undelivered(limit: int) -> list[Notice]:
    query = sa.select(*_COLUMNS).where(~_is_superseded).order_by(notices.c.number.desc()).limit(limit)
    return [Notice(*row) for row in database().rows(query)]


def counts() -> tuple[int, int]:
    """Of the notices that are still being tried, and of those that were given up."""
    query = sa.select(sa.func.count(), sa.func.count(notices.c.due_at)).where(~_is_superseded)
    [(total, due)] = database().rows(query)
    return due, total - due
