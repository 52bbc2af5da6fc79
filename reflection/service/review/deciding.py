"""A person's decision on a run, its undo, and marks on its verdicts."""

from collections.abc import Callable

from reflection.core.events import Decision, Event, Marked, Reviewed, Slot, Undone
from reflection.core.run import Run
from reflection.errors import BadInput, Conflict
from reflection.service.knowledge import lessons
from reflection.service.runs.history import get_run
from reflection.service.runs.start import clean_text
from reflection.store import runs
from reflection.store.database import database
from reflection.text.phrases import shorten

_TRIES = 20
_DID = {
    "approved": "approved this answer",
    "overridden": "overrode this answer",
    "rejected": "rejected this answer",
    "sent back": "sent this answer back",
}


def review(
    run_id: str,
    decision: Decision,
    *,
    text: str | None = None,
    note: str = "",
    reviewer: str = "",
    seen: int | None = None,
    sent_to: str | None = None,
) -> Run:
    """`seen` is `len(run.decisions)` as the reviewer saw it; if there are more by now, nothing is recorded."""

    def decide(run: Run) -> Reviewed:
        require_seen(run, seen)
        if (
            run.output is None
            and decision != "overridden"
            and not (decision == "rejected" and run.review_reason)
        ):
            raise BadInput(
                f"Run {run.id} has no draft to decide on; resume it, or override it with your own answer."
            )
        return Reviewed(
            attempt=len(run.decisions),
            decision=decision,
            text=clean_text(text, "answer") if decision == "overridden" else run.output or "",
            note=_note(note),
            reviewer=reviewer,
            sent_to=sent_to,
        )

    run = _append(run_id, decide)
    lessons.relearn(run)
    return run


def undo(run_id: str, *, note: str = "", reviewer: str = "", seen: int | None = None) -> Run:
    """Take back the standing decision. Both stay on record."""

    def take_back(run: Run) -> Undone:
        require_seen(run, seen)
        if run.review is None:
            raise BadInput(f"Run {run.id} has no decision to undo.")
        return Undone(attempt=len(run.decisions), note=_note(note), reviewer=reviewer)

    run = _append(run_id, take_back)
    lessons.relearn(run)
    return run


def mark(run_id: str, slot: Slot, right: bool | None, *, reviewer: str = "") -> Run:
    """Say whether a verdict is right. None takes the mark back."""

    def marked(run: Run) -> Marked:
        known = {(draft.iteration, v.critic, v.aspect) for draft in run.drafts for v in draft.verdicts}
        if slot not in known:
            raise BadInput(f"Draft {slot.iteration} of run {run.id} has no such verdict; look at it again.")
        return Marked(**slot._asdict(), attempt=len(run.all(Marked)), right=right, reviewer=reviewer)

    return _append(run_id, marked)


def require_seen(run: Run, seen: int | None) -> None:
    if seen is not None and seen != len(run.decisions):
        raise Conflict(f"{last_decision(run)} Yours was not recorded; decide again to replace theirs.")


def last_decision(run: Run) -> str:
    """Who did what last, as a sentence."""
    if not run.decisions:
        return "Nobody has decided on this run."
    last = run.decisions[-1]
    did = _DID[last.outcome] if isinstance(last, Reviewed) else "undid a decision on this answer"
    why = f" (“{shorten(last.note, 200)}”)" if last.note else ""
    return f"{last.reviewer or 'Somebody else'} {did} while you had it open{why}."


def _append(run_id: str, make: Callable[[Run], Event]) -> Run:
    """Losing a race means reading the run again, so that `make` judges what the winner wrote."""
    for _ in range(_TRIES):
        run = get_run(run_id)
        if run.state == "running":
            raise BadInput(f"Run {run.id} is still running; wait for it, or stop it, before you review it.")
        position = len(run.events)
        run.apply(make(run))
        if runs.append_unchanged(database(), runs.Change.of(run, position)):
            return run
    raise Conflict("Somebody else is changing this run just now; look at it again, then decide.")


def _note(note: str) -> str:
    return clean_text(note, "note") if note.strip() else ""
