"""How well a critic agrees with labels, and whether one wording agrees better than another."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from statistics import fmean
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from reflection.core.draft import Draft
from reflection.core.verdict import Verdict
from reflection.lab import statistics
from reflection.lab.statistics import Interval, percent, rate, span
from reflection.lab.tuning.labels.rows import Labelled, Outcomes, Sample, pairs

if TYPE_CHECKING:
    from pandas import DataFrame

ENOUGH = 10  # answers of each label, for a verdict on one critic
FEWEST = 5  # held-out answers of each label, for anything to be called better
TOO_FEW = "Too few labels to tell: it takes about 13 good and 13 bad answers, to different questions."
_FOLDS = 5
Finding = Literal["better", "worse", "no clear gain", "too few labels"]


def decided(rows: Sequence[Labelled], *sides: Outcomes) -> list[Labelled]:
    """Those with a label, and a decision on every side."""
    return [
        row
        for row in rows
        if row.good is not None and all((one := side.get(row.sample)) and one.decided for side in sides)
    ]


def flipped(rows: Sequence[Labelled], old: Outcomes, new: Outcomes) -> dict[Labelled, str]:
    """Each row whose decision differs: fixed, broke or, with no label, changed. A failed call changes nothing."""
    found = {}
    for row in rows:
        before, after = old.get(row.sample), new.get(row.sample)
        if before and after and before.decided and after.decided and before.passed != after.passed:
            found[row] = "changed" if row.good is None else "fixed" if after.passed == row.good else "broke"
    return found


class Score(NamedTuple):
    good: int
    bad: int
    false_passes: int
    false_fails: int
    tokens: float  # to judge one answer

    @classmethod
    def of(cls, rows: Sequence[Labelled], outcomes: Outcomes) -> "Score":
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

    def figures(self) -> list["Share"]:
        return [
            Share("Agreement", self.agreed, self.total, "answers"),
            Share("False passes", self.false_passes, self.bad, "bad answers"),
            Share("False fails", self.false_fails, self.good, "good answers"),
        ]


@dataclass(frozen=True)
class Share:
    name: str
    count: int
    total: int
    of: str

    @property
    def rate(self) -> Interval | None:
        return rate(self.count, self.total)

    @property
    def line(self) -> tuple[str, str, str]:
        return self.name, percent(self.rate), f"{self.count:,} of {self.total:,} {self.of}"


class Pairs(NamedTuple):
    """Each answer is judged alone, and the two are ranked as the loop ranks drafts."""

    right: int
    wrong: int
    ties: int

    @classmethod
    def of(cls, given: Sequence[tuple[Sample, Sample]], outcomes: Outcomes) -> "Pairs":
        ranks = {sample: one.draft.standing for sample, one in outcomes.items() if one.decided and one.draft}
        signs = [(ranks[a] > ranks[b]) - (ranks[a] < ranks[b]) for a, b in given if a in ranks and b in ranks]
        return cls(signs.count(1), signs.count(-1), signs.count(0))

    def figures(self) -> list[Share]:
        return [
            Share("Pair accuracy", self.right, self.right + self.wrong, "pairs with no tie"),
            Share("Ties", self.ties, sum(self), "pairs"),
        ]


class FittedPassMark(NamedTuple):
    """Both accuracies are balanced ones. The fitted pass mark's is from rows that it was not fitted on."""

    pass_mark: float
    held_out: Interval
    current: Interval
    gain: Interval


@dataclass(frozen=True)
class Agreement:
    score: Score
    kappa: Interval | None
    pairs: Pairs | None
    fit: FittedPassMark | None

    @classmethod
    def of(cls, labelled: Sequence[Labelled], outcomes: Outcomes, pass_mark: float) -> "Agreement":
        rows = decided(labelled, outcomes)
        score, table = Score.of(rows, outcomes), _table(rows, passed=outcomes)
        drafts = [draft for row in rows if (draft := outcomes[row.sample].draft)]
        has_mark = any(_has_pass_mark(verdict) for draft in drafts for verdict in draft.counted)
        fits = has_mark and min(score.good, score.bad) >= ENOUGH
        return cls(
            score,
            statistics.kappa(table) if score.good and score.bad else None,
            Pairs.of(both, outcomes) if (both := pairs(labelled)) else None,
            _fit(table.assign(clears=list(map(_clears, drafts))), pass_mark) if fits else None,
        )

    @property
    def enough(self) -> bool:
        return min(self.score.good, self.score.bad) >= ENOUGH

    @property
    def sentence(self) -> str:
        good, bad = self.score.good, self.score.bad
        if not (good or bad):
            return "No answer got a score, so there is nothing to compare with the labels."
        if not self.kappa:
            have, lack = ("good", "bad") if good else ("bad", "good")
            return f"Only {have} answers were scored, so agreement can't be told; add {lack} ones."
        if not self.enough:
            return f"Too few labels to tell: {good} good and {bad} bad, where it takes {ENOUGH} of each."
        figure = f"kappa {span(self.kappa, 2)}"
        if self.kappa.low <= 0:
            return f"{'Worse' if self.kappa.high < 0 else 'Not clearly better'} than chance: {figure}."
        how = "well" if self.kappa.low >= 0.6 else "in part"
        return f"Agrees {how} with the labels: {figure}. It passes {self.score.false_passes:,} of {bad:,} bad answers."

    @property
    def pass_mark_sentence(self) -> str:
        if not (fit := self.fit):
            if self.enough:
                return "No verdict here follows a pass mark, so there is none to fit."
            return f"A pass mark can be fitted from {ENOUGH} good and {ENOUGH} bad answers."
        return (
            f"A pass mark of {fit.pass_mark:g} fits best. On rows that it was not fitted on, its balanced accuracy is "
            f"{percent(fit.held_out)}, against {percent(fit.current)} as the recipe stands: "
            f"{'a' if fit.gain.low > 0 else 'no'} clear gain."
        )

    def lines(self) -> list[tuple[str, str, str]]:
        """Each is a name, a value with its interval, and what it counts."""
        kappa = ("Cohen's kappa", span(self.kappa, 2) if self.kappa else "–", "0 is chance, 1 is perfect")
        figures = [*self.score.figures(), *(self.pairs.figures() if self.pairs else ())]
        return [*(figure.line for figure in figures), kappa]

    def shortfall(self, labelled: int, least: float) -> str | None:
        """Why a gate at this agreement is not passed. An answer with no decision disagrees."""
        if 100 * self.score.agreed >= least * labelled:
            return None
        return f"The critic agrees with {self.score.agreed:,} of {labelled:,} labels, under {least:g}%."


