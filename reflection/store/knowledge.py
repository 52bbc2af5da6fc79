"""Collections, and the contents of files by digest. A content stays while a collection or a run has it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from reflection.store.database import Database
from reflection.store.tables import metadata

contents = sa.Table(
    "contents",
    metadata,
    sa.Column("digest", sa.String(64), primary_key=True),
    sa.Column("size", sa.Integer, nullable=False),
    sa.Column("passage_count", sa.Integer, nullable=False),
    sa.Column("used_by_run", sa.Boolean, nullable=False),
    sa.Column("body", sa.LargeBinary, nullable=False),
)

collections = sa.Table(
    "collections",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("created_at", sa.Double, nullable=False),
)

collection_files = sa.Table(
    "collection_files",
    metadata,
    sa.Column("collection", sa.Text, sa.ForeignKey("collections.name", ondelete="CASCADE"), primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("digest", sa.String(64), sa.ForeignKey("contents.digest"), nullable=False),
    sa.Index("collection_files_by_digest", "digest"),
)

_KNOWLEDGE_LOCK = 0x6B6E6F77


@dataclass(frozen=True)
class Content:
    digest: str
    size: int  # of the original file
    passage_count: int
    body: bytes


@dataclass(frozen=True)
class Entry:
    name: str
    digest: str
    size: int
    passage_count: int


def load(db: Database, digest: str) -> Content | None:
    query = sa.select(contents).where(contents.c.digest == digest)
    with db.read() as connection:
        row = connection.execute(query).first()
    return Content(digest, row.size, row.passage_count, row.body) if row else None


def beginnings(db: Database, digests: Sequence[str], size: int) -> dict[str, bytes]:
    """The first bytes of each content's body."""
    beginning = sa.func.substr(contents.c.body, 1, size, type_=sa.LargeBinary)
    query = sa.select(contents.c.digest, beginning).where(contents.c.digest.in_(digests))
    with db.read() as connection:
        return {row[0]: row[1] for row in connection.execute(query)}


def keep_for_run(db: Database, content: Content) -> None:
    with db.write() as connection:
        _take_turn(db, connection)
        _insert_content(db, connection, content)
        _mark_used(connection, [content.digest])


def names(db: Database) -> list[str]:
    with db.read() as connection:
        return sorted(connection.scalars(sa.select(collections.c.name)), key=str.casefold)


def entries(db: Database, collection: str) -> list[Entry]:
    with db.read() as connection:
        return _entries(connection, collection)


def entries_for_run(db: Database, collection: str) -> list[Entry]:
    """The collection's files, whose contents from now on outlive it."""
    with db.write() as connection:
        _take_turn(db, connection)
        found = _entries(connection, collection)
        _mark_used(connection, [entry.digest for entry in found])
    return found


def create(db: Database, collection: str) -> None:
    with db.write() as connection:
        _insert_collection(db, connection, collection)


def put(db: Database, collection: str, name: str, content: Content) -> None:
    """Adds the file, in place of any of that name."""
    with db.write() as connection:
        _take_turn(db, connection)
        _insert_collection(db, connection, collection)
        _insert_content(db, connection, content)
        replaced = connection.execute(_delete_file(collection, name)).rowcount
        connection.execute(
            collection_files.insert().values(collection=collection, name=name, digest=content.digest)
        )
        if replaced:
            _drop_unused(connection)


def remove(db: Database, collection: str, name: str) -> None:
    with db.write() as connection:
        _take_turn(db, connection)
        connection.execute(_delete_file(collection, name))
        _drop_unused(connection)


def delete(db: Database, collection: str) -> None:
    with db.write() as connection:
        _take_turn(db, connection)
        connection.execute(collections.delete().where(collections.c.name == collection))
        _drop_unused(connection)


def _take_turn(db: Database, connection: sa.Connection) -> None:
    """So that a content is not dropped while another writer starts to use it. SQLite has one writer anyway."""
    if not db.is_sqlite:
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_KNOWLEDGE_LOCK)))


def _entries(connection: sa.Connection, collection: str) -> list[Entry]:
    query = (
        sa.select(collection_files.c.name, contents.c.digest, contents.c.size, contents.c.passage_count)
        .join_from(collection_files, contents)
        .where(collection_files.c.collection == collection)
    )
    return sorted((Entry(*row) for row in connection.execute(query)), key=lambda entry: entry.name)


def _insert_new(db: Database, table: sa.Table) -> sa.Insert:
    return (sqlite.insert(table) if db.is_sqlite else postgresql.insert(table)).on_conflict_do_nothing()


def _insert_collection(db: Database, connection: sa.Connection, name: str) -> None:
    connection.execute(_insert_new(db, collections).values(name=name, created_at=time.time()))


def _insert_content(db: Database, connection: sa.Connection, content: Content) -> None:
    connection.execute(_insert_new(db, contents).values(**vars(content), used_by_run=False))


def _mark_used(connection: sa.Connection, digests: Sequence[str]) -> None:
    unmarked = contents.c.digest.in_(digests) & ~contents.c.used_by_run
    connection.execute(contents.update().where(unmarked).values(used_by_run=True))


def _delete_file(collection: str, name: str) -> sa.Delete:
    return collection_files.delete().where(
        collection_files.c.collection == collection, collection_files.c.name == name
    )


def _drop_unused(connection: sa.Connection) -> None:
    listed = sa.exists().where(collection_files.c.digest == contents.c.digest)
    connection.execute(contents.delete().where(~contents.c.used_by_run, ~listed))
