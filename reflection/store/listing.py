"""Lists of runs, from their summary rows."""

from dataclasses import dataclass, fields

import sqlalchemy as sa

from reflection.store.database import Database
from reflection.store.tables import runs


@dataclass(frozen=True)
class Summary:
    id: str
    created_at: float
    question: str
    recipe: str
    model: str
    state: str
    stop_reason: str | None
    confidence: str | None
    score: float | None
    decision: str | None
    iterations: int
    tokens: int
    cost: float | None


def newest(db: Database, limit: int | None, offset: int = 0) -> list[Summary]:
    columns = [runs.c[field.name] for field in fields(Summary)]
    query = sa.select(*columns).order_by(runs.c.created_at.desc()).limit(limit).offset(offset)
    with db.read() as connection:
        return [Summary(*row) for row in connection.execute(query)]


def count(db: Database) -> int:
    with db.read() as connection:
        return connection.scalar(sa.select(sa.func.count()).select_from(runs)) or 0
