"""The review queue and past decisions, from indexed summary rows."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import sqlalchemy as sa

from reflection.runs.events import EVENT, Event
from reflection.runs.run import Run
from reflection.store.database import Database
from reflection.store.tables import events, runs

_CHUNK = 200


def _waiting(batch: str | None) -> sa.ColumnElement[bool]:
    waiting = runs.c.state == "awaiting_review"
    return waiting & (runs.c.batch == batch) if batch else waiting


def queue_length(db: Database, batch: str | None = None) -> int:
    with db.read() as connection:
        return connection.scalar(sa.select(sa.func.count()).select_from(runs).where(_waiting(batch))) or 0


def queue(
    db: Database, limit: int, batch: str | None = None, without: Collection[str] = (), offset: int = 0
) -> list[str]:
    """Least confident first, then oldest."""
    query = sa.select(runs.c.id).where(_waiting(batch), runs.c.id.not_in(list(without)))
    # Adding 0 keeps the planner from walking the whole queue in order, in search of one upload's runs.
    assurance = runs.c.assurance + 0 if batch else runs.c.assurance
    with db.read() as connection:
        return list(
            connection.scalars(query.order_by(assurance, runs.c.created_at).limit(limit).offset(offset))
        )


def outcomes(db: Database) -> dict[tuple[str | None, str], int]:
    """How many runs have each pair of confidence and standing decision."""
    query = (
        sa.select(runs.c.confidence, runs.c.decision, sa.func.count())
        .where(runs.c.decision.in_(("approved", "overridden", "rejected")))
        .group_by(runs.c.decision, runs.c.confidence)
    )
    with db.read() as connection:
        return {(confidence, decision): count for confidence, decision, count in connection.execute(query)}


def reviewed(db: Database, limit: int | None = None, decision: str | None = None) -> list[str]:
    """Runs with a decision or an undo, latest first."""
    query = sa.select(runs.c.id).where(runs.c.reviewed_at > 0).order_by(runs.c.reviewed_at.desc())
    if decision:
        query = query.where(runs.c.decision == decision)
    with db.read() as connection:
        return list(connection.scalars(query.limit(limit)))


def objected(db: Database, limit: int) -> list[str]:
    """Runs whose standing decision is a rejection or an override, latest first."""
    query = sa.select(runs.c.id).where(runs.c.reviewed_at > 0, runs.c.decision != "approved")
    with db.read() as connection:
        return list(connection.scalars(query.order_by(runs.c.reviewed_at.desc()).limit(limit)))


def sender(db: Database, run_id: str) -> str | None:
    """The run whose standing decision sent its answer back, to this one."""
    query = sa.select(runs.c.id).where(runs.c.decision == "rejected", runs.c.sent_to == run_id)
    with db.read() as connection:
        return next(iter(connection.scalars(query).all()), None)


def marked(db: Database) -> list[str]:
    """Runs with a mark on a verdict, latest first."""
    query = sa.select(runs.c.id).where(runs.c.marked_at > 0).order_by(runs.c.marked_at.desc())
    with db.read() as connection:
        return list(connection.scalars(query))


def load_many(db: Database, run_ids: Sequence[str]) -> Iterator[Run]:
    """In the given order, a few at a time; deleted runs are left out."""
    for start in range(0, len(run_ids), _CHUNK):
        chunk = run_ids[start : start + _CHUNK]
        query = sa.select(events.c.run_id, events.c.data).where(events.c.run_id.in_(chunk))
        found: dict[str, list[Event]] = defaultdict(list)
        with db.read() as connection:
            for run_id, data in connection.execute(query.order_by(events.c.run_id, events.c.position)):
                found[run_id].append(EVENT.validate_json(data))
        yield from (Run(run_id, found[run_id]) for run_id in chunk if run_id in found)


def decided_since(db: Database, since: float) -> int:
    query = sa.select(sa.func.count()).where(runs.c.reviewed_at > since, runs.c.decision.is_not(None))
    with db.read() as connection:
        return connection.scalar(query) or 0


def last_change(db: Database) -> tuple[float, ...]:
    """Differs after any decision or undo, and after a decided run is deleted."""
    query = sa.select(sa.func.count(), sa.func.max(runs.c.reviewed_at)).where(runs.c.reviewed_at > 0)
    with db.read() as connection:
        return tuple(connection.execute(query).one())
