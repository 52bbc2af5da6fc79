"""A new run that goes on from a draft of an earlier one, inheriting what was already paid for."""

from uuid import uuid4

from reflection.core.draft import EDITED_CRITIQUE, REVIEWER, SENT_BACK
from reflection.core.events import Compared, Critiqued, Drafted, Judged, Listed, Work
from reflection.core.verdict import Finding, Verdict
from reflection.errors import BadInput
from reflection.recipes.recipe import MAX_ITERATIONS, Recipe
from reflection.runs.events import Event
from reflection.runs.run import Run
from reflection.service.permissions import MEMBER, Permissions
from reflection.service.runs.advance import require_resumable
from reflection.service.runs.start import new_run, prompt_notes
from reflection.service.runs.tasks import clean_text


def fork(
    run: Run,
    iteration: int,
    *,
    recipe: Recipe | None = None,
    text: str | None = None,
    critique: str | None = None,
    note: str | None = None,
    more: int = 2,
    rights: Permissions = MEMBER,
) -> Run:
    """A run, ready to launch, that may write `more` drafts after this one.

    `text` replaces the draft. `critique` replaces its findings, and `note` adds one and rules the draft out.
    Scores by other critics don't compare, and a polished draft follows one that passed.
    There the fork keeps this one draft alone, as its first.
    """
    if not 1 <= iteration <= len(run.drafts):
        raise BadInput(f"Run {run.id} has no draft {iteration}; it has {len(run.drafts)}.")
    if not 0 <= more < MAX_ITERATIONS:
        raise BadInput(f"A fork may write 0 to {MAX_ITERATIONS - 1} more drafts.")
    if recipe is None:
        require_resumable(run)
    started = run.started if recipe is None else new_run(run.started.again(), recipe, rights=rights).started
    same_critics = started.recipe.judging == run.recipe.judging
    draft = run.drafts[iteration - 1]
    edited = text is not None and text != draft.text
    alone = not same_critics or draft.polishes or iteration + more > MAX_ITERATIONS
    place = 1 if alone else iteration

    events: list[Event] = [*prompt_notes(started.recipe)]
    redo = {verdict.critic for verdict in draft.verdicts if verdict.score is None}
    for event in run.events:
        if (
            not isinstance(event, Work)
            or event.iteration > iteration
            or (alone and 0 < event.iteration < iteration)
        ):
            continue
        current = event.iteration == iteration
        of_critics = bool(event.critic) or isinstance(event, Critiqued | Listed)
        if current and (edited or isinstance(event, Critiqued | Compared) or event.critic in redo):
            continue
        if (of_critics and not same_critics) or (isinstance(event, Judged) and _superseded(run, event)):
            continue
        if isinstance(event, Critiqued) and any(
            isinstance(e, Critiqued) and e.iteration == event.iteration for e in events
        ):
            continue
        moved: dict[str, object] = {"iteration": place} if current else {}
        if current and alone and isinstance(event, Drafted):
            moved |= {"revises": None, "patched": False, "polishes": False}
        events.append(event.model_copy(update={**moved, "inherited": True}))
    if edited:
        revises = None if alone else draft.revises
        events.append(Drafted(iteration=place, text=clean_text(text, "draft"), given=True, revises=revises))
    for aspect, words in ((EDITED_CRITIQUE, critique), (SENT_BACK, note)):
        if words is not None:
            events = [
                e for e in events if not (isinstance(e, Judged) and e.slot == (place, REVIEWER, aspect))
            ]
            events.append(_persons_verdict(place, aspect, clean_text(words, "note")))

    opening = {"recipe": started.recipe.replace(max_iterations=place + more), "parent": run.id, "draft": None}
    return Run(uuid4().hex[:12], [type(started)(**{**_kept(started), **opening}), *events])


def _superseded(run: Run, event: Judged) -> bool:
    """A verdict that a resume asked for again."""
    return event.verdict not in run.drafts[event.iteration - 1].verdicts


def _kept(started: Event) -> dict[str, object]:
    return {
        name: value
        for name, value in started
        if name
        not in ("at", "review_draw", "inherited", "batch", "experiment", "rival", "original", "metadata")
    }


def _persons_verdict(iteration: int, aspect: str, words: str) -> Judged:
    verdict = Verdict(
        critic=REVIEWER,
        aspect=aspect,
        score=0,
        shown="not approved",
        findings=(Finding(problem=words),),
        source="person",
        blocking=True,
    )
    return Judged(iteration=iteration, critic=REVIEWER, aspect=aspect, verdict=verdict)
