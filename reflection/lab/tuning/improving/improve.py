"""The whole work: search on the rows that are not held out, and measure the proposal on those that are."""

from typing import Any

from pydantic import BaseModel

from reflection.lab.statistics import as_dict
from reflection.lab.tuning import prompts_in_use
from reflection.lab.tuning.improving.learning import learn
from reflection.lab.tuning.improving.plan import ImprovePlan, Method
from reflection.lab.tuning.improving.rewriting import rewrite
from reflection.lab.tuning.improving.search import Search, SearchProgress, judge_all
from reflection.lab.tuning.judging.cached_judge import CachedJudge
from reflection.lab.tuning.scores.agreement import Comparison, Finding, Score
from reflection.recipes.recipe import Recipe
from reflection.text.phrases import counted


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
        return "too few labels" if self.lack or not self.comparison else self.comparison.finding

    @property
    def sentence(self) -> str:
        lost = (
            f" Failed calls left {counted(self.failed, 'verdict')} out of this result." if self.failed else ""
        )
        return self._outcome + lost

    @property
    def _outcome(self) -> str:
        if self.lack or not self.comparison:
            return self.lack or ""
        if self.proposed:
            return self.comparison.sentence
        before = self.comparison.before
        return (
            "No clear gain: nothing that was tried helped, so there is no change to propose. "
            f"The critic agrees with {before.agreed:,} of {before.total:,} held-out labels."
        )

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
