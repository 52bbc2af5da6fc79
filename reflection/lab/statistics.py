"""Means and differences with their 95% intervals, on 0..100, and the same for agreement with labels."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from math import sqrt
from statistics import fmean, stdev
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from pandas import DataFrame

Counts = NDArray[np.float64]  # the last axis is the cells
_DRAWS = 4000
_Z = 1.959963984540054


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


def span(interval: Interval, digits: int = 0, unit: str = "") -> str:
    mean, low, high = (f"{value:z.{digits}f}" for value in interval)
    return f"{mean}{unit} ({low} to {high})"


def percent(interval: Interval | None) -> str:
    return span(interval, unit="%") if interval else "–"


def as_dict(interval: Interval | None) -> dict[str, float] | None:
    return {"value": interval.mean, "low": interval.low, "high": interval.high} if interval else None


def rate(count: int, total: int) -> Interval | None:
    return wilson(count, total) if total else None


def wilson(successes: float, n: int) -> Interval:
    """A rate. With no trials it could be anything."""
    if n == 0:
        return Interval(0.0, 0.0, 100.0)
    rate, weight = successes / n, _Z**2 / n
    centre = (rate + weight / 2) / (1 + weight)
    reach = sqrt(weight * rate * (1 - rate) + weight**2 / 4) / (1 + weight)
    low = 0.0 if successes == 0 else 100 * (centre - reach)
    return Interval(100 * rate, low, 100.0 if successes == n else 100 * (centre + reach))


def mean_interval(scores: Sequence[float]) -> Interval:
    """Student's interval. Equal scores show no spread, so they get Wilson's, which assumes the widest."""
    if len(set(scores)) < 2:
        return wilson(sum(scores) / 100, len(scores))
    low, high = _student(scores)
    return Interval(fmean(scores), max(0.0, low), min(100.0, high))


def paired_difference(differences: Sequence[float], prior: float = 100) -> Interval:
    """Student's interval, after one made-up row of `prior` points is added in each direction.

    That is Bonett and Price's adjustment for paired rates. Without it, rows that all agree would give
    an interval of no width, however few they are.
    """
    if not differences:
        return Interval(0.0, -100.0, 100.0)
    mean = fmean(differences)
    low, high = _student([*differences, prior, -prior])
    return Interval(mean, max(-100.0, min(low, mean)), min(100.0, max(high, mean)))


def sign_test(wins: int, losses: int) -> float:
    """The exact two-sided p-value. For paired rates this is McNemar's test."""
    ways = accumulate(
        range(min(wins, losses)), lambda last, k: last * (wins + losses - k) // (k + 1), initial=1
    )
    return min(1.0, 2 * sum(ways) / (1 << wins + losses))


def _student(values: Sequence[float]) -> tuple[float, float]:
    reach = _t_quantile(len(values) - 1) * stdev(values) / sqrt(len(values))
    return fmean(values) - reach, fmean(values) + reach


@cache
def _t_quantile(freedom: int) -> float:
    """Student's t lies within this of 0 with a chance of 95%."""
    from mpmath import betainc, findroot

    return float(
        findroot(
            lambda t: betainc(0.5, freedom / 2, 0, t * t / (freedom + t * t), regularized=True) - 0.95, 2
        )
    )


def kappa(table: "DataFrame") -> Interval:
    """Cohen's, from -1 to 1. The table has `question`, `good` and `passed`, with both labels."""

    def measure(counts: Counts) -> Counts:
        bad_failed, bad_passed, good_failed, good_passed = np.moveaxis(counts, -1, 0)
        good, bad = good_passed + good_failed, bad_passed + bad_failed
        by_chance = good * (good_failed + bad_failed) + bad * (good_passed + bad_passed)
        return np.asarray(2 * (good_passed * bad_failed - good_failed * bad_passed) / by_chance)

    return _bootstrap(table, ["passed", "good"], measure)


def balanced_accuracy(table: "DataFrame") -> Interval:
    """The mean of the share of good answers that pass and of bad ones that fail."""
    return _bootstrap(table, ["passed", "good"], _balanced)


def gain(table: "DataFrame") -> Interval:
    """In balanced accuracy, from the decisions under `before` to those under `passed`."""

    def difference(counts: Counts) -> Counts:
        cube, flat = counts.reshape(*counts.shape[:-1], 2, 2, 2), (*counts.shape[:-1], 4)
        return _balanced(cube.sum(-2).reshape(flat)) - _balanced(cube.sum(-1).reshape(flat))

    return _bootstrap(table, ["passed", "before", "good"], difference)


def _balanced(counts: Counts) -> Counts:
    bad_failed, bad_passed, good_failed, good_passed = np.moveaxis(counts, -1, 0)
    return np.asarray(
        50 * (good_passed / (good_passed + good_failed) + bad_failed / (bad_failed + bad_passed))
    )


def _bootstrap(table: "DataFrame", bits: list[str], measure: Callable[[Counts], Counts]) -> Interval:
    """Bayesian and seeded, over whole questions, as rows about one question are not independent.

    Half a made-up row in each cell keeps a small, flawless sample from looking certain.
    """
    cells = table.assign(cell=table[bits].to_numpy() @ (1 << np.arange(len(bits))))
    counts = cells.value_counts(["question", "cell"]).unstack(fill_value=0)
    # Questions with the same counts share one weight, so the cost does not grow with the rows.
    patterns, sizes = np.unique(
        counts.reindex(columns=range(1 << len(bits)), fill_value=0), axis=0, return_counts=True
    )
    generator = np.random.default_rng(0)
    drawn = generator.gamma(sizes, size=(_DRAWS, len(sizes))) @ patterns
    low, high = np.percentile(measure(drawn + generator.gamma(0.5, size=drawn.shape)), [2.5, 97.5])
    value = float(measure(sizes @ patterns))
    return Interval(value, min(float(low), value), max(float(high), value))
