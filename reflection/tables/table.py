"""A table, and how one is found in a grid of cells."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from reflection.errors import BadInput
from reflection.tables import column_names

MAX_ROWS = 100_000
MAX_COLUMNS = 200
TOP_ROWS = 20  # how far down a header is looked for
Line = tuple[int, list[str]]  # its number in the file, and its cells


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[dict[str, str]]


def tidy(cell: str) -> str:
    return cell.replace("\r\n", "\n").replace("\r", "\n").strip().strip("\ufeff\u200b").strip()


def filled(grid: Iterable[Line]) -> Iterable[Line]:
    """Without blank rows, and without empty cells at the end of a row."""
    for number, raw in grid:
        cells = [tidy(cell) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def named_header(top: Sequence[Line]) -> int | None:
    """The place of the row that has column names we know. A title above it has fewer, or is narrower."""
    widths = [sum(map(bool, cells)) for _, cells in top]
    found = [
        (any(map(column_names.is_question, cells)) and widths[place] > 1, known, widths[place], -place)
        for place, (_, cells) in enumerate(top)
        if (known := sum(len(cell) > 1 and column_names.is_known(cell) for cell in cells))
        and (
            known > 1
            or any(map(column_names.is_question, cells))
            or max(widths[:place], default=0) < widths[place]
        )
    ]
    return -max(found)[-1] if found else None


def from_grid(grid: Iterable[Line], name: str, *, ragged: bool = False) -> Table:
    """`ragged` allows cells to the right of the header. In a text file they mean a stray separator."""
    lines = iter(filled(grid))
    top = list(islice(lines, TOP_ROWS))
    header, body = _split(top)
    columns = _column_names(header)
    records = []
    for number, cells in chain(body, lines):
        if len(cells) > len(columns):
            if header and not ragged:
                raise BadInput(
                    f"Line {number} of {name} has {len(cells)} cells, but the header has {len(columns)}; "
                    "put quotes around a cell that holds the separator, or name the extra column."
                )
            columns = _column_names([*columns, *[""] * (len(cells) - len(columns))])
        if cells != header:
            records.append(cells)
        check_size(len(records), len(columns), name)
    kept = [
        (place, column)
        for place, column in enumerate(columns)
        if any(header[place : place + 1]) or any(any(cells[place : place + 1]) for cells in records)
    ]
    rows = [
        {column: cells[place] if place < len(cells) else "" for place, column in kept} for cells in records
    ]
    return Table([column for _, column in kept], rows)


def check_size(rows: int, columns: int, name: str) -> None:
    if rows > MAX_ROWS:
        raise BadInput(f"{name} has more than {MAX_ROWS:,} rows, which is the limit; split it.")
    if columns > MAX_COLUMNS:
        raise BadInput(f"{name} has more than {MAX_COLUMNS} columns, which is the limit; remove some.")


def _split(top: list[Line]) -> tuple[list[str], list[Line]]:
    """The header, which is empty if there is none, and the rows below it."""
    place = named_header(top)
    if place is None:
        widths = [sum(map(bool, cells)) for _, cells in top]
        usual = max(Counter(widths).most_common(), key=lambda pair: pair[::-1], default=(1, 0))[0]
        place = next((n for n, width in enumerate(widths) if width >= min(usual, 2)), 0)
        if usual == 1 or not all(map(_could_be_a_name, top[place][1])):
            return [], top[place:]
    return top[place][1], top[place + 1 :]


def _could_be_a_name(cell: str) -> bool:
    return len(cell) <= 40 and not cell.endswith(("?", "？")) and (not cell or any(map(str.isalpha, cell)))


def _column_names(header: Sequence[str]) -> list[str]:
    columns: dict[str, None] = {}
    for place, cell in enumerate(header[: MAX_COLUMNS + 1], 1):
        column = " ".join(cell.split()) or f"column {place}"
        while column in columns:
            column += f" ({place})"
        columns[column] = None
    return list(columns)
