"""Data sets as other tools export them."""

import csv
import io
import json
from pathlib import Path

import pytest

from reflection.lab import datasets
from reflection.lab.grading import grades
from reflection.tables import guess_columns, read_table

EXPORTS = Path(__file__).with_name("exports")
Q, A = "Capital of Peru?", "Lima"
CHAT = [{"role": "user", "content": Q}, {"role": "assistant", "content": A}]


def load(data, name):
    table = read_table(data, name)
    columns = datasets.named_columns(table, name, question=None, expected=None, context=None)
    return datasets.questions(table, columns, name), " ".join(datasets.describe(table, columns).remarks)


def as_csv(*records, write=json.dumps):
    out = io.StringIO()
    cells = (
        [v if isinstance(v, str) else "" if v is None else write(v) for v in r.values()] for r in records
    )
    csv.writer(out).writerows([list(records[0]), *cells])
    return out.getvalue().encode()


def lines(*records):
    return "\n".join(map(json.dumps, records)).encode()


SHAPES = {
    "OpenAI chat": {"messages": CHAT},
    "OpenAI parts": {"messages": [{"role": "user", "content": [{"type": "text", "text": Q}]}, CHAT[1]]},
    "OpenAI evals": {"input": CHAT[:1], "ideal": [A]},
    "OpenAI evals in a system message": {"input": [{"role": "system", "content": Q}], "ideal": A},
    "OpenAI item": {"item": {"input": CHAT[:1], "correct_answer": A}, "sample": {"output_text": "Quito"}},
    "OpenAI batch": {"custom_id": "1", "body": {"model": "m", "messages": CHAT}},
    "ShareGPT": {"id": "x", "conversations": [{"from": "human", "value": Q}, {"from": "gpt", "value": A}]},
    "Gemini": {
        "contents": [{"role": "user", "parts": [{"text": Q}]}, {"role": "model", "parts": [{"text": A}]}]
    },
    "a chat with odd entries": {"thread": [{"role": "system"}, CHAT[0], {"type": "reasoning"}, CHAT[1]]},
    "a named assistant": {"messages": [{"role": "User ", "content": Q}, {"role": "Support", "content": A}]},
    "an unknown wrapper": {"record": {"input": Q, "ideal": A}},
    "Ragas": {"user_input": Q, "response": "Quito", "reference": A},
    "older Ragas": {"question": Q, "answer": "Quito", "ground_truths": [A]},
    "DeepEval": {"input": Q, "actual_output": "Quito", "expected_output": A, "context": None},
    "DeepEval turns": {"scenario": "A quiz", "turns": CHAT},
    "Langfuse": {
        "input": {"text": Q},
        "expectedOutput": {"answer": A, "source": "atlas"},
        "metadata": {"answer": 1},
    },
    "Langfuse chat": {"input": {"messages": CHAT[:1]}, "expectedOutput": CHAT[1]},
    "Langfuse trace": {"input": {"args": [Q], "kwargs": {}}, "expectedOutput": A},
    "LangSmith of its own": {"inputs": {"topic_text": Q}, "outputs": {"city": A}},
    "LangSmith": {"inputs": {"question": Q, "user": "ann"}, "outputs": {"city": A}},
    "LangSmith output": {"inputs": {"input": Q}, "outputs": {"output": A}},
    "LangSmith chat": {
        "inputs": {"input": [{"type": "human", "data": {"content": Q}}]},
        "outputs": {"output": {"type": "ai", "data": {"content": A}}},
    },
    "LangGraph": {"inputs": {"messages": [["user", Q]]}, "outputs": {"messages": CHAT}},
    "LangSmith columns": {"id": "1", "input_question": Q, "output_answer": A},
    "LangSmith experiment": {"inputs.question": Q, "outputs.answer": "Quito", "reference.answer": A},
    "promptfoo": {"topic_text": Q, "__expected": f"icontains: {A}", "__description": "Peru"},
    "promptfoo tests": {"vars": {"question": Q}, "assert": [{"type": "contains", "value": A}]},
    "SQuAD": {"question": Q, "answers": {"text": [A, A], "answer_start": [1, 9]}},
    "answer inside the input": {"input": {"question": Q, "answer": A}},
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_question_and_its_answer_are_kept_apart(shape):
    record = SHAPES[shape]
    files = [
        ("a.jsonl", lines(record)),
        ("a.json", json.dumps([record, record]).encode()),
        ("a.csv", as_csv(record)),
        ("a.csv", as_csv(record, write=repr)),
    ]
    for name, data in files:
        row = load(data, name)[0][0]
        assert (row.task, row.expected) == (Q, A), data


@pytest.mark.parametrize("path", sorted(EXPORTS.iterdir()), ids=lambda path: path.name)
def test_a_writer_that_is_right_is_graded_right(path):
    rows, _ = load(path.read_bytes(), path.name)
    for row in rows:
        assert row.expected in ("Lima", "iron", "dawn", "B", "C") and "{" not in row.task
        assert grades.is_right(f"The answer is {row.expected}.", row, grades.choose(rows))
        assert not grades.is_right("The answer is A.", row, grades.choose(rows))


def test_earlier_turns_go_with_the_question_and_what_is_lost_is_named():
    picture = {"role": "user", "content": [{"type": "image_url"}, {"type": "text", "text": "Hi"}]}
    chat = [
        {"role": "system", "content": "Be brief."},
        picture,
        {"role": "assistant", "content": "Hello"},
        *CHAT,
    ]
    for record in ({"messages": chat}, chat):
        [row], remarks = load(lines(record), "a.jsonl")
        assert (
            row.task
            == f"The conversation so far:\nSystem: Be brief.\nUser: Hi\nAssistant: Hello\n\nUser: {Q}"
        )
        assert "images, files or tool calls in 1 row" in remarks


@pytest.mark.parametrize(
    "fields",
    [
        {"retrieved_contexts": ["One.", "Two."], "reference_contexts": ["Three."]},
        {"context": None, "retrieval_context": ["One.", "Two."]},
        {"contexts": "['One.'\n 'Two.']"},
        {"passages": [{"page_content": "One."}, {"text": "Two."}]},
    ],
)
def test_passages_become_context(fields):
    assert load(lines({"question": Q, **fields}), "a.jsonl")[0][0].context == "One.\n\nTwo."


def test_tickets_with_a_sender_are_not_one_chat():
    tickets = [{"from": "customer", "message": Q}, {"from": "agent", "message": Q}]
    assert len(load(json.dumps(tickets).encode(), "a.json")[0]) == 2


def test_a_question_that_may_hold_its_answer_is_named():
    assert (
        "may hold an answer: 1" in load(lines({"text": f"### Human: {Q} ### Assistant: {A}"}), "a.jsonl")[1]
    )


def test_a_list_is_any_of_its_answers():
    [row], remarks = load(lines({"input": Q, "ideal": [A, "City of Kings"]}), "a.jsonl")
    assert [grades.is_right(a, row, "contains") for a in (A, "The City of Kings", "Quito")] == [
        True,
        True,
        False,
    ]
    assert "any is right: 1 (row 1)" in remarks


@pytest.mark.parametrize(
    ("written", "right", "wrong"),
    [
        (["contains:Lim"], "Lima", "lima"),
        (["equals:Lima", "not-icontains:quito"], "It is Lima.", "Lima or Quito"),
        (["contains-any:Lima,Cusco"], "Cusco", "Quito"),
        (["icontains-all: lima, peru", "starts-with:Lima"], "Lima, Peru", "Peru: Lima"),
        ([r"regex:^\d{4}$", "llm-rubric: is polite"], "1535", "In 1535"),
        (["is-json"], '{"a": 1}', "Sure: {}"),
        (["https://lima.pe"], "See https://lima.pe", "No."),
    ],
)
def test_promptfoo_assertions(written, right, wrong):
    [row], _ = load(
        as_csv({"question": Q, **{f"__expected{n}": w for n, w in enumerate(written, 1)}}), "a.csv"
    )
    assert [grades.is_right(answer, row, grades.choose([row])) for answer in (right, wrong)] == [True, False]


def test_what_cannot_be_graded_or_is_archived_is_named():
    kinds = ("similar(0.8):Lima", "javascript:output.length < 9", "regex:(", "file://check.py")
    rows, remarks = load(as_csv(*({"question": Q, "__expected": kind} for kind in kinds)), "a.csv")
    assert [row.expected for row in rows] == [None] * 4
    assert "“similar”, “javascript”, “regex”, “file” can't be graded here" in remarks
    items = ({"status": status, "input": Q, "expectedOutput": A} for status in ("ACTIVE", "ARCHIVED"))
    rows, remarks = load(lines(*items), "a.jsonl")
    assert len(rows) == 1 and "1 archived row" in remarks and "the column “status”" in remarks


def test_an_object_with_no_known_field_stays_whole_and_plain_rows_join_nested_ones():
    record = {"input": '{"x": 1, "y": 2}', "expected": '{"name": "Ann"}'}
    assert read_table(as_csv(record), "a.csv").rows == [record]
    rows, _ = load(
        lines({"input": Q, "expected": A}, {"input": {"question": Q}, "expected": {"answer": A}}), "a.jsonl"
    )
    assert [(row.question, row.expected) for row in rows] == [(Q, A)] * 2


@pytest.mark.parametrize(
    ("name", "role"),
    [
        *(
            (name, "draft")
            for name in ("existing answer", "Draft answer", "Agent reply", "botResponse", "Reply text")
        ),
        *((name, "expected") for name in ("Expected reply", "gold_response")),
        *((name, None) for name in ("Response time", "answered", "output_tokens")),
    ],
)
def test_columns_of_answers(name, role):
    columns = guess_columns(read_table(f"question,{name}\na,b".encode(), "a.csv"))
    assert [found for found in ("draft", "expected") if getattr(columns, found)] == ([role] if role else [])
