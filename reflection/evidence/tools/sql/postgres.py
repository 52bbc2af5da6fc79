"""PostgreSQL for the sql tool: a new connection and a read-only transaction for each query."""

import re
from typing import Any

import psycopg
from psycopg.conninfo import make_conninfo
from sqlalchemy import URL
from sqlalchemy.dialects import postgresql

from reflection.evidence.tools.sql import database
from reflection.evidence.tools.sql.database import Rows
from reflection.evidence.tools.tool import ToolError

# A read-only transaction does not keep these roles from the server's files, programs and sessions.
_IS_PRIVILEGED = """
SELECT bool_or(rolsuper OR rolreplication OR rolname IN (
    'pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program', 'pg_signal_backend'))
FROM pg_catalog.pg_roles WHERE pg_has_role(session_user, oid, 'MEMBER')
"""
_TABLES = """
SELECT c.oid::regclass::text FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
  AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
  AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
ORDER BY NOT pg_table_is_visible(c.oid), 1
"""
_LAST_SEMICOLON = re.compile(r";\s*(--[^\n']*)?\s*\Z")


class PostgreSQL:
    dialect = "PostgreSQL"

    def __init__(self, url: URL) -> None:
        self._options: dict[str, Any] = {
            "connect_timeout": 5,
            **url.translate_connect_args(username="user", database="dbname"),
            **url.query,
            "client_encoding": "utf8",
        }

    async def query(self, sql: str, limit: int) -> Rows:
        try:
            connection = await psycopg.AsyncConnection.connect(make_conninfo(**self._options))
        except psycopg.Error as error:
            raise ToolError(f"No connection ({self._reason(error)}); check the database URL.") from None
        try:
            await _restrict(connection)
            found = await _select(connection, _LAST_SEMICOLON.sub("", sql), limit)
        except psycopg.errors.QueryCanceled:
            raise ToolError(
                f"The query was stopped after {database.SECONDS:g} seconds; ask for less."
            ) from None
        except psycopg.Error as error:
            raise ToolError(f"PostgreSQL says: {self._reason(error)}. Send one SELECT query.") from None
        finally:
            await connection.close()  # nothing is ever committed, so the server rolls back
        rows = [[cell and self._hide(cell) for cell in row] for row in found.rows]
        return Rows([self._hide(column) for column in found.columns], rows)

    async def tables(self, limit: int) -> list[str]:
        return [name for (name,) in (await self.query(_TABLES, limit)).rows if name]

    def quote(self, name: str) -> str:
        return postgresql.dialect().identifier_preparer.quote(name)  # type: ignore[no-untyped-call]

    def _reason(self, error: psycopg.Error) -> str:
        return self._hide(error.diag.message_primary or str(error).partition("\n")[0])

    def _hide(self, text: str) -> str:
        password = self._options.get("password")
        return re.sub(rf"(?<!\w){re.escape(str(password))}(?!\w)", "***", text) if password else text


async def _restrict(connection: psycopg.AsyncConnection[Any]) -> None:
    await connection.set_read_only(True)
    await connection.execute(f"SET LOCAL statement_timeout = {round(database.SECONDS * 1000)}")
    if await (await connection.execute(_IS_PRIVILEGED)).fetchone() != (False,):
        raise ToolError(
            "Its role is a superuser, or has rights over the server; use a role that may only SELECT."
        )


async def _select(connection: psycopg.AsyncConnection[Any], sql: str, limit: int) -> Rows:
    # The server declares a cursor only for a single SELECT, and runs nothing until it is fetched.
    async with connection.cursor("shape") as shape:
        await shape.execute(sql.encode())
        columns = [column.name for column in shape.description or ()]
    # Cut on the server, so that a huge value never reaches this process.
    aliases = [f"c{place}" for place in range(len(columns))]
    cells = ", ".join(f"left({alias}::text, {database.MAX_CELL_CHARS + 1})" for alias in aliases)
    async with connection.cursor("found") as found:
        await found.execute(f"SELECT {cells} FROM (\n{sql}\n) AS found({', '.join(aliases)})".encode())
        return Rows(columns, await found.fetchmany(limit))
