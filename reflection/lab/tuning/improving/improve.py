"""The whole work: judge the rows, search on those in sight, and measure the proposal on the held-out ones."""

from typing import Any

from pydantic import BaseModel

from reflection.lab.tuning import prompts_in_use
from reflection.lab.tuning.comparing import Comparison, Finding, compare, decided
from reflection.lab.tuning.improving.learning import learn
from reflection.lab.tuning.improving.plan import Method, Plan
from reflection.lab.tuning.improving.rewriting import rewrite
from reflection.lab.tuning.improving.search import Progress, Search, judge_all
from reflection.lab.tuning.judging.cached_judge import CachedJudge
from reflection.lab.tuning.scores.agreement import interval_dict
from reflection.recipes.recipe import Recipe


class Improvement(BaseModel):
    method: Method
    given: Recipe
    proposed: Recipe | None = None  # None if nothing helped on the rows in sight
    changes: list[tuple[str, str, str]] = []  # each setting, with its old and new text
    comparison: Comparison | None = None
    lack: str | None = None  # why no search was made
    notes: list[str] = []
    search_tokens: int = 0

    @property
    def finding(self) -> Finding:
        return "too few labels" if self.lack or not self.comparison else self.comparison.finding

    @property
    def sentence(self) -> str:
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
            "before": found and found.before.to_dict(),
            "after": found and found.after.to_dict(),
            "gain": found and interval_dict(found.gain),
            "left_out": found.left_out if found else 0,
            "changes": [dict(zip(("setting", "before", "after"), one, strict=True)) for one in self.changes],
            "notes": self.notes,
            "proposed": self.proposed and self.proposed.to_yaml(),
            "search_tokens": self.search_tokens,
        }


async def improve(plan: Plan, cached_judge: CachedJudge, progress: Progress) -> Improvement:
    """Every reply is kept and every step follows from the replies, so to resume is to call this again."""
    if plan.lack:
        return Improvement(method=plan.method, given=plan.given, lack=plan.lack)
    progress.text = "Judging the rows as the critic stands"
    before = await judge_all(cached_judge, plan.recipe, plan.rows, progress, keep=True)
    rows = decided(plan.tuning, before)
    if len({row.good for row in rows}) < 2:
        lack = "Too few labels to learn from: the critic's replies on the rows in sight could not be read."
        return Improvement(method=plan.method, given=plan.given, lack=lack)
    in_sight = {row.sample: before[row.sample] for row in rows}
    search = Search(plan.recipe, rows, in_sight, plan.budget, plan.proposer, cached_judge, progress)
    proposal = await (learn if plan.method == "rules" else rewrite)(search)
    spent, after, recipe = search.spent, before, plan.recipe.edited(proposal.changes)
    if changed := recipe != plan.recipe:
        progress.text = "Judging the rows with the proposal"
        after = await judge_all(cached_judge, recipe, plan.rows, progress, keep=True)
    return Improvement(
        method=plan.method,
        given=plan.given,
        proposed=plan.given.edited(proposal.changes) if changed else None,
        changes=prompts_in_use.changes(plan.recipe, recipe),
        comparison=compare(plan.rows, before, after),
        notes=list(proposal.notes),
        search_tokens=spent,
    )
