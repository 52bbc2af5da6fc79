"""Finding written sums such as “3 boxes × $4 = $12”, and working them out again.

A false alarm would send a right answer back, so whatever might be algebra or a change of units is skipped.
"""

import ast
import math
import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

import regex

_MAX_SIDE_CHARS = 200
_NUMBER = r"\d{1,3}(?:,\d{3}){1,4}(?!\d)(?:\.\d{1,12})?|\d{1,15}(?:\.\d{1,12})?|\.\d{1,12}"
_UNIT = r"(?:(?: |/)(?!(?:x|and|or|of|is|so|to|by|times|plus|minus|than|then)\b)\p{L}{2,}\b){1,4}"
_OPERAND = rf"\(*+\p{{Sc}}?(?:{_NUMBER})%?(?P<unit>{_UNIT})?\)*+"
_CHAIN = rf"{_OPERAND}(?: ?(?:[-+*/×÷−]|(?<=[ \d])x(?=[ \d])) ?{_OPERAND})"
_LEFT = regex.compile(rf"(?<![\w.,\p{{Sc}}]){_CHAIN}+ *$")
_RIGHT = regex.compile(rf" *(?P<value>[-−]?{_CHAIN}*+)")
# What makes the figures beside it only a part of something larger: x + 3 + 2, 15% of 2 + 4, 2 1/2, 12:30.
_JOINED_BEFORE = regex.compile(
    r"(?:[\w)%][ ]*[-−]|[+*/×÷^√·)%!{\d]|\d[:,]|\\\w+|\b(?:x|times|plus|minus|by)|(?:[\d%]|half) of)[ ]*$|[-−]$"
)
_JOINED_AFTER = regex.compile(
    r"[\w^!(]|[:,]\d| *(?:[+*/×÷^·\\\d]|[-−] ?\w\b|x\b|[Rr] ?\d|(?:(?:and|with|of|or)\b|,).{0,30}(?:remainder|left))"
)
_SCALED = regex.compile(r"\b(?:dozens?|hundred|thousand|million|billion|remainder|squared|cubed)\b")
_UNIT_CHANGES = (7, 12, 24, 60, 100, 1000)
_MEASURES = {"second", "minute", "hour", "day", "week", "month", "year", "cent", "feet", "cm", "km", "kg"}
_SIGNS = str.maketrans({"×": "*", "x": "*", "÷": "/", "−": "-"})
_OPERATORS: dict[type, Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


class Sum(NamedTuple):
    quote: str
    expression: str  # without its units
    stated: str
    result: str
    right: bool


def sums(text: str) -> Iterator[Sum]:
    for sign in regex.finditer(r"(?<![=<>!])=(?![=>])", text):
        before = text[max(0, sign.start() - _MAX_SIDE_CHARS) : sign.start()].rpartition("\n")[2]
        after = text[sign.end() : sign.end() + _MAX_SIDE_CHARS].partition("\n")[0]
        left, right = _LEFT.search(before), _RIGHT.match(after)
        if not (left and right) or _SCALED.search(left[0] + right[0]):
            continue
        if _JOINED_BEFORE.search(before[: left.start()].lstrip(" \t*-")) or _JOINED_AFTER.match(
            after, right.end()
        ):
            continue
        if found := _worked_out(left, right):
            yield found


def _worked_out(left: regex.Match[str], right: regex.Match[str]) -> Sum | None:
    expression, stated = _bare(left[0]), _bare(right["value"])
    units = {unit.split()[0].removesuffix("s") for unit in left.captures("unit")}
    if regex.search(r"[-+]", expression) and ("%" in expression or (units & _MEASURES and len(units) > 1)):
        return None  # $80 - 10%, or 2 hours + 30 minutes
    try:
        value, claimed = _value(expression), _value(stated)
    except (SyntaxError, ValueError, ZeroDivisionError):
        return None
    if value != claimed and not regex.fullmatch(r"-?[\d.]+%?", stated):
        return None  # a running total, as in 2 + 3 = 5 + 4 = 9
    in_percent = stated.endswith("%")
    last_place = Fraction(1, 10 ** (len(stated.rstrip("%").partition(".")[2]) + 2 * in_percent))
    # Rounded up or down at the last place shown, a figure is still right.
    is_right = abs(value - claimed) < last_place or (in_percent and abs(value / 100 - claimed) < last_place)
    if units or right["unit"] or "%" in expression:
        is_right = is_right or any(value * n == claimed or value == claimed * n for n in _UNIT_CHANGES)
    quote = f"{left[0]}={right[0]}".removesuffix(right["unit"] or "")
    result = _shown(value * 100) + "%" if in_percent and "100" not in expression else _shown(value)
    return Sum(quote, expression, stated, result, is_right)


def _bare(side: str) -> str:
    without_units = regex.sub(rf"{_UNIT}|\p{{Sc}}|,", "", side).translate(_SIGNS)
    return regex.sub(r"(?<=\S) *([-+*/]) *", r" \1 ", without_units.strip())


def _value(expression: str) -> Fraction:
    # Numbers become strings, so that 0.1 stays exact and 08 is no syntax error.
    quoted = regex.sub(r"([\d.]+)(%?)", lambda found: f"'{found[1]}{'e-2' if found[2] else ''}'", expression)
    return _evaluate(ast.parse(quoted, mode="eval").body)


def _evaluate(node: ast.expr) -> Fraction:
    match node:
        case ast.Constant(str(number)):
            return Fraction(number)
        case ast.UnaryOp(ast.USub(), operand):
            return -_evaluate(operand)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_evaluate(left), _evaluate(right))
    raise ValueError("not arithmetic")


def _shown(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value)
    places = 2 if abs(value) >= 1 else 2 - math.floor(math.log10(abs(value)))
    return f"{float(value):.{places}f}".rstrip("0").rstrip(".")
