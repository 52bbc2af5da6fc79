"""Saved recipes. Saving under a name adds a version, and none is ever changed."""

import time
from contextlib import suppress
from dataclasses import dataclass, fields

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from reflection.errors import Conflict
from reflection.store import tables
from reflection.store.database import database
from reflection.store.tables import recipes

_TRIES = 20


@dataclass(frozen=True)
class Saved:
    name: str
    version: int
    yaml: str
    note: str
    author: str
    saved_at: float


_SAVED = sa.select(*(recipes.c[field.name] for field in fields(Saved)))


def save(name: str, yaml: str, note: str = "", author: str = "") -> int:
    """The new version's number."""
    latest = sa.select(sa.func.max(recipes.c.version)).where(recipes.c.name == name)
    for _ in range(_TRIES):
        # On PostgreSQL two may pick the same number, and the index refuses the later one.
        with suppress(IntegrityError), database().write() as connection:
            version: int = (connection.scalar(latest) or 0) + 1
            connection.execute(recipes.insert(), vars(Saved(name, version, yaml, note, author, time.time())))
            return version
    raise Conflict(f"Others are saving “{name}” at this moment; try again.")


def versions(name: str, limit: int | None = None, **equal: int) -> list[Saved]:
    """Newest first. A preset has none."""
    query = _SAVED.filter_by(name=name, **equal).order_by(recipes.c.version.desc()).limit(limit)
    return [Saved(*row) for row in database().rows(query)] if name.isprintable() else []


def last_saved(since: float) -> list[Saved]:
    """One at most, under any name."""
    query = _SAVED.where(recipes.c.saved_at > since).order_by(recipes.c.id.desc()).limit(1)
    return [Saved(*row) for row in database().rows(query)]


def names() -> list[str]:
    return database().column(sa.select(recipes.c.name).distinct().order_by(recipes.c.name))


@dataclass(frozen=True)
class Promotion:
    id: int
    version: int
    author: str
    at: float


def promote(name: str, version: int, author: str) -> None:
    live = tables.promotions.insert().values(name=name, version=version, rolled_back=False)
    database().change(live.values(author=author, at=time.time()))


def promotions(name: str) -> list[Promotion]:
    """The live one first, then those that rolling back would return to."""
    query = sa.select(*(tables.promotions.c[field.name] for field in fields(Promotion)))
    standing = query.filter_by(name=name, rolled_back=False).order_by(tables.promotions.c.id.desc())
    return [Promotion(*row) for row in database().rows(standing)] if name.isprintable() else []


def roll_back(promotion: Promotion) -> None:
    database().change(tables.promotions.update().filter_by(id=promotion.id).values(rolled_back=True))


def live_names() -> list[str]:
    query = sa.select(tables.promotions.c.name).filter_by(rolled_back=False).distinct().order_by("name")
    return database().column(query)
