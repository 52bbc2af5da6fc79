"""Trying a failed run again. A run records its recipe, so with another model that is a new, linked run."""

from contextlib import suppress
from typing import Any
from uuid import uuid4

from reflection.core.events import Called
from reflection.core.settings import Settings
from reflection.errors import BadInput
from reflection.models import endpoints
from reflection.models.choice import ModelChoice
from reflection.models.profiles import OVERRIDES
from reflection.recipes.recipe import Recipe
from reflection.runs.events import Started
from reflection.runs.run import Run
from reflection.service import permissions
from reflection.service.permissions import MEMBER, Permissions
from reflection.service.recipes import named_recipe
from reflection.service.review.deciding import review
from reflection.service.runs import background
from reflection.service.runs.advance import require_resumable


def replacement(run: Run) -> ModelChoice | None:
    """The model in use, if it has taken the place of the one that this run failed on."""
    old, new = run.recipe.writer, Recipe().completed(chosen_first=True).writer
    if not run.error or (new.endpoint == endpoints.BUILT_IN and endpoints.chosen() != new.endpoint):
        return None
    try:
        place = endpoints.find(old.endpoint or endpoints.BUILT_IN).name
    except BadInput:
        return new  # it was removed
    failed = {event.call.endpoint for event in run.all(Called) if event.call.error == run.error}
    if place not in failed or (place, old.model) == (new.endpoint, new.model):
        return None
    with suppress(BadInput):  # what the recipe itself names was not left to the choice on the Models page
        named = named_recipe(run.recipe.name).writer
        if named.endpoint == old.endpoint or (named.model and place == new.endpoint):
            return None
    return new


def try_again(run: Run, reviewer: str = "", rights: Permissions = MEMBER) -> str:
    """The id of the run that goes on: this one, or a new one with its replacement, from its best draft."""
    if not replacement(run):
        background.try_again(run)
        return run.id
    require_resumable(run)
    waiting = run.state == "awaiting_review"
    opening = dict(run.started) | {
        "recipe": permissions.complete(freed(run.recipe), rights),
        "draft": run.output or run.started.draft,
        "parent": run.id,
        "original": (run.started.original or run.id) if waiting else None,
        "batch": run.started.batch if waiting else None,
        "experiment": False,
        "rival": False,
    }
    del opening["at"]
    linked = Run(uuid4().hex[:12], [Started(**opening)])
    if waiting:  # the new run takes its place in the queue, and in its upload
        note = "Tried again with another model."
        review(run.id, "rejected", note=note, reviewer=reviewer, seen=len(run.decisions), sent_to=linked.id)
    return background.launch(linked)


def freed(recipe: Recipe) -> Recipe:
    """The recipe with all that pointed at its writer's endpoint left to the defaults again."""
    old = recipe.writer.endpoint
    judged_there = recipe.critic.endpoint == old

    def cleared(value: Any) -> Any:
        if isinstance(value, ModelChoice):
            if value.endpoint == old or (value.endpoint is None and judged_there):
                limit = None if old == endpoints.BUILT_IN else value.max_tokens
                return ModelChoice(temperature=value.temperature, max_tokens=limit)
        elif isinstance(value, Settings):
            return value.model_copy(update={name: cleared(inner) for name, inner in value})
        elif type(value) is tuple:
            return tuple(map(cleared, value))
        return value

    switches = [name for name in OVERRIDES if old == endpoints.BUILT_IN or not getattr(recipe, name)]
    unset: Recipe = cleared(recipe)
    return unset.model_copy(update=dict.fromkeys(switches))
