"""Units, currencies, scale words and months. Their names in each language come from Babel's CLDR data."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Generic, Literal, NamedTuple, TypeVar

import regex
from babel import Locale
from babel.numbers import format_compact_decimal, get_currency_name, get_currency_symbol
from babel.units import format_unit

from reflection.text.language import COMMON_WORDS

T = TypeVar("T")


class Unit(NamedTuple):
    dimension: str  # what can be converted exactly: "length", "months", or one currency such as "EUR"
    size: Fraction = Fraction(1)

    @property
    def family(self) -> str:
        """What is alike enough to be taken one for the other."""
        if self.dimension.isupper():
            return "money"
        return _FAMILIES.get(self.dimension, self.dimension)


_FAMILIES = {"months": "time", "workdays": "time", "celsius": "degrees", "fahrenheit": "degrees"}
# The units of each dimension, by their names in CLDR, each with its size.
_SIZES = {
    "time": "millisecond .001 second 1 minute 60 hour 3600 day 86400 week 604800",
    "months": "month 1 year 12 decade 120",
    "length": "nanometer 1e-9 millimeter .001 centimeter .01 meter 1 kilometer 1000 "
    "inch .0254 foot .3048 yard .9144 mile 1609.344",
    "area": "square-centimeter 1e-4 square-meter 1 square-kilometer 1e6 hectare 1e4 "
    "square-foot .09290304 acre 4046.8564224",
    "volume": "milliliter 1e-6 centiliter 1e-5 liter .001 cubic-meter 1 gallon .003785411784 "
    "quart .000946352946 pint .000473176473 cup .0002365882365 "
    "fluid-ounce 2.95735295625e-5 tablespoon 1.478676478125e-5 teaspoon 4.92892159375e-6",
    "mass": "microgram 1e-6 milligram .001 gram 1 kilogram 1000 tonne 1e6 "
    "ounce 28.349523125 pound 453.59237 ton 907184.74",
    "speed": "meter-per-second 1 kilometer-per-hour 5/18 mile-per-hour .44704",
    "data": "byte 1 kilobyte 1e3 megabyte 1e6 gigabyte 1e9 terabyte 1e12 megabit 125e3 gigabit 125e6",
    "power": "watt 1 kilowatt 1e3 megawatt 1e6 gigawatt 1e9",
    "energy": "kilowatt-hour 36e5 kilojoule 1e3 kilocalorie 4184",
    "frequency": "hertz 1 kilohertz 1e3 megahertz 1e6 gigahertz 1e9",
    "voltage": "volt 1",
    "current": "ampere 1 milliampere .001",
    "celsius": "celsius 1",
    "fahrenheit": "fahrenheit 1",
    "percent": "percent 1 permille .1",
}
_UNITS = {
    name: Unit(dimension, Fraction(size))
    for dimension, sizes in _SIZES.items()
    for name, size in zip(sizes.split()[::2], sizes.split()[1::2], strict=True)
}
_DOLLARS = "USD CAD AUD NZD SGD HKD TWD MXN"
_CURRENCIES = (
    f"{_DOLLARS} EUR GBP JPY CNY KRW INR CHF SEK NOK DKK PLN CZK HUF RUB UAH TRY BRL ZAR THB VND ILS AED"
)
# What CLDR does not list, or gives one meaning where it has several.
_ALSO = {
    "second": "s|secs|秒|초",
    "minute": "mins|m|分",
    "hour": "h|hrs|个小时|個小時|小時",
    "day": "d",
    "week": "wk|个星期|星期|週|週間|주일",
    "month": "mo|mos|個月|ヶ月|カ月|ヵ月|달",
    "year": "岁|歳|살",
    "workdays": "workday|workdays|Werktag|Werktage|Werktagen|Arbeitstage|Arbeitstagen|个工作日|工作日|営業日|영업일",
    "kilometer": "kms",
    "square-meter": "sqm|sq m|m2|㎡",
    "square-foot": "ft²|sqft",
    "liter": "l",
    "microgram": "mcg|µg",
    "kilogram": "kilo|kilos|kgs|公斤",
    "tonne": "tonne|tonnes|ton|tons",
    "pound": "lbs",
    "inch": "″",
    "kilometer-per-hour": "kph|kmh",
    "percent": "％|per cent|pct|퍼센트",
    "celsius": "℃|° C|ºC|C|degrees C|Celsius",
    "fahrenheit": "℉|° F|ºF|F|degrees F|Fahrenheit",
    "celsius fahrenheit": "°|degree|degrees|Grad|度|도",
    "points": "percentage point|percentage points|pp",
    _DOLLARS: "$|＄|bucks",
    "USD": "US$|U.S. dollars|美金",
    "CAD": "C$",
    "AUD": "AU$",
    "SGD": "S$",
    "JPY CNY": "¥|￥",
    "CNY TWD": "元|块|块钱",
    "CNY": "RMB",
    "JPY": "円",
    "KRW": "￦",
    "INR": "Rs|Rs.",
    "THB": "฿",
    "RUB": "₽|руб",
    "PLN": "zł",
    "TRY": "₺|TL",
    "SEK NOK DKK": "kr",
}
_HUNDREDTHS = {f"{_DOLLARS} EUR": "cent|cents|¢|ct|centimes|céntimos|centavos", "GBP": "p|pence|penny"}
_MISLEADING = {"in", "c", "am", "pm", "try", "real", "mi.", "pt", "us"}
_OTHER_SCRIPTS = ("zh", "zh_Hant", "ja", "ko", "th", "ru", "uk", "el", "ar", "he", "hi")
_NAME_COMES_FIRST = ("fr", "es", "it", "pt", "pl", "ru", "uk", "ar", "he")  # "dólares estadounidenses"
_ATTACHING = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}"
_END = regex.compile(rf"(?<=[{_ATTACHING}ー])|(?<=[^\s\w])|(?<=\S)(?![^\W{_ATTACHING}]|[²³]|['’&]\w)")
_LATIN = regex.compile(r"\p{Latin}")
_LONGEST = 28
_COUNTS = (1, 2, 5)  # one for each plural form
_LENGTHS: tuple[Literal["long", "short"], ...] = ("long", "short")


class Names(Generic[T]):
    """Names and what each may mean. Letter case counts in a name of one letter, and between Mb and MB."""

    def __init__(self) -> None:
        self._exact: dict[str, set[T]] = defaultdict(set)
        self._folded: dict[str, set[T]] = defaultdict(set)

    def add(self, name: str, *meanings: T) -> None:
        if name := " ".join(name.split()):
            self._exact[name].update(meanings)
            if len(name) > 1 and name.lower() not in _MISLEADING:
                self._folded[name.lower()].update(meanings)

    def get(self, name: str) -> frozenset[T]:
        exact = self._exact.get(name) if len(name) < 4 else None
        return frozenset(exact or self._folded.get(name.lower()) or ())

    def at(self, text: str, start: int) -> tuple[frozenset[T], int]:
        """The meanings of the longest name that starts here, and where it ends."""
        ahead = text[start : start + _LONGEST + 1].replace("\xa0", " ").replace("\u202f", " ")
        for end in reversed([found.end() for found in _END.finditer(ahead)]):
            if meanings := self.get(ahead[:end]):
                return meanings, start + end
        return frozenset(), start


def _languages(language: str) -> tuple[str, ...]:
    """Languages in Latin script are kept apart: three pies are not three feet."""
    return tuple(dict.fromkeys(("en", *([language] if language else COMMON_WORDS), *_OTHER_SCRIPTS)))


@cache
def unit_names(language: str) -> Names[Unit]:
    names = Names[Unit]()
    for code in _languages(language):
        for name, unit in _spelt(code):
            if language or code == "en" or name.lower() not in ("an", "pie", "pies", "once"):
                names.add(name, unit)
    for meanings, spellings in _ALSO.items():
        for name in spellings.split("|"):
            names.add(name, *(_UNITS.get(one, Unit(one)) for one in meanings.split()))
    for codes, spellings in _HUNDREDTHS.items():
        for name in spellings.split("|"):
            names.add(name, *(Unit(code, Fraction(1, 100)) for code in codes.split()))
    return names


@cache
def _spelt(language: str) -> list[tuple[str, Unit]]:
    return [pair for pair in dict.fromkeys(_spellings(language)) if pair[0] not in _MISLEADING]


@cache
def _cldr_units() -> list[tuple[str, Unit]]:
    """By their full names, such as "duration-day". Given a short one, Babel searches for it on every call."""
    full = {name.partition("-")[2]: name for name in map(str, Locale("en").unit_display_names)}
    return [(full[name], unit) for name, unit in _UNITS.items()]


def _spellings(language: str) -> Iterator[tuple[str, Unit]]:
    locale = Locale.parse(language)
    for (cldr_name, unit), count, length in product(_cldr_units(), _COUNTS, _LENGTHS):
        written = format_unit(count, cldr_name, length, locale=locale)
        name = written[1:].strip().rstrip(".") if written[0].isdigit() else ""
        # Other languages' short forms are too short to trust: "j", "a", "Mon".
        if language == "en" or (length == "long" and len(name) > 1) or not _LATIN.search(name):
            yield name, unit
            yield name.replace("meter", "metre").replace("liter", "litre"), unit
            if language == "de" and name.endswith("e"):
                yield name + "n", unit  # the dative
    for code in _CURRENCIES.split():
        yield from ((name, Unit(code)) for name in (code, get_currency_symbol(code, "en")))
        for count in _COUNTS:
            name = get_currency_name(code, count, locale)
            yield name, Unit(code)
            yield regex.split(r"[\s-]", name)[0 if language in _NAME_COMES_FIRST else -1], Unit(code)


@cache
def scale_names(language: str) -> Names[int]:
    """Words that multiply the number before them. A German Billion is a thousand English ones."""
    names = Names[int]()
    codes = (*([language] if language else COMMON_WORDS), "ru", "uk", "th", "hi", "ar")
    for code, power, count, length in product(codes, (3, 4, 5, 6, 7, 9, 12), _COUNTS, _LENGTHS):
        written = format_compact_decimal(count * 10**power, format_type=length, locale=code)
        digits, _, name = " ".join(written.split()).partition(" ")
        if digits == str(count) and len(name) > 2 and (language or not names.get(name)):
            names.add(name, 10**power)
            names.add(name.rstrip("."), 10**power)
    also = {"dozen": 12, "dozens": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "lakhs": 10**5}
    also |= {"million": 10**6, "crore": 10**7, "crores": 10**7, "mn": 10**6, "bn": 10**9, "tn": 10**12}
    for name, scale in also.items():
        names.add(name, scale)
    return names


@cache
def month_names(language: str) -> Names[int]:
    names = Names[int]()
    for code in _languages(language):
        for context in Locale.parse(code).months.values():
            for width in ("wide", "abbreviated"):
                for month, name in context[width].items():
                    names.add(name.rstrip("."), month)
    names.add("Sept", 9)
    return names
