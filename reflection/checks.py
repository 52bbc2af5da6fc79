"""The kinds of check, and the values that each takes. `critics/measures.py` runs them."""

import difflib
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import regex

from reflection.errors import BadInput

MAX_PATTERN_CHARS = 5_000
MAX_PATTERN_REPEATS = 100_000

_PATTERN_PART = regex.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]|\{(?P<least>\d+)(?:,\d*)?\}|.", regex.DOTALL)


class _Kind(NamedTuple):
    help: str
    validate: Callable[[str, object], object]
    describe: Callable[[Any], str]
    from_flag: Callable[[str], object] = str


def validate_check(kind: str, value: object) -> object:
    """The value in its normal form: an int, a list of terms, a pattern, True or a schema."""
    return _kind(kind).validate(kind, value)


def parse_check(flag: str, *, files: bool = True) -> tuple[str, object]:
    """Read a `--check` flag such as `max_words=60`, `include=refund,receipt` or `json=schema.json`."""
    name, _, text = flag.partition("=")
    kind = name.strip().lower().replace("-", "_")
    value = (text.strip() or True) if kind == "json" and not files else _kind(kind).from_flag(text)
    return kind, validate_check(kind, value)


def check_flag(kind: str, value: Any) -> str | None:
    """The check as one `kind=value` line, if it can be written as one."""
    text = ", ".join(value) if isinstance(value, list) else value
    flag = f"{kind}={text if isinstance(text, str) else json.dumps(text, ensure_ascii=False)}"
    return flag if flag.isprintable() and parse_check(flag, files=False) == (kind, value) else None


def describe_check(kind: str, value: object) -> str:
    return _kind(kind).describe(validate_check(kind, value))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _kind(kind: str) -> _Kind:
    if kind in _KINDS:
        return _KINDS[kind]
    close = difflib.get_close_matches(str(kind).lower()[:40], _KINDS, n=1)
    cure = f"did you mean {close[0]}?" if close else f"use one of {', '.join(_KINDS)}."
    raise BadInput(f"There is no check called {_brief(kind)}; {cure}")


def _brief(value: object) -> str:
    shown = repr(value)
    return shown if len(shown) <= 60 else shown[:59] + "…"


def _limit(kind: str, value: object) -> int:
    number = value
    if isinstance(value, str | float) and (
        whole := regex.fullmatch(r"\s*(\d{1,12})(?:\.0+)?\s*", str(value))
    ):
        number = int(whole[1])
    if isinstance(number, bool) or not isinstance(number, int) or number < 1:
        raise BadInput(
            f"The {kind} check can't use {_brief(value)}; give a whole number above 0, such as 60."
        )
    return number


def _terms(kind: str, value: object) -> list[str]:
    items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
    terms: dict[str, str] = {}
    for item in items if isinstance(items, list | tuple) else [items]:
        if isinstance(item, bool) or not isinstance(item, str | int | float):
            raise BadInput(f"The {kind} check can't use {_brief(item)}; give words or phrases, in quotes.")
        if term := " ".join(str(item).split()):
            terms.setdefault(term.casefold(), term)
    if not terms:
        raise BadInput(f"The {kind} check has no terms; give at least one word or phrase, such as refund.")
    return list(terms.values())


def _split_terms(text: str) -> list[str]:
    """Split at commas, but not at the one in $1,000."""
    return list(regex.split(r"(?<!\d),|,(?!\d{3}\b)|[，、]", text))


def _pattern(kind: str, value: object) -> str:
    if not isinstance(value, str) or not value:
        raise BadInput(f"The {kind} check can't use {_brief(value)}; give a pattern as text, such as ^Dear.")
    if len(value) > MAX_PATTERN_CHARS or _unrolled_size(value) > MAX_PATTERN_REPEATS:
        raise BadInput(f"The pattern {_brief(value)} is too large; shorten it or lower its repeat counts.")
    try:
        regex.compile(value)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        raise BadInput(
            f"The pattern {_brief(value)} is not a valid regular expression ({error}); "
            "correct it, or put a backslash before a character that is meant literally."
        ) from error
    return value


