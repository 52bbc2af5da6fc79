"""A page's text as a reader sees it."""

from bisect import bisect
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from reflection.evidence.documents.formats import Unread
from reflection.evidence.documents.formats.pdf import right_to_left
from reflection.evidence.documents.formats.pdf.drawings import Drawings, FilledField
from reflection.evidence.documents.formats.pdf.pieces import Box, Layer, TextPiece
from reflection.evidence.documents.formats.superscripts import END, LOWER, RAISE

_LOGO = 0.03  # a picture that covers less of the page is taken for one
_FEW_LETTERS = 100  # a scan may have a stamp or a page number as text

Line = list[TextPiece]


def page_text(page: Any, text_layer: Any, unread: Unread, number: int) -> str:
    layer, drawn, paper = Layer(text_layer), Drawings(page), Box(*page.get_bbox())
    pieces = layer.pieces()
    shown = _without(pieces, [_is_hidden(piece, layer, drawn, paper) for piece in pieces])
    unread.add("hidden section", len(shown) < len(pieces), number)
    is_mixed = right_to_left.LETTER.search(layer.text) is not None
    if is_mixed or drawn.entries:
        shown = [letter for piece in shown for letter in layer.letters(piece)]
    strokes = sorted(drawn.lines, key=_height)
    lines = []
    for line in _lines(shown):
        kept = _unstruck(line, strokes, layer)
        unread.add("struck-out line", kept is not line, number)
        lines += [kept] if kept else []
    _fill_in(lines, drawn.entries)
    prevails = is_mixed and right_to_left.prevails(layer.text)
    text = "".join(_written(line, prevails) for line in lines)
    if not (drawn.images and any(map(layer.is_invisible, pieces[:5]))):  # else OCR has read them
        _name_pictures(drawn, paper, layer.text, unread, number)
    unread.add("comment", drawn.comments, number)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _is_hidden(piece: TextPiece, layer: Layer, drawn: Drawings, paper: Box) -> bool:
    if not piece.upright:
        return False
    x, y = piece.middle
    if not paper.bottom <= y <= paper.top:
        return True
    if layer.is_invisible(piece):
        return not drawn.images  # with a picture, it is what OCR read there
    return layer.is_white(piece) and not any(box.holds(x, y) for box in (*drawn.images, *drawn.backgrounds))


def _without(pieces: list[TextPiece], dropped: list[bool]) -> list[TextPiece]:
    kept, before = [], ""
    for piece, is_dropped in zip(pieces, dropped, strict=True):
        before = max(before, piece.before, key=len)
        if not is_dropped:
            piece.before, before = before, ""
            kept.append(piece)
    return kept


def _lines(pieces: list[TextPiece]) -> Iterator[Line]:
    """By height, since PDFium also breaks a line at raised text and between Arabic words."""
    line: Line = []
    main = None
    for piece in pieces:
        if main and abs(piece.baseline - main.baseline) > 0.7 * max(piece.size, main.size):
            yield line
            line, main = [], None
        line.append(piece)
        main = piece if main is None or piece.size > main.size else main
    if line:
        yield line


def _height(stroke: Box) -> float:
    return (stroke.bottom + stroke.top) / 2


def _unstruck(line: Line, strokes: list[Box], layer: Layer) -> Line:
    """A rule or a chart's grid may cross text too, but it goes on well beyond it."""
    main = max(line, key=lambda piece: piece.size)
    low, high = (bisect(strokes, main.baseline + share * main.size, key=_height) for share in (0.15, 0.5))
    if low == high or not main.upright:
        return line
    letters = [letter for piece in line for letter in layer.letters(piece)]
    struck = [False] * len(letters)
    for stroke in strokes[low:high]:
        crossed = [at for at, letter in enumerate(letters) if stroke.left <= letter.middle[0] <= stroke.right]
        inked = sum(letters[at].right - letters[at].left for at in crossed)
        for at in crossed if inked > 0.6 * (stroke.right - stroke.left) else ():
            struck[at] = True
    return _without(letters, struck) if any(struck) else line


