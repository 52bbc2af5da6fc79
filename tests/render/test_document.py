"""Rendered answers keep their text, whatever is marked in them."""

import random
import re
from html import unescape
from xml.etree import ElementTree

import pytest

from reflection.render.document import views
from tests.support.long_answer import DRAFTS

PARTS = [
    "one",
    "two",
    "서울",
    "**bold**",
    "`a<b`",
    "&amp;",
    "<b>",
    "\n\n- ",
    "\n\n# ",
    "\n\n",
    "\n",
    "[x](y)",
    "2*3",
    "$x^2$",
    "\n\n```python\nx = 1\ny = 2\n```\n\n",
]
TABLE = "\n\n| a | b |\n|---|---|\n| c | d |\n\n"


def read(page):
    return unescape(re.sub(r"<summary.*?</summary>|<[^>]*>", "", page)).strip()


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("2*3*4 and 2**3**2", "2*3*4 and 2**3**2"),
        ("From $5 to $10, or $5-$10; $PATH:$HOME", "From $5 to $10, or $5-$10; $PATH:$HOME"),
        ("def f(x):\n    return x.__len__()", "def f(x):    return x.__len__()"),
        ("$\\left($", "$\\left($"),
        ("a *good* **day**", "a good day"),
        ("**서울**은 수도", "서울은 수도"),
        ("See [our *terms*](https://example.com/t).", "See our terms (https://example.com/t)."),
        ("![cat](https://example.com/c.png)", "[image: cat] (https://example.com/c.png)"),
    ],
)
def test_markdown_reads_as_it_was_meant(text, shown):
    page = views.clean(text)
    assert read(page) == shown
    assert not re.search("<(a|img) ", page)


@pytest.mark.parametrize("seed", range(20))
def test_marks_change_no_text_and_break_no_markup(seed):
    chance = random.Random(seed)
    old = chance.choices([*PARTS, TABLE], k=chance.randint(1, 300))
    new = [chance.choice(PARTS) if chance.random() < 0.05 else part for part in old]
    texts = " ".join(old), " ".join(new)
    quotes = {"1.1": "one two", "1.2": "two"}
    changes, sides = views.compared(*texts, quotes, quotes)
    rows = parsed(sides).findall(".//div[@class='rs-block']") + parsed(sides).findall(
        ".//div[@class='rs-block rs-changed']"
    )
    for side, text in enumerate(texts):
        assert sorted("".join(letters(row[side]) for row in rows)) == sorted(
            letters(parsed(views.clean(text)))
        )
    assert letters(parsed(changes), "del") == letters(parsed(views.clean(texts[1])))


def parsed(page):
    return ElementTree.fromstring(page.replace("<br>", "").replace("<hr>", "").replace("&nbsp;", ""))


def letters(node, without=""):
    is_out = node.tag in (without, "summary") or "rs-moved-away" in node.get("class", "")
    is_out = is_out or (without and f"rs-{without}" in node.get("class", ""))
    inner = (
        ""
        if is_out
        else (node.text or "") + "".join(letters(child, without) + (child.tail or "") for child in node)
    )
    return "".join(inner.split())


def test_a_change_is_marked_inside_a_table_and_code_is_compared_by_line():
    changes = views.compared(DRAFTS[0], DRAFTS[2]).changes
    assert "<td>$<del>1,926</del><ins>1,629</ins></td>" in changes
    lines = [line.get("class").split()[1:] for line in parsed(changes).iterfind(".//pre/span")]
    assert lines == [[], [], [], ["rs-del"], ["rs-ins"]]


def test_a_moved_block_shows_as_moved_with_its_edit():
    first, second, third = (
        f"Part {name} has a few words of its own, about {name}, for $5." for name in "abc"
    )
    changes = views.compared(
        f"{first}\n\n{second}\n\n{third}", f"{second}\n\n{third}\n\n{first.replace('5', '7')}"
    ).changes
    [moved] = parsed(changes).iterfind(".//div[@class='rs-moved']")
    assert (letters(moved)[:5], re.findall("<(?:ins|del)>(.*?)<", changes)) == ("Parta", ["5", "7"])


def test_a_change_of_form_alone_is_shown_and_a_new_number_is_not():
    assert "<ins>" in views.compared("Pay now.", "Pay **now**.").changes
    assert re.findall(
        "<ins>(.*?)<", views.compared("1. Pay.\n2. Wait.", "1. Order.\n2. Pay.\n3. Wait.").changes
    ) == ["Order."]
    assert re.findall(r'start="(\d)"', views.clean("3. a\n3. b")) == ["3", "4"]


def test_maths_is_drawn_and_stays_harmless():
    page = views.clean(
        r"\(\frac{a}{b}\) $$\text{<b>x} \href{http://x}{y} \color{white} \hspace{99em} \phantom{not}$$"
    )
    assert "<mfrac>" in page
    assert not re.search(r"<b>|href=|color=|width=|<mphantom", page)


def test_only_real_quotes_are_marked_even_with_markdown_in_them():
    page = views.clean("a **b** <i> c", {"1": "**b** <i>", "2": "invented"})
    assert re.findall(r'<mark data-note="(.)">(.*?)</mark>', page) == [("1", "b"), ("1", " &lt;i&gt;")]


def test_a_change_at_the_end_of_a_long_answer_is_in_view():
    opening = "".join(f"Paragraph {n} says a good many words about nothing much.\n\n" for n in range(30))
    old, new = f"{opening}It costs 5 dollars.", f"{opening}It costs 7 dollars."
    for page in (views.compared(old, new).changes, views.verbatim_changes(old, new)):
        in_view = re.sub("<details.*?</details>", "", page)
        assert "<ins>7</ins>" in in_view
        assert len(read(in_view)) < 150
        assert "Paragraph 12 " in page
