"""Running checks. A check scores 100 only when it is met, and otherwise by how near it came.

Each `fix` stands alone, because in `redraft` the writer never sees the draft.
"""

from collections.abc import Callable
from typing import Any

import regex

from reflection.checks import case_and_ends, counts, json_check, validate_check, word_use
from reflection.checks.arithmetic import arithmetic
from reflection.checks.functions import measure_callable
from reflection.checks.measured import Measured, met, unmet, unscored
from reflection.checks.patterns import purpose
from reflection.core.verdict import Finding
from reflection.text.words import sentence_spans, words

__all__ = ["Measured", "measure", "measure_callable"]
REGEX_SECONDS = 1.0


def measure(kind: str, value: object, text: str) -> Measured:
    """Run one check on a draft. A value that is not valid raises BadInput."""
    valid = validate_check(kind, value)
    try:
        return _MEASURES[kind](valid, text)
    except TimeoutError:
        return unscored("The pattern took too long on this draft; simplify its nested repeats.")


def _regex(pattern: str, text: str) -> Measured:
    if regex.search(pattern, text, timeout=REGEX_SECONDS, concurrent=True):
        return met("matches", "The answer matches the pattern.")
    if said := purpose(pattern):
        return unmet(0, "no match", [Finding(problem=f"The answer lacks {said}.", fix=f"Include {said}.")])
    fix = f"Write an answer that matches this regular expression: {pattern}"
    return unmet(0, "no match", [Finding(problem="The answer does not match the pattern.", fix=fix)])


def _json(schema: Any, text: str) -> Measured:
    try:
        nearness, shown, findings = json_check.examine(text, schema, REGEX_SECONDS)
    except json_check.Unmeasurable as error:
        return unscored(str(error))
    if findings:
        return unmet(nearness, shown, findings)
    return met(shown, "The answer is valid JSON." if schema is True else "The answer fits the schema.")


_MEASURES: dict[str, Callable[[Any, str], Measured]] = {
    "max_words": lambda limit, text: counts.at_most(limit, len(words(text)), "word"),
    "min_words": lambda least, text: counts.at_least(least, len(words(text)), "word"),
    "max_chars": lambda limit, text: counts.at_most(limit, len(text), "character"),
    "max_sentences": lambda limit, text: counts.at_most(limit, len(sentence_spans(text)), "sentence"),
    "min_sentences": lambda least, text: counts.at_least(least, len(sentence_spans(text)), "sentence"),
    "bullets": counts.bullets,
    "include": word_use.include,
    "exclude": word_use.exclude,
    "min_uses": word_use.min_uses,
    "max_uses": word_use.max_uses,
    "exclude_chars": word_use.exclude_chars,
    "case": case_and_ends.letter_case,
    "starts_with": case_and_ends.starts_with,
    "ends_with": case_and_ends.ends_with,
    "arithmetic": lambda _, text: arithmetic(text),
    "regex": _regex,
    "json": _json,
}
