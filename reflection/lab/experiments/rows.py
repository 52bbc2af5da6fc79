"""An experiment's finished rows, each with every arm's answer."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from reflection.lab.datasets import Row
from reflection.lab.experiments.cells import GOOD, Cell
from reflection.store import experiment_rows
from reflection.store.database import database


class Finished(NamedTuple):
    number: int
    row: Row
    arms: list[tuple[Cell, str]]


def _changed(cells: list[Cell], *, good_at_first: bool) -> bool:
    first, *later = (None if cell.grade is None else cell.grade >= GOOD for cell in cells)
    return first is good_at_first and (not good_at_first) in later


FILTERS: dict[str, Callable[[list[Cell]], bool]] = {
    "Fixed": lambda cells: _changed(cells, good_at_first=False),
    "Broken": lambda cells: _changed(cells, good_at_first=True),
    "Failed or unscored": lambda cells: any(cell.grade is None for cell in cells),
}


def numbers(experiment_id: str, only: str | None = None) -> list[int]:
    return [
        cells[0].number
        for cells in experiment_rows.finished(database(), experiment_id)
        if not only or FILTERS[only]([Cell.decode(cell.result) for cell in cells])
    ]


def read(experiment_id: str, wanted: Sequence[int]) -> list[Finished]:
    db = database()
    data = experiment_rows.data(db, experiment_id, wanted)
    return [
        Finished(number, Row(**json.loads(data[number])), [(Cell.decode(c.result), c.answer) for c in cells])
        for number, cells in experiment_rows.of_rows(db, experiment_id, wanted).items()
    ]
