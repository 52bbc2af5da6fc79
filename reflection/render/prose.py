"""Answers as they read, with changes and quotes marked in the rendered text."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import unescape
from itertools import groupby, pairwise

from reflection.render import html, markdown
from reflection.render.diff import Piece, diff, is_rewrite
from reflection.text.phrases import counted
from reflection.text.words import find_quote, words

_TAG = re.compile(r"(<[^>]*>)")
_LONG = 700  # characters; from here on, unchanged blocks are folded
Span = tuple[int, int]


class _Rendered:
    def __init__(self, text: str) -> None:
        self._blocks = [_TAG.split(block) for block in markdown.blocks(text)]  # text and tags, in turn
        self.text = "".join(unescape(node) for block in self._blocks for node in block[::2])

    def marked(self, classes: str, *, fold: bool = False, **spans: Sequence[Span]) -> str:
        """Each keyword is a tag, with the stretches of `text` that it goes round."""
        edges = {tag: [edge for span in _merged(found) for edge in span] for tag, found in spans.items()}
        at, blocks = 0, []
        for block in self._blocks:
            parts, start = list(block), at
            for place in range(0, len(parts), 2):
                node = unescape(parts[place])
                parts[place] = _marked(node, at, edges) if node.strip() else html.escape(node)
                at += len(node)
            touched = any(low < at and start < high for found in spans.values() for low, high in found)
            blocks.append((touched or not fold, "".join(parts), self.text[start:at]))
        shown = []
        for stays, group in groupby(blocks, key=lambda block: block[0]):
            _, inner, texts = zip(*group, strict=True)
            size = len(words("".join(texts)))
            whole = "".join(inner)
            hidden = html.folded(f"{counted(size, 'word')} unchanged", whole, "rs-fold")
            shown.append(whole if stays or size < 25 else hidden)
        return f'<div class="rs-prose {classes}" dir="auto">{"".join(shown)}</div>'


@lru_cache(maxsize=32)
def alone(text: str, quotes: tuple[str, ...] = (), classes: str = "rs-answer") -> str:
    page = _Rendered(text)
    return page.marked(classes, mark=_found(page.text, quotes))


@lru_cache(maxsize=32)
def before_and_after(
    old: str, new: str, quotes: tuple[str, ...] = (), *, strike: bool = True
) -> tuple[str, str]:
    """`quotes` are faults of the old text. In a rewrite only those are marked, and not every word."""
    before, after = _Rendered(old), _Rendered(new)
    pieces, faults = diff(before.text, after.text), _found(before.text, quotes)
    if is_rewrite(pieces):
        return before.marked("rs-before", mark=faults), after.marked("rs-answer")
    removed, added = _spans(pieces, "removed"), _spans(pieces, "added")
    fold = len(after.text) > _LONG and bool(removed or added)
    return (
        before.marked(
            "rs-before", fold=fold, **{"del": removed if strike or not faults else [], "mark": faults}
        ),
        after.marked("rs-answer", fold=fold, ins=added),
    )


def _found(text: str, quotes: Iterable[str]) -> list[Span]:
    readable = (
        find_quote(text, quote) or find_quote(text, _Rendered(quote).text.strip()) for quote in quotes
    )
    return [span for span in readable if span]


def _spans(pieces: Sequence[Piece], kind: str) -> list[Span]:
    at, spans = 0, []
    for piece in pieces:
        if piece.kind == kind:
            spans.append((at, at + len(piece.text)))
        at += len(piece.text) * (piece.kind in ("same", kind))
    return spans


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _marked(node: str, at: int, edges: dict[str, list[int]]) -> str:
    end = at + len(node)
    cuts = {
        cut for found in edges.values() for cut in found[bisect_right(found, at) : bisect_right(found, end)]
    }
    parts = []
    for start, stop in pairwise(sorted({at, end, *cuts})):
        part = html.escape(node[start - at : stop - at])
        for tag, found in edges.items():
            part = html.tag(tag, part) if bisect_right(found, start) % 2 else part
        parts.append(part)
    return "".join(parts)
