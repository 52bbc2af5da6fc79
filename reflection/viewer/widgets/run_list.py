"""A paged table of runs."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone

import streamlit as st

from reflection.render import html, story
from reflection.render.document.lines import Document
from reflection.render.run import overview, task
from reflection.runs.run import Run
from reflection.service.runs import history
from reflection.service.runs.history import Summary
from reflection.text.phrases import counted, excerpt
from reflection.viewer.shell import frame
from reflection.viewer.widgets.paging import page_of

PAGE_SIZE = 20
_ORIGINS = {"import": "imported", "experiment": "experiment"}
_LINK_WIDTH = 84  # as in the stylesheet, which keeps the headings above their columns
_HEADINGS = ("Question", "Answer", "Strategy", "Score", "Decision")


def show(
    total: int, fetch: Callable[[int, int], list[Summary]], key: str = "", compare_with: str | None = None
) -> None:
    """Another `key` starts again at the first page."""
    rows = st.container(gap=None, key="run-table")
    rows.html(_cells([html.label(heading) for heading in _HEADINGS], "rs-run-head"))
    page = fetch(PAGE_SIZE, page_of(total, PAGE_SIZE, f"runs-{hash(key)}").start)
    for summary, run in history.with_events(page):
        with rows.container(horizontal=True, vertical_alignment="center", gap=None, wrap=False):
            st.container().html(_row(summary, run))
            if compare_with:
                pair, itself = {"compare": compare_with, "with": run.id}, run.id == compare_with
                st.page_link(
                    frame.RUNS_PAGE, label="Compare", query_params=pair, disabled=itself, width=_LINK_WIDTH
                )
            else:
                frame.link_to_run(run.id, "Open →", width=_LINK_WIDTH)


def local_zone() -> timezone:
    return timezone(-timedelta(minutes=st.context.timezone_offset or 0))


def local_time(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(timestamp, UTC).astimezone(local_zone()):%d %b %Y, %H:%M}"


def _row(summary: Summary, run: Run) -> str:
    kind = "comparison" if run.started.rival else "fork" if summary.parent else ""
    when = " · ".join(filter(None, [local_time(summary.created_at), kind, _ORIGINS.get(summary.origin)]))
    ending = f"{story.STOP_LABELS.get(run.stop_reason or '', run.state.capitalize())} · {counted(len(run.drafts), 'draft')}"
    opening = Document((run.answer or "–")[:400]).text  # without its Markdown
    cells = [
        html.bold(excerpt(run.question, 110)) + html.small(when, "p") + task.ids(run),
        html.tag("bdi", html.escape(excerpt(opening, 110))),
        html.escape(story.strategy(run.recipe)) + html.small(story.model_name(summary.model), "p"),
        html.bold(story.score_change(run)) + html.small(ending, "p"),
        overview.state(run),
    ]
    return _cells(cells)


def _cells(cells: list[str], classes: str = "") -> str:
    return html.tag("div", "".join(html.tag("div", cell) for cell in cells), f"rs-run {classes}")
