"""A number with the currency, unit and rate that stand beside it, and the form in which figures are compared."""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from typing import NamedTuple

import regex

from reflection.checks.quantities.numerals import Numeral, numerals
from reflection.checks.quantities.style import NumberStyle
from reflection.checks.quantities.units import Names, Unit, unit_names

_DAY, _WORKDAY = Unit("time", Fraction(86400)), Unit("workdays")
_CURRENCY = regex.compile(
    r"(?r)(?<![A-Za-z])(?P<name>[A-Z]{0,2}\p{Sc}|[A-Z]{3}|Rs\.?|百分之)[ \xa0\u202f]?[-−]?\Z"
)
_LETTER = regex.compile(r"(?:(?P<name>[kKmMB]|MM|(?<=\d)[bT])| (?P<name>[kKMB]))(?![\w²³/])")
_LETTERS = {"k": 10**3, "m": 10**6, "b": 10**9, "t": 10**12}
_GAP = regex.compile(
    r"(?:,[-–]|\+(?= ?\p{L})|\)(?<=\(\d{1,4}\)))?[ \xa0\u202f\u2009]?(?:[-‑](?=\p{L}))?(?:(?:de |d['’]|of an? )(?=\p{L}))?"
)
_SORT = regex.compile(
    r"(?:(?:(?P<work>business|working|work)|calendar|full|whole|consecutive|more|additional|extra)[ -])+",
    regex.I,
)
_WORKING = regex.compile(r" (?:ouvr(?:é|able)s?|hábiles|laborables|lavorativi|úteis)\b")
_PER = regex.compile(r" ?/ ?| (?:per|an?|each|every|pro|im|par|por|al) ", regex.I)
_WORD = regex.compile(r" ?\p{L}{2,20}+")
_HALF_MORE = regex.compile(r" and a half\b|半| ?반\b")
_INCHES = regex.compile(r"in(?=[.,;)]|$| ?[x×] ?\d)", regex.M)
_EVERY = regex.compile(r" (hour|dai|week|month|year|annual)ly\b", regex.I)

Meaning = tuple[str, Hashable]  # a dimension, and the value in its base unit; a bare number has ""


class Figure(NamedTuple):
    start: int
    end: int
    family: str  # "money", "time", "date", "clock", "code"…, or "" for a bare number
    meanings: frozenset[Meaning]  # all that its unit may mean: $5 is 5 USD, 5 CAD…
    sure: bool = True  # False if its digits can be read in two ways
    implies: frozenset[Meaning] = frozenset()  # 14 March 2025 bears out March 2025
    numbers: frozenset[Fraction] = frozenset()  # as written, without the unit
    per: frozenset[Unit] = frozenset()
    counts: tuple[str, ...] = ()  # the words after a bare number: 650 loyalty points
    passing: bool = False  # may be only a turn of phrase or a name: two options, X500


class Amount(NamedTuple):
    start: int
    end: int
    number: Numeral
    units: frozenset[Unit] = frozenset()  # all that its name may mean; empty with no known name
    per: frozenset[Unit] = frozenset()  # the month in $50 a month
    or_scale: int = 0  # 5m may be five million too


def amounts(text: str, style: NumberStyle) -> Iterator[Amount]:
    names, end = unit_names(style.language), 0
    for number in numerals(text, style):
        if number.start >= end:  # else it is a part of the last unit: m2, pour cent
            amount = _amount(text, number, names, end)
            end = amount.end
            yield amount


def _amount(text: str, number: Numeral, names: Names[Unit], earliest: int) -> Amount:
    start, currency = number.start, frozenset[Unit]()
    if before := _CURRENCY.search(text, max(earliest, start - 6), start):
        known = frozenset(unit for unit in names.get(before["name"]) if unit.family == "money")
        other = frozenset([Unit(f"SIGN {before['name']}")] if not before["name"][-1].isalpha() else [])
        currency = names.get("%") if before["name"] == "百分之" else known or other - {Unit("SIGN Rs.")}
        start = before.start() if currency else start
    units, end = _unit(text, number.end, names)
    or_scale = 0
    if not number.spelt and (letter := _LETTER.match(text, number.end)):
        scale = _LETTERS[letter["name"][0].lower()]
        if currency or not units:
            number = number.scaled(scale, letter.end())
            units, end = _unit(text, number.end, names)
        else:
            or_scale = scale
    if units and (half := _HALF_MORE.match(text, end)):
        number, end = number.and_a_half(number.end), half.end()
    if text[end - 1] in "年년" and len(text[start:end]) > 4 and 1900 <= max(number.values, default=0) <= 2100:
        units = frozenset()  # a year's number
    if currency:
        units, end = (currency & units, end) if currency & units else (currency, number.end)
    if units and all(unit.family == "money" for unit in units) and number.scale == 1:
        number = _as_money(number)
    return Amount(start, end, number, units, _rate(text, end, names, 0 if units else 2), or_scale)


def _as_money(number: Numeral) -> Numeral:
    """Prices seldom have three decimals. So 1.500 € is 1500, or in English at least may be."""
    if number.grouped:
        return number._replace(values=(*number.values, number.grouped))
    return number._replace(values=(max(number.values),), places=0) if len(number.values) > 1 else number


def _unit(text: str, start: int, names: Names[Unit]) -> tuple[frozenset[Unit], int]:
    at = gap.end() if (gap := _GAP.match(text, start)) else start
    if inches := _INCHES.match(text, at):
        return names.get("inch"), inches.end()
    sort = _SORT.match(text, at)
    units, end = names.at(text, sort.end() if sort else at)
    is_the_next_ones = regex.match(r"\p{Sc}-?\d", text[end - 1 : end + 2])  # item 5 $10
    if not units or is_the_next_ones or (text[at:end] == "second" and text[start - 1].isalpha()):
        return frozenset(), start
    if units == {_DAY} and ((after := _WORKING.match(text, end)) or (sort and sort["work"])):
        return frozenset([_WORKDAY]), after.end() if after else end
    return units, end


def _rate(text: str, at: int, names: Names[Unit], nouns: int) -> frozenset[Unit]:
    """Past what is counted, as in 2,000 requests a day, and past what is no unit, as in $5 per user per month."""
    for _ in range(4):
        if every := _EVERY.match(text, at):
            return names.get({"dai": "day", "annual": "year"}.get(every[1].lower(), every[1]))
        per = _PER.match(text, at)
        if per and (units := names.at(text, per.end())[0]):
            return units
        word = _WORD.match(text, per.end() if per else at)
        if not word or not (per or nouns):
            break
        at, nouns = word.end(), max(0, nouns - 1)
    return frozenset()
