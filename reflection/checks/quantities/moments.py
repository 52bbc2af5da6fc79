"""Dates and times of day."""

from collections.abc import Iterator
from fractions import Fraction

import regex
from text_to_num import alpha2digit

from reflection.checks.quantities.amounts import Figure, Meaning
from reflection.checks.quantities.numerals import eastern
from reflection.checks.quantities.style import NumberStyle
from reflection.checks.quantities.units import month_names

Date = tuple[int | None, int, int | None]

_HAN = "[一二两三四五六七八九十]{1,3}"
_ORDINAL = r"\b(?:(?:twenty|thirty)[- ])?(?:first|second|third|[a-z]{3,9}th)\b"
_DAY = rf"(?:(?P<day>[0-3]?\d)(?:st|nd|rd|th|er|º)?|(?P<day>{_ORDINAL})(?= of |[,.]|$))"
_DAYS = rf"{_DAY}(?:\.? ?(?:[-–]|to|and|bis) ?{_DAY})?"
_NAME = r"(?P<name>\p{L}[\p{L}\p{M}]{2,11})"
_YEAR = r"(?P<year>(?:1[5-9]|2[01])\d\d)(?![.,]?\d)"
_ALONE = r"(?<![\d\p{Latin}\p{Sc}]|\d[.,:/])"
_DATES = [
    regex.compile(pattern)
    for pattern in (
        rf"{_ALONE}(?P<year>[12]\d\d\d)(?P<mark>[-/]|\. ?)(?P<month>[01]?\d)(?P=mark)(?P<day>[0-3]?\d)(?!\d)(?:T(?=\d))?",
        rf"{_ALONE}(?P<first>[0-3]?\d)(?P<mark>[-/.])(?P<second>[0-3]?\d)(?P=mark)"
        rf"(?:{_YEAR}|(?<=/|\d\d\.\d\d\.)(?P<short>\d\d)(?!\.?\d))",
        rf"{_ALONE}(?:(?:{_YEAR}|(?P<year>[〇零一二三四五六七八九]{{4}})) ?[年년] ?)?(?P<month>[01]?\d|{_HAN}) ?[月월]"
        rf"(?: ?(?P<day>[0-3]?\d|{_HAN}) ?[日일号號])?",
        rf"{_ALONE}{_DAYS}(?:\. ?| (?:of |de )?|-){_NAME}\b(?:\.?(?:,? |-)(?:de )?{_YEAR})?",
        rf"\b{_NAME}\.? (?:the )?{_DAYS}(?![\w%]|[.,:]\d)(?:,? {_YEAR})?",
        rf"\b{_NAME}\.?,? (?:of |de )?{_YEAR}",
        rf"{_ALONE}(?P<month>0\d|1[0-2])/{_YEAR}",
        rf"{_ALONE}(?:(?<=\b(?:on|until|due|am|zum|vom) )|(?=[01]?\d/(?!16|20)(?:1[3-9]|2\d|3[01])))"
        r"(?P<first>[0-3]?\d)(?P<mark>/|\.(?=\d\d?\.))(?P<second>[0-3]?\d)(?![\d/]|\.\d)",
        r"(?<=\b(?:[Ii]n|[Bb]y|[Uu]ntil|[Ss]ince|[Ff]rom|of|to) )(?P<name>[A-Z][a-z]{2,8})\b(?!['’]| [A-Z])",
    )
]
_HALF = r" ?(?P<half>[ap])(?:\. ?m\.?|m)(?![a-z])"
_HOUR, _MINUTE = r"(?P<hour>[0-2]?\d)", r"(?P<minute>[0-5]\d)"
_UNTIL = r"(?= ?(?:[-–]|to|and) ?(?P<until>[01]?\d)(?::\d\d)?" + _HALF + ")"
_CLOCK = regex.compile(
    rf"(?:(?P<east>[上下]午|早上|晚上|午[前後]|오[전후]) ?)?(?:{_ALONE}|(?<=\dT))(?:"
    rf"{_HOUR}(?:[:.]{_MINUTE}(?::\d\d)?)?(?:{_HALF}|(?P<full> ?(?:Uhr|uur)\b)| o['’]clock)"
    rf"|{_HOUR}(?::{_MINUTE})?{_UNTIL}"
    rf"|{_HOUR}:{_MINUTE}(?::\d\d(?:\.\d+)?)?(?!\d)"
    rf"|(?<=\b(?:à|às|de) ){_HOUR} ?(?P<full>h) ?{_MINUTE}?\b"
    rf"|(?:{_HOUR}|(?P<hour>{_HAN})(?(east)|(?=.[钟半])))[ ]?[点點時时시](?![間间간])"
    rf"(?: ?(?P<minute>[0-5]?\d|{_HAN}) ?[分분]| ?(?P<thirty>[半반]))?"
    r"|\b(?:12 )?(?P<word>noon|midday|midnight)\b)(?: (?P<zone>(?-i:[ECMP][SD]?T|UTC|GMT|CES?T|BST|[IJK]ST))\b)?",
    regex.I,
)


