"""The review queue and past decisions, from indexed summary rows."""

from collections.abc import Collection

import sqlalchemy as sa

from reflection.store.database import Database
from reflection.store.tables import runs

_IDS = sa.select(runs.c.id)
_was_reviewed = runs.c.reviewed_at > 0


def queue(
    db: Database, limit: int, batch: str | None = None, without: Collection[str] = (), offset: int = 0
) -> list[str]:
    """Least confident first, then oldest."""
    waiting = _IDS.filter_by(state="awaiting_review").where(runs.c.id.not_in(list(without)))
    query = waiting.filter_by(batch=batch) if batch else waiting
    # Adding 0 keeps the planner from walking the whole queue in order, in search of one upload's runs.
    assurance = runs.c.assurance + 0 if batch else runs.c.assurance
    return db.column(query.order_by(assurance, runs.c.created_at).limit(limit).offset(offset))


def outcomes(db: Database) -> list[tuple[str | None, str, int]]:
    """Each pair of confidence and standing decision, with its number of runs."""
    query = (
        sa.select(runs.c.confidence, runs.c.decision, sa.func.count())
        .where(runs.c.decision.in_(("approved", "overridden", "rejected")))
        .group_by(runs.c.decision, runs.c.confidence)
    )
    return [(confidence, decision, count) for confidence, decision, count in db.rows(query)]


def reviewed(db: Database, limit: int | None = None, *decisions: str) -> list[str]:
    """Runs with a decision or an undo, latest first; with `decisions`, those on which one of these stands."""
    query = _IDS.where(_was_reviewed, runs.c.decision.in_(decisions) if decisions else sa.true())
    return db.column(query.order_by(runs.c.reviewed_at.desc()).limit(limit))


def sender(db: Database, run_id: str) -> str | None:
    """The run whose standing decision sent its answer back, to this one."""
    return next(iter(db.column(_IDS.filter_by(decision="rejected", sent_to=run_id))), None)


def rated(db: Database) -> list[str]:
    """Runs with a rating of a verdict, latest first."""
    return db.column(_IDS.where(runs.c.marked_at > 0).order_by(runs.c.marked_at.desc()))


def decided_since(db: Database, since: float) -> int:
    return db.count(runs, runs.c.reviewed_at > since, runs.c.decision.is_not(None))


def last_change(db: Database) -> tuple[float, ...]:
    """Differs after any decision or undo, and after a decided run is deleted."""
    return tuple(db.rows(sa.select(sa.func.count(), sa.func.max(runs.c.reviewed_at)).where(_was_reviewed))[0])