@dataclass(frozen=True)
class Comparison:
    """One wording of a critic against another. Only held-out rows say which is better."""

    before: Score
    after: Score
    gain: Interval | None  # in balanced accuracy; None with too few labels
    left_out: int  # held-out rows that either side did not decide

    @classmethod
    def of(cls, rows: Sequence[Labelled], old: Outcomes, new: Outcomes) -> "Comparison":
        held_out = [row for row in rows if row.held_out]
        both = decided(held_out, old, new)
        before, after = Score.of(both, old), Score.of(both, new)
        enough = min(after.good, after.bad) >= FEWEST
        gain = statistics.gain(_table(both, before=old, passed=new)) if enough else None
        return cls(before, after, gain, len(held_out) - len(both))

    @property
    def finding(self) -> Finding:
        if not self.gain:
            return "too few labels"
        return "better" if self.gain.low > 0 else "worse" if self.gain.high < 0 else "no clear gain"

    @property
    def sentence(self) -> str:
        before, after = self.before, self.after
        left_out = f" {self.left_out:,} more got no verdict, and are left out." if self.left_out else ""
        if not self.gain:
            return TOO_FEW + left_out
        return (
            f"{self.finding.capitalize()}: it agrees with {after.agreed:,} of {after.total:,} held-out labels "
            f"({after.agreed / after.total:.0%}), against {before.agreed:,} "
            f"({before.agreed / before.total:.0%}) before.{left_out}"
        )

    def lines(self) -> list[tuple[str, str, str]]:
        """Each is a name, and its value before and after."""
        both = zip(self.before.figures(), self.after.figures(), strict=True)
        tokens = ("Tokens per answer", f"{self.before.tokens:,.0f}", f"{self.after.tokens:,.0f}")
        return [*((old.name, old.line[2], new.line[2]) for old, new in both), tokens]

    @property
    def detail(self) -> str:
        if not self.gain:
            return ""
        return f"With good and bad answers counting alike, agreement changes by {span(self.gain, unit=' points')}."


def _table(rows: Sequence[Labelled], **sides: Outcomes) -> "DataFrame":
    """One line an answer, with a column of decisions for each side."""
    from pandas import DataFrame

    decisions = {name: [side[row.sample].passed for row in rows] for name, side in sides.items()}
    labels = {"question": [row.sample.task for row in rows], "good": [row.good for row in rows]}
    return DataFrame(labels | decisions)


def _fit(table: "DataFrame", current: float) -> FittedPassMark:
    fitted = table.assign(before=table["passed"], passed=cross_validated(table, current))
    after, before = statistics.balanced_accuracy(fitted), statistics.balanced_accuracy(table)
    return FittedPassMark(best_pass_mark(table, current), after, before, statistics.gain(fitted))


def best_pass_mark(table: "DataFrame", current: float) -> float:
    """By balanced accuracy. Of those that do equally well, the nearest to the current one."""
    clears = table["clears"]
    good, bad = np.sort(clears[table["good"]]), np.sort(clears[~table["good"]])
    candidates = {current, *clears[clears.between(0, 100)], 100.0}
    marks = sorted(candidates, key=lambda mark: (abs(mark - current), mark))
    merit = np.searchsorted(bad, marks) * len(good) - np.searchsorted(good, marks) * len(bad)
    return float(marks[int(np.argmax(merit))])


def cross_validated(table: "DataFrame", current: float) -> list[bool]:
    """Each row's decision at a pass mark that was fitted on the other folds. A question stays in one fold."""
    questions = table["question"].unique().tolist()
    random.Random(0).shuffle(questions)
    folds = table["question"].map({question: place % _FOLDS for place, question in enumerate(questions)})
    marks = folds.map({fold: best_pass_mark(table[folds != fold], current) for fold in range(_FOLDS)})
    return (table["clears"] >= marks).tolist()


def _has_pass_mark(verdict: Verdict) -> bool:
    return not verdict.blocking and verdict.source != "code" and verdict.critic != "rules"


def _clears(draft: Draft) -> float:
    """The highest pass mark at which it passes."""
    return min(
        (v.score or 0) if _has_pass_mark(v) and not v.refused else inf if v.passed else -inf
        for v in draft.counted
    )
