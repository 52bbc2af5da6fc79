"""The commands behind docs/does-reflection-help.md, on made-up records and a scripted endpoint."""

import json
import subprocess
import sys

import pytest

from benchmarks.quality import problems
from tests.support.scripted import weighted

pytestmark = pytest.mark.slow

WORDS = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen"]


@pytest.fixture
def figures(endpoint, tmp_path):
    def run(work, *records):
        (file := tmp_path / "data.jsonl").write_text("\n".join(map(json.dumps, records)))
        command = [
            sys.executable,
            "-m",
            "benchmarks.quality",
            work,
            file,
            "--tune",
            "--recipe",
            "small-model",
        ]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_the_loop_is_compared_with_resampling(endpoint, figures):
    endpoint.writer = lambda seen: "A hen came." if "one more" in seen.text else " ".join(WORDS[:7]) + "."
    out = figures("commongen", {"concepts": WORDS * 2 + ["spare"]})
    assert "2 problems" in out
    assert [line.count("2 of 2;") for line in out.splitlines()[1:4]] == [0, 0, 1]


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
    endpoint.judge = lambda seen: weighted(Yes=0.9 if "Good" in seen.text else 0.6, No=0.1)
    pairs = [("Good.", "Bad.", 1), ("Bad.", "Good.", 1), ("Bad.", "Poor.", 2)]
    records = [{"input": "Hi?", "output_1": a, "output_2": b, "label": label} for a, b, label in pairs]
    assert "1 of 3 pairs" in figures("llmbar", *records)
