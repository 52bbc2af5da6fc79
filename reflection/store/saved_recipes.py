"""Saved recipes. Saving under a name adds a version, and none is ever changed."""

import time
from contextlib import suppress
from dataclasses import dataclass, fields

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from reflection.errors import Conflict
from reflection.store.database import Database
from reflection.store.tables import promotions, recipes

_TRIES = 20


@dataclass(frozen=True)
class Saved:
    name: str
    version: int
    yaml: str
    note: str
    author: str
    saved_at: float


def save(db: Database, name: str, yaml: str, note: str = "", author: str = "") -> int:
    """The new version's number."""
    latest = sa.select(sa.func.max(recipes.c.version)).where(recipes.c.name == name)
    for _ in range(_TRIES):
        # On PostgreSQL two may pick the same number, and the index refuses the later one.
        with suppress(IntegrityError), db.write() as connection:
            version: int = (connection.scalar(latest) or 0) + 1
            connection.execute(
                recipes.insert().values(
                    name=name, version=version, yaml=yaml, note=note, author=author, saved_at=time.time()
                )
            )
            return version
    raise Conflict(f"Others are saving “{name}” at this moment; try again.")


def load(db: Database, name: str, version: int | None = None) -> Saved | None:
    """That version, or the latest."""
    which = sa.true() if version is None else recipes.c.version == version
    return next(iter(_newest_first(db, name, which, 1)), None)


def versions(db: Database, name: str) -> list[Saved]:
    return _newest_first(db, name, sa.true(), None)


def _newest_first(db: Database, name: str, which: sa.ColumnElement[bool], limit: int | None) -> list[Saved]:
    if not name.isprintable():
        return []
    query = sa.select(*(recipes.c[field.name] for field in fields(Saved))).filter_by(name=name).where(which)
    return [Saved(*row) for row in db.rows(query.order_by(recipes.c.version.desc()).limit(limit))]


def newest(db: Database) -> Saved | None:
    """Under any name."""
    found = db.column(sa.select(recipes.c.name).order_by(recipes.c.id.desc()).limit(1))
    return load(db, found[0]) if found else None


def names(db: Database) -> list[str]:
    return db.column(sa.select(recipes.c.name).distinct().order_by(recipes.c.name))


@dataclass(frozen=True)
class Promotion:
    id: int
    version: int
    author: str
    at: float


def promote(db: Database, name: str, version: int, author: str) -> None:
    db.change(
        promotions.insert().values(
            name=name, version=version, author=author, at=time.time(), rolled_back=False
        )
    )


def standing_promotions(db: Database, name: str) -> list[Promotion]:
    """The live one first, then those that rolling back would return to."""
    if not name.isprintable():
        return []
    query = sa.select(*(promotions.c[field.name] for field in fields(Promotion)))
    standing = query.filter_by(name=name, rolled_back=False).order_by(promotions.c.id.desc())
    return [Promotion(*row) for row in db.rows(standing)]


def roll_back(db: Database, promotion: Promotion) -> None:
    db.change(promotions.update().filter_by(id=promotion.id).values(rolled_back=True))


def live_names(db: Database) -> list[str]:
    query = sa.select(promotions.c.name).filter_by(rolled_back=False).distinct().order_by(promotions.c.name)
    return db.column(query)
