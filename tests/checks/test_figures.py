"""Figures against their sources: confirmed, found wrong, or named as not checked."""

from datetime import date

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from babel.units import format_unit
from hypothesis import given, settings
from hypothesis import strategies as st
from icu4py.messageformat import MessageFormat

from reflection.checks.figures import check_figures
from reflection.core.verdict import Passage

seeded = settings(derandomize=True, deadline=None, max_examples=50)


def statuses(draft, *texts, question=""):
    passages = [Passage(file="a.md", number=n, text=text) for n, text in enumerate(texts, 1)]
    stated = check_figures(draft, question, passages)
    assert all(one.quote in draft for one in stated)
    return {one.status for one in stated}


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("| # | What to do |\n|---|---|\n| 1 | Ask |\n| 2 | Wait 7 days |", {"confirmed"}),
        ("Do this:\r\n\r\nOrder | Do\r\n-|-\r\n**1** | Ask\r\n**2** | Pay\r\n**3** | Wait", set()),
        ("1️⃣ Ask.\n2️⃣ Wait 7 days.\n③ Done.", {"confirmed"}),
        ("## 1 Ask\n### 1.1 Write\n### 1.2 Call\n### 2.1.1 Sit\n## 2 Wait\n## Notes", set()),
        ("**Tip 1:** Ask.\n**Tip 2:** Wait.\n\n- 100. Pay\n\n> 101) Go", set()),
        ("| Days | Do |\n|---|---|\n| 1 | Ask |\n| 2 | Wait |", {"wrong"}),
        ("| Seats | Do |\n|---|---|\n| 1 | Ask |\n| 2 | Pay |\n| 5 | Wait |", {"wrong"}),
        ("## 1 week\n## 2 weeks", {"confirmed", "wrong"}),
        ("1. Wait 2 days.\n2. Pay.", {"wrong"}),
    ],
)
def test_numbering_is_no_figure(draft, expected):
    assert statuses(draft, "Refunds take 7 days.") == expected


def test_days_and_working_days_do_not_confirm_each_other():
    assert statuses("It takes 7 working days.", "It takes 7 days.") == {"wrong"}
    assert statuses("It takes 7 days.", "It takes 7 working days.") == {"not checked"}


def pairs(lines):
    return [line.split(" | ") for line in lines.strip().splitlines()]


