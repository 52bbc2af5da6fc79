"""Sending an answer back to the writer, and undoing a decision that may have done so."""

from contextlib import suppress

from reflection.core.run import Run
from reflection.errors import BadInput, NotFound
from reflection.service.review.deciding import require_seen, review, undo
from reflection.service.runs import background
from reflection.service.runs.fork import fork
from reflection.service.runs.history import get_run
from reflection.store import runs
from reflection.store.database import database


def send_back(run_id: str, note: str, *, reviewer: str = "", seen: int | None = None) -> Run:
    """Reject the answer and start a linked run whose writer gets the note as a finding."""
    run = get_run(run_id)
    require_seen(run, seen)
    if not note.strip():
        raise BadInput("The writer needs to know what to change; write a note, then send it back.")
    if run.best is None:
        raise BadInput(f"Run {run.id} has no draft to send back; try it again, or write the answer yourself.")
    forked = fork(run, run.best, note=note)
    # Whoever asked for a change sees the result, and an uploaded row stays with its file.
    opening = {"recipe": forked.recipe.replace(review="all"), "batch": run.started.batch}
    linked = Run(forked.id, [forked.started.model_copy(update=opening), *forked.events[1:]])
    decided = review(run.id, "rejected", note=note, reviewer=reviewer, seen=seen, sent_to=linked.id)
    background.launch(linked)
    return decided


def take_back(run_id: str, *, reviewer: str = "", seen: int | None = None) -> Run:
    """Undo the standing decision; if it sent the answer back, the linked run stops spending."""
    before = get_run(run_id)
    run = undo(run_id, reviewer=reviewer, seen=seen)
    if before.review and before.review.sent_to:
        runs.request_stop(database(), before.review.sent_to)
    return run


def latest(run: Run) -> Run:
    """The run that holds this one's answer now, after any number of send-backs."""
    visited = {run.id}
    with suppress(NotFound):
        while run.review and run.review.sent_to and run.review.sent_to not in visited:
            run = get_run(run.review.sent_to)
            visited.add(run.id)
    return run
