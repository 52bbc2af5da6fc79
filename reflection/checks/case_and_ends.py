"""Checks on a draft's form: its letter case, and how it starts and ends."""

import regex

from reflection.checks import values
from reflection.checks.kind import CheckKind, met, unmet
from reflection.core.verdict import Finding, Reading
from reflection.text.visible import visible
from reflection.text.words import find_term

# What may stand outside a text that begins or ends with a word: quote marks, a full stop, an emoji.
_NO_WORDS = regex.compile(r"[^\p{L}\p{N}]*")
_CASES = {"lower": "lowercase letters, with no capital letters", "upper": "CAPITAL LETTERS"}


def letter_case(case: str, text: str) -> Reading:
    seen = visible(text).text
    upper, lower = sum(map(str.isupper, seen)), sum(map(str.islower, seen))
    right, wrong = (upper, lower) if case == "upper" else (lower, upper)
    if not wrong:
        return met(f"all {case} case", f"Every letter is in {case} case.")
    problem = f"{wrong:,} of the answer's {right + wrong:,} letters are not in {case} case."
    finding = Finding(problem=problem, fix=f"Write everything in {_CASES[case]}.")
    return unmet(right / (right + wrong), f"{wrong:,} not {case} case", [finding])


def starts_with(opening: str, text: str) -> Reading:
    before = (
        form[:start] for form in (visible(text).text, text) for start, _ in find_term(form, opening)[:1]
    )
    return _edge("start", opening, any(_is_nothing(rest, opening[0]) for rest in before))


def ends_with(closing: str, text: str) -> Reading:
    after = (form[end:] for form in (visible(text).text, text) for _, end in find_term(form, closing)[-1:])
    return _edge("end", closing, any(_is_nothing(rest, closing[-1]) for rest in after))


def _is_nothing(rest: str, outermost: str) -> bool:
    """A wanted text with a sign of its own at that end must stand at the very end."""
    return bool(_NO_WORDS.fullmatch(rest)) if regex.match(r"[\w*]", outermost) else not rest.strip()


def _edge(edge: str, wanted: str, is_there: bool) -> Reading:
    if is_there:
        return met(f"{edge}s so", f"The answer {edge}s with: {wanted}")
    finding = Finding(
        problem=f"The answer does not {edge} with: {wanted}",
        fix=f"{edge.capitalize()} with exactly this: {wanted}",
    )
    return unmet(0, f"{edge}s otherwise", [finding])


KINDS = (
    CheckKind(
        "case",
        "lower or upper, for every letter.",
        values.LETTER_CASE,
        lambda case: f"all in {case} case",
        letter_case,
        mend="rewrite",
    ),
    CheckKind(
        "starts_with", "The text that it opens with.", values.TEXT, 'starts with "{}"'.format, starts_with
    ),
    CheckKind(
        "ends_with",
        "The text that it closes with.",
        values.TEXT,
        'ends with "{}"'.format,
        ends_with,
        mend="add",
        leaves_no_room=True,
    ),
)
