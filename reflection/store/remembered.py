"""Texts that are kept so as not to be made again. Of each kind, only the newest stay."""

import time
from dataclasses import dataclass

import sqlalchemy as sa

from reflection.store.database import Database, upsert
from reflection.store.tables import remembered


@dataclass(frozen=True)
class Cache:
    kind: str
    kept: int

    def get(self, db: Database, key: str, owner: str = "") -> str | None:
        query = sa.select(remembered.c.data).filter_by(kind=self.kind, owner=owner, key=key)
        return next(iter(db.column(query)), None)

    def put(self, db: Database, key: str, data: str, owner: str = "", about: str = "") -> None:
        """`about` is the key of the one answer that it may quote, if it can quote nothing else."""
        place = {"kind": self.kind, "owner": owner, "key": key}
        with db.write() as connection:
            upsert(connection, remembered, place, {"at": time.time(), "data": data, "about": about})

    def of(self, db: Database, owner: str, since: float = 0) -> dict[str, str]:
        query = sa.select(remembered.c.key, remembered.c.data).filter_by(kind=self.kind, owner=owner)
        return {row.key: row.data for row in db.rows(query.where(remembered.c.at >= since))}

    def stamp(self, db: Database, owner: str) -> tuple[float, ...]:
        """Changes whenever `of` would."""
        query = sa.select(sa.func.count(), sa.func.coalesce(sa.func.max(remembered.c.at), 0))
        return tuple(db.rows(query.where(self._mine, remembered.c.owner == owner))[0])

    def trim(self, db: Database) -> None:
        newest = sa.select(remembered.c.at).where(self._mine).order_by(remembered.c.at.desc())
        with db.write() as connection:
            if too_old := connection.scalar(newest.offset(self.kept).limit(1)):
                connection.execute(remembered.delete().where(self._mine, remembered.c.at <= too_old))

    @property
    def _mine(self) -> sa.ColumnElement[bool]:
        return remembered.c.kind == self.kind


REPLIES = Cache("reply", 300_000)
OUTCOMES = Cache("outcome", 100_000)  # owned by the judge that gave them
EDITS = Cache("edit", 1000)
OPEN_RUNS = Cache("open run", 1000)  # by the browser that has it open
