import html
import random
import re
from itertools import accumulate, pairwise

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from reflection.render import diff as diff_module
from reflection.render.diff import diff, is_rewrite
from reflection.render.document.views import verbatim_changes
from reflection.render.html import escape
from reflection.render.run import viewer

seeded = settings(derandomize=True, deadline=None, max_examples=150)
BITS = ["the ", "cat ", "one two three four ", "a b c d e ", ".", "\n", "\r\n", "  ", "\t", "<b>", "&amp;"]
BITS += ["退款", "น้ำ", "ที่", "환불", "e\u0301", "👨‍👩‍👧", "👍🏽", "🇩🇪", "\u0e33", "\u0301"]
texts = st.lists(st.sampled_from(BITS), max_size=30).map("".join)
OLD = "The shop takes returns for a month, and the buyer pays for the postage."
NEW = "The headphones can go back if the seal is whole and a receipt is in the box."


def marked(old, new):
    forms = {"same": "{}", "removed": "[{}]", "added": "{{{}}}"}
    return "".join(forms[kind].format(text) for kind, text in diff(old, new))


def rebuilt(pieces):
    return tuple("".join(text for kind, text in pieces if kind != other) for other in ("added", "removed"))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", ""),
        ("", "New.", "{New.}"),
        ("We offer 30 days.", "We offer 14 days.", "We offer [30]{14} days."),
        (
            "It is a big red box here.",
            "It is a small blue box here.",
            "It is a [big red]{small blue} box here.",
        ),
        (
            "You may always open the box at home today.",
            "You may always close the lid at home today.",
            "You may always [open the box]{close the lid} at home today.",
        ),
        ("Send the box.", "Send back the whole box.", "Send {back }the {whole }box."),
        ("if a:\n  b()\n  c()", "if a:\n    b()\n    c()", "if a:\n[  ]{    }b()\n[  ]{    }c()"),
        ("- red\n- big", "- blue\n- small", "- [red]{blue}\n- [big]{small}"),
        ("我们提供退款服务。", "我们提供换货服务。", "我们提供[退款]{换货}服务。"),
        ("私は毎朝コーヒーを飲む。", "私は毎朝紅茶を飲む。", "私は毎朝[コーヒー]{紅茶}を飲む。"),
        ("우리는 환불을 제공합니다.", "우리는 교환을 제공합니다.", "우리는 [환불을]{교환을} 제공합니다."),
        ("ฉันชอบดื่มน้ำทุกวัน", "ฉันชอบดื่มกาแฟทุกวัน", "ฉันชอบดื่ม[น้ำ]{กาแฟ}ทุกวัน"),
        ("Good 👍🏽", "Good 👍🏿", "Good [👍🏽]{👍🏿}"),
        (OLD, NEW, f"[{OLD}]{{{NEW}}}"),
        (f"Hello.\n\n{OLD}\n\nBye.", f"Hello.\n\n{NEW}\n\nBye.", f"Hello.\n\n[{OLD}]{{{NEW}}}\n\nBye."),
        (f"Hi.\n{OLD}", f"Hi.\n{NEW}\n{OLD}", f"Hi.\n{{{NEW}\n}}{OLD}"),
        (OLD, f"{OLD} {NEW}", f"{OLD}{{ {NEW}}}"),
    ],
)
def test_examples(old, new, expected):
    assert marked(old, new) == expected


@pytest.mark.parametrize("seed", range(5))
def test_unrelated_paragraphs_are_one_old_and_one_new_block(seed):
    rng = random.Random(seed)
    vocabulary = ["the", "of", "and", "is", *(f"word{n}" for n in range(900))]
    weights = [1 / rank for rank in range(1, len(vocabulary) + 1)]
    old, new = (
        "\n\n".join(f"The {' '.join(rng.choices(vocabulary, weights, k=60))}." for _ in range(5))
        for _ in "ab"
    )
    assert diff(old, new) == [("removed", old), ("added", new)]


def test_counts_and_rewrites():
    old, new = f"{OLD}\n\n{NEW}", f"{NEW}\n\n{OLD.replace('month', 'whole week')}"
    assert viewer.pair(viewer.Step("1", old, None), viewer.Step("2", new, 1))["size"] == "+2 −1 words"
    assert is_rewrite(diff(OLD + "\n", NEW + "\n"))
    assert not any(is_rewrite(diff(OLD, new)) for new in (OLD, "", OLD.replace("month", "week")))


@seeded
@given(texts, texts, texts, st.sampled_from(["", "\ud800", "\0"]))
def test_both_drafts_are_rebuilt_exactly(shared, old, new, odd):
    for pair in ((old + odd, new), (old + shared + new, new + shared + odd)):
        pieces = diff(*pair)
        assert rebuilt(pieces) == pair
        assert all(piece.text for piece in pieces)
        assert all(a.kind != b.kind for a, b in pairwise(pieces))


@seeded
@given(texts, texts)
def test_no_character_is_split(old, new):
    pieces = diff(old, new)
    for text, other in ((old, "added"), (new, "removed")):
        cuts = accumulate(len(piece.text) for piece in pieces if piece.kind != other)
        assert set(cuts) <= set(accumulate(map(len, regex.findall(r"\X", text))))


def test_drafts_too_long_for_the_table_are_still_compared(monkeypatch):
    monkeypatch.setattr(diff_module, "MAX_TABLE_BITS", 0)
    assert marked(OLD, OLD.replace("month", "week")) == OLD.replace("month", "[month]{week}")


def test_a_prompt_is_compared_as_it_was_typed():
    markup = verbatim_changes("# a <b>\n  say **one**", "# a <b>\n  say **two**")
    assert "# a &lt;b&gt;" in markup and "  say **<del>one</del><ins>two</ins>**" in markup
    assert escape('"\r\n\ud800') == "&quot;&#13;&#10;\ufffd"


@seeded
@given(texts, texts)
def test_html_holds_the_new_text_as_text(old, new):
    markup = verbatim_changes(old, new)
    kept = re.sub(
        '<del>.*?</del>|<p class="rs-moved-away">.*?</p>|<summary>.*?</summary>|<[^>]*>', "", markup
    )
    assert html.unescape(kept) == new.replace("\n", "")
    assert "\n" not in markup


def test_only_the_changed_words_are_edits_and_a_shared_blank_line_parts_no_rewrite():
    def edits(old, new):
        return viewer.pair(viewer.Step("1", old, None), viewer.Step("2", new, 1))["edits"]

    assert edits("Hi Bo,\n\nIt is red.\nBye", "Hi Bo,\n\nIt is blue.\nBye") == [
        ["Hi Bo,\n\n"] * 2,
        ["It is "] * 2,
        ["red", "blue"],
        [".\n"] * 2,
        ["Bye"] * 2,
    ]
    assert edits("one two\n\nthree", "four five\n\nsix") == [["one two\n\nthree", "four five\n\nsix"]]


@seeded
@given(texts, texts)
def test_accepting_every_change_gives_the_later_draft_and_rejecting_every_one_the_earlier(old, new):
    edits = viewer.pair(viewer.Step("1", old, None), viewer.Step("2", new, 1))["edits"]
    assert ["".join(edit[side] for edit in edits) for side in (0, 1)] == [old, new]
