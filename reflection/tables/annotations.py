"""Exports of labelling tools: each question that annotators were asked becomes a column of their answers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from reflection.tables import column_names, conversations
from reflection.tables.records import as_cell, structure
from reflection.tables.table import Table

PREFERENCES = [("chosen", "rejected"), ("preferred_output", "non_preferred_output")]
_NOT_SUBMITTED = ("discarded", "draft")
_SPEAKER = re.compile(r"(?:\A|\n\n)(Human|Assistant): ")


def flattened(table: Table) -> Table:
    if "annotations" in table.columns:
        table = _spread(table, "annotations", [_of_label_studio(row) for row in table.rows])
    if {"fields", "responses"} <= set(table.columns):
        table = _spread(table, "responses", [_of_argilla(row) for row in table.rows])
    for better, worse in PREFERENCES:
        if {better, worse} <= set(table.columns):
            asks = any(map(column_names.is_question, table.columns))
            table = _spread(table, "", [_of_chats(row, better, worse, asks) for row in table.rows])
    return table


def answers(row: dict[str, str], column: str) -> list[str]:
    """What each annotator submitted. A plain cell is one answer."""
    given = structure(row[column])
    if isinstance(given, list) and isinstance(states := structure(row.get(f"{column}.status", "")), list):
        given = [{"value": value, "status": state} for value, state in zip(given, states, strict=False)]
    return [text for text in map(as_cell, _values(row[column] if given is None else given)) if text]


def _values(given: Any) -> Iterator[Any]:
    if isinstance(given, list):
        for one in given:
            yield from _values(one)
    elif not isinstance(given, dict):
        yield given
    elif given.get("status") not in _NOT_SUBMITTED:
        keys = (key for key in ("value", "choices", "label", "rating", "text") if key in given)
        yield from _values(given[key]) if (key := next(keys, None)) else [given]


def _objects(value: Any) -> list[dict[str, Any]]:
    return [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []


def _of_label_studio(row: dict[str, str]) -> dict[str, str]:
    found = defaultdict[str, list[Any]](list)
    for annotation in _objects(structure(row["annotations"])):
        for result in [] if annotation.get("was_cancelled") else _objects(annotation.get("result")):
            found[f"{result.get('from_name', 'label')}.annotations"] += _values(result.get("value"))
    return {column: as_cell(values) for column, values in found.items()}


def _of_argilla(row: dict[str, str]) -> dict[str, str]:
    given = structure(row["responses"])
    named = given.items() if isinstance(given, dict) else ()
    return {f"{name}.responses": as_cell(list(_values(values))) for name, values in named}


def _of_chats(row: dict[str, str], better: str, worse: str, has_question: bool) -> dict[str, str]:
    """Each side of a pair may be a whole chat, which also holds the question."""
    chats = {side: chat for side in (better, worse) if (chat := _chat(row[side]))}
    cells = {side: as_cell(conversations.last_answer(chat)) for side, chat in chats.items()}
    if better in chats and not has_question:
        parts = conversations.split(chats[better])
        cells |= {"prompt": as_cell(parts.get("user")), "earlier turns": as_cell(parts.get("earlier turns"))}
    return cells


def _chat(cell: str) -> list[conversations.Turn]:
    before, *parts = _SPEAKER.split(cell)
    written = [
        {"role": speaker, "content": text} for speaker, text in zip(parts[::2], parts[1::2], strict=True)
    ]
    return conversations.turns(structure(cell) if before else written)


def _spread(table: Table, replaced: str, cells: list[dict[str, str]]) -> Table:
    if not (added := [column for found in cells for column in found]):
        return table
    columns = [column for column in dict.fromkeys([*table.columns, *added]) if column != replaced]
    rows = [row | found for row, found in zip(table.rows, cells, strict=True)]
    return replace(table, columns=columns, rows=[{c: row.get(c, "") for c in columns} for row in rows])
