"""Rendered text that can be searched, and marked without breaking its tags."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from html import unescape
from itertools import pairwise
from typing import NamedTuple

from reflection.render.document import markdown
from reflection.render.html import escape
from reflection.text.words import find_quote

_PART = re.compile(r'(<math alttext="([^"]*)".*?</math>)|<[^>]*>|([^<]+)', re.DOTALL)


class Wrap(NamedTuple):
    """A tag around a stretch of a line's text."""

    start: int
    end: int
    tag: str
    note: str = ""

    def around(self, inner: str) -> str:
        note = f' data-note="{self.note}"' if self.note else ""
        return f"<{self.tag}{note}>{inner}</{self.tag}>"


@lru_cache(maxsize=2048)
def _parts_of(markup: str) -> list[tuple[re.Match[str], str]]:
    """Each tag, formula and stretch of text in a line, with its text. Most lines recur from draft to draft."""
    return [(part, unescape(part[2] or part[3] or "")) for part in _PART.finditer(markup)]


class Line:
    def __init__(self, markup: str, start: int) -> None:
        self.markup, self.start = markup, start
        self._parts = _parts_of(markup)
        self.text = "".join(text for _, text in self._parts)

    def marked(self, wraps: Iterable[Wrap], inserts: Mapping[int, str] | None = None) -> str:
        """`inserts` are HTML, by the offset at which each goes."""
        waiting, due = sorted(wraps, reverse=True), sorted((inserts or {}).items(), reverse=True)
        if not (waiting or due):
            return self.markup
        cuts = sorted({*(edge for wrap in waiting for edge in wrap[:2]), *(inserts or ())})
        active: list[Wrap] = []
        parts, last = [], 0
        for markup, start, end in self._segments(cuts):
            if start < end:
                while waiting and waiting[-1].start < end:
                    active.append(waiting.pop())
                active = [wrap for wrap in active if wrap.end > start]
                for wrap in active:
                    markup = wrap.around(markup)
                while due and due[-1][0] < end:
                    parts.append(due.pop()[1])
                while due and due[-1][0] == end:
                    markup += due.pop()[1]
                last = len(parts) + 1
            parts.append(markup)
        parts[last:last] = [markup for _, markup in reversed(due)]
        return "".join(parts)

    def _segments(self, cuts: list[int]) -> Iterator[tuple[str, int, int]]:
        """Tags, and the line breaks between them, take no mark. A formula is marked whole."""
        at = 0
        for part, text in self._parts:
            end = at + len(text)
            if not text or (text.isspace() and "\n" in text):
                yield part[0], at, at
            elif part[1]:
                yield part[0], at, end
            else:
                for start, stop in pairwise(
                    [at, *cuts[bisect_right(cuts, at) : bisect_left(cuts, end)], end]
                ):
                    yield escape(text[start - at : stop - at]), start, stop
            at = end


class LineBlock(NamedTuple):
    kind: str
    lines: list[Line]
    text: str


class Document:
    def __init__(self, source: str, verbatim: bool = False) -> None:
        self.blocks: list[LineBlock] = []
        at = 0
        for kind, markups in markdown.verbatim(source) if verbatim else markdown.blocks(source):
            lines = []
            for markup in markups:
                lines.append(Line(markup, at))
                at += len(lines[-1].text) + 1
            self.blocks.append(LineBlock(kind, lines, "\n".join(line.text for line in lines)))
        self.text = "\n".join(block.text for block in self.blocks)

    def marks(self, quotes: Mapping[str, str]) -> list[Wrap]:
        """Of the quotes, by their notes' ids, that really are in the text."""
        spans = {
            note: find_quote(self.text, quote) or find_quote(self.text, _as_read(quote))
            for note, quote in quotes.items()
        }
        return [Wrap(*span, "mark", note) for note, span in spans.items() if span]


def _as_read(quote: str) -> str:
    """A quote may hold Markdown, and begin or end within a table's row or a bold phrase."""
    return Document(quote).text.replace("|", " ").replace("**", "").strip()


def within(line: Line, wraps: Iterable[Wrap]) -> list[Wrap]:
    """Those of a document's wraps that touch this line, by its own offsets."""
    moved = (wrap._replace(start=wrap.start - line.start, end=wrap.end - line.start) for wrap in wraps)
    return [wrap for wrap in moved if wrap.end > 0 and wrap.start < len(line.text)]


document = lru_cache(maxsize=128)(Document)
