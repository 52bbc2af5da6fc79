"""HTML and Markdown say what their reader sees."""

import pytest

from tests.support.sample_files import read_lines


def html(text):
    return read_lines("a.html", text.encode())


def markdown(text):
    return read_lines("a.md", text.encode())


IN_A_SENTENCE = {
    "$49<sup>1</sup> a month": "$49[1] a month",
    "€1,200<sup>2</sup> a year": "€1,200[2] a year",
    "$49¹ a month": "$49[1] a month",
    "$49<sup>1,2</sup>": "$49[1,2]",
    "$49<sup>(3)</sup>": "$49[3]",
    "$49<sup>a</sup>": "$49[a]",
    "$49<sup>*</sup>": "$49*",
    "$49<sup>[2]</sup>": "$49[2]",
    "$49<sup>99</sup> today": "$49.99 today",
    "Only <sup>$</sup>49<sup>.95</sup>": "Only $49.95",
    '10<sup><a href="#n">2</a></sup> days': "10[2] days",
    '10<a href="#n"><sup>2</sup></a> days': "10[2] days",
    "30<sup>1</sup> days": "30[1] days",
    "30 days<sup>2</sup>": "30 days[2]",
    "30天<sup>2</sup>": "30天[2]",
    "since 2024<sup>3</sup>": "since 2024[3]",
    "up 5%<sup>2</sup>": "up 5%[2]",
    "It rose.<sup>12</sup> 40 left": "It rose.[12] 40 left",
    "10<sup>6</sup> cells": "10⁶ cells",
    "10⁶ cells in 5 m²": "10⁶ cells in 5 m²",
    "3×10<sup>−4</sup> g": "3×10⁻⁴ g",
    "2<sup>32</sup> keys": "2³² keys",
    "1.05<sup>10</sup>": "1.05¹⁰",
    "10<sup>0.5</sup>": "10^(0.5)",
    "2<sup>n-1</sup> ways": "2ⁿ⁻¹ ways",
    "2<sup>k</sup> ways": "2^k ways",
    "85 m<sup>2</sup>, 9.8 m/s<sup>2</sup>": "85 m², 9.8 m/s²",
    "5 mol L<sup>-1</sup>": "5 mol L⁻¹",
    "(a+b)<sup>2</sup> and x<sub>1</sub><sup>2</sup>": "(a+b)² and x₁²",
    "Ca<sup>2+</sup> and <sup>14</sup>C": "Ca²⁺ and ¹⁴C",
    "the 21<sup>st</sup>, le 1<sup>er</sup>": "the 21st, le 1er",
    "H<sub>2</sub>O, 101<sub>2</sub>, V<sub>max</sub>": "H₂O, 101₂, V_max",
    "1<sup>1</sup>/<sub>2</sub> cups": "1 1/2 cups",
    "Acme<sup>TM</sup> 5<sup>TM</sup>": "AcmeTM 5 TM",
    "within <s>60</s>30 days": "within 30 days",
    "within <del>60</del><ins>30</ins> days": "within 30 days",
    "within <strike><b>60</b></strike> 30 days": "within 30 days",
    'now <span style="text-decoration: red Line-Through">$60</span>$30': "now $30",
    'within <span style="DISPLAY : none !important">60</span>30 days': "within 30 days",
    'within <span style="visibility:hidden">60</span>30 days': "within 30 days",
    'within <span style="font-size:0px">60</span>30 days': "within 30 days",
    "within <span hidden>60</span>30 days": "within 30 days",
    '<span style="text-decoration:underline">30</span> days': "30 days",
    '10<span style="vertical-align:super">6</span>': "10⁶",
}


@pytest.mark.parametrize("read", [html, markdown])
def test_raised_struck_and_hidden_text(read):
    assert {text: read(text) for text in IN_A_SENTENCE} == {
        text: ([meant], "") for text, meant in IN_A_SENTENCE.items()
    }


def test_a_raised_number_is_a_mark_where_it_has_a_footnote():
    text = "<p>14<sup>2</sup> days, 8 GB<sup>2</sup>, 5 m<sup>2</sup>, 10<sup>2</sup>"
    assert html(text)[0] == ["14² days, 8 GB², 5 m², 10²"]
    assert html(f"{text}<p><sup>2</sup>Roughly.")[0] == ["14[2] days, 8 GB[2], 5 m², 10²", "[2] Roughly."]
    assert read_lines("a.txt", "It takes 14² days.\n\n² Roughly.".encode())[0][0] == "It takes 14[2] days."


