"""From a file's bytes to a table. What is in the file counts for more than its name."""

import re
from pathlib import Path, PurePath

from reflection.errors import BadInput
from reflection.tables.delimited import read_delimited
from reflection.tables.records import read_records
from reflection.tables.table import Table
from reflection.tables.workbook import read_workbook
from reflection.text.encoding import decode

MAX_BYTES = 50_000_000
SUFFIXES = ("csv", "tsv", "xlsx", "json", "jsonl", "ndjson", "txt")
_FENCE = re.compile(r"```\w*(?=\r?\n)")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


def read_table(data: bytes, name: str) -> Table:
    """Every cell is text, as it was typed but for the spaces around it."""
    if len(data) > MAX_BYTES:
        raise BadInput(f"{name} is over {MAX_BYTES // 10**6} MB, which is the limit; split it.")
    table = _read(data, name)
    if not table.rows:
        raise BadInput(f"{name} has no rows; add at least one question.")
    return table


def read_path(path: Path) -> Table:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path} can't be read ({error.strerror}); check the path.") from None
    return read_table(data, path.name)


def _read(data: bytes, name: str) -> Table:
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(data, name)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(f"{name} is an old or password-protected Excel file; save it as plain .xlsx or CSV.")
    if data.startswith(b"%PDF-"):
        raise BadInput(f"{name} is a PDF, not a table; save the questions as CSV or .xlsx.")
    text, suffix = decode(data, name).text.rstrip("\x1a"), PurePath(name).suffix.lower()
    text = _unfenced(text)
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text):
        try:
            return read_records(text, name)
        except RecursionError:
            raise BadInput(f"{name} is nested too deeply; give a list of flat objects.") from None
    return read_delimited(text, name, plain=suffix not in (".csv", ".tsv"))


def _unfenced(text: str) -> str:
    """A table copied from a chat comes inside a Markdown fence. Its line numbers are kept."""
    opening = _FENCE.match(text)
    if opening and text.rstrip().endswith("\n```"):
        return text[opening.end() :].rstrip().removesuffix("```")
    return text
