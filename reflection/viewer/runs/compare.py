"""Choosing a second run, and showing the two side by side."""

from collections.abc import Iterable

import streamlit as st

from reflection.lab.tuning import prompts_in_use
from reflection.render import html, story
from reflection.render.document import views
from reflection.runs.run import Run
from reflection.service.runs import history
from reflection.viewer.runs import run_search
from reflection.viewer.shell import frame
from reflection.viewer.widgets import run_list, run_viewer


def pick(given_id: str) -> None:
    run = history.get_run(given_id)
    frame.heading("Compare", "Choose the run to set beside this one.")
    with run_viewer.header(run):
        frame.link_to_run(run.id, "Back to the run", ":material/arrow_forward:")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        only = run_search.controls()
    run_search.results(only, compare_with=run.id)


def show(first_id: str, second_id: str) -> None:
    with frame.row():
        st.title("Two runs", anchor=False)
        st.page_link(frame.RUNS_PAGE, label="All runs", icon=":material/history:", query_params={})
    first, second = history.get_run(first_id), history.get_run(second_id)
    sides = {"Run A": first, "Run B": second}
    for column, (name, run) in zip(st.columns(2, border=True), sides.items(), strict=True):
        with column:
            with frame.row():
                facts = f"{run.recipe.label} · {run_list.local_time(run.started.at)}"
                st.html(html.row(html.bold(name), html.small(facts)))
                frame.link_to_run(run.id, "Open", ":material/arrow_forward:")
            st.html(html.plain(run.question, "rs-question"))
    ours, theirs = _outcome(first), _outcome(second)
    st.html(_table((name, ours[name], theirs[name]) for name in ours))
    st.header("Answers", anchor=False)
    run_viewer.rendered(html.card(_answers(first, second)), "answers")
    st.header("Where the recipes differ", anchor=False)
    changes = prompts_in_use.changes(first.recipe, second.recipe)
    st.html(_table(changes) if changes else html.small("The recipes are the same.", "p"))
    for name, run in sides.items():
        st.header(name, anchor=False)
        run_viewer.show(run, name)


def _answers(first: Run, second: Run) -> str:
    old, new = (run.answer or "" for run in (first, second))
    if old == new:
        return html.small("The answers are the same.", "p") + views.clean(old)
    return html.pair(html.label("Run A"), html.label("Run B")) + views.compared(old, new).sides


def _table(rows: Iterable[tuple[str, str, str]]) -> str:
    cells = ([html.small(name), *(html.plain(text or "–") for text in pair)] for name, *pair in rows)
    return html.tag("div", html.table(("", "Run A", "Run B"), cells), "rs-versus")


def _outcome(run: Run) -> dict[str, str]:
    inherited = sum(draft.inherited for draft in run.drafts)
    waiting = "Waits for review" if run.state == "awaiting_review" else "–"
    return {
        "Result": story.headline(run),
        "Score": " · ".join(filter(None, [story.score_change(run), story.blocking_change(run)])),
        "Confidence": (run.confidence or "–").capitalize(),
        "Decision": run.review.outcome.capitalize() if run.review else waiting,
        "Drafts": str(len(run.drafts)) + (f", {inherited} inherited" if inherited else ""),
        "Time": story.duration(run.seconds),
        "Used": story.spent(run.usage),
    }
