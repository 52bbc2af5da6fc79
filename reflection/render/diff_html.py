"""Diffs of plain text, such as prompts, as HTML. The page's CSS must set `white-space: pre-wrap`."""

import html
import re
from collections.abc import Sequence

from reflection.render.diff import Piece, is_rewrite
from reflection.text.words import words

_CONTEXT = 80  # characters
_TAGS = {"removed": "del", "added": "ins"}
_UNSENDABLE = re.compile("[\0\ud800-\udfff]")


def escape(text: str) -> str:
    """Text as HTML on one line, because `st.html` dedents and strips what it is given."""
    return html.escape(_UNSENDABLE.sub("\ufffd", text)).replace("\n", "&#10;").replace("\r", "&#13;")


def inline(pieces: Sequence[Piece]) -> str:
    """Long unchanged stretches are folded."""
    parts = [
        _folded(piece.text, at == 0, at == len(pieces) - 1)
        if piece.kind == "same" and len(pieces) > 1 and len(piece.text) >= 4 * _CONTEXT
        else _marked(piece)
        for at, piece in enumerate(pieces)
    ]
    classes = "rs-text rs-rewrite" if is_rewrite(pieces) else "rs-text"
    return f'<div class="{classes}" dir="auto">{"".join(parts)}</div>'


def _folded(text: str, is_first: bool, is_last: bool) -> str:
    """Some words stay in view on the side of each change."""
    low = 0 if is_first else text.rfind(" ", 0, _CONTEXT) + 1 or _CONTEXT
    high = len(text) if is_last else text.find(" ", -_CONTEXT) + 1 or len(text) - _CONTEXT
    summary = f'<summary data-words="{len(words(text[low:high])):,}"></summary>'
    return f'{escape(text[:low])}<details class="rs-fold">{summary}{escape(text[low:high])}</details>{escape(text[high:])}'


def _marked(piece: Piece) -> str:
    tag = _TAGS.get(piece.kind)
    return f"<{tag}>{escape(piece.text)}</{tag}>" if tag else escape(piece.text)
