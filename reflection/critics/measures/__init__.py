"""Running checks. A check scores 100 only when it is met, and otherwise by how near it came.

Each `fix` stands alone, because in `redraft` the writer never sees the draft.
"""

from collections.abc import Callable
from typing import Any

import regex

from reflection.checks import validate_check
from reflection.checks.patterns import purpose
from reflection.critics.measures import counts, form, json_check, terms
from reflection.critics.measures.arithmetic import arithmetic
from reflection.critics.measures.functions import measure_callable
from reflection.critics.measures.measured import Measured, met, unmet, unscored
from reflection.text import sentence_spans, words
from reflection.verdict import Finding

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
    "include": terms.include,
    "exclude": terms.exclude,
    "min_uses": terms.min_uses,
    "max_uses": terms.max_uses,
    "exclude_chars": terms.exclude_chars,
    "case": form.letter_case,
    "starts_with": form.starts_with,
    "ends_with": form.ends_with,
    "arithmetic": lambda _, text: arithmetic(text),
    "regex": _regex,
    "json": _json,
}
