"""Small data sets to try an experiment with, and a real result on one of them."""

from functools import cache
from pathlib import Path

from pydantic import BaseModel

from reflection.lab.experiments.plan import Plan
from reflection.lab.experiments.results import Results
from reflection.lab.experiments.stored import Cell, Experiment

SAMPLES = {
    "Word problems": Path(__file__).with_name("word-problems.csv"),
    "Support replies": Path(__file__).with_name("support-replies.csv"),
    "Tight briefs": Path(__file__).with_name("tight-briefs.csv"),
}
RECORDING = Path(__file__).with_name("recording.json")  # written by `python -m benchmarks.record`


class RecordedExperiment(BaseModel):
    tries: int  # that it was picked from
    experiment: Experiment
    plan: Plan
    cells: dict[int, list[Cell]]


@cache
def recorded() -> tuple[Results, int]:
    kept = RecordedExperiment.model_validate_json(RECORDING.read_bytes())
    return Results(kept.experiment, kept.plan, kept.cells), kept.tries
