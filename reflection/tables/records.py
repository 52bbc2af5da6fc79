"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from reflection.errors import BadInput
from reflection.tables import column_names
from reflection.tables.table import Table, check_size, from_grid, tidy
from reflection.text.encoding import storable

_SPACE = re.compile(r"[\s\ufeff]*")


class _Number(str):
    """Kept as typed: 1.50 is not 1.5."""


def read_records(text: str, name: str) -> Table:
    values = list(_values(text, name))
    records = _unwrapped(values[0]) if len(values) == 1 else values
    check_size(len(records), 0, name)
    if records and all(isinstance(record, list) for record in records):
        return from_grid(enumerate(([_cell(v) for v in record] for record in records), 1), name, ragged=True)
    columns: dict[str, str] = {}
    rows = []
    for record in records:
        fields = record if isinstance(record, dict) else {"question": record}
        row = {columns.setdefault(_cell(key).casefold(), _cell(key)): _cell(v) for key, v in fields.items()}
        check_size(0, len(columns), name)
        if any(row.values()):
            rows.append(row)
    return Table(list(columns.values()), [{c: row.get(c, "") for c in columns.values()} for row in rows])


def _values(text: str, name: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(
        parse_int=_Number, parse_float=_Number, parse_constant=lambda _: None, strict=False
    )
    place = count = 0
    while (space := _SPACE.match(text, place)) and space.end() < len(text):
        try:
            value, place = decoder.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            raise BadInput(
                f"{name} is not valid JSON at line {error.lineno} ({error.msg}); correct it."
            ) from None
        check_size(count := count + 1, 0, name)
        yield value


def _unwrapped(value: Any) -> list[Any]:
    """The rows of a whole document: a list, a list under some key, or one list a column."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if any(column_names.is_question(key) and isinstance(field, str) for key, field in value.items()):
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
        return [{column: field.get(key) for column, field in value.items()} for key in keys]
    return [value]


def _cell(value: Any) -> str:
    if value is None:
        return ""
    return tidy(storable(value if isinstance(value, str) else _written(value)))


def _written(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_written(key)}: {_written(field)}" for key, field in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_written, value)) + "]"
    return str(value) if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)
