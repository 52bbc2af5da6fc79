"""What an experiment found, from its cells alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import pandas as pd

from reflection.lab import statistics
from reflection.lab.experiments.plan import Arm, Plan
from reflection.lab.experiments.stored import GOOD, Cell, Experiment, Spend
from reflection.lab.statistics import Interval

FEWEST_ROWS = 10  # under this, no difference counts as clear
_SCORE_PRIOR = 50  # two steps of the judge's scale
Cells = Mapping[int, Sequence[Cell]]  # by the row's number


def table(cells: Sequence[Cell]) -> pd.DataFrame:
    """One line a cell. A missing grade or price is NaN."""
    lines = [{**vars(cell), **vars(cell.spend), "status": cell.status} for cell in cells]
    columns = [*vars(Cell()), *vars(Spend()), "status"]
    return pd.DataFrame(lines, columns=columns).astype({"grade": float, "cost": float})


@dataclass(frozen=True, eq=False)
class ArmResult:
    arm: Arm
    rates: bool
    cells: pd.DataFrame  # one line a row
    first: pd.DataFrame  # the same, of the first draft
    drafts: int  # its cap, if it is a recipe

    @cached_property
    def grades(self) -> list[float]:
        return self.cells["grade"].dropna().tolist()

    @property
    def quality(self) -> Interval | None:
        if not self.grades:
            return None
        if self.rates:
            return statistics.wilson(self.grades.count(100), len(self.grades))
        return statistics.mean_interval(self.grades)

    @property
    def fixed(self) -> int:
        return int(((self.first["grade"] < GOOD) & (self.cells["grade"] >= GOOD)).sum())

    @property
    def broken(self) -> int:
        return int(((self.first["grade"] >= GOOD) & (self.cells["grade"] < GOOD)).sum())

    def count(self, status: str) -> int:
        return int((self.cells["status"] == status).sum())

    def total(self, column: str) -> Any:
        """None if a price is unknown."""
        total = pd.to_numeric(self.cells[column]).sum(skipna=False)
        return None if pd.isna(total) else total.item()

    def a_row(self, column: str) -> float:
        return float(self.cells[column].mean())

    @cached_property
    def curve(self) -> list[float]:
        """The mean grade under each cap on drafts."""
        whole = [curve for curve in self.cells["curve"] if curve and None not in curve]
        by_cap = [[curve[:cap][-1] for cap in range(1, self.drafts + 1)] for curve in whole]
        return pd.DataFrame(by_cap).mean().tolist()

    @property
    def enough_drafts(self) -> int | None:
        """The cap beyond which nothing was gained."""
        return self.curve.index(max(self.curve)) + 1 if self.curve else None


@dataclass(frozen=True)
class ArmDifference:
    """One arm against another, on the rows that both have a grade for."""

    arm: Arm
    against: Arm
    rates: bool
    tries: int  # among several recipes one will look good by chance, so the test is that much stricter
    differences: Sequence[float]
    token_ratio: float = 1

    @classmethod
    def of(cls, one: ArmResult, other: ArmResult, tries: int) -> "ArmDifference":
        differences = (one.cells["grade"] - other.cells["grade"]).dropna()
        tokens, against = (side.cells["tokens"][differences.index].sum() for side in (one, other))
        return cls(one.arm, other.arm, one.rates, tries, differences.tolist(), tokens / max(1, against))

    @property
    def rows(self) -> int:
        return len(self.differences)

    @property
    def wins(self) -> int:
        return sum(difference > 0 for difference in self.differences)

    @property
    def losses(self) -> int:
        return sum(difference < 0 for difference in self.differences)

    @cached_property
    def difference(self) -> Interval:
        return statistics.paired_difference(self.differences, 100 if self.rates else _SCORE_PRIOR)

    @cached_property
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
    cells: Cells
    by_labels: bool = False  # people's labels are the grades

    @cached_property
    def arms(self) -> list[ArmResult]:
        plan, rates = self.plan, self.by_labels or self.plan.grade != "judge"
        tables = [table([row[place] for row in self.cells.values()]) for place in range(len(plan.arms))]
        caps = [plan.recipes[arm.recipe].max_iterations if arm.kind == "recipe" else 0 for arm in plan.arms]
        return [
            ArmResult(arm, rates, cells, tables[0], cap)
            for arm, cells, cap in zip(plan.arms, tables, caps, strict=True)
        ]

    @cached_property
    def comparisons(self) -> list[ArmDifference]:
        recipes, rivals = self.recipes, list(combinations(self.recipes, 2))
        resampling = [result for result in self.arms if result.arm.kind == "best-of-n"]
        return [
            *(ArmDifference.of(recipes[fresh.arm.recipe], fresh, len(recipes)) for fresh in resampling),
            *(ArmDifference.of(later, earlier, len(rivals)) for earlier, later in rivals),
            *(ArmDifference.of(result, self.arms[0], len(recipes)) for result in recipes + resampling),
        ]

    @property
    def rows(self) -> int:
        return len(self.cells)

    @property
    def first_error(self) -> str | None:
        return next((cell.error for row in self.cells.values() for cell in reversed(row) if cell.error), None)

    @property
    def shown(self) -> list[ArmResult]:
        return [self.arms[place] for place in self.plan.shown]

    @property
    def recipes(self) -> list[ArmResult]:
        return [result for result in self.arms if result.arm.kind == "recipe"]

    def against(self, arm: Arm, kind: str) -> ArmDifference | None:
        return next((c for c in self.comparisons if c.arm == arm and c.against.kind == kind), None)


def results(experiment: Experiment) -> Results:
    return Results(experiment, experiment.plan(), experiment.cells())
