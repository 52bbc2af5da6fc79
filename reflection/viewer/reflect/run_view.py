"""The Reflect page during and after a run."""

import time

import streamlit as st

from reflection.errors import NotFound
from reflection.render import diff_html, html
from reflection.render.diff import diff
from reflection.render.run import calls, outcome, overview, timeline
from reflection.runs.run import Run
from reflection.service.runs import background, follow_up, history, retry
from reflection.service.runs.history import Pulse
from reflection.viewer.recipe_form import form_state
from reflection.viewer.reflect import presenter, run_menu, strategies_view
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import decision, model_picker, score_chart

_POLL_SECONDS = 0.2
_ORPHANED = "The program that began this run is gone."
_UNFINISHED = "This run was exported before it finished. It goes on only if you resume it."


def show(given_id: str) -> None:
    try:
        run, pulse = history.watch(history.full_id(given_id))
    except NotFound as error:
        if run_menu.just_deleted(given_id):
            frame.notice("The run was stopped and deleted.")
        else:
            frame.notice(str(error), "error")
        st.button("New question", on_click=st.query_params.clear)
        return
    if "step" in st.query_params and run.stop_reason:
        presenter.present(run)
        return
    _top(run)
    if run.stop_reason is None:
        _live(run.id)
    else:
        with st.container():
            _body(run, pulse)
        _folded(run)


def _top(run: Run) -> None:
    with st.container(horizontal=True, vertical_alignment="top"):
        st.container().html(overview.question(run))
        with st.container(horizontal=True, width="content", gap="xsmall"):
            if run.stop_reason and run.drafts:
                st.button(
                    "Present",
                    icon=":material/slideshow:",
                    on_click=st.query_params.update,
                    kwargs={"step": "1"},
                )
            run_menu.show(run)
            st.button("New question", icon=":material/add:", on_click=_back_to_form, args=(run,))
    run_menu.relatives(run)


def _back_to_form(run: Run) -> None:
    if "form" not in st.session_state and not run.drafts:
        form_state.load(
            form_state.current().recipe, question=run.question
        )  # after a reload, what failed is not typed twice
    st.query_params.clear()


@st.fragment(run_every=_POLL_SECONDS)
def _live(run_id: str) -> None:
    with frame.errors_shown():
        run, pulse = history.watch(run_id)
        if run.stop_reason:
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
    if not (running or run.drafts or run.review):
        return
    steps = timeline.steps(run, pulse.live)
    main, chart = st.columns([5, 2], gap="medium")
    with main:
        if running:
            st.html(html.tag("div", steps.pop(), "rs-now"))
        else:
            st.html(outcome.card(run))
            decision.show(run)
    with chart:
        score_chart.show(run)
        if not running and run.drafts and follow_up.can_go_on(run):
            strategies_view.offer_another(run)
    if steps:
        st.header("So far" if running else "Timeline", anchor=False)
        st.html(html.tag("div", "".join(steps), "rs-timeline"))


def _recovery(run: Run, pulse: Pulse) -> None:
    orphaned = run.stop_reason is None and not pulse.owned
    if orphaned and pulse.origin in background.ORIGINS:
        frame.notice("This run was interrupted. It goes on in a moment.")
        return
    if orphaned:
        frame.notice(_UNFINISHED if pulse.origin == "import" else _ORPHANED, "warn")
    if (orphaned or (run.error and not run.review)) and follow_up.can_go_on(run):
        replaced = model_picker.replacement_note(run)
        with st.container(horizontal=True, vertical_alignment="center"):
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
        st.button(
            "Edit the checklist and ask again",
            icon=":material/checklist:",
            on_click=_edit_checklist,
            args=(run,),
        )
    if (
        len(run.drafts) > 1
        and (fold := st.expander("Compare any two drafts", key="compare", on_change="rerun")).open
    ):
        with fold:
            _compare(run)
    if (fold := st.expander("Every call: its exact prompt and reply", key="calls", on_change="rerun")).open:
        fold.html(calls.calls(run))
    if (fold := st.expander("The recipe of this run", key="recipe", on_change="rerun")).open:
        fold.code(run.recipe.to_yaml(), "yaml")


def _compare(run: Run) -> None:
    numbers = [draft.iteration for draft in run.drafts]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        old = st.selectbox("From", numbers, 0, format_func="Draft {}".format)
        new = st.selectbox("To", numbers, len(numbers) - 1, format_func="Draft {}".format)
        view = st.segmented_control("View", ["Inline", "Side by side"], default="Inline", required=True)
    pieces = diff(run.drafts[old - 1].text, run.drafts[new - 1].text)
    st.html(diff_html.inline(pieces) if view == "Inline" else diff_html.side_by_side(pieces))
