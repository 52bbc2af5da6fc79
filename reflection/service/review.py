"""A person's decision on a run."""

from reflection.errors import BadInput, Conflict
from reflection.events import Decision, Reviewed
from reflection.run import Run
from reflection.service import lessons
from reflection.service.history import get_run
from reflection.service.start import clean_text
from reflection.store import runs
from reflection.store.database import database


def review(
    run_id: str, decision: Decision, *, text: str | None = None, note: str = "", reviewer: str = ""
) -> Run:
    run = get_run(run_id)
    if run.state == "running":
        raise BadInput(f"Run {run.id} is still running; wait for it, or stop it, before you review it.")
    if run.output is None and decision != "overridden":
        raise BadInput(
            f"Run {run.id} has no draft to decide on; resume it, or override it with your own answer."
        )
    position = len(run.events)
    run.apply(
        Reviewed(
            attempt=len(run.all(Reviewed)),
            decision=decision,
            text=clean_text(text, "answer") if decision == "overridden" else run.output or "",
            note=clean_text(note, "note") if note.strip() else "",
            reviewer=reviewer,
        )
    )
    if not runs.append_unchanged(database(), runs.Change.of(run, position)):
        raise Conflict("Somebody else changed this run just now; look at it again, then decide.")
    lessons.learn(run)
    return run
