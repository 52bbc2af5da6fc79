"""What surrounds every page, and the small parts that all pages use."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from reflection.errors import ReflectionError
from reflection.render import html
from reflection.viewer.shell import identity, sign_in

REFLECT_PAGE, RUNS_PAGE = "pages/reflect.py", "pages/runs.py"
_NEWS, _LAST_DRAW = "news", "last-draw-began"
_HERE = Path(__file__).parent


def require_app() -> None:
    """A page file that is served on its own would have no sign-in in front of it."""
    if isinstance(st.context.headers.get("host"), str) and not st.session_state.get("framed"):
        st.error("This file is one page of the app; start it with `streamlit run app.py`.")
        st.stop()


def show(sections: Mapping[str, Sequence[st.Page]]) -> None:
    st.session_state["framed"] = True
    logo = str(_HERE / "logo.svg")
    st.set_page_config(page_title="Reflection Studio", page_icon=logo, layout="wide")
    st.logo(logo, size="large")
    st.html(f"<style>{html.stylesheet()}{(_HERE / 'page.css').read_text(encoding='utf-8')}</style>")
    if not (user := identity.user()):
        sign_in.show_in_place_of([page for pages in sections.values() for page in pages])
        return
    page = st.navigation(sections, position="top")
    identity.run_script((_HERE / "navigation.js").read_text(encoding="utf-8"))
    if identity.policy().sign_in:
        sign_in.badge(user)
    began = time.perf_counter()
    with errors_shown():
        page.run()
    st.session_state[_LAST_DRAW] = began
    news = "".join(st.session_state.pop(_NEWS, ()))
    st.html(f'<div class="rs-news" id="news-{uuid4().hex}">{news}</div>')  # with a new id, it shows anew


def while_drawn(on_change: Callable[..., object]) -> Callable[..., None]:
    """A callback that does nothing once its widget has left the page.

    A browser that has not yet heard so still sends the widget's value, which Streamlit takes for a change.
    """
    drawn = time.perf_counter()

    def call(*arguments: object) -> None:
        if drawn >= st.session_state.get(_LAST_DRAW, 0):
            on_change(*arguments)

    return call


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except ReflectionError as error:
        notice(str(error), "error")


def notice(text: str, tone: html.Tone = "info") -> None:
    """Streamlit's own alerts read Markdown, so text from elsewhere goes through here."""
    st.html(html.notice(text, tone))


def tell(text: str, tone: html.Tone = "info") -> None:
    """A notice at the top of the window, which outlasts a rerun and can come from a callback."""
    st.session_state.setdefault(_NEWS, []).append(html.notice(text, tone))


def row(**options: Any) -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", **options)


def small(text: str) -> None:
    st.html(html.tag("p", html.escape(text), "rs-small"))


def heading(title: str, lead: str) -> None:
    st.title(title, anchor=False)
    st.html(html.tag("p", html.escape(lead), "rs-lead"))


def export_button(page: Callable[[], str], name: str) -> None:
    hint = "One HTML file, which works offline."
    icon = ":material/download:"
    st.download_button("Export", page, f"{name}.html", "text/html", icon=icon, help=hint, on_click="ignore")


def link_to_run(run_id: str, label: str, icon: str | None = None, **options: Any) -> None:
    st.page_link(REFLECT_PAGE, label=label, icon=icon, query_params={"run": run_id}, **options)
