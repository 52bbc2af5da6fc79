"""Tables from files as people save them."""

from reflection.lab.datasets.columns import Columns, candidates, guess_columns
from reflection.lab.datasets.reading import MAX_BYTES, SUFFIXES, read_path, read_table
from reflection.lab.datasets.rows import Row, named_columns, questions
from reflection.lab.datasets.table import MAX_ROWS, Table

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS",
    "SUFFIXES",
    "Columns",
    "Row",
    "Table",
    "candidates",
    "guess_columns",
    "named_columns",
    "questions",
    "read_path",
    "read_table",
]
