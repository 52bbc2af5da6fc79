"""An experiment as it is stored: a job whose input is its rows, and whose steps are each row's cells."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from pydantic import TypeAdapter

from reflection.core.events import Call
from reflection.errors import BadInput, NotFound
from reflection.lab.datasets import Row
from reflection.lab.experiments.plan import Cap, Plan
from reflection.store import jobs
from reflection.store.database import database
from reflection.store.jobs import Job
from reflection.text.phrases import shorten

KIND, ROWS, CELLS = "experiment", "rows", "cells "  # a row's cells stand under CELLS and its number, from 1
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

    def reaches(self, cap: Cap) -> bool:
        return self.tokens >= (cap.tokens or math.inf) or (self.cost or 0) >= (cap.cost or math.inf)


@dataclass(frozen=True)
class Cell:
    """One arm's result on one row."""

    run_id: str | None = None
    grade: float | None = None
    curve: tuple[float | None, ...] = ()  # the grade, had it stopped after each draft
    spend: Spend = Spend()
    error: str | None = None
    has_expected: bool = True
    verdicts: int = 0  # those that a model gave, or failed to
    unread: int = 0
    answer: str = ""

    @property
    def status(self) -> Literal["graded", "failed", "unscored"]:
        return "failed" if self.error else "unscored" if self.grade is None else "graded"


_CELLS = TypeAdapter(list[Cell])


@dataclass(frozen=True)
class Experiment(Job):
    @property
    def spent(self) -> Spend:
        return Spend(**json.loads(self.progress or "{}"))

    def plan(self) -> Plan:
        return Plan.model_validate_json(jobs.text(database(), self.id, jobs.PLAN))

    def rows(self) -> dict[int, Row]:
        return _rows(self.id)

    def cells(self) -> dict[int, list[Cell]]:
        """Of each finished row, in the order of the plan's arms."""
        stored = jobs.texts(database(), self.id, CELLS)
        return {int(n): _CELLS.validate_python(json.loads(stored[n])) for n in sorted(stored, key=int)}

    def failed_rows(self) -> list[int]:
        return [number for number, cells in self.cells().items() if any(cell.error for cell in cells)]


@lru_cache(maxsize=2)
def _rows(experiment_id: str) -> dict[int, Row]:
    listed = json.loads(jobs.text(database(), experiment_id, ROWS) or "[]")
    return {number: Row(**row) for number, row in enumerate(listed, 1)}


def get(given: str) -> Experiment:
    """The experiment whose id is, or starts with, `given`."""
    found = newest(start) if (start := given.strip().lower()) else []
    if len(found) > 1:
        raise BadInput(f"More than one experiment's id starts with “{start}”; give more of it.")
    if not found:
        raise NotFound(
            f"There is no experiment “{shorten(start, 40)}”; the Experiments page and `reflection experiments` list them."
        )
    return found[0]


def newest(id_start: str = "") -> list[Experiment]:
    return [Experiment(**vars(job)) for job in jobs.newest(database(), KIND, id_start=id_start)]
