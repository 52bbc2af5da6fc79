"""A table, and how one is made from a grid of cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from reflection.errors import BadInput
from reflection.tables import header as headers
from reflection.tables.header import TOP_ROWS, Line
from reflection.text.phrases import counted, excerpt

MAX_ROWS = 100_000
MAX_COLUMNS = 200


@dataclass(frozen=True)
class Source:
    """A file's name, and what is known of it before it is read."""

    name: str
    of_questions: bool = True  # other data always has a header, and none of its names is known
    max_rows: int = MAX_ROWS
    max_columns: int = MAX_COLUMNS

    def check_size(self, rows: int, columns: int) -> None:
        if rows > self.max_rows:
            raise BadInput(f"{self.name} has more than {self.max_rows:,} rows, which is the limit; split it.")
        if columns > self.max_columns:
            raise BadInput(
                f"{self.name} has more than {self.max_columns:,} columns, which is the limit; remove some."
            )


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[dict[str, str]]
    notes: tuple[str, ...] = ()  # what of the file is not in the table
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


class Number(str):
    """A cell that its file stores as a number. A spreadsheet may show it rounded."""

    shown: str | None = None


def tidy(cell: str) -> str:
    if isinstance(cell, Number):
        return cell
    if cell.isascii() and "\r" not in cell:
        return cell.strip()
    return cell.replace("\r\n", "\n").replace("\r", "\n").strip().strip("\ufeff\u200b").strip()


def filled(grid: Iterable[Line]) -> Iterable[Line]:
    """Without blank rows, and without empty cells at the end of a row."""
    for number, raw in grid:
        cells = [tidy(cell) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def from_grid(grid: Iterable[Line], source: Source, *, ragged: bool = False) -> Table:
    lines = iter(filled(grid))
    top = list(islice(lines, TOP_ROWS))
    place, is_header = headers.find(top, of_questions=source.of_questions)
    header = top[place][1] if is_header else []
    return build(top[:place], header, chain(top[place + is_header :], lines), source, ragged=ragged)


def build(
    title: Sequence[Line], header: list[str], body: Iterable[Line], source: Source, *, ragged: bool = False
) -> Table:
    """`ragged` allows cells to the right of the header. In a text file they mean a stray separator."""
    source.check_size(0, len(header))
    columns = _column_names(header)
    records: list[list[str]] = []
    for number, cells in body:
        source.check_size(len(records) + 1, len(cells))
        if len(cells) > len(columns):
            if header and not ragged:
                raise BadInput(
                    f"Line {number} of {source.name} has {len(cells)} cells, but the header has {len(columns)}; "
                    "put quotes around a cell that holds the separator, or name the extra column."
                )
            columns = _column_names([*columns, *[""] * (len(cells) - len(columns))])
        if cells != header or len(header) == 1:
            records.append(cells)
    kept = [
        (place, column)
        for place, column in enumerate(columns)
        if any(header[place : place + 1]) or any(any(cells[place : place + 1]) for cells in records)
    ]
    rows = [
        {column: cells[place] if place < len(cells) else "" for place, column in kept} for cells in records
    ]
    skipped = excerpt(" / ".join(" ".join(cells) for _, cells in title), 80)
    notes = (f"Not used: {counted(len(title), 'line')} above the table (“{skipped}”).",) if title else ()
    return Table([column for _, column in kept], rows, notes)


def _column_names(header: Sequence[str]) -> list[str]:
    columns: dict[str, None] = {}
    for place, cell in enumerate(header, 1):
        column = " ".join(cell.split()) or f"column {place}"
        while column in columns:
            column += f" ({place})"
        columns[column] = None
    return list(columns)