def moments(text: str, style: NumberStyle) -> Iterator[Figure]:
    """They may overlap. The fuller reading of a place comes first."""
    for pattern in _DATES[:3]:
        yield from _dates(pattern, text, style)
    yield from filter(None, (_clock(match, style) for match in _CLOCK.finditer(text)))
    for pattern in _DATES[3:]:
        yield from _dates(pattern, text, style)


def _dates(pattern: regex.Pattern[str], text: str, style: NumberStyle) -> Iterator[Figure]:
    for match in pattern.finditer(text, overlapped="name" in pattern.groupindex):
        parts = match.groupdict()
        year = _whole(parts.get("year")) or (2000 + int(parts["short"]) if parts.get("short") else None)
        if parts.get("first"):
            first, second = int(parts["first"]), int(parts["second"])
            both = [date for date in ((year, second, first), (year, first, second)) if date[1] <= 12]
            day_first = True if parts["mark"] == "." else style.day_first
            either = both if day_first is None else both[:1] if day_first else both[-1:]
            yield from _date(match, list(dict.fromkeys(either)))
        elif month := _month(parts.get("name"), style) or _whole(parts.get("month")):
            for day in (match.captures("day") if "day" in parts else None) or [""]:
                yield from _date(match, [(year, month, _whole(day) or None)])


def _whole(written: str | None) -> int:
    """14, 十四 or fourteenth; 0 for anything else."""
    if written and written.isdecimal():
        return int(written)
    if written and written.isascii():
        written = regex.sub(r"\D", "", alpha2digit(written, "en", 0))
    return int(eastern(written)[0]) if written else 0


def _month(name: str | None, style: NumberStyle) -> int:
    if not name or name in ("may", "march") or (name in ("mar", "sat") and style.language == "en"):
        return 0
    return min(month_names(style.language).get(name), default=0)


def _date(match: regex.Match[str], either: list[Date]) -> Iterator[Figure]:
    if either and all(1 <= month <= 12 and (day or 1) <= 31 for _, month, day in either):
        year = either[0][0]
        coarser: set[Meaning] = {
            ("date", date) for y, m, d in either for date in ((None, m, d), (y, m, None), (None, m, None))
        }
        yield Figure(
            *match.span(),
            "date",
            frozenset(("date", date) for date in either),
            len(either) == 1,
            frozenset(coarser | ({("", Fraction(year))} if year else set())),
            passing=not (year or either[0][2]),
        )


def _clock(match: regex.Match[str], style: NumberStyle) -> Figure | None:
    minute = 30 if match["thirty"] else _whole(match["minute"])
    hour = _whole(match["hour"] or ("0" if match["word"].lower() == "midnight" else "12"))
    if hour > 24:
        return None
    if match["half"] or match["east"]:
        late = match["east"] in ("下午", "晚上", "午後", "오후") or match["half"] in ("p", "P")
        if match["until"] and hour % 12 > int(match["until"]) % 12:
            late = not late  # 9-5 pm
        hours = [hour % 12 + 12 * late] if hour <= 12 else [hour]
    elif match["word"] or match["full"] or style.full_clock or hour > 12 or match["hour"][0] == "0":
        hours = [hour % 24]
    else:
        hours = [hour % 12, hour % 12 + 12]
    meanings = frozenset(("clock", (one, minute)) for one in hours)
    zone = (match["zone"],) if match["zone"] else ()
    return Figure(*match.span(), "clock", meanings, len(hours) == 1, counts=zone)
