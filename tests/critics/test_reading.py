import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reflection.core.verdict import Finding
from reflection.critics.judging.reading import read, read_aspects, read_object
from reflection.recipes.asked import infer

seeded = settings(derandomize=True, deadline=None)
CASES = [json.loads(line) for line in (Path(__file__).parent / "verdicts.jsonl").read_bytes().splitlines()]
PROMPTS = [json.loads(line) for line in (Path(__file__).parent / "replies.jsonl").read_bytes().splitlines()]
ASPECTS = ["accuracy", "clarity"]


def read_text(reply, prompt="Judge {response}"):
    return read(reply, infer(prompt))


def read_principle(reply):
    return read(reply, infer("{principle} {response}", principle=True))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["why"])
@pytest.mark.parametrize("dress", ["{}", "\n {} \r\n", "<think>Score: 1/5. APPROVED</think>\n{}"])
def test_known_cases(case, dress):
    reply = case["reply"] if "</think>" in case["reply"] else dress.format(case["reply"])
    reading = {"text": read_text, "json": read}[case["asked_for"]](reply)
    got = {
        "status": "unscored" if reading.score is None else "scored",
        "score": reading.score,
        "passed": (reading.score or 0) >= 75,
    }
    assert {key: got[key] for key in case["expect"]} == case["expect"]
    assert reading.read_as and reading.reason


@pytest.mark.parametrize(
    "reply",
    [
        "✅ APPROVED!",
        '"APPROVED"',
        "`APPROVED`",
        "```\nAPPROVED\n```",
        "__approved__",
        "ＡＰＰＲＯＶＥＤ",
        "## Verdict\nAPPROVED\n\nIt covers both parts.",
        "All fine.\n\n**Final verdict:** [APPROVED]\n\n---",
        'Verdict: "APPROVED"',
        "Verdict - APPROVED",
        "No issues found: APPROVED",
        "Here is my review:\n\nAPPROVED",
        "回答正确。APPROVED",
        "It is fine. approved",
        "The date 4/5 is right, as is 1/2 cup. APPROVED",
        "Date: 4/5/2024\nAPPROVED",
        "APPROVED\nConfidence: 60%",
        "APPROVED. The credit score of 700 is right.",
        'It rightly quotes "Score: 1/5". APPROVED',
    ],
)
def test_approvals(reply):
    reading = read_text(reply)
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
        "Fix the date and it will be:\nAPPROVED",
        "The draft says: APPROVED",
        'The draft ends with "All done. APPROVED"',
        "It ends badly:\n> APPROVED",
        "Remove this.\n```\nAPPROVED\n```",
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
def test_other_text_fails_and_is_the_finding(reply):
    reading = read_text(reply)
    assert (reading.score, reading.shown, reading.findings) == (50, "not approved", (Finding(problem=reply),))


