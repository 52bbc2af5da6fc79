"""The commands behind docs/measurements/does-reflection-help.md, on made-up records and a scripted endpoint."""

import json
import sys

import pytest

from benchmarks.quality import fit, plain, problems
from benchmarks.quality.__main__ import main
from tests.support import house
from tests.support.scripted import weighted

WORDS = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen"]


@pytest.fixture
def figures(endpoint, tmp_path, monkeypatch, capsys):
    def run(work, *records):
        (file := tmp_path / "data.jsonl").write_text("\n".join(map(json.dumps, records)))
        flags = ["--tune", "--recipe", "small-model", "--kept", str(tmp_path / "kept")]
        monkeypatch.setattr(sys, "argv", ["quality", work, str(file), *flags])
        main()
        return capsys.readouterr().out

    return run


def test_the_loop_is_compared_with_resampling(endpoint, figures):
    endpoint.writer = lambda seen: "A hen came." if "one more" in seen.text else " ".join(WORDS[:7]) + "."
    out = figures("commongen", {"concepts": WORDS * 2 + ["spare"]})
    assert "2 problems" in out
    assert [line.count("2 of 2;") for line in out.splitlines()[1:4]] == [0, 0, 1]


def test_an_experiment_is_paid_for_once_and_each_of_its_samples_is_a_new_draw(endpoint, figures):
    stories = iter(["An ant.", " ".join(WORDS) + "."])
    endpoint.writer = lambda seen: next(stories, "") if len(seen.body["messages"]) < 3 else "A bee."
    out = figures("commongen", {"concepts": WORDS})
    calls = len(endpoint.seen)
    assert [line.count("1 of 1;") for line in out.splitlines()[1:4]] == [0, 1, 0]
    assert (figures("commongen", {"concepts": WORDS}), len(endpoint.seen)) == (out, calls)


def test_the_stricter_grade_takes_regular_endings_only():
    (row,) = problems.commongen({"concepts": ["pit", "ride", "carry", "sit", *WORDS[:4]]})
    story = "Riding, sitting, carried: the ant's bees, cat and dog in a {}."
    assert problems.uses_every_concept(row, story.format("pit"))
    assert not problems.uses_every_concept(row, story.format("pitcher"))


def test_the_expected_answer_stays_out_of_the_loop(endpoint, figures):
    endpoint.drafts = ["Two more. 20 + 2 = 23. The answer is: 23", "20 + 2 = 22. The answer is: 7341"]
    assert "fixed 1, broken 0" in figures("gsm8k", {"question": "How many?", "answer": "7341"})
    assert not any("7341" in seen.text for seen in endpoint.written[:2])


def test_a_tie_is_a_miss(endpoint, figures):
    endpoint.judge = lambda seen: weighted(
        Yes=0.9 if "Good" in seen.text and "correct" in seen.text else 0.6, No=0.1
    )
    pairs = [("Good.", "Bad.", 1), ("Bad.", "Good.", 1), ("Bad.", "Poor.", 2)]
    records = [{"input": "Hi?", "output_1": a, "output_2": b, "label": label} for a, b, label in pairs]
    assert "1 of 3\nTied: 1" in figures("llmbar", *records)


def test_summaries_are_scored_by_class_and_each_request_is_paid_for_once(endpoint, figures, tmp_path):
    endpoint.judge = lambda seen: weighted(**{"True": 0.1 if "dogs" in seen.text else 0.9, "False": 0.5})
    row = {"split": "evaluation", "context": "Ann sells cats.", "question": "What does Ann sell?"}
    summaries = {"Ann sells cats.": "good", "Ann sells dogs.": "bad", "Ann sells eels.": "bad"}
    records = [{**row, "response": text, "label": label} for text, label in summaries.items()]
    out = figures("summedits", *records, {**row, "split": "test", "response": "Ann sells.", "label": "bad"})
    asked = len(endpoint.seen)
    assert "Balanced accuracy: 75.0" in out
    assert (figures("summedits", *records), len(endpoint.seen)) == (out, asked)
    assert "Ann" not in (tmp_path / "kept" / "scripted.jsonl").read_text()


@pytest.mark.parametrize(
    ("good", "bad", "mark"),
    [([4, 6], [-2, 0], 2), ([-1, 5, 6], [-3, 1], -2), ([-1, 5, 6], [-3, 1, 2, 3], 4), ([1, 2], [3], 0)],
)
def test_a_threshold_lies_midway_across_the_gap_with_the_fewest_errors(good, bad, mark):
    assert fit.best_threshold({True: good, False: bad}, false_alarm=2) == mark


def test_the_plain_rows_grade_their_own_answers_rightly_and_share_no_question():
    tune, measure = plain.rows("tune"), plain.rows("measure")
    assert [row["question"] for row in tune + measure if not plain.is_right(row, row["good"])] == []
    assert [row["question"] for row in tune + measure if plain.is_right(row, row["bad"] + " ")] == []
    assert not {row["question"] for row in tune} & {row["question"] for row in measure}


def test_rules_are_measured_beside_gepa(endpoint, python):
    house.teach(endpoint)
    _, out, err = python("-m", "benchmarks.improve", house.write(count=32)).finish()
    assert "Learn rules:\nBetter: it agrees with 12 of 12" in out, err
    assert "Rewrite the prompt:\n" in out
