"""The kinds of check, and the values that each takes. `critics/measures` runs them."""

import difflib
import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from reflection.checks import patterns, values
from reflection.errors import BadInput
from reflection.text.phrases import counted


class _Kind(NamedTuple):
    help: str
    validate: Callable[[str, object], object]
    describe: Callable[[Any], str]
    from_flag: Callable[[str], object] = str


def validate_check(kind: str, value: object) -> object:
    """The value in its normal form: an int, a text, a list of terms, a mapping or True."""
    return _kind(kind).validate(kind, value)


def parse_check(flag: str, *, files: bool = True) -> tuple[str, object]:
    """Read a `--check` flag such as `max_words=60`, `include=refund,receipt` or `json=schema.json`."""
    name, _, text = flag.partition("=")
    kind = name.strip().lower().replace("-", "_")
    value = (text.strip() or True) if kind == "json" and not files else _kind(kind).from_flag(text)
    return kind, validate_check(kind, value)


def check_flag(kind: str, value: Any) -> str | None:
    """The check as one `kind=value` line, if it can be written as one."""
    if kind.endswith("_uses"):
        text = ", ".join(f"{term}:{times}" for term, times in value.items())
    else:
        text = ", ".join(value) if isinstance(value, list) else value
    flag = f"{kind}={text if isinstance(text, str) else json.dumps(text, ensure_ascii=False)}"
    return flag if flag.isprintable() and parse_check(flag, files=False) == (kind, value) else None


def describe_check(kind: str, value: object) -> str:
    return _kind(kind).describe(validate_check(kind, value))


def _kind(kind: str) -> _Kind:
    if kind in _KINDS:
        return _KINDS[kind]
    close = difflib.get_close_matches(str(kind).lower()[:40], _KINDS, n=1)
    cure = f"did you mean {close[0]}?" if close else f"use one of {', '.join(_KINDS)}."
    raise BadInput(f"There is no check called {values.quoted(kind)}; {cure}")


def _listed(terms: Iterable[str]) -> str:
    return ", ".join(f'"{term}"' for term in terms)


def _count(bound: str, noun: str, note: str = "") -> _Kind:
    return _Kind(
        f"{bound.capitalize()} this many {noun}s{note}.",
        values.limit,
        lambda n: f"{bound} {counted(n, noun)}",
    )


def _uses(bound: str) -> _Kind:
    def describe(wanted: Mapping[str, int]) -> str:
        return ", ".join(f'"{term}" {bound} {counted(times, "time")}' for term, times in wanted.items())

    return _Kind(f"A term {bound} so many times, as in refund:2.", values.uses, describe)


_KINDS = {
    "max_words": _count("at most", "word"),
    "min_words": _count("at least", "word"),
    "max_chars": _count("at most", "character", ", spaces included"),
    "max_sentences": _count("at most", "sentence"),
    "min_sentences": _count("at least", "sentence"),
    "bullets": _count("exactly", "bullet point"),
    "include": _Kind(
        "Words or phrases that must all appear; refund* takes any ending.",
        values.terms,
        lambda terms: f"includes {_listed(terms)}",
        values.split_terms,
    ),
    "exclude": _Kind(
        "Words or phrases that must not appear.",
        values.terms,
        lambda terms: f"avoids {_listed(terms)}",
        values.split_terms,
    ),
    "min_uses": _uses("at least"),
    "max_uses": _uses("at most"),
    "exclude_chars": _Kind(
        "Characters that must not appear, such as !—", values.characters, lambda signs: f'avoids "{signs}"'
    ),
    "case": _Kind(
        "lower or upper, for every letter.", values.letter_case, lambda case: f"all in {case} case"
    ),
    "starts_with": _Kind("The text that it opens with.", values.text, lambda text: f'starts with "{text}"'),
    "ends_with": _Kind("The text that it closes with.", values.text, lambda text: f'ends with "{text}"'),
    "arithmetic": _Kind(
        "Each written sum is worked out again.", values.switch, lambda _: "its sums are right"
    ),
    "regex": _Kind(
        "A regular expression that must match somewhere.",
        patterns.pattern_value,
        lambda pattern: f"has {said}" if (said := patterns.purpose(pattern)) else f"matches {pattern}",
    ),
    "json": _Kind(
        "Valid JSON and nothing else; optionally, to a JSON schema.",
        patterns.schema_value,
        lambda schema: "valid JSON" if schema is True else "JSON that fits the schema",
        patterns.schema_from_flag,
    ),
}
KINDS: dict[str, str] = {name: kind.help for name, kind in _KINDS.items()}
