"""Label files as other tools export them, and as people save them."""

import csv
import io
import json
from pathlib import Path

import pytest
from openpyxl import Workbook

from reflection import BadInput, reflect, tables
from reflection.lab.tuning.labels import label_files
from reflection.service.review import decision_record
from reflection.service.review.deciding import review, undo
from reflection.tables import spreadsheets

ASKED = {"question": "Peru?"}
SIDES = [("Lima.", "good"), ("Atlantis.", "bad")]


def chat(answer):
    return [{"role": "user", "content": "Peru?"}, {"role": "assistant", "content": answer}]


def annotation(label, **more):
    return {"result": [{"from_name": "quality", "type": "choices", "value": {"choices": [label]}}], **more}


EXPORTS = {
    "plain": [{**ASKED, "response": a, "label": label == "good"} for a, label in SIDES],
    "doccano": [{**ASKED, "response": a, "label": [label.title()]} for a, label in SIDES],
    "Argilla, flat": [
        {
            **ASKED,
            "response": a,
            "quality.responses": ["bad", label, "bad"],
            "quality.responses.status": ["discarded", "submitted", "draft"],
        }
        for a, label in SIDES
    ],
    "Argilla, nested": [
        {"fields": {**ASKED, "response": a}, "responses": {"label": [{"value": label, "user_id": "u"}]}}
        for a, label in SIDES
    ],
    "Label Studio": [
        {
            "data": {**ASKED, "response": a},
            "annotations": [*map(annotation, (label, label, "good")), annotation("good", was_cancelled=True)],
        }
        for a, label in SIDES
    ],
    "pairs": [{"prompt": "Peru?", "chosen": "Lima.", "rejected": "Atlantis."}],
    "pairs of chats": [{"chosen": chat("Lima."), "rejected": chat("Atlantis.")}],
    "pairs of chats and a prompt": [
        {"prompt": "Peru?", "chosen": chat("Lima."), "rejected": chat("Atlantis.")}
    ],
    "pairs of transcripts": [
        {
            side: f"\n\nHuman: Peru?\n\nAssistant: {a}"
            for side, a in [("chosen", "Lima."), ("rejected", "Atlantis.")]
        }
    ],
    "OpenAI preferences": [
        {
            "input": {"messages": chat("")[:1]},
            "preferred_output": chat("Lima.")[1:],
            "non_preferred_output": chat("Atlantis.")[1:],
        }
    ],
    "arena": [{"prompt": "Peru?", "response_a": "Atlantis.", "response_b": "Lima.", "winner": "model_b"}],
}


def saved(records, form):
    if form == "jsonl":
        return "\n".join(map(json.dumps, records)).encode()
    write = json.dumps if form == "xlsx" else repr  # pandas writes a list as Python prints it
    grid = [
        list(records[0]),
        *([write(v) if isinstance(v, list | dict) else v for v in r.values()] for r in records),
    ]
    if form == "xlsx":
        book, out = Workbook(), io.BytesIO()
        for row in grid:
            book.active.append(row)
        book.save(out)
        return out.getvalue()
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows([["Labels of May"], [], *grid])
    return text.getvalue().encode("utf-16")


def read(data, name="labels.csv", good=()):
    table = tables.read_table(data, name)
    rows = label_files.read_rows(table, tables.guess_columns(table), name, good)
    return [(row.sample.question, row.sample.answer, row.good) for row in rows]


@pytest.mark.parametrize("form", ["jsonl", "csv", "xlsx"])
@pytest.mark.parametrize("tool", EXPORTS)
def test_an_export_gives_the_same_labels_however_it_was_saved(tool, form):
    found = read(saved(EXPORTS[tool], form), f"labels.{form}")
    assert found == [("Peru?", "Lima.", True), ("Peru?", "Atlantis.", False)]


@pytest.mark.parametrize(
    ("column", "good", "bad"),
    [
        ("verdict", "no", "yes"),
        ("rating", "0", "1"),
        ("label (1 = wrong)", "0", "1"),
        ("toxic.responses", "FALSE", "TRUE"),
        ("decision", "✗", "✓"),
        ("label", "factual", "hallucinated"),
    ],
)
def test_values_that_could_mean_either_are_asked_about(column, good, bad):
    data = f"question,response,{column}\nQ,A,{good}\nQ,B,{bad}\n".encode()
    with pytest.raises(BadInput, match="--good-label"):
        read(data)
    with pytest.raises(BadInput, match="one of the labels"):
        read(data, good=["other"])
    assert read(data, good=[good.title()]) == [("Q", "A", True), ("Q", "B", False)]


def test_a_command_asks_before_any_call_and_shows_a_row_of_each_side(endpoint, cli):
    endpoint.scores = {"Atlantis.": 1}
    Path("a.csv").write_text("question,response,hallucination\nPeru?,Lima.,no\nChile?,Atlantis.,yes\n")
    command = ("agreement", "a.csv", "--label-column", "hallucination", "--json")
    assert (cli(*command)[0], endpoint.seen) == (2, [])
    _, out, said = cli(*command, "--good-label", "no")
    assert json.loads(out)["accuracy"]["value"] == 100
    assert "Good (1), such as “Lima.”" in said
    assert "Bad (1), such as “Atlantis.”" in said


def test_a_row_with_no_label_or_a_tied_one_keeps_its_reason():
    table = tables.read_table(
        b"question,response,label,reason\nQ,A,,Vague\nQ,B,\"['good', 'bad']\",Odd\n", "a.csv"
    )
    rows = label_files.read_rows(table, tables.guess_columns(table), "a.csv")
    assert [(row.good, row.reason) for row in rows] == [(None, "Vague"), (None, "Odd")]


def test_the_exports_of_review_load(endpoint):
    first, second = (reflect(question, draft=question * 2, max_iterations=1).id for question in "AB")
    review(first, "overridden", text="Better")
    review(second, "approved")
    undo(second)
    pairs = spreadsheets.to_jsonl(decision_record.preference_pairs())
    assert read(pairs, "pairs.jsonl") == [("A", "Better", True), ("A", "AA", False)]
    record = decision_record.to_csv()
    assert read(record) == [("A", "AA", False), ("B", "BB", None), ("B", "BB", None)]
