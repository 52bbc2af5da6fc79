"""The experiments so far."""

from functools import lru_cache

import streamlit as st

from reflection.errors import ReflectionError
from reflection.lab.experiments import findings, stored
from reflection.lab.experiments.results import results
from reflection.lab.experiments.stored import Experiment
from reflection.render import html
from reflection.viewer.experiments.setup_view import PAGE
from reflection.viewer.widgets.paging import page_of
from reflection.viewer.widgets.run_list import local_time

_PAGE_SIZE = 10
_TONES: dict[str, html.Tone] = {"running": "info", "done": "good", "capped": "warn", "error": "bad"}


def show() -> None:
    if not (experiments := stored.newest()):
        return
    st.subheader("Earlier experiments", anchor=False)
    listed = st.container(gap="xsmall")
    for experiment in experiments[page_of(len(experiments), _PAGE_SIZE, "experiments")]:
        with listed.container(border=True, horizontal=True, vertical_alignment="center"):
            st.html(html.bold(experiment.name) + status(experiment) + _about(experiment))
            st.page_link(
                PAGE,
                label="Open",
                icon=":material/arrow_forward:",
                query_params={"experiment": experiment.id},
            )


@lru_cache(maxsize=64)
def _about(experiment: Experiment) -> str:
    try:
        names = ", ".join(recipe.label for recipe in experiment.plan().recipes)
        ended = experiment.steps_done and experiment.state != "running"
        return html.small(names, "p") + (html.plain(findings.headline(results(experiment))) if ended else "")
    except (ReflectionError, ValueError):  # its own page says what is wrong
        return ""


def status(experiment: Experiment) -> str:
    return html.row(
        html.chip(findings.state_name(experiment), _TONES.get(experiment.state, "plain")),
        html.small(f"{local_time(experiment.created_at)} · {findings.progress_note(experiment)}"),
    )
