"""Uploading a table: the file, a preview, and which column is which."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from reflection import tables
from reflection.errors import BadInput
from reflection.render import html
from reflection.tables import Columns, Table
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
}


def upload(
    label: str, key: str, roles: Sequence[str] = ("question", "expected")
) -> tuple[Table, Columns, str] | None:
    """The table, its columns and the file's name; None until there is a file and nothing is ambiguous."""
    megabytes = tables.MAX_BYTES // 10**6
    file = st.file_uploader(
        label,
        type=list(tables.SUFFIXES),
        key=key,
        max_upload_size=megabytes,
        help=f"A table, or text with one question a line. Up to {tables.MAX_ROWS:,} rows and {megabytes} MB.",
    )
    kept = f"{key}-table"
    if file is None:
        st.session_state.pop(kept, None)
        return None
    if st.session_state.get(kept, (None,))[0] != file.file_id:
        try:
            st.session_state[kept] = (file.file_id, tables.read_table(file.getvalue(), file.name))
        except BadInput as error:
            frame.notice(str(error), "error")
            return None
    table: Table = st.session_state[kept][1]
    preview(table)
    columns = _choose_columns(table, f"{key}-{file.file_id}", roles)
    return (table, columns, file.name) if columns else None


def preview(table: Table) -> None:
    columns = table.columns[:_PREVIEW_COLUMNS]
    rows = [
        [html.plain(shorten(row[column], _PREVIEW_CHARS)) for column in columns]
        for row in table.rows[:_PREVIEW_ROWS]
    ]
    size = f"{counted(len(table.rows), 'row')}, {counted(len(table.columns), 'column')}."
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
                key=f"{key}-{role}",
            )
    if missing := [_ROLES[role].lower() for role in roles if chosen[role] is None]:
        frame.notice(f"The header leaves it open, so choose the {' and the '.join(missing)}.", "warn")
        return None
    return replace(guess, **{role: column or None for role, column in chosen.items()})
