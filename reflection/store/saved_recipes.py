"""Saved recipes. Saving under a name adds a version, and the latest is the one in use."""

import time

import sqlalchemy as sa

from reflection.store.database import Database
from reflection.store.tables import recipes


def save(db: Database, name: str, yaml: str) -> None:
    with db.write() as connection:
        connection.execute(recipes.insert().values(name=name, yaml=yaml, saved_at=time.time()))


def load(db: Database, name: str) -> str | None:
    if not name.isprintable():
        return None
    latest = sa.select(recipes.c.yaml).where(recipes.c.name == name).order_by(recipes.c.id.desc()).limit(1)
    with db.read() as connection:
        text: str | None = connection.scalar(latest)
    return text


def names(db: Database) -> list[str]:
    with db.read() as connection:
        return list(connection.scalars(sa.select(recipes.c.name).distinct().order_by(recipes.c.name)))
