import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reflection import checks
from reflection.checks import (
    KINDS,
    check_flag,
    describe_check,
    functions,
    parse_check,
    validate_check,
    worker,
)
from reflection.errors import BadInput

seeded = settings(derandomize=True, deadline=None, max_examples=50)
EXAMPLES = {
    "max_words": 3,
    "min_words": 3,
    "max_chars": 9,
    "include": ["cat", "退款"],
    "exclude": ["cat*"],
    "max_sentences": 1,
    "min_sentences": 2,
    "bullets": 1,
    "min_uses": {"cat*": 2},
    "max_uses": {"cat": 1},
    "exclude_chars": "1[",
    "case": "lower",
    "starts_with": "cat",
    "ends_with": "1",
    "arithmetic": True,
    "regex": r"\d",
    "json": {"type": "object", "required": ["a"]},
}
SLOW, ALMOST = r"^(a|aa)+$", "a" * 80 + "!"
DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def measure(kind, value, text):
    return asyncio.run(checks.measure(kind, validate_check(kind, value), text))


def measure_callable(function, text):
    return asyncio.run(functions.measure_callable(function, text))


@pytest.mark.parametrize(
    ("flag", "expected", "described"),
    [
        ("max-words=60", ("max_words", 60), "at most 60 words"),
        ("min_words= 1", ("min_words", 1), "at least 1 word"),
        ("include=refund, $1,000,", ("include", ["refund", "$1,000"]), 'includes "refund", "$1,000"'),
        ("regex=a{1,2}=b", ("regex", "a{1,2}=b"), "matches a{1,2}=b"),
        (
            "max_uses=very:1, $1,000:2",
            ("max_uses", {"very": 1, "$1,000": 2}),
            '"very" at most 1 time, "$1,000" at most 2 times',
        ),
        ("case=Upper", ("case", "upper"), "all in upper case"),
        ("exclude_chars=, !,", ("exclude_chars", ",!"), 'avoids ",!"'),
        ("arithmetic", ("arithmetic", True), "its sums are right"),
        ("regex=(?#an order number)#\\d+", ("regex", "(?#an order number)#\\d+"), "has an order number"),
        ("json", ("json", True), "valid JSON"),
        ("json=true", ("json", True), "valid JSON"),
        ('json={"type":"object"}', ("json", {"type": "object"}), "JSON that fits the schema"),
    ],
)
def test_flags(flag, expected, described):
    assert parse_check(flag) == expected
    assert describe_check(*expected) == described


def test_every_kind_is_written_as_a_flag_and_read_back():
    assert dict(parse_check(check_flag(kind, EXAMPLES[kind])) for kind in KINDS) == EXAMPLES


def test_only_a_flag_reads_a_schema_file(tmp_path):
    file = tmp_path / "schema.json"
    file.write_text('{"type": "array"}')
    assert parse_check(f"json={file}") == ("json", {"type": "array"})
    with pytest.raises(BadInput, match="not valid JSON"):
        validate_check("json", str(file))
    with pytest.raises(BadInput, match="can't be read"):
        parse_check(f"json={tmp_path / 'absent.json'}")


def test_a_plain_string_is_one_term():
    assert validate_check("include", "a,b") == ["a,b"]
    assert validate_check("exclude", ("Free", "free", 30)) == ["Free", "30"]


@pytest.mark.parametrize(
    ("kind", "value", "message"),
    [
        ("max_word", 5, "did you mean max_words"),
        ("tone", 5, "use one of"),
        *(("max_words", bad, "whole number") for bad in (-1, 0, "-1", 2.5, True, "many", None, float("nan"))),
        ("include", [], "no terms"),
        ("include", [" "], "no terms"),
        ("exclude", [False], "in quotes"),
        ("min_uses", "refund", "a term and a number"),
        ("max_uses", {"refund": 0}, "whole number"),
        ("case", "title", "lower or upper"),
        ("ends_with", " ", "some text"),
        ("starts_with", "x" * 1001, "1,000 characters at most"),
        ("arithmetic", False, "leave it out"),
        ("regex", "(", "not a valid regular expression"),
        ("regex", "(a{999}){999}", "too large"),
        ("json", False, "leave it out"),
        ("json", {"type": "thing"}, "schema is not valid"),
        ("json", {"$schema": 5}, "schema is not valid"),
        ("json", {"pattern": "("}, "not a valid regular expression"),
        ("json", {"anyOf": [{"pattern": f"(a{{{n}}}){{300}}"} for n in (299, 300)]}, "too large"),
        ("json", {"items": {"$ref": "other.json"}}, "never fetched"),
    ],
)
def test_bad_values(kind, value, message):
    with pytest.raises(BadInput, match=message):
        validate_check(kind, value)


@seeded
@given(
    st.sampled_from(list(KINDS)),
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.text("a1(){}[]\\*?, "),
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["type", "$ref", "items"]), inner),
        max_leaves=4,
    ),
)
def test_any_value_is_refused_or_has_one_normal_form(kind, value):
    try:
        valid = validate_check(kind, value)
    except BadInput:
        return
    assert validate_check(kind, json.loads(json.dumps(valid))) == valid
    assert measure(kind, valid, "[1]").reason


