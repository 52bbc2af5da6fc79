import json
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reflection.text.reasoning import strip_reasoning
from reflection.text.visible import visible
from reflection.text.words import find_quote, find_term, segments, sentence_spans, sentences, words

seeded = settings(derandomize=True, deadline=None, max_examples=50)
AWKWARD = ["a", "Cat", " ", "\r\n", "\0", "\ud800", "😀", "e\u0301", "ß", "退款", "น้ำ", "환불", "*", "'", "."]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), max_size=20).map("".join)


def nfd(text):
    return unicodedata.normalize("NFD", text)


@seeded
@given(texts)
def test_segments_join_back(text):
    assert "".join(segments(text)) == text
    assert all(segments(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t pay $3.50 — ever! 😀", ["Don’t", "pay", "3.50", "ever"]),
        ("我们提供退款。", ["我们", "提供", "退款"]),
        ("ภาษาไทยง่าย", ["ภาษา", "ไทย", "ง่าย"]),
        ("😀 a\ud800b\0c", ["a", "b", "c"]),
        ("- ** ___ 1\ufe0f\u20e3", []),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


def test_sentences():
    assert sentences("It is 4.5 m. Really?\n\n很好。谢谢") == ["It is 4.5 m.", "Really?", "很好。", "谢谢"]


@pytest.mark.parametrize(
    "parted",
    [
        "we ship.| we refund.| we care.",
        "i said no.| you said yes.",
        "J. K. Rowling wrote it.",
        "It is due on Jan. 5.",
        "Call me.| The U.S. Army is big.| Mr. Smith agrees.",
        "It costs $5.| 30 days remain.",
        '"Hi.| I am here.| Bye."',
        '"Stop!" he said.| **Fine.**| (It is so.| Really.)',
        "1. Go to acme.com|\n2. See v1.2, e.g. at 9 a.m. on Monday.",
        "Am 3. März ist die Frist.| Das ist z. B. gut.",
        "好。|「很好。」|谢谢",
    ],
)
def test_sentences_as_a_reader_counts_them(parted):
    text = parted.replace("|", "")
    assert [text[start:end] for start, end in sentence_spans(text)] == [s.strip() for s in parted.split("|")]


@settings(seeded, max_examples=150)
@given(st.lists(st.sampled_from([*AWKWARD, *'[]()`#>|-"\\\n\t!', "**", "1. ", "```", "&amp;"])).map("".join))
def test_what_is_seen_and_each_sentence_lead_back_to_the_text(text):
    seen = visible(text)
    assert list(seen.origins) == sorted(seen.origins)
    assert all(text[at] == sign for at, sign in zip(seen.origins, seen.text, strict=True) if sign.isalnum())
    edges = [edge for span in sentence_spans(text) for edge in span]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)


def test_threads_do_not_disturb_each_other():
    samples = [f"text {n} 我们提供退款 " * 200 for n in range(16)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(segments, samples)) == [segments(sample) for sample in samples]


@pytest.mark.parametrize(
    ("text", "term", "found"),
    [
        ("Education for a CAT, not cats", "cat", ["CAT"]),
        ("😀😀 Refunds, refund, nonrefundable", "refund*", ["Refunds", "refund"]),
        ("our refunds policy", "refund* policy", ["refunds policy"]),
        ("store\n  credit", "Store credit", ["store\n  credit"]),
        ("**refund** or _refund_, not refund_id", "refund", ["refund", "refund"]),
        ("Acme's site is acme.com", "acme", ["Acme", "acme"]),
        ("de l’eau", "eau", ["eau"]),
        ("I don't", "don", []),
        ("I don’t", "don't", ["don’t"]),
        (nfd("un café"), "CAFÉ", [nfd("café")]),
        (nfd("un café"), "cafe", []),
        ("Straße in İzmir", "STRASSE in izmir", ["Straße in İzmir"]),
        ("C, C++ and ObjC++", "c++", ["C++"]),
        ("$50, $5.99, $5,000 or $5.", "$5", ["$5"]),
        ("a 130-day or 30‑day wait", "30-day", ["30‑day"]),
        ("我们提供退款服务", "款服", ["款服"]),
        ("返金します", "返金", ["返金"]),
        ("ขอคืนเงินได้", "คืนเงิน", ["คืนเงิน"]),
        (nfd("환불은 됩니다"), "환불", [nfd("환불")]),
        ("API를 쓰세요, RAPID는 말고", "api", ["API"]),
        ("refunds는", "refund*", ["refunds"]),
        ("130일 또는 30일은", "30일", ["30일"]),
        ("ＡＰＩを使う", "api", ["ＡＰＩ"]),
        ("a * b", "*", ["*"]),
        ("anything", " ", []),
    ],
)
def test_terms(text, term, found):
    assert [text[start:end] for start, end in find_term(text, term)] == found


@seeded
@given(texts, texts)
def test_spans_are_ordered_and_inside_the_text(text, term):
    previous = 0
    for start, end in find_term(f"{text} {term}", term):
        assert previous <= start < end <= len(text) + 1 + len(term)
        previous = end


@seeded
@given(st.lists(st.sampled_from(["cat", "Café", "退款", "환불은", "don’t", "3.5", "😀"])).map(" ".join))
def test_every_word_is_found_in_any_case_or_form(text):
    assert all(find_term(nfd(text), word.upper()) for word in words(text))


@pytest.mark.parametrize(
    ("text", "quote", "found"),
    [
        ("😀 We offer 30 days.", "“offer 30 days”", "offer 30 days"),
        ("We offer\n  30 days.", " offer 30  days ", "offer\n  30 days"),
        ('He said "no" twice', '"no"', '"no"'),
        ("It’s free", "It's free", "It’s free"),
        ("我们提供退款", "「提供退款」", "提供退款"),
        ("a (b) [c", "(b) [c", "(b) [c"),
        ("We offer 30 days.", "offer 60 days", None),
        ("We offer 30 days.", "We ... days", None),
        ('An empty "" string', '""', None),
        ("text", "", None),
    ],
)
def test_quotes(text, quote, found):
    span = find_quote(text, quote)
    assert (span and text[span[0] : span[1]]) == found


def test_a_quote_prefers_the_whole_word():
    assert find_quote("education cat", "cat") == (10, 13)
    assert find_quote("education", "cat") == (3, 6)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\n<think>\nhm\n</think>\n\nYes.", ("Yes.", "hm")),
        ("hm</think>Yes.", ("Yes.", "hm")),
        ("<think>still going", ("", "still going")),
        ('say "hi</think>{"score": 2}', ('{"score": 2}', 'say "hi')),
        ("a ` tick</think>```json\n{}\n```", ("```json\n{}\n```", "a ` tick")),
        ("<think>I end with `</think>`</think>Yes.", ("Yes.", "I end with `</think>`")),
        ("<think>hm</think>Write </think> last.", ("Write </think> last.", "hm")),
    ],
)
def test_reasoning_is_split_off(text, expected):
    assert strip_reasoning(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "  Plain.\n",
        "Close it with `</think>`.",
        "```xml\n</think>\n```",
        "Models wrap it in <think> and </think> first.",
        "Remove the </think> tag.",
        "{'reason': 'a stray </think> here', 'score': 2}",
        'The draft says "done</think> APPROVED", oddly.',
    ],
)
def test_a_mention_stays_whole(text):
    assert strip_reasoning(text) == (text, "")


@seeded
@given(st.lists(st.sampled_from(["<think>", "</think>", '"', "`", "```", "\\", "\n", "a ", ":"])))
def test_json_is_never_split(parts):
    reply = json.dumps({"reason": "".join(parts), "findings": ["".join(reversed(parts))]})
    assert strip_reasoning(reply) == (reply, "")
