"""Finding figures, dates and amounts in text, so that code can tell which ones a source does not have."""

import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

import regex

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
)
_WORDS = {word: n for n, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
_TENS = dict(
    zip(
        ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"),
        range(20, 100, 10),
        strict=True,
    )
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SCALES = {"thousand": 10**3, "k": 10**3, "million": 10**6, "m": 10**6, "billion": 10**9, "bn": 10**9}
_SCALES |= {"천": 10**3, "만": 10**4, "万": 10**4, "억": 10**8, "亿": 10**8, "億": 10**8}
_UNITS = {
    "percent": r"[%％]|per ?cent\b|퍼센트",
    "money": r"\p{Sc}|(?:dollar|euro|pound|cent)s?\b|(?:usd|eur|gbp)\b|원|円|元|บาท",
    "minute": r"min(?:ute)?s?\b|분|分钟|นาที",
    "hour": r"h(?:ou)?rs?\b|시간|時間|小时|ชั่วโมง",
    "day": r"(?:(?:business|working|calendar) )?days?\b|일|天|日|วัน",
    "week": r"weeks?\b|주|週|周|สัปดาห์",
    "month": r"months?\b|개월|[个個ヶか]月|เดือน",
    "year": r"years?\b|년|年|ปี",
}
_MONTH = (
    r"(?P<name>(?-i:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?))\b"
)
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?\b(?![.,]\d)"
_FIGURE = regex.compile(
    r"(?P<marker>^[ \t>#*]*\d{1,2}[.)](?=\s)|\[\d{1,2}\]|\b(?:passage|step) \d+)"
    r"|\b(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)\b"
    r"|(?<!\d)(?P<month>\d{1,2}) ?[월月] ?(?P<day>\d{1,2}) ?[일日号]"
    rf"|\b{_MONTH}\.? {_DAY}|\b{_DAY} (?:of )?{_MONTH}"
    r"|(?:(?P<sign>\p{Sc}) ?|(?<![A-Za-z\d]))"
    r"(?:(?P<digits>\d{1,18}(?:[.,]\d{1,18}|[\u00a0\u202f]\d{3}){0,6})"
    rf"|(?P<tens>{'|'.join(_TENS)})(?:[- ](?P<word>{'|'.join(list(_WORDS)[1:10])}))?\b"
    rf"|(?P<word>{'|'.join(_WORDS)})\b)"
    r"(?: ?(?P<scale>(?:thousand|million|billion|bn)\b|[천만万억亿億])|(?(sign)(?P<scale>[km])\b|(?!)))?"
    rf"(?:[ -]?(?:{'|'.join(f'(?P<u_{name}>{pattern})' for name, pattern in _UNITS.items())}))?",
    regex.I | regex.M,
)


class Figure(NamedTuple):
    quote: str
    value: Decimal
    unit: str  # empty if it has none that we know


def figures(text: str) -> Iterator[Figure]:
    for match in _FIGURE.finditer(text):
        if match["marker"]:
            continue
        if match["day"]:
            month = _MONTHS.index(match["name"][:3].lower()) + 1 if match["name"] else int(match["month"])
            yield Figure(match[0], Decimal(100 * month + int(match["day"])), "date")
            if match["year"]:
                yield Figure(match[0], Decimal(int(match["year"])), "")
            continue
        unit = "money" if match["sign"] else next((name for name in _UNITS if match[f"u_{name}"]), "")
        if match["digits"]:
            value = _number(match["digits"])
        else:
            value = Decimal(
                _TENS.get((match["tens"] or "").lower(), 0) + _WORDS.get((match["word"] or "").lower(), 0)
            )
            if value < 2 and not unit:
                continue  # "one" is mostly a pronoun
        yield Figure(match[0], value * _SCALES.get((match["scale"] or "").lower(), 1), unit)


def unsupported(text: str, sources: Iterable[str]) -> tuple[list[Figure], int]:
    """The figures in `text` that no source has, and how many it has in all.

    A number counts as found with the same unit, or where either side gives none: $30 does not support 30 days.
    """
    known: dict[Decimal, set[str]] = {}
    for figure in (figure for source in sources for figure in figures(source)):
        known.setdefault(figure.value, set()).add(figure.unit)
    stated = {(figure.value, figure.unit): figure for figure in figures(text)}
    return [figure for figure in stated.values() if not _among(figure, known.get(figure.value, set()))], len(
        stated
    )


def _among(figure: Figure, units: set[str]) -> bool:
    if figure.unit == "date":
        return "date" in units
    return bool(units & {figure.unit, ""} if figure.unit else units - {"date"})


def _number(digits: str) -> Decimal:
    """1,000.5 and 1.000,5 alike, in the digits of any script."""
    plain = "".join(str(unicodedata.digit(c)) if c.isdigit() else c for c in digits if not c.isspace())
    *groups, last = regex.split(r"[.,]", plain)
    marks = regex.findall(r"[.,]", plain)
    grouped = (
        len(last) == 3 and len(set(marks)) == 1 and (marks[0] == "," or len(marks) > 1) and groups != ["0"]
    )
    return Decimal("".join(groups) + ("" if grouped or not groups else ".") + last)
