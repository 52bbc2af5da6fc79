"""What share of answers could pass without a person, at a chosen rate of false passes."""

from collections.abc import Sequence
from dataclasses import dataclass

from reflection.lab.statistics import percent, rate
from reflection.lab.tuning.labels.rows import Labelled, Outcomes, lowest_score
from reflection.lab.tuning.scores.agreement import FEWEST, TOO_FEW


@dataclass(frozen=True)
class Unattended:
    """The score is chosen on the other rows, and all counts are of held-out ones."""

    above: float | None  # an answer passes alone if its lowest score is above this; None with too few labels
    good: int
    bad: int
    good_passed: int = 0
    bad_passed: int = 0

    @property
    def sentence(self) -> str:
        if self.above is None:
            return TOO_FEW
        if not (passed := self.good_passed + self.bad_passed):
            return "At that rate no answer could pass without a person: the critic scores bad ones as high as good ones."
        return f"{percent(rate(passed, self.good + self.bad))} of these answers could pass without a person."

    @property
    def detail(self) -> str:
        if self.above is None or not self.good_passed + self.bad_passed:
            return ""
        return (
            f"They are those whose lowest score is above {self.above:.4g}. On {self.good + self.bad:,} held-out "
            f"decisions, that let {self.bad_passed:,} of {self.bad:,} bad answers through: "
            f"{percent(rate(self.bad_passed, self.bad))}."
        )


def unattended(rows: Sequence[Labelled], outcomes: Outcomes | None, false_pass: float) -> Unattended:
    """`false_pass` is a share of the bad answers, from 0 to 100. With no outcomes, by each run's own verdicts."""

    def lowest(row: Labelled) -> float | None:
        if outcomes is None:
            return row.cleared
        return lowest_score(one.draft) if (one := outcomes.get(row.sample)) and one.draft else None

    scored = [(row, score) for row in rows if not row.by_reviewer and (score := lowest(row)) is not None]
    good, bad = (
        [score for row, score in scored if row.held_out and row.good is one] for one in (True, False)
    )
    seen_bad = sorted(
        (score for row, score in scored if not row.held_out and row.good is False), reverse=True
    )
    if min(len(good), len(bad)) < FEWEST or not seen_bad:
        return Unattended(None, len(good), len(bad))
    above = seen_bad[min(len(seen_bad) - 1, int(false_pass * len(seen_bad) / 100))]
    return Unattended(above, len(good), len(bad), sum(x > above for x in good), sum(x > above for x in bad))
