"""Sending an answer back to the writer."""

from reflection.errors import BadInput
from reflection.runs.run import Run
from reflection.service.review.deciding import require_seen, review
from reflection.service.runs import background
from reflection.service.runs.fork import fork
from reflection.service.runs.history import get_run


def send_back(run_id: str, note: str, *, reviewer: str = "", seen: int | None = None) -> Run:
    """Reject the answer and start a linked run whose writer gets the note as a finding."""
    run = get_run(run_id)
    require_seen(run, seen)
    if not note.strip():
        raise BadInput("The writer needs to know what to change; write a note, then send it back.")
    if run.best is None:
        raise BadInput(f"Run {run.id} has no draft to send back; try it again, or write the answer yourself.")
    forked = fork(run, run.best, text=run.answer, note=note)
    # Whoever asked for a change sees the result, and an uploaded row stays with its file.
    opening = {
        "recipe": forked.recipe.replace(review="all"),
        "batch": run.started.batch,
        "metadata": run.metadata,
        "original": run.original_id,
    }
    linked = Run(forked.id, [forked.started.model_copy(update=opening), *forked.events[1:]])
    seen = len(run.decisions)  # the fork is of the text as it was just read
    decided = review(run.id, "rejected", note=note, reviewer=reviewer, seen=seen, sent_to=linked.id)
    background.launch(linked)
    return decided
