"""Trials: recipes judge or revise drafts that exist already. No run is stored."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, Literal
from uuid import uuid4

from reflection.core.draft import Draft
from reflection.core.events import Critiqued, Drafted, Event, Judged, Message, Synthesized
from reflection.core.journal import Journal
from reflection.core.run import Run, Usage
from reflection.critics.judging.case import together
from reflection.errors import BadInput, ModelError, ReflectionError
from reflection.loop import steps
from reflection.models.caller import Caller
from reflection.recipes.recipe import Recipe
from reflection.service import permissions
from reflection.service.jobs import engine
from reflection.service.knowledge import evidence
from reflection.service.runs.estimate import estimate
from reflection.service.runs.start import execute, new_run

MAX_JUDGEMENTS = 10_000
AT_ONCE = 4
Standing = Literal["passes", "fails", "unscored", "error"]


@dataclass(frozen=True)
class Sample:
    question: str
    answer: str
    messages: tuple[Message, ...] = field(default=(), compare=False)
    judged: Draft | None = field(default=None, compare=False)  # its critique on record


@dataclass(frozen=True)
class Outcome:
    """A draft with its verdicts, or why there is none."""

    draft: Draft | None = None
    problem: str = ""

    @property
    def standing(self) -> Standing:
        if self.draft is None or self.problem:
            return "error"
        return "unscored" if self.draft.unscored else "passes" if self.draft.passed else "fails"

    @property
    def decided(self) -> bool:
        return self.standing in ("passes", "fails")

    @property
    def passed(self) -> bool:
        return self.standing == "passes"

    @property
    def score(self) -> float | None:
        return self.draft.score if self.draft else None


def left_out(outcomes: Iterable[Outcome]) -> dict[str, int]:
    counts = Counter(outcome.standing for outcome in outcomes)
    return {"unscored": counts["unscored"], "errors": counts["error"]}


Step = Callable[["Trial", Sample], Awaitable[list[Outcome]]]


@dataclass
class Trial:
    """One step on each distinct sample. `about` is whatever its starter needs to read the results."""

    samples: Sequence[Sample]
    recipes: Sequence[Recipe]
    step: Step
    about: Any = None
    keys: Mapping[str, str] = field(default_factory=dict, repr=False)
    asker: permissions.Asker = permissions.MEMBER
    id: str = field(default_factory=lambda: uuid4().hex[:12])
    error: str | None = None  # a fault that every call would meet, which ended it
    finished: dict[int, list[Outcome]] = field(default_factory=dict)  # by the sample's place
    spent: list[Usage] = field(default_factory=list)
    _future: Future[None] | None = None

    def __post_init__(self) -> None:
        self.samples = list(dict.fromkeys(self.samples))
        if not self.samples:
            raise BadInput("There is no answer to judge; give at least one.")
        if (count := len(self.samples) * len(self.recipes)) > MAX_JUDGEMENTS:
            raise BadInput(
                f"That is {count:,} judgements and the limit is {MAX_JUDGEMENTS:,}; use fewer rows."
            )

    @property
    def most_calls(self) -> int:
        """Without second tries, tool turns and a derived checklist's items."""
        drafts = [estimate("", permissions.complete(_once(r), self.asker)).calls for r in self.recipes]
        if self.step is revise:
            unjudged = sum(sample.judged is None for sample in self.samples)
            return len(self.samples) * len(drafts) * drafts[0] + unjudged * (drafts[0] - 1)
        return len(self.samples) * sum(calls - 1 for calls in drafts)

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

    @property
    def usage(self) -> Usage:
        spent = list(self.spent)
        costs = [usage.cost for usage in spent if usage.cost is not None]
        return Usage(
            sum(usage.calls for usage in spent),
            sum(usage.input_tokens for usage in spent),
            sum(usage.output_tokens for usage in spent),
            sum(costs, 0.0) if len(costs) == len(spent) else None,
        )

    def require_runnable(self) -> None:
        for recipe in self.recipes:
            self.new_run(recipe, Sample("?", "?"))

    def start(self) -> None:
        """In this process and in memory only, as a command does. The app's are `stored_trials`."""
        self.require_runnable()
        self._future = engine.spawn(self.work())

    def cancel(self) -> None:
        if self._future:
            self._future.cancel()

    async def work(self, keep: Callable[[int, list[Outcome]], Awaitable[None]] | None = None) -> None:
        waiting = (place for place in range(len(self.samples)) if place not in self.finished)

        async def worker() -> None:
            while not self.error and (place := next(waiting, None)) is not None:
                self.finished[place] = await self.step(self, self.samples[place])
                if keep:
                    await keep(place, self.finished[place])

        await together(worker() for _ in range(AT_ONCE))

    def new_run(self, recipe: Recipe, sample: Sample) -> Run:
        return new_run(
            sample.question,
            _once(recipe),
            draft=sample.answer,
            messages=sample.messages,
            batch="trial",
            experiment=True,
            asker=self.asker,
            store=False,
        )

    async def verdicts(self, recipe: Recipe, sample: Sample) -> Outcome:
        try:
            run = await asyncio.to_thread(self.new_run, recipe, sample)
        except ReflectionError as error:
            return Outcome(problem=str(error))
        try:
            await execute(run, None, self.keys)
        finally:
            self.spent.append(run.usage)
        draft = run.best_draft
        faults = [verdict for verdict in draft.counted if verdict.fault] if draft else []
        self.error = self.error or next((v.reason for v in faults if v.fault == "setup"), None)
        return Outcome(draft, run.error or (faults[0].reason if faults else ""))

    async def revision(self, recipe: Recipe, sample: Sample, judged: Draft) -> str:
        run = await asyncio.to_thread(self.new_run, recipe, sample)
        caller = Caller(Journal(Run(run.id, [*run.events, *_replayed(judged)])), self.keys)
        if run.recipe.writer_tools:
            caller.kit = await asyncio.to_thread(evidence.open_kit, run.recipe, run.started.files)
        try:
            await steps.write(caller)
        except ModelError as error:
            self.error = self.error or (str(error) if error.setup else None)
            raise
        finally:
            self.spent.append(caller.journal.run.usage)
        return caller.journal.run.drafts[-1].text


async def judge(trial: Trial, sample: Sample) -> list[Outcome]:
    """One outcome for each recipe."""
    return [await trial.verdicts(recipe, sample) for recipe in trial.recipes]


async def revise(trial: Trial, sample: Sample) -> list[Outcome]:
    """The draft's critique, then each recipe's answer to it. The first recipe judges them all."""
    referee = trial.recipes[0]
    outcomes = [Outcome(sample.judged) if sample.judged else await trial.verdicts(referee, sample)]
    judged = outcomes[0].draft
    for recipe in trial.recipes if judged and judged.failing else ():
        assert judged
        try:
            text = await trial.revision(recipe, sample, judged)
            outcomes.append(await trial.verdicts(referee, Sample(sample.question, text, sample.messages)))
        except ReflectionError as error:
            outcomes.append(Outcome(problem=str(error)))
    return outcomes


def _once(recipe: Recipe) -> Recipe:
    return recipe.model_copy(update={"max_iterations": 1})


def _replayed(draft: Draft) -> list[Event]:
    return [
        Drafted(iteration=1, text=draft.text, given=True),
        *(Judged(iteration=1, critic=v.critic, aspect=v.aspect, verdict=v) for v in draft.verdicts),
        *([Synthesized(iteration=1, text=draft.synthesis)] if draft.synthesis else []),
        Critiqued(iteration=1),
    ]
