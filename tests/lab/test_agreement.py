"""The statistics of agreement, against known values."""

import random
import re
from dataclasses import replace
from math import sqrt

import pytest
from pandas import DataFrame

from reflection.core.draft import Draft
from reflection.core.verdict import Verdict
from reflection.lab import statistics
from reflection.lab.tuning.labels.rows import Labelled, Outcome, Sample
from reflection.lab.tuning.scores import export
from reflection.lab.tuning.scores.agreement import (
    Agreement,
    Comparison,
    best_pass_mark,
    cross_validated,
    flipped,
)
from reflection.lab.tuning.scores.unattended import unattended

agreement, compare = Agreement.of, Comparison.of


def table(rows, last="passed"):
    return DataFrame(rows, columns=["question", "good", last])


def decisions(good_passed, good_failed, bad_passed, bad_failed):
    cells = [(True, True)] * good_passed + [(True, False)] * good_failed
    cells += [(False, True)] * bad_passed + [(False, False)] * bad_failed
    return table([(n, *cell) for n, cell in enumerate(cells)])


def outcome(score, *more):
    verdict = Verdict(critic="critique", aspect="overall", score=score, passed=(score or 0) >= 75)
    return Outcome(Draft(1, "", verdicts=[verdict, *more], critiqued=True))


def scored(good, bad):
    rows = [(score, True) for score in good] + [(score, False) for score in bad]
    labels = [Labelled(Sample(str(n), ""), is_good) for n, (_, is_good) in enumerate(rows)]
    return labels, {row.sample: outcome(score) for row, (score, _) in zip(labels, rows, strict=True)}


@pytest.mark.parametrize(
    ("matrix", "expected"),
    [
        ((20, 5, 10, 15), 0.4),  # (0.7 - 0.5) / (1 - 0.5)
        ((45, 15, 25, 15), 0.06 / 0.46),
        ((25, 35, 5, 35), 0.14 / 0.54),
        ((30, 0, 10, 0), 0),
        ((0, 10, 10, 0), -1),
    ],
)
def test_kappa(matrix, expected):
    assert statistics.kappa(decisions(*matrix)).mean == pytest.approx(expected)


def test_on_many_rows_kappas_interval_is_the_large_sample_one():
    reach = 1.96 * sqrt(0.8 * 0.2 / (2000 * 0.5**2))  # exact for even margins
    assert statistics.kappa(decisions(800, 200, 200, 800)) == pytest.approx(
        (0.6, 0.6 - reach, 0.6 + reach), abs=0.003
    )


def test_kappas_interval_covers_the_truth():
    rng, covered = random.Random(1), 0
    for _ in range(300):
        labels = [rng.random() < 0.5 for _ in range(40)]
        found = statistics.kappa(
            table([(n, good, good == (rng.random() < 0.8)) for n, good in enumerate(labels)])
        )
        covered += found.low <= 0.6 <= found.high
    assert 0.92 <= covered / 300 <= 0.99


def test_copies_of_one_question_add_no_certainty_and_a_flawless_few_are_not_certain():
    once = decisions(40, 10, 10, 40)
    assert statistics.kappa(once.loc[once.index.repeat(9)]) == pytest.approx(statistics.kappa(once), abs=0.03)
    assert statistics.kappa(decisions(5, 0, 0, 5)).low < 0.6


def test_the_matrix_and_its_rates():
    labels, outcomes = scored([100] * 20 + [25] * 5 + [None], [75] * 10 + [50] * 15)
    outcomes[labels[0].sample] = Outcome(problem="No connection.")
    found = export.to_dict(agreement(labels, outcomes, 75), labels, outcomes)
    assert list(found["confusion"].values()) == [19, 5, 10, 15]
    assert list(found["false_pass"].values()) == pytest.approx([40, 23.40, 59.26], abs=0.01)
    assert [row["label"] for row in found["disagreements"]] == ["bad"] * 10 + ["good"] * 5


@pytest.mark.parametrize(
    ("good", "bad", "said"),
    [
        ([100] * 30, [], "Only good answers"),
        ([100] * 30, [0] * 9, "Too few labels to tell: 30 good and 9 bad"),
        ([100] * 30, [100] * 30, "Not clearly better than chance: kappa 0.00"),
        ([0] * 30, [100] * 30, "Worse than chance"),
        ([100] * 30, [0] * 30, "Agrees well"),
        ([None], [None], "No answer got a score"),
    ],
)
def test_the_sentence(good, bad, said):
    assert agreement(*scored(good, bad), 75).sentence.startswith(said)


