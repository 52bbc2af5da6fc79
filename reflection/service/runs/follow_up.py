"""A person's turn in the loop: going on from a paused run, or from a finished one as a new, linked run."""

from dataclasses import dataclass
from uuid import uuid4

from reflection.core.draft import REVIEWER, SENT_BACK
from reflection.core.events import Commented, Compared, Critiqued, Drafted, Judged, Work
from reflection.core.verdict import Finding, Verdict
from reflection.errors import BadInput, Conflict
from reflection.loop import steps
from reflection.loop.caller import Caller
from reflection.models import endpoints
from reflection.recipes.recipe import MAX_ITERATIONS
from reflection.runs.events import Event, Started
from reflection.runs.journal import Journal
from reflection.runs.run import Run
from reflection.service.jobs import engine
from reflection.service.permissions import MEMBER, Permissions, require_allowed
from reflection.service.review.deciding import require_seen, review
from reflection.service.runs.advance import advance, require_resumable, take_over
from reflection.service.runs.background import launch
from reflection.service.runs.history import get_run
from reflection.service.runs.start import prompt_notes
from reflection.service.runs.tasks import clean_text
from reflection.store.database import database

COMMENTS = "comments"
MORE_DRAFTS = 2
_NOT_INHERITED = ("at", "review_draw", "inherited", "batch", "experiment", "rival", "original", "draft")


@dataclass(frozen=True)
class Feedback:
    """What a person did to one draft and its critique."""

    iteration: int
    reviewer: str = ""
    text: str | None = None  # the draft as they left it
    note: str = ""
    comments: tuple[Finding, ...] = ()
    dismissed: tuple[Finding, ...] = ()


def can_go_on(run: Run) -> bool:
    return not (run.holds_functions or run.started.own_key)


def go_on(run: Run, feedback: Feedback) -> None:
    """From a pause. With no feedback, the loop does what it would have done."""
    untouched = Feedback(feedback.iteration, feedback.reviewer, run.drafts[feedback.iteration - 1].text)
    if feedback != untouched:
        _require_something(run, feedback)
    events = [] if feedback == untouched else _events(run, feedback, COMMENTS)
    engine.spawn(advance(engine.call(_end_pause(run, feedback.iteration, events))))


def end_at(run: Run, feedback: Feedback) -> None:
    """End a paused run, with the draft that the person has before them as its answer."""
    chosen = Commented(
        iteration=feedback.iteration, attempt=len(run.all(Commented)), reviewer=feedback.reviewer
    )
    engine.call(_end_pause(run, feedback.iteration, [chosen], stop=True))


async def _end_pause(run: Run, iteration: int, events: list[Event], *, stop: bool = False) -> Journal:
    journal = await take_over(database(), run.id, lambda now: now.paused and len(now.drafts) == iteration)
    if journal is None:
        raise Conflict("Somebody else went on from this pause first. Nothing of yours was recorded.")
    for event in events:
        journal.add(event)
    if stop:
        steps.stop(Caller(journal), "cancelled")
    await journal.saved()
    return journal


def forked(run: Run, feedback: Feedback, *, rejected: bool = False) -> Run:
    """A linked run, ready to launch. A draft that was `rejected` is never returned in place of a revision."""
    new = fork(run, feedback.iteration)
    _require_something(run, feedback)
    events = _events(new, feedback, SENT_BACK if rejected else COMMENTS)
    cap = len(new.drafts) + sum(isinstance(event, Drafted) for event in events) + MORE_DRAFTS
    started = new.started.model_copy(update={"recipe": new.recipe.replace(max_iterations=cap)})
    return Run(new.id, [started, *new.events[1:], *events])


def revise_again(run: Run, feedback: Feedback, rights: Permissions = MEMBER) -> str:
    require_allowed(run.recipe, rights)
    for model in (run.recipe.writer, run.recipe.critic):
        if model.endpoint:
            endpoints.find(model.endpoint)  # that of an old or imported run may be gone
    return launch(forked(run, feedback))


