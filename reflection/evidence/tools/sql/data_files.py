"""Uploaded SQLite files and tables as SQLite databases."""

import math
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import PurePath
from typing import NamedTuple

import regex

from reflection import tables
from reflection.errors import BadInput
from reflection.evidence.tools.sql.column_types import ColumnType, column_types
from reflection.text.phrases import quoted

MAX_BYTES = 50 * 2**20
MAX_SQLITE_FILES = 9
_MAX_COLUMNS = 2000  # SQLite's limit
_SQLITE_HEADER = b"SQLite format 3\0"
_SQLITE_ENDINGS = (".db", ".sqlite", ".sqlite3")
_TOTAL = regex.compile(
    r"(?i)(grand |sub-?|zwischen)?(totals?|totale|sum|summe|gesamt|합계|合计|合計|总计|итого)\W*"
)


class Remark(NamedTuple):
    """What whoever reads a table, or one of its columns, has to know."""

    table: str
    column: str | None
    text: str
    misleads: bool = False


def as_databases(files: Sequence[tuple[str, bytes]]) -> tuple[list[bytes], list[Remark]]:
    """The bytes of one database for each SQLite file, after one that holds all the other tables."""
    if sum(len(data) for _, data in files) > MAX_BYTES:
        raise BadInput(f"The data files are over {MAX_BYTES >> 20} MB; give the sql tool a database instead.")
    images = [_without_log(data) for _, data in files if data.startswith(_SQLITE_HEADER)]
    if len(images) > MAX_SQLITE_FILES:
        raise BadInput(f"There are {len(images)} SQLite files; give at most {MAX_SQLITE_FILES}.")
    found = [one for name, data in files if not data.startswith(_SQLITE_HEADER) for one in _read(name, data)]
    if not found:
        return images, []
    remarks = []
    with closing(sqlite3.connect(":memory:")) as connection:
        for name, (_, table) in zip(_distinct((name for name, _ in found), "data"), found, strict=True):
            remarks += _load(connection, name, table)
        connection.commit()
        return [connection.serialize(), *images], remarks


def _read(file: str, data: bytes) -> list[tuple[str, tables.Table]]:
    if file.lower().endswith(_SQLITE_ENDINGS):
        raise BadInput(f"{file} is not a SQLite database; export it again, without encryption.")
    found = tables.read_data(data, file, max_rows=MAX_BYTES, max_columns=_MAX_COLUMNS)
    stem = PurePath(file).stem
    return [(_table_name(f"{stem} {table.sheet}" if len(found) > 1 else stem), table) for table in found]


def _without_log(image: bytes) -> bytes:
    """A database in memory can't have a write-ahead log; these two bytes say that it has none."""
    return image[:18] + b"\1\1" + image[20:]


def _table_name(words: str) -> str:
    name = regex.sub(r"\W+", "_", words).strip("_")
    return f"data_{name}" if name[:1].isdigit() or name.lower().startswith("sqlite_") else name


def _distinct(names: Iterable[str], fallback: str) -> list[str]:
    taken: dict[str, str] = {}
    for wanted in names:
        name, number = wanted or fallback, 1
        while name.lower() in taken:
            number += 1
            name = f"{wanted or fallback}_{number}"
        taken[name.lower()] = name
    return list(taken.values())


def _load(connection: sqlite3.Connection, name: str, table: tables.Table) -> list[Remark]:
    types = column_types({c: {row[c] for row in table.rows} for c in table.columns}, table.separator)
    names = dict(zip(table.columns, _distinct(table.columns, "unnamed"), strict=True))
    rows, notes = table.rows, [*table.notes]
    if _ends_with_total(rows, types):
        rows, notes = rows[:-1], [*notes, "Not used: the last row, which is the total of the others."]
    if labels := {row[c] for row in rows for c in table.columns[:2] if _TOTAL.fullmatch(row[c])}:
        notes.append(
            f"Rows marked {quoted(sorted(labels))} may be totals of other rows; if so, leave them out of sums."
        )
    columns = ", ".join(f"{_quote(names[column])} {kind.sql}" for column, kind in types.items())
    connection.execute(f"CREATE TABLE {_quote(name)} ({columns})")
    connection.executemany(
        f"INSERT INTO {_quote(name)} VALUES ({', '.join('?' * len(types))})",
        ([kind.convert(row[column]) for column, kind in types.items()] for row in rows),
    )
    return [Remark(name, None, f"{name}: {note}") for note in notes] + [
        Remark(name, names[column], f"{name}.{names[column]} {kind.note}.", kind.misleads)
        for column, kind in types.items()
        if kind.note
    ]


def _ends_with_total(rows: Sequence[dict[str, str]], types: dict[str, ColumnType]) -> bool:
    if len(rows) < 3 or not any(map(_TOTAL.fullmatch, rows[-1].values())):
        return False
    for column, kind in types.items():
        *parts, last = (v if isinstance(v := kind.convert(row[column]), int | float) else 0 for row in rows)
        if last and math.isclose(math.fsum(parts), last, abs_tol=0.011):
            return True
    return False


def _quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