CONFIRMED = """
Die Kaution beträgt 1500 €. | Die Kaution beträgt 1.500 €.
The deposit is €1,500. | Die Kaution beträgt 1.500,00 Euro.
The deposit is 1.500 €. | Die Kaution beträgt 1.500 €.
1500 kg | 1.500 kg, 2,5 m
Le loyer est de 1 200 euros. | Loyer : 1200 €
CHF 1'500 | 1500 CHF
₹1,50,000 | Rs. 1.5 lakh
배송비는 3만 5천 원입니다. | 배송비는 35,000원입니다.
배송비는 삼만 오천 원입니다. | ₩35,000
30天 | 三十天内可以退货
运费是三百五十元 | 运费 ¥350
1.2億円 | 120,000,000円
百分之十五 | 15%
14일 이내 | ๑๔ วัน
Returns are accepted for 30 days [1, 2]. | Returns are accepted for 30 days.
30 days (Source 1). | 30 days
30 days (Sources 1 and 2; see section 4.2, p. 7)[^3]【4】 | 30 days
Step 1: wait **30** days, see [this](https://a.example/2024/7). | a thirty-day wait
It costs $49. | It costs $49[1].
two hundred dollars | $200
$2B | $2 billion
$2.5M | USD 2,500,000
2M users | two million users
€3bn | 3 Mrd. Euro
10k | 10,000
a hundred and twenty-five days | 125 days
two and a half years | 30 months
Sie haben dreißig Tage. | Die Rückgabe ist innerhalb von 30 Tagen möglich.
Vous avez quatre-vingt-dix jours. | 90 days
30 дней | 30 days
50 cents | $0.50
5 dollars and 50 cents | $5.50
1 kg | 1000 grams
two weeks | 14 days
90 minutes | 1 hour 30 minutes
30 minutes | It takes half an hour.
12 months | It lasts for a year.
1.5 cups | 1½ cups
0.5 inch | 1/2 inch
minus 5 degrees | −5 °C
-$50 | $-50
3 to 5 business days | 3–5 working days
between 3 and 5 days | 3-5 days
$2 million to $3 million | $2-3 million
$10 to $20 | $10–20
$50 a month | $50/month
18 square metres | 18 m²
1,000,000 cycles | 10⁶ cycles
0.003 g | 3 × 10⁻³ g
12 per cent | 12%
$50 | Plan: Pro; Price ($): 50
650 points | 650 loyalty points
It is 30. | 30 days
March 14, 2025 | The order was placed on 03/14/2025.
14 March 2025 | 2025-03-14
March 14th | 14.03.2025
March 2025 | am 14. März 2025
in 2025 | 2025년 3월 14일
14 de marzo de 2025 | 2025年3月14日
3 April 2025 | 03/04/2025 to 25/04/2025
03/04/2025 | It is due on 03/04/2025.
March 3 to March 5 | March 3-5
5 pm | 17:00
5:30 p.m. | 17.30 Uhr
9 am to 5 pm | 9-5pm
9 AM – 5 PM | 9:00–17:00
noon | 12 pm
오후 3시 | 3 pm
Call (555) 123-4567. | +1 555-123-4567
Version 3.11.2 of the X500 | X500, 3.11.2
5 GB | 5GB
a 14-day window | within fourteen (14) days
100 km/h | 100 kilometres per hour
5 ft 10 in | 5 feet 10 inches
half a million dollars | $500,000
1.5 hours | an hour and a half
二〇二五年三月十四日下午三点 | 2025-03-14T15:00:00Z
한 달 | 1개월
March 14 | 3/14
the fifth of March | March 5
the 2024-2025 season | 2024–25
$10 | Item 5 $10
30 days (1) [doc2] [policy-2024.pdf, p. 3] | 30 days
12 months | one (1) year
-20°C to -10°C | −20 to −10 °C
"""
WRONG = """
Die Kaution beträgt 1,50 €. | Die Kaution beträgt 1.500 €.
It weighs 1500 kg. | The part weighs 1.500 kg.
$50 | €50
50 euros | £50
US$50 | CA$50
$50 | 50 employees
30 days | $30
30 items | 30 days
500 g | 500 mg
50 cents | $50
5 km | 5 miles
5 MB | 5 Mb
5°F | 5°C
5% | 5 percentage points
5 pm | 5 am
April 2025 | March 2025
March 14, 2024 | March 14, 2025
3 April 2025 | 03/04/2025 to 03/25/2025
-5°C | 5°C
5°C | -5°C
The balance is $50. | -$50
one hundred days | 30 days
one year | 4 years
六十天 | 三十天
Sie haben sechzig Tage. | Sie haben 30 Tage.
$2M | $2 billion
$50 per year | $50 per month
$50 monthly | $50 a week
3-7 days | 3-5 days
2 hours | 2 hours 30 minutes
18 m | 18 m²
106 cycles | 10⁶ cycles
two options | three options
Call 555-123-4568. | 555-123-4567
2,000 requests per hour | 2,000 requests per day
$10 per user per year | $10/user/month
a dozen eggs | 6 eggs
半年 | 一年
见https://a.example，共六十天 | 三十天
1 day | [1] See step 1.
"""
NOT_CHECKED = """
You have two options. | Returns take 30 days.
1500 kg | 1.500 kg
1.5 kg | 1.500 kg
It is €1500. | The deposit is €1.500.
March 4, 2025 | It is due on 03/04/2025.
March 14, 2025 | March 14
5 pm | It closes at 5:00.
$50 | Total: 50
500 IU | 500 mEq
Sales fell 5%. | Sales: -5%
Here are 3 steps. | Nothing.
5 pm EST | 5 pm PST
120 seats | Basic 10 120 seats
the X600 | the X500
"""


