"""What a search for a better critic works with. It is given no held-out row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from reflection.core.events import Call, Message
from reflection.errors import ModelError
from reflection.lab.tuning.judging.cached_judge import CachedJudge
from reflection.lab.tuning.labels.rows import Labelled, Outcome, Outcomes, Sample
from reflection.models import endpoints
from reflection.models.choice import ModelChoice
from reflection.models.request import Request
from reflection.recipes.recipe import Recipe

WORDING: Mapping[str, Any] = yaml.safe_load(Path(__file__).with_name("prompts.yaml").read_bytes())
_FAILURES_BORNE = 0.1  # a content filter may refuse a few answers every time


@dataclass
class SearchProgress:
    text: str = "Starting"
    done: int = 0
    total: int = 1
    rules: list[str] = field(default_factory=list)  # those that help so far, in words


@dataclass(frozen=True)
class Proposal:
    changes: dict[str, Any] = field(default_factory=dict)  # to the recipe's settings
    notes: Sequence[str] = ()


async def judge_all(
    cached_judge: CachedJudge,
    recipe: Recipe,
    rows: Sequence[Labelled],
    progress: SearchProgress,
    *,
    keep: bool,
) -> Outcomes:
    """Raises if the calls on more than a few failed. Resuming then pays only for those."""
    samples, found = list(dict.fromkeys(row.sample for row in rows)), {}
    progress.done, progress.total = 0, len(samples)

    async def judge(sample: Sample) -> None:
        found[sample] = await cached_judge.verdicts(recipe, sample, reasons=False, keep=keep)
        progress.done += 1

    await cached_judge.each(recipe, samples, judge)
    problems = [outcome.problem for outcome in found.values() if outcome.problem]
    if cached_judge.error or len(problems) > max(1, _FAILURES_BORNE * len(samples)):
        lost = f"The calls on {len(problems):,} of {len(samples):,} answers failed"
        raise ModelError(cached_judge.error or f"{lost}, so there is no result yet. {problems[0]}")
    return found


@dataclass
class Search:
    recipe: Recipe
    rows: Sequence[Labelled]
    budget: int
    proposer: ModelChoice
    cached_judge: CachedJudge
    progress: SearchProgress
    before: dict[Sample, Outcome] = field(default_factory=dict)  # of the recipe as it stands, so far
    _tokens_apart: int = 0

    async def see(self, rows: Sequence[Labelled]) -> None:
        """Have the recipe as it stands judge these. The budget does not pay for that."""
        tokens, self.progress.text = self.cached_judge.tokens, "Seeing what the critic misses"
        unseen = [row for row in rows if row.sample not in self.before]
        self.before |= await judge_all(self.cached_judge, self.recipe, unseen, self.progress, keep=True)
        self._tokens_apart += self.cached_judge.tokens - tokens

    @property
    def good(self) -> list[bool]:
        return [bool(row.good) for row in self.rows]

    @property
    def spent(self) -> int:
        """Reused replies count too, so a search that is run again takes the same steps."""
        return self.cached_judge.tokens - self._tokens_apart

    @property
    def left(self) -> int:
        return self.budget - self.spent

    async def judge(self, changes: Mapping[str, Any], rows: Sequence[Labelled]) -> list[Outcome]:
        recipe = self.recipe.edited(changes)
        found = await judge_all(self.cached_judge, recipe, rows, self.progress, keep=False)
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
