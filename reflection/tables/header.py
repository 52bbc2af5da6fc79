"""Where a table starts. Only what looks like a title may stand above its header."""

import re
from collections import Counter
from collections.abc import Sequence

from reflection.tables import column_names

TOP_ROWS = 20  # how far down a header is looked for
_TITLE_ROWS = 6
Line = tuple[int, list[str]]  # its number in the file, and its cells


def find(top: Sequence[Line], *, of_questions: bool) -> tuple[int, bool]:
    """The place of the table's first row, and whether that row is a header."""
    if not top:
        return 0, False
    if of_questions and (place := named(top)) is not None:
        return place, True
    usual = max(Counter(len(cells) for _, cells in top).most_common(), key=lambda pair: pair[::-1])[0]
    # A data frame leaves the name of its first column empty.
    wide = (n for n, (_, cells) in enumerate(top) if _width(cells) > 1 or len(cells) == usual == 2)
    first = next(wide, 0) if usual > 1 else 0
    place = next((n for n in range(first + 1, len(top))[:_TITLE_ROWS] if _starts_anew(top, n)), first)
    if of_questions:
        return place, _width(top[place][1]) > 1 and _are_names(top[place][1])
    return place if any(map(_is_name, filter(None, top[place][1]))) else 0, True


def named(top: Sequence[Line]) -> int | None:
    """The place of the row that has column names we know. A cell that says “question” is not enough."""
    found = []
    for place, (_, cells) in enumerate(top):
        known = sum(len(cell) > 1 and column_names.is_known(cell) for cell in cells)
        asks, width = any(map(column_names.is_question, cells)), _width(cells)
        widest = all(_width(above) < width for _, above in top[:place])
        if known and (widest or ((known > 1 or asks) and _could_follow_a_title(top, place, known))):
            found.append((asks and width > 1, known, width, -place))
    return -max(found)[-1] if found else None


def of_one_column(top: Sequence[Line], *, plain: bool) -> int | None:
    """In a list of questions, a line such as “Input” is one of them unless it heads the rest."""
    for place, (_, [cell]) in enumerate(top[:_TITLE_ROWS]):
        if column_names.is_question(cell):
            apart = _follows_a_gap(top, place) and not _follows_a_gap(top, place + 1)
            asked = any(above.endswith(("?", "？")) for _, [above] in top[:place])
            is_clear = place == 1 or column_names.rank(cell, "question") == 0
            titled = apart or (not plain and is_clear and not top[0][1][0].endswith((".", "。")))
            return place if not place or (titled and not asked) else None
    first = top[0][1][0] if top and not plain else ""
    over_objects = first.isidentifier() and any(cell.startswith(("[{", "{")) for _, [cell] in top[1:2])
    return 0 if over_objects or (first and column_names.is_known(first)) else None


def _could_follow_a_title(top: Sequence[Line], place: int, known: int) -> bool:
    cells = top[place][1]
    if _width(cells) == 1:
        is_alone = all(_width(row) == 1 for _, row in top[place:])
        return (
            is_alone and of_one_column([(n, [" ".join(row).strip()]) for n, row in top], plain=False) == place
        )
    is_a_value = any(
        column_names.is_known(cell) and other != cells and other[column : column + 1] == [cell]
        for column, cell in enumerate(cells)
        for _, other in top[place + 1 :]
    )
    headed = any(
        _width(row) >= _width(cells) and _are_names(row) and not re.search(r"\d{4}", " ".join(row))
        for _, row in top[:place]
    )
    starts_anew = not headed or (_follows_a_gap(top, place) and column_names.is_known(cells[0]))
    return not is_a_value and (known > 1 or (starts_anew and _are_names(cells)))


def _starts_anew(top: Sequence[Line], place: int) -> bool:
    """Whether this row is a header, and those above are remarks such as “Exported:, 1 May”."""
    cells, above = top[place][1], [row for _, row in top[:place]]
    if not _are_names(cells):
        return False
    wider = all(len(row) < len(cells) for row in above)
    if not _follows_a_gap(top, place):
        return wider and not any(_width(row) > 1 and _are_names(row) for row in above)
    over_values = any(not _are_names(row) for _, row in top[place + 1 : place + 2])
    return wider or (
        over_values
        and (place == 1 or not _are_names(above[0]))
        and len(cells) <= 2
        and len(above[0]) <= len(cells)
    )


def _follows_a_gap(top: Sequence[Line], place: int) -> bool:
    if not 0 < place < len(top):
        return False
    number, cells = top[place - 1]
    return top[place][0] > number + 1 + sum(cell.count("\n") for cell in cells)


def _width(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _are_names(cells: list[str]) -> bool:
    return all(map(_is_name, filter(None, cells)))


def _is_name(cell: str) -> bool:
    return len(cell) <= 40 and not cell.endswith(("?", "？", ":")) and any(map(str.isalpha, cell))
