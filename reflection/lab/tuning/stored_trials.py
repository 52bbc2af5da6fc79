"""The app's trials, as jobs: each answer is a step, so a restart loses only the calls in flight."""

import asyncio
from dataclasses import dataclass
from functools import lru_cache

from pydantic import BaseModel, TypeAdapter, ValidationError

from reflection.errors import StoreError
from reflection.lab.tuning.judging.cached_judge import CachedJudge, judge_of
from reflection.lab.tuning.labels.rows import Outcome, Sample
from reflection.lab.tuning.trials import Step, Trial
from reflection.recipes.recipe import Recipe
from reflection.runs.run import Usage
from reflection.service import permissions
from reflection.service.jobs.stepwise import Job, Steps, Stepwise

_OUTCOMES, _USAGE = TypeAdapter(list[Outcome]), TypeAdapter(Usage)


class _Plan(BaseModel):
    samples: list[Sample]
    unseen: list[int]
    recipes: list[Recipe]
    titles: list[str]
    judge: str
    step: Step
    fresh: bool
    rights: permissions.StoredPermissions


@dataclass(frozen=True)
class Stored:
    trial: Trial
    titles: list[str]  # of its recipes, however the form has changed since
    judge: str  # the last recipe's


def launch(trial: Trial, name: str, titles: list[str]) -> str:
    """Its models are settled now, so that it goes on with the same ones. Each process finds its own keys."""
    trial.prepare()
    rights = trial.cached_judge.rights
    plan = _Plan(
        samples=list(trial.samples),
        unseen=[place for place, sample in enumerate(trial.samples) if sample in trial.unseen],
        recipes=[permissions.complete(recipe, rights) for recipe in trial.recipes],
        titles=titles,
        judge=judge_of(trial.recipes[-1], rights),
        step=trial.step,
        fresh=trial.cached_judge.fresh,
        rights=rights,
    )
    return TRIAL.launch(name, plan.model_dump_json(), len(trial.samples))


@lru_cache(maxsize=4)
def read(job: Job) -> Stored:
    """With the results so far. Readers share one copy: it must not be changed."""
    return _restore(job)


def _restore(job: Job) -> Stored:
    try:
        plan = _Plan.model_validate_json(TRIAL.text(job.id))
        cached_judge = CachedJudge(plan.rights, fresh=plan.fresh)
        cached_judge.paid = _USAGE.validate_json(job.progress) if job.progress else cached_judge.paid
        trial = Trial(
            plan.samples, plan.recipes, plan.step, cached_judge, [plan.samples[n] for n in plan.unseen]
        )
        trial.finished = {
            int(place): _OUTCOMES.validate_json(row) for place, row in TRIAL.texts(job.id, "row ").items()
        }
    except ValidationError:
        raise StoreError(
            "This trial is damaged, or from another Reflection Studio; start a new one."
        ) from None
    return Stored(trial, plan.titles, plan.judge)


async def _work(steps: Steps) -> None:
    trial = (await asyncio.to_thread(_restore, steps.job)).trial
    steps.note = lambda: _USAGE.dump_json(trial.cached_judge.paid).decode()
    await trial.work(lambda place, row: steps.save({f"row {place}": _OUTCOMES.dump_json(row).decode()}))
    if trial.cached_judge.error:
        steps.end("error", trial.cached_judge.error)


TRIAL = Stepwise("trial", _work, kept=40)
