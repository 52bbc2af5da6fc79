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


def newest(db: Database, recipe: str, limit: int) -> list[StoredLesson]:
    columns = (lessons.c.run_id, lessons.c.recipe, lessons.c.question, lessons.c.text)
    query = sa.select(*columns).where(lessons.c.recipe == recipe).order_by(lessons.c.created_at.desc())
    return [StoredLesson(*row) for row in db.rows(query.limit(limit))]


def recipes(db: Database) -> list[str]:
    return db.column(sa.select(lessons.c.recipe).distinct().order_by(lessons.c.recipe))


def edit(db: Database, run_id: str, text: str) -> None:
    db.change(lessons.update().filter_by(run_id=run_id).values(text=text, edited=True))


def delete(db: Database, run_id: str, **equal: bool) -> None:
    db.change(lessons.delete().filter_by(run_id=run_id, **equal))
