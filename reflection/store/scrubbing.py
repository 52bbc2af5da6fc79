"""Taking deleted text out of SQLite's files."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from reflection.store import knowledge, settings
from reflection.store.database import Database

REBUILT_AT_ONCE_BYTES = 100_000_000  # about two seconds, in which nobody else can write
_BUSY_SECONDS = 3


def scrub(db: Database) -> None:
    """After a deletion. SQLite overwrites the rows, but not their copies in its log or in a page's slack."""
    if db.is_sqlite:
        settings.put(db, settings.SCRUBBED, None)
        _rewrite(db, rebuild=Path(db.name).stat().st_size <= REBUILT_AT_ONCE_BYTES)


def finish(db: Database) -> None:
    """At the app's start: what a large file, a full disk, a long read or an earlier version left behind."""
    with db.write() as connection:
        had_unused = knowledge.drop_unused(connection, [])
    if db.is_sqlite and (had_unused or not settings.get(db, settings.SCRUBBED)):
        _rewrite(db, rebuild=True)


def _rewrite(db: Database, *, rebuild: bool) -> None:
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(db.name, _BUSY_SECONDS)) as connection:
        if rebuild:
            connection.execute("VACUUM")
        was_busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if rebuild and not was_busy:
            settings.put(db, settings.SCRUBBED, "yes")
