"""The `json` check: is the draft JSON and nothing else, and does it fit the schema?"""

import json
import time
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, NoReturn

import regex

from reflection.checks import patterns
from reflection.checks.kind import Kind
from reflection.checks.measured import Measured, met, unmet, unscored
from reflection.core.verdict import Finding
from reflection.text.encoding import storable
from reflection.text.phrases import counted, shorten

if TYPE_CHECKING:
    from jsonschema import ValidationError

MAX_ERRORS = 100
MAX_FINDINGS = 8

_ONLY_JSON = "Reply with valid JSON only, with no code fence and no other text."
_DEMANDS = {
    "type": "of type {}",
    "enum": "one of {}",
    "const": "exactly {}",
    "minimum": "at least {}",
    "maximum": "at most {}",
    "exclusiveMinimum": "more than {}",
    "exclusiveMaximum": "less than {}",
    "minLength": "at least {} characters long",
    "maxLength": "at most {} characters long",
    "minItems": "a list of at least {} items",
    "maxItems": "a list of at most {} items",
    "pattern": "match the regular expression {}",
}


class Unmeasurable(Exception):
    """Why the schema can't be applied."""


def examine(text: str, schema: Any, seconds: float) -> tuple[float, str, list[Finding]]:
    """How near the text came (0..1), that in a few words, and what to fix. No findings means met."""
    findings = []
    try:
        value = _load(text)
    except ValueError as error:
        inner = regex.search(r"(?s)\A.*?```\w*\n(.*?)```|\A[^{\[]*+(.*[}\]])", text)
        try:
            value = _load(inner[1] or inner[2] or "" if inner else "")
        except ValueError:
            fix = _ONLY_JSON if schema is True else f"{_ONLY_JSON} Follow this schema: {_dump(schema, 1500)}"
            return 0, "not JSON", [Finding(problem=f"The answer is not valid JSON ({error}).", fix=fix)]
        findings.append(Finding(problem="The JSON has a code fence or other text around it.", fix=_ONLY_JSON))
    if schema is not True:
        findings += dict.fromkeys(
            found for error in _errors(value, schema, seconds) for found in _explain(error)
        )
    if not findings:
        return 1, "valid JSON", []
    shown = f"JSON with {counted(len(findings), 'fault')}"
    return 1 / (1 + len(findings)), shown, findings[:MAX_FINDINGS]


def _load(text: str) -> object:
    try:
        return json.loads(text, parse_constant=_refuse)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON value")


def _dump(value: object, limit: int = 300) -> str:
    text = storable(json.dumps(value, ensure_ascii=False))
    return shorten(text, limit)


def _errors(value: Any, schema: dict[str, Any], seconds: float) -> list["ValidationError"]:
    from jsonschema import Draft202012Validator, validators
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    extend: Any = validators.extend
    timed = extend(validators.validator_for(schema, Draft202012Validator), _timed_keywords(seconds))
    # A "$schema" would bring the untimed keywords back at {"$ref": "#"}. An empty registry fetches nothing.
    validator = timed({key: part for key, part in schema.items() if key != "$schema"}, registry=Registry())
    try:
        return list(islice(validator.iter_errors(value), MAX_ERRORS))
    except Unresolvable as error:
        raise Unmeasurable(f"The schema refers to {error.ref}, which it does not hold; add it.") from error
    except RecursionError as error:
        raise Unmeasurable("The schema or the answer is nested too deeply to check.") from error
    except (ArithmeticError, ValueError) as error:
        raise Unmeasurable(f"The schema can't be applied to this answer ({error}).") from error


def _timed_keywords(seconds: float) -> dict[str, Any]:
    """The keywords that run patterns, with a time limit, which jsonschema's own lack."""
    from jsonschema import ValidationError

    left = seconds

    def matches(pattern: str, text: str) -> bool:
        nonlocal left
        started = time.monotonic()
        found = regex.search(pattern, text, timeout=max(left, 0.001), concurrent=True)
        left -= time.monotonic() - started
        return found is not None

    def pattern(validator: Any, wanted: str, value: Any, schema: Any) -> Iterator[ValidationError]:
        if isinstance(value, str) and not matches(wanted, value):
            yield ValidationError("does not match")

    def by_pattern(validator: Any, rules: Any, value: Any, schema: Any) -> Iterator[ValidationError]:
        for key in value if isinstance(value, dict) else ():
            for wanted, rule in rules.items():
                if matches(wanted, key):
                    yield from validator.descend(value[key], rule, path=key)

    def additional(validator: Any, rule: Any, value: Any, schema: Any) -> Iterator[ValidationError]:
        for key in value if isinstance(value, dict) else ():
            patterns = schema.get("patternProperties", ())
            if key in schema.get("properties", ()) or any(matches(wanted, key) for wanted in patterns):
                continue
            if rule is False:
                yield ValidationError(_dump(key))
            else:
                yield from validator.descend(value[key], rule, path=key)

    return {"pattern": pattern, "patternProperties": by_pattern, "additionalProperties": additional}


def _explain(error: "ValidationError") -> Iterator[Finding]:
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.absolute_path)
    place = _dump(path.removeprefix(".")) if path else "the JSON"
    keyword = str(error.validator)
    wanted: Any = error.validator_value
    value: Any = error.instance
    if keyword == "required":
        for key in (_dump(key) for key in wanted if key not in value):
            yield Finding(
                problem=f"The key {key} is missing from {place}.", fix=f"Put the key {key} in {place}."
            )
    elif keyword == "additionalProperties":
        key = error.message
        yield Finding(
            quote=key, problem=f"The key {key} is not allowed.", fix=f"Leave the key {key} out of {place}."
        )
    else:
        demand = f"fit this schema: {_dump(error.schema)}"
        if keyword in _DEMANDS:
            demand = _DEMANDS[keyword].format(wanted if keyword == "pattern" else _dump(wanted))
        yield Finding(
            problem=f"The value {_dump(value, 60)} does not fit the schema.", fix=f"Make {place} {demand}."
        )


def _measure(schema: Any, text: str) -> Measured:
    try:
        nearness, shown, findings = examine(text, schema, patterns.REGEX_SECONDS)
    except Unmeasurable as error:
        return unscored(str(error))
    if findings:
        return unmet(nearness, shown, findings)
    return met(shown, "The answer is valid JSON." if schema is True else "The answer fits the schema.")


KINDS = (
    Kind(
        "json",
        "Valid JSON and nothing else; optionally, to a JSON schema.",
        patterns.SCHEMA,
        lambda schema: "valid JSON" if schema is True else "JSON that fits the schema",
        _measure,
        leaves_no_room=True,
    ),
)
