"""Running checks. A check scores 100 only when it is met, and otherwise by how near it came.

Each `fix` stands alone, because in `redraft` the writer never sees the draft.
"""

import inspect
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any, NamedTuple

import regex

from reflection.checks import counted, validate_check
from reflection.critics import json_check
from reflection.text import find_term, words
from reflection.verdict import Finding, Reading

REGEX_SECONDS = 1.0
NEAREST_MISS = 99.0  # so that an unmet check never rounds to 100


class Measured(NamedTuple):
    met: bool
    reading: Reading


def measure(kind: str, value: object, text: str) -> Measured:
    """Run one check on a draft. A value that is not valid raises BadInput."""
    valid = validate_check(kind, value)
    try:
        return _MEASURES[kind](valid, text)
    except TimeoutError:
        return _unscored("The pattern took too long on this draft; simplify its nested repeats.")


def measure_callable(fn: Callable[[str], object], text: str) -> Measured:
    """Run a user's Python check.

    True, None or "" is met. False is not, nor is other text or a failed `assert`, which become the
    finding. A `(result, message)` pair gives both. A number up to 1 is a share, so 1 is met like True
    and 0.8 scores 80; a number above 1 is a score out of 100, met only at 100. Anything else is unscored.
    """
    name = getattr(fn, "__name__", type(fn).__name__)
    label = "The Python check" if name == "<lambda>" else f"The check {name}"
    try:
        result = fn(text)
    except AssertionError as error:
        result = (False, str(error))
    except (Exception, SystemExit) as error:
        return _unscored(f"{label} raised {type(error).__name__}: {str(error)[:300]}".removesuffix(": "))
    if inspect.iscoroutine(result):
        result.close()
        return _unscored(f"{label} is async; make it a plain function.")
    outcome: object
    match result:
        case str():
            outcome, message = not result.strip(), result.strip()
        case (first, str() | None as note) if not isinstance(first, str):
            outcome, message = first, (note or "").strip()
        case _:
            outcome, message = True if result is None else result, ""
    score = _callable_score(outcome)
    if score is None:
        return _unscored(f"{label} returned {result!r:.80}; return True, False, a message or 0 to 100.")
    if score == 100:
        return _met("met", message or f"{label} is met.")
    finding = Finding(problem=message or f"{label} is not met.")
    return _unmet(score / 100, f"{score:g}/100" if score else "not met", [finding])


def _callable_score(outcome: Any) -> float | None:
    if getattr(outcome, "shape", None) == ():  # NumPy's booleans are not numbers to Python
        outcome = outcome.item()
    if not isinstance(outcome, Real) or outcome < 0 or not outcome <= 100:
        return None
    return float(outcome) * (100 if outcome <= 1 else 1)


def _met(shown: str, reason: str) -> Measured:
    return Measured(True, Reading(score=100, shown=shown, reason=reason, read_as="measured by code"))


def _unmet(nearness: float, shown: str, findings: Sequence[Finding]) -> Measured:
    reading = Reading(
        score=min(round(100 * nearness, 6), NEAREST_MISS),
        shown=shown,
        reason=" ".join(finding.problem for finding in findings),
        findings=tuple(findings),
        read_as="measured by code",
    )
    return Measured(False, reading)


def _unscored(reason: str) -> Measured:
    return Measured(False, Reading(reason=reason, read_as="could not be measured"))


def _at_most(limit: int, count: int, noun: str) -> Measured:
    shown = f"{counted(count, noun)}, limit {limit:,}"
    if count <= limit:
        return _met(shown, f"The answer has {counted(count, noun)}, within the limit of {limit:,}.")
    problem = f"The answer has {counted(count, noun)}, {count - limit:,} too many."
    return _unmet(
        limit / count, shown, [Finding(problem=problem, fix=f"Use at most {counted(limit, noun)}.")]
    )


def _min_words(least: int, text: str) -> Measured:
    count = len(words(text))
    has = f"The answer has {counted(count, 'word')}"
    if count >= least:
        return _met(f"{counted(count, 'word')}, minimum {least:,}", f"{has}, and needs {least:,}.")
    finding = Finding(
        problem=f"{has}, {least - count:,} too few.", fix=f"Use at least {counted(least, 'word')}."
    )
    return _unmet(count / least, f"{count:,} of {counted(least, 'word')}", [finding])


def _named(term: str) -> str:
    """A term as a writer should hear of it: small models would copy the star in `refund*`."""
    bare = regex.sub(r"(?<=[^\s*])\*(?!\S)", "", term)
    return f'the {"phrase" if " " in bare else "word"} "{bare}"'


def _include(terms: list[str], text: str) -> Measured:
    findings = [
        Finding(problem=f"The answer lacks {_named(term)}.", fix=f"Include {_named(term)}.")
        for term in terms
        if not find_term(text, term)
    ]
    present = len(terms) - len(findings)
    shown = f"{present} of {counted(len(terms), 'term')}"
    return _unmet(present / len(terms), shown, findings) if findings else _met(shown, "Every term is there.")


def _exclude(terms: list[str], text: str) -> Measured:
    findings = []
    for term in terms:
        if spans := find_term(text, term):
            quote = text[slice(*spans[0])]
            times = f" {len(spans)} times" if len(spans) > 1 else ""
            fix = f"Do not use {_named(term)}{' in any form' if term.endswith('*') else ''}."
            findings.append(Finding(quote=quote, problem=f'The answer uses "{quote}"{times}.', fix=fix))
    avoided = len(terms) - len(findings)
    shown = f"{avoided} of {counted(len(terms), 'term')} avoided"
    return (
        _unmet(avoided / len(terms), shown, findings) if findings else _met(shown, "No such term is there.")
    )


def _regex(pattern: str, text: str) -> Measured:
    if regex.search(pattern, text, timeout=REGEX_SECONDS, concurrent=True):
        return _met("matches", "The answer matches the pattern.")
    fix = f"Write an answer that matches this regular expression: {pattern}"
    return _unmet(0, "no match", [Finding(problem="The answer does not match the pattern.", fix=fix)])


def _json(schema: Any, text: str) -> Measured:
    try:
        nearness, shown, findings = json_check.examine(text, schema, REGEX_SECONDS)
    except json_check.Unmeasurable as error:
        return _unscored(str(error))
    if findings:
        return _unmet(nearness, shown, findings)
    return _met(shown, "The answer is valid JSON." if schema is True else "The answer fits the schema.")


_MEASURES: dict[str, Callable[[Any, str], Measured]] = {
    "max_words": lambda limit, text: _at_most(limit, len(words(text)), "word"),
    "min_words": _min_words,
    "max_chars": lambda limit, text: _at_most(limit, len(text), "character"),
    "include": _include,
    "exclude": _exclude,
    "regex": _regex,
    "json": _json,
}
