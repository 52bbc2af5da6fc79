"""The queue as a list, in which several answers are approved at once."""

from collections.abc import Sequence

import streamlit as st

from reflection.errors import ReflectionError
from reflection.render.run import review
from reflection.runs.run import Run
from reflection.service.review import deciding, review_queue
from reflection.text.phrases import counted, excerpt
from reflection.viewer.review import queue_view
from reflection.viewer.review.desk_state import desk, go_to_queue
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets.paging import page_of

_PAGE_SIZE = 20
_NEWS = "review-list-news"


def show() -> None:
    top = st.container(horizontal=True, vertical_alignment="center")
    news, listed = st.container(), st.container(gap="xsmall")
    with top:
        buttons = st.container(horizontal=True, vertical_alignment="center")
        upload = queue_view.pick_upload(desk())
    total = review_queue.length(upload)
    runs = review_queue.page(upload, _PAGE_SIZE, page_of(total, _PAGE_SIZE, f"queue-{upload}").start)
    elsewhere, scores = (
        review_queue.open_elsewhere(identity.browser()),
        not st.session_state.get("review-blind"),
    )
    for run in runs:
        with listed.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
            st.checkbox("Select", key=_box(run), disabled=run.answer is None, label_visibility="collapsed")
            st.container().html(review.in_list(run, scores=scores, is_open=run.id in elsewhere))
            st.button(
                "Open",
                f"open-{run.id}",
                type="tertiary",
                on_click=go_to_queue,
                kwargs={"upload": upload, "run_id": run.id},
            )
    chosen = _selected(runs)
    with buttons:
        # Its arguments are the runs as they are drawn now, whatever the queue holds by the time of the click.
        st.button(
            f"Approve {len(chosen)} selected",
            "approve-selected",
            type="primary",
            disabled=not chosen,
            on_click=_approve,
            args=(runs,),
        )
        st.button(
            "Select none" if chosen else "Select this page",
            disabled=not runs,
            on_click=_select,
            args=(runs, not chosen),
        )
        frame.small(f"{total:,} waiting")
    with news:
        for text, tone in st.session_state.pop(_NEWS, ()):
            frame.notice(text, tone)
        if not total:
            frame.notice("Nothing waits for review.")


def _box(run: Run) -> str:
    """A run that has changed is no longer selected."""
    return f"select-{run.id}-{len(run.events)}"


def _selected(runs: Sequence[Run]) -> list[Run]:
    return [run for run in runs if st.session_state.get(_box(run))]


def _select(runs: Sequence[Run], wanted: bool) -> None:
    st.session_state.update({_box(run): wanted and run.answer is not None for run in runs})


def _approve(shown: Sequence[Run]) -> None:
    approved, problems = 0, []
    for run in _selected(shown):
        try:
            desk().settled(deciding.approve_as_shown(run, identity.reviewer()))
            approved += 1
        except ReflectionError as error:
            problems.append((f"“{excerpt(run.question, 60)}”: {error}", "warn"))
    done = [(f"Approved {counted(approved, 'answer')}. Each can be undone under Decisions.", "good")]
    st.session_state[_NEWS] = done * bool(approved) + problems
