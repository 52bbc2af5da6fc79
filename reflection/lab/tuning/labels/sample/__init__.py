"""A label set to try the Prompts page with, model-written and model-labelled, and a real result on it."""

from functools import cache
from pathlib import Path

from pydantic import BaseModel

from reflection import tables
from reflection.lab.tuning.improving.improve import Improvement
from reflection.lab.tuning.labels import label_files, label_sets
from reflection.lab.tuning.labels.label_sets import LabelSet
from reflection.lab.tuning.labels.rows import Outcome, Outcomes

NAME = "Shop support"
FILE = Path(__file__).with_name("shop-support.csv")
RECORDING = Path(__file__).with_name(
    "recording.json"
)  # written by `python -m benchmarks.improve FILE --record`


class Recording(BaseModel):
    model: str
    result: Improvement
    before: dict[str, Outcome]  # by the answer's key

    @property
    def outcomes(self) -> Outcomes:
        return {one: self.before[one.key] for one in label_set().samples if one.key in self.before}


@cache
def label_set() -> LabelSet:
    table = tables.read_path(FILE)
    return label_sets.unsaved(NAME, "sample", label_files.read_rows(table, tables.guess_columns(table), NAME))


@cache
def recorded() -> Recording:
    return Recording.model_validate_json(RECORDING.read_bytes())


def record(model: str, result: Improvement, before: Outcomes) -> None:
    kept = Recording(model=model, result=result, before={one.key: found for one, found in before.items()})
    RECORDING.write_text(kept.model_dump_json(exclude_none=True) + "\n", encoding="utf-8")
