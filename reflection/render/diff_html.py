"""Diffs as HTML in which every draft stays text. The page's CSS must set `white-space: pre-wrap`."""

import html
import re
from collections.abc import Callable, Iterator, Sequence

from reflection.render.diff import Piece, is_rewrite
from reflection.text.words import words

_CONTEXT = 80  # characters
_TAGS = {"removed": "del", "added": "ins"}
_UNSENDABLE = re.compile("[\0\ud800-\udfff]")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def escape(text: str) -> str:
    """Text as HTML on one line, because `st.html` dedents and strips what it is given."""
    return html.escape(_UNSENDABLE.sub("\ufffd", text)).replace("\n", "&#10;").replace("\r", "&#13;")


def inline(pieces: Sequence[Piece], show: Callable[[int, int], str] | None = None) -> str:
    """Long unchanged stretches are folded. `show` gives the HTML of a range of the new text."""
    new = "".join(piece.text for piece in pieces if piece.kind != "removed")
    shown = show or (lambda start, end: escape(new[start:end]))
    parts, start = [], 0
    for piece in pieces:
        if piece.kind == "removed":
            parts.append(_marked(piece))
            continue
        end = start + len(piece.text)
        whole = piece.kind == "added" or len(pieces) == 1 or end - start < 4 * _CONTEXT
        inner = shown(start, end) if whole else _folded(new, start, end, shown)
        parts.append(f"<ins>{inner}</ins>" if piece.kind == "added" else inner)
        start = end
    classes = "rs-text rs-rewrite" if is_rewrite(pieces) else "rs-text"
    return f'<div class="{classes}" dir="auto">{"".join(parts)}</div>'


def _folded(new: str, start: int, end: int, shown: Callable[[int, int], str]) -> str:
    """Some words stay in view on the side of each change."""
    low = start and (new.rfind(" ", start, start + _CONTEXT) + 1 or start + _CONTEXT)
    high = end if end == len(new) else new.find(" ", end - _CONTEXT, end) + 1 or end - _CONTEXT
    middle = shown(low, high)
    if "<mark>" in middle:
        return shown(start, end)
    summary = f'<summary data-words="{len(words(new[low:high])):,}"></summary>'
    return f'{shown(start, low)}<details class="rs-fold">{summary}{middle}</details>{shown(high, end)}'


def side_by_side(pieces: Sequence[Piece]) -> str:
    """Old beside new, in rows that end at unchanged line breaks. Each column holds its draft exactly."""
    rows = "".join(
        f'<div class="rs-row">{_side(row, "removed")}{_side(row, "added")}</div>' for row in _rows(pieces)
    )
    return f'<div class="rs-sides">{rows}</div>'


def _rows(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    row: list[Piece] = []
    for piece in pieces:
        if piece.kind != "same":
            row.append(piece)
            continue
        if row and _holds_whole_lines(row):
            yield row
            row = []
        for line in _LINE.findall(piece.text):
            row.append(Piece("same", line))
            if line.endswith("\n"):
                yield row
                row = []
    if row:
        yield row


def _holds_whole_lines(row: list[Piece]) -> bool:
    """Lines that were added or removed whole get their own row, so that the next line stays level."""
    return all(piece.kind != "same" and piece.text.endswith("\n") for piece in row)


def _side(row: list[Piece], kind: str) -> str:
    return _block([piece for piece in row if piece.kind in ("same", kind)], "rs-text")


def _block(pieces: Sequence[Piece], classes: str) -> str:
    return f'<div class="{classes}" dir="auto">{"".join(map(_marked, pieces))}</div>'


def _marked(piece: Piece) -> str:
    tag = _TAGS.get(piece.kind)
    return f"<{tag}>{escape(piece.text)}</{tag}>" if tag else escape(piece.text)
