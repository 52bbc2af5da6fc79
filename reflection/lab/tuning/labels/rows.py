"""Answers to judge, their labels, and what a critic made of them."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from pydantic_core import to_json

from reflection.core.draft import Draft
from reflection.core.events import Message
from reflection.lab.datasets import Row

Status = Literal["passes", "fails", "unscored", "error"]


def digest(*parts: object) -> str:
    return hashlib.sha256(to_json(parts, serialize_unknown=True)).hexdigest()[:32]


@dataclass(frozen=True)
class Sample:
    question: str
    answer: str
    messages: tuple[Message, ...] = field(default=(), hash=False)
    context: str = ""
    run: str = field(default="", compare=False)  # that it was taken from, and is deleted with

    @property
    def task(self) -> str:
        return Row(self.question, context=self.context).task

    @cached_property
    def key(self) -> str:
        return digest(self.question, self.answer, self.messages, self.context)


class Vote(NamedTuple):
    by: str
    value: int | None  # 1 for, -1 against, 0 for a tie, None for a skip
    at: float


@dataclass(frozen=True)
class Labelled:
    sample: Sample
    good: bool | None  # None until somebody labels it
    reason: str = ""
    held_out: bool = False
    pair: int | None = None  # shared by a better answer and a worse one
    fault: str = ""  # the kind that code planted
    by_reviewer: bool = False  # a person wrote the answer
    cleared: float | None = None  # the lowest score that it had in its own run
    votes: tuple[Vote, ...] = ()  # where the label is the majority of blind ones

    @property
    def label(self) -> str:
        return "" if self.good is None else "good" if self.good else "bad"


def pairs(rows: Iterable[Labelled]) -> list[tuple[Sample, Sample]]:
    """Each better answer with its worse one."""
    sides = {(row.pair, row.good): row.sample for row in rows if row.pair is not None}
    return [
        (sides[pair, True], sides[pair, False]) for pair, good in sides if good and (pair, False) in sides
    ]


@dataclass(frozen=True)
class Outcome:
    """A draft with its verdicts, or why there is none."""

    draft: Draft | None = None
    problem: str = ""
    tokens: int = 0  # of its calls, whether they were made or reused
    terse: bool = False  # a reason was not asked for
    seconds: float = 0

    @property
    def status(self) -> Status:
        if self.draft is None or self.problem:
            return "error"
        return "unscored" if self.draft.unscored else "passes" if self.draft.passed else "fails"

    @property
    def decided(self) -> bool:
        return self.status in ("passes", "fails")

    @property
    def passed(self) -> bool:
        return self.status == "passes"

    @property
    def score(self) -> float | None:
        return self.draft.score if self.draft else None


Outcomes = Mapping[Sample, Outcome]


def lowest_score(draft: Draft) -> float | None:
    """None unless every verdict has one."""
    scores = [verdict.score for verdict in draft.counted if verdict.score is not None]
    return min(scores) if scores and not draft.unscored else None
