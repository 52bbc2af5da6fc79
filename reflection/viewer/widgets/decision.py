"""The decision on a run's own page."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from reflection.core.run import Run
from reflection.errors import Conflict
from reflection.render import diff_html, html
from reflection.render.diff import diff
from reflection.service.review.deciding import last_decision, review, undo
from reflection.service.review.send_back import send_back
from reflection.service.runs import follow_up, history
from reflection.viewer.review.desk_state import desk
from reflection.viewer.shell import frame, identity


def show(run: Run) -> None:
    note_key = f"note-{run.id}-{st.session_state.get('decisions-made', 0)}"
    if note_key not in st.session_state:  # a new visit, or this reviewer has just decided
        st.session_state[_seen_key(run)] = len(run.decisions)
    overtaken = st.session_state[_seen_key(run)] != len(run.decisions)
    buttons = st.container(horizontal=True)
    note = st.text_input(
        "Note",
        key=note_key,
        placeholder="A note: why, or what the writer should change",
        label_visibility="collapsed",
    )
    # A colleague's decision disables nothing: a click that is on its way must get its answer.
    decided = run.review.outcome if run.review and not overtaken else None
    with frame.errors_shown():
        if buttons.button(
            "Approve",
            key=f"approve-{run.id}",
            type="secondary" if decided else "primary",
            icon=":material/check:",
            disabled=decided == "approved",
        ):
            _record(run, partial(review, run.id, "approved", note=note))
        if buttons.button("Override", icon=":material/edit:"):
            _override(run, note)
        if buttons.button("Reject", icon=":material/close:", disabled=decided == "rejected"):
            _record(run, partial(review, run.id, "rejected", note=note))
        if run.drafts and follow_up.can_go_on(run) and buttons.button("Send back", icon=":material/reply:"):
            _record(run, partial(send_back, run.id, note))
        if run.review and buttons.button("Undo", icon=":material/undo:"):
            _record(run, partial(undo, run.id))
        passed_at_once = len(run.drafts) == 1 and run.passed and follow_up.can_go_on(run)
        if passed_at_once and buttons.button(
            "Critique harder",
            icon=":material/gavel:",
            help="Adds a harsh reviewer, and passes only full marks.",
        ):
            frame.open_run(follow_up.critique_harder(run, identity.asker()))
    if st.session_state[_seen_key(run)] != len(run.decisions):
        frame.notice(last_decision(run), "warn")
    if run.review and run.review.sent_to:
        linked = {"run": run.review.sent_to}
        st.page_link(frame.REFLECT_PAGE, label="The new answer", icon=":material/link:", query_params=linked)


def _seen_key(run: Run) -> str:
    return f"decisions-seen-{run.id}"


def _record(run: Run, decide: Callable[..., Run]) -> None:
    try:
        decide(reviewer=identity.reviewer(), seen=st.session_state[_seen_key(run)])
    except Conflict as conflict:
        st.session_state[_seen_key(run)] = len(history.get_run(run.id).decisions)
        frame.notice(str(conflict), "warn")
        return
    desk().settled(run.id)
    st.session_state["decisions-made"] = st.session_state.get("decisions-made", 0) + 1
    st.rerun()


@st.dialog("Override the answer", width="large")
def _override(run: Run, note: str) -> None:
    texts = {f"Draft {draft.iteration}": draft.text for draft in run.drafts}
    start = f"Draft {run.best}"
    if run.review and run.review.decision == "overridden":
        texts[start := "Last override"] = run.review.text
    if not texts:
        texts[start := "Nothing"] = ""
    picked = st.segmented_control("Start from", list(texts), default=start, required=True)
    text = st.text_area("Your answer", texts[picked or start], height=200, key=f"override-{run.id}-{picked}")
    changes = diff_html.inline(diff(run.output or "", text))
    st.html(html.card(html.label(f"Changes from draft {run.best}") + html.tag("div", changes, "rs-scroll")))
    note = st.text_input("Why", note, placeholder="Optional")
    if st.button("Save override", type="primary"):
        with frame.errors_shown():
            _record(run, partial(review, run.id, "overridden", text=text, note=note))
