"""Collections, and the contents of files by digest. A content stays while a collection or a run has it."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from reflection.store.database import Database, upsert
from reflection.store.tables import collection_files, collections, contents, run_files

_KNOWLEDGE_LOCK = 0x6B6E6F77
_STARTING_SECONDS = 3600  # how long a file that was read for a run waits for that run to be stored


class Content(NamedTuple):
    digest: str
    size: int  # of the original file
    passage_count: int
    body: bytes


class Entry(NamedTuple):
    name: str
    digest: str
    size: int
    passage_count: int


def load(db: Database, digest: str) -> Content | None:
    rows = db.rows(sa.select(contents).filter_by(digest=digest))
    return next((Content(digest, row.size, row.passage_count, row.body) for row in rows), None)


def beginnings(db: Database, digests: Sequence[str], size: int) -> dict[str, bytes]:
    """The first bytes of each content's body."""
    beginning = sa.func.substr(contents.c.body, 1, size, type_=sa.LargeBinary)
    query = sa.select(contents.c.digest, beginning).where(contents.c.digest.in_(digests))
    return {row[0]: row[1] for row in db.rows(query)}


def keep_for_run(db: Database, content: Content) -> None:
    with db.write() as connection:
        _insert_content(connection, content)


def names(db: Database) -> list[str]:
    return sorted(db.column(sa.select(collections.c.name)), key=str.casefold)


def entries(db: Database, collection: str) -> list[Entry]:
    query = (
        sa.select(collection_files.c.name, contents.c.digest, contents.c.size, contents.c.passage_count)
        .join_from(collection_files, contents)
        .where(collection_files.c.collection == collection)
    )
    return sorted((Entry(*row) for row in db.rows(query)), key=lambda entry: entry.name)


def create(db: Database, collection: str) -> None:
    with db.write() as connection:
        upsert(connection, collections, {"name": collection}, {"created_at": time.time()}, replace=False)


def put(db: Database, collection: str, name: str, content: Content) -> bool:
    """Adds the file, in place of any of that name. True if a content was deleted for it."""
    with db.write() as connection:
        _insert_content(connection, content)
        upsert(connection, collections, {"name": collection}, {"created_at": time.time()}, replace=False)
        replaced = _unlist(connection, collection=collection, name=name)
        row = {"collection": collection, "name": name, "digest": content.digest}
        connection.execute(collection_files.insert(), row)
        return bool(replaced) and drop_unused(connection, replaced)


def remove(db: Database, collection: str, name: str) -> None:
    with db.write() as connection:
        drop_unused(connection, _unlist(connection, collection=collection, name=name))


def delete(db: Database, collection: str) -> None:
    with db.write() as connection:
        drop_unused(connection, _unlist(connection, collection=collection))
        connection.execute(collections.delete().filter_by(name=collection))


def drop_unused(connection: sa.Connection, digests: Sequence[str]) -> bool:
    """Those of these contents that nothing uses, and any whose run never began. True if there was one."""
    _take_turn(connection)
    unused = contents.delete().where(
        contents.c.digest.in_(digests) | (contents.c.added_at < time.time() - _STARTING_SECONDS),
        ~sa.exists().where(collection_files.c.digest == contents.c.digest),
        ~sa.exists().where(run_files.c.digest == contents.c.digest),
    )
    return bool(connection.execute(unused).rowcount)


def _take_turn(connection: sa.Connection) -> None:
    """So that a content is not dropped while another writer starts to use it. SQLite has one writer anyway."""
    if connection.dialect.name != "sqlite":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_KNOWLEDGE_LOCK)))


def _insert_content(connection: sa.Connection, content: Content) -> None:
    _take_turn(connection)
    values = {**content._asdict(), "added_at": time.time()}
    upsert(connection, contents, {"digest": content.digest}, values, replace=False)


def _unlist(connection: sa.Connection, **which: str) -> Sequence[str]:
    _take_turn(connection)
    unlisted = collection_files.delete().filter_by(**which).returning(collection_files.c.digest)
    return connection.scalars(unlisted).all()
