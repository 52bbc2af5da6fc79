"""One arm's result on one row."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from reflection.core.draft import Draft
from reflection.core.events import Call

GOOD = 75  # a grade from here up is a good answer


@dataclass(frozen=True)
class Spend:
    calls: int = 0
    tokens: int = 0
    cost: float | None = 0.0
    seconds: float = 0.0

    @classmethod
    def of(cls, calls: Iterable[Call]) -> "Spend":
        return sum((cls(1, c.input_tokens + c.output_tokens, c.cost, c.seconds) for c in calls), cls())

    def __add__(self, other: "Spend") -> "Spend":
        cost = None if self.cost is None or other.cost is None else self.cost + other.cost
        return Spend(self.calls + other.calls, self.tokens + other.tokens, cost, self.seconds + other.seconds)


@dataclass(frozen=True)
class Cell:
    run_id: str | None = None
    grade: float | None = None
    curve: tuple[float | None, ...] = ()  # the grade, had it stopped after each draft
    spend: Spend = Spend()
    error: str | None = None
    has_expected: bool = True
    verdicts: int = 0  # those that a model gave, or failed to
    unread: int = 0
    answer: str = ""

    def with_verdicts(self, drafts: Iterable[Draft]) -> "Cell":
        scores = [
            verdict.score for draft in drafts for verdict in draft.counted if verdict.critic != "checks"
        ]
        return replace(self, verdicts=len(scores), unread=scores.count(None))

    @property
    def status(self) -> Literal["graded", "failed", "unscored"]:
        return "failed" if self.error else "unscored" if self.grade is None else "graded"


def digest(text: str) -> str:
    """Arms that give one answer share its grade."""
    return hashlib.sha256(text.strip().encode()).hexdigest()[:20]
