"""Recorded runs: the one on the first screen, and each in full."""

import streamlit as st

from reflection.errors import NotFound
from reflection.render import html
from reflection.render.document import views
from reflection.render.run import margin, strategies
from reflection.runs.run import Run
from reflection.service.runs import examples
from reflection.viewer.recipe_form import form_state
from reflection.viewer.shell import frame
from reflection.viewer.widgets import run_viewer


def first_result(*, in_full: bool) -> None:
    first, *others = examples.recorded()
    kept = examples.recording(first.name)
    with st.container(key="first-result" if in_full else None, border=in_full, gap="xsmall"):
        if in_full:
            st.html(_teaser(kept.runs[0]))
        with frame.row(gap="xsmall"):
            st.button(
                "Watch it happen",
                icon=":material/play_arrow:",
                type="secondary" if in_full else "tertiary",
                on_click=st.query_params.update,
                kwargs={"recording": first.name},
            )
            with st.popover("More recordings", type="tertiary"):
                _links(others)
            st.container().html(html.small(kept.label if in_full else first.title, "p"))


def _teaser(run: Run) -> str:
    first = run.drafts[0]
    asked = html.row(html.label("Question"), html.bold(run.question))
    heads = html.pair(html.label("Without reflection"), html.label("With reflection"))
    sides = views.compared(first.text, run.answer or "", margin.quotes(first)).sides
    found = html.row(*margin.cards(run, first).values())
    return html.tag("div", asked + heads + sides + found, "rs-teaser")


def show(name: str) -> None:
    try:
        kept = examples.recording(name)
    except NotFound as error:
        frame.notice(f"{error} These are the ones to watch:", "warn")
        _links(examples.recorded())
        st.button("New question", on_click=st.query_params.clear)
        return
    with run_viewer.header(kept.runs[0]):
        st.button("Run it yourself", icon=":material/autorenew:", on_click=_try, args=(kept.example,))
        frame.export_button(kept.to_html, f"recording-{name}")
        st.button("Close", icon=":material/close:", on_click=st.query_params.clear)
    st.html(html.row(html.chip("Recording", "info"), html.small(f"{kept.label} {kept.example.about}")))
    if kept.example.compare:
        run_viewer.rendered(strategies.side_by_side(kept.runs), "recording")
    else:
        run_viewer.show(kept.runs[0], "recording", opening="replay")


def _links(offered: list[examples.Example]) -> None:
    for example in offered:
        st.page_link(frame.REFLECT_PAGE, label=example.title, query_params={"recording": example.name})


def _try(example: examples.Example) -> None:
    form_state.load_example(example)
    st.query_params.clear()
