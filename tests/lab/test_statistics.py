"""Statistics against published values, and grading against expected answers."""

import random

import pytest
from scipy import stats

from reflection.lab.experiments import grading
from reflection.lab.experiments.cells import Cell
from reflection.lab.experiments.plan import Arm
from reflection.lab.experiments.results import Comparison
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
    known = stats.ttest_rel([*after, 100, 0], [*before, 0, 100]).confidence_interval()
    assert paired_difference([a - b for a, b in zip(after, before, strict=True)]) == pytest.approx(
        (17.5, *known)
    )


@pytest.mark.parametrize(("wins", "losses", "p"), [(7, 1, 18 / 256), (0, 6, 2 / 64), (4, 4, 1), (0, 0, 1)])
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
        comparison = Comparison(Arm("a", "recipe", 0), Arm("b", "best-of-n", 0), rates=True, tries=1)
        for _ in range(rows):
            comparison.add(*(Cell(grade=100.0 * (chance.random() < p)) for p in (rate, rate_against)))
        yield comparison


@pytest.mark.parametrize("rows", [5, 12, 30, 100])
def test_chance_is_seldom_called_a_difference(rows):
    assert sum(bool(comparison.direction) for comparison in comparisons(rows, 0.5, 0.5)) <= 400 * 0.05


def test_a_real_gain_is_found_and_covered():
    found = list(comparisons(100, 0.8, 0.55))
    assert sum(comparison.direction == 1 for comparison in found) >= 400 * 0.9
    assert sum(c.difference.low <= 25 <= c.difference.high for c in found) >= 400 * 0.93


@pytest.mark.parametrize(
    ("expected", "grade"),
    [
        (["18", "-2.5", "$1,200", "9 * 2 = 18\n#### 18"], "number"),
        (["007", "12"], "contains"),
        (["Paris", "12"], "contains"),
        (["A", "(c)"], "exact"),
        ([], "judge"),
    ],
)
def test_the_grade_is_chosen_from_the_data(expected, grade):
    assert grading.choose(expected) == grade


@pytest.mark.parametrize(
    ("grade", "expected", "right", "wrong"),
    [
        ("number", "9 * 2 = 18\n#### 18", "So 9 eggs make **$18.00**.", "18 eggs, less 2"),
        ("number", "1200", "It costs 1,200.", "It costs 1.2"),
        ("number", "1200.5", "Es sind 1.200,50 €", "1,200"),
        ("number", "1,5", "About 1.5 litres", "15"),
        ("number", "-5", "It falls to −5.", "10-5"),
        ("number", "0.75", "It is 3/4.", "No idea."),
        ("number", "42", "답은 ４２입니다", "420"),
        ("contains", "Paris", "It is PARIS, of course.", "A comparison."),
        ("contains", "18", "He has 18 of 20.", "He has 18.5."),
        ("contains", "007", "Agent 007.", "Agent 7."),
        ("contains", "서울", "수도는 서울입니다.", "부산입니다."),
        ("exact", "B", "**b.**", "A or B"),
    ],
)
def test_answers_are_graded(grade, expected, right, wrong):
    assert (grading.matches(right, expected, grade), grading.matches(wrong, expected, grade)) == (True, False)
