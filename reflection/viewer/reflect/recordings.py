"""Recorded runs: the one on the first screen, and each in full."""

import streamlit as st

from reflection.errors import NotFound
from reflection.render import html
from reflection.render.run import outcome, overview, strategies
from reflection.service.runs import examples
from reflection.viewer.recipe_form import form_state
from reflection.viewer.reflect import presenter
from reflection.viewer.shell import frame

_CHIP = html.chip("Recording", "info")


def first_result() -> None:
    first, *others = examples.recorded()
    kept = examples.recording(first.name)
    with st.container(key="first-result", border=True, gap="xsmall"):
        st.html(outcome.teaser(kept.runs[0]))
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            opening = {"recording": first.name}
            st.button(
                "Watch it happen",
                icon=":material/play_arrow:",
                on_click=st.query_params.update,
                kwargs=opening,
            )
            with st.popover("More recordings", type="tertiary"):
                _links(others)
            st.container().html(html.small(kept.label, "p"))


def show(name: str) -> None:
    try:
        kept = examples.recording(name)
    except NotFound as error:
        frame.notice(f"{error} These are the ones to watch:", "warn")
        _links(examples.recorded())
        st.button("New question", on_click=st.query_params.clear)
        return
    footnote = _CHIP + " " + html.small(kept.label)
    if kept.example.compare:
        st.html(overview.question(kept.runs[0]) + html.small(kept.example.about, "p"))
        columns = html.tag(
            "div", "".join(column.body for column in strategies.columns(kept.runs)), "rs-rivals"
        )
        st.html(strategies.headline(kept.runs) + columns + strategies.caveat(kept.runs))
        st.html(footnote)
        controls = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    else:
        controls = presenter.stage(kept.runs[0], footnote, kept.example.about)
    with controls:
        st.button("Run it yourself", icon=":material/autorenew:", on_click=_try, args=(kept.example,))
        frame.export_button(kept.to_html, f"recording-{name}")
        st.button("Close", icon=":material/close:", on_click=st.query_params.clear)


def _links(offered: list[examples.Example]) -> None:
    for example in offered:
        st.page_link(frame.REFLECT_PAGE, label=example.title, query_params={"recording": example.name})


def _try(example: examples.Example) -> None:
    form_state.load_example(example)
    st.query_params.clear()
