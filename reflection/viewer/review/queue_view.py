"""The queue: one run at a time."""

from contextlib import suppress

import streamlit as st

from reflection.core.events import Slot
from reflection.errors import StoreError
from reflection.lab import uploads
from reflection.render import html
from reflection.render.run import review
from reflection.runs.run import Run
from reflection.service.review import review_queue
from reflection.service.review.deciding import rate
from reflection.service.runs import follow_up, retry
from reflection.viewer.review.desk_state import UPLOAD, Desk, desk
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import decision, model_picker

_MARKS = {"Right": True, "Wrong": False}
_POLL_SECONDS = 1
_UPLOADS_OFFERED = 50


def show() -> None:
    """The address holds the upload and the run, so a reload or a restart comes back to them."""
    state = desk()
    if (asked := st.query_params.get("run")) and asked != state.in_address:
        state.run_id = asked
    with st.container(key="review-queue"):
        with st.container(horizontal=True, vertical_alignment="center"):
            status = st.container()
            upload = pick_upload(state)
            scores = not st.toggle("Hide scores", key="review-blind", persist_state="session")
        run = state.current(upload)
        address = {name: id_ for name, id_ in (("upload", upload), ("run", run and run.id)) if id_}
        if address != st.query_params.to_dict():
            st.query_params.from_dict(address)
        state.in_address = address.get("run")
        shared = bool(run and run.id in review_queue.open_elsewhere(identity.browser()))
        waiting = html.bold(f"{review_queue.length(upload):,} waiting")
        status.html(
            html.row(
                waiting, html.chip("Somebody else has this open", "warn") * shared, html.small(state.last)
            )
        )
        if run is None:
            _empty(upload)
        else:
            answer, grounds = st.columns([3, 2], gap="medium")
            with grounds, frame.errors_shown():
                st.html(review.grounds(run, scores=scores))
                _verdicts(run, scores)
            with answer:
                _answer(run)
        identity.keep_browser()
        _stay_open(run.id if run else None)


@st.fragment(run_every=review_queue.OPEN_SECONDS / 3)
def _stay_open(run_id: str | None) -> None:
    with suppress(StoreError):  # the next click says what is wrong
        desk().note_open(run_id)


def pick_upload(state: Desk) -> str | None:
    picked = st.session_state.setdefault(UPLOAD, st.query_params.get("upload"))
    offered = uploads.newest_and(picked, _UPLOADS_OFFERED)
    # Streamlit tells options apart by their labels, and two files may share a name.
    names = {upload.id: f"{upload.name} · {upload.tag}" for upload in offered}
    if picked and picked not in names:
        st.session_state[UPLOAD], state.run_id = None, None
        state.last = "That upload was deleted; this is the whole queue."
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
        width=260,
    )


def _empty(upload: str | None) -> None:
    title = "Nothing of this upload waits." if upload else "Nothing waits for review."
    words = "Runs that need a person arrive here by themselves. To review a file of answers, open Upload."
    if upload and (others := review_queue.length()):
        words = f"Waiting in the whole queue: {others:,}. Clear the upload above to see them."
    st.html(html.card(html.tag("p", title, "rs-value") + html.small(words, "p"), "rs-clear"))
    decision.show(None, queue=True)
    _await_more(upload)


@st.fragment(run_every=_POLL_SECONDS)
def _await_more(upload: str | None) -> None:
    with frame.errors_shown():
        if review_queue.first(upload) or (upload and not uploads.newest_and(upload, 0)):
            st.rerun()
        if upload and (running := uploads.progress(upload).running):
            frame.small(f"Still to run in this upload: {running:,}.")


def _answer(run: Run) -> None:
    """The run is drawn before its buttons, so that no key works on a run that is not on the screen."""
    source = ""
    if found := uploads.source(run):
        source = review.origin(run, found[0].name, found[1].number, found[1].cells)
    st.html(review.answer(run, source))
    with st.container():
        decision.show(run, queue=True)
    can_retry = run.error and run.state == "awaiting_review" and follow_up.can_go_on(run)
    if can_retry:
        model_picker.replacement_note(run)
    with st.container(horizontal=True, vertical_alignment="center"):
        if can_retry and st.button("Try again", key=f"again-{run.id}", icon=":material/refresh:"):
            if retry.try_again(run, identity.reviewer(), identity.rights()) != run.id:
                desk().last = "It runs again, and then comes back to the queue."
                desk().leave()
            st.rerun()
        st.space("stretch")
        st.page_link(
            frame.REFLECT_PAGE, label="Whole run", icon=":material/timeline:", query_params={"run": run.id}
        )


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
            known = run.ratings.get(slot := Slot(number, verdict.critic, verdict.aspect))
            marked = None if known is None else "Right" if known.right else "Wrong"
            with st.container(horizontal=True, vertical_alignment="center"):
                st.html(review.verdict(run, verdict, scores=scores))
                chosen = st.segmented_control(
                    f"Verdict {place + 1}",
                    list(_MARKS),
                    default=marked,
                    key=f"mark-{run.id}-{number}-{place}-{marked}",
                    label_visibility="collapsed",
                )
            if chosen != marked:
                rate(run.id, slot, _MARKS.get(chosen or ""), reviewer=identity.reviewer())
                st.rerun()
