"""Storing runs."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import ValidationError

from reflection.core.events import (
    Called,
    Drafted,
    Judged,
    Resumed,
    Reviewed,
    Slot,
    Stopped,
    Undone,
    Withdrawn,
)
from reflection.core.task import as_text
from reflection.errors import BadInput, NotFound, StoreError
from reflection.models.request import Live
from reflection.runs.events import EVENT, Event
from reflection.runs.run import Run
from reflection.store import listing, notices
from reflection.store.database import Database
from reflection.store.leases import LEASE_SECONDS, RUNS, Holder
from reflection.store.tables import events, run_files, run_metadata, runs
from reflection.text.encoding import storable
from reflection.text.phrases import shorten

Origin = Literal["app", "cli", "library", "api", "upload", "experiment", "import"]
_QUESTION_CHARS = 500
_CHUNK = 200
request_stop, abandoned = RUNS.request_stop, RUNS.abandoned
_ADD_EVENTS = events.insert()
_ASSURANCE = {None: 0, "low": 0, "medium": 1000, "high": 2000}


@dataclass(frozen=True)
class Change:
    """New events and the summary after them, taken at one moment so that another thread can store them."""

    run_id: str
    position: int
    events: Sequence[Event]
    summary: Mapping[str, Any]
    whole: Sequence[Event] = ()  # all of the run's events, if the new ones may call for a notice

    @classmethod
    def of(cls, run: Run, position: int) -> "Change":
        new = run.events[position:]
        if all(
            isinstance(event, Called | Drafted | Judged) for event in new
        ):  # the summary waits for the critique
            return cls(run.id, position, new, {"event_count": len(run.events)})
        may_matter = any(
            isinstance(event, Stopped | Resumed | Reviewed | Undone | Withdrawn) for event in new
        )
        return cls(run.id, position, new, _summary(run), tuple(run.events) if may_matter else ())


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
    with db.write() as connection:
        insert(
            connection, [run], origin=origin, owner=owner, lease_until=db.now + LEASE_SECONDS if owner else 0
        )


def insert(connection: sa.Connection, new: Sequence[Run], **shared: Any) -> None:
    """`shared` has the columns in which they are alike."""
    rows = [{"id": run.id, "created_at": run.started.at, **_summary(run)} for run in new]
    connection.execute(runs.insert().values(stop_requested=False, **shared), rows)
    belongings = {
        events: [row for run in new for row in _event_rows(run.id, run.events, 0)],
        run_metadata: [
            {"run_id": run.id, "entry": listing.entry(*pair)} for run in new for pair in run.metadata.items()
        ],
        run_files: [
            {"run_id": run.id, "digest": digest}
            for run in new
            for digest in {f.digest for f in run.started.files}
        ],
    }
    for table, values in belongings.items():
        if values:
            connection.execute(table.insert(), values)


def load(db: Database, run_id: str) -> Run:
    for run in load_many(db, [run_id]):
        return run
    raise _not_found(run_id)


def load_many(db: Database, run_ids: Sequence[str]) -> Iterator[Run]:
    """In the given order, a few at a time; deleted runs are left out."""
    for start in range(0, len(run_ids), _CHUNK):
        chunk, stored = run_ids[start : start + _CHUNK], defaultdict(list)
        query = sa.select(events.c.run_id, events.c.data).where(events.c.run_id.in_(chunk))
        for run_id, data in db.rows(query.order_by(events.c.run_id, events.c.position)):
            stored[run_id].append(data)
        for run_id in filter(stored.get, chunk):
            try:
                yield Run(run_id, map(EVENT.validate_json, stored[run_id]))
            except (ValidationError, BadInput):
                raise StoreError(
                    f"Run {run_id} is damaged, or from a newer Reflection Studio; try upgrading."
                ) from None


def resolve_id(db: Database, given: str) -> str:
    """The id that starts with `given`."""
    given = given.strip().lower()
    if not (given.isascii() and given.isalnum()):
        raise _not_found(given)
    query = sa.select(runs.c.id).where(runs.c.id.between(given, given + "z" * 32))
    found = db.column(query.order_by(runs.c.id).limit(2))
    if len(found) > 1 and found[0] != given:
        raise BadInput(f"More than one run's id starts with “{given}”; give more of it.")
    if not found:
        raise _not_found(given)
    return str(found[0])


def pulse(db: Database, run_id: str) -> Pulse:
    c = runs.c
    query = sa.select(c.event_count, c.live, c.lease_until > db.now, c.stop_requested, c.origin, c.stamp)
    if not (found := db.rows(query.where(c.id == run_id))):
        raise _not_found(run_id)
    count, live, owned, stopping, origin, stamp = found[0]
    streams = {Slot(*slot): Live(**stream) for slot, stream in json.loads(live or "[]")}
    return Pulse(count, streams if owned else {}, owned, stopping, origin, stamp)


def append(holder: Holder, change: Change, live: str, *, again: bool = False) -> bool:
    """Under the lease, which is given up once the run has stopped or paused. True if asked to stop."""
    stopped = change.summary.get("state", "running") != "running"
    with holder.db.write() as connection:
        values = {**change.summary, "live": None if stopped else live}
        stop_requested = holder.hold(connection, values, last=stopped)
        if again:  # the try that lost its connection may have been stored
            connection.execute(
                events.delete().where(events.c.run_id == change.run_id, events.c.position >= change.position)
            )
        _insert_events(connection, change)
    return stop_requested


def append_unchanged(db: Database, change: Change) -> bool:
    """Append to a finished run, unless somebody has changed or claimed it since it was read."""
    same = RUNS.free(db, change.run_id) & (runs.c.event_count == change.position)
    with db.write() as connection:
        if connection.execute(runs.update().where(same), dict(change.summary)).rowcount != 1:
            return False
        _insert_events(connection, change)
    return True


def event_counts(db: Database, run_ids: Collection[str]) -> dict[str, int]:
    query = sa.select(runs.c.id, runs.c.event_count).where(runs.c.id.in_(run_ids))
    return {row.id: row.event_count for row in db.rows(query)}


def encode_live(live: Mapping[Slot, Live]) -> str:
    return json.dumps([[slot, asdict(stream)] for slot, stream in live.items()])


def _event_rows(run_id: str, new: Sequence[Event], first: int) -> list[dict[str, Any]]:
    return [
        {
            "run_id": run_id,
            "position": position,
            "key": json.dumps(event.key),
            "data": event.model_dump_json(),
        }
        for position, event in enumerate(new, first)
    ]


def _insert_events(connection: sa.Connection, change: Change) -> None:
    if change.events:
        connection.execute(_ADD_EVENTS, _event_rows(change.run_id, change.events, change.position))
    if change.whole:
        notices.add_change(connection, change.run_id, change.whole, change.position)


def _summary(run: Run) -> dict[str, Any]:
    usage, confidence, score = run.usage, run.confidence, run.self_score
    model = (
        run.started.own_writer
        or run.recipe.writer.model
        or next((event.call.model for event in run.all(Called)), "")
    )
    answer = run.review.text if run.review else run.output or ""
    said = (message["content"] for message in run.started.messages if message["role"] != "system")
    searched = [run.question, answer, run.started.draft or "", *said, *map(as_text, run.metadata.values())]
    search = " ".join(dict.fromkeys(" ".join(searched).casefold().split()))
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
        "marked_at": max((rating.at for rating in run.ratings.values()), default=None),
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
