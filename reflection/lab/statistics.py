"""Means and differences with their 95% intervals, all on 0..100."""

from math import sqrt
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
