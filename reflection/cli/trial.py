"""Judging a file's answers, or improving a critic on them, while the terminal says how far it is."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from typer import Exit

from reflection.cli.options import print_json, tell
from reflection.errors import BadInput
from reflection.lab.tuning.improving.job import Improvement, improve
from reflection.lab.tuning.improving.plan import ImprovePlan
from reflection.lab.tuning.improving.search import SearchProgress
from reflection.lab.tuning.judging import on_record
from reflection.lab.tuning.judging.cached_judge import MAX_ANSWERS, CachedJudge, judge_of
from reflection.lab.tuning.labels.rows import Labelled, Outcome, Outcomes, Sample
from reflection.recipes.placeholders import run_warnings
from reflection.recipes.recipe import Recipe
from reflection.runs.run import Usage
from reflection.service.jobs import engine
from reflection.service.permissions import PROGRAM
from reflection.text.phrases import counted


class Trial:
    def __init__(self, rows: Sequence[Labelled], recipe: Recipe, keys: dict[str, str], fresh: bool) -> None:
        self.recipe, self._judge = recipe, CachedJudge(PROGRAM, keys, fresh)
        self._samples = list(dict.fromkeys(row.sample for row in rows))
        self._outcomes: dict[Sample, Outcome] = {}

    def run(self, *, is_gate: bool = False) -> Outcomes:
        """Ctrl-C ends it early, with what is finished."""
        recipe, judge, samples = self.recipe, self._judge, self._samples
        if not 0 < len(samples) <= MAX_ANSWERS:
            raise BadInput(f"That is {len(samples):,} answers to judge; give 1 to {MAX_ANSWERS:,}.")
        judge_of(recipe, PROGRAM)
        on_record.trim()
        calls = counted(engine.call(judge.new_calls(recipe, samples)), "new call")
        tell(*run_warnings(recipe), f"Judging {counted(len(samples), 'answer')} in about {calls}.")
        with suppress(KeyboardInterrupt):
            engine.call(judge.each(recipe, samples, self._judge_one))
        decided = [sample for sample, outcome in self._outcomes.items() if outcome.decided]
        if is_gate and decided and judge.reused and not judge.error:
            direct = replace(judge, bypass=True)  # kept replies prove nothing of the model today
            judge.error = engine.call(direct.verdicts(recipe, decided[0], keep=False)).problem or None
            judge.paid = direct.paid
        return self._outcomes

    async def _judge_one(self, sample: Sample) -> None:
        self._outcomes[sample] = await self._judge.verdicts(self.recipe, sample)
        done, total = len(self._outcomes), len(self._samples)
        if 10 * done // total > 10 * (done - 1) // total:
            tell(f"{done:,} of {total:,}")

    def report(
        self, facts: dict[str, Any], lines: list[str], as_json: bool, failure: str | None = None
    ) -> None:
        """Prints the result, and exits."""
        outcomes, total = self._outcomes.values(), len(self._samples)
        counts, unjudged = Counter(outcome.status for outcome in outcomes), total - len(outcomes)
        apart = {"unscored": counts["unscored"], "errors": counts["error"], "not_judged": unjudged}
        problem = next((outcome.problem for outcome in outcomes if outcome.problem), None)
        error = self._judge.error or (None if any(outcome.decided for outcome in outcomes) else problem)
        if lost := ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in apart.items() if count):
            facts["sentence"] += f" Left out of {counted(total, 'answer')}: {lost}."
        if as_json:
            usage = asdict(self._judge.paid)
            print_json({"recipe": self.recipe.label, **facts, **apart, "usage": usage, "error": error})
        else:
            print(facts["sentence"], *lines, sep="\n")
        tell(error or problem, failure)
        raise Exit(1 if error or failure else 130 if unjudged else 0)


def follow_improvement(plan: ImprovePlan, keys: dict[str, str]) -> tuple[Improvement, Usage]:
    """With what was paid for."""
    judge, progress, told = CachedJudge(PROGRAM, keys), SearchProgress(), set[str]()

    async def reported() -> Improvement:
        work = asyncio.ensure_future(improve(plan, judge, progress))
        try:
            while not (await asyncio.wait([work], timeout=0.2))[0]:
                news = [*(f"Found: {rule}" for rule in progress.rules), f"{progress.text}…"]
                tell(*(line for line in news if line not in told))
                told.update(news)
            return work.result()
        finally:
            work.cancel()

    if not plan.lack:
        unused = f" {plan.rows_unused:,} rows are left out." if plan.rows_unused else ""
        tell(f"The search takes up to {plan.budget:,} tokens, and judging the rows comes on top.{unused}")
    try:
        return engine.call(reported()), judge.paid
    except KeyboardInterrupt:
        tell("Stopped. Run the same command to go on: no call is paid for twice.")
        raise Exit(130) from None
