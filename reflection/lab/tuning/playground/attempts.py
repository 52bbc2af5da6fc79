"""Numbered attempts on a label set. An attempt is one recipe, and the jobs that put the set's drafts before it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

from pydantic import BaseModel, TypeAdapter

from reflection.core.events import Called, Slot
from reflection.lab.tuning.judging import on_record
from reflection.lab.tuning.judging.cached_judge import CachedJudge, judge_of
from reflection.lab.tuning.labels import label_sets
from reflection.lab.tuning.labels.label_sets import LabelSet
from reflection.lab.tuning.labels.rows import Outcome, Outcomes, Sample
from reflection.models import endpoints
from reflection.models.request import Live
from reflection.recipes.recipe import Recipe
from reflection.runs.events import Event
from reflection.runs.journal import Journal
from reflection.runs.run import Run
from reflection.service import permissions
from reflection.service.jobs.stepwise import Job, Steps, Stepwise

Step = Literal["judge", "revise", "write"]
_OUTCOME, _EVENTS = TypeAdapter(Outcome), TypeAdapter(list[Event])
_in_flight: dict[tuple[str, str], Journal] = {}  # by job and task, for this process's pages to stream


class AttemptPlan(BaseModel):
    number: int
    given: Recipe  # as it was typed
    recipe: Recipe  # with its models settled
    tasks: list[tuple[Step, str]]  # each with its sample's key
    fresh: bool
    rights: permissions.Permissions


@dataclass(frozen=True, eq=False)
class Attempt:
    labels: LabelSet
    plan: AttemptPlan
    jobs: Sequence[Job]  # newest first

    @property
    def number(self) -> int:
        return self.plan.number

    @property
    def running(self) -> list[Job]:
        return [job for job in self.jobs if job.state == "running"]

    @cached_property
    def outcomes(self) -> Outcomes:
        known = {key: one for job in reversed(self.jobs) for key, one in _outcomes(job, self.labels).items()}
        return {sample: known[sample.key] for sample in self.labels.samples if sample.key in known}

    @cached_property
    def waiting(self) -> set[tuple[Step, str]]:
        return {task for job in self.running if not job.stop_requested for task in plan_of(job.id).tasks}

    def run(self, sample: Sample, *, written: bool = False) -> tuple[Run, dict[Slot, Live]] | None:
        """Its newest critique or revision of this draft, or its own draft for the question, and what is streaming."""
        name = _name("write" if written else "judge", sample.key)
        for job in self.jobs:
            if journal := _in_flight.get((job.id, name)):
                run = Run(journal.run.id, list(journal.run.events))
                return run, _with_replies(run, dict(journal.live))
            if events := ATTEMPT.text(job.id, f"run {name}"):
                return Run(job.id + name, _EVENTS.validate_json(events)), {}
        return None


def attempts(labels: LabelSet) -> list[Attempt]:
    """Oldest first."""
    jobs: dict[int, list[Job]] = {}
    for job in ATTEMPT.newest(labels.id):
        jobs.setdefault(plan_of(job.id).number, []).append(job)
    return [Attempt(labels, plan_of(jobs[number][0].id), jobs[number]) for number in sorted(jobs)]


def start(
    labels: LabelSet,
    given: Recipe,
    rights: permissions.Permissions,
    first: tuple[Step, Sample] | None = None,
    *,
    fresh: bool = False,
    alone: bool = False,
) -> bool:
    """Begins the next attempt or, if nothing changed, does what the last has not done. False if that is nothing.

    With `fresh` no earlier reply is reused, and with `alone` other attempts stop. Raises if the recipe can't run.
    """
    judge_of(given, rights)
    recipe = permissions.complete(given, rights).model_copy(update={"name": "attempt", "version": None})
    last = every[-1] if (every := attempts(labels)) else None
    same = last if last and last.plan.recipe == recipe and not fresh else None
    tasks = _tasks(labels, first)
    if same:
        done = _done(same, first[1] if first else None) | same.waiting
        tasks = [task for task in tasks if task not in done]
    number = same.number if same else last.number + 1 if last else 1
    if tasks:
        plan = AttemptPlan(number=number, given=given, recipe=recipe, tasks=tasks, fresh=fresh, rights=rights)
        ATTEMPT.launch(labels.id, plan.model_dump_json(), len(tasks))
    stop([one for one in every if alone and one is not same])
    return bool(tasks)


def _tasks(labels: LabelSet, first: tuple[Step, Sample] | None) -> list[tuple[Step, str]]:
    tasks: list[tuple[Step, str]] = [(first[0], first[1].key)] if first else []
    for row in (*labels.visible, *labels.held_out):
        if first != ("revise", row.sample):  # a revision begins with its critique
            tasks.append(("judge", row.sample.key))
    return list(dict.fromkeys(tasks))


def _done(attempt: Attempt, opened: Sample | None) -> set[tuple[Step, str]]:
    """A failed call is made again, and so is the open draft's if it was not explained."""
    judged = attempt.outcomes.items()
    return {("judge", one.key) for one, got in judged if not (got.problem or (got.terse and one == opened))}


