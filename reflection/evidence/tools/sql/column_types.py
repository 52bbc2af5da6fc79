"""Which columns hold numbers. What had to be assumed, and what can't be added up, is said."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import regex

from reflection.tables.table import Number
from reflection.text.phrases import quoted

_NO_NUMBER = {"", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "-", "–", "—"}
# No leading zero or plus, and few enough digits to be exact: codes and phone numbers stay text.
_WHOLE = r"(?:0|[1-9][0-9]{0,17})"
_INTEGER = re.compile(rf"-?{_WHOLE}")
_GROUPED = r"[1-9][0-9]{0,2}(?:[%s '’\u00a0\u202f][0-9]{3}){1,4}"
_BY_MARK = {
    ".": re.compile(
        rf"(?:{_WHOLE}|{_GROUPED % ','}|[1-9][0-9]?(?:,[0-9]{{2}}){{1,5}},[0-9]{{3}})(?:\.[0-9]+)?"
        rf"|\.[0-9]+|{_WHOLE}(?:\.[0-9]+)?[eE][-+][0-9]{{1,2}}"
    ),
    ",": re.compile(rf"(?:{_WHOLE}|{_GROUPED % '.'})(?:,[0-9]+)?"),
}
_UNIT = r"[A-Z]{0,2}\p{Sc}|%|USD|EUR|GBP|CHF|JPY|CNY|KRW|INR|CAD|AUD|kr\.?|zł|Kč|원|円|元"
_AMOUNT = regex.compile(
    rf"(?P<sign>[-−–+(])?\s*(?P<unit>{_UNIT})?\s*(?P<sign>[-−–(])?\s*(?P<digits>[.0-9](?:[0-9.,'’\seE+-]*[0-9])?)"
    rf"\s*(?P<end>[-)])?\s*(?P<unit>{_UNIT})?(?P<end>\))?"
)
_STARTS_AS_A_NUMBER = regex.compile(rf"[-−–(]?(?:{_UNIT})? ?-?(?!\d+[-/.]\d\d?[-/.]\d)\d")
_READ_RIGHTLY = re.compile(r"-?[0-9]+(?:\.[0-9]{1,2})? ?([^\W\d]*)")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_GROUPING = {mark: str.maketrans(mark, ".", f"{other} '’\u00a0\u202f") for mark, other in (".,", ",.")}


class ColumnType(NamedTuple):
    sql: str
    convert: Callable[[str], object]
    note: str = ""
    misleads: bool = False  # SQLite would add it up, and wrongly


class _Amount(NamedTuple):
    negative: bool
    digits: str
    unit: str


_TEXT = ColumnType("TEXT", lambda cell: cell or None)


def column_types(columns: Mapping[str, Collection[str]], separator: str | None) -> dict[str, ColumnType]:
    """A column that could have either decimal mark follows the rest of its file."""
    values = {name: [c for c in cells if c.lower() not in _NO_NUMBER] for name, cells in columns.items()}
    whole = {name for name, cells in values.items() if cells and all(map(_INTEGER.fullmatch, cells))}
    amounts = {name: _amounts(cells) for name, cells in values.items() if name not in whole}
    marks = {name: _marks(found) for name, found in amounts.items()}
    certain = {found[0] for found in marks.values() if len(found) == 1}
    usual = certain.pop() if len(certain) == 1 else None
    return {
        name: ColumnType("INTEGER", lambda cell: None if cell.lower() in _NO_NUMBER else int(cell))
        if name in whole
        else _numbers(amounts[name], marks[name], usual, separator)
        if marks[name]
        else _text(values[name])
        for name in columns
    }


def _amounts(cells: Collection[str]) -> dict[str, _Amount]:
    """Empty unless every cell is one."""
    found = {}
    for cell in cells:
        if not (amount := _amount(cell)):
            return {}
        found[cell] = amount
    return found


def _amount(cell: str) -> _Amount | None:
    cell = cell if cell.isascii() else cell.translate(_FULL_WIDTH)
    if cell.replace(".", "").isdigit():
        return _Amount(False, cell, "")
    if not (match := _AMOUNT.fullmatch(cell)):
        return None
    signs = "".join(match.captures("sign") + match.captures("end"))
    if signs not in ("", "-", "−", "–", "()", "+") or (signs == "+" and cell[1:].replace(" ", "").isdigit()):
        return None
    return _Amount(signs not in ("", "+"), match["digits"], "".join(match.captures("unit")))


def _marks(amounts: Mapping[str, _Amount]) -> list[str]:
    """The decimal marks with which every cell can be read."""
    stored = any(isinstance(cell, Number) and "." in cell for cell in amounts)
    return [
        mark
        for mark in ("." if stored else ".,")
        if amounts and all(_BY_MARK[mark].fullmatch(amount.digits) for amount in amounts.values())
    ]


def _numbers(
    amounts: Mapping[str, _Amount], marks: list[str], usual: str | None, separator: str | None
) -> ColumnType:
    units = sorted({amount.unit for amount in amounts.values()} - {""})
    if len(units) > 1 or (units == ["%"] and any(not a.unit and a.digits != "0" for a in amounts.values())):
        return _TEXT._replace(note=f"is text, as its units differ ({quoted(units)})", misleads=True)
    notes = [f"is in {unit}" for unit in units]
    marked = sorted(cell for cell, amount in amounts.items() if "." in amount.digits or "," in amount.digits)
    # Semicolons are used where the comma marks decimals.
    mark = marks[0] if len(marks) == 1 else usual or ("," if separator == ";" else ".")

    def convert(cell: str) -> float | None:
        if (amount := amounts.get(cell)) is None:
            return None
        return float(amount.digits.translate(_GROUPING[mark])) * (-1 if amount.negative else 1)

    if len(marks) > 1 and marked:
        digits = amounts[marked[0]].digits
        # Whoever writes 1.250 for one and a quarter writes 900.000 too.
        is_mixed = len(marked) < len(amounts) and any(cell.endswith("0") for cell in marked)
        if mark == "." and mark in digits and is_mixed:
            either = f"{float(digits):g} or {digits.replace('.', '')}"
            return _TEXT._replace(
                note=f"is text, as it is ambiguous: {digits} may be {either}", misleads=True
            )
        if not usual:
            notes.append(f"is ambiguous: {marked[0]} was read as {convert(marked[0]):g}")
    return ColumnType("REAL", convert, " and ".join(notes))


def _text(cells: Collection[str]) -> ColumnType:
    """SQLite adds up 007 and 5 kg rightly, and nobody adds up words or dates."""
    if not any(map(_STARTS_AS_A_NUMBER.match, cells)):
        return _TEXT
    endings = {read[1] if (read := _READ_RIGHTLY.fullmatch(cell)) else None for cell in cells}
    if len(endings) == 1 and None not in endings:
        return _TEXT
    odd = next((c for c in sorted(cells) if not (found := _amount(c)) or not _marks({c: found})), None)
    reason = f"{quoted([odd])} is no plain number" if odd else "its decimal marks differ"
    return _TEXT._replace(note=f"is text, as {reason}", misleads=True)
