"""Tables from files as people save them."""

from reflection.tables.columns import Columns, candidates, guess_columns
from reflection.tables.reading import MAX_BYTES, SUFFIXES, is_workbook, read_data, read_path, read_table
from reflection.tables.table import MAX_ROWS, Table

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS",
    "SUFFIXES",
    "Columns",
    "Table",
    "candidates",
    "guess_columns",
    "is_workbook",
    "read_data",
    "read_path",
    "read_table",
]
