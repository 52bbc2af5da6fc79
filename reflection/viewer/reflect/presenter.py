"""Presenting a run, or a recording of one, step by step."""

import time

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from reflection.core.run import Run
from reflection.render import html, story
from reflection.render.run.slides import Slide, slides
from reflection.service.runs import examples
from reflection.text.phrases import excerpt
from reflection.viewer.recipe_form import form_state
from reflection.viewer.shell import frame
from reflection.viewer.widgets import score_chart

_SECONDS_A_STEP = 5


def recording(name: str) -> None:
    kept = examples.recording(name)
    model = story.model_name(kept.run.recipe.writer.model or "")
    picked = f"picked from {kept.tries} tries" if kept.tries > 1 else "the only try"
    about = html.small(f"A real run of {model}, unedited, {picked}. {kept.example.about}")
    st.html(html.row(html.bold(kept.example.title), html.chip("Recording", "warn"), about))
    with _show(kept.run):
        st.button("Run it yourself", icon=":material/autorenew:", on_click=_try, args=(kept.example,))
        st.button("Close", icon=":material/close:", on_click=st.query_params.clear)


def _try(example: examples.Example) -> None:
    form_state.load(example.recipe, question=example.question, example=example.title)
    st.query_params.clear()


def present(run: Run) -> None:
    frame.small(excerpt(run.question, 200))
    with _show(run):
        st.button(
            "Close", icon=":material/close:", on_click=st.query_params.from_dict, args=({"run": run.id},)
        )


def _show(run: Run) -> DeltaGenerator:
    """Draws the slide, and gives the row of controls to add to."""
    deck = slides(run)
    asked = st.query_params.get("step", "1")
    step = min(max(1, int(asked) if asked.isdecimal() and len(asked) < 5 else 1), len(deck))
    playing = st.session_state.get("playing") == run.id and step < len(deck)
    controls = st.container(horizontal=True, vertical_alignment="center")
    with controls:
        st.button("Back", shortcut="Left", disabled=step == 1, on_click=_go, args=(step - 1,))
        st.button(
            "Next",
            type="primary",
            shortcut="Right",
            disabled=step == len(deck),
            on_click=_go,
            args=(step + 1,),
        )
        if playing:
            st.button("Pause", icon=":material/pause:", on_click=_go, args=(step,))
        else:
            st.button("Play", icon=":material/play_arrow:", on_click=_go, args=(step % len(deck) + 1, run.id))
        dots = "".join(html.tag("i", "", "rs-on" if number < step else "") for number in range(len(deck)))
        st.html(html.row(html.tag("span", dots, "rs-dots"), html.small(f"Step {step} of {len(deck)}")))
    _slide(deck[step - 1], len(run.drafts))
    if playing:
        _advance(step + 1, run.id)
    return controls


def _slide(slide: Slide, drafts: int) -> None:
    st.html(html.tag("p", html.escape(slide.caption), "rs-headline rs-caption"))
    body, chart = st.columns([7, 4], gap="medium")
    body.html(slide.body)
    with chart:
        score_chart.show(slide.so_far, drafts)


def _go(step: int, playing: str | None = None) -> None:
    st.query_params["step"] = str(step)
    st.session_state.update(playing=playing, shown_at=time.monotonic())


@st.fragment(run_every=0.5)
def _advance(step: int, run_id: str) -> None:
    if time.monotonic() - st.session_state["shown_at"] >= _SECONDS_A_STEP:
        _go(step, run_id)
        st.rerun()
