"""The Reflect page during and after a run."""

import time

import streamlit as st

from reflection.render.run import calls, overview
from reflection.runs.run import Run
from reflection.service.runs import background, follow_up, history, retry
from reflection.service.runs.history import Pulse
from reflection.viewer.recipe_form import form_state
from reflection.viewer.reflect import run_menu
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import decision, model_picker, run_viewer

_POLL_SECONDS = 0.2
_ORPHANED = "The program that began this run is gone."
_UNFINISHED = "This run was exported before it finished. It goes on only if you resume it."


def show(given_id: str) -> None:
    run, pulse = history.watch(history.full_id(given_id))
    with run_viewer.header(run):
        if run.drafts and not run.started.rival:
            address = {"run": run.id}
            st.page_link(
                "pages/prompts.py", label="Tune this prompt", icon=":material/tune:", query_params=address
            )
        run_menu.show(run)
        st.button("New question", icon=":material/add:", on_click=form_state.new_question, args=(run,))
    run_menu.relatives(run)
    if run.state == "running":
        _live(run.id)
    else:
        with st.container():
            _body(run, pulse)
        _folded(run)


@st.fragment(run_every=_POLL_SECONDS)
def _live(run_id: str) -> None:
    with frame.errors_shown():
        run, pulse = history.watch(run_id)
        if run.state != "running":
            st.rerun()
        _body(run, pulse)


def _body(run: Run, pulse: Pulse) -> None:
    running = run.stop_reason is None
    with st.container(horizontal=True, vertical_alignment="top", key="headline"):
        st.html(overview.headline(run))
        if running:
            st.button(
                "Stop",
                icon=":material/stop:",
                disabled=pulse.stopping,
                on_click=background.stop,
                args=(run.id,),
            )
    seconds = run.seconds + time.time() - run.events[-1].at if running and pulse.owned else None
    st.html(overview.figures(run, seconds) + overview.notices(run))
    with st.container():
        _recovery(run, pulse)
    if running or run.drafts or run.review:
        decision.show(run, live=pulse.live)


def _recovery(run: Run, pulse: Pulse) -> None:
    orphaned = run.state == "running" and not pulse.owned
    if orphaned and pulse.origin in background.ORIGINS:
        frame.notice("This run was interrupted. It goes on in a moment.")
        return
    if orphaned:
        frame.notice(_UNFINISHED if pulse.origin == "import" else _ORPHANED, "warn")
    if (orphaned or run.failed) and follow_up.can_go_on(run):
        replaced = model_picker.replacement_note(run)
        with frame.row():
            if st.button("Resume" if orphaned else "Try again", icon=":material/refresh:"):
                st.query_params["run"] = retry.try_again(run, identity.reviewer(), identity.rights())
                st.rerun()
            if replaced and st.button("Retry the model that failed"):
                background.try_again(run)
                st.rerun()
            st.page_link("pages/models.py", label="Check the model, or use another", icon=":material/memory:")


def _edit_checklist(run: Run) -> None:
    critics = [
        c.model_copy(update={"items": run.checklist}) if c.name == "checklist" else c
        for c in run.recipe.critics
    ]
    form_state.load(run.recipe.replace(critics=critics), question=run.question)
    st.query_params.clear()


def _folded(run: Run) -> None:
    if run.checklist and follow_up.can_go_on(run):
        label = "Edit the checklist and ask again"
        st.button(label, icon=":material/checklist:", on_click=_edit_checklist, args=(run,))
    if (fold := st.expander("Every call: its exact prompt and reply", key="calls", on_change="rerun")).open:
        fold.html(calls.calls(run))
    if (fold := st.expander("The recipe of this run", key="recipe", on_change="rerun")).open:
        fold.code(run.recipe.to_yaml(), "yaml")
