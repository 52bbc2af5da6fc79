"""The numbers that only count an answer's own items, rows and sections, and so are no figures."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise

import regex

from reflection.checks.quantities.units import unit_names
from reflection.text.visible import parser

_NUMBER = regex.compile(r"\d{1,9}(?:\.\d{1,9})*")


def numbering(markdown: str) -> set[int]:
    """Where each starts: a list's, and those that count 1, 2, 3 down a first column, headings or bold lead-ins."""
    starts = [0, *(found.end() for found in regex.finditer(r"\r\n?|\n", markdown))]
    series = defaultdict(list)
    for name, line, text in _labels(markdown):
        if _NUMBER.search(text) and (number := _NUMBER.search(markdown, starts[line])):
            series[name].append(number)
    found = {number.start() for number in series.pop("list", [])}
    for numbers in series.values():
        counts = [int(number[0].rpartition(".")[2]) for number in numbers]
        if 2 in counts and all(count in (1, last + 1) for last, count in pairwise([0, *counts])):
            found.update(number.start() for number in numbers)
    return found


def _labels(markdown: str) -> Iterator[tuple[Hashable, int, str]]:
    """The series, the line and the text of each place where a number may count."""
    tokens, table = parser().parse(markdown), None
    for at, token in enumerate(tokens):
        line = token.map[0] if token.map else 0
        if token.type == "list_item_open":
            yield "list", line, token.info
        elif token.type == "heading_open":
            yield token.tag, line, tokens[at + 1].content
        elif token.type == "paragraph_open":
            for offset, text in enumerate(tokens[at + 1].content.split("\n")):
                yield "bold", line + offset, text.split("**")[1] if text.startswith("**") else ""
        elif token.type == "thead_open":  # under "Days", 1 and 2 are amounts
            head = regex.findall(r"\p{L}{2,}|[\p{Sc}%]", tokens[at + 3].content)
            table = None if any(map(unit_names("").get, head)) else line
        elif token.type == "tr_open" and table is not None and line > table:
            yield table, line, tokens[at + 2].content
