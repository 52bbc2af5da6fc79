"""The queue: one run at a time."""

from contextlib import suppress

import streamlit as st

from reflection.core.events import Slot
from reflection.errors import ReflectionError, StoreError
from reflection.lab import uploads
from reflection.render import html
from reflection.render.run import review, verdicts
from reflection.runs.run import Run
from reflection.service.review import review_queue
from reflection.service.review.deciding import rate
from reflection.service.runs import follow_up, history, retry
from reflection.viewer.review.desk_state import BLIND, UPLOAD, Desk, desk
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import decision, model_picker

_RATINGS = {"Right": True, "Wrong": False}
_POLL_SECONDS = 1
_UPLOADS_OFFERED = 50


def show() -> None:
    """The address holds the upload and the run, so a reload or a restart comes back to them."""
    state = desk()
    if (asked := st.query_params.get("run")) and asked != state.in_address:
        state.run_id = asked
    with st.container(key="review-queue"):
        with frame.row():
            status = st.container()
            upload = pick_upload(state)
            st.session_state.setdefault(BLIND, st.query_params.get("scores") == "hidden")
            scores = not st.toggle("Hide scores", key=BLIND, persist_state="session")
        run, warning = state.current(upload)
        named = {"upload": upload, "run": state.run_id, "scores": None if scores else "hidden"}
        address = {name: value for name, value in named.items() if value}
        if address != st.query_params.to_dict():
            st.query_params.from_dict(address)
        state.in_address = state.run_id
        is_shared = bool(run and run.id in review_queue.open_elsewhere(identity.browser()))
        shared = html.chip("Somebody else has this open", "warn") * is_shared
        waiting = html.bold(f"{review_queue.length(upload):,} waiting")
        status.html(html.row(waiting, shared, html.small(state.last)))
        st.html(_heading(run, scores) if run else html.notice(warning, "warn") if warning else _empty(upload))
        decision.show(run, queue=True, scores=scores, warning=warning)
        with st.container(), frame.errors_shown():
            if run and not warning:
                _more(run)
                _verdicts(run, scores)
            elif warning:
                _await_end(state.run_id or "")
            else:
                _await_more(upload)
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
        st.session_state[UPLOAD] = None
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
        on_change=frame.while_drawn(state.leave),
        persist_state="session",
        label_visibility="collapsed",
        width=260,
    )


def _empty(upload: str | None) -> str:
    title = "Nothing of this upload waits." if upload else "Nothing waits for review."
    words = "Runs that need a person arrive here by themselves. To review a file of answers, open Upload."
    if upload and (others := review_queue.length()):
        words = f"Waiting in the whole queue: {others:,}. Clear the upload above to see them."
    return html.card(html.tag("p", title, "rs-value") + html.small(words, "p"), "rs-clear")


@st.fragment(run_every=_POLL_SECONDS)
def _await_end(run_id: str) -> None:
    with suppress(ReflectionError):
        if history.watch(run_id)[0].stop_reason:
            st.rerun()


@st.fragment(run_every=_POLL_SECONDS)
def _await_more(upload: str | None) -> None:
    with frame.errors_shown():
        if review_queue.first(upload) or (upload and not uploads.newest_and(upload, 0)):
            st.rerun()
        if upload and (running := uploads.progress(upload).running):
            frame.small(f"Still to run in this upload: {running:,}.")


def _heading(run: Run, scores: bool) -> str:
    source = ""
    if found := uploads.source(run):
        source = review.origin(run, found[0].name, found[1].number, found[1].cells)
    return review.question(run, source) + review.doubt(run, scores=scores)


def _more(run: Run) -> None:
    can_retry = run.failed and run.state == "awaiting_review" and follow_up.can_go_on(run)
    if can_retry:
        model_picker.replacement_note(run)
    with frame.row():
        if can_retry and st.button("Try again", key=f"again-{run.id}", icon=":material/refresh:"):
            if retry.try_again(run, identity.reviewer(), identity.rights()) != run.id:
                desk().last = "It runs again, and then comes back to the queue."
                desk().leave()
            st.rerun()
        st.space("stretch")
        frame.link_to_run(run.id, "Whole run", ":material/timeline:")


def _verdicts(run: Run, scores: bool) -> None:
    if not any(draft.verdicts for draft in run.drafts):
        return
    fold = st.expander("Rate verdicts right or wrong", key="review-verdicts", on_change="rerun")
    if not fold.open:
        return
    with fold:
        number = run.best or 1
        if len(run.drafts) > 1:
            numbers = [draft.iteration for draft in run.drafts]
            number = st.radio(
                "Verdicts on", numbers, number - 1, "Draft {}".format, f"rated-{run.id}", horizontal=True
            )
        if number != run.best:
            st.html(html.plain(run.drafts[number - 1].text, "rs-scroll"))
        for place, verdict in enumerate(run.drafts[number - 1].verdicts):
            known = run.ratings.get(slot := Slot(number, verdict.critic, verdict.aspect))
            rated = None if known is None else "Right" if known.right else "Wrong"
            with frame.row():
                st.html(verdicts.verdict(run, verdict, scores=scores))
                chosen = st.segmented_control(
                    f"Verdict {place + 1}",
                    list(_RATINGS),
                    default=rated,
                    key=f"rating-{run.id}-{number}-{place}-{rated}",
                    label_visibility="collapsed",
                )
            if chosen != rated:
                rate(run.id, slot, _RATINGS.get(chosen or ""), reviewer=identity.reviewer())
                st.rerun()
