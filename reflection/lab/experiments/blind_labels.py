"""Blind labels on an experiment's answers: good or bad, and A or B. They are the label set of the experiment's id.

A label belongs to a text, not to an arm, so arms that gave one answer share it. Where people disagree
the majority counts, and a draw counts as no label.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal, NamedTuple

from reflection.errors import NotFound
from reflection.lab.experiments.results import Results
from reflection.lab.experiments.stored import Experiment
from reflection.lab.statistics import Interval, wilson
from reflection.lab.tuning.labels import label_sets
from reflection.lab.tuning.labels.rows import Labelled, Sample, Vote, digest

Choice = Literal["good", "bad", "a", "b", "tie", "skip"]
Item = tuple[Sample, ...]  # what a person is shown: one answer or two, and nothing of where they came from
Votes = dict[Item, tuple[Vote, ...]]  # for or against its first answer
_VALUES = {"good": 1, "bad": -1, "a": 1, "b": -1, "tie": 0, "skip": None}


class HeadToHead(NamedTuple):
    arm: int
    against: int
    wins: int
    losses: int
    ties: int

    @property
    def win_rate(self) -> Interval | None:
        return wilson(self.wins, self.wins + self.losses) if self.wins + self.losses else None


@dataclass(frozen=True)
class BlindLabels:
    experiment: Experiment

    def votes(self) -> Votes:
        with suppress(NotFound):
            return _votes(label_sets.load(self.experiment.id).rows)
        return {}

    def next_item(self, reviewer: str, *, pairs: bool) -> Item | None:
        done = {
            frozenset(item) for item, votes in self.votes().items() if any(v.by == reviewer for v in votes)
        }
        for samples in self._samples().values():
            # An order that says nothing of the arms, and differs from row to row.
            shuffled = sorted(
                {one for one in samples if one.answer}, key=lambda one: digest(self.experiment.id, one)
            )
            for item in combinations(shuffled, 2 if pairs else 1):
                if frozenset(item) not in done:
                    return item
        return None

    def add(self, item: Item, choice: Choice, reviewer: str) -> None:
        def added(rows: list[Labelled]) -> list[Labelled]:
            votes = _votes(rows)
            others = (vote for vote in votes.get(item, ()) if vote.by != reviewer)
            return _rows({**votes, item: (*others, Vote(reviewer, _VALUES[choice], time.time()))})

        name = f"Blind labels: {self.experiment.name[:60]} ({self.experiment.id})"
        label_sets.follow(self.experiment.id, name, "experiment", added)

    def undo(self, reviewer: str) -> None:
        def undone(rows: list[Labelled]) -> list[Labelled]:
            mine = (vote for row in rows for vote in row.votes if vote.by == reviewer)
            last = max(mine, key=lambda vote: vote.at, default=None)
            return _rows({item: tuple(v for v in votes if v != last) for item, votes in _votes(rows).items()})

        label_sets.follow(self.experiment.id, "", "experiment", undone)

    def as_grades(self, found: Results) -> Results:
        """Each cell's grade is 100, 0, or None where it has no label."""
        grades = {item: 100.0 * (lead > 0) for item, votes in self.votes().items() if (lead := _lead(votes))}
        cells = {
            number: [
                replace(cell, grade=grades.get((sample,)), curve=())
                for cell, sample in zip(found.cells[number], samples, strict=True)
            ]
            for number, samples in self._samples().items()
            if number in found.cells
        }
        return replace(found, cells=cells, by_labels=True)

    def preferences(self) -> list[HeadToHead]:
        """How each arm fared against each earlier one, on the pairs that people compared."""
        leads = {item: lead for item, votes in self.votes().items() if (lead := _lead(votes)) is not None}
        leads |= {item[::-1]: -lead for item, lead in leads.items()}
        tallies: dict[tuple[int, int], Counter[int]] = defaultdict(Counter)
        for samples in self._samples().values() if leads else ():
            for (earlier, theirs), (later, its) in combinations(enumerate(samples), 2):
                if (lead := leads.get((its, theirs))) is not None:
                    tallies[later, earlier][(lead > 0) - (lead < 0)] += 1
        return [HeadToHead(*arms, tally[1], tally[-1], tally[0]) for arms, tally in sorted(tallies.items())]

    def _samples(self) -> dict[int, list[Sample]]:
        rows = self.experiment.rows()
        return {
            number: [Sample(rows[number].task, cell.answer.strip()) for cell in cells]
            for number, cells in self.experiment.cells().items()
        }


def _lead(votes: Sequence[Vote]) -> int | None:
    values = [vote.value for vote in votes if vote.value is not None]
    return sum(values) if values else None


def _votes(rows: Sequence[Labelled]) -> Votes:
    """A pair's votes stand on its first row, and its other answer on the next."""
    return {
        (row.sample,) if row.pair is None else (row.sample, rows[place + 1].sample): row.votes
        for place, row in enumerate(rows)
        if row.votes
    }


def _rows(given: Votes) -> list[Labelled]:
    rows = []
    for number, ((first, *other), votes) in enumerate(given.items()):
        if votes:
            good = lead > 0 if (lead := _lead(votes)) else None
            rows.append(Labelled(first, good, pair=number if other else None, votes=votes))
            rows += [Labelled(second, None if good is None else not good, pair=number) for second in other]
    return rows