def test_a_pages_own_style_sheet_counts():
    sheet = """<style>.was, #old b {text-decoration: line-through} .off {display: none} .off.on {display: inline}
        .c3 {vertical-align: super} p:hover, p::after {display: none} body {display: none} ol {list-style: upper-roman}
        @media print {p {display: none}} @media (max-width: 5em) {p {display: none}} a:nonsense {display: none}</style>"""
    page = """<p id=old><i class=was>1</i><b>2</b><i class=off>3</i><i class="off on">10</i><span class=c3>6</span>
        <ol start=4><li>Four</ol>"""
    assert html(sheet + page) == (["10⁶", "IV. Four"], "")


def test_what_only_looks_like_markdown_stays():
    for text in (
        "2*3*4 is 24",
        "10~20일, 30~40일",
        "~5 kg or 6~",
        "Send <address> and <order number>",
        "a < b > c",
    ):
        assert markdown(f"{text}\n\n<b>Bold</b>")[0] == [text, "Bold"]
    assert markdown("`<x> 2*3 ~`\n\n```\n<p>~\n```")[0] == ["<x> 2*3 ~", "<p>~"]
    assert markdown("Within ~~60~~30 days, *at* **most**.")[0] == ["Within 30 days, at most."]
    assert markdown("It is 10[^tax].\n\n[^tax]: Before tax.")[0] == ["It is 10[1].", "[1] Before tax."]
    assert markdown("- [x] Paid\n- [ ] Sent")[0] == ["- ☑ Paid", "- ☐ Sent"]


def test_lists_keep_their_numbers():
    assert markdown("3. Pack\n\n   Well.\n1. Send\n   - soon")[0] == ["3. Pack", "Well.", "4. Send", "- soon"]
    page = "<ol type=A><li>x<li hidden>no<li value=5><p>y</p><ol type=i reversed><li>b<li>a</ol><li><s>no</s></ol>End"
    assert html(page)[0] == ["A. x", "E. y", "ii. b", "i. a", "End"]


TABLES = {
    "Loose<div><tr><td>a</td></tr></div><tr><td>b": ["Loose", "a", "b"],
    "<tr><th rowspan=2>Zone<th colspan=2>Fee<tr><th>small<th>large<tr><td>Isles<td>$9<td>$17<tr><td>Town<td colspan=2>$5": [
        "Zone: Isles; Fee small: $9; Fee large: $17",
        "Zone: Town; Fee small / Fee large: $5",
    ],
    "<tr><td>a<td rowspan=0>$5<td>x<tr><td>b<td>y<tr><td>c": ["a | $5 | x", "b | $5 | y", "c | $5"],
    "<tr><th colspan=2>Fees.<tr><th>Item<th>Fee<tr><td colspan=2>Europe<tr><td>Box<td>$9": [
        "Fees.",
        "Europe",
        "Europe › Item: Box; Fee: $9",
    ],
    "<tr><th>Plan<th>Old<th>New<tr><td>Plus<td style='text-decoration:line-through'>$9<td>$7": [
        "Plan: Plus; New: $7"
    ],
    "<tr><th>Plan<th hidden>Id<th>Fee<tr><td>Plus<td hidden>7<td>$9<tr hidden><td>x": ["Plan: Plus; Fee: $9"],
    "<tr><th>Rent<td>$875<tr><th>Term<td>12 months": ["Rent | $875", "Term | 12 months"],
    "<tr><td>Plus<td><td>yes<tr><td>Pro<td>yes<td>yes": ["Plus | | yes", "Pro | yes | yes"],
    "<tr><td>a<td colspan=999999999 rowspan=-1>b<tr><td colspan=x>c<td>d": ["a | b", "c | d"],
}


@pytest.mark.parametrize("table", TABLES)
def test_each_row_of_a_table_stands_alone(table):
    assert [" ".join(line.split()) for line in html(f"<table>{table}</table>")[0]] == TABLES[table]


def test_fields_and_formulas_are_read():
    page = """<p>Rent <input value="$875"> <select><option>weekly<option selected>monthly</select>
        <input type=hidden value=7><p><math><msup><mn>10</mn><mn>6</mn></msup><mfrac><mn>1</mn><mn>2</mn></mfrac></math>"""
    assert html(page)[0] == ["Rent $875 monthly", "10⁶ 1/2"]


def test_what_is_not_read_is_named():
    page = f"""<p>See <img src=a alt=Fees><img src=b alt=""><img src=c width=16><iframe src=d></iframe>
        <embed src=e>here.<div hidden><p hidden>{"An answer. " * 20}</div>"""
    assert html(page) == (["See [image: Fees] here."], "1 hidden section, 1 image, 2 embedded objects")
    assert markdown("See ![](a.png)") == (["See"], "1 image")
