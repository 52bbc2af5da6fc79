"""Blind labels on an experiment's answers: good or bad, and A or B.

A label belongs to a text, not to an arm, so arms that gave one answer share it. Where people disagree
the majority counts, and a draw counts as no label.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from reflection.lab.datasets import Row
from reflection.lab.experiments.cells import digest
from reflection.lab.statistics import Interval, wilson
from reflection.store import experiment_rows
from reflection.store.database import database
from reflection.store.experiment_rows import Label, StoredCell

Choice = Literal["good", "bad", "a", "b", "tie", "skip"]
_Subject = tuple[str, int, str, str]  # the experiment, the row, an answer's digest, and its rival's if any
_VOTES = {"good": 1, "bad": -1, "a": 1, "b": -1, "tie": 0}


@dataclass(frozen=True)
class Item:
    """What a person is shown: one answer or two, and nothing of where they came from."""

    experiment_id: str
    number: int
    row: Row
    answers: tuple[str, ...]


@dataclass(frozen=True)
class Preference:
    arm: int
    against: int
    wins: int
    losses: int
    ties: int

    @property
    def win_rate(self) -> Interval | None:
        return wilson(self.wins, self.wins + self.losses) if self.wins + self.losses else None


def next_item(experiment_id: str, reviewer: str, *, pairs: bool) -> Item | None:
    db = database()
    done = {
        (x.number, x.digest, x.other)
        for x in experiment_rows.all_labels(db, experiment_id)
        if x.reviewer == reviewer
    }
    for cells in experiment_rows.finished(db, experiment_id):
        number = cells[0].number
        for subject in _subjects(experiment_id, cells, pairs):
            if (number, *subject) not in done:
                row, answers = _texts(experiment_id, number)
                return Item(experiment_id, number, row, tuple(answers[key] for key in subject if key))
    return None


def _subjects(experiment_id: str, cells: list[StoredCell], pairs: bool) -> list[tuple[str, str]]:
    """In an order that says nothing of the arms, and differs from row to row."""
    keys = sorted(
        {cell.digest for cell in cells if cell.digest},
        key=lambda key: digest(f"{experiment_id} {cells[0].number} {key}"),
    )
    return list(combinations(keys, 2)) if pairs else [(key, "") for key in keys]


def add(item: Item, choice: Choice, reviewer: str) -> None:
    first, other, *_ = [*map(digest, item.answers), ""]
    experiment_rows.add_label(
        database(), Label(item.experiment_id, item.number, first, other, choice, reviewer)
    )


def undo(experiment_id: str, reviewer: str) -> None:
    experiment_rows.remove_last_label(database(), experiment_id, reviewer)


def given(experiment_id: str) -> list[Label]:
    return experiment_rows.all_labels(database(), experiment_id)


def grades(experiment_id: str) -> Callable[[StoredCell], float | None]:
    """A cell's grade by the labels: 100, 0, or None where there is none."""
    votes = _votes(experiment_id)

    def grade(cell: StoredCell) -> float | None:
        vote = votes.get((experiment_id, cell.number, cell.digest, ""))
        return 100.0 * (vote > 0) if vote else None

    return grade


def preferences(experiment_id: str) -> list[Preference]:
    """How each arm fared against each earlier one, on the pairs that people compared."""
    tallies: dict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    for (_, number, a, b), vote in _votes(experiment_id).items():
        if not b:
            continue
        cells = experiment_rows.of_rows(database(), experiment_id, [number], answers=False)[number]
        for earlier, later in combinations(cells, 2):
            if {earlier.digest, later.digest} == {a, b}:
                sign = (vote > 0) - (vote < 0)
                tallies[later.arm, earlier.arm][sign if later.digest == a else -sign] += 1
    return [Preference(*arms, tally[1], tally[-1], tally[0]) for arms, tally in sorted(tallies.items())]


def blind_labels() -> list[tuple[str, str, bool]]:
    """From every experiment: the question, the answer, and whether it is good."""
    return [(question, answers[0], vote > 0) for question, answers, vote in _decided(pairs=False)]


def blind_pairs() -> list[tuple[str, str, str]]:
    """From every experiment: the question, the better answer and the worse."""
    return [(question, *((a, b) if vote > 0 else (b, a))) for question, (a, b), vote in _decided(pairs=True)]


def _decided(*, pairs: bool) -> Iterator[tuple[str, list[str], int]]:
    for (experiment_id, number, a, b), vote in _votes(None).items():
        if vote and bool(b) == pairs:
            row, answers = _texts(experiment_id, number)
            if all(key in answers for key in (a, b) if key):
                yield row.task, [answers[key] for key in (a, b) if key], vote


def _votes(experiment_id: str | None) -> dict[_Subject, int]:
    latest = {(x.reviewer, x[:4]): x.choice for x in experiment_rows.all_labels(database(), experiment_id)}
    votes: dict[_Subject, int] = {}
    for (_, subject), choice in latest.items():
        if choice in _VOTES:
            votes[subject] = votes.get(subject, 0) + _VOTES[choice]
    return votes


def _texts(experiment_id: str, number: int) -> tuple[Row, dict[str, str]]:
    db = database()
    row = Row(**json.loads(experiment_rows.data(db, experiment_id, [number])[number]))
    return row, {
        cell.digest: cell.answer for cell in experiment_rows.of_rows(db, experiment_id, [number])[number]
    }