@pytest.mark.parametrize(
    ("kind", "value", "text", "score", "fixes"),
    [
        ("max_words", 3, "One - two, three!", 100, []),
        ("max_words", 2, "我们提供退款服务", 50, ["Use at most 2 words."]),
        ("min_words", 8, "a b c d e", 62.5, ["Use at least 8 words."]),
        ("max_chars", 999, "x" * 1000, 99, ["Use at most 999 characters."]),
        ("include", ["refund*", "store credit"], "Refunds!", 50, ['Include the phrase "store credit".']),
        ("include", "refund*", "No.", 0, ['Include the word "refund".']),
        ("exclude", "cat", "education", 100, []),
        ("exclude", ["cat", "dog"], "A Cat", 50, ['Do not use the word "cat".']),
        ("regex", r"\d+ days", "In 30 days.", 100, []),
        ("regex", r"(?#a date)\d{4}", "Soon.", 0, ["Include a date."]),
        ("max_sentences", 2, "1. Ask Dr. Lee.\n2. Pay $3.50.", 100, []),
        ("min_sentences", 4, "好。很好。", 50, ["Use at least 4 sentences."]),
        ("bullets", 2, "**Bold**\n---\n* one\n  - two\n-3 degrees", 100, []),
        (
            "bullets",
            1,
            "- a\n- b",
            50,
            ['Write exactly 1 bullet point, each on a line that starts with "* ".'],
        ),
        ("min_uses", {"cat*": 4}, "Cats, a cat, education.", 50, ['Use the word "cat" at least 4 times.']),
        ("max_uses", {"very": 1}, "Very, very.", 50, ['Use the word "very" at most 1 time.']),
        ("exclude_chars", ",", "Yes, no", 50, ["Do not use the comma (,) at all."]),
        ("case", "upper", "ÉTÉ 退款 12", 100, []),
        ("case", "lower", "Abcd", 75, ["Write everything in lowercase letters, with no capital letters."]),
        ("starts_with", "Dear", " dear Sam", 100, []),
        ("starts_with", "Dear", "Dearest", 0, ["Start with exactly this: Dear"]),
        ("ends_with", "Any questions?", "Done. Any questions?\n", 100, []),
        ("ends_with", "Any questions?", "Any questions? Bye.", 0, ["End with exactly this: Any questions?"]),
        ("arithmetic", True, "2 + 2 = 4, and 3 x $4 = $13.", 50, ["Use 3 * 4 = 12."]),
        ("json", True, " [1]\n", 100, []),
        ("json", {"pattern": r"^\p{Lu}"}, '"Été"', 100, []),
        ("json", {"items": {"type": "string"}}, '["a", 1]', 50, ['Make "[1]" of type "string".']),
        ("json", {"required": ["a", "b"]}, '{"a": 1}', 50, ['Put the key "b" in the JSON.']),
        (
            "json",
            {"patternProperties": {"^x": {"maximum": 1}}, "additionalProperties": False},
            '{"x": 2, "y": 1}',
            pytest.approx(100 / 3),
            ['Make "x" at most 1.', 'Leave the key "y" out of the JSON.'],
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_measures(kind, value, text, score, fixes):
    reading = measure(kind, value, text)
    assert (reading.passes(100), reading.score) == (not fixes, score)
    assert [finding.fix for finding in reading.findings] == fixes


@pytest.mark.parametrize(
    ("text", "score"),
    [("```json\n{}\n```", 50), ("Here: [1]", 50), ("NaN", 0), ("{'a': 1}", 0), ("", 0), ("[" * 50_000, 0)],
    ids=lambda value: str(value)[:20],
)
def test_json_must_be_the_whole_answer(text, score):
    reading = measure("json", True, text)
    assert (reading.passes(100), reading.score) == (False, score)
    assert "JSON only" in reading.findings[0].fix


@pytest.mark.parametrize(
    ("kind", "value", "text", "is_met"),
    [
        ("ends_with", "Thank you", "Done. Thank you.", True),
        ("ends_with", "Thank you", "Done. *Thank you!* 😀", True),
        ("ends_with", "Thank you", "Thank you, Sam.", False),
        ("ends_with", "Any questions?", "**Any questions?**", True),
        ("ends_with", '"', '"Hi".', False),
        ("starts_with", "Dear Sam", "**Dear** Sam", True),
        ("starts_with", "Dear", "# Dear Sam", True),
        ("starts_with", "# Title", "# Title", True),
        ("include", "30 days", "**30** days", True),
        ("include", "our policy", "See our [policy](https://a.example).", True),
        ("include", "refund", "See [this](https://a.example/refund).", False),
        ("include", "a.example", "See [this](https://a.example/refund).", True),
        ("include", "**Note**", "**Note**: this", True),
        ("exclude", "money back", "A money-back promise", False),
        ("exclude", "money-back", "Your money back", False),
        ("exclude", "money back", "Your money - back then", True),
        ("min_uses", {"30 days": 2}, "30 days, `30` days", True),
        ("max_words", 2, "[Our policy](https://a.example/the/policy)", True),
        ("max_chars", 4, "## **Fine**", True),
        ("max_chars", 4, "2*3*4", False),
        ("case", "upper", "[SEE](https://a.example)", True),
        ("exclude_chars", "*", "**Bold**", False),
        ("regex", r"\*\*\w+\*\*", "**Bold**", True),
    ],
)
def test_checks_measure_what_a_reader_sees_unless_they_ask_about_markdown(kind, value, text, is_met):
    assert measure(kind, value, text).passes(100) == is_met


def test_a_quote_across_markdown_is_cut_from_the_draft():
    (finding,) = measure("exclude", "money back", "Your **money** back.").findings
    assert finding.quote == "money** back"


def test_an_excluded_word_is_quoted_as_written():
    (finding,) = measure("exclude", "guarantee*", "It is Guaranteed.").findings
    assert finding.quote == "Guaranteed"


@pytest.mark.parametrize(
    ("kind", "value", "text", "reason"),
    [
        ("json", {"$ref": "#/$defs/absent"}, "1", "does not hold"),
        ("json", {"$ref": "elsewhere"}, "1", "does not hold"),
        ("json", {"$ref": "#"}, "1", "too deeply"),
    ],
)
def test_a_check_that_cannot_finish_is_unscored(kind, value, text, reason):
    reading = measure(kind, value, text)
    assert (reading.passes(100), reading.score) == (False, None)
    assert reason in reading.reason


def test_every_check_ends_at_its_deadline_and_the_next_is_measured(monkeypatch):
    doubling = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(30)}
    endless = [
        ("regex", SLOW, ALMOST),
        ("json", {"$defs": {"a": {**DIALECT, "pattern": SLOW}}, "$ref": "#/$defs/a"}, json.dumps(ALMOST)),
        ("json", {"patternProperties": {SLOW: {}}, "unevaluatedProperties": False}, json.dumps({ALMOST: 1})),
        ("json", {"$defs": {**doubling, "d30": {}}, "$ref": "#/$defs/d0"}, "1"),
        ("arithmetic", True, "9^" * 50_000 + "1 = " * 25_000),
    ]
    released = threading.Event()
    with monkeypatch.context() as patch, ThreadPoolExecutor(5) as pool:
        patch.setattr(worker, "SECONDS", 0.2)
        patch.setattr(functions, "SECONDS", 0.05)
        results = list(pool.map(lambda one: measure(*one), endless))
        results.append(measure_callable(lambda text: released.wait(), ""))
    released.set()
    assert all(one.score is None and "did not finish" in one.reason for one in results)
    assert measure("regex", SLOW, "aaa").passes(100)


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("date", "2025-03-14", "not a date"),
        ("date-time", "2025-03-14T09:00:00Z", "2025-02-30T09:00:00Z"),
        ("time", "09:00:00+01:00", "9 am"),
        ("duration", "P3D", "3 days"),
        ("email", "ada@shop.example", "ask @ the desk"),
        ("hostname", "shop.example", "our shop"),
        ("uri", "https://shop.example/a", "our site"),
        ("uuid", "123e4567-e89b-12d3-a456-426614174000", "123"),
        ("ipv4", "192.0.2.1", "192.0.2"),
    ],
)
def test_formats_are_enforced(name, good, bad):
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "items": {"format": name}}
    (finding,) = measure("json", schema, json.dumps([good, bad, 1])).findings
    assert finding.fix == f'Make "[1]" a text in the format "{name}".'


