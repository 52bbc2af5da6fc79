"""The experiments so far."""

import streamlit as st

from reflection.lab.experiments import findings
from reflection.render import html
from reflection.store import experiments
from reflection.store.database import database
from reflection.store.experiments import Experiment
from reflection.viewer.experiments.setup_view import PAGE
from reflection.viewer.widgets.paging import page_of
from reflection.viewer.widgets.run_list import local_time

_PAGE_SIZE = 10
_TONES: dict[str, html.Tone] = {"running": "info", "done": "good", "capped": "warn", "error": "bad"}


def show() -> None:
    db = database()
    if not (total := experiments.count(db)):
        return
    st.subheader("Earlier experiments", anchor=False)
    listed = st.container(gap="xsmall")
    for experiment in experiments.newest(db, _PAGE_SIZE, page_of(total, _PAGE_SIZE, "experiments").start):
        with listed.container(border=True, horizontal=True, vertical_alignment="center"):
            st.html(html.bold(experiment.name) + status(experiment))
            st.page_link(
                PAGE,
                label="Open",
                icon=":material/arrow_forward:",
                query_params={"experiment": experiment.id},
            )


def status(experiment: Experiment) -> str:
    return html.row(
        html.chip(findings.state_name(experiment), _TONES.get(experiment.state, "plain")),
        html.small(f"{local_time(experiment.created_at)} · {findings.progress_note(experiment)}"),
    )
