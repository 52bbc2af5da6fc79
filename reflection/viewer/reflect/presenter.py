"""Presenting a run in slides that fill the window."""

import time

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from reflection.render import html
from reflection.render.run.slides import slides
from reflection.runs.run import Run

_SECONDS_A_STEP = 5


def present(run: Run) -> None:
    stage(run).button(
        "Close", icon=":material/close:", on_click=st.query_params.from_dict, args=({"run": run.id},)
    )


def stage(run: Run, footnote: str = "", about: str = "") -> DeltaGenerator:
    """Draws the slide, and gives the row of controls to add to. `footnote` is HTML."""
    deck = slides(run, about)
    asked = st.query_params.get("step", "1")
    step = min(max(1, int(asked) if asked.isdecimal() and len(asked) < 5 else 1), len(deck))
    playing = st.session_state.get("playing") == run.id and step < len(deck)
    st.html(html.tag("div", deck[step - 1], "rs-stage"))
    foot = st.container(key="controls", gap="xsmall")
    controls = foot.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    if footnote:
        foot.html(footnote)
    with controls:
        st.button("Back", shortcut="Left", disabled=step == 1, on_click=_go, args=(step - 1,))
        last = step == len(deck)
        st.button("Next", type="primary", shortcut="Right", disabled=last, on_click=_go, args=(step + 1,))
        if playing:
            st.button("Pause", icon=":material/pause:", on_click=_go, args=(step,))
        else:
            st.button("Play", icon=":material/play_arrow:", on_click=_go, args=(step % len(deck) + 1, run.id))
        st.html(html.small(f"Step {step} of {len(deck)}"), width="content")
        st.space("stretch")
    if playing:
        _advance(step + 1, run.id)
    return controls


def _go(step: int, playing: str | None = None) -> None:
    st.query_params["step"] = str(step)
    st.session_state.update(playing=playing, shown_at=time.monotonic())


@st.fragment(run_every=0.5)
def _advance(step: int, run_id: str) -> None:
    if time.monotonic() - st.session_state["shown_at"] >= _SECONDS_A_STEP:
        _go(step, run_id)
        st.rerun()
