"""Working out one written sum exactly. It is wrong only if no fair reading of it is right."""

import ast
import math
import operator
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, pairwise, product
from typing import Literal, NamedTuple

import regex

from reflection.checks.quantities.amounts import Amount
from reflection.checks.quantities.numerals import RAISED
from reflection.checks.quantities.units import Unit

Status = Literal["right", "wrong", "not checked"]
_UNIT_CHANGES = {
    "time": (7, 12, 24, 52, 60, 365),
    "money": (100,),
    "length": (3, 12, 100, 1000),
    "mass": (16, 1000),
    "volume": (1000,),
}
_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_MAX_BITS = 600


class SumToken(NamedTuple):
    letter: str  # its part in the grammar of `sums`
    start: int
    end: int
    written: str
    amount: Amount | None = None


class Sum(NamedTuple):
    status: Status
    expression: str = ""  # the left side, without units
    stated: str = ""
    result: str = ""
    quote: str = ""  # as the draft has it


NOT_CHECKED = Sum("not checked")


class _Reading(NamedTuple):
    mark: int = 0  # which of the values of 1.500
    convert: bool = False  # 2 hours + 30 minutes
    relative: bool = False  # $80 - 10%
    scaled: bool = True  # 84 / 12 = 7 dozen leaves the dozen out


def work_out(left: Sequence[SumToken], right: Sequence[SumToken], *, roughly: bool) -> Sum:
    try:
        return _work_out(left, right, roughly)
    except (SyntaxError, KeyError, ValueError, ArithmeticError, RecursionError):  # KeyError: a root, or 9^999
        return NOT_CHECKED


def _work_out(left: Sequence[SumToken], right: Sequence[SumToken], roughly: bool) -> Sum:
    given, results = ([piece.amount for piece in side if piece.amount] for side in (left, right))
    result = results[0]
    mixed = _mixes_units([*given, *results])
    adds = not any(piece.letter in "*/^o" and after.letter != "w" for piece, after in pairwise(left))
    convertible = adds and len({_unit(amount).dimension for amount in [*given, *results]}) == 1
    relative = any(map(_is_percent, given)) and not all(map(_is_percent, given)) and not _is_percent(result)
    marks = (0, -1) if any(len(amount.number.values) > 1 for amount in [*given, *results]) else (0,)
    converts = (True,) if mixed and convertible else (False, True) if mixed else (False,)
    readings = [_Reading(*one) for one in product(marks, converts, (True, False) if relative else (False,))]
    if result.number.scale == 12:
        readings.append(_Reading(scaled=False))
    # In a running total, 2 + 3 = 5 + 4 = 9, the result is the first number of the next sum.
    first = right[: next(at for at, piece in enumerate(right) if piece.amount) + 1]
    claims = [right, first] if len(results) > 1 and first[0].letter != "(" else [right]
    pairs = []
    for reading, claim in product(readings, claims):
        step = _step(result, reading) if claim is first or len(results) == 1 else Fraction(0)
        pairs += [(value, _value(claim, reading), step) for value in _values(left, result, reading)]
    shown = _for_writer(left, right, result, readings[0])
    if any(_is_right(value, claimed, step, roughly) for value, claimed, step in pairs):
        return Sum("right", *shown)
    near = any(abs(value - claimed) < max(step, abs(value) / 20 * roughly) for value, claimed, step in pairs)
    if near or (mixed and not convertible) or _may_change_unit(left, given, result, *pairs[0][:2]):
        return NOT_CHECKED
    return Sum("wrong", *shown)


def _is_right(value: Fraction, claimed: Fraction, step: Fraction, roughly: bool) -> bool:
    """Rounding is right at a decimal place, from 100 up, or after ≈. So is cutting off endless decimals."""
    if value == claimed or (0 < step < 1e-12 and math.isclose(value, claimed)):  # a computer's last digits
        return True
    endless = 10**30 % value.denominator != 0
    cut_off = endless and 0 < abs(value) - abs(claimed) < step and value * claimed > 0
    may_round = step > 0 and (roughly or step.denominator > 1 or abs(value) >= 100 * step)
    return may_round and (abs(value - claimed) <= step / 2 or cut_off)


