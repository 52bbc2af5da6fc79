"""The page's background jobs: finding them again, and their progress."""

from collections.abc import Callable

import streamlit as st

from reflection.lab.tuning import stored_trials
from reflection.lab.tuning.labels.label_sets import LabelSet
from reflection.lab.tuning.stored_trials import TRIAL
from reflection.lab.tuning.trials import Trial
from reflection.render import story
from reflection.runs.run import Usage
from reflection.service.jobs.stepwise import Job, Stepwise
from reflection.text.phrases import counted
from reflection.viewer.prompts.version_picker import in_address
from reflection.viewer.shell import frame

_POLL_SECONDS = 0.5


def current(kind: Stepwise, labels: LabelSet) -> Job | None:
    """Its id is in the address too, so that a reload finds it, also after a restart."""
    job = kind.find(st.session_state.get(f"{kind.name}-{labels.id}", st.query_params.get(kind.name, "")))
    job = job if job and job.name == labels.id else None
    follow(kind, labels, job.id if job else "")
    return job


def follow(kind: Stepwise, labels: LabelSet, job_id: str) -> None:
    st.session_state[f"{kind.name}-{labels.id}"] = job_id
    in_address(kind.name, job_id or None)


def start(trial: Trial, labels: LabelSet, titles: list[str]) -> None:
    follow(TRIAL, labels, stored_trials.launch(trial, labels.id, titles))
    st.rerun()


@st.fragment(run_every=_POLL_SECONDS)
def progress(kind: Stepwise, job_id: str, describe: Callable[[Job], tuple[float, str]]) -> None:
    with frame.errors_shown():
        job = kind.find(job_id)
        if not job or job.state != "running":
            st.rerun()
        share, text = describe(job)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(min(1.0, share), "Cancelling…" if job.stop_requested else text)
            if st.button("Cancel", icon=":material/stop:", key=f"cancel-{job.id}"):
                kind.cancel(job.id)


def spend(usage: Usage) -> str:
    return f"{counted(usage.calls, 'new call')}, {usage.tokens:,} tokens, cost {story.cost(usage.cost)}"
