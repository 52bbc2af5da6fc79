"""How a text writes what could be read in two ways: 1.500, 03/04/2025 and 5:00."""

from typing import NamedTuple

import regex

from reflection.text.language import language_of

_SAMPLE_CHARS = 50_000
_POINT_SCRIPTS = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Hebrew}\p{Devanagari}]")
_COMMA_SCRIPTS = regex.compile(r"[\p{Cyrillic}\p{Greek}]{4}")


def _shows_decimal(mark: str, other: str) -> regex.Pattern[str]:
    whole = (
        rf"(?<![\d.,])(?:\d{{1,9}}[{mark}]\d\d?|\d{{1,3}}[{other}]\d{{3}}(?:[{other}]\d{{3}}|[{mark}]\d+))"
    )
    return regex.compile(whole + r"(?![.,]?\d|\.? ?(?:Uhr|uur))")


_DECIMAL = {".": _shows_decimal(".", ","), ",": _shows_decimal(",", ".")}
_DAY_FIRST = regex.compile(r"(?<![\d/-])(?:1[3-9]|[23]\d)([/-])[01]?\d\1\d\d")
_MONTH_FIRST = regex.compile(r"(?<![\d/-])[01]?\d([/-])(?:1[3-9]|[23]\d)\1\d\d")
_FULL_CLOCK = regex.compile(r"(?<![\d:])(?:1[3-9]|2[0-3]):[0-5]\d")


class NumberStyle(NamedTuple):
    """Empty or None where the text does not tell."""

    language: str = ""
    decimal: str = ""  # the mark, as the text's other numbers show it
    usual_decimal: str = ""  # the mark, as its language has it
    day_first: bool | None = None
    full_clock: bool = False


def style_of(text: str, around: NumberStyle | None = None) -> NumberStyle:
    """`around` is the style of the file or the conversation, which decides what the text leaves open."""
    text, around = text[:_SAMPLE_CHARS], around or NumberStyle()
    language = language_of(text) or around.language
    if around.language not in ("", language):
        around = NumberStyle()
    marks = [mark for mark, pattern in _DECIMAL.items() if pattern.search(text)]
    orders = [first for first, pattern in ((True, _DAY_FIRST), (False, _MONTH_FIRST)) if pattern.search(text)]
    european = language not in ("", "en") or bool(_COMMA_SCRIPTS.search(text))
    if _POINT_SCRIPTS.search(text) or language == "en" or (not european and regex.search(r"[$£]\d", text)):
        usual = "."
    else:
        usual = "," if european and language != "es" else around.usual_decimal  # Spanish has both
    return NumberStyle(
        language,
        marks[0] if len(marks) == 1 else "" if marks else around.decimal,
        usual,
        orders[0] if len(orders) == 1 else None if orders else european or around.day_first,
        european or around.full_clock or bool(_FULL_CLOCK.search(text)),
    )
