"""A table as rows that each stand alone: a row names its columns, and repeats the cells merged into it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from reflection.evidence.documents.formats import Block
from reflection.evidence.documents.passages import could_be_label

MAX_COLUMNS = 100  # how far a merged cell can reach
_FIGURE = re.compile(r"(?<![\w.,])(?!(?:19|20)\d\d\b)\d|[$€£¥]\d")  # not a year, and not the 1 of Q1
_IN_PLACE_OF_FIGURE = re.compile(r"(?i)\W*|free|none|no|yes|n/?a|closed|included|unlimited")


@dataclass(eq=False, slots=True)
class TableCell:
    text: str
    across: int = 1
    down: int = 1
    header: bool = False  # the file says so
    stressed: bool = False  # it is bold, as a header would be


Row = list[TableCell]


def rows(table: Sequence[Row], *, styled: bool = False) -> Iterator[Block]:
    """`styled` says that the table's style sets its first row apart, whatever is in it."""
    grid = [row for row in _spread(table) if any(cell.text for cell in row)]
    width = max(map(len, grid), default=0)
    titles = list(takewhile(lambda row: _is_banner(row, width), grid))
    yield from (Block(row[0].text) for row in titles)
    grid = grid[len(titles) :]
    depth = _header_depth(grid, width, styled)
    names = [
        " ".join(dict.fromkeys(row[at].text for row in grid[:depth] if at < len(row))).strip()
        for at in range(width)
    ]
    group = titles[-1][0].text if titles and any(_is_banner(row, width) for row in grid) else ""
    for row in grid[depth:]:
        if _is_banner(row, width):
            group = row[0].text
            yield Block(group)
        else:
            line = _labelled(row, names) if depth else _bare(row)
            yield Block(f"{group} › {line}" if group and len(group) < 50 and group[-1] != "." else line)


def _spread(table: Sequence[Row]) -> Iterator[Row]:
    """A merged cell is put in each place that it covers."""
    above: dict[int, tuple[TableCell, int]] = {}
    for number, cells in enumerate(table):
        above = {at: (cell, end) for at, (cell, end) in above.items() if end > number}
        places = {at: cell for at, (cell, _) in above.items()}
        at = 0
        for cell in cells:
            while at in places:
                at += 1
            for place in range(at, at + max(1, min(cell.across, MAX_COLUMNS - at))):
                places[place] = cell
                if cell.down > 1 and place < MAX_COLUMNS:
                    above[place] = (cell, number + cell.down)
        yield [places.get(at) or TableCell("") for at in range(max(places, default=-1) + 1)]


def _is_banner(row: Row, width: int) -> bool:
    return len(row) == width > 1 and row[0] is row[-1]


def _header_depth(grid: list[Row], width: int, styled: bool) -> int:
    if len(grid) < 2 or not all(could_be_label(cell.text) for cell in grid[0]):
        return 0

    def count(attribute: str) -> int:
        def is_header(row: Row) -> bool:
            filled = [cell for cell in row[1:] or row if cell.text]
            return bool(filled) and not _is_banner(row, width) and all(getattr(c, attribute) for c in filled)

        return len(list(takewhile(is_header, grid[:-1] if attribute == "header" else grid))) % len(grid)

    return count("header") or count("stressed") or _unmarked_depth(grid, styled)


def _unmarked_depth(grid: list[Row], styled: bool) -> int:
    """Words above a column of figures are its name. Two columns are as often names and values."""
    has_subheadings = len(grid) > 2 and any(cell.across > 1 for cell in grid[0])
    depth = 2 if has_subheadings and not any(_FIGURE.search(cell.text) for cell in grid[1]) else 1
    if any(_FIGURE.search(cell.text) for cell in grid[0]):
        return 0
    if styled:
        return depth
    names = grid[depth - 1]
    if len(names) < 3 or any(_IN_PLACE_OF_FIGURE.fullmatch(cell.text) for cell in names[1:]):
        return 0
    full_rows = [row for row in grid[depth:] if len(row) == len(names) and row[0] is not row[-1]]
    columns = zip(*full_rows, strict=True)
    return depth if any(all(_FIGURE.search(cell.text) for cell in column) for column in columns) else 0


def _labelled(row: Row, names: list[str]) -> str:
    parts = []
    for cell, places in groupby(zip(row, names, strict=False), lambda place: place[0]):
        if cell.text:
            name = " / ".join(dict.fromkeys(name for _, name in places if name))
            parts.append(f"{name}: {cell.text}" if name else cell.text)
    return "; ".join(parts)


def _bare(row: Row) -> str:
    """An empty cell keeps its place, as nothing else says which column a value is in."""
    return " | ".join(cell.text for cell, _ in groupby(row)).strip(" |")
