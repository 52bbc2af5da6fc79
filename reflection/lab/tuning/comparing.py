"""One wording of a critic against another. Only held-out rows say which is better."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal, NamedTuple

from reflection.lab.statistics import Interval
from reflection.lab.tuning import measures
from reflection.lab.tuning.labels.rows import Labelled, Outcomes
from reflection.lab.tuning.scores.agreement import decisions_on, interval_dict, percent, rate, span

FEWEST = 5  # held-out rows of each label, for anything to be called better
Finding = Literal["better", "worse", "no clear gain", "too few labels"]


class Score(NamedTuple):
    good: int
    bad: int
    false_passes: int
    false_fails: int
    tokens: float  # to judge one answer

    @classmethod
    def of(cls, rows: Sequence[Labelled], outcomes: Outcomes) -> "Score":
        """On those rows that have a label and a decision."""
        judged = [(row.good, outcomes[row.sample]) for row in decided(rows, outcomes)]
        good = [outcome.passed for is_good, outcome in judged if is_good]
        bad = [outcome.passed for is_good, outcome in judged if not is_good]
        tokens = fmean([outcome.tokens for _, outcome in judged] or [0])
        return cls(len(good), len(bad), bad.count(True), good.count(False), tokens)

    @property
    def total(self) -> int:
        return self.good + self.bad

    @property
    def agreed(self) -> int:
        return self.total - self.false_passes - self.false_fails

    @property
    def agreement(self) -> Interval | None:
        return rate(self.agreed, self.total)

    def figures(self) -> dict[str, str]:
        return {
            "Agreement": percent(self.agreement),
            "False passes": f"{self.false_passes:,} of {self.bad:,} bad",
            "False fails": f"{self.false_fails:,} of {self.good:,} good",
            "Tokens to judge": f"{self.tokens:,.0f}",
        }

    def to_dict(self) -> dict[str, Any]:
        return {"agreement": interval_dict(self.agreement), **self._asdict(), "tokens": round(self.tokens)}


@dataclass(frozen=True)
class Comparison:
    before: Score
    after: Score
    gain: Interval | None  # in balanced accuracy; None with too few labels
    left_out: int  # held-out rows that either side did not decide

    @property
    def finding(self) -> Finding:
        if not self.gain:
            return "too few labels"
        return "better" if self.gain.low > 0 else "worse" if self.gain.high < 0 else "no clear gain"

    @property
    def sentence(self) -> str:
        before, after = self.before, self.after
        if not (self.gain and before.agreement and after.agreement):
            return too_few(after.good, after.bad)
        return (
            f"{self.finding.capitalize()}: it agrees with {after.agreed:,} of {after.total:,} held-out labels "
            f"({after.agreement.mean:.0f}%), against {before.agreed:,} ({before.agreement.mean:.0f}%) before."
        )

    def figures(self) -> list[tuple[str, str, str]]:
        """Each is a name, and its value before and after."""
        return [(name, old, self.after.figures()[name]) for name, old in self.before.figures().items()]

    @property
    def detail(self) -> str:
        gain = f"The change in balanced accuracy is {span(self.gain, unit=' points')}." if self.gain else ""
        return gain + f" Left out, with no decision: {self.left_out:,}." * bool(self.left_out)


def too_few(good: int, bad: int) -> str:
    return f"Too few labels to tell: {good} good and {bad} bad answers are held out, and it takes {FEWEST} of each."


def decided(rows: Sequence[Labelled], *sides: Outcomes) -> list[Labelled]:
    return [
        row
        for row in rows
        if row.good is not None and all((one := side.get(row.sample)) and one.decided for side in sides)
    ]


def compare(rows: Sequence[Labelled], old: Outcomes, new: Outcomes) -> Comparison:
    held_out = [row for row in rows if row.held_out]
    both = decided(held_out, old, new)
    before, after = Score.of(both, old), Score.of(both, new)
    enough = min(after.good, after.bad) >= FEWEST
    gain = measures.gain(decisions_on(both, old), decisions_on(both, new)) if enough else None
    return Comparison(before, after, gain, len(held_out) - len(both))


def fixed_and_broken(
    rows: Sequence[Labelled], old: Outcomes, new: Outcomes
) -> tuple[list[Labelled], list[Labelled]]:
    """A failed call changes nothing."""
    flipped = [row for row in decided(rows, old, new) if old[row.sample].passed != new[row.sample].passed]
    fixed = [row for row in flipped if new[row.sample].passed == row.good]
    return fixed, [row for row in flipped if new[row.sample].passed != row.good]


def worst_first(rows: Sequence[Labelled], now: Outcomes, before: Outcomes) -> list[Labelled]:
    """False passes, false fails, answers with no decision, changed decisions, unlabelled answers, the rest."""

    def place(row: Labelled) -> int:
        outcome, earlier = now.get(row.sample), before.get(row.sample)
        if outcome and not outcome.decided:
            return 2
        if outcome and row.good is not None and outcome.passed != row.good:
            return int(row.good)
        if outcome and earlier and earlier.decided and earlier.passed != outcome.passed:
            return 3
        return 4 if row.good is None else 5

    return sorted(rows, key=place)