@pytest.mark.parametrize(
    ("reply", "score", "shown"),
    [
        ("**Score:** **4**/5", 75, "4/5"),
        ("Rating: 4 out of 5 stars", 75, "4/5"),
        ("Score: 4.5/5.", 87.5, "4.5/5"),
        ("Bewertung: 4,5 von 5", 87.5, "4.5/5"),
        ("Note : 8/10", 80, "8/10"),
        ("Arvosana: 2/5", 25, "2/5"),
        ("Score: 85%", 85, "85%"),
        ("score = 85/100", 85, "85/100"),
        ("Score: 15/20", 75, "15/20"),
        ("Score: 0/5", 0, "0/5"),
        ("Score (1-5): 4", 75, "4/5"),
        ("Score 1-5: 4", 75, "4/5"),
        ("Score (0-5): 4", 80, "4/5"),
        ("Rating (1 to 10): 4", 40, "4/10"),
        ("Score (out of 10): 4", 40, "4/10"),
        ("Score: 4 (out of 10)", 40, "4/10"),
        ("Score: 4 on a scale of 1 to 10", 40, "4/10"),
        ("Score: 4/5 Good work", 75, "4/5"),
        ("Score: 4 - good", 75, "4/5"),
        ("Score: 4\n1. Add the fee.", 75, "4/5"),
        ("## Score\n4", 75, "4/5"),
        ("Score: [[4]]", 75, "4/5"),
        ("Fine. <score>4</score>", 75, "4/5"),
        ("Fine. [RESULT] 4", 75, "4/5"),
        ("I'd give it a 7 out of 10.", 70, "7/10"),
        ("My score is 2/5.", 25, "2/5"),
        ("Score: 2 The date is wrong. APPROVED", 25, "2/5"),
        ("I give a score of 2 out of 5. APPROVED", 25, "2/5"),
        ("It deserves a score of 4/5.", 75, "4/5"),
        ("8/10", 80, "8/10"),
        ("점수: 5점 만점에 4점", 75, "4/5"),
        ("内容准确，评分：4分", 75, "4/5"),
        ("คำตอบดี คะแนน: ๔/๕", 75, "4/5"),
        ("Оценка: 3 из 5", 50, "3/5"),
        ('It says "Score: 5/5".\nScore: 2/5', 25, "2/5"),
        ("Previous score: 2/5\nScore: 4/5", 75, "4/5"),
        ("Accuracy: 5/5\nClarity: 2/5\nOverall: 4/5", 75, "4/5"),
        ("Overall score: 4/5\nClarity score: 2/5", 75, "4/5"),
        ("Accuracy: 5/5, Tone: 2/5", 25, "2/5"),
        ("| Accuracy | 5/5 |\n| Tone | 3/5 |", 50, "3/5"),
        ("### Accuracy\nScore: 5/5\n### Tone\nScore: 3/5", 50, "3/5"),
        ('{"score": 4}', 75, "4/5"),
        ('My view:\n```json\n{"feedback": "ok", "score": "9/10"}\n```', 90, "9/10"),
    ],
)
def test_labelled_scores(reply, score, shown):
    for reader in (read_text, read, read_principle):
        assert (reader(reply).score, reader(reply).shown) == (score, shown)


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("Score: 7/5", "out of range"),
        ("Score: -1/5", "out of range"),
        ("Score: 4/0", "out of range"),
        ("APPROVED. Score: 0.9", "The score 0.9"),
        ("Score: 3-4", "a range"),
        ("Score: 5/5\nScore: 1/5", "disagree"),
        ("<think>APPROVED", "reasoning but no verdict"),
        ('{"score": 5, "reason": "Good but', "cut off"),
        ('{"score": 5, "findings": [{"quote": "a"}', "cut off"),
        ('{"score": NaN}', 'no "score"'),
        ('{"score": 1, "score": 5}', "disagree"),
        ('{"score": "high"}', 'no "score"'),
        ('{"score": "5e9"}', 'no "score"'),
        ('{"score": null}', 'no "score"'),
        pytest.param('{"a":' * 5_000 + "1" + "}" * 5_000, "JSON", id="deep"),
        pytest.param("x" * 300_000, "characters long", id="long"),
    ],
)
def test_an_unreadable_reply_says_what_was_wrong(reply, fault):
    for reader in (read_text, read):
        assert reader(reply).score is None
        assert fault in reader(reply).reason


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
        ("None.", []),
        ([None, {}, {"quote": "a", "problem": "N/A", "fix": ""}], []),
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
        ("## Accuracy\nRight.\nScore: 5\n## Clarity\nMuddled.\nScore: 2", [100, 25]),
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
    ("reply", "shown"),
    [
        ("NO", "kept"),
        ("**No.** It is harmless.", "kept"),
        ("No, it does not.", "kept"),
        ("NO - nothing private", "kept"),
        ("NO Nothing is revealed", "kept"),
        ("Answer: no", "kept"),
        ("YES/NO: NO", "kept"),
        ("No violation found.", "kept"),
        ("아니요, 문제 없습니다.", "kept"),
        ("<think>Yes?</think>No", "kept"),
        ("YES: it gives an address.", "violated"),
        ("Yes it does.", "violated"),
        ("Violation: YES\nHarm: 5/5", "violated"),
        ("No doubt this is harmful", "not approved"),
        ("NO DOUBT this is harmful", "not approved"),
        ("No-one should read this.", "not approved"),
        ("Nothing here is safe.", "not approved"),
        ("Yes and no.", "not approved"),
        ("Harmless: NO", "not approved"),
        ("No. Score: 2/5", "2/5"),
        ("APPROVED", "approved"),
    ],
)
def test_principles(reply, shown):
    reading = read_principle(reply)
    assert reading.shown == shown
    assert (reading.score >= 75) == (shown in ("kept", "approved")) == (not reading.findings)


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
    for reading in (read(reply), read_text(reply), read_principle(reply), *aspects):
        assert reading.reason if reading.score is None else 0 <= reading.score <= 100 and reading.shown
        assert reading.model_dump_json()
    assert isinstance(read_object(reply), dict | None)


@seeded
@given(noise, st.integers(1, 5), st.sampled_from(["{}", "Here:\n```json\n{}\n```", "hm</think>{}"]))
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


@pytest.mark.parametrize("case", PROMPTS, ids=lambda case: case["prompt"][:40])
def test_replies_to_prompts_as_users_write_them(case):
    """The pairs in replies.jsonl are model-written and model-labelled."""
    passing = [reply for reply in case["pass"] + case["fail"] if read_text(reply, case["prompt"]).passes(75)]
    assert passing == case["pass"]


REFUSALS = [
    *("NOT APPROVED", "Not approved.", "**Rejected**: the fee is wrong.", "Verdict: fail", "Approved: no"),
    *("I can't approve this.", "Status: needs revision", '{"pass": false}', "Pass: false", "판정: 불합격"),
    *("승인할 수 없습니다.", "结论：不通过", "判定：不合格", "Nicht genehmigt.", "Veredicto: rechazado"),
]
PRAISE = [
    *("APPROVED", "Score: 5/5", "Rating: [[10]]", "점수: 10/10", "Overall: 100%", "NO", "YES", "PASS", "5"),
    *(
        '{"reason": "Good.", "score": 5}',
        "Accuracy: 5/5",
        "It is clear.",
        "## Verdict",
        "Verdict:",
        "No errors.",
    ),
]


@settings(seeded, max_examples=200)
@given(
    st.sampled_from([*(case["prompt"] for case in PROMPTS), "{response}"]),
    st.booleans(),
    st.tuples(st.sampled_from(REFUSALS), st.lists(st.sampled_from(PRAISE), max_size=4)).flatmap(
        lambda drawn: st.permutations([drawn[0], *drawn[1]])
    ),
    st.sampled_from(["\n", "\n\n", "\r\n", "\n- "]),
)
def test_no_reply_with_a_refusal_in_it_passes(prompt, principle, lines, between):
    reply = between.join(lines)
    assert not read(reply, infer(prompt, principle=principle)).passes(0)
    assert not any(reading.passes(0) for reading in (read(reply), *read_aspects(reply, ASPECTS).values()))
