"""Written sums: each is confirmed, found wrong, or named as not checked."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reflection.checks.arithmetic import arithmetic
from reflection.checks.sums import sums

seeded = settings(derandomize=True, deadline=None)

WRONG = r"""
So 3 boxes × $4 = $13 in all. | 12
3 boxes × $4 = $84 | 12
$200 × 5% = $1000 | 10
- (2 + 3) * 4 = 14 | 20
1,200 / 8 = 140. | 150
She has 16 - 3 - 4 = 11 eggs | 9
10 ÷ 3 = 3.5 | 3.33
Step 1: 5 + 5 = 11 | 10
Step 2 - 3 × 4 = 13 | 12
**5 + 5 = 11** | 10
5 + 5 = **11** | 10
`5 + 5 = 11` | 10
2*3*4 = 25 | 24
\(5 \times 5 = 30\) | 25
$5 \cdot 5 = 30$ | 25
\[ \frac{3}{4} \times 1{,}200 = \boxed{800} \] | 900
$$3 \text{ boxes} \times \$4 = \$13$$ | 12
15% of 80 = 14 | 12
15% of $80 is $14. | 12
1/2 of 10 = 6 | 5
3×4=13个 | 12
一共3个×4元=13元 | 12
5 plus 5 equals 11 | 10
Three times four is thirteen. | 12
-5 + 3 = 2 | -2
2^3 + 1 = 7 | 9
3² + 4² = 24 | 25
2(3 + 4) = 10 | 14
3 / 4 = 70% | 75%
1/4 = 0.25% | 25%
$80 - 10% = $70 | 72
2 hours + 30 minutes = 32 minutes | 150 minutes
Das sind 1.500 € + 2,50 € = 1.504 €. | 1502.5
$2 million + $500,000 = $3.5 million | 2500000
3 cups of flour + 2 cups of sugar = 6 cups | 5
5 (apples) + 3 (pears) = 9 | 8
$30/hour x 15 hours/week = $400/week | 450
13 = 3 × 4 | 12
The total (5 + 5 = 11) is due. | 10
Total = 5 + 5 = 11 | 10
4 x 5 = 21 (the area) | 20
2 + 3 = 6! | 5
b) [2 + 3] × 4 = 21 | 20
5 hours × 60 = 320 minutes | 300
"""
RIGHT = r"""
0.1 + 0.2 = 0.3
10 / 3 = 3.33
2 / 3 = 0.66
10 / 3 ≈ 3
3 / 4 = 75%
3 / 4 × 100 = 75%
100% - 25% = 75%
20% * 50 = 10
$80 - 10% = $72
-5 + 3 = -2
So it is -5 + 3 = −2.
5 - (-3) = 8
50 - 67.5 = $-17.5
2 hours + 30 minutes = 150 minutes
$10/hour × 30 minutes = $5
$5 + 50 cents = $5.50
2 + 3 = 5 + 4 = 9
2 × (3 + 4) = 2 × 7 = 14
2 * 6 = 1 dozen
84/12=7 dozens of eggs
2 1/2 + 1½ = 4
10 ÷ 1/2 = 20
1/2 + 1/4 = 3/4
1.500 + 500 = 2.000
200 GB / 2 GB/minute = 100 minutes
30 comic books * 1/4 pound/comic book = 7.5 pounds
80 post-it notes - 23 post-it notes = 57 post-it notes
Day 2 = 5 + 3 = 8
3만 원 + 5천 원 = 35,000원
$2k × 12 = $24k
She eats 3 eggs a day for a total of 3*7=21, so that's 21*4 = 84.
It rang 20+5 = 25 times.
Apples - 3 × $2 = $6
1,000,000 / 3 = 333,333
5 m × 4 m = 20 m²
"""
NOT_CHECKED = r"""
x + 3 + 2 = 9
2s + 30 = 110
3 + 4 = 2x
17 / 5 = 3 remainder 2
10 / 4 = 3 buses
1 / 0 = 0
9^9^9 = 1
4^0.5 = 3
√16 + 2 = 6
sqrt(4 + 5) = 3
f(2 + 3) = 10
5! / 2 = 60
5:00 - 1:00 = 4 hours
12 : 4 = 3
half of 10 + 2 = 7
1/2 pizza = 4 slices
4 × 25 = $1
3 quarters + 2 dimes = 95 cents
$10/week × 1 year = $520
2 + 3 = 5 million
$100 + tax of $8 + $2 = $110
1 + 2 + ... + 10 = 55
3 apples at $2 each = $7
9 am + 5 hours = 2 pm
2025-03-01 + 30 days = 2025-03-31
45 + 45 = 1 hour and 30 minutes
The price - 3 + 2 = 9
So x - 25% = 19.50
The price - 5 = 10
10 / 3 = about 3
"""


def statuses(text):
    return [found.status for found in sums(text)]


def test_a_wrong_sum_gets_its_result():
    for text, result in (line.split(" | ") for line in WRONG.strip().splitlines()):
        found = [(one.status, one.result, one.quote in text) for one in sums(text)]
        assert found == [("wrong", result, True)], text


def test_a_right_sum_is_confirmed():
    texts = [*RIGHT.strip().splitlines(), "Total = 5 + 3\n  = 8"]
    assert [text for text in texts if set(statuses(text)) != {"right"}] == []


def test_what_may_be_right_is_named_as_not_checked():
    assert [text for text in NOT_CHECKED.strip().splitlines() if statuses(text) != ["not checked"]] == []


@pytest.mark.parametrize(
    "text",
    [
        "if a + 1 == 3",
        "x = 5",
        "1 km = 1000 m",
        "Total = 5 + 3",
        "Ages 3-5 is 2 groups.",
        "https://a.example/?1+1=3",
    ],
)
def test_what_is_no_sum(text):
    assert list(sums(text)) == []


def test_a_skipped_sum_is_never_called_right():
    reading = arithmetic.measure(True, "2 + 2 = 4, so x + 4 = 9.")
    assert (reading.passes(100), reading.shown) == (True, "1 of 2 right, 1 not checked")
    assert [one.quote for one in reading.unchecked] == ["x + 4 = 9"]
    assert "Every sum" not in reading.reason


SIGNS = {"+": ["+", " + ", " plus "], "-": [" - ", "−", " minus "], "*": ["*", " × ", " x ", " times "]}
AMOUNTS = ["{}", "{:,}", "${:,}", "{} eggs", "**{}**", "{} kg", "{}个", "{}.00 €"]
FRAMES = [
    "{}",
    "Step 1: {}.",
    "- {}",
    "1. So {} in all.",
    r"\({}\)",
    "| a | b |\n|-|-|\n| c | {} |",
    "## {}",
    "({})",
]


@settings(seeded, max_examples=60)
@given(st.integers(-999, 10**6), st.sampled_from("+-*"), st.integers(1, 999), st.data())
def test_a_right_sum_is_never_flagged_and_a_changed_one_never_confirmed(left, sign, right, data):
    result = {"+": left + right, "-": left - right, "*": left * right}[sign]
    written, amount, frame = (data.draw(st.sampled_from(one)) for one in (SIGNS[sign], AMOUNTS, FRAMES))
    second = right if sign == "*" else amount.format(right)
    for stated in (result, result + 1, result - 10, result * 7, result * 100, -result):
        (found,) = sums(frame.format(f"{amount.format(left)}{written}{second} = {amount.format(stated)}"))
        assert found.status == ("right" if stated == result else "wrong")


@settings(seeded, max_examples=150)
@given(st.text("0129.,+-*/^²x==()$% \na", max_size=30))
def test_any_text_is_read_and_quotes_are_real(text):
    assert all(found.quote and found.quote in text for found in sums(text))
