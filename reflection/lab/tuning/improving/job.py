"""Improving a critic, in a command or as a job of the app: a search, and a test on the held-out rows."""

import asyncio
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, ValidationError

from reflection.errors import StoreError
from reflection.lab.statistics import as_dict
from reflection.lab.tuning import prompts_in_use
from reflection.lab.tuning.improving.learning import learn
from reflection.lab.tuning.improving.plan import ImprovePlan, Method
from reflection.lab.tuning.improving.rewriting import rewrite
from reflection.lab.tuning.improving.search import Search, SearchProgress, judge_all
from reflection.lab.tuning.judging import on_record
from reflection.lab.tuning.judging.cached_judge import CachedJudge
from reflection.lab.tuning.labels import label_sets
from reflection.lab.tuning.scores.agreement import Comparison, Finding, Score
from reflection.recipes.recipe import Recipe
from reflection.runs.run import Usage
from reflection.service.jobs.stepwise import Job, Steps, Stepwise
from reflection.text.phrases import counted

_RESULT = "result"


class Improvement(BaseModel):
    method: Method
    given: Recipe
    proposed: Recipe | None = None  # None if nothing helped
    changes: list[tuple[str, str, str]] = []  # each setting, with its old and new text
    comparison: Comparison | None = None
    lack: str | None = None  # why no search was made
    notes: list[str] = []
    search_tokens: int = 0
    failed: int = 0  # verdicts lost to failed calls

    @property
    def does_no_harm(self) -> bool:
        """Whether there is a proposal, and it did at least as well on the held-out rows."""
        return bool(self.proposed and self.comparison and (gain := self.comparison.gain) and gain.mean >= 0)

    @property
    def finding(self) -> Finding:
        return self.comparison.finding if self.comparison else "too few labels"

    @property
    def sentence(self) -> str:
        if not self.comparison:
            return self.lack or ""
        lost = f" Failed calls left {counted(self.failed, 'verdict')} out of this." if self.failed else ""
        if self.proposed:
            return self.comparison.sentence + lost
        before = self.comparison.before
        return (
            "No clear gain: nothing that was tried helped, so there is no change to propose. "
            f"The critic agrees with {before.agreed:,} of {before.total:,} held-out labels.{lost}"
        )

    def lines(self) -> list[str]:
        """For a terminal."""
        lines = [self.sentence]
        if self.proposed and (found := self.comparison):
            table = [("Held out", "Before", "After"), *found.lines()]
            lines += [*(f"{name:18}{before:26}{after}" for name, before, after in table), found.detail, ""]
        for setting, before, after in self.changes:
            lines += filter(None, [f"{setting}:", before and f"  - {before}", after and f"  + {after}"])
        return [*lines, *self.notes]

    def to_dict(self) -> dict[str, Any]:
        found = self.comparison
        return {
            "sentence": self.sentence,
            "finding": self.finding,
            "better": self.finding == "better",
            "method": self.method,
            "before": found and _score(found.before),
            "after": found and _score(found.after),
            "gain": found and as_dict(found.gain),
            "left_out": found.left_out if found else 0,
            "changes": [dict(zip(("setting", "before", "after"), one, strict=True)) for one in self.changes],
            "notes": self.notes,
            "proposed": self.proposed and self.proposed.to_yaml(),
            "search_tokens": self.search_tokens,
        }


def _score(score: Score) -> dict[str, Any]:
    return {"agreement": as_dict(score.agreement), **score._asdict(), "tokens": round(score.tokens)}


async def improve(plan: ImprovePlan, cached_judge: CachedJudge, progress: SearchProgress) -> Improvement:
    """Every reply is kept and every step follows from the replies, so to resume is to call this again."""
    if plan.lack:
        return Improvement(method=plan.method, given=plan.given, lack=plan.lack)
    await asyncio.to_thread(on_record.trim)
    search = Search(plan.recipe, plan.tuning, plan.budget, plan.proposer, cached_judge, progress)
    proposal = await (learn if plan.method == "rules" else rewrite)(search)
    spent, recipe = search.spent, plan.recipe.edited(proposal.changes)
    progress.text = "Testing the critic as it stands on the held-out answers"
    before = after = await judge_all(cached_judge, plan.recipe, plan.held_out, progress, keep=True)
    if changed := recipe != plan.recipe:
        progress.text = "Testing the proposal on the held-out answers"
        after = await judge_all(cached_judge, recipe, plan.held_out, progress, keep=True)
    return Improvement(
        method=plan.method,
        given=plan.given,
        proposed=plan.given.edited(proposal.changes) if changed else None,
        changes=prompts_in_use.changes(plan.recipe, recipe),
        comparison=Comparison.of(plan.rows, before, after),
        notes=list(proposal.notes),
        search_tokens=spent,
        failed=cached_judge.failed,
    )


class Status(BaseModel):
    progress: SearchProgress = SearchProgress()
    paid: Usage = Usage(0, 0, 0, 0.0)


def launch(plan: ImprovePlan) -> str:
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
