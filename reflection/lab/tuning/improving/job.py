"""Improving as a background job of the app."""

import asyncio
from functools import lru_cache

from pydantic import BaseModel, ValidationError

from reflection.errors import StoreError
from reflection.lab.tuning.improving.improve import Improvement, improve
from reflection.lab.tuning.improving.plan import ImprovePlan
from reflection.lab.tuning.improving.search import SearchProgress
from reflection.lab.tuning.judging import on_record
from reflection.lab.tuning.judging.cached_judge import CachedJudge
from reflection.lab.tuning.labels import label_sets
from reflection.runs.run import Usage
from reflection.service.jobs.stepwise import Job, Steps, Stepwise

_RESULT = "result"


class Status(BaseModel):
    progress: SearchProgress = SearchProgress()
    paid: Usage = Usage(0, 0, 0, 0.0)


def launch(plan: ImprovePlan) -> str:
    on_record.trim()
    return IMPROVE.launch(plan.set_id, plan.model_dump_json(), 1)


def status(job: Job) -> Status:
    return Status.model_validate_json(job.progress or "{}")


@lru_cache(maxsize=4)
def read(job: Job) -> tuple[ImprovePlan, Improvement | None]:
    result = IMPROVE.text(job.id, _RESULT)
    return _plan(IMPROVE.text(job.id)), Improvement.model_validate_json(result) if result else None


def _plan(text: str) -> ImprovePlan:
    try:
        return ImprovePlan.model_validate_json(text)
    except ValidationError:
        raise StoreError("This job is damaged, or from another Reflection Studio; start a new one.") from None


async def _work(steps: Steps) -> None:
    plan, progress = await asyncio.to_thread(_plan, steps.plan), SearchProgress()
    cached_judge = CachedJudge(plan.rights, paid=status(steps.job).paid)
    steps.note = lambda: Status(progress=progress, paid=cached_judge.paid).model_dump_json()
    result = await improve(plan, cached_judge, progress)
    await steps.save({_RESULT: result.model_dump_json()})
    if not result.lack:
        await asyncio.to_thread(label_sets.note_tuning, plan.set_id)


IMPROVE = Stepwise("improve", _work, kept=5)