def ranked(outcomes):
    """Each is that of a better answer, and that of a worse one."""
    judged = {
        Labelled(Sample(str(n), str(good)), good, pair=n): one
        for n, both in enumerate(outcomes)
        for good, one in zip((True, False), both, strict=True)
    }
    return agreement(list(judged), {row.sample: one for row, one in judged.items()}, 75).pairs


def test_ties_and_unscored_pairs_are_counted_apart():
    scores = [(100, 75)] * 6 + [(25, 50)] * 2 + [(100, 100)] * 4 + [(None, 0)]
    found = ranked(map(outcome, both) for both in scores)
    assert found == (6, 2, 4)
    assert found.figures()[0].rate == pytest.approx((75, 40.93, 92.85), abs=0.01)


def test_the_judges_odds_part_two_answers_that_both_score_100():
    def sure(odds):
        return outcome(100, Verdict(critic="critique", aspect="logic", score=100, passed=True, odds=odds))

    assert ranked(map(sure, both) for both in [(9, 4), (8, 7), (4, 9), (5, 5)]) == (2, 1, 1)


def test_a_lenient_judge_needs_a_higher_mark():
    fit = agreement(*scored([100] * 20, [75] * 20), 75).fit
    assert (fit.pass_mark, fit.held_out.mean, fit.current.mean, fit.gain.mean) == (100, 100, 50, 50)
    assert fit.gain.low > 0


def test_a_mark_fitted_to_noise_shows_no_gain_on_other_rows():
    rng, inside, outside = random.Random(2), [], []
    for _ in range(60):
        rows = table([(n, n % 2 == 0, rng.uniform(0, 100)) for n in range(30)], "clears")
        mark = best_pass_mark(rows, 75)
        inside += list(rows["good"] == (rows["clears"] >= mark))
        outside += list(rows["good"] == cross_validated(rows, 75))
    assert sum(inside) / len(inside) > 0.57
    assert sum(outside) / len(outside) == pytest.approx(0.5, abs=0.04)


def test_no_mark_lifts_a_failed_check():
    labels, outcomes = scored([50] * 20, [100] * 20)
    unmet = Verdict(critic="checks", aspect="json", score=0, blocking=True, source="code")
    outcomes |= {row.sample: outcome(100, unmet) for row in labels if not row.good}
    fit = agreement(labels, outcomes, 75).fit
    assert (fit.pass_mark, fit.held_out.mean) == (50, 100)


def test_equal_judges_show_no_gain_and_a_better_one_does():
    labels, lenient = scored([100] * 20, [100] * 20)
    _, sharp = scored([100] * 20, [0] * 10 + [100] * 10)
    rows = [replace(row, held_out=True) for row in labels]
    same, better = compare(rows, lenient, lenient).gain, compare(rows, lenient, sharp).gain
    assert same.low < same.mean == 0 < same.high
    assert 0 < better.low < better.mean == 25
    assert [compare(rows, *two).finding for two in ((sharp, sharp), (sharp, lenient))] == [
        "no clear gain",
        "worse",
    ]


def test_only_held_out_rows_say_better_and_a_failed_call_changes_nothing():
    labels, lenient = scored([100] * 30, [100] * 30)
    _, sharp = scored([100] * 30, [0] * 20 + [100] * 10)
    rows = [replace(row, held_out=n % 30 >= 20) for n, row in enumerate(labels)]
    assert [compare(some, lenient, sharp).finding for some in (rows, labels)] == [
        "no clear gain",
        "too few labels",
    ]
    sharp[rows[0].sample] = Outcome(problem="No connection.")
    assert list(flipped(rows, lenient, sharp).values()) == ["fixed"] * 20


def test_the_score_for_passing_alone_is_chosen_on_other_rows_and_judged_on_held_out_rows():
    seen = [(False, score) for score in (90, 80, *[10] * 8)] + [(True, 100)]
    held = [(False, score) for score in (95, 85, 10, 10, 10)] + [
        (True, score) for score in (100, 99, 88, 85, 50)
    ]
    rows = [
        Labelled(Sample(str(n), ""), good, held_out=n >= len(seen), cleared=score)
        for n, (good, score) in enumerate(seen + held)
    ]
    rows.append(replace(rows[-1], cleared=100, by_reviewer=True))
    found = [unattended(rows, None, rate) for rate in (0, 10)]
    assert [one.sentence[:14] for one in found] == ["30% (11 to 60)", "60% (31 to 83)"]
    assert [re.findall(r"above (\d+).* let (\d) of 5", one.detail) for one in found] == [
        [("90", "1")],
        [("80", "2")],
    ]
    assert unattended(rows[:-2], None, 5).sentence.startswith("Too few labels")
