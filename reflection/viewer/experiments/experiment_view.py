"""The experiments so far, and one of them: its progress, and the way to its results, rows and labels."""

from functools import lru_cache

import streamlit as st

from reflection.errors import ReflectionError
from reflection.lab import deleting
from reflection.lab.experiments import export, findings, runner, stored
from reflection.lab.experiments.plan import with_cap
from reflection.lab.experiments.results import results
from reflection.lab.experiments.stored import Experiment
from reflection.render import html
from reflection.viewer.experiments import labels_view, results_view
from reflection.viewer.experiments.setup_view import PAGE, cap_boxes
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets.paging import page_of
from reflection.viewer.widgets.run_list import local_time

_PAGE_SIZE = 10
_TONES: dict[str, html.Tone] = {"running": "info", "done": "good", "capped": "warn", "error": "bad"}
_VIEWS = {"Results": results_view.show, "Rows": results_view.show_rows, "Label blind": labels_view.show}


def show(given: str) -> None:
    st.page_link(PAGE, label="All experiments", icon=":material/arrow_back:")
    experiment = stored.get(given)
    st.html(html.tag("h2", html.escape(experiment.name), "rs-title"))
    if experiment.state == "running":
        _progress(experiment.id, experiment.steps_done)
    else:
        st.html(_status(experiment))
    with st.container(horizontal=True, vertical_alignment="center"):
        view = st.segmented_control(
            "View",
            list(_VIEWS),
            default="Results",
            required=True,
            label_visibility="collapsed",
            key=f"view-{experiment.id}",
        )
        st.space("stretch")
        with frame.errors_shown():
            _actions(experiment)
    _VIEWS[view](experiment)


@st.fragment(run_every=1)
def _progress(experiment_id: str, rows_shown: int) -> None:
    with frame.errors_shown():
        experiment = stored.get(experiment_id)
        # Results take longer to work out as rows are added, so they are redrawn ever less often.
        shows_results = st.session_state.get(f"view-{experiment_id}") == "Results"
        if experiment.state != "running" or (shows_results and experiment.steps_done > 1.25 * rows_shown):
            st.rerun()
        st.html(_status(experiment))
        st.progress(experiment.steps_done / experiment.step_count)
        if experiment.stop_requested:
            frame.small("Cancelling…")
        elif experiment.unattended:
            frame.notice("The command that ran this experiment has ended; resume it to go on.", "warn")


def _actions(experiment: Experiment) -> None:
    running = experiment.state == "running"
    if running and st.button("Cancel", icon=":material/stop:"):
        runner.EXPERIMENT.cancel(experiment.id)
        st.rerun()
    if experiment.unattended or experiment.state in ("cancelled", "capped", "error"):
        _resume(experiment, "Resume")
    elif not running and experiment.failed_rows():
        _resume(experiment, "Try failed rows again")
    st.download_button(
        "Export CSV",
        lambda: export.to_csv(results(stored.get(experiment.id))),
        f"experiment-{experiment.id}.csv",
        "text/csv",
        icon=":material/download:",
        on_click="ignore",
        disabled=not (experiment.steps_done or running),
    )
    if not running and identity.is_admin():
        with st.popover("Delete", type="tertiary"):
            frame.small("Its runs and its labels are deleted too.")
            if st.button("Delete experiment", type="primary"):
                deleting.delete_experiment(experiment.id)
                st.query_params.clear()
                st.rerun()


def _resume(experiment: Experiment, title: str) -> None:
    plan = experiment.plan()
    with st.popover(title, icon=":material/play_arrow:"), st.form(f"resume-{experiment.id}", border=False):
        cost, tokens = cap_boxes(plan.cap, experiment.id)
        frame.small("Finished rows are kept, and failed ones are tried again.")
        if st.form_submit_button("Go on", type="primary"):
            with frame.errors_shown():
                runner.resume(experiment, with_cap(plan, cost, tokens), "app")
                st.rerun()


def show_list() -> None:
    if not (experiments := stored.newest()):
        return
    st.subheader("Earlier experiments", anchor=False)
    listed = st.container(gap="xsmall")
    for experiment in experiments[page_of(len(experiments), _PAGE_SIZE, "experiments")]:
        with listed.container(border=True, horizontal=True, vertical_alignment="center"):
            st.html(html.bold(experiment.name) + _status(experiment) + _about(experiment))
            address = {"experiment": experiment.id}
            st.page_link(PAGE, label="Open", icon=":material/arrow_forward:", query_params=address)


@lru_cache(maxsize=64)
def _about(experiment: Experiment) -> str:
    try:
        names = ", ".join(recipe.label for recipe in experiment.plan().recipes)
        ended = experiment.steps_done and experiment.state != "running"
        return html.small(names, "p") + (html.plain(findings.headline(results(experiment))) if ended else "")
    except (ReflectionError, ValueError):  # its own page says what is wrong
        return ""


def _status(experiment: Experiment) -> str:
    return html.row(
        html.chip(findings.state_name(experiment), _TONES.get(experiment.state, "plain")),
        html.small(f"{local_time(experiment.created_at)} · {findings.progress_note(experiment)}"),
    )
