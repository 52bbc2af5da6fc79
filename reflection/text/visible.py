"""A text as its reader sees it: without Markdown, and with the way back to what was written."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import regex

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

UNSEEN = "\x01"  # pads a replacement to the length of what it replaces, and is left out
_STAR = "\x02"
_MARKUP = regex.compile(r"[*_`~#>|\[\\&\x01]|^[ \t]*[-+=]", regex.MULTILINE)
_SIGNS = frozenset("*_`~#>|[]<\\!+-:=")
_TIMES = regex.compile(r"(?<=[A-Za-z\d)%])\*(?=[A-Za-z\d(\p{Sc}]|[.-]\d)|(?<=[\d)])\*\*(?=[\d(])")
_ADDRESS = regex.compile(r"\]\((?:[^()\n]|\([^()\n]*+\))*+\)")


class Visible(NamedTuple):
    text: str
    origins: Sequence[int]  # where each character stands in what was written

    def written(self, start: int, end: int) -> slice:
        return slice(self.origins[start], self.origins[end - 1] + 1)


@lru_cache(maxsize=8)
def visible(source: str) -> Visible:
    """Plain text comes back unchanged. A list keeps its numbers, and 2*3*4 its stars."""
    if not _MARKUP.search(source):
        return Visible(source, range(len(source)))
    characters, origins = [], array("i")
    for origin, character in _seen(source):
        if character != UNSEEN:
            characters.append(character)
            origins.append(origin)
    return Visible("".join(characters), origins)


def _seen(source: str) -> Iterator[tuple[int, str]]:
    """The parser gives no offsets, so each of its pieces is looked up in turn."""
    parsed = _TIMES.sub(lambda stars: _STAR * len(stars[0]), source).replace("\0", "\ufffd")
    at = 0
    for written, seen in _pieces(parser().parse(parsed)):
        address = _ADDRESS.search(parsed, at, at + 2_000) if written is None else None
        start = address.start() if address else parsed.find(written, at) if written else -1
        if start < 0:
            continue
        yield from _between(source, at, start)
        at = address.end() if address else start + len(written or "")
        shown = source[start:at] if seen == written else seen
        yield from ((min(start + n, at - 1), character) for n, character in enumerate(shown))
    yield from _between(source, at, len(source))


@cache
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    return markdown.disable(["code", "reference", "text_join", "autolink"])


def _pieces(tokens: Iterable["Token"]) -> Iterator[tuple[str | None, str]]:
    """Each stretch as written and as seen. None stands for a link's address."""
    for token in tokens:
        yield from _pieces(token.children or ())
        if token.type in ("link_close", "image"):
            yield None, ""
        elif token.type == "text_special":
            yield token.markup, token.content
        elif token.type == "list_item_open" and token.info:
            yield token.info + token.markup, token.info + token.markup
        elif token.type == "fence":
            yield token.markup + token.info, ""
            yield from ((line.strip(), line.strip()) for line in token.content.split("\n"))
        elif token.type in ("text", "code_inline"):
            yield token.content, token.content


def _between(source: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    """What the parser passed over, but for signs and the space after a sign that opens a line."""
    opening = False
    for at in range(start, end):
        character = source[at]
        if character in _SIGNS:
            opening = opening or at == 0 or source[at - 1] in "\n\t "
            if character == "|" and at and source[at - 1] != "\n":
                yield at, "\t"
        elif not (opening and character == " "):
            opening = False
            yield at, character
