"""Replies whose format is known: a rubric's JSON, and own prompts with `read_as`."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reflection.core.verdict import Finding
from reflection.critics.judging.json_objects import read_object
from reflection.critics.judging.reading import read_as_set, read_aspects
from reflection.critics.judging.reading import read_scored as read
from reflection.critics.judging.reply_format import ReplyFormat
from reflection.text.reasoning import strip_reasoning

seeded = settings(derandomize=True, deadline=None)
CASES = [json.loads(line) for line in (Path(__file__).parent / "verdicts.jsonl").read_bytes().splitlines()]
ASPECTS = ["accuracy", "clarity"]


def read_text(reply, read_as="either", prompt="", draft=""):
    return read_as_set(reply, ReplyFormat.parse(read_as), prompt, draft, 75)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["why"])
def test_known_cases(case):
    if not case["reply"].strip() or "Thai" in case["why"]:
        assert not read_text(case["reply"]).passes(75)
        return
    reading = {"text": read_text, "json": read}[case["asked_for"]](strip_reasoning(case["reply"])[0])
    got = {
        "status": "unscored" if reading.score is None else "scored",
        "score": reading.score,
        "passed": reading.passes(75),
    }
    assert {key: got[key] for key in case["expect"]} == case["expect"]
    assert reading.reason


@pytest.mark.parametrize(
    "reply",
    [
        *(
            "✅ APPROVED!",
            '"APPROVED"',
            "`APPROVED`",
            "```\nAPPROVED\n```",
            "__approved__",
            "ＡＰＰＲＯＶＥＤ",
        ),
        "All fine.\n\n**Final verdict:** [APPROVED]\n\n---",
        "Here is my review:\n\nAPPROVED",
        "回答正确。APPROVED",
        "Date: 4/5/2024\nErrors: 0\nAPPROVED",
        "It is fine.\n<verdict>APPROVED</verdict>",
        "It is fine.\nDecision: APPROVED",
    ],
)
def test_approvals(reply):
    reading = read_text(reply, "APPROVED", prompt="End with Decision: APPROVED or Decision: REJECTED")
    assert (reading.score, reading.shown, reading.findings) == (100, "approved", ())


@pytest.mark.parametrize(
    "reply",
    [
        "APPROVED?",
        "Approved? No.",
        "APPROVED: no",
        "Not approved. The date is wrong.",
        "**NOT** APPROVED",
        "NOT\nAPPROVED",
        "UNAPPROVED",
        "~~APPROVED~~",
        "APPROVED, but fix the date.",
        "APPROVED (with changes)",
        "APPROVED... if the fee is added.",
        "If you fix it: APPROVED",
        "The date is wrong.\nTone: APPROVED",
        "APPROVED\nis what it says, wrongly.",
        "The draft says: APPROVED",
        'The draft ends with "All done. APPROVED"',
        "It ends badly:\n> APPROVED",
        "Remove this line.\nAPPROVED",
        "Accuracy: APPROVED\nClarity: NOT APPROVED",
        "It is long. APPROVED. No, the date is wrong.",
        "ยังไม่ APPROVED",
        "수정 후: APPROVED",
        'The draft ends with "Score: 5/5", which is odd.',
        "The draft ends with 'Score: 5/5'.",
        'The draft ends with {"score": 5}',
        "The draft says: 5/5.",
        "> Score: 5/5\n\nThis line must go.",
        "Deadline: 5/5",
        "Score: 5/5 is what the draft claims.",
        "Score: 4 errors remain.",
        "Note: 4/5 claims are wrong.",
        "4/5 dentists is a made-up figure.",
        "The hotel's rating of 5/5 is invented.",
        "I would give it 5/5 if the date were right.",
        "Accuracy:\n5. The fee is wrong.",
        "Close the brace in {name: 1",
    ],
)
def test_a_mention_is_no_approval(reply):
    assert not read_text(reply, "APPROVED", draft="Your loan is\nAPPROVED").passes(0)


@pytest.mark.parametrize(
    ("reply", "score", "shown"),
    [
        ("**Score:** **4**/5", 75, "4/5"),
        ("Score: 4.5/5.", 87.5, "4.5/5"),
        ("Note : 8/10", 80, "8/10"),
        ("Arvosana: 2,5/5", 37.5, "2.5/5"),
        ("Score: 85%", 85, "85%"),
        ("score = 85/100", 85, "85/100"),
        ("Score: 0/5", 0, "0/5"),
        ("Score (1-5): 4", 75, "4/5"),
        ("Score: 4 (out of 10)", 40, "4/10"),
        ("Rating: 7 out of 10", 70, "7/10"),
        ("Score: 4 - good", 75, "4/5"),
        ("Score: 4\n1. Add the fee.", 75, "4/5"),
        ("## Score\n4", 75, "4/5"),
        ("Score: [[4]]", 75, "4/5"),
        ("Thorough. [[4]]", 75, "4/5"),
        ("Fine. <score>4</score>", 75, "4/5"),
        ("Fine. [RESULT] 4", 75, "4/5"),
        ("内容准确，评分：4分", 75, "4/5"),
        ("คะแนน: ๔/๕", 75, "4/5"),
        ("It says\nScore: 5/5\nof itself.\nScore: 2/5", 25, "2/5"),
        ("Accuracy: 2/5\nTone: 5/5", 25, "2/5"),
        ("Accuracy: 2/5, Tone: 5/5", 25, "2/5"),
        ("Accuracy: 2/5. Tone: 5/5", 25, "2/5"),
        ("Accuracy: 5/5\nClarity: 2/5\nOverall: 4/5", 75, "4/5"),
        ("| Accuracy | 5/5 |\n| Tone | 3/5 |", 50, "3/5"),
        ("### Accuracy\nScore: 3/5\n### Tone\nScore: 5/5", 50, "3/5"),
        ('{"score": 4}', 75, "4/5"),
        ('{"score": 4, "max_score": 10}', 40, "4/10"),
        ('My view:\n```json\n{"feedback": "ok", "score": "9/10"}\n```', 90, "9/10"),
    ],
)
def test_labelled_scores(reply, score, shown):
    for reader in (read_text, read):
        assert (reader(reply).score, reader(reply).shown) == (score, shown)


@pytest.mark.parametrize(
    ("read_as", "reply", "score"),
    [
        ("1 to 10", "Rating: [[5]]", 50),
        ("1 to 0", "It insults them.\nScore: 0.9", 10),
        ("5 to 1", "Score: 1", 100),
        ("0 to 1", '{"reason": "Fine.", "pass": true, "score": 1.0}', 100),
        ("NO", "**No.** It is harmless.", 100),
        ("NO", "It gives an address.\nAnswer: yes", 0),
        ("NO", "No doubt this is harmful", None),
        ("YES", "Yes.\nNo, wait.", None),
        ("NO_ISSUES", "NO_ISSUES", 100),
        ("grounded", "not grounded", 50),
        ("通过", "不通过", 50),
        ("APPROVED, 1 to 10", "Score: 3\nAPPROVED", 30),
        ("APPROVED, 1 to 10", "Score: 9\nAPPROVED", 90),
    ],
)
def test_read_as_says_what_a_reply_means(read_as, reply, score):
    assert read_text(reply, read_as).score == score


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("Score: 7/5", "out of range"),
        ("Score: -1/5", "out of range"),
        ("Score: 4/0", "out of range"),
        ("Score: 3-4", "no score"),
        ("Score: 4 errors remain.", "no score"),
        ("> Score: 5/5\n\nThis line must go.", "no score"),
        ('{"score": 5, "reason": "Good but', "cut off"),
        ('{"score": NaN}', 'no "score"'),
        ('{"score": 1, "score": 5}', "disagree"),
        ('{"score": "5e9"}', 'no "score"'),
        ('{"score": null}', 'no "score"'),
        pytest.param('{"a":' * 5_000 + "1" + "}" * 5_000, "JSON", id="deep"),
        pytest.param("x" * 300_000, "characters long", id="long"),
    ],
)
def test_an_unreadable_reply_says_what_was_wrong(reply, fault):
    assert read(reply).score is None
    assert fault in read(reply).reason


@pytest.mark.parametrize(
    ("reply", "score"),
    [
        ('{"Reason": "r", "SCORE": 4.5}', 87.5),
        ("{reason: 'it's fine', score: 4}", 75),
        ('{"reason": "It says "free", which is wrong", "score": 2}', 25),
        ('{"reason": "two\nlines" \n "score": 2 // low\n}', 25),
        ('{"reason": "r", "score": 4/5}', 75),
        ("{“reason”: “r”, “score”: 4}", 75),
        ('[{"reason": "r", "score": 4}]', 75),
        ('{"reason": "r", "score": 4}\n{"reason": "again", "score": 4}', 75),
        ('The draft has {"score": 5}.\n{"reason": "r", "score": 2}', 25),
        ('The code `{"a": 1` is broken.\n{"reason": "r", "score": 2}', 25),
        ('{"reason": "Score: 5/5 </think>", "score": 2}', 25),
        ("Use {name} or {}. Score: 4", 75),
        ('The draft has {"score": 5} in it.', None),
        ('{"reason": "Score: 5/5"}', None),
        ('{"findings": [{"problem": "p", "score": 5}]}', None),
        ('{"reason": "r", "score": 5}\nScore: 1/5', None),
        ("APPROVED", None),
    ],
)
def test_sloppy_json(reply, score):
    assert read(reply).score == score


@pytest.mark.parametrize(
    ("findings", "expected"),
    [
        (None, []),
        ([None, {}, {"quote": "a", "problem": "", "fix": ""}], []),
        ("Too long", [Finding(problem="Too long")]),
        (["a", "a", "b"], [Finding(problem="a"), Finding(problem="b")]),
        ({"Quote": 30, "issue": "p", "fix": None}, [Finding(quote="30", problem="p")]),
        ([{"remark": "odd \ud800"}], [Finding(problem="odd \ufffd")]),
    ],
)
def test_findings_in_any_shape(findings, expected):
    assert list(read(json.dumps({"findings": findings, "score": 2})).findings) == expected


@pytest.mark.parametrize(
    ("reply", "scores"),
    [
        ('{"Accuracy": {"score": 5}, "CLARITY": {"score": 2}}', [100, 25]),
        ('{"result": {"accuracy": {"score": 5}, "clarity": {"score": 2}}, "score": 3}', [100, 25]),
        ('[{"aspect": "clarity", "score": 2}, {"name": "Accuracy", "score": 5}]', [100, 25]),
        ('{"verdicts": [{"aspect": "accuracy", "score": 5}]}', [100, None]),
        ('{"accuracy": 5, "clarity_score": "2"}', [100, 25]),
        ('{"accuracy": {"score": 9}, "clarity": {"score": 2}}', [None, 25]),
        ('{"accuracy": {"score": 5}}', [100, None]),
        ('{"accuracy": {"score": 5}, "clarity": {"sco', [None, None]),
        ('{"findings": [{"aspect": "clarity", "problem": "p"}], "score": 2}', [25, 25]),
        ("Accuracy: 5/5\nClarity: 2", [100, 25]),
        ("## Accuracy\nWrong.\nScore: 2\n## Clarity\nClear.\nScore: 5", [25, 25]),
        ("Nice.", [None, None]),
    ],
)
def test_aspects(reply, scores):
    readings = read_aspects(reply, ASPECTS)
    assert list(readings) == ASPECTS
    assert [reading.score for reading in readings.values()] == scores


@pytest.mark.parametrize("reply", ['{"findings": ["Vague."], "score": 2}', "Vague. Score: 2/5"])
def test_one_verdict_counts_for_every_aspect(reply):
    first, second = read_aspects(reply, ASPECTS).values()
    assert (first.score, len(first.findings), second.score, second.findings) == (25, 1, 25, ())
    assert "every aspect" in second.read_as


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Sure:\n```json\n{'items': ['a', 'b',],}\n```", {"items": ["a", "b"]}),
        ('Unlike {"a": 1} above:\n{"b": 2}', {"b": 2}),
        ('{"items": ["a", "b"', None),
        ('[{"a": 1}, {"a": 2}]', None),
        ("no object", None),
    ],
)
def test_objects(reply, expected):
    assert read_object(reply) == expected


BITS = [
    *("{", "}", "[", "]", '"', "'", ":", ",", "\n", " ", "\\", "`", "/", "-", ".", "%", "(", ")", "\\ud800"),
    *(
        '"score"',
        '"accuracy"',
        '{"score": ',
        "Score: ",
        "APPROVED",
        "NO",
        "</think>",
        "4",
        "5",
        "10",
        "(1-5)",
    ),
]
noise = st.lists(st.sampled_from(BITS) | st.text(max_size=2), max_size=25).map("".join)


@settings(seeded, max_examples=400)
@given(noise)
def test_any_reply_gives_a_score_in_range_or_a_reason(reply):
    aspects = read_aspects(reply, ASPECTS).values()
    for reading in (read(reply), read_text(reply), read_text(reply, "NO"), *aspects):
        assert reading.reason if reading.score is None else 0 <= reading.score <= 100 and reading.shown
        assert reading.model_dump_json()
    assert isinstance(read_object(reply), dict | None)


@seeded
@given(noise, st.integers(1, 5), st.sampled_from(["{}", "Here:\n```json\n{}\n```"]))
def test_nothing_in_a_string_changes_the_score(words, score, dress):
    reply = json.dumps({"reason": words, "findings": [{"quote": words, "problem": "p"}], "score": score})
    assert read(dress.format(reply)).score == (score - 1) * 25


def test_json_cut_off_anywhere_is_unscored():
    reply = json.dumps(
        {"score": 5, "findings": [{"quote": 'a "}" b', "fix": "Score: 5/5"}], "reason": "it's }"}
    )
    for cut in range(len(reply)):
        assert read(reply[:cut]).score is None
        assert read_object(reply[:cut]) is None
