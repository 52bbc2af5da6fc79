"""Checks on a draft's form: its length, its bullet points, its letter case, and how it starts and ends."""

from collections.abc import Callable, Sized

import regex

from reflection.checks import values
from reflection.checks.kind import CheckKind, check, met, unmet
from reflection.core.verdict import Finding, Reading
from reflection.text.phrases import counted
from reflection.text.visible import visible
from reflection.text.words import find_term, sentence_spans, words

_BULLET = regex.compile(r"^[ \t]*[*+•-][ \t]+(?![ \t*-]*$)\S", regex.MULTILINE)
# What may stand outside a text that begins or ends with a word: quote marks, a full stop, an emoji.
_NO_WORDS = regex.compile(r"[^\p{L}\p{N}]*")
_CASES = {"lower": "lowercase letters, with no capital letters", "upper": "CAPITAL LETTERS"}


def _at_most(name: str, noun: str, parts: Callable[[str], Sized], note: str = "") -> CheckKind:
    def describe(limit: int) -> str:
        return f"at most {counted(limit, noun)}"

    def measure(limit: int, text: str) -> Reading:
        count = len(parts(visible(text).text))
        shown, has = f"{counted(count, noun)}, limit {limit:,}", f"The answer has {counted(count, noun)}"
        if count <= limit:
            return met(shown, f"{has}, within the limit of {limit:,}.")
        finding = Finding(problem=f"{has}, {count - limit:,} too many.", fix=f"Use {describe(limit)}.")
        return unmet(limit / count, shown, [finding])

    about = f"At most this many {noun}s{note}."
    return CheckKind(name, about, values.LIMIT, describe, measure, leaves_no_room=True)


def _at_least(name: str, noun: str, parts: Callable[[str], Sized]) -> CheckKind:
    def describe(least: int) -> str:
        return f"at least {counted(least, noun)}"

    def measure(least: int, text: str) -> Reading:
        count = len(parts(visible(text).text))
        has = f"The answer has {counted(count, noun)}"
        if count >= least:
            return met(f"{counted(count, noun)}, minimum {least:,}", f"{has}, and needs {least:,}.")
        finding = Finding(problem=f"{has}, {least - count:,} too few.", fix=f"Use {describe(least)}.")
        return unmet(count / least, f"{count:,} of {counted(least, noun)}", [finding])

    return CheckKind(name, f"At least this many {noun}s.", values.LIMIT, describe, measure)


@check("bullets", values.LIMIT, lambda wanted: f"exactly {counted(wanted, 'bullet point')}")
def bullets(wanted: int, text: str) -> Reading:
    """Exactly this many bullet points."""
    count = len(_BULLET.findall(text))
    shown, has = counted(count, "bullet point"), f"The answer has {counted(count, 'bullet point')}"
    if count == wanted:
        return met(shown, f"{has}.")
    fix = f'Write exactly {counted(wanted, "bullet point")}, each on a line that starts with "* ".'
    finding = Finding(problem=f"{has}, and needs {wanted:,}.", fix=fix)
    return unmet(min(count, wanted) / max(count, wanted), f"{shown}, needs {wanted:,}", [finding])


@check("case", values.LETTER_CASE, "all in {} case".format, mend="rewrite")
def letter_case(case: str, text: str) -> Reading:
    """lower or upper, for every letter."""
    seen = visible(text).text
    upper, lower = sum(map(str.isupper, seen)), sum(map(str.islower, seen))
    right, wrong = (upper, lower) if case == "upper" else (lower, upper)
    if not wrong:
        return met(f"all {case} case", f"Every letter is in {case} case.")
    problem = f"{wrong:,} of the answer's {right + wrong:,} letters are not in {case} case."
    finding = Finding(problem=problem, fix=f"Write everything in {_CASES[case]}.")
    return unmet(right / (right + wrong), f"{wrong:,} not {case} case", [finding])


@check("starts_with", values.TEXT, 'starts with "{}"'.format)
def starts_with(opening: str, text: str) -> Reading:
    """The text that it opens with."""
    before = (form[:at] for form in (visible(text).text, text) for at, _ in find_term(form, opening)[:1])
    return _edge("start", opening, any(_is_nothing(rest, opening[0]) for rest in before))


@check("ends_with", values.TEXT, 'ends with "{}"'.format, mend="add", leaves_no_room=True)
def ends_with(closing: str, text: str) -> Reading:
    """The text that it closes with."""
    after = (form[at:] for form in (visible(text).text, text) for _, at in find_term(form, closing)[-1:])
    return _edge("end", closing, any(_is_nothing(rest, closing[-1]) for rest in after))


def _is_nothing(rest: str, outermost: str) -> bool:
    """A wanted text with a sign of its own at that end must stand at the very end."""
    return bool(_NO_WORDS.fullmatch(rest)) if regex.match(r"[\w*]", outermost) else not rest.strip()


def _edge(edge: str, wanted: str, is_there: bool) -> Reading:
    if is_there:
        return met(f"{edge}s so", f"The answer {edge}s with: {wanted}")
    fix = f"{edge.capitalize()} with exactly this: {wanted}"
    finding = Finding(problem=f"The answer does not {edge} with: {wanted}", fix=fix)
    return unmet(0, f"{edge}s otherwise", [finding])


KINDS = (
    _at_most("max_words", "word", words),
    _at_least("min_words", "word", words),
    _at_most("max_chars", "character", str, ", spaces included"),
    _at_most("max_sentences", "sentence", sentence_spans),
    _at_least("min_sentences", "sentence", sentence_spans),
    *(bullets, letter_case, starts_with, ends_with),
)
