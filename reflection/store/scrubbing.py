"""Taking deleted text out of SQLite's files."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from reflection.store import settings
from reflection.store.database import Database

REBUILT_AT_ONCE_BYTES = 100_000_000  # about two seconds, in which nobody else can write
_BUSY_SECONDS = 3


def scrub(db: Database) -> None:
    """After a deletion. SQLite overwrites the rows, but not their copies in its log or in a page's slack."""
    if db.is_sqlite:
        settings.put(db, settings.SCRUB_DUE, "yes")
        finish(db, rebuild=Path(db.name).stat().st_size <= REBUILT_AT_ONCE_BYTES)


def finish(db: Database, *, rebuild: bool = True) -> None:
    """What a large file, a full disk or another program's long read leaves undone waits for the app's start."""
    if not settings.get(db, settings.SCRUB_DUE):
        return
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(db.name, _BUSY_SECONDS)) as connection:
        if rebuild:
            connection.execute("VACUUM")
        was_busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if rebuild and not was_busy:
            settings.put(db, settings.SCRUB_DUE, None)
