"""One row through every arm. Each step is a stored run with a fixed id, so doing it again costs nothing."""

import asyncio
import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from reflection.checks.kind import MET
from reflection.core.draft import Draft
from reflection.core.events import Called, Drafted, Judged, Listed, Planned, Resumed, Synthesized, ToolUsed
from reflection.errors import BadInput, NotFound
from reflection.lab.datasets import Row
from reflection.lab.experiments.plan import BEST_OF_N, Plan, with_checks
from reflection.lab.experiments.stored import GOOD, Cell, Spend
from reflection.lab.grading import grades
from reflection.recipes.recipe import Budget, Recipe
from reflection.runs.events import Event
from reflection.runs.journal import Journal
from reflection.runs.run import Run
from reflection.service.jobs.lease import in_store
from reflection.service.runs import advance, background
from reflection.service.runs.advance import LeasedJournal
from reflection.service.runs.start import execute, new_run
from reflection.store import runs
from reflection.store.database import Database

_RESAMPLING_TEMPERATURE = 0.7


@dataclass
class RowRuns:
    db: Database
    experiment_id: str
    plan: Plan
    keys: Mapping[str, str]
    on_event: Callable[[Event], None]
    number: int
    row: Row
    _runs: dict[str, Run] = field(default_factory=dict)

    async def cells(self) -> list[Cell]:
        """In the order of the plan's arms."""
        try:
            recipes = [with_checks(recipe, self.row.own_checks()) for recipe in self.plan.recipes]
            first = await self._run("first", recipes[0].replace(max_iterations=1))
            writing = Spend.of(one.call for one in first.all(Called) if one.iteration and not one.critic)
            if not first.drafts:
                return [Cell(first.id, spend=writing, error=_failure(first))] * len(self.plan.arms)
            cells = [await self._graded([(first, first.drafts[0])], writing)]
            for place, recipe in enumerate(recipes):
                cells += await self._recipe_and_baseline(place, recipe, first)
        except BadInput as error:
            return [Cell(error=str(error))] * len(self.plan.arms)
        return cells

    async def _recipe_and_baseline(self, place: int, recipe: Recipe, first: Run) -> list[Cell]:
        """Both go on from one first draft and one critique of it, so that chance can't set them apart there."""
        opening = first
        if place:
            opening = await self._run(f"opening {place}", recipe.replace(max_iterations=1), _writing(first))
        opened = _spend(opening) + Spend.of(event.call for event in opening.all(Called) if event.inherited)
        run, spend = opening, opened
        if _failure(opening) is None:
            run = await self._run(f"recipe {place}", _what_is_left(recipe, opened), _work(opening))
            spend += _spend(run)
        cell = await self._cell([run], spend)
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
        once_a_run: list[Event] = [*opening.all(Listed), *opening.own_answers]
        tries = [opening]
        while not tries[-1].passed and spend.tokens < tokens and _failure(tries[-1]) is None:
            tries.append(await self._run(f"sample {place} {len(tries)}", fresh, once_a_run))
            spend += _spend(tries[-1])
        return await self._cell(tries, spend)

    async def _cell(self, tries: Sequence[Run], spend: Spend) -> Cell:
        """Of the best draft among these runs, unless the last of them failed."""
        if error := _failure(tries[-1]):
            return Cell(tries[-1].id, spend=spend, error=error)
        return await self._graded([(run, draft) for run in tries for draft in run.drafts], spend)

    async def _graded(self, drafts: Sequence[tuple[Run, Draft]], spend: Spend) -> Cell:
        (run, best), curve = drafts[0], []
        try:
            for owner, draft in drafts:
                if draft.rank >= best.rank:
                    run, best = owner, draft
                curve.append(await self._grade(best.text))
        except _JudgeFailed as failure:
            return Cell(run.id, spend=spend, error=f"The fixed critic failed: {failure}")
        scores = [one.score for _, draft in drafts for one in draft.counted if one.critic != "checks"]
        cell = Cell(run.id, curve[-1], tuple(curve), spend, verdicts=len(scores), unread=scores.count(None))
        return replace(cell, has_expected=bool(self.row.expected), answer=best.text)

    async def _grade(self, answer: str) -> float | None:
        if self.plan.grade in grades.BY_EXPECTED and self.row.expected:
            return 100.0 * await asyncio.to_thread(grades.is_right, answer, self.row, self.plan.grade)
        if self.plan.grade == "checks" and (checks := self.plan.grading_checks(self.row)):
            return 100.0 * all([(await check.measure(answer)).passes(MET) for check in checks])
        run = await self._run(f"grade {_digest(answer)}", self.plan.judge, draft=answer)
        if error := _failure(run):
            raise _JudgeFailed(error)
        score = run.self_score
        return score if score is None or self.plan.grade == "judge" else 100.0 * (score >= GOOD)

    async def _run(
        self, part: str, recipe: Recipe, work: Sequence[Event] = (), draft: str | None = None
    ) -> Run:
        if part not in self._runs:
            run_id = _digest(f"{self.experiment_id} {self.number} {part}")
            self._runs[part] = await self._finish(run_id, recipe, work, draft)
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
                return await execute(stored, "experiment", self.keys, self._watch)
            await in_store(self.db, lambda: runs.create(self.db, stored, "experiment", owner=None))
        if shared and not stored.stop_reason:
            return await background.through_queue(self.db, stored, self._watch)
        if _failure(stored) and (journal := await LeasedJournal.claim(self.db, run_id)):
            journal.add(Resumed(attempt=journal.attempt + 1))
            self._watch(journal)
            return await advance.advance(journal, self.keys)
        return await advance.resume(run_id, self.keys, self._watch, self.db)

    def _watch(self, journal: Journal) -> None:
        journal.on_event = self.on_event


def _digest(text: str) -> str:
    return hashlib.sha256(text.strip().encode()).hexdigest()[:20]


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
    paid = Spend.of(event.call for event in run.all(Called) if not event.inherited)
    return replace(paid, seconds=run.seconds)


def _work(run: Run) -> list[Event]:
    """What a run did for its first draft and that draft's critique, for another to go on from."""
    sound = [verdict for verdict in run.drafts[0].verdicts if not verdict.fault]
    kinds = Called | ToolUsed | Drafted | Listed | Planned | Synthesized
    return [e for e in run.events if isinstance(e, kinds) or (isinstance(e, Judged) and e.verdict in sound)]


def _writing(run: Run) -> list[Event]:
    """The writer's part of that work."""
    return [e for e in _work(run) if e.iteration == 1 and not e.critic and not isinstance(e, Synthesized)]


def _inherit(event: Event, recipe: Recipe) -> Event:
    if isinstance(event, Drafted) and recipe.budget != Budget():
        return Drafted(iteration=1, text=event.text)  # the loop checks no budget after an inherited draft
    return event.model_copy(update={"inherited": True})


def _what_is_left(recipe: Recipe, spent: Spend) -> Recipe:
    """The first draft and its critique count against the recipe's budget."""
    used = {"tokens": spent.tokens, "cost": spent.cost or 0, "seconds": spent.seconds}
    left = {name: limit - used[name] for name, limit in recipe.budget if limit}
    if all(rest > 0 for rest in left.values()):
        return recipe.replace(budget=left)
    return recipe.replace(max_iterations=1)
