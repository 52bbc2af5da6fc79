"""The numbers in an answer, and the one that it gives as its result."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from reflection.lab.grading import final

_POWERS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_SCALES = {
    "thousand": 3,
    "million": 6,
    "billion": 9,
    "trillion": 12,
    "万": 4,
    "만": 4,
    "亿": 8,
    "億": 8,
    "억": 8,
}
_CURRENCY = "[$€£¥₩₹]"
_PLAIN = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\(?:text\w*|math\w+|mbox)\s*\{([^{}]*)\}", r" \1"),
        (r"\\[dt]?frac\s*(?:\{\s*(-?[\d.,]+)\s*\}|(\d))\s*(?:\{\s*([\d.,]+)\s*\}|(\d))", r" \1\2/\3\4"),
        (r"(?<=\d)\{,\}", ","),
        (r"\\!|\\left|\\right|\\(?=[%$])|\^\{?\\circ\}?", ""),
        (r"\\[,; ]|\\[()\[\]]", " "),
        (r"\\times|\\cdot", "×"),
        (r"\^\s?[{(]\s*([-+]?\d+)\s*[})]", r"^\1"),
        (r"(?<!\d)- (?=\d+/)|(?<!\S)—(?=\d)|\b(?:negative|(?<!\d )minus) (?=\d)", "-"),
    )
]
# What has digits but is no number of its own: √2, m^2, CO2, x_1, a citation.
_NO_NUMBER = re.compile(
    r"(?:\\sqrt\{|√\(?)[\d.]+|(?<![\d.])[\d.]++ ?(?=\\pi|π|\\sqrt|√)"
    r"|(?<=[^\W\d])\^[-+]?\d+|_\{?\d+\}?(?!\w*_)|\[\^?\d{1,2}\](?=[.,\s\[]|$)"
    r"|(?<![A-Za-z\d])(?!(?:Rs|R|USD|EUR|GBP|CHF|x)\d)[A-Za-z]+\d[A-Za-z\d]*|(?<=\d[a-df-z])[23]\b|(?<=\d[ck]m)[23]\b"
)
_NUMBER = re.compile(
    rf"(?P<minus>(?<![A-Za-z\d)%])-{_CURRENCY}?)?(?:(?P<whole>\d{{1,9}}) {{1,2}}(?=\d{{1,2}}/\d))?"
    r"(?P<digits>\d{1,3}(?:[ ']\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)"
    r"(?:/(?P<under>[1-9]\d{0,30})|\^(?P<power>[-+]?\d{1,2})(?!\d)|(?:[eE]|\s?[×x*·]\s?10\^)(?P<ten>[-+]?\d{1,3})(?!\d))?"
    rf"(?:\s?(?P<unit>%|percent\b|{'|'.join(_SCALES)}))?"
)
_BARE = re.compile(rf"{_CURRENCY}?\s*(?!0\d)(?:{_NUMBER.pattern})\s?(?:{_CURRENCY}|\.)?")
_UNSETTLED = re.compile(r"\d(?: or | ?[+×*÷] ?| - )\$?\d")  # two guesses, or a sum not worked out
_ASIDE = re.compile(r"(?<=\S) \([^()\n]*\)")


class Number(NamedTuple):
    value: Fraction
    places: int | None  # the decimals that it was written with; None for a fraction or a power
    unit: str = ""

    @property
    def scaled(self) -> Fraction:
        power = _SCALES.get(self.unit, -2) if self.unit else 0
        return self.value * Fraction(10) ** power


def bare(text: str) -> Number | None:
    """The number, if the text is nothing else."""
    found = _BARE.fullmatch(plain(text).strip()) if len(text) < 200 else None
    return _number(found) if found else None


def all_in(text: str) -> list[Number]:
    text = plain(text)
    found = [number for match in _NUMBER.finditer(_NO_NUMBER.sub(" ", text)) if (number := _number(match))]
    return found or _spelt(text)


def result(answer: str) -> Number | None:
    """The one that is marked as the answer, or else the last."""
    for marked in final.marked(answer):
        for clause in re.split("[,;] ", _ASIDE.sub("", marked)):
            if found := all_in(part := clause.rpartition("=")[2]):
                return (
                    None
                    if found[1:] and _UNSETTLED.search(part) and not _is_restated(part, found)
                    else found[0]
                )
    last_line = next((line for line in reversed(answer.splitlines()) if re.search(r"\d", line)), answer)
    bold = [found[0] for part in final.bold(last_line) if len(found := all_in(part)) == 1 and ":" not in part]
    if len(bold) == 1 and "=" not in last_line.rpartition("**")[2] and not re.match(r"\W*Step", last_line):
        return bold[0]
    found = all_in(_ASIDE.sub("", last_line)) or all_in(answer)
    return found[-1] if found else None


def same(given: Number, wanted: Number) -> bool:
    """25% is 0.25, and 3.333 is the 3.33 that a sheet shows; but 0.54 is not 0.5."""
    if given.scaled == wanted.scaled:
        return True
    if given.unit and wanted.unit and _SCALES.get(given.unit) != _SCALES.get(wanted.unit):
        return False
    # A fraction, or a computer's long decimal, can only be written rounded.
    endless = wanted.places is None or wanted.places > 5
    return (
        given.value == wanted.value
        or (_is_rounded(wanted, given.value) and abs(wanted.value) * 10 ** (wanted.places or 0) >= 100)
        or (endless and _is_rounded(given, wanted.value) and _never_ends(wanted))
        or (given.places is None and _never_ends(given) and _is_rounded(wanted, given.value))
    )


def plain(text: str) -> str:
    """Without LaTeX and typography: ½, 10², −3 and \\frac{1}{2} as one would type them."""
    text = re.sub("[⁰¹²³⁴-⁹⁻⁺]+", lambda power: "^" + power[0].translate(_POWERS), text)
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
    text = re.sub("[−–‐‑‒]", "-", unicodedata.normalize("NFKC", text)).replace("⁄", "/").replace("’", "'")
    for pattern, replacement in _PLAIN:
        text = pattern.sub(replacement, text)
    return text


def _is_restated(text: str, found: list[Number]) -> bool:
    return " or " in text and same(found[1], found[0])


def _is_rounded(short: Number, value: Fraction) -> bool:
    places = short.places or 0
    return places >= 2 and short.value != 0 and abs(short.value - value) <= Fraction(1, 2 * 10**places)


def _never_ends(number: Number) -> bool:
    return 10**5 % number.value.denominator != 0


def _number(found: re.Match[str]) -> Number | None:
    """1,500 and 1.500,0 are one number; so are 1,5 and 1.5."""
    digits = re.sub("[ ']", "", found["digits"])
    if len(digits) > 1000:
        return None
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?", digits):
        digits = digits.replace(",", "")
    elif re.fullmatch(r"\d{1,3}(\.\d{3})+(,\d+|\.\d{3})|\d+,\d+", digits):
        digits = digits.replace(".", "").replace(",", ".")
    elif "," in digits or digits.count(".") > 1:
        digits = re.split("[.,]", digits)[-1]  # a list, such as 3,4,5
    value = Fraction(digits) / int(found["under"] or 1) * Fraction(10) ** int(found["ten"] or 0)
    value = (value and value ** int(found["power"] or 1)) + int(found["whole"] or 0)
    places = None if found["under"] or found["power"] or found["ten"] else len(digits.partition(".")[2])
    return Number(-value if found["minus"] else value, places, found["unit"] or "")


def _spelt(text: str) -> list[Number]:
    from text_to_num import alpha2digit

    digits = _NO_NUMBER.sub(" ", plain(alpha2digit(text[-2000:], "en", 0)))
    return [number for match in _NUMBER.finditer(digits) if (number := _number(match))]
