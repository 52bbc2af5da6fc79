"""Objects and chats inside cells become columns of their own, such as `inputs.question` and `messages.user`."""

from dataclasses import replace
from typing import Any

from reflection.tables import column_names, conversations
from reflection.tables.records import as_cell, structure
from reflection.tables.table import Source, Table
from reflection.text.phrases import counted

_DEPTH = 4


def unpacked(table: Table, source: Source) -> Table:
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
    answers = any(map(column_names.is_answer, path))
    values = [structure(row[column]) for row in table.rows]
    chats = [conversations.turns([value] if isinstance(value, dict) else value) for value in values]
    if answers and any(chats):
        said = [
            conversations.last_answer(c) if c else r[column] for r, c in zip(table.rows, chats, strict=True)
        ]
        return _with_fields(table, column, [{column: as_cell(text)} for text in said])
    fields = [
        conversations.split(chat) if chat else _fields(v) for chat, v in zip(chats, values, strict=True)
    ]
    keys = list(dict.fromkeys(key for found in fields for key in found))
    if not (any(chats) or _holds_roles(path[-1], keys, answers)):
        return table
    source.check_size(0, len(table.columns) + len(keys) - 1)
    # Where some rows have plain text, it belongs with the main field of the others.
    fits = column_names.is_answer if answers else lambda key: key == "user" or column_names.is_question(key)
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


def _holds_roles(name: str, keys: list[str], answers: bool) -> bool:
    """An object with no field that we know is itself the question, or the answer."""
    if answers:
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