@seeded
@given(
    st.lists(st.sampled_from(["cat", "Cats", " ", "退款", "1", '{"a": 1}', "[", "\n", "* ", "2+2="])).map(
        "".join
    )
)
def test_only_a_met_check_scores_100_and_the_rest_say_what_to_fix(text):
    for kind in KINDS:
        reading = checks.kind_of(kind).measure(EXAMPLES[kind], text)
        assert 0 <= reading.score <= 100
        assert reading.passes(100) == (reading.score == 100) == (not reading.findings)
        assert all(finding.fix and finding.quote in text for finding in reading.findings)


@pytest.mark.parametrize(
    ("result", "score"),
    [
        *((met, 100) for met in (True, None, "", 1, 1.0, 100, (True, "fine"), np.True_)),
        *((unmet, 0) for unmet in (False, 0, "Too rude.", (False, None), np.False_)),
        *((near, 80) for near in (0.8, 80, (80, "Nearly."))),
        *((odd, None) for odd in (101, -1, float("nan"), [], {}, ("a", "b"), 10**400)),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_what_a_python_check_returns(result, score):
    reading = measure_callable(lambda text: result, "text")
    assert (reading.passes(100), reading.score) == (score == 100, score)


def test_a_python_check_gives_its_message_or_its_fault():
    def asserting(text):
        raise AssertionError("Name the fee.")

    async def waiting(text):
        return True

    for check in (asserting, lambda text: "Name the fee.", lambda text: (False, "Name the fee.")):
        assert measure_callable(check, "").findings[0].problem == "Name the fee."
    for check, fault in ((lambda text: text[5], "IndexError"), (waiting, "async")):
        reading = measure_callable(check, "")
        assert reading.score is None and fault in reading.reason
