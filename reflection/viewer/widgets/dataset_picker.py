"""Uploading a table: the file, a preview, and which column is which."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import streamlit as st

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


def upload(
    label: str, key: str, roles: Sequence[str], describe: Callable[[Table, Columns], ColumnUse]
) -> tuple[Table, Columns, str] | None:
    """The table, its columns and the file's name; None until there is a file and nothing is ambiguous.

    Streamlit forgets an upload while its box is not drawn, so the table is kept until another comes.
    """
    kept = f"{key}-kept"
    if (given := _upload(label, key, roles, describe)) or st.session_state.get(key):
        st.session_state[kept] = given
    elif given := st.session_state.get(kept):
        frame.small(f"Using {given[2]}, which you uploaded earlier.")
        _show_usage(key)
    return given


def forget(key: str) -> None:
    st.session_state.pop(f"{key}-kept", None)


def _upload(
    label: str, key: str, roles: Sequence[str], describe: Callable[[Table, Columns], ColumnUse]
) -> tuple[Table, Columns, str] | None:
    megabytes = tables.MAX_BYTES // 10**6
    file = st.file_uploader(
        label,
        type=list(tables.SUFFIXES),
        key=key,
        on_change=forget,
        args=(key,),
        max_upload_size=megabytes,
        help=f"A table, or text with one question a line. Up to {tables.MAX_ROWS:,} rows and {megabytes} MB.",
    )
    kept = f"{key}-table"
    if file is None:
        st.session_state.pop(kept, None)
        return None
    own = f"{key}-{file.file_id}"
    encoding, sheet = (st.session_state.get(f"{own}-{option}") for option in ("encoding", "sheet"))
    if st.session_state.get(kept, (None,))[0] != (own, encoding, sheet):
        found: Table | str
        try:
            found = tables.read_table(file.getvalue(), file.name, encoding=encoding, sheet=sheet)
            st.session_state[f"{own}-sheets"] = found.sheets
        except BadInput as error:
            found = str(error)
        st.session_state[kept] = ((own, encoding, sheet), found)
    table: Table | str = st.session_state[kept][1]
    _reading_options(own, table, is_text=not tables.is_workbook(file.getvalue()))
    if isinstance(table, str):
        frame.notice(table, "error")
        return None
    preview(table)
    if not (columns := _choose_columns(table, f"{own}-{encoding}-{table.sheet}", roles)):
        return None
    if st.session_state.get(f"{key}-usage", (None,))[0] != (about := (own, encoding, sheet, columns)):
        st.session_state[f"{key}-usage"] = (about, describe(table, columns))
    _show_usage(key)
    return table, columns, file.name


def _show_usage(key: str) -> None:
    """What becomes of the file that was last chosen under this key."""
    if kept := st.session_state.get(f"{key}-usage"):
        frame.small(kept[1].roles)
        if kept[1].remarks:
            frame.notice(" ".join(kept[1].remarks), "warn")


def _reading_options(key: str, table: Table | str, *, is_text: bool) -> None:
    """They stay when the file can't be read, as another choice may cure that."""
    sheets = st.session_state.get(f"{key}-sheets", ())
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
                key=f"{key}-{role}",
            )
    if missing := [_ROLES[role].lower() for role in roles if chosen[role] is None]:
        frame.notice(f"The header leaves it open, so choose the {' and the '.join(missing)}.", "warn")
        return None
    return replace(guess, **{role: column or None for role, column in chosen.items()})
