"""Statistics against published values."""

import random

import pytest

from reflection.lab.experiments.plan import Arm
from reflection.lab.experiments.results import ArmDifference
from reflection.lab.statistics import mean_interval, paired_difference, sign_test, wilson

# Student (1908): the extra hours of sleep that a second drug gave ten patients.
SLEEP = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]


@pytest.mark.parametrize(
    ("successes", "n", "low", "high"),
    [(81, 263, 25.53, 36.62), (15, 148, 6.24, 16.05), (0, 20, 0, 16.11), (1, 29, 0.61, 17.18)],
)
def test_wilson_gives_the_values_in_newcombe_1998(successes, n, low, high):
    assert wilson(successes, n) == pytest.approx((100 * successes / n, low, high), abs=0.005)


def test_the_mean_of_students_sleep_data():
    assert mean_interval(SLEEP) == pytest.approx((1.58, 0.7001, 2.4599), abs=0.0001)


def test_the_paired_interval_is_scipys_with_two_rows_added():
    after, before = [100] * 30 + [0] * 10, [0] * 9 + [100] * 23 + [0] * 8
    known = (-0.07465125, 33.407985)  # scipy.stats.ttest_rel([*after, 100, 0], [*before, 0, 100])
    assert paired_difference([a - b for a, b in zip(after, before, strict=True)]) == pytest.approx(
        (17.5, *known)
    )


@pytest.mark.parametrize(
    ("wins", "losses", "p"),
    [(7, 1, 18 / 256), (0, 6, 2 / 64), (4, 4, 1), (0, 0, 1), (4900, 5100, 0.046585528)],
)
def test_the_sign_test_is_exact(wins, losses, p):
    assert sign_test(wins, losses) == pytest.approx(p)


@pytest.mark.parametrize("n", [0, 1, 3, 500])
def test_no_interval_is_without_width(n):
    for interval in (
        wilson(n, n),
        mean_interval([75] * n),
        paired_difference([0] * n),
        paired_difference([100] * n),
    ):
        assert interval.low <= interval.mean <= interval.high and interval.low < interval.high


def comparisons(rows, rate, rate_against):
    chance = random.Random(rows)
    for _ in range(400):
        differences = [
            100 * ((chance.random() < rate) - (chance.random() < rate_against)) for _ in range(rows)
        ]
        yield ArmDifference(Arm("a", "recipe", 0), Arm("b", "best-of-n", 0), True, 1, differences)


@pytest.mark.parametrize("rows", [5, 12, 30, 100])
def test_chance_is_seldom_called_a_difference(rows):
    assert sum(bool(comparison.direction) for comparison in comparisons(rows, 0.5, 0.5)) <= 400 * 0.05


def test_a_real_gain_is_found_and_covered():
    found = list(comparisons(100, 0.8, 0.55))
    assert sum(comparison.direction == 1 for comparison in found) >= 400 * 0.9
    assert sum(c.difference.low <= 25 <= c.difference.high for c in found) >= 400 * 0.93
