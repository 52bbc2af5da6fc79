"""Means and differences with their 95% intervals, all on 0..100."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

_Z = 1.959963984540054


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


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