def _unrolled_size(pattern: str) -> int:
    """Compiling writes out every required repeat, so (a{9999}){9999} would take gigabytes."""
    groups, last = [0], 0
    for part in _PATTERN_PART.finditer(pattern):
        if part[0] == "(":
            groups.append(0)
        elif part["least"]:
            groups[-1] += last * max(0, int(part["least"][:12]) - 1)
        else:
            last = groups.pop() if part[0] == ")" and len(groups) > 1 else 1
            groups[-1] += last
    return sum(groups)


def _schema(kind: str, value: object) -> object:
    if value is True or (isinstance(value, str) and value.strip().lower() == "true"):
        return True
    try:
        schema = json.loads(value if isinstance(value, str) else json.dumps(value, allow_nan=False))
        if isinstance(schema, dict):
            _check_schema(schema)
            return schema or True
    except BadInput:
        raise
    except (ValueError, TypeError, RecursionError) as error:
        raise BadInput(
            f"The {kind} check's schema is not valid JSON ({error}); correct it, or give true."
        ) from error
    raise BadInput(
        f"The {kind} check can't use {_brief(value)}; give true or a JSON schema, or leave it out."
    )


def _check_schema(schema: dict[str, Any]) -> None:
    from jsonschema import Draft202012Validator, SchemaError
    from jsonschema.validators import validator_for

    try:
        dialect = {"$schema": str(schema.get("$schema", ""))}
        validator: Any = validator_for(dialect, Draft202012Validator)
        validator.check_schema(
            schema, format_checker=None
        )  # patterns are checked below, as `regex` reads them
    except SchemaError as error:
        raise BadInput(
            f"The JSON schema is not valid ({error.message[:200]}); correct {error.json_path}."
        ) from error
    for key, value in _entries(schema):
        if key == "$ref" and isinstance(value, str) and regex.match(r"\w+://|[^#]+\.json", value):
            raise BadInput(
                f"The JSON schema refers to {_brief(value)}, which is never fetched; put it under $defs."
            )
        if key == "pattern" and isinstance(value, str) and value:
            _pattern("json", value)
        if key == "patternProperties" and isinstance(value, dict):
            for pattern in filter(None, value):
                _pattern("json", pattern)


def _entries(value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, list):
        for child in value:
            yield from _entries(child)
    elif isinstance(value, dict):
        for key, child in value.items():
            yield key, child
            if key not in ("examples", "default", "const", "enum"):
                yield from _entries(child)


def _schema_from_flag(text: str) -> object:
    # Only a flag may name a file: a recipe can come from someone else.
    text = text.strip()
    if text.lower() in ("", "true", "false") or text.startswith(("{", "[")):
        return text or True
    try:
        return Path(text).expanduser().read_text(encoding="utf-8-sig")
    except (OSError, ValueError, RuntimeError) as error:
        raise BadInput(
            f"The schema file {_brief(text)} can't be read; give the path of a UTF-8 JSON file."
        ) from error


def _listed(terms: list[str]) -> str:
    return ", ".join(f'"{term}"' for term in terms)


_KINDS = {
    "max_words": _Kind("At most this many words.", _limit, lambda n: f"at most {counted(n, 'word')}"),
    "min_words": _Kind("At least this many words.", _limit, lambda n: f"at least {counted(n, 'word')}"),
    "max_chars": _Kind(
        "At most this many characters, spaces included.",
        _limit,
        lambda n: f"at most {counted(n, 'character')}",
    ),
    "include": _Kind(
        "Words or phrases that must all appear; refund* takes any ending.",
        _terms,
        lambda terms: f"includes {_listed(terms)}",
        _split_terms,
    ),
    "exclude": _Kind(
        "Words or phrases that must not appear.",
        _terms,
        lambda terms: f"avoids {_listed(terms)}",
        _split_terms,
    ),
    "regex": _Kind(
        "A regular expression that must match somewhere.", _pattern, lambda text: f"matches {text}"
    ),
    "json": _Kind(
        "Valid JSON and nothing else; optionally, to a JSON schema.",
        _schema,
        lambda schema: "valid JSON" if schema is True else "JSON that fits the schema",
        _schema_from_flag,
    ),
}
KINDS: dict[str, str] = {name: kind.help for name, kind in _KINDS.items()}
