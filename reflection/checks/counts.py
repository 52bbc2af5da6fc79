"""Checks that count: words, characters, sentences and bullet points."""

from collections.abc import Callable, Sized

import regex

from reflection.checks import values
from reflection.checks.kind import CheckKind, met, unmet
from reflection.core.verdict import Finding, Reading
from reflection.text.phrases import counted
from reflection.text.visible import visible
from reflection.text.words import sentence_spans, words

_BULLET = regex.compile(r"^[ \t]*[*+•-][ \t]+(?![ \t*-]*$)\S", regex.MULTILINE)


def at_most(limit: int, count: int, noun: str) -> Reading:
    shown = f"{counted(count, noun)}, limit {limit:,}"
    if count <= limit:
        return met(shown, f"The answer has {counted(count, noun)}, within the limit of {limit:,}.")
    problem = f"The answer has {counted(count, noun)}, {count - limit:,} too many."
    return unmet(limit / count, shown, [Finding(problem=problem, fix=f"Use at most {counted(limit, noun)}.")])


def at_least(least: int, count: int, noun: str) -> Reading:
    has = f"The answer has {counted(count, noun)}"
    if count >= least:
        return met(f"{counted(count, noun)}, minimum {least:,}", f"{has}, and needs {least:,}.")
    finding = Finding(
        problem=f"{has}, {least - count:,} too few.", fix=f"Use at least {counted(least, noun)}."
    )
    return unmet(count / least, f"{count:,} of {counted(least, noun)}", [finding])


def bullets(wanted: int, text: str) -> Reading:
    count = len(_BULLET.findall(text))
    shown, has = f"{counted(count, 'bullet point')}", f"The answer has {counted(count, 'bullet point')}"
    if count == wanted:
        return met(shown, f"{has}.")
    fix = f'Write exactly {counted(wanted, "bullet point")}, each on a line that starts with "* ".'
    finding = Finding(problem=f"{has}, and needs {wanted:,}.", fix=fix)
    return unmet(min(count, wanted) / max(count, wanted), f"{shown}, needs {wanted:,}", [finding])


def _most(name: str, noun: str, parts: Callable[[str], Sized], note: str = "") -> CheckKind:
    return CheckKind(
        name,
        f"At most this many {noun}s{note}.",
        values.LIMIT,
        lambda limit: f"at most {counted(limit, noun)}",
        lambda limit, text: at_most(limit, len(parts(visible(text).text)), noun),
        leaves_no_room=True,
    )


def _least(name: str, noun: str, parts: Callable[[str], Sized]) -> CheckKind:
    return CheckKind(
        name,
        f"At least this many {noun}s.",
        values.LIMIT,
        lambda least: f"at least {counted(least, noun)}",
        lambda least, text: at_least(least, len(parts(visible(text).text)), noun),
    )


KINDS = (
    _most("max_words", "word", words),
    _least("min_words", "word", words),
    _most("max_chars", "character", str, ", spaces included"),
    _most("max_sentences", "sentence", sentence_spans),
    _least("min_sentences", "sentence", sentence_spans),
    CheckKind(
        "bullets",
        "Exactly this many bullet points.",
        values.LIMIT,
        lambda wanted: f"exactly {counted(wanted, 'bullet point')}",
        bullets,
    ),
)
