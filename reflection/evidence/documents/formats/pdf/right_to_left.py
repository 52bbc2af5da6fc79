"""Arabic and Hebrew. A PDF has their letters by place, so the order of reading is worked out from the places."""

import re
import unicodedata
from bisect import bisect
from itertools import pairwise

from reflection.evidence.documents.formats.pdf.pieces import TextPiece

LETTER = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_SHAPED = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")
_BRACKET = re.compile(r"(?:(?<=\s)|^)([)\]»])(?=[^\s.,،])|(?<=\S)([(\[«])(?=[\s.,،:;؟?!]|$)")
_MIRRORED = str.maketrans("()[]«»", ")(][»«")
# Over one letter for each glyph: L and R for the two directions, 9 for a digit, % for a sign that goes with digits.
_NUMBER = r"%?9+(?:[.+]9+)*%?"
_LATIN = rf"(?:{_NUMBER})?L(?:[^R]*L)?(?:[.+ ]?{_NUMBER})?"
_AMID_HEBREW = re.compile(f"{_LATIN}|{_NUMBER}")
_AMID_ARABIC = re.compile(rf"{_LATIN}|9+(?:\.9+)*")  # here a dash or a sign does not hold to its number
_RUNS_RIGHT_TO_LEFT = re.compile("R(?:[^L]*R)?")
_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "9", "AN": "9", "ET": "%", "CS": ".", "ES": "+", "WS": " "}
_SPACE = 0.16  # of the font's size


def prevails(text: str) -> bool:
    return 2 * len(LETTER.findall(text)) > sum(map(str.isalpha, text))


def in_reading_order(line: list[TextPiece], *, page_prevails: bool) -> list[TextPiece]:
    """The line is in single letters."""
    glyphs = _glyphs(line)
    spaced = glyphs[:1]
    for previous, glyph in pairwise(glyphs):
        if glyph.left - previous.right > _SPACE * max(glyph.size, previous.size):
            spaced.append(TextPiece(" ", "", previous.right, glyph.left, glyph.baseline, glyph.size))
        spaced.append(glyph)
    if page_prevails or prevails("".join(piece.text for piece in line)):
        ordered = _from_the_right(spaced)
    else:
        ordered = list(spaced)
        for run in _RUNS_RIGHT_TO_LEFT.finditer(_classes(spaced)):
            ordered[run.start() : run.end()] = _from_the_right(spaced[run.start() : run.end()])
    for piece in ordered:
        piece.before = ""
        piece.text = _SHAPED.sub(lambda shaped: unicodedata.normalize("NFKC", shaped[0]), piece.text)
    return ordered


def with_brackets_facing_in(text: str) -> str:
    """Some programs store a bracket as it looks, and some as it is meant."""
    return _BRACKET.sub(lambda bracket: bracket[0].translate(_MIRRORED), text)


def _glyphs(line: list[TextPiece]) -> list[TextPiece]:
    """From left to right, each with its vowel signs."""
    signs = [piece for piece in line if unicodedata.combining(piece.text[0])]
    letters = [piece for piece in line if not unicodedata.combining(piece.text[0])] or line[:1]
    letters.sort(key=lambda piece: piece.left + piece.right)
    starts = [letter.left for letter in letters]
    for sign in signs:
        letters[max(bisect(starts, sign.middle[0]) - 1, 0)].text += sign.text
    return letters


def _from_the_right(glyphs: list[TextPiece]) -> list[TextPiece]:
    ordered = list(glyphs)
    is_arabic = any(unicodedata.bidirectional(glyph.text[0]) == "AL" for glyph in glyphs)
    for run in (_AMID_ARABIC if is_arabic else _AMID_HEBREW).finditer(_classes(glyphs)):
        ordered[run.start() : run.end()] = reversed(glyphs[run.start() : run.end()])
    return ordered[::-1]


def _classes(glyphs: list[TextPiece]) -> str:
    return "".join(_CLASSES.get(unicodedata.bidirectional(glyph.text[0]), "?") for glyph in glyphs)
