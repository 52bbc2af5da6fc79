"""Uploading a table: the file, a preview, and which column is which."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from reflection import tables
from reflection.errors import BadInput
from reflection.render import html
from reflection.tables import Columns, Table
from reflection.tables.usage import ColumnUse
from reflection.text.encoding import ENCODINGS
from reflection.text.phrases import counted, shorten
from reflection.viewer.shell import frame

_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_CHARS = 5, 8, 160
_ROLES = {
    "question": "Question column",
    "expected": "Expected answer column",
    "context": "Context column",
    "checks": "Checks column",
    "draft": "Answer column",
    "label": "Label column",
    "reason": "Reason column",
}
Describe = Callable[[Table, Columns], ColumnUse]
# An argument that begins with an underscore is no part of what this goes by.
_until_another = st.cache_resource(scope="session", max_entries=1, show_spinner=False)


def upload(
    label: str, key: str, roles: Sequence[str], describe: Describe
) -> tuple[Table, Columns, str] | None:
    """The table, its columns and the file's name; None until there is a file and nothing is ambiguous.

    Streamlit forgets an upload while its box is not drawn, so the table is kept until another comes.
    """
    megabytes = tables.MAX_BYTES // 10**6
    file = st.file_uploader(
        label,
        type=list(tables.SUFFIXES),
        key=key,
        on_change=frame.while_drawn(forget),
        args=(key,),
        max_upload_size=megabytes,
        help=f"A table, or text with one question a line. Up to {tables.MAX_ROWS:,} rows and {megabytes} MB.",
    )
    kept = f"{key}-kept"
    if file:
        forget(key)
        if (table := _read(file)) and (columns := _choose_columns(table, file.file_id, roles)):
            use = _described((file.file_id, table.encoding, table.sheet), columns, table, describe)
            st.session_state[kept] = table, columns, file.name, use
    if kept not in st.session_state:
        return None
    table, columns, name, use = st.session_state[kept]
    frame.small(use.roles if file else f"Using {name}, which you uploaded earlier. {use.roles}")
    if use.remarks:
        frame.notice(" ".join(use.remarks), "warn")
    return table, columns, name


def forget(key: str) -> None:
    st.session_state.pop(f"{key}-kept", None)


def _read(file: UploadedFile) -> Table | None:
    encoding, sheet = (st.session_state.get(f"{file.file_id}-{option}") for option in ("encoding", "sheet"))
    table = _parsed(file.file_id, encoding, sheet, file)
    _reading_options(file.file_id, table, is_text=not tables.is_workbook(file.getvalue()))
    if isinstance(table, str):
        frame.notice(table, "error")
        return None
    preview(table)
    return table


@_until_another
def _parsed(file_id: str, encoding: str | None, sheet: str | None, _file: UploadedFile) -> Table | str:
    try:
        return tables.read_table(_file.getvalue(), _file.name, encoding=encoding, sheet=sheet)
    except BadInput as error:
        return str(error)


@_until_another
def _described(reading: object, columns: Columns, _table: Table, _describe: Describe) -> ColumnUse:
    return _describe(_table, columns)


def _reading_options(key: str, table: Table | str, *, is_text: bool) -> None:
    """They stay when the file can't be read, as another choice may cure that."""
    sheets = st.session_state.get(f"{key}-sheets", ()) if isinstance(table, str) else table.sheets
    st.session_state[f"{key}-sheets"] = sheets
    if is_text:
        st.selectbox(
            "Encoding",
            ENCODINGS,
            None,
            key=f"{key}-encoding",
            placeholder="detected" if isinstance(table, str) else f"{table.encoding} (detected)",
            accept_new_options=True,
            help="If letters look wrong below, pick or type another.",
            width=280,
        )
    elif len(sheets) > 1:
        if not isinstance(table, str):
            st.session_state.setdefault(f"{key}-sheet", table.sheet)
        st.selectbox("Sheet", sheets, key=f"{key}-sheet", width=280)


def preview(table: Table) -> None:
    columns = table.columns[:_PREVIEW_COLUMNS]
    rows = [
        [html.plain(shorten(row[column], _PREVIEW_CHARS)) for column in columns]
        for row in table.rows[:_PREVIEW_ROWS]
    ]
    read_as = f", read as {table.encoding}" if table.encoding else ""
    size = f"{counted(len(table.rows), 'row')}, {counted(len(table.columns), 'column')}{read_as}."
    shown = f" The first {_PREVIEW_ROWS} rows:" if len(table.rows) > _PREVIEW_ROWS else ""
    st.html(html.small(size + shown, "p") + html.tag("div", html.table(columns, rows), "rs-wide"))


def _choose_columns(table: Table, key: str, roles: Sequence[str]) -> Columns | None:
    guess = tables.guess_columns(table)
    unsure = [
        role
        for role in roles
        if getattr(guess, role) is None and (role == "question" or tables.candidates(table, role))
    ]
    chosen: dict[str, str | None] = {}
    with st.expander("Columns", expanded=bool(unsure)), st.container(horizontal=True):
        for role in roles:
            guessed = getattr(guess, role)
            options = table.columns if role == "question" else ["", *table.columns]
            chosen[role] = st.selectbox(
                _ROLES[role],
                options,
                index=None if role in unsure else options.index(guessed or ""),
                format_func=lambda column: column or "(none)",
                key=f"{key}-{table.encoding}-{table.sheet}-{role}",
            )
    if missing := [_ROLES[role].lower() for role in roles if chosen[role] is None]:
        frame.notice(f"The header leaves it open, so choose the {' and the '.join(missing)}.", "warn")
        return None
    return replace(guess, **{role: column or None for role, column in chosen.items()})
