"""Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice
from typing import Any

from reflection.errors import BadInput
from reflection.tables import column_names
from reflection.tables.table import MAX_COLUMNS, TOP_ROWS, Line, Table, filled, from_grid

_MAX_UNPACKED_BYTES = 400_000_000
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff])_")


def read_workbook(data: bytes, name: str) -> Table:
    """The first visible sheet with a question column, or else the first with anything on it."""
    from openpyxl import load_workbook

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > _MAX_UNPACKED_BYTES:
            raise BadInput(f"{name} unpacks to over {_MAX_UNPACKED_BYTES // 10**6} MB; split it.")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            tops = {
                sheet: [cell for _, cells in islice(filled(_grid(sheet)), TOP_ROWS) for cell in cells]
                for sheet in book.worksheets
                if sheet.sheet_state == "visible"
            }
            best = max(
                tops, key=lambda sheet: (any(map(column_names.is_question, tops[sheet])), bool(tops[sheet]))
            )
            return from_grid(_grid(best), name, ragged=True)
    except BadInput:
        raise
    except Exception:  # a damaged workbook fails in the zip, XML or cell reader, each in its own way
        raise BadInput(f"{name} is not a workbook that can be read; save it again as .xlsx or CSV.") from None


def _grid(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # some programs record a wrong size
    for number, cells in enumerate(sheet.iter_rows(), 1):
        yield number, [_shown(cell) for cell in cells[: MAX_COLUMNS + 1]]


def _shown(cell: Any) -> str:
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


def _number(value: float, form: str) -> str:
    if form.endswith("%"):
        return f"{value * 100:.13g}%"
    if digits := re.fullmatch(r"(0+)(?:\.(0+))?", form):
        places = len(digits[2] or "")
        if round(value, places) == value:
            return f"{value:0{len(form)}.{places}f}"
    return str(value) if isinstance(value, int) else f"{value:.15g}"
