"""An experiment's rows, their cells, and the labels that people gave them."""

import json
import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from reflection.store.database import Database
from reflection.store.leases import Holder
from reflection.store.tables import experiment_cells as cells
from reflection.store.tables import experiment_labels as labels
from reflection.store.tables import experiment_rows as rows
from reflection.store.tables import experiments
from reflection.text.encoding import storable

_CHUNK_ROWS = 500
_TO_DO = ("waiting", "again")


class StoredCell(NamedTuple):
    number: int
    arm: int
    digest: str
    answer: str
    result: str


class Label(NamedTuple):
    experiment_id: str
    number: int
    digest: str
    other: str
    choice: str
    reviewer: str


def waiting(db: Database, experiment_id: str, after: int, limit: int) -> list[tuple[int, str, bool]]:
    """Each row's number and data, and whether it has failed before."""
    query = sa.select(rows.c.number, rows.c.data, rows.c.state == "again").where(
        rows.c.experiment_id == experiment_id, rows.c.number > after, rows.c.state.in_(_TO_DO)
    )
    with db.read() as connection:
        return [
            (n, data, again)
            for n, data, again in connection.execute(query.order_by(rows.c.number).limit(limit))
        ]


def finish(holder: Holder, done: Sequence[StoredCell], *, failed: bool) -> bool:
    """A row's cells are stored together, so that every arm has the same rows. True if asked to stop."""
    this = {"experiment_id": holder.id, "number": done[0].number}
    stored = [{**cell._asdict(), "answer": json.dumps(cell.answer)} for cell in done]
    row = rows.update().filter_by(**this).where(rows.c.state.in_(_TO_DO))
    counted = experiments.update().filter_by(id=holder.id).values(rows_done=experiments.c.rows_done + 1)
    with holder.db.write() as connection:
        stop_requested = holder.hold(connection, {})
        if connection.execute(row.values(state="failed" if failed else "done")).rowcount:
            connection.execute(counted)
            connection.execute(cells.delete().filter_by(**this))
            connection.execute(cells.insert().values(experiment_id=holder.id), stored)
    return stop_requested


def data(db: Database, experiment_id: str, numbers: Sequence[int]) -> dict[int, str]:
    query = sa.select(rows.c.number, rows.c.data).where(rows.c.experiment_id == experiment_id)
    with db.read() as connection:
        return {row.number: row.data for row in connection.execute(query.where(rows.c.number.in_(numbers)))}


def finished(db: Database, experiment_id: str, *, answers: bool = False) -> Iterator[list[StoredCell]]:
    """Each finished row's cells, read a few hundred rows at a time."""
    query = sa.select(rows.c.number).where(
        rows.c.experiment_id == experiment_id, rows.c.state.in_(("done", "failed"))
    )
    after = 0
    while True:
        with db.read() as connection:
            chunk = query.where(rows.c.number > after).order_by(rows.c.number).limit(_CHUNK_ROWS)
            numbers = list(connection.scalars(chunk))
        if not numbers:
            return
        yield from of_rows(db, experiment_id, numbers, answers=answers).values()
        after = numbers[-1]


def of_rows(
    db: Database, experiment_id: str, numbers: Sequence[int], *, answers: bool = True
) -> dict[int, list[StoredCell]]:
    answer: Any = cells.c.answer if answers else sa.literal('""')
    query = sa.select(cells.c.number, cells.c.arm, cells.c.digest, answer, cells.c.result).where(
        cells.c.experiment_id == experiment_id, cells.c.number.in_(numbers)
    )
    found: dict[int, list[StoredCell]] = {}
    with db.read() as connection:
        for number, arm, digest, text, result in connection.execute(
            query.order_by(cells.c.number, cells.c.arm)
        ):
            found.setdefault(number, []).append(StoredCell(number, arm, digest, json.loads(text), result))
    return found


def add_label(db: Database, label: Label) -> None:
    row = {**label._asdict(), "reviewer": storable(label.reviewer), "created_at": time.time()}
    with db.write() as connection:
        connection.execute(labels.insert(), row)


def all_labels(db: Database, experiment_id: str | None = None) -> list[Label]:
    """Oldest first."""
    query = sa.select(*(labels.c[name] for name in Label._fields)).order_by(labels.c.id)
    if experiment_id:
        query = query.where(labels.c.experiment_id == experiment_id)
    with db.read() as connection:
        return [Label(*row) for row in connection.execute(query)]


def remove_last_label(db: Database, experiment_id: str, reviewer: str) -> None:
    mine = (labels.c.experiment_id == experiment_id) & (labels.c.reviewer == reviewer)
    with db.write() as connection:
        last = connection.scalar(sa.select(sa.func.max(labels.c.id)).where(mine))
        connection.execute(labels.delete().where(labels.c.id == last))
