"""What share of answers could pass without a person, at a chosen rate of false passes."""

from collections.abc import Sequence
from typing import NamedTuple

from reflection.lab.statistics import percent, rate
from reflection.lab.tuning.labels.rows import Labelled, Outcomes, lowest_score
from reflection.lab.tuning.scores.agreement import FEWEST, TOO_FEW

_NONE = "At that rate no answer could pass without a person: the critic scores bad ones as high as good ones."


class Unattended(NamedTuple):
    sentence: str
    detail: str = ""


def unattended(rows: Sequence[Labelled], outcomes: Outcomes | None, false_pass: float) -> Unattended:
    """The score to exceed is chosen on the other rows, and all counts are of held-out ones.

    `false_pass` is a share of the bad answers, from 0 to 100. With no outcomes, by each run's own verdicts.
    """

    def lowest(row: Labelled) -> float | None:
        if outcomes is None:
            return row.cleared
        return lowest_score(one.draft) if (one := outcomes.get(row.sample)) and one.draft else None

    def scores(*, held_out: bool, good: bool) -> list[float]:
        some = (row for row in rows if (row.held_out, row.good) == (held_out, good) and not row.by_reviewer)
        return sorted((score for score in map(lowest, some) if score is not None), reverse=True)

    good, bad = scores(held_out=True, good=True), scores(held_out=True, good=False)
    if min(len(good), len(bad)) < FEWEST or not (seen_bad := scores(held_out=False, good=False)):
        return Unattended(TOO_FEW)
    above = seen_bad[min(len(seen_bad) - 1, int(false_pass * len(seen_bad) / 100))]
    passed, slipped = sum(score > above for score in good + bad), sum(score > above for score in bad)
    if not passed:
        return Unattended(_NONE)
    return Unattended(
        f"{percent(rate(passed, len(good + bad)))} of these answers could pass without a person.",
        f"They are those whose lowest score is above {above:.4g}. On {len(good + bad):,} held-out decisions, "
        f"that let {slipped:,} of {len(bad):,} bad answers through: {percent(rate(slipped, len(bad)))}.",
    )
