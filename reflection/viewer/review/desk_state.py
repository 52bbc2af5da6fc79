"""One reviewer's place in the queue, and what their keys and buttons do to it."""

from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from reflection.core.events import Decision
from reflection.core.run import Run
from reflection.errors import Conflict, NotFound, ReflectionError
from reflection.render import html
from reflection.service.review import review_queue
from reflection.service.review.deciding import review, undo
from reflection.service.review.send_back import send_back
from reflection.service.runs import background, history
from reflection.text.phrases import excerpt
from reflection.viewer.shell import identity

VIEW, UPLOAD = "review-view", "review-upload"


@dataclass
class Desk:
    run_id: str | None = None  # stays until this reviewer moves on, whatever others do
    seen: int = 0
    turn: int = 0  # in every button's key, so that a late press can't reach the next run
    visit: int = 0  # in every text field's key
    editing: bool = False
    collided: bool = False
    skipped: set[str] = field(default_factory=set)
    decided: list[tuple[str, int]] = field(default_factory=list)  # what Undo takes back, with its `seen`
    last: str = ""
    message: tuple[str, html.Tone] | None = None

    @property
    def note_key(self) -> str:
        return f"review-note-{self.visit}"

    @property
    def note(self) -> str:
        return str(st.session_state.get(self.note_key) or "")

    def current(self, upload: str | None) -> Run | None:
        if self.run_id:
            try:
                run = history.watch(self.run_id)[0]
                if run.state != "running":
                    return run
                self.last = "That run is running; it joins the queue when it ends."
            except NotFound:
                self.last = "That run was deleted."
            self.leave()
        if (run_id := review_queue.first(upload, self.skipped)) is None and self.skipped:
            self.skipped.clear()
            run_id = review_queue.first(upload)
        return self.open(run_id) if run_id else None

    def open(self, run_id: str) -> Run:
        run = history.watch(run_id)[0]
        self.leave()
        self.run_id, self.seen = run.id, len(run.decisions)
        return run

    def leave(self) -> None:
        st.session_state.pop(self.note_key, None)
        self.run_id, self.editing, self.collided, self.message = None, False, False, None
        self.turn += 1
        self.visit += 1

    def settled(self, run_id: str) -> None:
        """This reviewer acted on a run from another screen, which is no collision."""
        if self.run_id == run_id:
            self.leave()

    def press(self, turn: int, action: Callable[[], object]) -> None:
        """Streamlit calls this before it draws again, so the desk is still as the reviewer saw it."""
        if turn != self.turn:
            return
        self.turn += 1
        self.message = None
        try:
            action()
        except ReflectionError as error:
            self.message = (str(error), "error")

    def decide(self, decision: Decision, text: str | None = None) -> None:
        who = identity.reviewer()
        self._record(
            lambda id_: review(id_, decision, text=text, note=self.note, reviewer=who, seen=self.seen)
        )

    def send_back(self) -> None:
        self._record(lambda id_: send_back(id_, self.note, reviewer=identity.reviewer(), seen=self.seen))

    def _record(self, decide: Callable[[str], Run]) -> None:
        assert self.run_id
        try:
            run = decide(self.run_id)
        except Conflict as conflict:
            self.seen, self.collided = len(history.get_run(self.run_id).decisions), True
            self.message = (str(conflict), "warn")
            return
        assert run.review
        self.decided.append((run.id, len(run.decisions)))
        self.last = f"{run.review.outcome.capitalize()}: {excerpt(run.question, 70)}"
        self.leave()

    def undo(self) -> None:
        run_id, seen = self.decided.pop()
        undone = history.get_run(run_id).review
        run = undo(run_id, reviewer=identity.reviewer(), seen=seen)
        self.decided = [(id_, len(run.decisions) if id_ == run_id else n) for id_, n in self.decided]
        self.open(run_id)
        st.session_state[self.note_key] = undone.note if undone else ""
        self.last = "Undone. Its linked run stays in the queue." if undone and undone.sent_to else "Undone."

    def skip(self) -> None:
        self.skipped.add(self.run_id or "")
        self.leave()

    def edit(self) -> None:
        self.editing = not self.editing

    def try_again(self) -> None:
        background.try_again(history.get_run(self.run_id or ""))
        self.last = "It runs again, and then comes back to the queue."
        self.leave()


def desk() -> Desk:
    kept: Desk = st.session_state.setdefault("review-desk", Desk())
    return kept


def go_to_queue(*, upload: str | None = None, run_id: str | None = None) -> None:
    st.session_state.update({VIEW: "Queue", UPLOAD: upload})
    desk().leave()
    if run_id:
        desk().press(desk().turn, lambda: desk().open(run_id))
