"""Opening the database: connections, transactions, migrations and plain words for its faults."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from reflection.errors import StoreError, Unreachable
from reflection.home import home
from reflection.store import tables

_MIGRATIONS = Path(__file__).parent / "migrations"
_REVISIONS = sorted(path.name[1:4] for path in (_MIGRATIONS / "versions").glob("v[0-9]*.py"))
_VERSION = sa.Table(
    "alembic_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True)
)
_POSTGRES_NOW = "extract(epoch from clock_timestamp())"
MIGRATION_LOCK = 0x7265666C


class Database:
    def __init__(self, url: str) -> None:
        try:
            address = sa.make_url(url)
            self.is_sqlite = address.get_backend_name() == "sqlite"
            self.engine = _sqlite_engine(address) if self.is_sqlite else _postgres_engine(address)
        except (ArgumentError, ValueError):
            raise StoreError(
                "REFLECTION_DATABASE_URL must be a sqlite:/// or postgresql:// address."
            ) from None
        self.name = (
            str(address.database) if self.is_sqlite else f"{address.host or 'local'}/{address.database}"
        )
        # The database's clock, so that machines need not agree on the time.
        now = "(julianday('now') - 2440587.5) * 86400" if self.is_sqlite else _POSTGRES_NOW
        self.now: sa.ColumnElement[float] = sa.literal_column(f"({now})", sa.Double)
        # SQLite takes one writer at a time, and a queue is fairer than its retries.
        self.writers = ThreadPoolExecutor(1 if self.is_sqlite else 4, "reflection-store")
        self._migrate()

    def read(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction("BEGIN")

    def write(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction("BEGIN IMMEDIATE")

    def rows(self, query: sa.Executable) -> Sequence[sa.Row[*tuple[Any, ...]]]:
        with self.read() as connection:
            return connection.execute(query).all()

    def column(self, query: sa.Executable) -> list[Any]:
        return [row[0] for row in self.rows(query)]

    def count(self, table: sa.Table, *where: sa.ColumnElement[bool]) -> int:
        return int(self.column(sa.select(sa.func.count()).select_from(table).where(*where))[0])

    def change(self, statement: sa.Executable) -> None:
        with self.write() as connection:
            connection.execute(statement)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sa.Connection]:
        try:
            with self.engine.begin() as connection:
                if self.is_sqlite:
                    connection.exec_driver_sql(begin)
                yield connection
        except IntegrityError:
            raise
        except DBAPIError as error:
            cause = error.orig or error
            # An error that PostgreSQL itself sent has a code; those of class 08 and 57P are about the connection.
            code = getattr(cause, "sqlstate", None) or "08"
            lost = (
                not self.is_sqlite and isinstance(error, OperationalError) and code.startswith(("08", "57P"))
            )
            raise self._explain(cause, Unreachable if lost else StoreError) from None
        except PoolTimeout as error:
            raise self._explain(error, Unreachable) from None

    def _explain(self, error: BaseException, kind: type[StoreError] = StoreError) -> StoreError:
        said = (str(error).splitlines() or [""])[0]
        if "full" in said or "No space" in said or "disk I/O" in said:
            return StoreError(
                f"The disk that holds {self.name} is full or failing; free some space and try again."
            )
        if "malformed" in said or "not a database" in said:
            return StoreError(
                f"The database {self.name} is damaged; restore a backup, or move it away to start anew."
            )
        return kind(f"The database {self.name} can't be used ({said}); check that it is there and writable.")

    def _migrate(self) -> None:
        with self.read() as connection:
            if self._revision(connection) == _REVISIONS[-1]:
                return
        if self.is_sqlite:
            self._use_write_ahead_log()
        with self.write() as connection:
            if not self.is_sqlite:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            if self._revision(connection):
                from alembic import command, config

                settings = config.Config(attributes={"connection": connection})
                settings.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
                command.upgrade(settings, "head")
            else:
                tables.metadata.create_all(connection, checkfirst=False)
                _VERSION.create(connection, checkfirst=True)
                connection.execute(_VERSION.insert().values(version_num=_REVISIONS[-1]))

    def _revision(self, connection: sa.Connection) -> str | None:
        """None for a new database."""
        is_new = not sa.inspect(connection).has_table(_VERSION.name)
        revision: str | None = None if is_new else connection.scalar(_VERSION.select())
        if revision not in (None, *_REVISIONS):
            raise StoreError(
                f"The database {self.name} is from a newer Reflection Studio; upgrade to open it."
            )
        return revision

    def _use_write_ahead_log(self) -> None:
        # This one change does not wait for a busy database, so those who open it together take turns.
        try:
            with FileLock(f"{self.name}.lock"), self.engine.connect() as connection:
                connection.exec_driver_sql("BEGIN EXCLUSIVE")
                connection.exec_driver_sql("COMMIT")
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        except (DBAPIError, OSError) as error:
            raise self._explain(getattr(error, "orig", error)) from None


def upsert(
    connection: sa.Connection,
    table: sa.Table,
    key: dict[str, Any],
    values: dict[str, Any],
    *,
    replace: bool = True,
) -> None:
    insert = import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(table)
    update = insert.on_conflict_do_update(index_elements=table.primary_key, set_=values)
    connection.execute(update if replace else insert.on_conflict_do_nothing(), key | values)


def _sqlite_engine(address: sa.URL) -> sa.Engine:
    if address.database in (None, "", ":memory:"):
        raise ValueError("a file is needed")
    engine = sa.create_engine(address, connect_args={"timeout": 60, "isolation_level": None}, max_overflow=-1)

    @sa.event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: Any) -> None:
        connection.executescript("PRAGMA foreign_keys=ON; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON")

    return engine


def _postgres_engine(address: sa.URL) -> sa.Engine:
    if address.get_backend_name() not in ("postgres", "postgresql"):
        raise ValueError("unknown kind of database")
    address = address.set(drivername="postgresql+psycopg")
    try:
        return sa.create_engine(address, pool_pre_ping=True, connect_args={"connect_timeout": 10})
    except ImportError:
        raise StoreError("PostgreSQL needs an extra; in a clone, run: pip install “.[postgres]”.") from None


_open: dict[str, Database] = {}
_opening = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_open.clear)


def database() -> Database:
    """The database that the environment names, opened once."""
    url = (
        os.environ.get("REFLECTION_DATABASE_URL")
        or sa.URL.create("sqlite", database=str(home() / "reflection.db")).render_as_string()
    )
    with _opening:
        if url not in _open:
            _open[url] = Database(url)
        return _open[url]