def _values(left: Sequence[SumToken], result: Amount, reading: _Reading) -> Iterator[Fraction]:
    value = _value(left, reading)
    yield value
    if _is_percent(result) and _is_in_percent_already(left):
        yield value / 100


def _is_in_percent_already(left: Sequence[SumToken]) -> bool:
    """3 / 4 × 100 = 75%, and 100 - 25 = 75%."""
    if any(piece.amount and _is_percent(piece.amount) for piece in left):
        return False
    return any(piece.written == "100" for piece in left) or not any(piece.letter == "/" for piece in left)


def _step(result: Amount, reading: _Reading) -> Fraction:
    """What the result's last place is worth."""
    scale = result.number.scale if reading.scaled else 1
    return Fraction(10) ** -result.number.places * scale * _size(result, reading)


def _unit(amount: Amount) -> Unit:
    """Of the things that a name may mean, the likeliest in a sum."""
    likeliest = min(amount.units, key=lambda unit: (unit.family == "money", unit), default=Unit(""))
    return likeliest._replace(dimension="MONEY") if likeliest.family == "money" else likeliest


def _is_percent(amount: Amount) -> bool:
    return _unit(amount).dimension == "percent"


def _size(amount: Amount, reading: _Reading) -> Fraction:
    if _is_percent(amount):
        return _unit(amount).size / 100
    return _unit(amount).size / _per(amount).size if reading.convert else Fraction(1)


def _per(amount: Amount) -> Unit:
    return _unit(amount._replace(units=amount.per))


def _mixes_units(found: Sequence[Amount]) -> bool:
    units = {unit for amount in found for unit in (_unit(amount), _per(amount)) if unit.dimension}
    if any(unit.family == "speed" for unit in units):
        return any(unit.family == "time" and unit.size != 3600 for unit in units) or len(units) > 3
    # Hours cancel in $30/hour × 15 hours/week, and 5 hours × 60 = 300 minutes writes its change out.
    units = ({_unit(amount) for amount in found} ^ {_per(amount) for amount in found}) - {Unit("")}
    units -= {_per(found[-1])} & {_per(amount) for amount in found[:-1]}
    factors = {value for amount in found if not amount.units for value in amount.number.values}
    return any(
        large.family == small.family and large.size / small.size not in factors - {1}
        for large, small in combinations(sorted(units, key=lambda unit: -unit.size), 2)
    )


def _may_change_unit(
    left: Sequence[SumToken], given: Sequence[Amount], result: Amount, value: Fraction, claimed: Fraction
) -> bool:
    """Whether the sum may lean on something that it does not write out."""
    letters = "".join(piece.letter for piece in left)
    if letters.startswith("n/n") and len(given) == 2 and left[0].end + 1 == left[2].start and "w" in letters:
        return True  # 1/2 pizza = 4 slices
    lettered = any(regex.fullmatch(r"[\d.]+[A-Za-z]", piece.written) for piece in left)
    if lettered and not result.units and result.number.scale == 1:
        return True  # 2s + 30 = 110 is algebra, not seconds
    if result.number.scale > 1 and value * result.number.scale == claimed:
        return True  # 2 + 3 = 5 million
    if any(amount.number.scale > 1 and claimed * amount.number.scale == value for amount in given):
        return True
    family = _unit(result).family
    if not family or any(_unit(amount).family == family for amount in given):
        return False
    if "+" in letters and "*" not in letters and letters.count("nw") == len(given):
        return True  # 3 quarters + 2 dimes = 95 cents
    return any(value * n == claimed or value == claimed * n for n in _UNIT_CHANGES.get(family, ()))


