"""Uploaded SQLite, CSV and TSV files as SQLite databases."""

import csv
import io
import re
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from itertools import islice
from pathlib import PurePath

import regex

from reflection.errors import BadInput
from reflection.text.encoding import decode

MAX_BYTES = 50 * 2**20
MAX_SQLITE_FILES = 9
_SQLITE_HEADER = b"SQLite format 3\0"
_SQLITE_ENDINGS = (".db", ".sqlite", ".sqlite3")
_NO_NUMBER = {"", "na", "n/a", "nan", "null", "none", "-"}
# No leading zero or plus, and few enough digits to be exact: codes and phone numbers stay text.
_WHOLE = r"-?(?:0|[1-9][0-9]{0,17})"
_GROUPED = r"-?[1-9][0-9]{0,2}(?:%s[0-9]{3}){1,4}"
_INTEGER = re.compile(_WHOLE)
_POINT = re.compile(
    rf"(?:{_WHOLE}|{_GROUPED % ','})(?:\.[0-9]+)?|-?\.[0-9]+|{_WHOLE}(?:\.[0-9]+)?[eE][-+][0-9]+"
)
_COMMA = re.compile(rf"(?:{_WHOLE}|{_GROUPED % '[.]'})(?:,[0-9]+)?")

Convert = Callable[[str], object]


def as_databases(files: Sequence[tuple[str, bytes]]) -> list[bytes]:
    """One database for each SQLite file, after one that holds all the CSV files."""
    if sum(len(data) for _, data in files) > MAX_BYTES:
        raise BadInput(
            f"The data files are over {MAX_BYTES // 2**20} MB; set a database for the sql tool instead."
        )
    images = [_without_log(data) for _, data in files if data.startswith(_SQLITE_HEADER)]
    if len(images) > MAX_SQLITE_FILES:
        raise BadInput(f"There are {len(images)} SQLite files; give at most {MAX_SQLITE_FILES}.")
    sheets = [(name, data) for name, data in files if not data.startswith(_SQLITE_HEADER)]
    if not sheets:
        return images
    with closing(sqlite3.connect(":memory:")) as connection:
        tables = _distinct((_table_name(name) for name, _ in sheets), "data")
        for table, (name, data) in zip(tables, sheets, strict=True):
            try:
                _load(connection, table, name, data)
            except (csv.Error, sqlite3.Error, ValueError) as error:
                if isinstance(error, BadInput):
                    raise
                raise BadInput(f"{name} can't be read as a table ({error}); save it again as CSV.") from None
        connection.commit()
        return [connection.serialize(), *images]


def _without_log(image: bytes) -> bytes:
    """A database in memory can't have a write-ahead log; these two bytes say that it has none."""
    return image[:18] + b"\1\1" + image[20:]


def _table_name(file: str) -> str:
    name = regex.sub(r"\W+", "_", PurePath(file).stem).strip("_")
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


def _load(connection: sqlite3.Connection, table: str, name: str, data: bytes) -> None:
    if name.lower().endswith(_SQLITE_ENDINGS):
        raise BadInput(f"{name} is not a SQLite database; export it again, without encryption.")
    text = decode(data, name).text
    if hint := re.match(r"sep=(.)\r?\n", text):  # Excel's
        text = text[hint.end() :]
    delimiter = hint[1] if hint else "\t" if name.lower().endswith(".tsv") else _delimiter(text)
    header, *rows = _records(text, delimiter) or [[]]
    if not header:
        raise BadInput(f"{name} is empty; give a file with a row of column names.")
    if len(header) > connection.getlimit(sqlite3.SQLITE_LIMIT_COLUMN):
        raise BadInput(f"{name} has {len(header):,} columns, too many for SQLite; remove some.")
    for number, row in enumerate(rows, 2):
        if any(row[len(header) :]):
            raise BadInput(f"Row {number} of {name} has more cells than there are column names; correct it.")
        row[:] = row[: len(header)] + [""] * (len(header) - len(row))
    kinds = [_kind({row[place] for row in rows}, delimiter) for place in range(len(header))]
    names = _distinct((" ".join(cell.split()) for cell in header), "unnamed")
    columns = ", ".join(f"{_quote(column)} {kind}" for column, (kind, _) in zip(names, kinds, strict=True))
    connection.execute(f"CREATE TABLE {_quote(table)} ({columns})")
    connection.executemany(
        f"INSERT INTO {_quote(table)} VALUES ({', '.join('?' * len(header))})",
        ([convert(cell) for (_, convert), cell in zip(kinds, row, strict=True)] for row in rows),
    )


def _records(text: str, delimiter: str) -> list[list[str]]:
    def read(quoting: bool) -> list[list[str]]:
        lines, quote = io.StringIO(text, newline=""), '"' if quoting else None
        reader = csv.reader(lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True)
        return [cells for row in reader if any(cells := [cell.strip() for cell in row])]

    try:
        return read(quoting=True)
    except csv.Error:
        if delimiter != "\t":
            raise
        return read(quoting=False)  # many TSV files use quotation marks as plain text


def _delimiter(text: str) -> str:
    """The one that splits the header, and most rows into as many cells."""

    def fit(delimiter: str) -> tuple[bool, float, int]:
        reader = csv.reader(io.StringIO(text[:50_000], newline=""), delimiter=delimiter)
        widths = [len(row) for row in islice(filter(None, reader), 50)] or [0]
        return (True, widths.count(widths[0]) / len(widths), widths[0]) if widths[0] > 1 else (False, 0, 0)

    return max(",;\t|", key=fit)


def _kind(cells: set[str], delimiter: str) -> tuple[str, Convert]:
    values = [cell for cell in cells if cell.lower() not in _NO_NUMBER]
    readings: list[tuple[re.Pattern[str], str, Convert]] = [
        (_INTEGER, "INTEGER", int),
        (_POINT, "REAL", lambda cell: float(cell.replace(",", ""))),
    ]
    # Semicolons are used where the comma marks decimals, so there 1,250 is one and a quarter.
    likely = delimiter == ";" and any("," in value for value in values)
    readings.insert(
        1 if likely else 2, (_COMMA, "REAL", lambda cell: float(cell.replace(".", "").replace(",", ".")))
    )
    for pattern, kind, convert in readings:
        if values and all(map(pattern.fullmatch, values)):
            return kind, _or_null(convert)
    return "TEXT", lambda cell: cell or None


def _or_null(convert: Convert) -> Convert:
    return lambda cell: None if cell.lower() in _NO_NUMBER else convert(cell)


def _quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
