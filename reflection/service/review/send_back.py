"""Sending an answer back to the writer."""

from reflection.errors import BadInput
from reflection.runs.run import Run
from reflection.service.review.deciding import require_seen, review
from reflection.service.runs import background, follow_up
from reflection.service.runs.follow_up import Feedback
from reflection.service.runs.history import get_run


def send_back(
    run_id: str, note: str, *, reviewer: str = "", seen: int | None = None, feedback: Feedback | None = None
) -> Run:
    """Reject the answer and start a linked run whose writer gets the note, or all of the `feedback`."""
    run = get_run(run_id)
    require_seen(run, seen)
    if not (note.strip() or feedback):
        raise BadInput("The writer needs to know what to change; write a note, then send it back.")
    if run.best is None:
        raise BadInput(f"Run {run.id} has no draft to send back; try it again, or write the answer yourself.")
    forked = follow_up.forked(run, feedback or Feedback(run.best, reviewer, run.answer, note), rejected=True)
    # Whoever asked for a change sees the result, and an uploaded row stays with its file.
    opening = {
        "recipe": forked.recipe.replace(review="all"),
        "pauses": False,
        "batch": run.started.batch,
        "original": run.original_id,
    }
    linked = Run(forked.id, [forked.started.model_copy(update=opening), *forked.events[1:]])
    seen = len(run.decisions)  # the fork is of the text as it was just read
    decided = review(run.id, "rejected", note=note, reviewer=reviewer, seen=seen, sent_to=linked.id)
    background.launch(linked)
    return decided
