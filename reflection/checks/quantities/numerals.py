"""Numbers as they are written: in the digits of any script, in Chinese or Korean numerals, or in words."""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import regex
from text_to_num import Token, find_numbers, text2num

from reflection.checks.quantities.style import NumberStyle
from reflection.checks.quantities.units import scale_names

RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_EAST_DIGITS = dict(
    zip("零〇一二两兩三四五六七八九일이삼사오육칠팔구", map(int, "0012223456789123456789"), strict=True)
)
_EAST_POWERS = {"十십": 1, "百백": 2, "千천": 3, "万萬만": 4, "亿億억": 8, "兆조": 12}
_EAST_SCALES = {sign: 10**power for signs, power in _EAST_POWERS.items() for sign in signs}
_HAN, _PARTS = "零〇一二两兩三四五六七八九十百千万萬亿億", "¼-¾⅐-⅞"
_DIGITS = r"\d{1,3}(?:[ \xa0\u202f\u2009'’]\d{3}(?!\d)){1,5}(?:[.,]\d+)?|\d+(?:[.,٫٬]\d+)*|(?<![\w.])\.\d+"
_SCALE = r"(?:[十百万萬亿億兆십백천억]|千(?![克米瓦卡])|만(?![큼에])|조(?= ?[\d원]))"
_NUMERAL = regex.compile(
    rf"(?P<east>\d[\d.,]{{0,20}}+(?: ?(?=\p{{Han}}))?{_SCALE}+(?: ?\d[\d,]{{0,4}}+{_SCALE}+){{0,6}}"
    r"(?:\d[\d,]{0,4}+(?<!,)|(?<=[만억]) \d[\d,]{2,4}(?= ?원))?"
    rf"|(?P<spelt>(?:(?!千[克米瓦卡]|百分)[{_HAN}]){{1,20}}(?:点[{_HAN[:13]}]{{1,6}}(?![十刻分]))?"
    r"|(?<!\w)(?!만일)(?:[일이삼사오육칠팔구]?[십백천만억]|(?<=[만억]) (?=.?[십백천])){1,8}"
    r"[일이삼사오육칠팔구]?(?= ?[원년개]| 일|일)))"
    rf"|(?:(?P<whole>\d{{1,9}}) ?)?(?P<part>[{_PARTS}])"
    r"|(?P<whole>\d{1,3}) (?P<above>[1-7])/(?P<below>[2-8]|16)(?![\d/])"
    rf"|(?P<digits>{_DIGITS})(?:[eE](?P<power>[-+]?\d\d?)(?!\w)| ?[×x] ?10(?P<power>⁻?[⁰¹²³⁴-⁹]{{1,2}}))?"
    r"(?:(?<=(?<![\d.,\p{Sc}])10)(?P<raised>⁻?[⁰¹²³⁴-⁹]{1,2}))?"
)
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_WORD = regex.compile(r"\p{L}+(?:-\p{L}+)*|[^\s\p{L}]+|\n")
_AND_A_HALF = regex.compile(r"[ -]and[ -]a[ -]half\b")
_PART_OF = regex.compile(r"(?r)\b(?:(?P<half>half)|quarter of) an? \Z", regex.I)
_KOREAN = ("한", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉", "열")
_IDIOM = regex.compile(
    r"\b(?:half an?|(?<=\b(?:for|within|in|after|of|takes?|to|is|lasts?|have|has) |^)an?)"
    r"(?= (?:minute|hour|day|week|month|year)\b)|\b(?:half )?a(?= dozen\b)|半(?=[年天]|个?小时|个月)"
    rf"|(?<!\w)(?:{'|'.join(_KOREAN)})(?= (?:달|시간|주))",
    regex.I,
)
_SPELT_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl")
_MAX_CHARS = 40


class Numeral(NamedTuple):
    start: int
    end: int
    values: tuple[Fraction, ...]  # two if the mark in 1.500 could be either; none if it is no number: 3.11.2
    places: int = 0  # decimal places shown
    spelt: bool = False
    scale: int = 1  # of a word that follows, as in 2 million; already in `values`
    grouped: Fraction | None = None  # 1500 for 1.500, where only the language speaks against it

    def scaled(self, scale: int, end: int) -> "Numeral":
        return self._replace(end=end, values=tuple(value * scale for value in self.values), scale=scale)

    def and_a_half(self, end: int) -> "Numeral":
        return self._replace(end=end, values=tuple(value + Fraction(1, 2) for value in self.values))


def numerals(text: str, style: NumberStyle) -> Iterator[Numeral]:
    """In the order of the text, with no two overlapping."""
    found = [_written(match, style) for match in _NUMERAL.finditer(text)]
    found += map(_idiom, _IDIOM.finditer(text))
    scales, end = scale_names(style.language), 0
    for numeral in sorted([*found, *_in_words(text, style.language)], key=lambda one: one.start):
        if numeral.start < end:
            continue
        if half := _AND_A_HALF.match(text, numeral.end):
            numeral = numeral.and_a_half(half.end())
        scale, end = scales.at(text, numeral.end + text[numeral.end : numeral.end + 1].isspace())
        if scale and text[numeral.end] != "\n":
            numeral = numeral.scaled(min(scale), end)._replace(grouped=None)
        end = numeral.end
        yield numeral


def _written(match: regex.Match[str], style: NumberStyle) -> Numeral:
    start, end = match.span()
    if end - start > _MAX_CHARS:
        return Numeral(start, end, ())
    if match["east"]:
        japanese = _KANA.search(match.string, max(0, start - 40), end + 40)
        return Numeral(start, end, eastern(match[0], clipped=not japanese), spelt=bool(match["spelt"]))
    if match["part"] or match["above"]:
        part = Fraction(unicodedata.numeric(match["part"]) if match["part"] else int(match["above"]))
        part = (part / int(match["below"] or 1)).limit_denominator(16)
        return Numeral(start, end, (int(match["whole"] or 0) + part,))
    if match["raised"]:
        return Numeral(start, end, (Fraction(10) ** int(match["raised"].translate(RAISED)),))
    digits = match["digits"].replace("٫", ".").replace("٬", ",")
    readings = {mark: value for mark in ".," if (value := _decimal(digits, mark)) is not None}
    grouped = None
    if len(set(readings.values())) > 1 and not style.decimal and digits.endswith("000"):
        readings = {max(readings, key=readings.__getitem__): max(readings.values())}
    if len(set(readings.values())) > 1 and (mark := style.decimal or style.usual_decimal):
        grouped = None if style.decimal or mark not in digits else max(readings.values())
        readings = {mark: readings[mark]}
    places = max((len(digits.partition(mark)[2]) for mark in readings), default=0)
    power = int((match["power"] or "0").translate(RAISED))
    values = tuple(dict.fromkeys(value * Fraction(10) ** power for value in readings.values()))
    return Numeral(start, end, values, places - power, grouped=grouped)


def _idiom(match: regex.Match[str]) -> Numeral:
    """A year, half an hour, 半年, 두 달."""
    word = match[0].lower()
    count = _KOREAN.index(word) + 1 if word in _KOREAN else 1
    return Numeral(*match.span(), (Fraction(count, 2 if word.startswith(("half", "半")) else 1),), spelt=True)


def _decimal(digits: str, mark: str) -> Fraction | None:
    """The value if `mark` is the decimal mark, and any other groups the digits in a known way."""
    whole, _, part = digits.partition(mark)
    first, *groups = regex.split(r"\D", whole)
    in_threes = all(len(group) == 3 for group in groups) or all(len(group) == 2 for group in groups[:-1])
    if groups and not (in_threes and len(groups[-1]) == 3 and 0 < len(first) < 4 and int(first)):
        return None
    if part and not part.isdecimal():
        return None
    return Fraction(int("".join([first, *groups, part])), 10 ** len(part))


def eastern(written: str, *, clipped: bool = False) -> tuple[Fraction, ...]:
    """三百五十, 3만 5천, 1.2億, 二〇二五 and 三点五."""
    written, _, decimals = written.replace(",", "").partition("点")
    total = section = Fraction(0)
    pending, last = "", 1
    for sign in written.replace(" ", ""):
        if sign not in _EAST_SCALES:
            pending += str(_EAST_DIGITS.get(sign, sign))
            continue
        if pending.count(".") > 1:
            return ()
        last = _EAST_SCALES[sign]
        if last < 10**4:
            section += Fraction(pending or 1) * last
        else:
            section += Fraction(pending or 0)
            total = (total + section or Fraction(1)) * last if total < last else total + section * last
            section = Fraction(0)
        pending = ""
    rest = Fraction(pending or 0)
    if clipped and len(pending) == 1 and last > 10 and written[-1] in _HAN:
        rest *= last // 10  # in Chinese, 三万五 is 35,000
    part = "".join(str(_EAST_DIGITS[sign]) for sign in decimals)
    return (total + section + rest + Fraction(f"0.{part}0"),)


class _Word(Token):  # type: ignore[misc]  # the library has no types
    def __init__(self, word: str) -> None:
        self._word = word

    def text(self) -> str:
        return self._word


@lru_cache(maxsize=50_000)
def _is_number_word(word: str, language: str) -> bool:
    with suppress(ValueError):
        return len(word) < 80 and text2num(word, language) >= 0
    return False


def _has_number_word(words: Iterable[str], language: str) -> bool:
    return any(_is_number_word(word, language) for word in words)


def _in_words(text: str, language: str) -> Iterator[Numeral]:
    used = set(regex.findall(r"\p{Latin}+", text.lower()))
    if not language:  # only a long word tells: "once" and "due" are numbers elsewhere
        long = [word for word in used if len(word) > 5]
        language = next((code for code in _SPELT_LANGUAGES if _has_number_word(long, code)), "en")
    if language not in _SPELT_LANGUAGES or not _has_number_word(used, language):
        return
    spans = [span for word in _WORD.finditer(text) for span in _parted(word, language)]
    tokens = [_Word(text[start:end].lower() if text[start].isalpha() else ".") for start, end in spans]
    for found in find_numbers(tokens, language, 0):
        start, end = spans[found.start][0], spans[found.end - 1][1]
        if not found.is_ordinal and text[start:end].lower() not in ("o", "oh"):
            part = _PART_OF.search(text, max(0, start - 16), start)  # half a million
            value = Fraction(str(found.value)) / ((2 if part["half"] else 4) if part else 1)
            yield Numeral(part.start() if part else start, end, (value,), spelt=True)


def _parted(word: regex.Match[str], language: str) -> list[tuple[int, int]]:
    """The number in thirty-day stands apart from the rest."""
    number, hyphen, _ = word[0].rpartition("-")
    if hyphen and word[0][0].isalpha() and not _is_number_word(word[0].lower(), language):
        cut = word.start() + len(number)
        return [(word.start(), cut), (cut, word.end())]
    return [word.span()]
