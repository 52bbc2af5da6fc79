"""JSON and JSON Lines."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from reflection.errors import BadInput
from reflection.tables import column_names, conversations
from reflection.tables.table import Number, Source, Table, from_grid, tidy
from reflection.text.encoding import storable

_SPACE = re.compile(r"[\s\ufeff]*")
_PYTHON_STRING = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
# Numbers are kept as typed: 1.50 is not 1.5.
_DECODER = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=lambda _: None, strict=False)


def read_records(text: str, source: Source) -> Table:
    values = list(_values(text, source))
    records = _unwrapped(values[0]) if len(values) == 1 else values
    source.check_size(len(records), 0)
    records = [{"messages": record} if _is_chat(record) else record for record in records]
    if records and all(isinstance(record, list) for record in records):
        grid = ([as_cell(value) for value in record] for record in records)
        return from_grid(enumerate(grid, 1), source, ragged=True)
    columns: dict[str, str] = {}
    rows = []
    for record in records:
        fields = record if isinstance(record, dict) else {"question": record}
        row = {
            columns.setdefault(as_cell(key).casefold(), as_cell(key)): as_cell(v) for key, v in fields.items()
        }
        source.check_size(0, len(columns))
        if any(row.values()):
            rows.append(row)
    return Table(list(columns.values()), [{c: row.get(c, "") for c in columns.values()} for row in rows])


def _values(text: str, source: Source) -> Iterator[Any]:
    place = count = 0
    while (space := _SPACE.match(text, place)) and space.end() < len(text):
        try:
            value, place = _DECODER.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            raise BadInput(
                f"{source.name} is not valid JSON at line {error.lineno} ({error.msg}); correct it."
            ) from None
        source.check_size(count := count + 1, 0)
        yield value


def _unwrapped(value: Any) -> list[Any]:
    """The rows of a whole document: a list, a list under some key, or one list a column."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) and not _is_chat(value) else [value]
    if any(_is_of_one_row(key, field) for key, field in value.items()):
        return [value]
    lists = {key: field for key, field in value.items() if isinstance(field, list) and field}
    if tables := [field for field in lists.values() if isinstance(field[0], dict)]:
        return max(tables, key=len)
    if isinstance(value.get("columns"), list) and "data" in lists:
        return [value["columns"], *lists["data"]]
    if lists and len({len(field) for field in lists.values()}) == 1:
        return [dict(zip(lists, cells, strict=True)) for cells in zip(*lists.values(), strict=True)]
    if value and all(isinstance(field, dict) for field in value.values()):
        if not any(map(column_names.is_known, value)):
            return list(value.values())
        keys = dict.fromkeys(key for field in value.values() for key in field)
        if not set(keys).intersection(*value.values()):  # a data frame's columns share their index
            return [value]
        return [{column: field.get(key) for column, field in value.items()} for key in keys]
    return [value]


def _is_chat(items: Any) -> bool:
    """Not so a list of tickets, each with its sender, or of rows that are chats themselves."""
    if not isinstance(items, list):
        return False
    fields = {key for item in items if isinstance(item, dict) for key in item}
    if not fields or any(map(column_names.is_question, fields)):
        return False
    speakers = {turn.speaker for turn in conversations.turns(items)}
    return len(speakers) >= min(len(items), 2)


def _is_of_one_row(key: str, field: Any) -> bool:
    if isinstance(field, dict):
        return column_names.may_nest(key) and any(map(column_names.is_known, field))
    return _is_chat(field) or (column_names.is_question(key) and isinstance(field, str))


def as_cell(value: Any) -> str:
    if value is None:
        return ""
    return tidy(storable(value if isinstance(value, str) else _written(value)))


def structure(cell: str) -> Any:
    """The list or object in a cell, written as JSON or as Python prints it; else None."""
    if cell[:1] + cell[-1:] not in ("[]", "{}"):
        return None
    with suppress(ValueError, RecursionError):
        return _DECODER.decode(cell)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        # NumPy prints no commas, and Python would join the strings.
        tokens = _PYTHON_STRING.findall(cell)
        if tokens and not _PYTHON_STRING.sub("", cell).strip("[] \n"):
            cell = f"[{', '.join(tokens)}]"
        with warnings.catch_warnings(action="ignore"):
            return _DECODER.decode(json.dumps(ast.literal_eval(cell)))
    return None


def _written(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_written(key)}: {_written(field)}" for key, field in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_written, value)) + "]"
    return str(value) if isinstance(value, Number) else json.dumps(value, ensure_ascii=False)
