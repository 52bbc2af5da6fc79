"""A label set to try the Prompts page with, model-written and model-labelled."""

from pathlib import Path

from reflection import tables
from reflection.lab.tuning.labels import label_files
from reflection.lab.tuning.labels.rows import Labelled

NAME = "Shop support"


def rows() -> list[Labelled]:
    table = tables.read_path(Path(__file__).with_name("shop-support.csv"))
    return label_files.read_rows(table, tables.guess_columns(table), NAME)
