"""A person's decision on a run, its undo, and ratings of its verdicts."""

from reflection.checks import measure
from reflection.core.events import Decision, Rated, Reviewed, Slot, Undone
from reflection.errors import BadInput, Conflict
from reflection.runs.run import Run
from reflection.service.feed import webhook
from reflection.service.jobs import engine
from reflection.service.knowledge import lessons
from reflection.service.review import links
from reflection.service.review.links import append
from reflection.service.runs import history
from reflection.service.runs.tasks import clean_text
from reflection.text.phrases import shorten

_DID = {
    "approved": "approved this answer",
    "overridden": "overrode this answer",
    "override approved": "approved the override of this answer",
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
    """Decide on `run.answer`.

    `seen` is `len(run.decisions)` as the reviewer saw it; if there are more by now, nothing is recorded.
    """

    def decide(run: Run) -> Reviewed:
        require_seen(run, seen)
        links.require_open(run)
        if (
            run.answer is None
            and decision != "overridden"
            and not (decision == "rejected" and run.review_reason)
        ):
            raise BadInput(
                f"Run {run.id} has no draft to decide on; resume it, or override it with your own answer."
            )
        confirms = decision == "approved" and run.answer != run.output
        return Reviewed(
            attempt=len(run.decisions),
            decision="overridden" if confirms else decision,
            text=_override(run, text) if decision == "overridden" else run.answer or "",
            note=_note(note),
            reviewer=reviewer,
            sent_to=sent_to,
            confirms=confirms,
        )

    return _followed(append(run_id, decide))


def review_for_caller(
    run_id: str, decision: Decision, *, text: str | None, note: str, reviewer: str, replace: bool
) -> Run:
    """Decide on the answer that `run_id` stands for now, which after a send-back is in another run."""
    run = links.latest(history.get_run(run_id))
    if links.is_launching(run):
        raise BadInput(f"Run {run.id} was just sent back; wait for its new answer before you review it.")
    if run.review and not replace:
        raise Conflict(
            f"Run {run.id} is already {run.review.decision}; "
            'to decide again, send "replace": true, and both decisions stay on record.'
        )
    review(run.id, decision, text=text, note=note, reviewer=reviewer, seen=len(run.decisions))
    return history.for_caller(run_id)


def approve_as_shown(shown: Run, reviewer: str) -> Run:
    """Unless the run has changed since it was read."""
    require_shown(history.get_run(shown.id), shown.answer)
    return review(shown.id, "approved", reviewer=reviewer, seen=len(shown.decisions))


def undo(
    run_id: str, *, note: str = "", reviewer: str = "", seen: int | None = None, replace: bool = False
) -> Run:
    """Take back the standing decision; a colleague's only with `replace`. Both stay on record."""

    def take_back(run: Run) -> Undone:
        require_seen(run, seen)
        if run.review is None:
            raise BadInput(f"Run {run.id} has no decision to undo.")
        if not replace and is_a_colleagues(run, reviewer):
            raise Conflict(
                f"{run.review.reviewer} {_DID[run.review.outcome]}, so their decision was not undone."
            )
        links.require_open(run)
        return Undone(attempt=len(run.decisions), note=_note(note), reviewer=reviewer)

    return _followed(links.undo_dead_ends(append(run_id, take_back)))


def _followed(run: Run) -> Run:
    lessons.relearn(run)
    links.follow(run)
    webhook.nudge(run)
    return run


def rate(run_id: str, slot: Slot, right: bool | None, *, reviewer: str = "") -> Run:
    """Say whether a verdict is right. None takes the rating back."""

    def rated(run: Run) -> Rated:
        known = {(draft.iteration, v.critic, v.aspect) for draft in run.drafts for v in draft.verdicts}
        if slot not in known:
            raise BadInput(f"Draft {slot.iteration} of run {run.id} has no such verdict; look at it again.")
        return Rated(**slot._asdict(), attempt=len(run.all(Rated)), right=right, reviewer=reviewer)

    return append(run_id, rated)


def require_seen(run: Run, seen: int | None) -> None:
    if seen is not None and seen != len(run.decisions):
        raise Conflict(f"{last_decision(run)} Yours was not recorded.")


def require_shown(run: Run, answer: str | None) -> None:
    if answer != run.answer:
        raise Conflict("The answer changed while you had it open. Your decision was not recorded.")


def is_a_colleagues(run: Run, reviewer: str) -> bool:
    """Whether somebody else made the standing decision."""
    return bool(run.review and run.review.reviewer not in ("", reviewer))


def require_no_objection(run: Run, *, approves: bool, reviewer: str) -> None:
    """Refuse to replace a colleague's decision. Approving the text that they accepted replaces nothing."""
    theirs = run.review
    if theirs and is_a_colleagues(run, reviewer) and not (approves and theirs.decision != "rejected"):
        raise Conflict(f"{theirs.reviewer} {_DID[theirs.outcome]} before you. Yours was not recorded.")


def last_decision(run: Run) -> str:
    """Who did what last, as a sentence."""
    if not run.decisions:
        return "Nobody has decided on this run."
    last = run.decisions[-1]
    did = _DID[last.outcome] if isinstance(last, Reviewed) else "undid a decision on this answer"
    why = f" (“{shorten(last.note, 200)}”)" if last.note else ""
    return f"{last.reviewer or 'Somebody else'} {did} while you had it open{why}."


def _override(run: Run, text: str | None) -> str:
    text, schema = clean_text(text, "answer"), run.started.answer_schema
    if schema is not None and (faults := engine.call(measure("json", schema or True, text)).findings):
        raise BadInput(
            f"Its program reads this answer as JSON of a schema. {faults[0].problem} Correct that first."
        )
    return text


def _note(note: str) -> str:
    return clean_text(note, "note") if note.strip() else ""
