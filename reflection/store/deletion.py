"""Deleting runs, and the copies of deleted texts in jobs, in caches and in SQLite's files."""

import json
import re
import sqlite3
from collections.abc import Collection, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

import sqlalchemy as sa

from reflection.runs.run import Run
from reflection.store import knowledge, notices, settings, tables
from reflection.store.database import Database
from reflection.store.jobs import PLAN
from reflection.store.leases import LEASE_SECONDS
from reflection.store.remembered import OUTCOMES, REPLIES
from reflection.store.tables import events, job_texts, jobs, remembered, run_files, runs, upload_rows

_ABOUT_ANYTHING = (
    remembered.delete().filter_by(about="").where(remembered.c.kind.in_([REPLIES.kind, OUTCOMES.kind]))
)
REBUILT_AT_ONCE_BYTES = 100_000_000  # about two seconds, in which nobody else can write
_BUSY_SECONDS = 3


def _among(column: sa.ColumnElement[Any], values: Collection[str]) -> sa.ColumnElement[bool]:
    """A statement takes only so many parameters, so these are written into it."""
    return column.in_(sa.bindparam(None, list(values), sa.Text(), expanding=True, literal_execute=True))


def stop_runs(db: Database, run_ids: Collection[str]) -> bool:
    return _stop(db, runs, _among(runs.c.id, run_ids))


def stop_jobs(db: Database, set_ids: Collection[str]) -> bool:
    return _stop(db, jobs, _among(jobs.c.name, set_ids) & (jobs.c.kind != "experiment"))


def _stop(db: Database, table: sa.Table, which: sa.ColumnElement[bool]) -> bool:
    """Ask the unfinished ones to stop, and let no other be begun for a while. True while any has an owner."""
    running = table.update().where(which, table.c.state == "running")
    with db.write() as connection:
        unowned = running.where(table.c.lease_until <= db.now)
        connection.execute(unowned.values(owner=None, lease_until=db.now + LEASE_SECONDS))
        owned = running.where(table.c.owner.is_not(None))
        return bool(connection.execute(owned.values(stop_requested=True)).rowcount)


def delete_runs(db: Database, run_ids: Collection[str], told: Sequence[Run]) -> None:
    """The callers of the `told` runs get a notice. A run's row of an upload stays in its place, but empty."""
    with db.write() as connection:
        used = sa.select(run_files.c.digest).where(_among(run_files.c.run_id, run_ids)).distinct()
        digests = connection.scalars(used).all()
        connection.execute(runs.delete().where(_among(runs.c.id, run_ids)))
        connection.execute(
            upload_rows.update().where(_among(upload_rows.c.run_id, run_ids)).values(cells="{}")
        )
        # The sender drops these. One that is on its way must still arrive before the next.
        connection.execute(
            tables.notices.update().where(_among(tables.notices.c.run_id, run_ids)).values(body="")
        )
        knowledge.drop_unused(connection, digests)
        for run in told:
            notices.add_deletion(connection, run)


def erase_lessons(db: Database, run_ids: Collection[str]) -> None:
    """A lesson quotes its run, and later runs record it, in their opening and in their prompts."""
    openings = sa.select(events.c.run_id, events.c.data).where(
        events.c.position == 0, events.c.data.contains('"lessons":[{')
    )
    given = [(run_id, one) for run_id, data in db.rows(openings) for one in json.loads(data)["lessons"]]
    with db.write() as connection:
        for run_id, lesson in given:
            if lesson["run_id"] in run_ids:
                written = json.dumps(lesson["text"], ensure_ascii=False)[1:-1]
                erased = sa.func.replace(
                    events.c.data, written, "(The run that left this lesson was deleted.)"
                )
                connection.execute(events.update().filter_by(run_id=run_id).values(data=erased))
                connection.execute(runs.update().filter_by(id=run_id).values(stamp=uuid4().hex))


def delete_improvements(db: Database, set_ids: Collection[str], run_ids: Collection[str]) -> None:
    """Their plans hold whole rows: those on these sets, and any that began with a row of these runs."""
    plans = sa.select(jobs.c.id, jobs.c.name, job_texts.c.data).join_from(jobs, job_texts)
    for job_id, set_id, plan in db.rows(plans.where(jobs.c.kind == "improve", job_texts.c.step == PLAN)):
        if set_id in set_ids or any(run_id in run_ids for run_id in re.findall(r'"run":"(\w+)"', plan)):
            db.change(jobs.delete().filter_by(id=job_id))


def forget_answers(db: Database, keys: Collection[str], *, surely: bool) -> None:
    """What critics said about the answers of these keys. If they said anything, or `surely`, also the cached
    texts that are about no one answer, and so may quote any."""
    ending = sa.func.substr(job_texts.c.step, sa.func.length(job_texts.c.step) - 31)
    about = _among(remembered.c.about, keys) | _among(remembered.c.key, keys)
    with db.write() as connection:
        connection.execute(job_texts.delete().where(_among(ending, keys)))
        if connection.execute(remembered.delete().where(about)).rowcount or surely:
            connection.execute(_ABOUT_ANYTHING)


def forget_documents(db: Database, collection: str) -> None:
    """What critics said with this collection before them. An attempt keeps its prompts."""
    named = job_texts.c.data.contains(json.dumps(collection, ensure_ascii=False), autoescape=True)
    plans = sa.select(jobs.c.id).join_from(jobs, job_texts).where(job_texts.c.step == PLAN, named)
    attempts = db.column(plans.where(jobs.c.kind == "attempt"))
    with db.write() as connection:
        connection.execute(
            job_texts.delete().where(job_texts.c.job_id.in_(attempts), job_texts.c.step != PLAN)
        )
        connection.execute(jobs.update().where(jobs.c.id.in_(attempts)).values(steps_done=0))
        connection.execute(_ABOUT_ANYTHING)


def scrub(db: Database) -> None:
    """After a deletion. SQLite overwrites the rows, but not their copies in its log or in a page's slack."""
    if db.is_sqlite:
        settings.put(db, settings.SCRUBBED, None)
        _rewrite(db, rebuild=Path(db.name).stat().st_size <= REBUILT_AT_ONCE_BYTES)


def finish_scrubbing(db: Database) -> None:
    """At the app's start: what a large file, a full disk, a long read or an earlier version left behind."""
    with db.write() as connection:
        had_unused = knowledge.drop_unused(connection, [])
    if db.is_sqlite and (had_unused or not settings.get(db, settings.SCRUBBED)):
        _rewrite(db, rebuild=True)


def _rewrite(db: Database, *, rebuild: bool) -> None:
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(db.name, _BUSY_SECONDS)) as connection:
        if rebuild:
            connection.execute("VACUUM")
        was_busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if rebuild and not was_busy:
            settings.put(db, settings.SCRUBBED, "yes")
