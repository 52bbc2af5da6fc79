"""Approve, override or reject a run's answer."""

import streamlit as st

from reflection.events import Decision
from reflection.render import diff_html, html
from reflection.render.diff import diff
from reflection.run import Run
from reflection.service import follow_up
from reflection.service.review import review
from reflection.viewer import frame


def show(run: Run) -> None:
    buttons = st.container(horizontal=True)
    note = st.text_input(
        "Note",
        key=f"note-{run.id}-{len(run.events)}",
        placeholder="A note on your decision (optional)",
        label_visibility="collapsed",
    )
    decided = run.review.decision if run.review else None
    with frame.errors_shown():
        if buttons.button(
            "Approve",
            type="secondary" if decided else "primary",
            icon=":material/check:",
            disabled=decided == "approved",
        ):
            _decide(run, "approved", note)
        if buttons.button("Override", icon=":material/edit:"):
            _override(run, note)
        if buttons.button("Reject", icon=":material/close:", disabled=decided == "rejected"):
            _decide(run, "rejected", note)
        passed_at_once = len(run.drafts) == 1 and run.passed and follow_up.can_go_on(run)
        if passed_at_once and buttons.button(
            "Critique harder",
            icon=":material/gavel:",
            help="Adds a harsh reviewer, and passes only full marks.",
        ):
            frame.open_run(follow_up.critique_harder(run))


def _decide(run: Run, decision: Decision, note: str, text: str | None = None) -> None:
    review(run.id, decision, text=text, note=note)
    st.rerun()


@st.dialog("Override the answer", width="large")
def _override(run: Run, note: str) -> None:
    texts = {f"Draft {draft.iteration}": draft.text for draft in run.drafts}
    start = f"Draft {run.best}"
    if run.review and run.review.decision == "overridden":
        texts[start := "Last override"] = run.review.text
    picked = st.segmented_control("Start from", list(texts), default=start, required=True)
    text = st.text_area("Your answer", texts[picked or start], height=200, key=f"override-{run.id}-{picked}")
    changes = diff_html.inline(diff(run.output or "", text))
    st.html(html.card(html.label(f"Changes from draft {run.best}") + html.tag("div", changes, "rs-scroll")))
    note = st.text_input("Why", note, placeholder="Optional")
    if st.button("Save override", type="primary"):
        with frame.errors_shown():
            _decide(run, "overridden", note, text)
