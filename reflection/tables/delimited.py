"""CSV, TSV and text with one question a line."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Literal

from reflection.errors import BadInput
from reflection.tables import column_names
from reflection.tables.table import MAX_ROWS, TOP_ROWS, Line, Table, filled, from_grid, named_header

_SEPARATORS = ",;\t|"
_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)  # Excel's own way to say it
csv.field_size_limit(2**31 - 1)


def read_delimited(text: str, name: str, *, plain: bool) -> Table:
    """A `plain` file is a table only if its header says so."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if hint := _HINT.match(text):
        return from_grid(_grid("\n" + text[hint.end() :], hint[1], name), name)
    if separator := _separator(text, plain):
        return from_grid(_grid(text, separator, name), name)
    return _one_column(text, name, plain)


def _separator(text: str, plain: bool) -> str | None:
    """The one that gives a header, or else rows of one width. None for a single column."""
    tops = {separator: _top(text, separator) for separator in _SEPARATORS}
    headers = {s: top[place][1] for s, top in tops.items() if (place := named_header(top)) is not None}
    if plain:
        headers = {
            s: cells
            for s, cells in headers.items()
            if s == "\t" or sum(map(column_names.is_known, cells)) > 1
        }
    if wide := [separator for separator, cells in headers.items() if len(cells) > 1]:
        return max(wide, key=lambda s: (sum(map(column_names.is_known, headers[s])), len(headers[s])))
    if headers or plain:
        return None
    even = {}
    for separator, top in tops.items():
        widths = Counter(len(cells) for _, cells in top if len(cells) > 1)
        if widths and (count := max(widths.values())) > len(top) / 2:
            even[separator] = (count, separator != ",")
    return max(even, key=even.__getitem__, default=None)


def _top(text: str, separator: str) -> list[Line]:
    reader = csv.reader(io.StringIO(text[:1_000_000]), delimiter=separator, skipinitialspace=True)
    return list(islice(filled(enumerate(reader)), TOP_ROWS))


def _grid(text: str, separator: str, name: str) -> Iterator[Line]:
    fault = _broken_quote(text, separator)
    if fault and separator != "\t":
        raise BadInput(
            f"A quotation mark on line {fault} of {name} is not closed where its cell ends; "
            'close it, and write a mark inside a cell twice ("").'
        )
    # Many programs write tab-separated text with no quoting at all.
    return _cells(text, separator, quoted=not fault)


def _cells(text: str, separator: str, *, quoted: bool) -> Iterator[Line]:
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, quoting=quoting)
    start = 1
    for cells in reader:
        yield start, cells
        start = reader.line_num + 1


def _broken_quote(text: str, separator: str) -> int | None:
    """The line of the first row whose quotes don't pair up. Spaces after a closing one are harmless."""
    unpadded = re.sub(rf'" +(?=[{re.escape(separator)}\n]|\Z)', '"', text)
    reader = csv.reader(io.StringIO(unpadded), delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    with suppress(csv.Error):
        for _ in reader:
            start = reader.line_num + 1
        return None
    return start


def _one_column(text: str, name: str, plain: bool) -> Table:
    """Commas are part of the question here, unless they only pad the rows, the header too."""
    padding = re.search(r"^[^\n,;\t]{1,60}?([,;\t])\1*$", text[:2000], re.MULTILINE)
    if padding and column_names.is_known(padding[0]):
        return from_grid(_grid(text, padding[1], name), name)
    lines = list(
        islice(
            filled(_cells(text, "\0", quoted=not plain and not _broken_quote(text, "\0"))),
            MAX_ROWS + 2 * TOP_ROWS,
        )
    )
    place = next(
        (n for n, (_, [cell]) in enumerate(lines[:TOP_ROWS]) if column_names.is_question(cell)), None
    )
    if place is None and not (lines and not plain and column_names.is_known(lines[0][1][0])):
        lines.insert(0, (0, ["question"]))
    return from_grid(lines[place or 0 :], name)
