"""Files uploaded for review: their rows as they came, and the run of each."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from reflection.errors import NotFound
from reflection.runs.run import Run
from reflection.store.database import Database
from reflection.store.runs import insert
from reflection.store.tables import runs, upload_rows, uploads


@dataclass(frozen=True)
class Upload:
    id: str
    created_at: float
    name: str
    recipe: str
    columns: list[str]
    row_count: int

    @property
    def tag(self) -> str:
        """Tells two files of one name apart."""
        return f"#{self.id[:6]}"


@dataclass(frozen=True)
class UploadRow:
    number: int  # from 1, not counting the headings
    cells: dict[str, str]
    run_id: str | None
    problem: str | None


@dataclass(frozen=True)
class Progress:
    """Counts of runs; one that was sent back is counted as the run that goes on."""

    running: int
    waiting: int
    decided: int
    failed: int  # those among the waiting that ended in an error


def create(db: Database, upload: Upload, rows: Sequence[UploadRow], started: Sequence[Run]) -> None:
    """All or nothing. The runs have no owner, so the app takes them up a few at a time."""
    about = {**vars(upload), "headings": json.dumps(upload.columns)}
    del about["columns"]
    stored = [{**vars(row), "upload_id": upload.id, "cells": json.dumps(row.cells)} for row in rows]
    with db.write() as connection:
        connection.execute(uploads.insert(), about)
        connection.execute(upload_rows.insert(), stored)
        insert(connection, started, origin="upload", lease_until=0)


def _uploads(db: Database, query: sa.Executable) -> list[Upload]:
    return [
        Upload(r.id, r.created_at, r.name, r.recipe, json.loads(r.headings), r.row_count)
        for r in db.rows(query)
    ]


def newest(db: Database, limit: int, offset: int = 0) -> list[Upload]:
    return _uploads(db, sa.select(uploads).order_by(uploads.c.created_at.desc()).limit(limit).offset(offset))


def count(db: Database) -> int:
    return db.count(uploads)


def load(db: Database, upload_id: str) -> Upload:
    if found := _uploads(db, sa.select(uploads).where(uploads.c.id == upload_id)):
        return found[0]
    raise NotFound("This upload was deleted; upload the file again.")


def _rows(db: Database, *where: sa.ColumnElement[bool]) -> list[UploadRow]:
    query = sa.select(upload_rows).where(*where).order_by(upload_rows.c.number)
    return [UploadRow(r.number, json.loads(r.cells), r.run_id, r.problem) for r in db.rows(query)]


def rows(db: Database, upload_id: str) -> list[UploadRow]:
    return _rows(db, upload_rows.c.upload_id == upload_id)


def left_out(db: Database, upload_id: str) -> list[UploadRow]:
    return _rows(db, upload_rows.c.upload_id == upload_id, upload_rows.c.problem.is_not(None))


def row_of(db: Database, run_id: str) -> UploadRow | None:
    return next(iter(_rows(db, upload_rows.c.run_id == run_id)), None)


def progress(db: Database, upload_id: str) -> Progress:
    # The states are counted, not filtered on, so that the batch's index is the one used.
    waiting = runs.c.state == "awaiting_review"
    kinds = (
        runs.c.state == "running",
        waiting,
        runs.c.decision.is_not(None) & runs.c.sent_to.is_(None),
        waiting & (runs.c.stop_reason == "error"),
    )
    query = sa.select(*(sa.func.count(sa.case((kind, 1))) for kind in kinds)).where(runs.c.batch == upload_id)
    return Progress(*map(int, db.rows(query)[0]))


def run_ids(db: Database, upload_id: str, **equal: str) -> list[str]:
    return db.column(sa.select(runs.c.id).filter_by(batch=upload_id, **equal))


def delete(db: Database, upload_id: str) -> None:
    db.change(uploads.delete().filter_by(id=upload_id))
