"""What a run or a recording brings to the playground: its first draft, and its recipe."""

from functools import lru_cache

from reflection.core.events import Drafted
from reflection.lab.tuning.labels import label_sets, sources
from reflection.lab.tuning.labels.rows import Labelled, Sample
from reflection.models.choice import ModelChoice
from reflection.recipes.recipe import Recipe
from reflection.runs.events import Started
from reflection.runs.run import Run
from reflection.service import permissions
from reflection.service.runs import examples, history

_SHORT_CHARS = 1000


def latest_run() -> Run | None:
    return next((run for run in history.whole_runs(10) if run.drafts), None)


def first_draft(run: Run) -> Sample:
    return sources.of_run(run, run.drafts[0].text)


@lru_cache(maxsize=8)
def unjudged(sample: Sample) -> Run:
    """For the viewer to show."""
    started = Started(question=sample.question, messages=sample.messages, recipe=Recipe())
    return Run(sample.key, [started, Drafted(iteration=1, text=sample.answer, given=True)])


def recorded_drafts() -> list[Sample]:
    """Of the recordings that need no documents. Long ones come last, as the first try should be quick."""
    runs = (examples.recording(example.name).runs[0] for example in examples.recorded())
    drafts = [first_draft(run) for run in runs if not run.recipe.docs]
    return sorted(drafts, key=lambda one: len(one.task + one.answer) > _SHORT_CHARS)


def pin(run: Run | None) -> Sample:
    """With no run, a recording's draft."""
    sample = first_draft(run) if run else recorded_drafts()[0]
    label_sets.pin([Labelled(sample, None)])
    return sample


def recipe_of(run: Run, rights: permissions.Permissions) -> Recipe:
    """Without the defaults that the run filled in, so that a kept version follows the model in use."""
    recipe = run.recipe
    usual = permissions.complete(Recipe(refine_prompt=recipe.refine_prompt), rights)
    unset = {"writer": ModelChoice(), "critic": ModelChoice(), "revise": None}
    if recipe.writer != usual.writer:  # the critic's default is the writer's model
        del unset["critic"]
    return recipe.model_copy(
        update={n: empty for n, empty in unset.items() if getattr(recipe, n) == getattr(usual, n)}
    )
