"""The numbers in an answer, and the one that it gives as its result. The figures check's reader reads each numeral."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from reflection.checks.quantities.numerals import RAISED, Numeral, numerals
from reflection.checks.quantities.style import NumberStyle
from reflection.lab.grading import final

_STYLE = NumberStyle("en", decimal=".")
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
_LIST = re.compile(r"(?<![\d,])\d+(?:,\d\d?){2,}(?![\d,])")  # 3,4,5
_SLOT = "\ue000"  # stands for a numeral, in what follows
_NUMBER = re.compile(
    rf"(?P<minus>(?<![A-Za-z{_SLOT})%])-{_CURRENCY}?)?(?P<whole>{_SLOT} {{1,2}}(?={_SLOT}/{_SLOT}))?{_SLOT}"
    rf"(?:(?P<sign>/|\^[-+]?|\s?[×x*·]\s?(?P<ten>{_SLOT})\^[-+]?){_SLOT})?(?P<percent>\s?(?:%|percent\b))?"
)
_BARE = re.compile(rf"{_CURRENCY}?\s*(?:{_NUMBER.pattern})\s?(?:{_CURRENCY}|\.)?")
_UNSETTLED = re.compile(r"\d(?: or | ?[+×*÷] ?| - )\$?\d")  # two guesses, or a sum not worked out
_ASIDE = re.compile(r"(?<=\S) \([^()\n]*\)")


class WrittenNumber(NamedTuple):
    value: Fraction
    places: int | None  # the decimals that it was written with; None for a fraction or a power
    scale: Fraction = Fraction(1)  # of a word or sign after it: 2 million, 25%

    @property
    def scaled(self) -> Fraction:
        return self.value * self.scale


def bare(text: str) -> WrittenNumber | None:
    """The number, if the text is nothing else. 007 is a name."""
    outline, found = _outline(text := plain(text).strip()[:200], spelt=False)
    return (
        _numbers(outline, found)[0]
        if _BARE.fullmatch(outline) and not re.match(r"[^\d.]*0\d", text)
        else None
    )


def all_in(text: str) -> list[WrittenNumber]:
    """Numbers in words count only where there are no digits."""
    text = _LIST.sub(lambda listed: listed[0].replace(",", ", "), _NO_NUMBER.sub(" ", plain(text)))
    return _numbers(*_outline(text, spelt=False)) or _numbers(*_outline(text[-2000:], spelt=True))


def result(answer: str) -> WrittenNumber | None:
    """The one that is stated as the answer, or else the last."""
    for stated in final.stated(answer):
        for clause in re.split("[,;] ", _ASIDE.sub("", stated)):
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


def same(given: WrittenNumber, wanted: WrittenNumber) -> bool:
    """25% is 0.25, and 3.333 is the 3.33 that a sheet shows; but 0.54 is not 0.5."""
    if given.scaled == wanted.scaled:
        return True
    if len({given.scale, wanted.scale} - {1}) > 1:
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
    text = re.sub("[⁰¹²³⁴-⁹⁻]+", lambda power: "^" + power[0].translate(RAISED), text)
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
    text = re.sub("[−–‐‑‒]", "-", unicodedata.normalize("NFKC", text)).replace("⁄", "/").replace("’", "'")
    for pattern, replacement in _PLAIN:
        text = pattern.sub(replacement, text)
    return text


def _is_restated(text: str, found: list[WrittenNumber]) -> bool:
    return " or " in text and same(found[1], found[0])


def _is_rounded(short: WrittenNumber, value: Fraction) -> bool:
    places = short.places or 0
    return places >= 2 and short.value != 0 and abs(short.value - value) <= Fraction(1, 2 * 10**places)


def _never_ends(number: WrittenNumber) -> bool:
    return 10**5 % number.value.denominator != 0


def _outline(text: str, *, spelt: bool) -> tuple[str, list[Numeral]]:
    """The text with a slot for each numeral, and those numerals."""
    text = text.replace(_SLOT, " ")
    found = [one for one in numerals(text, _STYLE) if one.values and one.spelt == spelt]
    edges = [0, *(edge for one in found for edge in (one.start, one.end)), len(text)]
    return _SLOT.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)), found


def _numbers(outline: str, found: list[Numeral]) -> list[WrittenNumber]:
    """Joins numerals into what they write together: -3, 1 1/2, 2^10, 1.5 × 10^6, 25%."""
    waiting, joined = iter(found), []
    for match in _NUMBER.finditer(outline):
        whole = next(waiting).values[0] if match["whole"] else 0
        numeral = next(waiting)
        value, sign = numeral.values[0] / numeral.scale, match["sign"]
        base = next(waiting).values[0] if match["ten"] else value
        if sign == "/":
            value /= next(waiting).values[0] or 1
        elif sign:
            power = min(int(next(waiting).values[0]), 999) * (-1 if "-" in sign else 1)
            value = (value if match["ten"] else 1) * (base and base**power)
        places = (
            None if sign or (value * 10 ** max(0, numeral.places)).denominator > 1 else max(0, numeral.places)
        )
        scale = Fraction(numeral.scale, 100 if match["percent"] else 1)
        joined.append(WrittenNumber(-(whole + value) if match["minus"] else whole + value, places, scale))
    return joined