def test_the_same_figure_in_another_spelling_is_confirmed():
    assert [pair for pair in pairs(CONFIRMED) if statuses(*pair) != {"confirmed"}] == []


def test_another_figure_is_wrong():
    assert [pair for pair in pairs(WRONG) if "wrong" not in statuses(*pair)] == []


def test_what_could_be_either_is_not_checked():
    assert [pair for pair in pairs(NOT_CHECKED) if statuses(*pair) != {"not checked"}] == []


@pytest.mark.parametrize(
    "draft",
    [
        "One of them may wait a second.",
        "1. Pay\n2. Wait [3]",
        "万一有问题，千万别一起来。",
        "만일 그렇다면",
        "First, ask.",
    ],
)
def test_what_is_no_figure(draft):
    assert statuses(draft, "Nothing.") == set()


def test_the_rest_of_the_file_decides_and_the_question_is_a_source():
    assert statuses("1500 kg", "1.500 kg", "2,5 m") == {"confirmed"}
    assert statuses("1500 kg", "1.500 kg", "2.5 m") == {"wrong"}
    assert statuses("Not after 40 days.", "Nothing.", question="After forty days?") == {"confirmed"}


SENTENCES = {
    "en": "It is {} for you.",
    "de": "Das sind {} für Sie.",
    "fr": "Il est de {} pour vous.",
    "it": "Sono {} per il cliente.",
    "nl": "Het is {} voor u.",
    "pt": "São {} para você.",
    "ru": "Всего {} для вас.",
    "zh": "一共是{}。",
    "ja": "合計は{}です。",
    "ko": "모두 {}입니다.",
}
UNITS = ["EUR", "GBP", "duration-day", "duration-month", "mass-kilogram", "length-kilometer"]
languages = st.sampled_from(list(SENTENCES))
spellings = st.tuples(languages, st.sampled_from(["short", "long", "words"]))


def spell(number, unit, spelling):
    """By Babel's and ICU's writers."""
    language, form = spelling
    if unit.isupper():
        written = format_currency(
            number, unit, locale=language, format_type="standard" if form == "short" else "name"
        )
    else:
        written = format_unit(number, unit, "long", locale=language)
    if form == "words" and 1 < number < 1000 and language not in ("ru", "ko") and not unit.isupper():
        words = MessageFormat("{n, spellout}", language).format({"n": number}).replace("\xad", "")
        written = written.replace(str(number), words)
    return SENTENCES[language].format(written)


@settings(seeded, max_examples=120)
@given(st.integers(2, 999) | st.integers(1, 10**7), st.sampled_from(UNITS), spellings, spellings, st.data())
def test_a_right_amount_is_never_flagged_and_a_changed_one_never_confirmed(number, unit, ours, theirs, data):
    source = spell(number, unit, theirs)
    assert statuses(spell(number, unit, ours), source) == {"confirmed"}
    other = data.draw(st.sampled_from([number + 1, number * 10, number * 1000]))
    assert statuses(spell(other, unit, ours), source) == {"wrong"}
    other_unit = data.draw(st.sampled_from([one for one in UNITS if one != unit]))
    assert statuses(spell(number, other_unit, ours), source) == {"wrong"}


@seeded
@given(
    st.dates(date(1990, 1, 1), date(2090, 1, 1)),
    languages,
    st.sampled_from(["medium", "long"]),
    st.integers(1, 400),
)
def test_a_right_date_is_never_flagged_and_a_changed_one_never_confirmed(day, language, form, later):
    draft = SENTENCES[language].format(format_date(day, form, language))
    assert statuses(draft, day.isoformat()) == {"confirmed"}
    assert statuses(draft, date.fromordinal(day.toordinal() + later).isoformat()) == {"wrong"}


@settings(seeded, max_examples=100)
@given(
    st.lists(st.sampled_from([*"019.,-/:$%万十点만½²[]*| \n٣", "May", "pm", "two", "e", "m", " days"])).map(
        "".join
    )
)
def test_any_text_is_read(text):
    assert statuses(text, text) <= {"confirmed", "wrong", "not checked"}
