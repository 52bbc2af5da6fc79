"""The plain values that checks take, each brought to its normal form or refused."""

from collections.abc import Mapping

import regex

from reflection.checks.kind import Value
from reflection.errors import BadInput
from reflection.text.phrases import shorten

MAX_TEXT_CHARS = 1_000
_WHOLE = regex.compile(r"\s*(\d{1,12})(?:\.0+)?\s*")


def quoted(value: object) -> str:
    return shorten(repr(value), 60)


def refusal(kind: str, value: object, wanted: str) -> BadInput:
    return BadInput(f"The {kind} check can't use {quoted(value)}; give {wanted}.")


def limit(kind: str, value: object) -> int:
    whole = _WHOLE.fullmatch(str(value)) if isinstance(value, str | float) else None
    number = int(whole[1]) if whole else value
    if isinstance(number, bool) or not isinstance(number, int) or number < 1:
        raise refusal(kind, value, "a whole number above 0, such as 60")
    return number


def terms(kind: str, value: object) -> list[str]:
    items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
    found: dict[str, str] = {}
    for item in items if isinstance(items, list | tuple) else [items]:
        if isinstance(item, bool) or not isinstance(item, str | int | float):
            raise refusal(kind, item, "words or phrases, in quotes")
        if term := " ".join(str(item).split()):
            found.setdefault(term.casefold(), term)
    if not found:
        raise BadInput(f"The {kind} check has no terms; give at least one word or phrase, such as refund.")
    return list(found.values())


def split_terms(text: str) -> list[str]:
    """Split at commas, but not at the one in $1,000."""
    return list(regex.split(r"(?<!\d),|,(?!\d{3}\b)|[，、]", text))


def uses(kind: str, value: object) -> dict[str, int]:
    """How often each term may or must appear: a mapping, or `refund:2, receipt:1`."""
    if isinstance(value, str):
        parts = [part.rpartition(":") for part in split_terms(value) if part.strip()]
        value = {term: times for term, _, times in parts} if all(part[1] for part in parts) else value
    if not isinstance(value, Mapping) or not value:
        raise refusal(kind, value, "a term and a number, such as refund:2")
    return {terms(kind, term)[0]: limit(kind, times) for term, times in value.items()}


def text(kind: str, value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int) or not str(value).strip():
        raise refusal(kind, value, "some text, in quotes")
    if len(str(value)) > MAX_TEXT_CHARS:
        raise BadInput(f"The {kind} check takes {MAX_TEXT_CHARS:,} characters at most; shorten it.")
    return " ".join(str(value).split())


def characters(kind: str, value: object) -> str:
    return "".join(dict.fromkeys(regex.findall(r"\X", text(kind, value).replace(" ", ""))))


def letter_case(kind: str, value: object) -> str:
    if not isinstance(value, str) or value.strip().lower() not in ("lower", "upper"):
        raise refusal(kind, value, "lower or upper")
    return value.strip().lower()


def switch(kind: str, value: object) -> bool:
    if value is not True and not (isinstance(value, str) and value.strip().lower() in ("", "true")):
        raise refusal(kind, value, "true, or leave it out")
    return True


LIMIT = Value(limit)
TERMS = Value(terms, split_terms, ", ".join)
USES = Value(uses, to_flag=lambda wanted: ", ".join(f"{term}:{times}" for term, times in wanted.items()))
TEXT = Value(text)
CHARACTERS = Value(characters)
LETTER_CASE = Value(letter_case)
SWITCH = Value(switch)
