"""Rendered answers keep their text, whatever is marked in them."""

import random
import re
from html import unescape
from xml.etree import ElementTree

import pytest

from reflection.render import diff_html, prose
from reflection.render.diff import diff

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
]
TABLE = "\n\n| a | b |\n|---|---|\n| c | d |\n\n"


def read(page):
    return unescape(re.sub(r"<summary.*?</summary>|<[^>]*>", "", page)).strip()


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("2*3*4 and 2**3**2", "2*3*4 and 2**3**2"),
        ("a *good* **day**", "a good day"),
        ("**서울**은 수도", "서울은 수도"),
        ("See [our *terms*](https://example.com/t).", "See our terms (https://example.com/t)."),
        ("![cat](https://example.com/c.png)", "[image: cat] (https://example.com/c.png)"),
    ],
)
def test_markdown_reads_as_it_was_meant(text, shown):
    page = prose.alone(text)
    assert read(page) == shown
    assert not re.search("<(a|img) ", page)


@pytest.mark.parametrize("seed", range(40))
def test_marks_change_no_text_and_break_no_markup(seed):
    chance = random.Random(seed)
    old = chance.choices([*PARTS, TABLE], k=chance.randint(1, 300))
    new = [chance.choice(PARTS) if chance.random() < 0.05 else part for part in old]
    texts = " ".join(old), " ".join(new)
    for text, page in zip(texts, prose.before_and_after(*texts, ("one two", "two")), strict=True):
        assert read(page) == read(prose.alone(text))
        ElementTree.fromstring(page.replace("<br>", "").replace("<hr>", ""))


def test_a_change_is_marked_inside_a_table():
    before, after = prose.before_and_after(f"Prices{TABLE}", f"Prices{TABLE.replace('d', 'e')}")
    assert "<td><del>d</del></td>" in before
    assert "<td><ins>e</ins></td>" in after


def test_a_change_at_the_end_of_a_long_answer_is_in_view():
    opening = "".join(f"Paragraph {n} says a good many words about nothing much.\n\n" for n in range(30))
    old, new = f"{opening}It costs 5 dollars.", f"{opening}It costs 7 dollars."
    for page in (prose.before_and_after(old, new)[1], diff_html.inline(diff(old, new))):
        in_view = re.sub("<details.*?</details>", "", page)
        assert "<ins>7</ins>" in in_view
        assert len(read(in_view)) < 150
        assert "Paragraph 12 " in page
