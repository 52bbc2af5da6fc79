"""Rows as files for a spreadsheet. No cell runs as a formula."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence

Rows = Iterable[Mapping[str, object]]
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)*([eE][+-]?\d+)?%?")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_MAX_CELL_CHARS = 32_767  # Excel's limit
_CUT = " [cut: too long for a cell]"


def to_csv(columns: Sequence[str], rows: Rows) -> bytes:
    """With the byte order mark that tells Excel it is UTF-8. Text is quoted, so no separator splits it."""
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_defused, columns))
    writer.writerows([_defused(_value(row.get(column))) for column in columns] for row in rows)
    return out.getvalue().encode("utf-8-sig")


def to_xlsx(columns: Sequence[str], rows: Rows) -> bytes:
    """Text is stored as text, so 007 keeps its zeros."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Rows")
    sheet.freeze_panes = "A2"

    def cell(value: str | float) -> object:
        if not isinstance(value, str):
            return value
        text = _NOT_XML.sub("\ufffd", value)
        if len(text) > _MAX_CELL_CHARS:
            text = text[: _MAX_CELL_CHARS - len(_CUT)] + _CUT
        made = WriteOnlyCell(sheet, text)
        made.data_type, made.number_format = "s", "@"
        return made

    sheet.append([cell(column) for column in columns])
    for row in rows:
        sheet.append([cell(_value(row.get(column))) for column in columns])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def to_jsonl(rows: Rows) -> bytes:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def _value(value: object) -> str | float:
    if isinstance(value, bool | dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    return value if isinstance(value, int | float) else "" if value is None else str(value)


def _defused(value: str | float) -> str | float:
    risky = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if risky else value
