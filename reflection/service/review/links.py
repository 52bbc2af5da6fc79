"""An answer that was sent back goes on in a linked run. Of such a chain, exactly one run holds the answer."""

import time
from collections.abc import Callable
from contextlib import suppress

from reflection.core.events import Reviewed, Undone, Withdrawn
from reflection.errors import BadInput, Conflict, NotFound
from reflection.runs.events import Event
from reflection.runs.run import Run
from reflection.service.knowledge import lessons
from reflection.store import reviews, runs
from reflection.store.database import database
from reflection.store.leases import LEASE_SECONDS

_STOP_POLL_SECONDS = 0.1
_LAUNCH_SECONDS = 30
_LINK_DELETED = "Its linked run was deleted."
_TRIES = 20


def linked(run: Run) -> Run | None:
    """The run that this one's answer was sent back to, if that decision stands and that run is stored."""
    with suppress(NotFound):
        return runs.load(database(), run.sent_to) if run.sent_to else None
    return None


def chain(run: Run) -> list[Run]:
    """This run, and each that its answer was sent back to."""
    found = {run.id: run}
    while (following := linked(run)) and following.id not in found:
        run = found[following.id] = following
    return list(found.values())


def latest(run: Run) -> Run:
    """The run that holds this one's answer now, after any number of send-backs."""
    return chain(run)[-1]


def is_launching(last: Run) -> bool:
    """A send-back is stored a moment before its linked run."""
    return bool(last.review and last.sent_to and time.time() - last.review.at < _LAUNCH_SECONDS)


def for_its_caller(run: Run) -> Run:
    """With the state and the final answer of the run that holds its answer now."""
    if not run.sent_to:
        return run
    followed, last = Run(run.id, run.events), latest(run)
    followed.successor = (
        Run(last.id, [last.started]) if is_launching(last) else last if last is not run else None
    )
    return followed


def require_open(run: Run) -> None:
    """Refuse a decision or an undo that would count for nothing, or make another count for nothing."""
    if run.withdrawn:
        raise BadInput(
            f"The send-back that began this run was taken back; decide on run {run.started.parent} instead."
        )
    if (following := linked(run)) and following.review:
        raise BadInput(
            f"This answer was sent back, and its new answer is already {following.review.outcome}; "
            f"decide there, in run {following.id}, or undo that decision first."
        )


def follow(run: Run) -> None:
    """After a decision or an undo: a linked run waits only for as long as its send-back stands."""
    sent = (event.sent_to for event in run.all(Reviewed) if event.sent_to)
    for linked_id in dict.fromkeys(sent):
        with suppress(NotFound):
            _withdraw(linked_id, linked_id != run.sent_to)


def _withdraw(run_id: str, withdrawn: bool) -> None:
    from reflection.service.runs import background  # it loads the whole loop

    db = database()
    deadline = time.monotonic() + 2 * LEASE_SECONDS
    while (run := runs.load(db, run_id)).state == "running" and withdrawn and time.monotonic() < deadline:
        background.stop(run_id)
        time.sleep(_STOP_POLL_SECONDS)
    if run.withdrawn != withdrawn:
        run = append(run_id, lambda now: Withdrawn(attempt=len(now.all(Withdrawn)), undone=not withdrawn))
        lessons.relearn(run)


def undo_dead_ends(run: Run) -> Run:
    """A send-back whose linked run is deleted can't stand: nothing would wait in its place."""
    while run.sent_to and not linked(run):
        run = append(run.id, lambda now: Undone(attempt=len(now.decisions), note=_LINK_DELETED))
    return run


def sent_on(run: Run) -> list[Run]:
    """This run, and every stored one that began as a send-back of it, whether that stands or not."""
    found = [run]
    for sender in found:
        new = {decision.sent_to for decision in sender.all(Reviewed)} - {one.id for one in found}
        found += runs.load_many(database(), list(filter(None, new)))
    return found


def after_deletion(deleted: Run, was_decided: bool) -> None:
    """The run that was sent back to the deleted one waits again, unless the answer had been decided."""
    if not (sender_id := reviews.sender(database(), deleted.id)):
        return

    def rejected(now: Run) -> Reviewed:
        why = {"sent_to": None, "note": _LINK_DELETED, "at": time.time(), "attempt": len(now.decisions)}
        return now.standing[-1].model_copy(update=why)

    sender = append(sender_id, rejected) if was_decided else undo_dead_ends(runs.load(database(), sender_id))
    lessons.relearn(sender)
    follow(sender)


def append(run_id: str, make: Callable[[Run], Event]) -> Run:
    """Losing a race means reading the run again, so that `make` judges what the winner wrote."""
    db = database()
    for _ in range(_TRIES):
        run = runs.load(db, runs.resolve_id(db, run_id))
        if run.stop_reason is None:
            raise BadInput(f"Run {run.id} is still running; wait for it, or stop it, before you review it.")
        position = len(run.events)
        run.apply(make(run))
        if runs.append_unchanged(db, runs.Change.of(run, position)):
            return run
    raise Conflict("Somebody else is changing this run just now; look at it again, then decide.")
