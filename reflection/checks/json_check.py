"""The `json` check: is the draft JSON and nothing else, and does it fit the schema?"""

import json
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, NoReturn

import regex

from reflection.checks import patterns
from reflection.checks.kind import check, met, unmet, unscored
from reflection.core.verdict import Finding, Reading
from reflection.text.encoding import storable
from reflection.text.phrases import counted, shorten

if TYPE_CHECKING:
    from jsonschema import ValidationError

MAX_ERRORS = 100
MAX_FINDINGS = 8

_ONLY_JSON = "Reply with valid JSON only, with no code fence and no other text."
_EMAIL = regex.compile(r'(?:[^\s@]+|"[^"]*")@[^\s@]+')  # jsonschema takes any text with an @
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
    "format": "a text in the format {}",
}


def _describe(schema: object) -> str:
    return "valid JSON" if schema is True else "JSON that fits the schema"


@check("json", patterns.SCHEMA, _describe, leaves_no_room=True)
def is_json(schema: Any, text: str) -> Reading:
    """Valid JSON and nothing else; optionally, to a JSON schema."""
    findings = []
    try:
        value = _load(text)
    except ValueError as error:
        inner = regex.search(r"(?s)\A.*?```\w*\n(.*?)```|\A[^{\[]*+(.*[}\]])", text)
        try:
            value = _load(inner[1] or inner[2] or "" if inner else "")
        except ValueError:
            fix = _ONLY_JSON if schema is True else f"{_ONLY_JSON} Follow this schema: {_dump(schema, 1500)}"
            finding = Finding(problem=f"The answer is not valid JSON ({error}).", fix=fix)
            return unmet(0, "not JSON", [finding])
        findings.append(Finding(problem="The JSON has a code fence or other text around it.", fix=_ONLY_JSON))
    if schema is not True:
        from referencing.exceptions import Unresolvable

        try:
            findings += dict.fromkeys(found for error in _errors(value, schema) for found in _explain(error))
        except Unresolvable as error:
            return unscored(f"The schema refers to {error.ref}, which it does not hold; add it.")
        except RecursionError:
            return unscored("The schema or the answer is nested too deeply to check.")
    if faults := len(findings):
        return unmet(1 / (1 + faults), f"JSON with {counted(faults, 'fault')}", findings[:MAX_FINDINGS])
    return met("valid JSON", "The answer is valid JSON." if schema is True else "The answer fits the schema.")


def _load(text: str) -> object:
    try:
        return json.loads(text, parse_constant=_refuse)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON value")


def _dump(value: object, limit: int = 300) -> str:
    return shorten(storable(json.dumps(value, ensure_ascii=False)), limit)


def _errors(value: Any, schema: dict[str, Any]) -> Iterator["ValidationError"]:
    import jsonschema
    from referencing import Registry

    # Patterns have the syntax of `regex`, as in the regex check. Only a check's own process comes here.
    for module in ("_keywords", "_legacy_keywords", "_utils"):
        getattr(jsonschema, module).re = regex
    dialect = jsonschema.validators.validator_for(schema, jsonschema.Draft202012Validator)
    formats = jsonschema.Draft202012Validator.FORMAT_CHECKER
    formats.checks("email")(lambda text: not isinstance(text, str) or bool(_EMAIL.fullmatch(text)))
    validator = dialect(schema, registry=Registry(), format_checker=formats)  # an empty one fetches nothing
    return islice(validator.iter_errors(value), MAX_ERRORS)


def _explain(error: "ValidationError") -> Iterator[Finding]:
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.absolute_path)
    place = _dump(path.removeprefix(".")) if path else "the JSON"
    keyword = str(error.validator)
    wanted: Any = error.validator_value
    value: Any = error.instance
    schema: Any = error.schema
    if keyword == "required":
        for key in (_dump(key) for key in wanted if key not in value):
            fix = f"Put the key {key} in {place}."
            yield Finding(problem=f"The key {key} is missing from {place}.", fix=fix)
    elif keyword == "additionalProperties":
        from jsonschema._utils import find_additional_properties

        for key in map(_dump, find_additional_properties(value, schema)):
            fix = f"Leave the key {key} out of {place}."
            yield Finding(quote=key, problem=f"The key {key} is not allowed.", fix=fix)
    else:
        demand = f"fit this schema: {_dump(schema)}"
        if keyword in _DEMANDS:
            demand = _DEMANDS[keyword].format(wanted if keyword == "pattern" else _dump(wanted))
        problem = f"The value {_dump(value, 60)} does not fit the schema."
        yield Finding(problem=problem, fix=f"Make {place} {demand}.")


KINDS = (is_json,)
