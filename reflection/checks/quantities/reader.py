"""Every figure in a text: amounts with their sign, dates, times, and codes such as phone numbers."""

from collections.abc import Iterator
from fractions import Fraction

import regex

from reflection.checks.quantities.amounts import Amount, Figure, Meaning, amounts
from reflection.checks.quantities.moments import moments
from reflection.checks.quantities.style import NumberStyle
from reflection.checks.quantities.units import unit_names
from reflection.text.language import COMMON_WORDS

LINK = r"(?:https?://|www\.)[!-~]+"
_NUMBERING = r"\d{1,3}(?:\.\d{1,2}){0,3}+(?!\d)"
_NO_FIGURE = regex.compile(
    rf"{LINK}|(?<![\w.+-])[\w.+-]{{1,64}}+@[\w.-]+|^[ \t>#*]*+\d{{1,2}}[.)、](?=[ \t]+\S|\p{{Han}})"
    r"|(?<![\w.-])[\w.-]{1,80}+(?<=\.(?:pdf|md|txt|docx|html|csv|xlsx)\.?)"
    r"|\d\ufe0f?\u20e3"
    r"|[\[【](?:\^|doc ?)?\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,20}(?:†[^】\n]{0,40})?[\]】]",
    regex.M,
)
_REFERENCE = regex.compile(
    r"(?:\b(?:source|passage|doc(?:ument)?|ref(?:erence)?|citation|footnote|note|step|option|section|clause"
    r"|chapter|article|paragraph|table|figure|page|quelle|schritt|fuente|paso|étape)s?\b|\bpp?\.|§|来源|출처|步骤)"
    rf"(?: ?#?|: (?=\d\d?[)\]])){_NUMBERING}(?:(?:, ?| and |[-–]){_NUMBERING}(?=[,;)\].:]| and)){{0,9}}"
    r"|\(\d\)|第[\d一二三四五六七八九十]+",
    regex.I,
)
_PHONE = regex.compile(
    r"(?<![\w.,+-])(?:\+\d{1,3}(?:[ .-]?\(?\d{1,4}\)?){2,5}(?<=\d{3}|\d\d[ .-]\d\d)"
    r"|(?:1[ -])?(?:\(\d{2,4}\) ?|\d{2,4}[-.](?=\d+[-.]\d{4}))\d{3,4}[-. ]\d{4})(?![.,]?\d)"
)
_NAME = regex.compile(r"(?<![A-Za-z\d])[A-Za-z]{1,12}+\d[A-Za-z\d]*+(?:\.\d+)*+")
# What an answer counts of itself, and words that are seldom meant as an amount.
_OWN_COUNTS = regex.compile(r"(?:option|way|step|thing|reason|choice|tip|alternative|question)s")
_TURNS_OF_PHRASE = regex.compile(r"(?i)an? (?!dozen)|[十一][分度块]$|\d+(?:st|nd|rd|th)\b")
_MINUS = regex.compile(
    r"(?r)(?:(?<![\dA-Za-z%)°.,-]|\d )[-−–]|(?<=\d )−|\b(?<!\d |or )(?:minus|negative) |零下|영하 ?)\Z",
    regex.I,
)
_BELOW_ZERO = regex.compile(r" below (?:zero|freezing)")
_RANGE = regex.compile(r" ?[-–—~〜到至] ?| (?:to|or|and|bis|und|à|a|et|y) (?P<sign>[-−+])?")
_SEASON = regex.compile(r"20\d\d[-–/][1-4]\d")
_BETWEEN = regex.compile(r"(?r)\b(?:between|zwischen|entre) \Z", regex.I)
_COUNTED = regex.compile(r"(?:st|nd|rd|th)?\+?[ -]?(?:(\p{Han}|\p{Hangul})|(\p{L}+)(?: (\p{L}+))?)")


def figures(text: str, style: NumberStyle) -> list[Figure]:
    """In the order of the text. List numbers, citations and addresses are no figures."""
    found: list[Figure] = []
    rest = _NO_FIGURE.sub(lambda match: "\0" * len(match[0]), text)
    for read in (moments, _codes):
        signs, taken = list(rest), set()
        for figure in read(rest, style):
            span = (figure.start, figure.end)
            if span in taken or "\0" not in signs[figure.start : figure.end]:
                taken.add(span)
                signs[figure.start : figure.end] = "\0" * (figure.end - figure.start)
                found.append(figure)
        rest = "".join(signs)
    return sorted([*found, *_amounts(rest, style)], key=lambda figure: figure.start)


def _codes(text: str, style: NumberStyle) -> Iterator[Figure]:
    names = unit_names(style.language)
    for match in _PHONE.finditer(text):
        digits = regex.sub(r"\D", "", match[0])
        if len(digits) > 8:  # the last nine are the same with or without a country's prefix
            yield Figure(*match.span(), "code", frozenset([("code", digits[-9:])]))
    for match in _NAME.finditer(text):
        letters = match[0].rstrip("0123456789.")
        is_price = len(letters) > 1 and any(unit.family == "money" for unit in names.get(letters))
        if not (is_price or names.get(match[0]) or letters == "x"):
            yield Figure(*match.span(), "code", frozenset([("code", match[0].upper())]), passing=True)


