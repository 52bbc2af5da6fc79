"""Tables from files as people save them. What is in the file counts for more than its name."""

import re
from dataclasses import replace
from pathlib import Path, PurePath

from reflection.errors import BadInput
from reflection.tables.columns import Columns as Columns
from reflection.tables.columns import candidates as candidates
from reflection.tables.columns import guess_columns as guess_columns
from reflection.tables.delimited import read_delimited
from reflection.tables.nested import unpacked
from reflection.tables.records import read_records
from reflection.tables.table import MAX_ROWS as MAX_ROWS
from reflection.tables.table import Source
from reflection.tables.table import Table as Table
from reflection.tables.workbook import read_sheet, read_sheets
from reflection.text.encoding import decode, read_bytes

MAX_BYTES = 50_000_000
SUFFIXES = ("csv", "tsv", "xlsx", "json", "jsonl", "ndjson", "txt")
_FENCE = re.compile(r"```\w*(?=\r?\n)")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


def read_table(data: bytes, name: str, *, encoding: str | None = None, sheet: str | None = None) -> Table:
    """A table of questions. Every cell is text, as it was typed but for the spaces around it."""
    if len(data) > MAX_BYTES:
        raise BadInput(f"{name} is over {MAX_BYTES // 10**6} MB, which is the limit; split it.")
    source = Source(name)
    if sheet is not None and not is_workbook(data):
        raise BadInput(f"{name} is not a workbook, so it has no sheets; name none.")
    try:
        table = read_sheet(data, source, sheet) if is_workbook(data) else _read_text(data, source, encoding)
        table = unpacked(table, source)
    except RecursionError:
        raise BadInput(f"{name} is nested too deeply; give a list of flat objects.") from None
    if not table.rows:
        raise BadInput(f"{name} has no rows; add at least one question.")
    return table


def read_path(path: Path, *, encoding: str | None = None, sheet: str | None = None) -> Table:
    return read_table(read_bytes(path, MAX_BYTES), path.name, encoding=encoding, sheet=sheet)


def read_data(data: bytes, name: str, *, max_rows: int, max_columns: int) -> list[Table]:
    """Tables of any subject: one for each sheet."""
    source = Source(name, of_questions=False, max_rows=max_rows, max_columns=max_columns)
    try:
        found = read_sheets(data, source) if is_workbook(data) else [_read_text(data, source, None)]
    except RecursionError:
        raise BadInput(f"{name} is nested too deeply; give a list of flat objects.") from None
    if not any(table.columns for table in found):
        raise BadInput(f"{name} is empty; give a file with a row of column names.")
    return found


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def _read_text(data: bytes, source: Source, encoding: str | None) -> Table:
    name = source.name
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(f"{name} is an old or password-protected Excel file; save it as plain .xlsx or CSV.")
    if data.startswith(b"%PDF-"):
        raise BadInput(f"{name} is a PDF, not a table; save the table as CSV or .xlsx.")
    decoded, suffix = decode(data, name, encoding), PurePath(name).suffix.lower()
    text = _unfenced(decoded.text.rstrip("\x1a"))
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text):
        table = read_records(text, source)
    else:
        table = read_delimited(text, source, plain=suffix not in (".csv", ".tsv"))
    is_ascii = not encoding and decoded.encoding == "Windows-1252" and data.isascii()
    return replace(table, encoding="ASCII" if is_ascii else decoded.encoding)


def _unfenced(text: str) -> str:
    """A table copied from a chat comes inside a Markdown fence. Its line numbers are kept."""
    opening = _FENCE.match(text)
    if opening and text.rstrip().endswith("\n```"):
        return text[opening.end() :].rstrip().removesuffix("```")
    return text