def _fill_in(lines: list[Line], entries: list[FilledField]) -> None:
    """Puts each value in the line of its label, or else on a line of its own, with the best name there is."""
    printed = [(line, line[0].middle[1]) for line in lines]
    for box, value, name, description in sorted(entries, key=lambda entry: (-entry.box.top, entry.box.left)):
        size = min(box.top - box.bottom, 12)
        beside = [line for line, height in printed if max(box.bottom, box.top - 30) <= height <= box.top]
        if beside:
            line = min(beside, key=lambda line: min(abs(piece.right - box.left) for piece in line))
            line[:] = [piece for piece in line if not (piece.text in "_…" and box.holds(*piece.middle))]
            at = sum(piece.middle[0] < box.left + size for piece in line)
            main = line[max(at - 1, 0)] if line else TextPiece("", "", 0, 0, box.bottom, size)
            opening = line[0].before if line and not at else " "
            line.insert(at, TextPiece(value, opening, box.left, box.right, main.baseline, main.size))
            for following in line[at + 1 : at + 2]:
                following.before = " "
            continue
        near = [(line, height) for line, height in printed if 0 < height - box.top < 20 and line]
        above = min(near, key=lambda one: one[1])[0] if near else []
        label = "".join(one.before + one.text for one in above if box.left - size <= one.left <= box.right)
        label = (description or label.strip() or name).rstrip(":")
        text = f"{label}: {value}\n" if label else f"{value}\n"
        own = [TextPiece(text, "\n\n", box.left, box.right, box.bottom, size)]
        lines.insert(next((at + 1 for at, line in enumerate(lines) if line is above), len(lines)), own)


def _written(line: Line, right_to_left_page: bool) -> str:
    if not line:
        return ""
    opening = line[0].before
    is_mixed = any(piece.span and right_to_left.LETTER.match(piece.text) for piece in line)
    _mark_scripts(line)
    if is_mixed:
        line = right_to_left.in_reading_order(line, page_prevails=right_to_left_page)
    parts = []
    previous = None
    for script, group in groupby(line, lambda piece: piece.script):
        for at, piece in enumerate(group):
            before = "" if previous is None or is_mixed else _between(previous, piece, len(parts) == 1)
            parts.append(before + ("" if at else script) + piece.text)
            previous = piece
        parts[-1] += END if script else ""
    text = "".join(parts)
    text = "•" + text[1:] if text.startswith("\ufffd ") else text
    return f"\n{right_to_left.with_brackets_facing_in(text)}" if is_mixed else opening + text


def _between(previous: TextPiece, piece: TextPiece, opens_line: bool) -> str:
    gap = (piece.left - previous.right) / max(piece.size, previous.size)
    is_list_mark = opens_line and len(previous.text) < 7 and not previous.text[-1].isalpha()
    if gap > 2 and piece.span and previous.span and not is_list_mark:
        return " | "  # between a table's columns, where a space would let 100 and 200 read as one figure
    if "\n" in piece.before or piece.script != previous.script:
        return "\n" if gap < -2 else " " if gap > 0.15 else ""
    return piece.before


def _mark_scripts(line: Line) -> None:
    """Raised or lowered text is off the line of the larger text that it touches."""
    for ordered in (line, line[::-1]):
        base = previous = ordered[0]
        for piece in ordered[1:]:
            rise, scale = (piece.baseline - base.baseline) / base.size, piece.size / base.size
            gap = max(piece.left - previous.right, previous.left - piece.right)
            if piece.span and gap < 0.6 * base.size and not piece.script and not base.script:
                is_smaller = 0.3 < scale < 0.92
                is_short = len(piece.text) < 4 and ordered is line
                if (is_smaller and rise > 0.15) or (is_short and 0.92 <= scale < 1.01 and rise > 0.25):
                    piece.script = RAISE
                elif is_smaller and rise < -0.07 and ordered is line:
                    piece.script = LOWER
            base, previous = base if piece.script else piece, piece


def _name_pictures(drawn: Drawings, paper: Box, text: str, unread: Unread, number: int) -> None:
    area, letters = max(paper.right * paper.top, 1), len(text.strip())
    shares = [(box.right - box.left) * (box.top - box.bottom) / area for box in drawn.images]
    is_only_drawn = not letters and (shares or len(drawn.backgrounds) > 20)
    if is_only_drawn or (letters < _FEW_LETTERS and sum(shares) > 0.5):
        unread.add("scanned page", page=number)
    else:  # a picture that fills a page of text is its background
        unread.add("image", sum(_LOGO < one < 0.9 for one in shares), number)
