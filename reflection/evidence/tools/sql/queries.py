"""Read-only SQL on the user's data."""

import asyncio
import re
from collections.abc import Sequence
from pathlib import Path

from reflection.core.threads import start_thread
from reflection.errors import BadInput
from reflection.evidence.tools import settings
from reflection.evidence.tools.sql.data_files import Remark, as_databases
from reflection.evidence.tools.sql.database import MAX_CELL_CHARS, MAX_ROWS, SECONDS, Rows, SqlSource
from reflection.evidence.tools.sql.sqlite import SQLite
from reflection.evidence.tools.tool import Tool, ToolError, text_tool
from reflection.text.phrases import shorten

MAX_SAMPLED_TABLES = 12
MAX_LISTED_TABLES = 100
MAX_LISTED_COLUMNS = 60
_COMPUTES = re.compile(r"[(<>+/]|\w\s*[*-]\s*\w+\s*(?:,|as\b|from\b)|\b(?:order|between)\b", re.IGNORECASE)
_ADDS_UP = r"""\b(?:sum|avg|total)\s*\(\s*(?:cast\s*\(\s*)?[^()]*?%s["`\]]?\s*(?:[-+*/)]|as\b)"""
_FENCE = re.compile(r"\A```(?:\w*\n)?|```\Z")


def on_files(files: Sequence[tuple[str, bytes]]) -> Tool:
    images, remarks = as_databases(files)
    return _tool(SQLite(images=images), ", ".join(name for name, _ in files), remarks)


def on_database(address: str) -> Tool:
    url = settings.parse_database_url(address)
    if url.get_backend_name() == "sqlite":
        path = Path(url.database or "").expanduser().absolute()
        if not path.is_file():
            raise BadInput(f"There is no SQLite file at {path}; correct the database URL.")
        return _tool(SQLite(path=path), path.name)
    try:
        from reflection.evidence.tools.sql.postgres import PostgreSQL
    except ImportError:
        raise BadInput("PostgreSQL needs its driver; run pip install 'psycopg[binary]'.") from None
    return _tool(PostgreSQL(url), "the database")


def _tool(database: SqlSource, source: str, remarks: Sequence[Remark] = ()) -> Tool:
    try:
        tables = start_thread(lambda: asyncio.run(_describe(database))).result()
    except ToolError as error:
        raise BadInput(f"The sql tool can't use {source}: {error}") from None

    async def run(query: str) -> str:
        notes = _notes(query, remarks)
        return "\n".join([*notes, _show(await database.query(_FENCE.sub("", query.strip()), MAX_ROWS + 1))])

    told = [remark.text for remark in remarks if not remark.misleads][:MAX_LISTED_COLUMNS]
    description = "\n".join([f"Run one {database.dialect} SELECT query. Tables:", tables, *told])
    return text_tool("sql", description, "query", run, SECONDS + 5)


def _notes(query: str, remarks: Sequence[Remark]) -> list[str]:
    """What bears on a query that computes. SQLite would add up text by its first digits, so that is refused."""
    notes = []
    for remark in remarks:
        table, column = (rf"(?<!\w){re.escape(name or remark.table)}(?!\w)" for name in (None, remark.column))
        if not (_COMPUTES.search(query) and all(re.search(n, query, re.IGNORECASE) for n in (table, column))):
            continue
        if remark.misleads and re.search(_ADDS_UP % column, query, re.IGNORECASE):
            raise ToolError(f"{remark.text} It can't be added up; select its cells instead.")
        notes.append(f"[{remark.text}]")
    return notes


async def _describe(database: SqlSource) -> str:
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


async def _describe_table(database: SqlSource, name: str) -> str:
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
