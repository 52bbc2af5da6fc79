"""Written sums, worked out again. A false alarm costs more than a miss."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reflection.checks.sums import sums

seeded = settings(derandomize=True, deadline=None)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("So 3 boxes × $4 = $13 in all.", "12"),
        ("- (2 + 3) * 4 = 14", "20"),
        ("1,200 / 8 = 140.", "150"),
        ("She has 16 - 3 - 4 = 11 eggs", "9"),
        ("10 ÷ 3 = 3.5", "3.33"),
    ],
)
def test_a_wrong_sum_gets_its_result(text, result):
    (found,) = sums(text)
    assert (found.right, found.result) == (False, result)
    assert found.quote in text


@pytest.mark.parametrize(
    "text",
    [
        "0.1 + 0.2 = 0.3",
        "10 / 3 = 3.33",
        "10 / 4 = 3 buses",
        "3 / 4 = 75%",
        "20% * 50 = 10",
        "$80 - 10% = $72",
        "2 hours + 30 minutes = 150 minutes",
        "x + 3 + 2 = 9",
        "2 + 3 = 5 + 4 = 9",
        "3 + 4 = 2x",
        "17 / 5 = 3 remainder 2",
        "2 * 6 = 1 dozen",
        "1 / 0 = 0",
        "if a + 1 == 3",
        "2^3 + 1 = 9",
    ],
)
def test_what_may_be_right_is_not_flagged(text):
    assert [found for found in sums(text) if not found.right] == []


@seeded
@given(st.integers(0, 10**6), st.sampled_from("+-*"), st.integers(1, 999), st.integers(-3, 3))
def test_whole_numbers_agree_with_python(left, sign, right, error):
    result = {"+": left + right, "-": left - right, "*": left * right}[sign]
    (found,) = sums(f"Then {left:,} {sign} {right} = {result + error:,}.")
    assert (found.right, found.result) == (not error, str(result))


@seeded
@given(st.text("0129.,+-*/x=()$% \na", max_size=30))
def test_any_text_is_read_and_quotes_are_real(text):
    assert all(found.quote in text for found in sums(text))
