"""promptfoo's assertions, such as `icontains:Lima`. They mean here what they mean there."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import regex

_WRITTEN = re.compile(
    r"(?P<negated>not-)?(?:(?P<kind>[a-z][a-z-]*[a-z0-9])(?:\([\d.]+\))?:(?!(?<!file:)//)(?P<value>.*)"
    r"|(?P<bare>(?:is|contains)-[a-z-]+|moderation|answer-relevance|context-[a-z]+)(?:\([\d.]+\))?)",
    re.DOTALL,
)
_SECONDS = 1


class Assertion(NamedTuple):
    kind: str
    value: str = ""
    negated: bool = False

    @property
    def written(self) -> str:
        return f"{'not-' * self.negated}{self.kind}:{self.value}"

    @property
    def gradable(self) -> bool:
        if self.kind == "regex":
            try:
                regex.compile(self.value)
            except regex.error:
                return False
        takes_value = not self.kind.endswith("-json")  # a schema is not checked
        return self.kind in _TESTS and bool(self.value) == takes_value and "file://" not in self.value

    def holds(self, answer: str) -> bool:
        try:
            return _TESTS[self.kind](answer, self.value) != self.negated
        except TimeoutError:
            return False


def read(text: str) -> Assertion:
    """Text with no prefix is what the answer should equal."""
    if not (found := _WRITTEN.fullmatch(text)):
        return Assertion("equals", text)
    return Assertion(found["kind"] or found["bare"], (found["value"] or "").strip(), bool(found["negated"]))


def of_object(given: dict[str, Any]) -> Assertion:
    kind, value = str(given.get("type")), given.get("value") or ""
    text = ",".join(str(item).replace(",", r"\,") for item in value) if isinstance(value, list) else value
    text = text if isinstance(text, str) else json.dumps(text)
    return Assertion(kind.removeprefix("not-"), text, kind.startswith("not-"))


def json_in(text: str) -> list[Any]:
    """The first few objects and lists that stand in a text."""
    found = []
    for start in [match.start() for match in re.finditer(r"[{\[]", text)][:50]:
        with suppress(ValueError, RecursionError):
            found.append(json.JSONDecoder().raw_decode(text, start)[0])
    return found


def _is_json(text: str) -> bool:
    with suppress(ValueError, RecursionError):
        json.loads(text)
        return True
    return False


def _each_in(answer: str, listed: str) -> list[bool]:
    items = (item.strip().strip('"').replace(r"\,", ",") for item in re.split(r"(?<!\\),", listed))
    return [item in answer for item in items if item]


_TESTS: dict[str, Callable[[str, str], bool]] = {
    "equals": lambda answer, value: answer.strip() == value,
    "contains": lambda answer, value: value in answer,
    "icontains": lambda answer, value: value.casefold() in answer.casefold(),
    "contains-any": lambda answer, value: any(_each_in(answer, value)),
    "contains-all": lambda answer, value: all(_each_in(answer, value)),
    "icontains-any": lambda answer, value: any(_each_in(answer.casefold(), value.casefold())),
    "icontains-all": lambda answer, value: all(_each_in(answer.casefold(), value.casefold())),
    "starts-with": lambda answer, value: answer.lstrip().startswith(value),
    "regex": lambda answer, value: bool(regex.search(value, answer, timeout=_SECONDS)),
    "is-json": lambda answer, _: _is_json(answer),
    "contains-json": lambda answer, _: bool(json_in(answer)),
}
