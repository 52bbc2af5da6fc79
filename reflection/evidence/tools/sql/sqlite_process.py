"""A program that answers one SQLite query, from stdin to stdout. It imports only the standard library."""

import json
import pickle
import sqlite3
import sys
import time
from typing import Any

MAX_MEMORY_BYTES = 256 * 2**20
MAX_VALUE_BYTES = 10 * 2**20
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
_READ_ONLY = "The data is read-only; send one SELECT query."


def _authorize(action: int, first: str | None, second: str | None, *_: str | None) -> int:
    if action == sqlite3.SQLITE_FUNCTION and second in ("load_extension", "fts3_tokenizer"):
        return sqlite3.SQLITE_DENY
    if action == sqlite3.SQLITE_PRAGMA and first in ("table_info", "data_version"):
        return sqlite3.SQLITE_OK
    if action == sqlite3.SQLITE_UPDATE and first == "sqlite_master":
        return sqlite3.SQLITE_IGNORE  # asked, but not done, when json_each and its like are set up
    return sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY


def _open(request: dict[str, Any]) -> sqlite3.Connection:
    connection = sqlite3.connect(request["uri"], uri=True, isolation_level=None)
    connection.text_factory = lambda data: data.decode(errors="replace")
    for schema, image in request["images"].items():
        if schema != "main":
            connection.execute(f"ATTACH ':memory:' AS {schema}")
        connection.deserialize(image, name=schema)
    memory = MAX_MEMORY_BYTES + sum(map(len, request["images"].values()))
    for pragma in ("query_only=1", "trusted_schema=0", "temp_store=2", f"hard_heap_limit={memory}"):
        connection.execute(f"PRAGMA {pragma}")
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
    connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    connection.set_authorizer(_authorize)
    deadline = time.monotonic() + request["seconds"]
    connection.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
    return connection


def _text(value: object, limit: int) -> str | None:
    if isinstance(value, bytes):
        return f"({len(value)} bytes)"
    if isinstance(value, float):
        return f"{value:.15g}"  # as SQLite prints it: 0.3, not 0.30000000000000004
    return None if value is None else str(value)[:limit]


def _answer(request: dict[str, Any]) -> dict[str, Any]:
    try:
        cursor = _open(request).execute(request["sql"])
        if cursor.description is None:
            return {"error": _READ_ONLY}
        first = zip(range(request["rows"]), cursor, strict=False)
        rows = [[_text(value, request["cell_chars"]) for value in row] for _, row in first]
        return {"columns": [column[0] for column in cursor.description], "rows": rows}
    except MemoryError:
        return {"error": "The query needs too much memory; ask for less."}
    except (sqlite3.Error, ValueError) as error:
        known = {
            "SQLITE_AUTH": _READ_ONLY,
            "SQLITE_READONLY": _READ_ONLY,
            "SQLITE_INTERRUPT": f"The query was stopped after {request['seconds']:g} seconds; ask for less.",
            "SQLITE_CORRUPT": "The database is damaged; export it again.",
            "SQLITE_NOTADB": "The file is not a SQLite database; export it again.",
        }
        return {"error": known.get(getattr(error, "sqlite_errorname", ""), f"SQLite says: {error}")}


if __name__ == "__main__":
    json.dump(_answer(pickle.load(sys.stdin.buffer)), sys.stdout)
