"""One reviewer's place in the queue, and the decisions that they can take back."""

import time
from contextlib import suppress
from dataclasses import dataclass, field

import streamlit as st

from reflection.errors import BadInput, NotFound, StoreError
from reflection.runs.run import Run
from reflection.service.review import review_queue
from reflection.service.runs import history
from reflection.text.phrases import excerpt
from reflection.viewer.shell import identity

VIEW, UPLOAD, BLIND = "review-view", "review-upload", "review-blind"


@dataclass
class Desk:
    run_id: str | None = None  # stays until this reviewer moves on, whatever others do
    shown: Run | None = None  # as it last was, for when it is deleted or runs again under them
    in_address: str | None = None  # the run that the page's address was last given
    skipped: set[str] = field(default_factory=set)
    decided: list[str] = field(default_factory=list)  # the runs that Undo goes back through
    written: dict[str, int] = field(default_factory=dict)  # a run's count of decisions after their last one
    last: str = ""
    selected: dict[str, Run] = field(default_factory=dict)  # in the list, each as it was shown
    noted: tuple[str | None, float] = (None, 0)  # the run that others were last told is open here, and when

    def current(self, upload: str | None) -> tuple[Run | None, str]:
        """The run to show, and why it can't be decided now, if so. Only this reviewer moves on to another."""
        if not self.run_id:
            self.run_id = review_queue.first(upload, self.skipped, identity.browser())
        if not self.run_id and self.skipped:
            self.skipped.clear()
            self.run_id = review_queue.first(upload, viewer=identity.browser())
        if not self.run_id:
            return None, ""
        last_seen = self.shown if self.shown and self.shown.id == self.run_id else None
        try:
            self.run_id = history.full_id(self.run_id)
            run = history.watch(self.run_id)[0]
        except BadInput:
            return last_seen, "This run was deleted. Skip goes on to the next."
        if run.stop_reason is None:
            return last_seen, "This run is running again. Wait for its new answer, or skip it."
        self.shown = run
        return run, ""

    def note_open(self, run_id: str | None) -> None:
        is_stale = run_id and time.monotonic() - self.noted[1] > review_queue.OPEN_SECONDS / 4
        if run_id != self.noted[0] or is_stale:
            review_queue.note_open(identity.browser(), run_id)
            self.noted = run_id, time.monotonic()

    def leave(self) -> None:
        self.run_id = self.shown = None

    def skip(self, run_id: str) -> None:
        self.skipped.add(run_id)
        self.leave()

    def settled(self, run: Run) -> None:
        """This reviewer decided on a run, here or on its own page."""
        assert run.review
        self.decided = [*(other for other in self.decided if other != run.id), run.id]
        self.written[run.id] = len(run.decisions)
        self.last = f"{run.review.outcome.capitalize()}: {excerpt(run.question, 70)}"
        if self.run_id == run.id:
            self.leave()

    def take_last(self) -> tuple[str, int]:
        if not self.decided:
            raise NotFound("The app has restarted since your last decision; undo it under Decisions.")
        return (run_id := self.decided.pop()), self.written[run_id]

    def undid(self, run: Run, *, reopen: bool = False) -> None:
        self.written[run.id], self.last = len(run.decisions), "Undone."
        if reopen:
            self.run_id = run.id
        elif run.id in self.decided:
            self.decided.remove(run.id)


def desk() -> Desk:
    kept: Desk = st.session_state.setdefault("review-desk", Desk())
    return kept


def go_to_queue(upload: str | None, run_id: str | None = None) -> None:
    st.session_state.update({VIEW: "Queue", UPLOAD: upload})
    desk().run_id = run_id


def review_title() -> str:
    """The page's name in the navigation."""
    with suppress(StoreError):  # the page itself says what is wrong
        if waiting := review_queue.length():
            return f"Review ({waiting:,})"
    return "Review"
