"""The queue as a list, in which several answers are approved at once."""

import streamlit as st

from reflection.errors import ReflectionError
from reflection.render.run import review
from reflection.runs.run import Run
from reflection.service.review import deciding, review_queue
from reflection.service.runs import history
from reflection.service.runs.history import Filter
from reflection.text.phrases import counted, excerpt
from reflection.viewer.review import queue_view
from reflection.viewer.review.desk_state import BLIND, desk, go_to_queue
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import decision, run_viewer
from reflection.viewer.widgets.paging import page_of

_PAGE_SIZE = 20


def show() -> None:
    top = frame.row()
    listed = st.container(gap="xsmall")
    with top:
        buttons = frame.row()
        search = st.text_input(
            "Search", type="search", placeholder="Search", label_visibility="collapsed", width=220
        )
        upload = queue_view.pick_upload(desk())
    only = Filter(text=search, decision=history.WAITING)
    total = history.count_runs(only) if search else review_queue.length(upload)
    start = page_of(total, _PAGE_SIZE, f"queue-{upload}-{search}").start
    if search:
        runs = [run for _, run in history.with_events(history.list_runs(_PAGE_SIZE, start, only))]
    else:
        runs = review_queue.page(upload, _PAGE_SIZE, start)
    elsewhere, scores = review_queue.open_elsewhere(identity.browser()), not st.session_state.get(BLIND)
    edited, selected = run_viewer.unsaved_overrides(runs, decision.owner()), desk().selected
    free = [run for run in runs if run.answer is not None and run.id not in edited]
    for run in runs:
        if run.id in selected and (run not in free or len(selected[run.id].events) != len(run.events)):
            del selected[run.id]
        st.session_state[box := f"select-{run.id}"] = run.id in selected
        with listed.container(border=True, horizontal=True, vertical_alignment="top", wrap=False):
            st.checkbox(
                "Select",
                key=box,
                disabled=run not in free,
                on_change=frame.while_drawn(_tick),
                args=(run, box),
                label_visibility="collapsed",
            )
            is_open, is_edited = run.id in elsewhere, run.id in edited
            listing = review.in_list(run, scores=scores, is_open=is_open, is_edited=is_edited)
            run_viewer.rendered(listing, run.id)
            place = (None if search else upload, run.id)
            st.button("Open", f"open-{run.id}", type="tertiary", on_click=go_to_queue, args=place)
    with buttons:
        approve = f"Approve {len(selected)} selected"
        st.button(approve, "approve-selected", type="primary", disabled=not selected, on_click=_approve)
        this_page = {run.id: run for run in free}
        st.button("Select this page", disabled=not free, on_click=selected.update, args=(this_page,))
        if selected:
            st.button("Select none", on_click=selected.clear)
        frame.small(f"{total:,} waiting")
    if not total:
        frame.notice("No waiting run matches." if search else "Nothing waits for review.")


def _tick(run: Run, box: str) -> None:
    if st.session_state[box]:
        desk().selected[run.id] = run
    else:
        desk().selected.pop(run.id, None)


def _approve() -> None:
    """Each as it was drawn, whatever the queue holds by the time of the click."""
    approved = 0
    chosen, desk().selected = desk().selected, {}
    for run in chosen.values():
        try:
            desk().settled(deciding.approve_as_shown(run, identity.reviewer()))
            approved += 1
        except ReflectionError as error:
            frame.tell(f"“{excerpt(run.question, 60)}”: {error}", "warn")
    if approved:
        frame.tell(f"Approved {counted(approved, 'answer')}. Each can be undone under Decisions.", "good")
