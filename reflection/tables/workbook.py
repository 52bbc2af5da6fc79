"""Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Decimal
from itertools import islice, repeat
from typing import Any

from reflection.errors import BadInput
from reflection.tables import column_names, header
from reflection.tables.header import TOP_ROWS, Line
from reflection.tables.table import Number, Source, Table, filled, from_grid
from reflection.text.phrases import counted, quoted, shorten

_MAX_UNPACKED_BYTES = 400_000_000
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff])_")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_DECORATION = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
Sheet = tuple[Any, Any]  # with its saved values; and with its formulas, if the workbook has any


def read_sheet(data: bytes, source: Source, wanted: str | None) -> Table:
    """The sheet of that name, or else the first that has questions."""
    with _opened(data, source.name) as sheets:
        tops = {title: top for title, (values, _) in sheets.items() if (top := _top(values))}
        if not tops:
            return Table([], [])
        if wanted is None:
            chosen = max(tops, key=lambda title: _claim(sheets[title][0], tops[title]))
        elif not (chosen := next((title for title in tops if title.casefold() == wanted.casefold()), "")):
            raise BadInput(f"{source.name} has no sheet “{shorten(wanted, 40)}”; choose from {quoted(tops)}.")
        return replace(_table(sheets[chosen], source), sheets=tuple(tops))


def read_sheets(data: bytes, source: Source) -> list[Table]:
    with _opened(data, source.name) as sheets:
        return [table for sheet in sheets.values() if (table := _table(sheet, source)).columns]


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[dict[str, Sheet]]:
    from openpyxl import load_workbook

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise BadInput(f"{name} unpacks to over {_MAX_UNPACKED_BYTES // 10**6} MB; split it.")
        computes = any(
            _FORMULA.search(archive.read(part)) for part in archive.namelist() if "sheets/" in part
        )
        with warnings.catch_warnings(action="ignore"):
            values = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            formulas = load_workbook(io.BytesIO(data), read_only=True) if computes else None
            yield {sheet.title: (sheet, formulas and formulas[sheet.title]) for sheet in values.worksheets}
    except BadInput:
        raise
    except Exception:  # a damaged workbook fails in the zip, XML or cell reader, each in its own way
        raise BadInput(f"{name} is not a workbook that can be read; save it again as .xlsx or CSV.") from None


def _top(sheet: Any) -> list[Line]:
    return list(islice(filled(enumerate(([*map(_text, row)] for row in _rows(sheet)), 1)), TOP_ROWS))


def _claim(sheet: Any, top: list[Line]) -> tuple[bool, bool, bool, int]:
    """A legend lists the names downwards, or has one row that explains them."""
    place = header.named(top)
    asks = place is not None and any(map(column_names.is_question, top[place][1]))
    if asks and sum(column_names.is_known(cells[0]) for _, cells in top[place:]) > max(1, len(top) / 2):
        asks = False
    return sheet.sheet_state == "visible", asks, len(top) - (place or 0) > 2, 0 if asks else len(top)


def _table(sheet: Sheet, source: Source) -> Table:
    values, formulas = sheet
    unsaved: list[str] = []

    def grid() -> Iterator[Line]:
        twins = _rows(formulas) if formulas else repeat(())
        for number, (cells, written) in enumerate(zip(_rows(values), twins, strict=False), 1):
            unsaved.extend(
                twin.coordinate
                for cell, twin in zip(cells, written, strict=False)
                if twin.data_type == "f" and cell.value is None and cell.data_type == "n"
            )
            yield number, [_text(cell) for cell in cells[: source.max_columns + 1]]

    table = replace(from_grid(grid(), source, ragged=True), sheet=values.title)
    if not unsaved:
        return table
    note = (
        f"Read as empty: {counted(len(unsaved), 'formula')} with no saved value ({quoted(unsaved)}); "
        "open the file in a spreadsheet program and save it again."
    )
    if not table.rows:
        raise BadInput(f"{source.name} has no rows. {note}")
    return replace(table, notes=(*table.notes, note))


def _rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # some programs record a wrong size
    return sheet.iter_rows()


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    if isinstance(value, int | float):
        return _number(value, cell.number_format or "")
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), str(value))


def _number(value: float, form: str) -> Number:
    form = _DECORATION.sub("", form).partition(";")[0]
    unit = "%" * ("%" in form)
    text = f"{value * 100:.13g}" if unit else str(value) if isinstance(value, int) else f"{value:.15g}"
    number = Number(text + unit)
    if abs(value) < 1e12 and (digits := re.fullmatch(r"[^0#E]*[#,]*0+(?:\.([0#]{1,9}))?[^0#E,]*", form)):
        places = len(digits[1] or "")
        rounded = Decimal(text).quantize(Decimal(10) ** -places, ROUND_HALF_UP)
        if rounded != Decimal(text):
            number.shown = f"{rounded:f}{unit}"
        elif not form.strip("0."):
            return Number(f"{value:0{len(form)}.{places}f}")
    return number
