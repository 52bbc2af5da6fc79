"""A person's turn in the loop: going on from a paused run, or from a finished one as a new, linked run."""

from collections.abc import Callable
from dataclasses import dataclass

from reflection.core.draft import REVIEWER, SENT_BACK
from reflection.core.events import Commented, Drafted, Judged
from reflection.core.verdict import Finding, Verdict
from reflection.errors import BadInput, Conflict
from reflection.loop import steps
from reflection.loop.caller import Caller
from reflection.models import endpoints
from reflection.runs.events import Event
from reflection.runs.journal import Journal
from reflection.runs.run import Run
from reflection.service.jobs import engine
from reflection.service.permissions import MEMBER, Permissions, require_allowed
from reflection.service.runs.advance import advance, take_over
from reflection.service.runs.background import launch
from reflection.service.runs.fork import MORE_DRAFTS, fork
from reflection.service.runs.tasks import clean_text
from reflection.store.database import database

COMMENTS = "comments"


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
    engine.spawn(advance(_end_pause(run, feedback.iteration, events)))


def end_at(run: Run, feedback: Feedback) -> None:
    """End a paused run, with the draft that the person has before them as its answer."""
    chosen = Commented(
        iteration=feedback.iteration, attempt=len(run.all(Commented)), reviewer=feedback.reviewer
    )
    _end_pause(run, feedback.iteration, [chosen], lambda journal: steps.stop(Caller(journal), "cancelled"))


def _end_pause(
    run: Run, iteration: int, events: list[Event], then: Callable[[Journal], None] = lambda journal: None
) -> Journal:
    async def take() -> Journal:
        journal = await take_over(database(), run.id, lambda now: now.paused and len(now.drafts) == iteration)
        if journal is None:
            raise Conflict("Somebody else went on from this pause first. Nothing of yours was recorded.")
        for event in events:
            journal.add(event)
        then(journal)
        await journal.saved()
        return journal

    return engine.call(take())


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
