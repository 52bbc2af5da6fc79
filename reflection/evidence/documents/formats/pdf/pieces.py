"""A page's text as PDFium orders it, in pieces that each have one place and one look."""

import ctypes
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from pypdfium2 import raw

from reflection.evidence.documents.formats import symbols


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top


@dataclass(slots=True)
class TextPiece:
    """Places are measured along the text and across it, however it is turned."""

    text: str
    before: str  # the space or line break that PDFium puts before it
    left: float
    right: float
    baseline: float
    size: float
    span: range = range(0)  # of characters
    upright: bool = True
    script: str = ""  # as `superscripts` opens it

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, self.baseline + self.size / 3


class Layer:
    def __init__(self, layer: Any) -> None:
        self._raw = layer.raw
        count = layer.count_chars()
        self.text: str = layer.get_text_range()
        if len(self.text) != count:  # then places in the text are not those of the characters
            codes = (raw.FPDFText_GetUnicode(self._raw, at) for at in range(count))
            self.text = "".join("\ufffe" if code == 2 else chr(min(code, 0x10FFFF)) for code in codes)

    def pieces(self) -> list[TextPiece]:
        """One for each stretch of a line that one instruction drew."""
        found, start, end = [], 0, 0
        for line in self.text.replace("\ufffe", "\ufffe\0").replace("\n", "\n\0").split("\0"):
            stop = min(start + len(line), len(self.text))
            for first, last in pairwise([start, *self._changes(start, start + len(line.rstrip()) - 1), stop]):
                stretch = self.text[first:last]
                if inked := stretch.strip():
                    first += stretch.index(inked)
                    found.append(self._piece(range(first, first + len(inked)), self.text[end:first]))
                    end = first + len(inked)
            start = stop
        return found

    def letters(self, piece: TextPiece) -> list[TextPiece]:
        if len(piece.span) < 2:
            return [piece]
        found: list[TextPiece] = []
        end = piece.span.start
        for at in piece.span:
            if not self.text[at].isspace():
                found.append(self._piece(range(at, at + 1), self.text[end:at] if found else piece.before))
                end = at + 1
        return found

    def is_invisible(self, piece: TextPiece) -> bool:
        drawn = raw.FPDFText_GetTextObject(self._raw, piece.span.start)
        return bool(raw.FPDFTextObj_GetTextRenderMode(drawn) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)

    def is_white(self, piece: TextPiece) -> bool:
        drawn = raw.FPDFText_GetTextObject(self._raw, piece.span.start)
        return fills_white(drawn) and raw.FPDFTextObj_GetTextRenderMode(drawn) == raw.FPDF_TEXTRENDERMODE_FILL

    def _changes(self, first: int, last: int) -> Iterator[int]:
        """Where another text object starts. Halving spares a call to PDFium for each character."""
        if first < last and not (self._object(first) and self._object(first) == self._object(last)):
            if first + 1 == last:
                yield last
            else:
                yield from self._changes(first, (first + last) // 2)
                yield from self._changes((first + last) // 2, last)

    def _object(self, at: int) -> int:
        return int.from_bytes(bytes(raw.FPDFText_GetTextObject(self._raw, at)))

    def _piece(self, span: range, before: str) -> TextPiece:
        matrix, box, x, y = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetMatrix(self._raw, span.start, matrix)
        raw.FPDFText_GetCharOrigin(self._raw, span.start, x, y)
        raw.FPDFText_GetLooseCharBox(self._raw, span[-1], box)
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        size = abs(raw.FPDFText_GetFontSize(self._raw, span.start)) * math.hypot(matrix.c, matrix.d)
        return TextPiece(
            self._decoded(span),
            before,
            left=x.value * cos + y.value * sin,
            right=max(box.left * cos, box.right * cos) + max(box.bottom * sin, box.top * sin),
            baseline=y.value * cos - x.value * sin,
            size=size if size > 2 else max(box.top - box.bottom, 2),  # a bitmap font may have any size
            span=span,
            upright=abs(angle) < 0.01,
        )

    def _decoded(self, span: range) -> str:
        text = self.text[span.start : span.stop]
        unmapped = raw.FPDFText_HasUnicodeMapError(self._raw, span.start) == 1
        if not (unmapped or symbols.PRIVATE.search(text)):
            return text
        name = ctypes.create_string_buffer(200)
        raw.FPDFText_GetFontInfo(self._raw, span.start, name, len(name), None)
        font = name.value.decode("latin-1")
        if not unmapped:
            return symbols.PRIVATE.sub(lambda sign: symbols.translate(sign[0], font), text)
        if not font and text.isascii() and text.isprintable():  # TeX's bitmap fonts are in ASCII's order
            return text
        return "".join(
            "\ufffd" if raw.FPDFText_HasUnicodeMapError(self._raw, at) == 1 else self.text[at] for at in span
        )


def fills_white(drawn: Any) -> bool:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    known = raw.FPDFPageObj_GetFillColor(drawn, red, green, blue, alpha)
    return bool(known) and (min(red.value, green.value, blue.value) > 250 or alpha.value == 0)
