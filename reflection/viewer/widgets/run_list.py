"""A paged list of runs."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone

import streamlit as st

from reflection.render import html, story
from reflection.service.runs.history import Summary
from reflection.text.phrases import counted, shorten
from reflection.viewer.shell import frame
from reflection.viewer.widgets.paging import page_of

PAGE_SIZE = 20
RUNS_PAGE = "pages/runs.py"
_ORIGINS = {"import": "Imported", "experiment": "Experiment"}


def show(
    total: int, fetch: Callable[[int, int], list[Summary]], key: str = "", compare_with: str | None = None
) -> None:
    """Another `key` starts again at the first page."""
    rows = st.container(gap="xsmall")
    for run in fetch(PAGE_SIZE, page_of(total, PAGE_SIZE, f"runs-{hash(key)}").start):
        with rows.container(border=True, horizontal=True, vertical_alignment="center"):
            st.html(_row(run))
            if compare_with:
                pair = {"compare": compare_with, "with": run.id}
                itself = run.id == compare_with
                st.page_link(
                    RUNS_PAGE, label="Compare", icon=":material/compare:", query_params=pair, disabled=itself
                )
            else:
                st.page_link(
                    frame.REFLECT_PAGE,
                    label="Open",
                    icon=":material/arrow_forward:",
                    query_params={"run": run.id},
                )


def local_zone() -> timezone:
    return timezone(-timedelta(minutes=st.context.timezone_offset or 0))


def local_time(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(timestamp, UTC).astimezone(local_zone()):%d %b %Y, %H:%M}"


def _row(run: Summary) -> str:
    question = " ".join(run.question.split())
    tone: html.Tone = (
        "good" if run.stop_reason == "approved" else "bad" if run.stop_reason == "error" else "plain"
    )
    facts = [
        local_time(run.created_at),
        run.recipe,
        story.model_name(run.model),
        counted(run.iterations, "draft"),
        "" if run.score is None else f"score {story.score(run.score)}",
        f"{run.confidence} confidence" if run.confidence else "",
    ]
    return html.bold(shorten(question, 140)) + html.row(
        html.chip(story.STOP_LABELS[run.stop_reason], tone)
        if run.stop_reason
        else html.chip("Running", "info"),
        html.chip("Waits for review", "warn") if run.state == "awaiting_review" else "",
        html.chip("Sent back" if run.sent_to else run.decision.capitalize(), "info") if run.decision else "",
        html.chip("Fork") if run.parent else "",
        html.chip(_ORIGINS[run.origin]) if run.origin in _ORIGINS else "",
        html.small(" · ".join(filter(None, facts))),
    )