def _require_something(run: Run, feedback: Feedback) -> None:
    draft = run.drafts[feedback.iteration - 1]
    found = [finding for _, finding in draft.open_findings] + list(draft.suggestions or ())
    said = feedback.note + "".join(comment.problem for comment in feedback.comments)
    is_edited = feedback.text not in (None, draft.text)
    if not (said.strip() or is_edited or draft.unscored or set(found) - set(feedback.dismissed)):
        raise BadInput("The writer needs to know what to change; write a note or a comment.")


def _events(run: Run, feedback: Feedback, aspect: str) -> list[Event]:
    """What the feedback adds to a run that ends with its draft."""
    draft, events, turn = run.drafts[-1], list[Event](), len(run.all(Commented))
    at, said = draft.iteration, [*feedback.comments, Finding(problem=feedback.note)]
    comments = tuple(
        Finding(
            quote=one.quote.strip() and clean_text(one.quote, "quote"),
            problem=clean_text(one.problem, "note"),
        )
        for one in said
        if one.problem.strip()
    )
    if feedback.text is not None and feedback.text != draft.text:
        at += 1
        text = clean_text(feedback.text, "draft")
        events.append(Drafted(iteration=at, text=text, given=True, revises=draft.iteration))
    if comments:
        verdict = Verdict(
            critic=REVIEWER,
            aspect=aspect,
            score=0,
            shown="not approved",
            findings=comments,
            source="person",
            blocking=True,
        )
        events.append(Judged(iteration=at, critic=REVIEWER, aspect=aspect, attempt=turn, verdict=verdict))
    return [
        *events,
        Commented(iteration=at, attempt=turn, reviewer=feedback.reviewer, dismissed=feedback.dismissed),
    ]


def fork(run: Run, iteration: int) -> Run:
    """A run that inherits all that was paid for up to this draft, and may write more.

    Near the most drafts, it keeps that one alone.
    """
    if not 1 <= iteration <= len(run.drafts):
        raise BadInput(f"Run {run.id} has no draft {iteration}; it has {len(run.drafts)}.")
    require_resumable(run)
    alone = iteration + 1 + MORE_DRAFTS > MAX_ITERATIONS  # a person's edit takes a place too
    events: dict[object, Event] = {}
    for event in run.events:
        if _is_inherited(run, event, iteration) and not (alone and 0 < event.iteration < iteration):
            moved: dict[str, object] = {"iteration": 1} if alone and event.iteration else {}
            if alone and isinstance(event, Drafted):
                moved |= {"revises": None, "patched": False, "polishes": False}
            key = event.iteration if isinstance(event, Critiqued) else event.key  # a resume repeats it
            events.setdefault(key, event.model_copy(update={**moved, "inherited": True}))
    opening = {name: value for name, value in run.started if name not in _NOT_INHERITED}
    opening["recipe"] = run.recipe.replace(max_iterations=(1 if alone else iteration) + MORE_DRAFTS)
    started = Started(**{**opening, "parent": run.id})
    return Run(uuid4().hex[:12], [started, *prompt_notes(run.recipe), *events.values()])


def _is_inherited(run: Run, event: Event, iteration: int) -> bool:
    if not isinstance(event, Work) or event.iteration > iteration:
        return False
    if isinstance(event, Judged) and event.verdict not in run.drafts[event.iteration - 1].verdicts:
        return False  # a resume asked for it again
    if event.iteration < iteration:
        return True
    ask_again = {verdict.critic for verdict in run.drafts[iteration - 1].verdicts if verdict.score is None}
    return not (isinstance(event, Critiqued | Compared | Commented) or event.critic in {REVIEWER, *ask_again})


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
    new = forked(run, feedback or Feedback(run.best, reviewer, run.answer, note), rejected=True)
    # Whoever asked for a change sees the result, and an uploaded row stays with its file.
    opening = {
        "recipe": new.recipe.replace(review="all"),
        "pauses": False,
        "batch": run.started.batch,
        "original": run.original_id,
    }
    linked = Run(new.id, [new.started.model_copy(update=opening), *new.events[1:]])
    seen = len(run.decisions)  # the fork is of the text as it was just read
    decided = review(run.id, "rejected", note=note, reviewer=reviewer, seen=seen, sent_to=linked.id)
    launch(linked)
    return decided
