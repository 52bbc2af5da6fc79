"""The `regex` check; and patterns and JSON schemas as values: valid, and of a size that is safe to run."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import regex

from reflection.checks.kind import Value, check, met, unmet
from reflection.checks.values import quoted, refusal
from reflection.core.verdict import Finding, Reading
from reflection.errors import BadInput
from reflection.text.encoding import read_file

MAX_SCHEMA_BYTES = 1_000_000
MAX_SCHEMA_CHARS = 100_000
MAX_PATTERN_CHARS = 5_000
MAX_PATTERN_REPEATS = 100_000

_PATTERN_PART = regex.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]|\{(?P<least>\d+)(?:,\d*)?\}|.", regex.DOTALL)


def _purpose(pattern: str) -> str | None:
    """What a pattern asks for in words, where it opens with a comment: `(?#a title in bold)`."""
    found = regex.match(r"\(\?#([^)]+)\)", pattern)
    return (found[1].strip() or None) if found else None


def pattern_value(kind: str, value: object) -> str:
    if not isinstance(value, str) or not value:
        raise refusal(kind, value, "a pattern as text, such as ^Dear")
    if len(value) > MAX_PATTERN_CHARS or _unrolled_size(value) > MAX_PATTERN_REPEATS:
        raise BadInput(f"The pattern {quoted(value)} is too large; shorten it or lower its repeat counts.")
    try:
        regex.compile(value)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        raise BadInput(
            f"The pattern {quoted(value)} is not a valid regular expression ({error}); "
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


def schema_value(kind: str, value: object) -> object:
    if value is True or (isinstance(value, str) and value.strip().lower() == "true"):
        return True
    try:
        schema = json.loads(value if isinstance(value, str) else json.dumps(value, allow_nan=False))
        if isinstance(schema, dict):
            if not is_too_large(schema):  # no new run takes such a one, but a stored run may hold it
                _check_schema(schema)
            return schema or True
    except BadInput:
        raise
    except (ValueError, TypeError, RecursionError) as error:
        raise BadInput(f"The schema is not valid JSON ({error}); correct it, or give true.") from error
    raise refusal(kind, value, "true or a JSON schema, or leave it out")


def is_too_large(schema: object) -> bool:
    return len(json.dumps(schema, ensure_ascii=False)) > MAX_SCHEMA_CHARS


def _check_schema(schema: dict[str, Any]) -> None:
    from jsonschema import Draft202012Validator, SchemaError
    from jsonschema.validators import validator_for

    try:
        dialect = {"$schema": str(schema.get("$schema", ""))}
        validator: Any = validator_for(dialect, Draft202012Validator)
        validator.check_schema(schema, format_checker=None)  # its patterns are for `regex` to read
    except SchemaError as error:
        raise BadInput(f"The schema is not valid ({error.message:.200}); fix {error.json_path}.") from error
    patterns = set()
    for key, value in _entries(schema):
        if key == "$ref" and isinstance(value, str) and regex.match(r"\w+://|[^#]+\.json", value):
            raise BadInput(f"The schema's $ref {quoted(value)} is never fetched; put it under $defs.")
        if key == "pattern" and isinstance(value, str):
            patterns.add(value)
        if key == "patternProperties" and isinstance(value, dict):
            patterns.update(value)
    if sum(map(_unrolled_size, patterns)) > MAX_PATTERN_REPEATS:
        raise BadInput("The schema's patterns are too large; shorten them or lower their repeat counts.")
    for pattern in filter(None, patterns):
        pattern_value("json", pattern)


def _entries(value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, list):
        for child in value:
            yield from _entries(child)
    elif isinstance(value, dict):
        for key, child in value.items():
            yield key, child
            if key not in ("examples", "default", "const", "enum"):
                yield from _entries(child)


def schema_from_flag(text: str) -> object:
    # Only a flag may name a file: a recipe can come from someone else.
    text = text.strip()
    if text.lower() in ("", "true", "false") or text.startswith(("{", "[")):
        return text or True
    return read_file(Path(os.path.expanduser(text)), MAX_SCHEMA_BYTES)  # noqa: PTH111 - Path raises on an unknown user


def _describe(pattern: str) -> str:
    return f"has {said}" if (said := _purpose(pattern)) else f"matches {pattern}"


@check("regex", Value(pattern_value), _describe)
def matches(pattern: str, text: str) -> Reading:
    """A regular expression that must match somewhere."""
    if regex.search(pattern, text):
        return met("matches", "The answer matches the pattern.")
    if said := _purpose(pattern):
        return unmet(0, "no match", [Finding(problem=f"The answer lacks {said}.", fix=f"Include {said}.")])
    fix = f"Write an answer that matches this regular expression: {pattern}"
    return unmet(0, "no match", [Finding(problem="The answer does not match the pattern.", fix=fix)])


SCHEMA = Value(schema_value, lambda text: text.strip() or True, from_file=schema_from_flag)
KINDS = (matches,)
