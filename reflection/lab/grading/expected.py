"""What a row's cells expect: an answer, any of a list, or assertions."""

from typing import NamedTuple

from reflection.lab.grading import assertions
from reflection.lab.grading.assertions import Assertion
from reflection.tables import Table, column_names
from reflection.tables.records import as_cell, structure
from reflection.tables.table import Number
from reflection.tables.usage import which_rows
from reflection.text.phrases import quoted

_ERRORS = ("#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!")


class Expected(NamedTuple):
    answers: tuple[str, ...] = ()
    assertions: tuple[Assertion, ...] = ()
    ungradable: tuple[str, ...] = ()


def columns_of(table: Table, column: str | None) -> list[str]:
    """promptfoo spreads a row's assertions over `__expected1`, `__expected2` and so on."""
    if column and column.startswith(column_names.ASSERTIONS):
        return [other for other in table.columns if other.startswith(column_names.ASSERTIONS)]
    return [column] if column else []


def read(row: dict[str, str], columns: list[str]) -> Expected:
    if not (cells := [row[column] for column in columns if row[column]]):
        return Expected()
    cell, listed = cells[0], structure(cells[0])
    if columns[0].startswith(column_names.ASSERTIONS):
        return _of_assertions([assertions.read(text) for text in cells])
    if cell in _ERRORS:
        return Expected(ungradable=(cell,))
    if isinstance(cell, Number) and cell.shown:
        return Expected((cell.shown, cell))
    if not isinstance(listed, list):
        return Expected((cell,))
    if columns == ["assert"] and all(isinstance(item, dict) for item in listed):
        return _of_assertions([assertions.of_object(item) for item in listed])
    is_one = any(isinstance(item, list | dict) for item in listed) or _are_numbers(listed)
    return Expected((cell,) if is_one else tuple(dict.fromkeys(filter(None, map(as_cell, listed)))))


def remarks(table: Table, column: str | None) -> list[str]:
    columns = columns_of(table, column)
    found = dict(enumerate((read(row, columns) for row in table.rows), 1))
    kinds = dict.fromkeys(kind for one in found.values() for kind in one.ungradable)
    rows = {
        f"Rows whose {quoted(kinds)} can't be graded here, and is left out": [
            n for n in found if found[n].ungradable
        ],
        "Rows with several expected answers, of which any is right": [
            n for n in found if found[n].answers[1:]
        ],
        "Rows whose list of numbers is taken as one answer": [
            n for n, one in found.items() if one.answers and _are_numbers(structure(one.answers[0]))
        ],
    }
    return [f"{what}: {which_rows(numbers)}." for what, numbers in rows.items() if numbers]


def _are_numbers(listed: object) -> bool:
    """[1, 2, 3] is more likely a sorted list than three answers."""
    return isinstance(listed, list) and len(listed) > 1 and all(isinstance(item, Number) for item in listed)


def _of_assertions(given: list[Assertion]) -> Expected:
    usable = [one for one in given if one.gradable]
    equal = [one for one in usable if one.kind == "equals" and not one.negated][:1]
    return Expected(
        tuple(one.value for one in equal),
        tuple(one for one in usable if one not in equal),
        tuple(one.kind for one in given if not one.gradable),
    )
