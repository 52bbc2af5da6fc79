"""One row through every arm. Each step is a stored run with a fixed id, so doing it again costs nothing."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from reflection.checks.kind import MET
from reflection.core.draft import Draft
from reflection.core.events import Called, Drafted, Judged, Listed, Planned, Resumed, Synthesized, ToolUsed
from reflection.errors import BadInput, NotFound
from reflection.lab.datasets import Row
from reflection.lab.experiments.cells import GOOD, Cell, Spend, digest
from reflection.lab.experiments.plan import BEST_OF_N, Plan, with_checks
from reflection.lab.grading import grades
from reflection.recipes.recipe import Budget, Recipe
from reflection.runs.events import Event
from reflection.runs.journal import Journal
from reflection.runs.run import Run
from reflection.service.jobs.lease import in_store
from reflection.service.runs import advance, background
from reflection.service.runs.start import execute, new_run
from reflection.service.runs.stored_journal import LeasedJournal
from reflection.store import runs
from reflection.store.database import Database

_RESAMPLING_TEMPERATURE = 0.7


@dataclass
class RowRuns:
    db: Database
    experiment_id: str
    plan: Plan
    keys: Mapping[str, str]
    watch: Callable[[Journal], None]
    number: int
    row: Row
    _runs: dict[str, Run] = field(default_factory=dict)

    async def cells(self) -> list[Cell]:
        """In the order of the plan's arms."""
        try:
            recipes = [with_checks(recipe, self.row.own_checks()) for recipe in self.plan.recipes]
            first = await self._run("first", recipes[0].replace(max_iterations=1))
            writing = Spend.of(
                event.call for event in first.all(Called) if event.iteration and not event.critic
            )
            if not first.drafts:
                return [Cell(first.id, spend=writing, error=_failure(first))] * len(self.plan.arms)
            cells = [await self._cell([(first, first.drafts[0])], writing, None)]
            for place, recipe in enumerate(recipes):
                cells += await self._recipe_and_baseline(place, recipe, first)
        except BadInput as error:
            return [Cell(error=str(error))] * len(self.plan.arms)
        return cells

    async def _recipe_and_baseline(self, place: int, recipe: Recipe, first: Run) -> list[Cell]:
        """Both go on from one first draft and one critique of it, so that chance can't set them apart there."""
        opening = first
        if place:
            opening = await self._run(
                f"opening {place}", recipe.replace(max_iterations=1), _work(first, critique=False)
            )
        opened = _spend(opening) + _inherited(opening)
        run, spend = opening, opened
        if _failure(opening) is None:
            run = await self._run(
                f"recipe {place}", _what_is_left(recipe, opened), _work(opening, critique=True)
            )
            spend += _spend(run)
        cell = await self._cell([(run, draft) for draft in run.drafts], spend, _failure(run))
        if BEST_OF_N not in self.plan.baselines:
            return [cell]
        if cell.error:
            error = f"There is no spend to match, as the recipe failed: {cell.error}"
            return [Cell(opening.id, spend=opened, error=error), cell]
        return [await self._best_of_n(place, recipe, opening, opened, spend.tokens), cell]

    async def _best_of_n(self, place: int, recipe: Recipe, opening: Run, spend: Spend, tokens: int) -> Cell:
        heat = max(recipe.writer.temperature or 0, _RESAMPLING_TEMPERATURE)
        fresh = recipe.replace(
            name=f"{BEST_OF_N} ({recipe.name[:80]})",
            max_iterations=1,
            writer=recipe.writer.model_copy(update={"temperature": heat}),
        )
        last, drafts = opening, [(opening, opening.drafts[0])]
        while not last.passed and spend.tokens < tokens and _failure(last) is None:
            once_a_run: list[Event] = [*opening.all(Listed), *opening.own_answers]
            last = await self._run(f"sample {place} {len(drafts)}", fresh, once_a_run)
            spend += _spend(last)
            drafts += [(last, draft) for draft in last.drafts]
        if error := _failure(last):
            return Cell(last.id, spend=spend, error=error)
        return await self._cell(drafts, spend, None)

    async def _cell(self, drafts: Sequence[tuple[Run, Draft]], spend: Spend, error: str | None) -> Cell:
        if error:
            return Cell(drafts[-1][0].id, spend=spend, error=error)
        (run, best), curve = drafts[0], []
        try:
            for owner, draft in drafts:
                if draft.rank >= best.rank:
                    run, best = owner, draft
                curve.append(await self._grade(best.text))
        except _JudgeFailed as failure:
            return Cell(run.id, spend=spend, error=f"The fixed critic failed: {failure}")
        cell = Cell(
            run.id, curve[-1], tuple(curve), spend, has_expected=bool(self.row.expected), answer=best.text
        )
        return cell.with_verdicts(draft for _, draft in drafts)

    async def _grade(self, answer: str) -> float | None:
        if self.plan.grade in grades.BY_EXPECTED and self.row.expected:
            return 100.0 * await asyncio.to_thread(grades.is_right, answer, self.row, self.plan.grade)
        if self.plan.grade == "checks" and (checks := self.plan.grading_checks(self.row)):
            return 100.0 * all([(await check.measure(answer)).passes(MET) for check in checks])
        return await self._grade_by_judge(answer)

    async def _grade_by_judge(self, answer: str) -> float | None:
        run = await self._run(f"grade {digest(answer)}", self.plan.judge, draft=answer)
        if error := _failure(run):
            raise _JudgeFailed(error)
        score = run.self_score
        return score if score is None or self.plan.grade == "judge" else 100.0 * (score >= GOOD)

    async def _run(
        self, part: str, recipe: Recipe, work: Sequence[Event] = (), draft: str | None = None
    ) -> Run:
        if part not in self._runs:
            self._runs[part] = await self._finish(
                digest(f"{self.experiment_id} {self.number} {part}"), recipe, work, draft
            )
        return self._runs[part]

    async def _finish(self, run_id: str, recipe: Recipe, work: Sequence[Event], draft: str | None) -> Run:
        shared = self.plan.app and not self.db.is_sqlite
        try:
            stored = await in_store(self.db, lambda: runs.load(self.db, run_id))
        except NotFound:
            new = await asyncio.to_thread(
                new_run,
                self.row.task,
                recipe,
                draft=draft,
                batch=self.experiment_id,
                experiment=True,
                own_key=self.plan.own_key,
                rights=self.plan.rights,
            )
            copied = [_inherit(event, recipe) for event in work]
            stored = Run(run_id, [*new.events, *copied])
            if not shared:
                return await execute(stored, "experiment", self.keys, self.watch)
            await in_store(self.db, lambda: runs.create(self.db, stored, "experiment", owner=None))
        if shared and not stored.stop_reason:
            return await background.through_queue(self.db, stored, self.watch)
        if (
            _failure(stored)
            and stored.stop_reason
            and (journal := await LeasedJournal.claim(self.db, run_id))
        ):
            journal.add(Resumed(attempt=journal.attempt + 1))
            self.watch(journal)
            return await advance.advance(journal, self.keys)
        return await advance.resume(run_id, self.keys, self.watch, self.db)


