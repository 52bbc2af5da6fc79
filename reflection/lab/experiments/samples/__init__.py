"""Two small data sets to try an experiment with, and a real result on one of them."""

import json
from functools import cache
from pathlib import Path

from reflection.lab.experiments.cells import Cell
from reflection.lab.experiments.results import Results, tally
from reflection.store.experiments import Experiment

SAMPLES = {
    "Word problems": Path(__file__).with_name("word-problems.csv"),
    "Support replies": Path(__file__).with_name("support-replies.csv"),
}
RECORDING = Path(__file__).with_name("recording.json")  # written by `python -m benchmarks.record`


@cache
def recorded() -> tuple[Results, int]:
    """The result, and how many tries it was picked from."""
    kept = json.loads(RECORDING.read_text(encoding="utf-8"))
    rows = (list(map(Cell.decode, row)) for row in kept["rows"])
    return tally(Experiment(**kept["experiment"]), rows), kept["tries"]
