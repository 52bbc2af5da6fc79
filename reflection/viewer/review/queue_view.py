"""The queue: one run at a time."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from reflection.core.events import Slot
from reflection.core.run import Run
from reflection.lab import uploads
from reflection.render import html
from reflection.render.run import review
from reflection.service.review import review_queue
from reflection.service.review.deciding import last_decision, mark
from reflection.service.runs import follow_up
from reflection.viewer.review.desk_state import UPLOAD, Desk, desk
from reflection.viewer.shell import frame, identity

_KEYS = Path(__file__).with_name("review_keys.js")
_MARKS = {"Right": True, "Wrong": False}
_POLL_SECONDS = 1
_UPLOADS_OFFERED = 50


def show() -> None:
    state = desk()
    with st.container(key="review-queue"):
        with st.container(horizontal=True, vertical_alignment="center"):
            status = st.container()
            upload = _pick_upload(state)
            scores = not st.toggle("Hide scores", key="review-blind", persist_state="session")
        run = state.current(upload)
        left = review_queue.length(upload)
        status.html(html.row(html.bold(f"{left:,} waiting"), html.small(state.last)))
        if run is None:
            _empty(state, upload)
        else:
            answer, grounds = st.columns([3, 2], gap="medium")
            with grounds:
                st.html(review.grounds(run, scores=scores))
                _verdicts(run, scores)
            with answer:
                _answer(state, run)
    st.html(f"<script>{_KEYS.read_text(encoding='utf-8')}</script>", unsafe_allow_javascript=True)


def _pick_upload(state: Desk) -> str | None:
    names = {upload.id: upload.name for upload in uploads.newest(_UPLOADS_OFFERED)}
    if (picked := st.session_state.get(UPLOAD)) and picked not in names:
        names |= {picked: "An earlier upload"}
    if not names:
        return None
    return st.selectbox(
        "Part of the queue",
        list(names),
        index=None,
        format_func=names.__getitem__,
        placeholder="The whole queue",
        key=UPLOAD,
        on_change=state.leave,
        persist_state="session",
        label_visibility="collapsed",
        width=220,
    )


def _button(state: Desk, label: str, key: str | None, action: Callable[[], object], **options: Any) -> None:
    st.button(
        label,
        key=f"review-{label}-{state.turn}",
        shortcut=key,
        on_click=state.press,
        args=(state.turn, action),
        **options,
    )


def _empty(state: Desk, upload: str | None) -> None:
    words = "Runs that need a person arrive here by themselves. To review a file of answers, open Upload."
    st.html(
        html.card(html.tag("p", "Nothing waits for review.", "rs-value") + html.small(words, "p"), "rs-clear")
    )
    if state.decided:
        _button(state, "Undo", "U", state.undo)
    if state.message:
        frame.notice(*state.message)
    _await_more(upload)


@st.fragment(run_every=_POLL_SECONDS)
def _await_more(upload: str | None) -> None:
    with frame.errors_shown():
        if review_queue.first(upload):
            st.rerun()
        if upload and (running := uploads.progress(upload).running):
            frame.small(f"Still to run in this upload: {running:,}.")


def _answer(state: Desk, run: Run) -> None:
    """The run is drawn before its buttons, so that no key works on a run that is not on the screen."""
    source = ""
    if found := uploads.source(run):
        source = review.origin(run, found[0].name, found[1].number, found[1].cells)
    st.html(review.answer(run, source))
    st.text_input(
        "Note",
        key=state.note_key,
        placeholder="Note: why, or what the writer should change (N)",
        label_visibility="collapsed",
        persist_state="session",
    )
    with st.container(key="review-actions"):
        if state.editing:
            _editor(state, run)
        else:
            _actions(state, run)
    with st.container():
        if state.message:
            frame.notice(*state.message)
        elif len(run.decisions) != state.seen:
            frame.notice(last_decision(run), "warn")
    with st.container(horizontal=True, vertical_alignment="center"):
        if not state.editing:
            _button(state, "Skip", "S", state.skip, type="tertiary")
            _button(state, "Undo", "U", state.undo, type="tertiary", disabled=not state.decided)
        st.space("stretch")
        st.page_link(
            frame.REFLECT_PAGE, label="Whole run", icon=":material/timeline:", query_params={"run": run.id}
        )


def _actions(state: Desk, run: Run) -> None:
    def offer(label: str, key: str, action: Callable[[], object], **options: Any) -> None:
        # Replacing a colleague's decision takes a click: the next key in a rhythm must not do it.
        _button(state, label, None if state.collided else key, action, **options)

    with st.container(horizontal=True):
        if run.drafts:
            offer("Approve", "A", partial(state.decide, "approved"), type="primary")
        _button(state, "Override", "E", state.edit)
        offer("Reject", "X", partial(state.decide, "rejected"))
        if run.drafts and follow_up.can_go_on(run):
            offer("Send back", "B", state.send_back)
        if run.error and not run.review and follow_up.can_go_on(run):
            _button(state, "Try again", None, state.try_again)


def _editor(state: Desk, run: Run) -> None:
    texts = {f"Draft {draft.iteration}": draft.text for draft in run.drafts}
    start = f"Draft {run.best}"
    if len(texts) > 1:
        key = f"review-draft-{state.visit}"
        start = (
            st.segmented_control("Start from", list(texts), default=start, required=True, key=key) or start
        )
    key = f"review-text-{state.visit}-{start}"
    with st.form(f"review-editor-{state.visit}", border=False):
        st.text_area("Your answer", texts.get(start, ""), height=180, key=key, persist_state="session")
        with st.container(horizontal=True):
            save = (state.turn, lambda: state.decide("overridden", st.session_state[key]))
            st.form_submit_button("Save override", type="primary", on_click=state.press, args=save)
            st.form_submit_button("Cancel", on_click=state.press, args=(state.turn, state.edit))


def _verdicts(run: Run, scores: bool) -> None:
    if not any(draft.verdicts for draft in run.drafts):
        return
    fold = st.expander("Mark verdicts right or wrong", key="review-verdicts", on_change="rerun")
    if not fold.open:
        return
    with fold:
        number = run.best or 1
        if len(run.drafts) > 1:
            numbers = [draft.iteration for draft in run.drafts]
            picked = st.segmented_control(
                "Verdicts on", numbers, default=number, format_func="Draft {}".format, key=f"marked-{run.id}"
            )
            number = picked or number
        if number != run.best:
            st.html(html.plain(run.drafts[number - 1].text, "rs-scroll"))
        for place, verdict in enumerate(run.drafts[number - 1].verdicts):
            slot, key = Slot(number, verdict.critic, verdict.aspect), f"mark-{run.id}-{number}-{place}"
            known = run.marks.get(slot)
            st.session_state[key] = None if known is None else "Right" if known.right else "Wrong"
            with st.container(horizontal=True, vertical_alignment="center"):
                st.html(review.verdict(run, verdict, scores=scores))
                st.segmented_control(
                    f"Verdict {place + 1}",
                    list(_MARKS),
                    key=key,
                    on_change=_mark,
                    args=(run.id, slot, key),
                    label_visibility="collapsed",
                )


def _mark(run_id: str, slot: Slot, key: str) -> None:
    with frame.errors_shown():
        mark(run_id, slot, _MARKS.get(st.session_state[key]), reviewer=identity.reviewer())
