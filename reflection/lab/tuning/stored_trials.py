"""The app's trials, as jobs: each answer is a step, so a restart loses only the answers in flight."""

import asyncio
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from pydantic import BaseModel, TypeAdapter, ValidationError

from reflection.core.run import Usage
from reflection.errors import StoreError
from reflection.lab.tuning import trials
from reflection.lab.tuning.planted_faults import Planted
from reflection.lab.tuning.sources import Labels
from reflection.lab.tuning.trials import Outcome, Sample, Trial
from reflection.recipes.recipe import Recipe
from reflection.service import permissions
from reflection.service.jobs.stepwise import Contents, Job, Steps, Stepwise

_OUTCOMES, _USAGE = TypeAdapter(list[Outcome]), TypeAdapter(Usage)


@dataclass(frozen=True)
class About:
    """What a trial's results are drawn from, however the form has changed since."""

    titles: list[str]
    data: str | Labels | list[Planted] = ""


class _Plan(BaseModel):
    samples: list[Sample]
    recipes: list[Recipe]
    step: Literal["judge", "revise"]
    about: About | None
    asker: permissions.Asker


def launch(trial: Trial, name: str) -> str:
    """Its models are settled now, so that it goes on with the same ones. Each process finds its own keys."""
    trial.require_runnable()
    plan = _Plan(
        samples=list(trial.samples),
        recipes=[permissions.complete(recipe, trial.asker) for recipe in trial.recipes],
        step="revise" if trial.step is trials.revise else "judge",
        about=trial.about,
        asker=trial.asker,
    )
    return TRIAL.launch(name, plan.model_dump_json(), len(trial.samples))


@lru_cache(maxsize=4)
def read(job: Job) -> Trial:
    """With the results so far. Readers share one copy: it must not be changed."""
    trial = _restore(job.id, TRIAL.contents(job.id))
    trial.error = job.error
    return trial


def _restore(job_id: str, stored: Contents) -> Trial:
    try:
        plan = _Plan.model_validate_json(stored.plan)
        step = trials.revise if plan.step == "revise" else trials.judge
        trial = Trial(plan.samples, plan.recipes, step, plan.about, asker=plan.asker, id=job_id)
        trial.finished = {int(place): _OUTCOMES.validate_json(row) for place, row in stored.steps.items()}
        trial.spent = [_USAGE.validate_json(stored.progress)] if stored.progress else []
    except ValidationError:
        raise StoreError(
            "This trial is damaged, or from another Reflection Studio; start a new one."
        ) from None
    return trial


async def _work(steps: Steps) -> None:
    trial = await asyncio.to_thread(_restore, steps.holder.id, steps.stored)
    steps.note = lambda: _USAGE.dump_json(trial.usage).decode()
    await trial.work(lambda place, row: steps.save(str(place), _OUTCOMES.dump_json(row).decode()))
    if trial.error:
        steps.end("error", trial.error)


TRIAL = Stepwise("trial", _work, kept=40)
