"""CSV, TSV and text with one question a line."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Literal

from reflection.errors import BadInput
from reflection.tables import column_names, header
from reflection.tables.header import TOP_ROWS, Line
from reflection.tables.table import Source, Table, build, filled, from_grid

_SEPARATORS = ",;\t|"
_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)  # Excel's own way to say it
csv.field_size_limit(2**31 - 1)


def read_delimited(text: str, source: Source, *, plain: bool) -> Table:
    """A `plain` file is a table only if its header says so."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if hint := _HINT.match(text):
        text = "\n" + text[hint.end() :]
    separator = hint[1] if hint else _by_names(text, plain) if source.of_questions else _by_widths(text)
    if separator is None and source.of_questions:
        return _one_column(text, source, plain)
    table = from_grid(_grid(text, separator or ",", source.name), source)
    return replace(table, separator=separator)


def _by_names(text: str, plain: bool) -> str | None:
    """The separator that gives a header, or else rows of one width. None for a single column."""
    tops = {separator: list(filled(_top(text, separator))) for separator in _SEPARATORS}
    headers = {s: top[place][1] for s, top in tops.items() if (place := header.named(top)) is not None}
    headers = {s: cells for s, cells in headers.items() if cells[1:] or cells[0][0] not in _SEPARATORS}
    if plain:
        headers = {
            s: cells
            for s, cells in headers.items()
            if (s == "\t" or sum(map(column_names.is_known, cells)) > 1)
            and (cells == tops[s][0][1] or len(tops[s][-1][1]) > 1)
        }
    if wide := [separator for separator, cells in headers.items() if len(cells) > 1]:
        return max(wide, key=lambda s: _claim(headers[s]))
    return None if headers or plain else _by_widths(text, evenly=True)


def _claim(names: list[str]) -> tuple[bool, int, int]:
    return any(map(column_names.is_question, names)), sum(map(column_names.is_known, names)), len(names)


def _by_widths(text: str, *, evenly: bool = False) -> str | None:
    """The separator that gives most rows one width, or at least splits the first."""
    fits = {}
    for separator in _SEPARATORS:
        widths = [len(cells) for _, cells in _top(text, separator)]
        for width, count in Counter(width for width in widths if width > 1).most_common(1):
            if count > len(widths) / 2 or (widths[0] > 1 and not evenly):
                fits[separator] = (count / len(widths), separator == "\t", separator != ",", width)
    return max(fits, key=fits.__getitem__, default=None)


def _top(text: str, separator: str) -> list[Line]:
    lines = _cells(text[:1_000_000], separator, quoted=True)
    return list(islice((line for line in lines if any(map(str.strip, line[1]))), TOP_ROWS))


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


def _one_column(text: str, source: Source, plain: bool) -> Table:
    """Commas are part of the question here, unless they only pad the rows, the header too."""
    padding = re.search(r"^[^\n,;\t]{1,60}?([,;\t])\1*$", text[:2000], re.MULTILINE)
    if padding and column_names.is_known(padding[0]) and not plain:
        return from_grid(_grid(text, padding[1], source.name), source)
    lines = iter(filled(_cells(text, "\0", quoted=not plain and not _broken_quote(text, "\0"))))
    top = list(islice(lines, TOP_ROWS))
    if (place := header.of_one_column(top, plain=plain)) is None:
        return build([], ["question"], chain(top, lines), source)
    names = top[place][1]
    return build(top[:place], names, (line for line in chain(top[place:], lines) if line[1] != names), source)
