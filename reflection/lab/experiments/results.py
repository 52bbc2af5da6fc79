"""What an experiment found, from its cells alone."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

from reflection.lab import statistics
from reflection.lab.experiments.cells import GOOD, Cell, Spend
from reflection.lab.experiments.plan import Arm, Plan
from reflection.lab.experiments.runner import plan_of
from reflection.lab.statistics import Interval as Interval
from reflection.store import experiment_rows
from reflection.store.database import database
from reflection.store.experiment_rows import StoredCell
from reflection.store.experiments import Experiment

FEWEST_ROWS = 10  # under this, no difference counts as clear
_SCORE_PRIOR = 50  # two steps of the judge's scale


@dataclass
class ArmResult:
    arm: Arm
    rates: bool
    grades: Counter[float] = field(default_factory=Counter)
    statuses: Counter[str] = field(default_factory=Counter)
    spend: Spend = field(default_factory=Spend)
    fixed: int = 0
    broken: int = 0
    verdicts: int = 0
    unread: int = 0
    matched: Counter[bool] = field(default_factory=Counter)  # of the rows with an expected answer
    _sums: list[float] = field(default_factory=list)
    _curves: int = 0

    def add(self, cell: Cell, first: Cell, drafts: int) -> None:
        self.statuses[cell.status] += 1
        self.spend += cell.spend
        self.verdicts += cell.verdicts
        self.unread += cell.unread
        if cell.grade is None:
            return
        self.grades[cell.grade] += 1
        if cell.has_expected:
            self.matched[any((cell.grade, *cell.curve))] += 1
        if first.grade is not None:
            self.fixed += first.grade < GOOD <= cell.grade
            self.broken += cell.grade < GOOD <= first.grade
        curve = [grade for grade in cell.curve if grade is not None]
        if curve and len(curve) == len(cell.curve):
            self._curves += 1
            sums = self._sums or [0.0] * drafts
            self._sums = [total + curve[min(n, len(curve) - 1)] for n, total in enumerate(sums)]

    @property
    def quality(self) -> Interval | None:
        if not self.grades:
            return None
        if self.rates:
            return statistics.wilson(self.grades[100], self.grades.total())
        return statistics.mean_interval(list(self.grades.elements()))

    def a_row(self, total: float) -> float:
        return total / self.statuses.total()

    @property
    def curve(self) -> list[float]:
        """The mean grade under each cap on drafts."""
        return [total / self._curves for total in self._sums]

    @property
    def enough_drafts(self) -> int | None:
        """The cap beyond which nothing was gained."""
        return self._sums.index(max(self._sums)) + 1 if self._sums else None


@dataclass
class Comparison:
    """One arm against another, on the rows that both have a grade for."""

    arm: Arm
    against: Arm
    rates: bool
    tries: int  # among several recipes one will look good by chance, so the test is that much stricter
    differences: Counter[float] = field(default_factory=Counter)
    tokens: int = 0
    tokens_against: int = 0

    def add(self, cell: Cell, other: Cell) -> None:
        if cell.grade is not None and other.grade is not None:
            self.differences[cell.grade - other.grade] += 1
            self.tokens += cell.spend.tokens
            self.tokens_against += other.spend.tokens

    @property
    def rows(self) -> int:
        return self.differences.total()

    @property
    def wins(self) -> int:
        return sum(count for difference, count in self.differences.items() if difference > 0)

    @property
    def losses(self) -> int:
        return self.rows - self.wins - self.differences[0]

    @cached_property
    def difference(self) -> Interval:
        return statistics.paired_difference(
            list(self.differences.elements()), 100 if self.rates else _SCORE_PRIOR
        )

    @property
    def p(self) -> float:
        return statistics.sign_test(self.wins, self.losses)

    @property
    def direction(self) -> int:
        """1 for a clear gain, -1 for a clear loss, else 0. The interval and the exact test must agree."""
        if self.rows < FEWEST_ROWS or self.p * self.tries >= 0.05:
            return 0
        gain, loss = self.difference.low > 0, self.difference.high < 0
        return int(gain and self.wins > self.losses) - int(loss and self.losses > self.wins)


@dataclass(frozen=True)
class Results:
    experiment: Experiment
    plan: Plan
    by_labels: bool
    arms: list[ArmResult]
    comparisons: list[Comparison]
    rows: int
    first_error: str | None

    @property
    def shown(self) -> list[ArmResult]:
        return [self.arms[place] for place in self.plan.shown]

    @property
    def recipes(self) -> list[ArmResult]:
        return [result for result in self.arms if result.arm.kind == "recipe"]

    def against(self, arm: Arm, kind: str) -> Comparison | None:
        return next((c for c in self.comparisons if c.arm == arm and c.against.kind == kind), None)


Labelled = Callable[[StoredCell], float | None]


def results(experiment: Experiment, labelled: Labelled | None = None) -> Results:
    """With `labelled`, people's labels are the grade."""
    stored = experiment_rows.finished(database(), experiment.id)
    return tally(experiment, ([decoded(cell, labelled) for cell in row] for row in stored), bool(labelled))


def decoded(stored: StoredCell, labelled: Labelled | None) -> Cell:
    cell = Cell.decode(stored.result)
    return replace(cell, grade=labelled(stored), curve=()) if labelled else cell


def tally(experiment: Experiment, rows: Iterable[Sequence[Cell]], by_labels: bool = False) -> Results:
    plan = plan_of(experiment)
    rates, listed = by_labels or plan.grade != "judge", plan.arms
    arms = [ArmResult(arm, rates) for arm in listed]
    pairs = {(a, b): Comparison(listed[a], listed[b], rates, tries) for a, b, tries in _pairs(listed)}
    count, error = 0, None
    for cells in rows:
        count += 1
        for result, cell in zip(arms, cells, strict=True):
            result.add(
                cell,
                cells[0],
                plan.recipes[result.arm.recipe].max_iterations if result.arm.kind == "recipe" else 0,
            )
        error = error or next((cell.error for cell in reversed(cells) if cell.error), None)
        for (a, b), comparison in pairs.items():
            comparison.add(cells[a], cells[b])
    return Results(experiment, plan, by_labels, arms, list(pairs.values()), count, error)


def _pairs(arms: Sequence[Arm]) -> list[tuple[int, int, int]]:
    recipes = [place for place, arm in enumerate(arms) if arm.kind == "recipe"]
    resampling = [place for place, arm in enumerate(arms) if arm.kind == "best-of-n"]
    rivals = list(combinations(recipes, 2))
    return [
        *((place + 1, place, len(recipes)) for place in resampling),
        *((later, earlier, len(rivals)) for earlier, later in rivals),
        *((place, 0, len(recipes)) for place in recipes + resampling),
    ]
