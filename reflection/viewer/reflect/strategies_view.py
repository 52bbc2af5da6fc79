"""Strategies side by side, live, and trying another on a finished run."""

from collections.abc import Sequence

import streamlit as st

from reflection.errors import ReflectionError
from reflection.render import story
from reflection.render.report import html_report
from reflection.render.run import strategies
from reflection.runs.run import Run
from reflection.service.runs import background, follow_up, rivals
from reflection.service.runs.history import Pulse
from reflection.viewer.recipe_form import editor, form_state
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import run_viewer

_POLL_SECONDS = 0.3


def show(given_id: str) -> None:
    members = rivals.watch(given_id)
    runs = [run for run, _ in members]
    lead, done = runs[0], all(run.stop_reason for run in runs)
    with run_viewer.header(lead):
        if done:
            has_room = len(runs) < rivals.MOST and lead.drafts and follow_up.can_go_on(lead)
            if has_room and st.button("Try another strategy", icon=":material/view_column:"):
                ask_for_another(lead)
            frame.export_button(lambda: html_report.comparison(runs), f"comparison-{lead.id}")
        st.button("New question", icon=":material/add:", on_click=form_state.new_question, args=(lead,))
    if done:
        _body(members, done=True)
    else:
        _live(lead.id)


@st.fragment(run_every=_POLL_SECONDS)
def _live(lead_id: str) -> None:
    with frame.errors_shown():
        members = rivals.watch(lead_id)
        if all(run.stop_reason for run, _ in members):
            st.rerun()
        _body(members, done=False)


def _body(members: Sequence[tuple[Run, Pulse]], *, done: bool) -> None:
    runs = [run for run, _ in members]
    with st.container(horizontal=True, vertical_alignment="top"):
        st.html(strategies.headline(runs))
        if not done and st.button("Stop", icon=":material/stop:"):
            for run in reversed(runs):
                background.stop(run.id)
        if done and any(run.failed for run in runs) and st.button("Try again", icon=":material/refresh:"):
            st.query_params["comparison"] = rivals.try_again(runs, identity.rights())
            st.rerun()
    columns = strategies.columns(runs, [pulse.live for _, pulse in members])
    with st.container(key="strategies"):
        for place, (space, column) in enumerate(zip(st.columns(len(columns)), columns, strict=True)):
            with space:
                run_viewer.rendered(column.card, f"column-{place}")
                if done:
                    _actions(runs[0], column, runs[place - 1] if place else None, place)
    st.html(strategies.caveat(runs))


def _actions(lead: Run, column: strategies.Column, run: Run | None, place: int) -> None:
    with frame.row(gap="xsmall"):
        if column.text and not (column.picked or lead.withdrawn):
            st.button("Use this answer", key=f"pick-{place}", on_click=_pick, args=(lead, column))
        if run:
            frame.link_to_run(run.id, "Details")


def _pick(lead: Run, column: strategies.Column) -> None:
    try:
        rivals.pick(lead, column.text or "", column.pick_note, identity.reviewer())
    except ReflectionError as error:
        frame.tell(str(error), "error")


def ask_for_another(run: Run) -> None:
    st.session_state["another"] = form_state.Form(run.recipe)
    _another(run)


@st.dialog("Try another strategy", width="large")
def _another(run: Run) -> None:
    frame.small(f"It starts from the same first draft, and is shown beside “{story.strategy(run.recipe)}”.")
    choice, cap, critics, action = (st.container() for _ in range(4))
    more = st.expander("More settings")
    with action, frame.errors_shown():
        places = editor.Places(choice, cap, critics, more)
        recipe = editor.show(st.session_state["another"], places)
        if st.button("Compare", type="primary"):
            editor.require_documents(recipe)
            st.query_params.from_dict({"comparison": rivals.add(run, recipe, identity.rights())})
            st.rerun()
