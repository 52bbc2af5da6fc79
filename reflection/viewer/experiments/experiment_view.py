"""One experiment: its progress, and the way to its results, rows and labels."""

import streamlit as st

from reflection.lab import deleting
from reflection.lab.experiments import export, runner, stored
from reflection.lab.experiments.plan import with_cap
from reflection.lab.experiments.results import results
from reflection.lab.experiments.stored import Experiment
from reflection.render import html
from reflection.viewer.experiments import labels_view, list_view, results_view, rows_view
from reflection.viewer.experiments.setup_view import PAGE
from reflection.viewer.shell import frame, identity

_VIEWS = {
    "Results": results_view.show,
    "Rows": rows_view.show,
    "Label blind": labels_view.show,
}


def show(given: str) -> None:
    st.page_link(PAGE, label="All experiments", icon=":material/arrow_back:")
    experiment = stored.get(given)
    st.html(html.tag("h2", html.escape(experiment.name), "rs-title"))
    if experiment.state == "running":
        _progress(experiment.id, experiment.steps_done)
    else:
        st.html(list_view.status(experiment))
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
        stale = (
            experiment.steps_done > 1.25 * rows_shown
            and st.session_state.get(f"view-{experiment_id}") == "Results"
        )
        if experiment.state != "running" or stale:
            st.rerun()
        st.html(list_view.status(experiment))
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
        with st.popover("Resume", icon=":material/play_arrow:"):
            _resume(experiment)
    elif not running and experiment.failed_rows():
        with st.popover("Try failed rows again", icon=":material/replay:"):
            _resume(experiment)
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


def _resume(experiment: Experiment) -> None:
    plan = experiment.plan()
    with st.form(f"resume-{experiment.id}", border=False), frame.errors_shown():
        cost = st.number_input("Cap in dollars", 0.0, value=plan.cap.cost, step=1.0, placeholder="none")
        tokens = st.number_input("Cap in tokens", 0, value=plan.cap.tokens, step=10_000, placeholder="none")
        frame.small("Finished rows are kept, and failed ones are tried again.")
        if st.form_submit_button("Go on", type="primary"):
            runner.resume(experiment, with_cap(plan, cost, tokens), "app")
            st.rerun()
