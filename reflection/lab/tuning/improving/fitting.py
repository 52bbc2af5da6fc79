"""Choosing rules and their thresholds, by how many labels they would get wrong.

An answer passes only if it clears every threshold. Its chance of clearing one rises smoothly with its log odds, so
the best threshold lies in the middle of a gap, and a rule that parts the answers widely beats one that parts them
narrowly. Good and bad answers weigh the same in all.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

SURE = 16.0  # the log odds of a plain yes or no
MOST_RULES = 8
_SOFTNESS = 0.5
_LEAST_GAIN = 1.3  # rows: a rule that explains a single one is as likely to be luck
_LEAST_NEED = 0.3  # rows, for a rule to stay beside the recipe's judges
_LEAST_HARM = 0.7  # rows, for a judge that the recipe has to be dropped
_CLEAR_GAP = 4.0  # in log odds, below the lowest good answer
_THRESHOLDS = np.arange(-SURE + 1, SURE - 0.9, 0.25)
Values = NDArray[np.float64]
R = TypeVar("R", bound=Hashable)
T = TypeVar("T")
J = TypeVar("J", bound=Hashable)


@dataclass(frozen=True)
class Fit(Generic[R, J]):
    thresholds: dict[R, float]  # of the rules that are kept
    dropped: list[J]
    passing: Values  # each answer's chance of passing
    passing_rules: Values  # the same, without the judges that could be dropped


def fit(
    good: Sequence[bool], odds: Mapping[R, Values], judges: Mapping[J, Values], fixed: Values
) -> Fit[R, J]:
    """`judges` and `fixed` hold each answer's chance of passing; only the former may be dropped."""
    is_good = np.array(good, bool)
    weights = len(is_good) / 2 / np.where(is_good, is_good.sum(), (~is_good).sum())

    clear = _clear_rules(is_good, odds)

    def loss(passing: Values) -> Values:
        return np.asarray(np.where(is_good, 1 - passing, passing) @ weights)

    def passing(thresholds: Mapping[R, float], kept: Sequence[J]) -> Values:
        chances = [clears(odds[rule], threshold) for rule, threshold in thresholds.items()]
        return np.asarray(np.prod([fixed, *chances, *(judges[judge] for judge in kept)], axis=0))

    def with_rule(thresholds: Mapping[R, float], rule: R) -> dict[R, float]:
        losses = loss(passing(_without(thresholds, rule), ()) * clears(odds[rule], _THRESHOLDS[:, None]))
        return {**thresholds, rule: float(np.median(_THRESHOLDS[losses <= losses.min() + 0.01]))}

    def steps(thresholds: dict[R, float]) -> list[dict[R, float]]:
        """Add, refit, swap or drop one rule."""
        fewer = [_without(thresholds, rule) for rule in thresholds if rule not in clear]
        starts = [thresholds] * (len(thresholds) < MOST_RULES) + fewer
        return [with_rule(start, rule) for start in starts for rule in odds if rule not in clear] + fewer

    # Rules are fitted first and alone, as a judge that fails answers for no reason would hide what they add.
    rules = _descend(
        clear, steps, lambda thresholds: loss(passing(thresholds, ())) + _LEAST_GAIN * len(thresholds)
    )
    kept = _descend(
        list(judges),
        lambda kept: [[other for other in kept if other != judge] for judge in kept],
        lambda kept: loss(passing(rules, kept)) - _LEAST_HARM * len(kept),
    )
    needed = _descend(
        rules,
        lambda thresholds: [_without(thresholds, rule) for rule in thresholds if rule not in clear],
        lambda thresholds: loss(passing(thresholds, kept)) + _LEAST_NEED * len(thresholds),
    )
    return Fit(
        needed, [judge for judge in judges if judge not in kept], passing(needed, kept), passing(rules, ())
    )


def clearly_caught(good: Sequence[bool], odds: Mapping[R, Values]) -> list[bool]:
    """For each answer, whether it fails a rule that is sure to be kept. No other verdict on it then matters."""
    clear = _clear_rules(np.array(good, bool), odds)
    return [any(odds[rule][place] < clear[rule] for rule in clear) for place in range(len(good))]


def _clear_rules(is_good: NDArray[np.bool_], odds: Mapping[R, Values]) -> dict[R, float]:
    """Those that set two more bad answers far apart from all good ones.

    They are kept first: else one vague rule takes the place of two exact ones, and sends the writer the wrong fix.
    """
    lowest = {rule: values[is_good].min() for rule, values in odds.items()}
    apart = {rule: odds[rule] <= lowest[rule] - _CLEAR_GAP for rule in odds}
    found: dict[R, float] = {}
    waiting = ~is_good
    while odds and len(found) < MOST_RULES:
        best = max(odds, key=lambda rule: (apart[rule] & waiting).sum())
        if (apart[best] & waiting).sum() < 2:
            break
        found[best] = round(float(lowest[best] + odds[best][apart[best]].max()) / 2, 2)
        waiting = waiting & ~apart[best]
    return found


def _descend(start: T, steps: Callable[[T], list[T]], cost: Callable[[T], Values]) -> T:
    while True:
        best = min(steps(start), key=lambda step: float(cost(step)), default=start)
        if cost(best) > cost(start) - 0.005:
            return start
        start = best


def _without(thresholds: Mapping[R, float], rule: R) -> dict[R, float]:
    return {other: threshold for other, threshold in thresholds.items() if other != rule}


def clears(odds: Values, threshold: float | Values) -> Values:
    return np.asarray(1 / (1 + np.exp((threshold - odds) / _SOFTNESS)))