def _formula(side: Sequence[SumToken], number: Callable[[Amount], str]) -> str:
    kept = [piece for at, piece in enumerate(side) if piece.letter != "w" and not _belongs_to_words(side, at)]
    parts: list[str] = []
    for at, piece in enumerate(kept):
        last = kept[at - 1].letter if at else ""
        if piece.letter in "(n" and last in ("n", ")"):
            parts.append(" * ")
        if piece.letter == "n":
            parts.append(number(piece.amount) if piece.amount else piece.written.translate(RAISED))
            if _closes_fraction(kept, at):
                parts[-3:] = [f"({''.join(parts[-3:])})"]
        elif piece.letter in "()" or last not in ("n", ")"):
            parts.append(piece.letter)
        else:
            parts.append({"o": " * ", "^": "^"}.get(piece.letter, f" {piece.letter} "))
    return "".join(parts)


def _belongs_to_words(side: Sequence[SumToken], at: int) -> bool:
    """The slash in miles/day, the “of” in cups of flour, and the brackets in 5 (apples)."""
    if side[at].letter == ")":
        return next((piece.letter for piece in reversed(side[:at]) if piece.letter != "w"), "") == "("
    return side[at].letter in "/o(" and at + 1 < len(side) and side[at + 1].letter == "w"


def _closes_fraction(side: Sequence[SumToken], at: int) -> bool:
    """10 ÷ 1/2 divides by a half."""
    if at < 4 or "".join(piece.letter for piece in side[at - 3 : at + 1]) != "/n/n":
        return False
    divide, above, slash, below = side[at - 3 : at + 1]
    tight = above.end == slash.start and slash.end == below.start and slash.written == "/"
    return tight and (divide.written != "/" or divide.end < above.start)


def _value(side: Sequence[SumToken], reading: _Reading) -> Fraction:
    def number(amount: Amount) -> str:
        value = amount.number.values[reading.mark] / (1 if reading.scaled else amount.number.scale)
        written = _written(amount, side)
        sign = -1 if any(minus in written[: amount.number.start - amount.start] for minus in "-−") else 1
        return f"'{sign * value * _size(amount, reading)}{'%' * (reading.relative and _is_percent(amount))}'"

    return _evaluate(ast.parse(_formula(side, number).replace("^", "**"), mode="eval").body)


def _evaluate(node: ast.expr) -> Fraction:
    match node:
        case ast.Constant(str() | int() as number):
            return Fraction(str(number).rstrip("%"))
        case ast.UnaryOp(ast.USub(), operand):
            return -_evaluate(operand)
        case ast.BinOp(left, sign, right):
            a, b = _evaluate(left), _evaluate(right)
            is_share = isinstance(right, ast.Constant) and str(right.value).endswith("%")
            if isinstance(sign, ast.Add | ast.Sub) and is_share:
                b *= a
            is_small_power = isinstance(sign, ast.Pow) and b.denominator == 1 and abs(b) < _MAX_BITS
            value: Fraction = a ** int(b) if is_small_power else _OPERATORS[type(sign)](a, b)
            if max(abs(value.numerator), value.denominator).bit_length() < _MAX_BITS:
                return value
    raise ValueError("not arithmetic that can be worked out exactly")


def _for_writer(
    left: Sequence[SumToken], right: Sequence[SumToken], result: Amount, reading: _Reading
) -> tuple[str, str, str]:
    if sum(piece.letter == "n" for piece in left) == 1:
        left, right = right, left  # 12 = 3 × 4
        result = next(piece.amount for piece in right if piece.amount)

    def number(amount: Amount) -> str:
        if "-" in (written := _written(amount, [*left, *right])) or reading.convert:
            return written
        return _shown(amount.number.values[reading.mark], 12) + "%" * _is_percent(amount)

    *_, value = _values(left, result, reading)
    true = _shown(value / _size(result, reading), max(2, result.number.places))
    unit = _written(result, right)[result.number.end - result.start :]
    true += unit if reading.convert else "%" * _is_percent(result)
    return _formula(left, number), _formula(right, number), true


def _written(amount: Amount, side: Sequence[SumToken]) -> str:
    return next(piece.written for piece in side if piece.amount is amount)


def _shown(value: Fraction, places: int) -> str:
    if value.denominator == 1:
        return str(value)
    places = places if abs(value) >= 1 else places - math.floor(math.log10(abs(value)))
    digits = format(Decimal(f"{round(value * 10**places)}e-{places}"), "f")
    return digits.rstrip("0").rstrip(".")
