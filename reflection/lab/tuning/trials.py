"""Trials: recipes judge or revise answers that exist already."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Literal

from reflection.critics.judging.case import together
from reflection.errors import BadInput, ModelError
from reflection.lab.tuning.judging import on_record
from reflection.lab.tuning.judging.cached_judge import AT_ONCE, CachedJudge, judge_of
from reflection.lab.tuning.labels.rows import Outcome, Sample
from reflection.recipes.recipe import Recipe
from reflection.service import permissions
from reflection.service.jobs import engine
from reflection.service.runs.estimate import estimate

MAX_JUDGEMENTS = 10_000
_ROWS_LOOKED_UP = 100  # for an estimate; the rest are taken to be like them
Step = Literal["judge", "repeat", "revise"]


@dataclass
class Trial:
    """One step on each distinct sample. `repeat` judges afresh for each recipe, and keeps nothing on record."""

    samples: Sequence[Sample]
    recipes: Sequence[Recipe]
    step: Step = "judge"
    cached_judge: CachedJudge = field(default_factory=CachedJudge)
    unseen: Collection[Sample] = ()  # nobody will read their reasons
    finished: dict[int, list[Outcome]] = field(default_factory=dict)  # by the sample's place
    _future: Future[None] | None = None

    def __post_init__(self) -> None:
        self.samples, self.unseen = list(dict.fromkeys(self.samples)), set(self.unseen)
        if not self.samples:
            raise BadInput("There is no answer to judge; give at least one.")
        if (count := len(self.samples) * len(self.recipes)) > MAX_JUDGEMENTS:
            raise BadInput(
                f"That is {count:,} judgements and the limit is {MAX_JUDGEMENTS:,}; use fewer rows."
            )

    def new_calls(self) -> int:
        """Those with no kept reply, without reasons, second tries, tool turns and a derived checklist's items."""
        ready = [
            permissions.complete(r.replace(max_iterations=1), self.cached_judge.rights) for r in self.recipes
        ]
        judging = [estimate("", recipe).calls - 1 for recipe in ready]
        if self.step == "revise":
            return len(self.samples) * len(ready) * (1 + judging[0])
        if self.step == "repeat" or self.cached_judge.fresh:
            return len(self.samples) * sum(judging)
        return sum(engine.call(self._unasked(*one)) for one in zip(self.recipes, judging, strict=True))

    async def _unasked(self, recipe: Recipe, calls: int) -> int:
        if any(critic.uses_tools for critic in recipe.critics):  # looking up its replies would run its tools
            return len(self.samples) * calls
        looked_up, new = self.samples[:: -(-len(self.samples) // _ROWS_LOOKED_UP)], 0
        for sample in looked_up:
            dry = CachedJudge(self.cached_judge.rights, dry=True)
            if (await dry.verdicts(recipe, sample, reasons=False, keep=False)).problem:
                new += max(1, calls - len(dry.sizes))
        return round(new * len(self.samples) / len(looked_up))

    @property
    def results(self) -> dict[Sample, list[Outcome]]:
        """Those that are finished, in the samples' order."""
        return {self.samples[place]: self.finished[place] for place in sorted(self.finished)}

    def outcomes(self, place: int) -> dict[Sample, Outcome]:
        return {sample: outcomes[place] for sample, outcomes in self.results.items()}

    @property
    def done(self) -> int:
        return len(self.finished)

    @property
    def running(self) -> bool:
        return self._future is not None and not self._future.done()

    def prepare(self) -> None:
        """Raises if a recipe can't run."""
        for recipe in self.recipes:
            judge_of(recipe, self.cached_judge.rights)
        on_record.trim()

    def start(self) -> None:
        """In this process, as a command does. The app's are `stored_trials`."""
        self._future = engine.spawn(self.work())

    def cancel(self) -> None:
        if self._future:
            self._future.cancel()

    async def work(self, keep: Callable[[int, list[Outcome]], Awaitable[None]] | None = None) -> None:
        waiting = (place for place in range(len(self.samples)) if place not in self.finished)
        step = {"judge": self._judge, "repeat": self._repeat, "revise": self._revise}[self.step]

        async def worker() -> None:
            while not self.cached_judge.error and (place := next(waiting, None)) is not None:
                self.finished[place] = await step(self.samples[place])
                if keep:
                    await keep(place, self.finished[place])

        await together(worker() for _ in range(AT_ONCE))

    async def _judge(self, sample: Sample) -> list[Outcome]:
        """One outcome for each recipe."""
        return [
            await self.cached_judge.verdicts(r, sample, reasons=sample not in self.unseen)
            for r in self.recipes
        ]

    async def _repeat(self, sample: Sample) -> list[Outcome]:
        return [
            await self.cached_judge.verdicts(recipe, sample, keep=False, reuse=False)
            for recipe in self.recipes
        ]

    async def _revise(self, sample: Sample) -> list[Outcome]:
        """The answer's critique, then each recipe's revision for it. The first recipe judges them all."""
        referee, cached_judge = self.recipes[0], self.cached_judge
        outcomes = [await cached_judge.verdicts(referee, sample)]
        judged = outcomes[0].draft
        for recipe in self.recipes if judged and judged.failing else ():
            assert judged
            try:
                text = await cached_judge.revision(recipe, sample, judged)
                outcomes.append(
                    await cached_judge.verdicts(referee, replace(sample, answer=text), keep=False)
                )
            except ModelError as error:
                outcomes.append(Outcome(problem=str(error)))
        return outcomes
