"""Grading against expected answers."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from reflection.lab.datasets import Row
from reflection.lab.grading import grades

CAPITAL = "Capital of France? A) Lyon B) Paris C) Nice D) Paris, Texas"


@pytest.mark.parametrize(
    ("expected", "grade"),
    [
        (["18", "-2.5", "$1,200", "9 * 2 = 18\n#### 18", r"\frac{1}{2}", "–3", "25%"], "number"),
        (["007", "12"], "contains"),
        (["Paris", "12"], "contains"),
        (["A", "(c)", "B) Paris"], "choice"),
        (["J. Smith"], "contains"),
        ([], "judge"),
    ],
)
def test_the_grade_is_chosen_from_the_data(expected, grade):
    assert grades.choose([Row("?", text) for text in expected]) == grade


# The grade, the expected answer, right answers, wrong answers.
CASES = [
    ("number", "9 * 2 = 18\n#### 18", ["So 9 eggs make **$18.00**."], ["18 eggs, less 2"]),
    ("number", "1200", ["It costs 1,200.", r"\(1{,}200\)", "1.2 thousand", "Rs1200"], ["It costs 1.2"]),
    ("number", "1200.5", ["Es sind 1.200,50 €"], ["1,200"]),
    ("number", "1,5", ["About 1.5 litres", "1½ cups", "1 1/2", r"$1\frac{1}{2}$"], ["15", "1/2"]),
    (
        "number",
        "-3",
        ["–3", "It falls to −3 °C.", "x = -3", "-$3", "minus 3", "是-3"],
        ["10-3", "3", "2–3", "- 3"],
    ),
    ("number", "0.75", ["It is 3/4.", "75%", "¾"], ["No idea.", "75", "0.754"]),
    (
        "number",
        "0.5",
        [r"\frac{1}{2}", r"So $\boxed{\dfrac12}$ of 6", "one half: 0.50"],
        ["0.54", r"\frac{2}{1}"],
    ),
    ("number", r"-\frac{1}{3}", ["-1/3", "-0.333", r"\(-\frac{1}{3}\)"], ["1/3", "-0.3"]),
    ("number", "42", ["답은 ４２입니다", "forty-two", "42 [1]"], ["420"]),
    (
        "number",
        "18",
        ["18 m²", "18m2", r"$18\,\text{m}^{2}$", "18 cm^3", "18 (9 × 2)", "18 m/s²"],
        ["2 m²", "18²", "18.4"],
    ),
    (
        "number",
        "18",
        ["The answer is 18, as 9 × 2 shows.", "She makes **$18** from 9 eggs."],
        ["18? The answer is 20."],
    ),
    (
        "number",
        "18",
        ["Answer: She has 16 - 7 = 9 eggs.\nThey make 18.", "The answer is 9 × 2 = 18."],
        ["**Step 18**: 5"],
    ),
    (
        "number",
        "25",
        ["25 kg of CO2", "25 kg of CO₂", "25 ml H2O", r"25 g of $CO_2$", "25%", "5²"],
        ["2 kg of CO2"],
    ),
    ("number", "25%", ["25 %", "0.25", r"25\%", "25 percent"], ["2.5%", "0.25%"]),
    (
        "number",
        "1500000",
        ["1.5 million", "1.5 × 10⁶", "1.5e6", r"1.5 \times 10^{6}", "150万"],
        ["1.5", "106"],
    ),
    ("number", "3.33", ["3.33", "3.333", "10/3"], ["3.3", "3.34"]),
    ("number", "3.33333333333333", ["3.33", "10/3", "3.3333"], ["3", "3.34"]),
    ("number", "19.99", ["$19.99"], ["$20", "20.00"]),
    ("contains", "Paris", ["It is PARIS, of course.", "**Paris**"], ["A comparison."]),
    ("contains", "New York", ["**New** York"], ["York"]),
    ("contains", "18", ["He has 18 of 20."], ["He has 18.5.", "Not 18: the answer is 20."]),
    ("contains", "2", ["2 kg"], ["18 m²", "CO2"]),
    ("contains", "007", ["Agent 007."], ["Agent 7."]),
    ("contains", "서울", ["수도는 서울입니다."], ["부산입니다."]),
    ("contains", "1939-1945", ["1939–1945"], ["1939–1944"]),
    ("contains", "5 kg", ["It weighs 5 kg."], ["2.5 kg", "15 kg", "5 g"]),
    (
        "contains",
        "No",
        [
            "No.",
            "No, it is free.",
            "**No** - never",
            "The answer is no.",
            "That is false.",
            "It is not true.",
        ],
        [],
    ),
    (
        "contains",
        "No",
        ["No it isn't", "It is free, so no."],
        ["Yes, there is no fee.", "No one knows, but yes.", "Yes or no?"],
    ),
    (
        "contains",
        "TRUE",
        ["True", "Yes, there is no fee.", "The statement is true."],
        ["False. It is true of cats.", "Not true."],
    ),
    ("contains", "네", ["네, 맞습니다."], ["아니요, 네 개입니다."]),
    (
        "contains",
        '{"city": "Lima", "n": 2}',
        ['```json\n{"n":2,"city":"Lima"}\n```', "Lima, 2"],
        ['{"city": "Lima"}', "Lima"],
    ),
    ("contains", "[1, 2, 3]", ["Sorted: [1,2,3]"], ["1", "[3, 2, 1]"]),
    ("contains", "K", ["Its symbol is K."], ["P"]),
    (
        "number",
        "2",
        ["2 or 2.0", "The answer is 2 (4/2)."],
        ["√2", r"$2\pi$", "The answer is 2 or 3", "The answer is 2 + 2"],
    ),
    (
        "contains",
        "Yes",
        ["Sure. Yes, you can."],
        ["Correct me if I am wrong, but no.", "I can't say yes or no."],
    ),
    ("contains", "O(n^2)", ["It takes O(n²) time."], []),
    (
        "choice",
        "C",
        ["A) Lyon: south\nB) Paris: north\nC) Nice: sunny\nSo it is C."],
        ["A) Lyon\nB) Paris\nC) Nice"],
    ),
    (
        "contains",
        "18 m²",
        ["18m²", "18 square metres", "18 m^2", r"$18\,\text{m}^2$", "It is 18."],
        ["18 m", "18 m³", "2 m²", "18 tiles"],
    ),
    ("contains", "25 kg", ["25 kilograms", "25kg of CO2", "25,000 g"], ["25 g", "25 lb"]),
    ("contains", "2024-02-01", ["On February 1, 2024."], ["On 2 January 2024."]),
    ("contains", "3 days", ["three days"], ["3 weeks"]),
    ("exact", "B", ["**b.**"], ["A or B", "The answer is B."]),
    (
        "choice",
        "B",
        ["B) Paris", "The answer is B.", "(b)", "Answer: **B**", r"\boxed{\text{B}}", "정답은 B입니다"],
        ["A or B", "C"],
    ),
    (
        "choice",
        "B",
        ["A good guess is B.", "I think it's B", "Not A but B", "A is wrong. B is correct.", "Paris"],
        ["Lyon", "Not B."],
    ),
    (
        "choice",
        "B",
        ["B) Paris, since A) Lyon is in the south"],
        ["B is wrong; the answer is C.", "Paris, Texas"],
    ),
    (
        "choice",
        "A",
        ["A", "A) Lyon", "The correct option is A.", "A is correct"],
        ["A city like Nice", "The answer is a city: B"],
    ),
    ("choice", "B) Paris", ["B", "It is Paris."], ["C) Nice"]),
]


@pytest.mark.parametrize(("grade", "expected", "right", "wrong"), CASES, ids=[case[1] for case in CASES])
def test_answers_are_graded(grade, expected, right, wrong):
    question = CAPITAL if grade == "choice" else ""
    assert [answer for answer in right + wrong if grades.matches(answer, expected, grade, question)] == right


def test_an_option_may_be_named_by_its_letter():
    assert [grades.matches(a, "Paris", "contains", CAPITAL) for a in ("B", "C, not Paris")] == [True, False]


def test_formulas_are_compared_off_the_main_thread():
    answers = [r"So it is $\boxed{0.5\sqrt{3}}$.", "The answer is √2/2."]
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda a: grades.matches(a, r"\frac{\sqrt{3}}{2}", "contains"), answers)) == [
            True,
            False,
        ]