def stop(some: Sequence[Attempt]) -> None:
    for job in (job for attempt in some for job in attempt.running):
        ATTEMPT.cancel(job.id)


def _with_replies(run: Run, live: dict[Slot, Live]) -> dict[Slot, Live]:
    """A critic's reply stays in view while it is asked what that meant."""
    for event in run.all(Called):
        if event.critic and event.slot in live and not (event.attempt or event.call.odds):
            live[event.slot] = Live(f"{event.call.reply}\n\n*Asking it for quotes and a score…*")
    return live


def _name(step: Step, key: str) -> str:
    return f"new {key}" if step == "write" else key


@lru_cache(maxsize=512)
def plan_of(job_id: str) -> AttemptPlan:
    return AttemptPlan.model_validate_json(ATTEMPT.text(job_id))


@lru_cache(maxsize=64)
def _outcomes(job: Job, labels: LabelSet) -> dict[str, Outcome]:
    """Read anew when the set changes too, as an answer that leaves it takes its outcomes along."""
    return {key: _OUTCOME.validate_json(text) for key, text in ATTEMPT.texts(job.id, "outcome ").items()}


async def _work(steps: Steps) -> None:
    job, plan = steps.job, AttemptPlan.model_validate_json(steps.plan)
    labels = await asyncio.to_thread(label_sets.load, job.name)
    rows, judge = {row.sample.key: row for row in labels.rows}, CachedJudge(plan.rights, fresh=plan.fresh)
    done = await asyncio.to_thread(_outcomes, job, labels)
    # Explaining takes the built-in model most of its time, so it explains only the open draft.
    is_slow = plan.recipe.critic.endpoint == endpoints.BUILT_IN

    async def do(task: tuple[Step, str]) -> None:
        step, row, name = task[0], rows[task[1]], _name(*task)
        sample = replace(row.sample, answer="") if step == "write" else row.sample

        def watch(journal: Journal) -> None:
            _in_flight[job.id, name] = journal

        try:
            reasons = not row.held_out and (task == plan.tasks[0] or not is_slow)
            drafts = 2 if step == "revise" else 1
            outcome = await judge.verdicts(plan.recipe, sample, reasons=reasons, drafts=drafts, watch=watch)
            results = {f"outcome {name}": _OUTCOME.dump_json(outcome, exclude_defaults=True).decode()}
            if (journal := _in_flight.get((job.id, name))) and not row.held_out:
                results[f"run {name}"] = _EVENTS.dump_json(journal.run.events).decode()
            await steps.save(results)
        finally:
            _in_flight.pop((job.id, name), None)

    left = [task for task in plan.tasks if task[1] in rows and _name(*task) not in done]
    await judge.each(plan.recipe, left, do)
    if judge.error:
        steps.end("error", judge.error)
    await asyncio.to_thread(on_record.trim)


ATTEMPT = Stepwise("attempt", _work, kept=100)
