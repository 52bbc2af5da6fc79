"""Lessons that runs leave for later runs of their recipe."""

import time
from contextlib import suppress
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from reflection.store.database import Database
from reflection.store.tables import lessons


@dataclass(frozen=True)
class StoredLesson:
    run_id: str
    recipe: str
    question: str
    text: str


def put(db: Database, lesson: StoredLesson) -> None:
    """A run leaves one lesson: a later one replaces it, unless a person has edited it."""
    mine = lessons.c.run_id == lesson.run_id
    with suppress(IntegrityError), db.write() as connection:  # its run was deleted just now
        if not connection.scalar(sa.select(lessons.c.edited).where(mine)):
            connection.execute(lessons.delete().where(mine))
            connection.execute(lessons.insert().values(**vars(lesson), edited=False, created_at=time.time()))


def take_back(db: Database, run_id: str) -> None:
    with db.write() as connection:
        connection.execute(lessons.delete().where(lessons.c.run_id == run_id, ~lessons.c.edited))


def newest(db: Database, recipe: str, limit: int) -> list[StoredLesson]:
    columns = (lessons.c.run_id, lessons.c.recipe, lessons.c.question, lessons.c.text)
    query = sa.select(*columns).where(lessons.c.recipe == recipe).order_by(lessons.c.created_at.desc())
    with db.read() as connection:
        return [StoredLesson(*row) for row in connection.execute(query.limit(limit))]


def recipes(db: Database) -> list[str]:
    with db.read() as connection:
        return list(connection.scalars(sa.select(lessons.c.recipe).distinct().order_by(lessons.c.recipe)))


def edit(db: Database, run_id: str, text: str) -> None:
    with db.write() as connection:
        changed = lessons.update().where(lessons.c.run_id == run_id)
        connection.execute(changed.values(text=text, edited=True))


def delete(db: Database, run_id: str) -> None:
    with db.write() as connection:
        connection.execute(lessons.delete().where(lessons.c.run_id == run_id))