class _JudgeFailed(Exception):
    pass


def _failure(run: Run) -> str | None:
    """An error, a stop by hand, or a critic that could not be reached. An unreadable verdict is none of these."""
    if run.stop_reason in ("error", "cancelled"):
        return run.error or "Somebody stopped this run."
    if run.stop_reason == "critic_failed":
        return next((verdict.reason for verdict in run.drafts[-1].counted if verdict.fault), None)
    return None


def _spend(run: Run) -> Spend:
    """Calls that were made at once count once towards the time."""
    return replace(
        Spend.of(event.call for event in run.all(Called) if not event.inherited), seconds=run.seconds
    )


def _inherited(run: Run) -> Spend:
    return Spend.of(event.call for event in run.all(Called) if event.inherited)


def _work(run: Run, *, critique: bool) -> list[Event]:
    """What a run did for its first draft, for another to go on from."""
    verdicts = run.drafts[0].verdicts
    kinds = Called | ToolUsed | Drafted | Listed | Planned | Synthesized | Judged
    work: list[Event] = [
        event
        for event in run.events
        if isinstance(event, kinds)
        and not (isinstance(event, Judged) and (event.verdict not in verdicts or event.verdict.fault))
    ]
    return (
        work
        if critique
        else [
            event
            for event in work
            if event.iteration == 1 and not event.critic and not isinstance(event, Synthesized)
        ]
    )


def _inherit(event: Event, recipe: Recipe) -> Event:
    if isinstance(event, Drafted) and recipe.budget != Budget():
        return Drafted(iteration=1, text=event.text)  # the loop checks no budget after an inherited draft
    return event.model_copy(update={"inherited": True})


def _what_is_left(recipe: Recipe, spent: Spend) -> Recipe:
    """The first draft and its critique count against the recipe's budget."""
    used = {"tokens": spent.tokens, "cost": spent.cost or 0, "seconds": spent.seconds}
    left = {name: limit - used[name] for name, limit in recipe.budget if limit}
    return (
        recipe.replace(budget=left)
        if all(rest > 0 for rest in left.values())
        else recipe.replace(max_iterations=1)
    )