def _amounts(text: str, style: NumberStyle) -> list[Figure]:
    references = {at for match in _REFERENCE.finditer(text) for at in range(*match.span())}
    row: list[Amount] = []
    for amount in amounts(text, style):
        if amount.start in references and (not amount.units or "第" in text[amount.start - 1 : amount.start]):
            continue
        if row and not row[-1].units and (fraction := _fraction(row[-1], amount, text)):
            row[-1] = fraction
            continue
        if row and _SEASON.fullmatch(text, row[-1].start, amount.end):
            amount = amount._replace(number=amount.number._replace(values=(amount.number.values[0] + 2000,)))
        if row and _is_range(row[-1], amount, text):
            row[-1], amount = _shared(row[-1], amount)
        row.append(amount)
    found: list[tuple[Amount, Figure]] = []
    for amount in row:
        if figure := _figure(amount, text, style):
            if found and (whole := _compound(*found[-1], amount, figure, text)):
                found[-1] = amount, whole
            else:
                found.append((amount, figure))
    return [figure for _, figure in found]


def _fraction(above: Amount, below: Amount, text: str) -> Amount | None:
    top, bottom = above.number.values, below.number.values
    has_slash = text[above.end : below.start] in ("/", "⁄")
    if has_slash and len(top) == len(bottom) == 1 and top[0] < bottom[0] <= 16:
        return below._replace(start=above.start, number=below.number._replace(values=(top[0] / bottom[0],)))
    return None


def _is_range(low: Amount, high: Amount, text: str) -> bool:
    link = _RANGE.fullmatch(text, low.end, high.start)
    if link and link[0].strip() in ("and", "und", "et", "y"):
        return bool(_BETWEEN.search(text, max(0, low.start - 12), low.start))
    if link and link["sign"]:
        return True
    return bool(link) and min(low.number.values, default=0) <= max(high.number.values, default=0)


def _shared(low: Amount, high: Amount) -> tuple[Amount, Amount]:
    """Both ends of 3-5 days are days, and both ends of $2-3 million are millions of dollars."""
    scale, values = high.number.scale, low.number.values
    if low.number.scale == 1 and values and max(values) * scale <= max(high.number.values, default=0):
        low = low._replace(number=low.number._replace(values=tuple(value * scale for value in values)))
    leads = low.start < low.number.start
    return (
        low._replace(units=low.units or high.units, per=low.per or high.per),
        high._replace(units=high.units or (low.units if leads else frozenset())),
    )


def _figure(amount: Amount, text: str, style: NumberStyle) -> Figure | None:
    number, start, end = amount.number, amount.start, amount.end
    written = text[number.start : number.end]
    if not number.values:
        return Figure(start, end, "code", frozenset([("code", written)]), passing="," in written)
    minus = _MINUS.search(text, max(0, start - 12), start)
    below = _BELOW_ZERO.match(text, end)
    negative = minus or below or regex.search("[-−]", text[start : number.start])
    values = [-value if negative else value for value in number.values]
    start, end = minus.start() if minus else start, below.end() if below else end
    meanings: set[Meaning] = {
        (unit.dimension, value * unit.size) for unit in amount.units for value in values
    }
    if amount.or_scale or not amount.units:
        meanings |= {("", value * (amount.or_scale or 1)) for value in values}
    counts = () if amount.units else _counted(text, end, values[0], style)
    passing = number.spelt and not amount.units and (abs(values[0]) <= 12 or not written.isascii())
    if passing and (abs(values[0]) < 2 or written[0] in "万萬千百"):
        return None  # "one" is mostly a pronoun, and 千万 "by all means"
    passing = passing or bool(_TURNS_OF_PHRASE.match(text[start : end + 2 * written.isascii()]))
    passing = passing or (abs(values[0]) <= 12 and any(map(_OWN_COUNTS.fullmatch, counts)))
    family = min((unit.family for unit in amount.units), default="")
    figure = Figure(start, end, family, frozenset(meanings), sure=len(values) == 1, passing=passing)
    return figure._replace(numbers=frozenset(values), per=amount.per, counts=counts)


def _counted(text: str, end: int, value: Fraction, style: NumberStyle) -> tuple[str, ...]:
    after = _COUNTED.match(text, end)
    if not after or (1900 <= value <= 2100 and text[end - 4 : end].isdigit()):
        return ()
    words = [word.lower() for word in after.groups() if word]
    common = COMMON_WORDS[style.language or "en"]
    return () if words[0] in common else tuple(word for word in words if word not in common)


def _compound(first: Amount, larger: Figure, second: Amount, smaller: Figure, text: str) -> Figure | None:
    """1 hour 30 minutes, or 5 dollars and 50 cents."""
    link = text[first.end : second.start]
    if link not in ("", " ", " and ") or not (larger.sure and smaller.sure and first.units and second.units):
        return None
    sizes = {unit.dimension: unit.size for unit in first.units}
    rest = {dimension: value for dimension, value in smaller.meanings if isinstance(value, Fraction)}
    meanings = frozenset(
        (dimension, value + rest[dimension])
        for dimension, value in larger.meanings
        if isinstance(value, Fraction) and 0 < rest.get(dimension, 0) < sizes.get(dimension, 0)
    )
    if not meanings or first.units == second.units:
        return None
    parts = larger.meanings | smaller.meanings if link == " and " else frozenset()
    return larger._replace(
        end=smaller.end, meanings=meanings, implies=parts, numbers=frozenset(), per=smaller.per
    )
