"""An experiment as it is stored: a job whose input is its rows, and whose steps are each row's cells."""

import json
from dataclasses import dataclass
from functools import lru_cache

from pydantic import TypeAdapter

from reflection.errors import BadInput, NotFound
from reflection.lab.datasets import Row
from reflection.lab.experiments.cells import Cell, Spend
from reflection.lab.experiments.plan import Plan
from reflection.store import jobs
from reflection.store.database import database
from reflection.store.jobs import Job
from reflection.text.phrases import shorten

KIND, ROWS, CELLS = "experiment", "rows", "cells "  # a row's cells stand under CELLS and its number, from 1
_CELLS = TypeAdapter(list[Cell])


@dataclass(frozen=True)
class Experiment(Job):
    @property
    def spent(self) -> Spend:
        return Spend(**json.loads(self.progress or "{}"))

    @property
    def seconds_left(self) -> float | None:
        left = self.step_count - self.steps_done
        return self.spent.seconds / self.steps_done * left if self.steps_done else None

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
