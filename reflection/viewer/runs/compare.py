"""Choosing a second run, and showing the two side by side."""

import streamlit as st

from reflection.render import html
from reflection.render.run import comparison, overview
from reflection.runs.run import Run
from reflection.service.runs import history
from reflection.viewer.runs import run_search
from reflection.viewer.shell import frame
from reflection.viewer.widgets import run_list, run_viewer


def pick(given_id: str) -> None:
    run = history.get_run(given_id)
    frame.heading("Compare", "Choose the run to set beside this one.")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(overview.question(run))
        _link(run, "Back to the run")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        only = run_search.controls()
    run_search.results(only, compare_with=run.id)


def show(first_id: str, second_id: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Two runs", anchor=False)
        st.page_link(run_list.RUNS_PAGE, label="All runs", icon=":material/history:", query_params={})
    first, second = history.get_run(first_id), history.get_run(second_id)
    sides = {"Run A": first, "Run B": second}
    for column, (name, run) in zip(st.columns(2, border=True), sides.items(), strict=True):
        with column:
            with st.container(horizontal=True, vertical_alignment="center"):
                facts = f"{run.recipe.label} · {run_list.local_time(run.started.at)}"
                st.html(html.row(html.bold(name), html.small(facts)))
                _link(run, "Open")
            st.html(html.plain(run.question, "rs-question"))
    st.html(comparison.outcomes(first, second))
    st.header("Answers", anchor=False)
    st.html(html.card(comparison.answers(first, second)))
    st.header("Where the recipes differ", anchor=False)
    st.html(comparison.recipes(first, second))
    for name, run in sides.items():
        st.header(name, anchor=False)
        run_viewer.show(run, name)


def _link(run: Run, label: str) -> None:
    st.page_link(
        frame.REFLECT_PAGE, label=label, icon=":material/arrow_forward:", query_params={"run": run.id}
    )
