"""Agreement between labels and decisions, with 95% intervals.

Rows about one question are not independent, so intervals come from a seeded Bayesian bootstrap over
questions. Half a made-up row in each cell keeps a small, flawless sample from looking certain.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reflection.lab.statistics import Interval

FOLDS = 5
_DRAWS = 4000
Counts = NDArray[np.float64]  # the last axis is the cells


class Decision(NamedTuple):
    question: Hashable
    good: bool
    passed: bool


class Scored(NamedTuple):
    question: Hashable
    good: bool
    clears: float  # the highest mark at which it passes


def kappa(rows: Sequence[Decision]) -> Interval | None:
    """Cohen's, from -1 to 1. Labels of one class have none."""
    if not _has_both(rows):
        return None
    return _bootstrap([(row.question, 2 * row.good + row.passed) for row in rows], 4, _kappa)


def balanced_accuracy(rows: Sequence[Decision]) -> Interval | None:
    """The mean of the share of good answers that pass and of bad ones that fail."""
    if not _has_both(rows):
        return None
    return _bootstrap([(row.question, 2 * row.good + row.passed) for row in rows], 4, _balanced)


def gain(old: Sequence[Decision], new: Sequence[Decision]) -> Interval | None:
    """In balanced accuracy, between two decisions on each of the same rows."""
    if not _has_both(old):
        return None
    cells = [(a.question, 4 * a.good + 2 * a.passed + b.passed) for a, b in zip(old, new, strict=True)]

    def difference(counts: Counts) -> Counts:
        cube, flat = counts.reshape(*counts.shape[:-1], 2, 2, 2), (*counts.shape[:-1], 4)
        return _balanced(cube.sum(-2).reshape(flat)) - _balanced(cube.sum(-1).reshape(flat))

    return _bootstrap(cells, 8, difference)


def best_mark(rows: Sequence[Scored], current: float) -> float:
    """By balanced accuracy. Of marks that do equally well, the nearest to the current one."""
    good, bad = (np.sort([row.clears for row in rows if row.good is wanted]) for wanted in (True, False))
    scores = sorted({row.clears for row in rows if 0 <= row.clears <= 100})
    marks = sorted({current, *scores, 100.0}, key=lambda mark: (abs(mark - current), mark))
    merit = np.searchsorted(bad, marks) * len(good) - np.searchsorted(good, marks) * len(bad)
    return marks[int(np.argmax(merit))]


def held_out(rows: Sequence[Scored], current: float) -> list[Decision]:
    """Each row's decision at a mark that was fitted on the other folds. A question stays in one fold."""
    questions = list(dict.fromkeys(row.question for row in rows))
    random.Random(0).shuffle(questions)
    fold = {question: place % FOLDS for place, question in enumerate(questions)}
    marks = [best_mark([row for row in rows if fold[row.question] != n], current) for n in range(FOLDS)]
    return [Decision(row.question, row.good, row.clears >= marks[fold[row.question]]) for row in rows]


def _has_both(rows: Sequence[Decision]) -> bool:
    return len({row.good for row in rows}) == 2


def _kappa(counts: Counts) -> Counts:
    bad_failed, bad_passed, good_failed, good_passed = np.moveaxis(counts, -1, 0)
    good, bad = good_passed + good_failed, bad_passed + bad_failed
    by_chance = good * (good_failed + bad_failed) + bad * (good_passed + bad_passed)
    return np.asarray(2 * (good_passed * bad_failed - good_failed * bad_passed) / by_chance)


def _balanced(counts: Counts) -> Counts:
    bad_failed, bad_passed, good_failed, good_passed = np.moveaxis(counts, -1, 0)
    return np.asarray(
        50 * (good_passed / (good_passed + good_failed) + bad_failed / (bad_failed + bad_passed))
    )


def _bootstrap(
    rows: Sequence[tuple[Hashable, int]], cells: int, measure: Callable[[Counts], Counts]
) -> Interval:
    by_question: dict[Hashable, list[int]] = defaultdict(lambda: [0] * cells)
    for question, cell in rows:
        by_question[question][cell] += 1
    # Questions with the same counts share one weight, so the cost does not grow with the rows.
    alike = sorted(Counter(map(tuple, by_question.values())).items())
    patterns, sizes = np.array([counts for counts, _ in alike], float), np.array([n for _, n in alike], float)
    generator = np.random.default_rng(0)
    drawn = generator.gamma(sizes, size=(_DRAWS, len(sizes))) @ patterns
    low, high = np.percentile(measure(drawn + generator.gamma(0.5, size=drawn.shape)), [2.5, 97.5])
    value = float(measure(sizes @ patterns))
    return Interval(value, min(float(low), value), max(float(high), value))
