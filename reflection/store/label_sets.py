"""Storing label sets."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from reflection.errors import Conflict, NotFound
from reflection.store.database import Database
from reflection.store.tables import jobs, label_rows, label_sets


@dataclass(frozen=True)
class LabelSetEntry:
    id: str
    name: str
    source: str
    changed_at: float
    tuned_at: float = 0


class Contents(NamedTuple):
    sides: str
    rows: Sequence[str]


def listed(db: Database) -> list[LabelSetEntry]:
    """Last changed first."""
    query = sa.select(*(label_sets.c[field.name] for field in fields(LabelSetEntry)))
    return [LabelSetEntry(*row) for row in db.rows(query.order_by(label_sets.c.changed_at.desc()))]


def create(db: Database, entry: LabelSetEntry, contents: Contents) -> None:
    try:
        with db.write() as connection:
            connection.execute(label_sets.insert(), {**vars(entry), "sides": contents.sides})
            _write(connection, entry.id, (), contents.rows)
    except IntegrityError:
        raise Conflict(f"There is a label set “{entry.name}” already; choose another name.") from None


def read(db: Database, set_id: str) -> Contents:
    with db.read() as connection:
        return _read(connection, set_id)


def change(db: Database, set_id: str, changed: Callable[[Contents], Contents]) -> None:
    """Two who change one set take turns, so neither change is lost."""
    this = label_sets.update().filter_by(id=set_id)
    with db.write() as connection:
        connection.execute(this.values(changed_at=time.time()))
        before = _read(connection, set_id)
        after = changed(before)
        connection.execute(this.values(sides=after.sides))
        _write(connection, set_id, before.rows, after.rows)


def note_tuning(db: Database, set_id: str) -> None:
    db.change(label_sets.update().filter_by(id=set_id).values(tuned_at=time.time()))


def delete(db: Database, set_id: str) -> None:
    """With the jobs on it."""
    with db.write() as connection:
        connection.execute(label_sets.delete().filter_by(id=set_id))
        connection.execute(jobs.delete().where(jobs.c.name == set_id, jobs.c.kind != "experiment"))


def _read(connection: sa.Connection, set_id: str) -> Contents:
    if (sides := connection.scalar(sa.select(label_sets.c.sides).filter_by(id=set_id))) is None:
        raise NotFound("This label set was deleted.")
    rows = sa.select(label_rows.c.data).filter_by(set_id=set_id).order_by(label_rows.c.number)
    return Contents(sides, list(connection.scalars(rows)))


def _write(connection: sa.Connection, set_id: str, before: Sequence[str], after: Sequence[str]) -> None:
    """Only the rows that differ."""
    old, new = dict(enumerate(before)), dict(enumerate(after))
    mine = label_rows.delete().filter_by(set_id=set_id).where(label_rows.c.number == sa.bindparam("place"))
    if gone := [{"place": number} for number, data in old.items() if new.get(number) != data]:
        connection.execute(mine, gone)
    if added := [{"number": number, "data": data} for number, data in new.items() if old.get(number) != data]:
        connection.execute(label_rows.insert().values(set_id=set_id), added)
