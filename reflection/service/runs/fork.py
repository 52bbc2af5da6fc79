"""A new run that goes on from a draft of an earlier one, inheriting what was already paid for."""

from uuid import uuid4

from reflection.core.draft import REVIEWER
from reflection.core.events import Commented, Compared, Critiqued, Drafted, Judged, Work
from reflection.errors import BadInput
from reflection.recipes.recipe import MAX_ITERATIONS
from reflection.runs.events import Event, Started
from reflection.runs.run import Run
from reflection.service.runs.advance import require_resumable
from reflection.service.runs.start import prompt_notes

MORE_DRAFTS = 2
_NOT_INHERITED = ("at", "review_draw", "inherited", "batch", "experiment", "rival", "original", "draft")


def fork(run: Run, iteration: int) -> Run:
    """A run that ends with this draft and may write more. Near the most drafts, it keeps that one alone."""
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
