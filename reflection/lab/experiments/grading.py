"""Grading an answer against the one that was expected."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from reflection.text.words import find_term

Grade = Literal["exact", "contains", "number", "checks", "judge"]
BY_EXPECTED = ("exact", "contains", "number")
_NUMBER = re.compile(
    r"(?P<minus>(?<![\w)%])-[$€£¥₩]?)?"
    r"(?P<digits>\d{1,3}(?:[ ']\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)"
    r"(?:/(?P<under>[1-9]\d{0,30}))?"
)
_BARE_NUMBER = re.compile(rf"[$€£¥₩]?\s?(?!0\d)(?:{_NUMBER.pattern})\s?[%$€£¥₩.]?")
_WORKED = "####"  # in a worked solution, the result follows this mark
_WRAPPING = " \t\n*_`\"'“”‘’()[].!。"


def choose(expected: Sequence[str]) -> Grade:
    """The way to grade that suits these expected answers."""
    results = [_result(text) for text in expected]
    if not results:
        return "judge"
    if all(_BARE_NUMBER.fullmatch(_normal(result)) for result in results):
        return "number"
    # As a word to look for, the choice “A” would be found in most sentences.
    return "exact" if all(re.fullmatch("[a-z]", _bare(result)) for result in results) else "contains"


def matches(answer: str, expected: str, grade: Grade) -> bool:
    wanted = _result(expected)
    if grade == "exact":
        return _bare(answer) == _bare(wanted)
    if grade == "number" and (number := last_number(wanted)) is not None:
        return last_number(answer) == number
    if _BARE_NUMBER.fullmatch(_normal(wanted)):
        return last_number(wanted) in map(_value, _NUMBER.finditer(_normal(answer)))
    return bool(find_term(_normal(answer), _normal(wanted).rstrip(".!。") or wanted))


def last_number(text: str) -> Fraction | None:
    found = list(_NUMBER.finditer(_normal(text)))
    return _value(found[-1]) if found else None


def _value(number: re.Match[str]) -> Fraction | None:
    """1,500 and 1.500,0 are one number; so are 1,5 and 1.5."""
    digits = re.sub("[ ']", "", number["digits"])
    if len(digits) > 1000:
        return None
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?", digits):
        digits = digits.replace(",", "")
    elif re.fullmatch(r"\d{1,3}(\.\d{3})+(,\d+|\.\d{3})|\d+,\d+", digits):
        digits = digits.replace(".", "").replace(",", ".")
    elif "," in digits or digits.count(".") > 1:
        digits = re.split("[.,]", digits)[-1]  # a list, such as 3,4,5
    return Fraction(digits) / int(number["under"] or 1) * (-1 if number["minus"] else 1)


def _result(expected: str) -> str:
    return expected.rpartition(_WORKED)[2].strip() or expected


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("{,}", ",").replace("’", "'")


def _bare(text: str) -> str:
    folded = " ".join(_normal(text).casefold().split())
    return folded.strip(_WRAPPING) or folded
