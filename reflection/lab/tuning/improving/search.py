"""What a search for a better critic works with. It is given no held-out row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from reflection.core.events import Call, Message
from reflection.critics.judging.case import together
from reflection.errors import ModelError
from reflection.lab.tuning.judging.cached_judge import AT_ONCE, CachedJudge
from reflection.lab.tuning.labels.rows import Labelled, Outcome, Outcomes
from reflection.models import endpoints
from reflection.models.choice import ModelChoice
from reflection.models.request import Request
from reflection.recipes.recipe import Recipe


@cache
def wording() -> Mapping[str, Any]:
    found: dict[str, Any] = yaml.safe_load(
        Path(__file__).with_name("prompts.yaml").read_text(encoding="utf-8")
    )
    return found


@dataclass
class Progress:
    text: str = "Starting"
    done: int = 0
    total: int = 1


@dataclass(frozen=True)
class Proposal:
    changes: dict[str, Any] = field(default_factory=dict)  # to the recipe's settings
    notes: Sequence[str] = ()


async def judge_all(
    cached_judge: CachedJudge, recipe: Recipe, rows: Sequence[Labelled], progress: Progress, *, keep: bool
) -> Outcomes:
    """Raises if no call can succeed, or none did."""
    samples = list(dict.fromkeys(row.sample for row in rows))
    waiting, found = iter(samples), {}
    progress.done, progress.total = 0, len(samples)

    async def worker() -> None:
        while not cached_judge.error and (sample := next(waiting, None)):
            found[sample] = await cached_judge.verdicts(recipe, sample, reasons=False, keep=keep)
            progress.done += 1

    # A small model on one slot reads the text that a row's questions share only once if nothing comes between.
    await together(worker() for _ in range(1 if recipe.setup.profile.style.brief else AT_ONCE))
    if cached_judge.error or (found and all(outcome.problem for outcome in found.values())):
        raise ModelError(cached_judge.error or next(iter(found.values())).problem)
    return found


@dataclass
class Search:
    recipe: Recipe
    rows: Sequence[Labelled]
    before: Outcomes
    budget: int
    proposer: ModelChoice
    cached_judge: CachedJudge
    progress: Progress

    def __post_init__(self) -> None:
        self._tokens_before = self.cached_judge.tokens

    @property
    def spent(self) -> int:
        """Reused replies count too, so a search that is run again takes the same steps."""
        return self.cached_judge.tokens - self._tokens_before

    @property
    def left(self) -> int:
        return self.budget - self.spent

    async def judge(self, changes: Mapping[str, Any], rows: Sequence[Labelled]) -> list[Outcome]:
        found = await judge_all(
            self.cached_judge, self.recipe.edited(changes), rows, self.progress, keep=False
        )
        return [found[row.sample] for row in rows]

    async def propose(
        self, messages: Sequence[Message], tokens: int, schema: dict[str, Any] | None = None
    ) -> Call:
        """`tokens` bounds only the built-in model: another may reason before it answers."""
        choice = self.proposer.model_copy(update={"max_tokens": tokens}) if self.is_small else self.proposer
        return await self.cached_judge.reply(self.recipe, choice, Request(messages, schema))

    @property
    def is_small(self) -> bool:
        return self.proposer.endpoint == endpoints.BUILT_IN
