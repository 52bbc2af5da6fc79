"""What each tool does, and the settings of the two that reach outside."""

import streamlit as st

from reflection.evidence.tools.registry import TOOLS
from reflection.evidence.tools.settings import DATABASE, DDGS, WEB, without_password
from reflection.evidence.tools.sql import queries
from reflection.render import html
from reflection.viewer.shell import frame, identity

_ENGINES = ("Public search engines", "My SearXNG server")
_ADMINS_ONLY = "Only an admin can change this."


def show() -> None:
    frame.small("A model can call these tools to check a claim. You choose which ones for each run.")
    with_settings = {"web": _web, "sql": _database}
    plain = [name for name in TOOLS if name not in with_settings]
    for name, column in zip(plain, st.columns(len(plain), border=True), strict=True):
        with column:
            _title(name)
    for draw in with_settings.values():
        with st.container(border=True), frame.errors_shown():
            draw()


def _title(name: str, chip: str = "") -> None:
    st.html(html.row(html.bold(TOOLS[name].title), chip) + html.small(TOOLS[name].about, "p"))


def _web() -> None:
    engine = WEB.get()
    _title("web", html.chip("✓ on", "good") if engine else html.chip("off"))
    frame.notice(
        "Web search sends text out. The model writes each query, and may put parts of your question, "
        "drafts, documents or data in it.",
        "warn",
    )
    if engine:
        where = "public search engines, through ddgs" if engine.lower() == DDGS else "your SearXNG server"
        frame.small(f"Queries go to {where}.")
    if not identity.is_admin():
        frame.small(_ADMINS_ONLY)
    elif WEB.in_environment():
        frame.small(f"{WEB.variable} is set, so change it there.")
    elif engine:
        if st.button("Switch web search off"):
            WEB.clear()
            st.rerun()
    else:
        own = st.radio("Search with", _ENGINES, horizontal=True) == _ENGINES[1]
        address = st.text_input("SearXNG address", placeholder="http://localhost:8080") if own else DDGS
        if st.button("Switch web search on"):
            WEB.set(address)
            st.rerun()


def _database() -> None:
    url = DATABASE.get()
    _title("sql", html.chip("✓ database set", "good") if url else html.chip("no database"))
    if not identity.is_admin():
        frame.small(_ADMINS_ONLY)
        return
    fixed = DATABASE.in_environment()
    if url:
        with frame.errors_shown():
            frame.small(without_password(url))
    if fixed:
        frame.small(f"{DATABASE.variable} is set, so change it there.")
    else:
        _url_form()
    if not url:
        return
    with st.container(horizontal=True):
        test = st.button("Test the database", icon=":material/network_check:")
        if not fixed and st.button("Forget the database"):
            DATABASE.clear()
            st.rerun()
    if test:
        with st.spinner("Reading its tables"):
            description = queries.on_database(url).description
        frame.notice("The database answers. This is what a model is told about it:", "good")
        st.html(html.plain(description))


def _url_form() -> None:
    with st.form("sql-url", border=False, clear_on_submit=True):
        url = st.text_input(
            "Database URL",
            type="password",
            placeholder="postgresql://reader:password@host/name or sqlite:///sales.db",
            autocomplete="off",
            help="For PostgreSQL, make a role for this tool alone that may only SELECT.",
        )
        if st.form_submit_button("Save the database"):
            with frame.errors_shown():
                DATABASE.set(url)
                st.rerun()
