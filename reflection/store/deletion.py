"""Deleting runs, with every copy of their texts that this layer keeps."""

import json
from collections.abc import Sequence
from functools import partial
from uuid import uuid4

import sqlalchemy as sa

from reflection.runs.notices import deletion_notice
from reflection.runs.run import Run
from reflection.store import knowledge, notices
from reflection.store.database import Database
from reflection.store.leases import LEASE_SECONDS
from reflection.store.tables import events, run_files, runs, upload_rows


def stop_runs(db: Database, run_ids: Sequence[str]) -> bool:
    """Ask the unfinished ones to stop, and let no other be begun. True while any has an owner."""
    running = (runs.c.state == "running") & runs.c.id.in_(run_ids)
    with db.write() as connection:
        held = runs.update().where(running, runs.c.lease_until <= db.now)
        connection.execute(held.values(owner=None, lease_until=db.now + LEASE_SECONDS))
        owned = runs.update().where(running, runs.c.owner.is_not(None))
        return bool(connection.execute(owned.values(stop_requested=True)).rowcount)


def delete_runs(db: Database, run_ids: Sequence[str], told: Sequence[Run]) -> None:
    """The callers of the `told` runs get a notice. A run's row of an upload stays in its place, but empty."""
    with db.write() as connection:
        used = sa.select(run_files.c.digest).where(run_files.c.run_id.in_(run_ids)).distinct()
        digests = connection.scalars(used).all()
        connection.execute(runs.delete().where(runs.c.id.in_(run_ids)))
        connection.execute(upload_rows.update().where(upload_rows.c.run_id.in_(run_ids)).values(cells="{}"))
        notices.erase(connection, run_ids)
        knowledge.drop_unused(connection, digests)
        for run in told:
            notices.add(connection, run.original_id, partial(deletion_notice, run))


def erase_lessons(db: Database, run_ids: Sequence[str]) -> None:
    """A lesson quotes its run, and later runs record it, in their opening and in their prompts."""
    gone = set(run_ids)
    openings = sa.select(events.c.run_id, events.c.data).where(
        events.c.position == 0, events.c.data.contains('"lessons":[{')
    )
    given = [(run_id, one) for run_id, data in db.rows(openings) for one in json.loads(data)["lessons"]]
    with db.write() as connection:
        for run_id, lesson in given:
            if lesson["run_id"] in gone:
                written = json.dumps(lesson["text"], ensure_ascii=False)[1:-1]
                erased = sa.func.replace(
                    events.c.data, written, "(The run that left this lesson was deleted.)"
                )
                connection.execute(events.update().filter_by(run_id=run_id).values(data=erased))
                connection.execute(runs.update().filter_by(id=run_id).values(stamp=uuid4().hex))
