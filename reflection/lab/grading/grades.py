"""The ways to grade, and which suits an expected answer."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

from reflection.lab.datasets import Row
from reflection.lab.grading import amounts, assertions, choices, final, formulas, numbers
from reflection.text.words import find_term

Grade = Literal["exact", "contains", "number", "choice", "checks", "judge"]
BY_EXPECTED = ("exact", "contains", "number", "choice")
_WORKED = "####"  # in a worked solution, the result follows this sign
_WRAPPING = " \t\n*_`\"'“”‘’()[].!。"


def choose(rows: Sequence[Row]) -> Grade:
    """The way to grade that suits these rows' expected answers."""
    if not any(row.expected for row in rows):
        return "judge"
    results = [_result(text) for row in rows for text in row.answers]
    if results and all(map(numbers.bare, results)):
        return "number"
    return "choice" if results and all(choices.letter(result, {}) for result in results) else "contains"


def is_right(answer: str, row: Row, grade: Grade) -> bool:
    """It matches any of the row's answers, and meets all of its assertions."""
    if not all(assertions.read(written).holds(answer) for written in row.assertions):
        return False
    return not row.answers or any(matches(answer, one, grade, row.question) for one in row.answers)


def matches(answer: str, expected: str, grade: Grade, question: str = "") -> bool:
    wanted = _result(expected)
    if (equal := _bare(answer) == _bare(wanted)) or grade == "exact":
        return equal
    offered = choices.options(question)
    if (letter := choices.letter(wanted, offered)) and (
        grade == "choice" or letter in offered or letter < "F"
    ):
        given = choices.picked(answer, offered)
        return given == letter or (given is None and not offered and _names_option(answer, wanted))
    if (
        _bare(wanted) in map(_bare, offered.values())
        and (given := choices.picked(answer, offered)) in offered
    ):
        return _bare(offered[given]) == _bare(wanted)
    if (yes := choices.yes_or_no(wanted)) is not None:
        return choices.said(answer) is yes
    if number := numbers.bare(wanted):
        return _has_number(answer, number, wanted, anywhere=grade != "number")
    if grade != "number" and (amount := amounts.amount(wanted)):
        return amounts.has(answer, amount) or _contains(answer, wanted)
    if formulas.is_formula(numbers.plain(wanted)) and not amounts.amount(wanted):
        return formulas.same(answer, wanted)
    if grade == "number" and (number := numbers.result(wanted)):
        return _has_number(answer, number, wanted, anywhere=False)
    return _contains(answer, wanted) or _has_object(answer, wanted)


def _has_number(answer: str, number: numbers.WrittenNumber, wanted: str, *, anywhere: bool) -> bool:
    stated = next(final.stated(answer), "")
    if re.search(r"\\(?:sqrt|pi|frac)|[√π]", numbers.plain(stated)):
        return formulas.same(answer, wanted)
    given = numbers.all_in(answer) if anywhere and not numbers.all_in(stated) else [numbers.result(answer)]
    return any(one and numbers.same(one, number) for one in given)


def _names_option(answer: str, wanted: str) -> bool:
    return _contains(answer, wanted.partition(" ")[2]) if len(wanted) > 4 else False


def _contains(answer: str, wanted: str) -> bool:
    """With or without its Markdown. 5 kg is not in 2.5 kg."""
    written, term = numbers.plain(answer), numbers.plain(wanted).rstrip(".!。") or wanted
    return any(
        not (term[0].isdigit() and re.search(r"\d[.,/]$|(?<!\w)-$", seen[max(0, start - 2) : start]))
        for seen in (written, re.sub(r"\*\*|__|`", "", written))
        for start, _ in find_term(seen, term)
    )


def _has_object(answer: str, wanted: str) -> bool:
    """An expected object is met by the same JSON, or by prose that has each of its values."""
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(wanted), dict | list):
            if given := [one for one in assertions.json_in(answer) if type(one) is type(value)]:
                return value in given
            parts: list[Any] = list(value.values()) if isinstance(value, dict) else []
            return bool(parts) and all(matches(answer, str(part), "contains") for part in parts)
    return False


def _result(expected: str) -> str:
    return final.boxed(expected) or expected.rpartition(_WORKED)[2].strip() or expected


def _bare(text: str) -> str:
    folded = " ".join(numbers.plain(text).casefold().split())
    return re.sub(r"(?<![\w.])\.(?=\d)", "0.", folded).strip(_WRAPPING) or folded
