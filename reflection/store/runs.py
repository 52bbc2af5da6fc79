"""Storing runs, and the lease that gives each one a single owner."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import ValidationError

from reflection.core.events import EVENT, Called, Event, Judged, Slot
from reflection.core.journal import Live
from reflection.core.run import Run
from reflection.errors import BadInput, Conflict, NotFound, StoreError
from reflection.store.database import Database
from reflection.store.tables import events, runs
from reflection.text.encoding import storable
from reflection.text.phrases import shorten

LEASE_SECONDS = 6.0
Origin = Literal["app", "cli", "library", "api", "upload", "experiment", "import"]
_QUESTION_CHARS = 500
_SEARCHED_CHARS = 2000
_ASSURANCE = {None: 0, "low": 0, "medium": 1000, "high": 2000}


@dataclass(frozen=True)
class Change:
    """New events and the summary after them, taken at one moment so that another thread can store them."""

    run_id: str
    position: int
    events: Sequence[Event]
    summary: Mapping[str, Any]

    @classmethod
    def of(cls, run: Run, position: int) -> "Change":
        new = run.events[position:]
        if all(
            isinstance(event, Called | Judged) for event in new
        ):  # the summary waits for the whole critique
            return cls(run.id, position, new, {"event_count": len(run.events)})
        return cls(run.id, position, new, _summary(run))


@dataclass(frozen=True)
class Pulse:
    """What changes while a run is watched."""

    event_count: int
    live: dict[Slot, Live]
    owned: bool
    stopping: bool
    origin: str
    stamp: str


def create(db: Database, run: Run, origin: Origin, owner: str | None) -> None:
    change = Change.of(run, 0)
    row = {
        "id": run.id,
        "created_at": run.started.at,
        "origin": origin,
        "stop_requested": False,
        **change.summary,
    }
    lease = db.now + LEASE_SECONDS if owner else 0
    with db.write() as connection:
        connection.execute(runs.insert().values(owner=owner, lease_until=lease), row)
        _insert_events(connection, change)


def load(db: Database, run_id: str) -> Run:
    with db.read() as connection:
        query = sa.select(events.c.data).where(events.c.run_id == run_id).order_by(events.c.position)
        stored = connection.scalars(query).all()
    if not stored:
        raise _not_found(run_id)
    try:
        return Run(run_id, [EVENT.validate_json(data) for data in stored])
    except (ValidationError, BadInput):
        raise StoreError(
            f"Run {run_id} is damaged, or from a newer Reflection Studio; try upgrading."
        ) from None


def resolve_id(db: Database, given: str) -> str:
    """The id that starts with `given`."""
    given = given.strip().lower()
    if not (given.isascii() and given.isalnum()):
        raise _not_found(given)
    with db.read() as connection:
        query = sa.select(runs.c.id).where(runs.c.id.between(given, given + "z" * 32))
        found = connection.scalars(query.order_by(runs.c.id).limit(2)).all()
    if len(found) > 1 and found[0] != given:
        raise BadInput(f"More than one run's id starts with “{given}”; give more of it.")
    if not found:
        raise _not_found(given)
    return str(found[0])


def pulse(db: Database, run_id: str) -> Pulse:
    columns = (
        runs.c.event_count,
        runs.c.live,
        runs.c.lease_until > db.now,
        runs.c.stop_requested,
        runs.c.origin,
        runs.c.stamp,
    )
    with db.read() as connection:
        row = connection.execute(sa.select(*columns).where(runs.c.id == run_id)).first()
    if row is None:
        raise _not_found(run_id)
    count, live, owned, stopping, origin, stamp = row
    streams = {Slot(*slot): Live(**stream) for slot, stream in json.loads(live or "[]")}
    return Pulse(count, streams if owned else {}, owned, stopping, origin, stamp)


def claim(db: Database, run_id: str, owner: str) -> bool:
    """Take the lease, unless somebody holds it."""
    free = (runs.c.id == run_id) & (runs.c.lease_until <= db.now)
    with db.write() as connection:
        taken = connection.execute(
            runs.update().where(free).values(owner=owner, lease_until=db.now + LEASE_SECONDS)
        )
    return taken.rowcount == 1


def release(db: Database, run_id: str, owner: str) -> None:
    mine = (runs.c.id == run_id) & (runs.c.owner == owner)
    with db.write() as connection:
        connection.execute(runs.update().where(mine).values(owner=None, lease_until=0, live=None))


def renew(db: Database, change: Change, owner: str, live: str) -> bool:
    """Append under the lease, and renew it or, once the run has stopped, give it up. True if asked to stop."""
    values = {**change.summary, "run": change.run_id, "holder": owner, "live": live}
    if stopped := bool(change.summary.get("stop_reason")):
        values |= {"owner": None, "live": None, "stop_requested": False}
    with db.write() as connection:
        stop_requested = connection.scalar(_renewal(db, stopped), values)
        if stop_requested is None:
            raise Conflict(f"Run {change.run_id} was taken over by another process, or deleted.")
        _insert_events(connection, change)
    return bool(stop_requested)


@cache
def _renewal(db: Database, stopped: bool) -> sa.Executable:
    """Built once, as it is sent several times a second for each run."""
    mine = (runs.c.id == sa.bindparam("run")) & (runs.c.owner == sa.bindparam("holder"))
    until = 0 if stopped else db.now + LEASE_SECONDS
    return runs.update().where(mine).values(lease_until=until).returning(runs.c.stop_requested)


def append_unchanged(db: Database, change: Change) -> bool:
    """Append to a finished run, unless somebody has changed or claimed it since it was read."""
    same = (
        (runs.c.id == change.run_id)
        & (runs.c.event_count == change.position)
        & (runs.c.lease_until <= db.now)
    )
    with db.write() as connection:
        if connection.execute(runs.update().where(same), dict(change.summary)).rowcount != 1:
            return False
        _insert_events(connection, change)
    return True


def request_stop(db: Database, run_id: str) -> None:
    running = (runs.c.id == run_id) & (runs.c.state == "running")
    with db.write() as connection:
        connection.execute(runs.update().where(running).values(stop_requested=True))


def abandoned(db: Database, origins: Sequence[Origin], limit: int) -> list[str]:
    """Unfinished runs that nobody owns, oldest first."""
    waiting = (runs.c.state == "running") & runs.c.origin.in_(origins) & (runs.c.lease_until <= db.now)
    with db.read() as connection:
        return list(
            connection.scalars(sa.select(runs.c.id).where(waiting).order_by(runs.c.created_at).limit(limit))
        )


def delete(db: Database, run_id: str) -> None:
    """Its events and its lesson go with it."""
    with db.write() as connection:
        connection.execute(runs.delete().where(runs.c.id == run_id))


def encode_live(live: Mapping[Slot, Live]) -> str:
    return json.dumps([[slot, asdict(stream)] for slot, stream in live.items()])


def _insert_events(connection: sa.Connection, change: Change) -> None:
    rows = [
        {
            "run_id": change.run_id,
            "position": position,
            "key": json.dumps(event.key),
            "data": event.model_dump_json(),
        }
        for position, event in enumerate(change.events, change.position)
    ]
    if rows:
        connection.execute(events.insert(), rows)


def _summary(run: Run) -> dict[str, Any]:
    usage, confidence, score = run.usage, run.confidence, run.self_score
    model = run.recipe.writer.model or next((event.call.model for event in run.all(Called)), "")
    answer = run.review.text if run.review else run.output or ""
    search = f"{run.question[:_SEARCHED_CHARS]}\n{answer[:_SEARCHED_CHARS]}".casefold()
    texts = {
        "search": search,
        "question": run.question[:_QUESTION_CHARS],
        "recipe": run.recipe.label,
        "model": model,
    }
    return {
        **{name: storable(text) for name, text in texts.items()},  # an imported run's may hold a NUL
        "state": run.state,
        "stop_reason": run.stop_reason,
        "confidence": confidence,
        "assurance": _ASSURANCE[confidence] + (-1 if score is None else score),
        "batch": run.started.batch,
        "parent": run.started.parent,
        "score": score,
        "decision": run.review.decision if run.review else None,
        "reviewed_at": run.decisions[-1].at if run.decisions else None,
        "marked_at": max((mark.at for mark in run.marks.values()), default=None),
        "sent_to": run.review.sent_to if run.review else None,
        "iterations": len(run.drafts),
        "tokens": usage.tokens,
        "cost": usage.cost,
        "event_count": len(run.events),
    }


def _not_found(run_id: str) -> NotFound:
    return NotFound(
        f"There is no run “{shorten(run_id, 40)}”; the Runs page and `reflection runs` list the ids."
    )
