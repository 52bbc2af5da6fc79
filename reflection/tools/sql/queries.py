"""Read-only SQL on the user's data."""

import asyncio
import re
from collections.abc import Sequence
from pathlib import Path

from reflection.errors import BadInput
from reflection.text.phrases import shorten
from reflection.tools import settings
from reflection.tools.sql.database import MAX_CELL_CHARS, MAX_ROWS, SECONDS, Database, Rows
from reflection.tools.sql.sqlite import SQLite
from reflection.tools.tool import Tool, ToolError, start_thread, text_tool

MAX_SAMPLED_TABLES = 12
MAX_LISTED_TABLES = 100
MAX_LISTED_COLUMNS = 60
_FENCE = re.compile(r"\A```(?:\w*\n)?|```\Z")


def on_files(files: Sequence[tuple[str, bytes]]) -> Tool:
    from reflection.tools.sql.data_files import as_databases

    return _tool(SQLite(images=as_databases(files)), ", ".join(name for name, _ in files))


def on_database(address: str) -> Tool:
    url = settings.parse_database_url(address)
    if url.get_backend_name() == "sqlite":
        path = Path(url.database or "").expanduser().absolute()
        if not path.is_file():
            raise BadInput(f"There is no SQLite file at {path}; correct the database URL.")
        return _tool(SQLite(path=path), path.name)
    try:
        from reflection.tools.sql.postgres import PostgreSQL
    except ImportError:
        raise BadInput("PostgreSQL needs its driver; run pip install 'psycopg[binary]'.") from None
    return _tool(PostgreSQL(url), "the database")


def _tool(database: Database, source: str) -> Tool:
    try:
        tables = start_thread(lambda: asyncio.run(_describe(database))).result()
    except ToolError as error:
        raise BadInput(f"The sql tool can't use {source}: {error}") from None

    async def run(query: str) -> str:
        return _show(await database.query(_FENCE.sub("", query.strip()), MAX_ROWS + 1))

    description = f"Run one {database.dialect} SELECT query. Tables:\n{tables}"
    return text_tool("sql", description, "query", run, SECONDS + 5)


async def _describe(database: Database) -> str:
    try:
        async with asyncio.timeout(3 * SECONDS):
            names = await database.tables(MAX_LISTED_TABLES)
            lines = [await _describe_table(database, name) for name in names[:MAX_SAMPLED_TABLES]]
    except TimeoutError:
        raise ToolError(f"its tables were not read in {3 * SECONDS:g} seconds; try again.") from None
    if not names:
        raise ToolError("it has no table that can be read; add one, or grant SELECT on it.")
    if others := names[MAX_SAMPLED_TABLES:]:
        lines.append(f"Also: {', '.join(others)}")
    return "\n".join(lines)


async def _describe_table(database: Database, name: str) -> str:
    try:
        sample = await database.query(f"SELECT * FROM {name} LIMIT 1", 1)
    except ToolError:  # one broken view should not hide the other tables
        return name
    columns = ", ".join(shorten(database.quote(column), 80) for column in sample.columns[:MAX_LISTED_COLUMNS])
    line = f"{name}({columns}{', …' * (len(sample.columns) > MAX_LISTED_COLUMNS)})"
    return line + "".join(f" e.g. {_line(row[:MAX_LISTED_COLUMNS], 40)}" for row in sample.rows)


def _show(found: Rows) -> str:
    lines = [_line(row, MAX_CELL_CHARS) for row in (found.columns, *found.rows[:MAX_ROWS])]
    if not found.rows:
        lines.append("(no rows)")
    if len(found.rows) > MAX_ROWS:
        lines.append(f"[Cut at {MAX_ROWS} rows; use COUNT, SUM or WHERE.]")
    return "\n".join(lines)


def _line(cells: Sequence[str | None], width: int) -> str:
    return " | ".join("NULL" if cell is None else shorten(cell, width).replace("\n", " ") for cell in cells)
