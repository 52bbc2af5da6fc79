"""What other tools nest in cells becomes columns: `inputs.question`, `messages.user`, or annotators' answers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from reflection.tables import column_names, conversations
from reflection.tables.records import as_cell, structure
from reflection.tables.table import Source, Table
from reflection.text.phrases import counted

PREFERENCES = [("chosen", "rejected"), ("preferred_output", "non_preferred_output")]
_NOT_SUBMITTED = ("discarded", "draft")
_SPEAKER = re.compile(r"(?:\A|\n\n)(Human|Assistant): ")
_DEPTH = 4


def unpacked(table: Table, source: Source) -> Table:
    if "annotations" in table.columns:
        table = _spread(table, "annotations", [_of_label_studio(row) for row in table.rows])
    if {"fields", "responses"} <= set(table.columns):
        table = _spread(table, "responses", [_of_argilla(row) for row in table.rows])
    for better, worse in PREFERENCES:
        if {better, worse} <= set(table.columns):
            asks = any(map(column_names.is_question, table.columns))
            table = _spread(table, "", [_of_chats(row, better, worse, asks) for row in table.rows])
    table = _without_archived(table)
    for column in table.columns:
        # A file's only column would become the question, with all that is inside it.
        if len(table.columns) == 1 or column_names.may_nest(column.rpartition(".")[2]):
            table = _unpack(table, column, source, _DEPTH)
    return table


def _unpack(table: Table, column: str, source: Source, depth: int) -> Table:
    path = column.split(".")
    if not depth or column.startswith(column_names.ASSERTIONS):
        return table
    replies = any(map(column_names.is_answer, path))
    values = [structure(row[column]) for row in table.rows]
    chats = [conversations.turns([value] if isinstance(value, dict) else value) for value in values]
    if replies and any(chats):
        said = [
            conversations.last_answer(c) if c else r[column] for r, c in zip(table.rows, chats, strict=True)
        ]
        return _with_fields(table, column, [{column: as_cell(text)} for text in said])
    fields = [
        conversations.split(chat) if chat else _fields(v) for chat, v in zip(chats, values, strict=True)
    ]
    keys = list(dict.fromkeys(key for found in fields for key in found))
    if not (any(chats) or _holds_roles(path[-1], keys, replies)):
        return table
    source.check_size(0, len(table.columns) + len(keys) - 1)
    # Where some rows have plain text, it belongs with the main field of the others.
    fits = column_names.is_answer if replies else lambda key: key == "user" or column_names.is_question(key)
    main = next(filter(fits, keys), keys[0] if len(keys) == 1 else "")
    names = {key: f"{column}.{key}" for key in keys} | {"": column}
    if any(names[key] in table.columns for key in keys if key):
        return table
    cells = [
        {names[key]: as_cell(value) for key, value in (found or {main: row[column]}).items()}
        for row, found in zip(table.rows, fields, strict=True)
    ]
    table = _with_fields(table, column, cells)
    if partial := sum(not all(turn.whole for turn in chat) for chat in chats):
        note = f"Not used: the images, files or tool calls in {counted(partial, 'row')}."
        table = replace(table, notes=(*table.notes, note))
    for key in keys if not any(chats) else ():
        if names[key] in table.columns and column_names.may_nest(key):
            table = _unpack(table, names[key], source, depth - 1)
    return table


def _fields(value: Any) -> dict[str, Any]:
    match value:  # a call that Langfuse traced
        case {"args": [*given], "kwargs": dict(named)} if len(value) == 2 and len(given) <= 1:
            value = {"input": given[0], **named} if given else named
    return {as_cell(key): field for key, field in value.items()} if isinstance(value, dict) else {}


def _holds_roles(name: str, keys: list[str], replies: bool) -> bool:
    """An object with no field that we know is itself the question, or the answer."""
    if replies:
        wraps = any(column_names.is_answer(key) or key == "messages" for key in keys if len(key) > 1)
        return wraps or (len(keys) == 1 and name == "outputs") or keys in (["text"], ["text", "answer_start"])
    if column_names.is_question(name):
        return len(keys) == 1 or any(column_names.may_nest(key) for key in keys if len(key) > 1)
    return any(map(column_names.may_nest, keys))


def _with_fields(table: Table, column: str, cells: list[dict[str, str]]) -> Table:
    added = list(dict.fromkeys(name for found in cells for name, text in found.items() if text)) or [column]
    columns = [name for old in table.columns for name in (added if old == column else [old])]
    rows = [
        {name: found.get(name, "") if name in added else row[name] for name in columns}
        for row, found in zip(table.rows, cells, strict=True)
    ]
    return replace(table, columns=columns, rows=rows)


def _without_archived(table: Table) -> Table:
    """Langfuse exports the items that were taken out of a data set too."""
    if "status" not in table.columns or not {"expectedOutput", "expected_output"} & set(table.columns):
        return table
    rows = [row for row in table.rows if row["status"] != "ARCHIVED"]
    if not (archived := len(table.rows) - len(rows)):
        return table
    return replace(table, rows=rows, notes=(*table.notes, f"Not used: {counted(archived, 'archived row')}."))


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
