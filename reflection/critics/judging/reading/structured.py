"""What a verdict in JSON says: its scores, its other statements, its reason and its findings."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from reflection.core.verdict import Finding
from reflection.critics.judging.reading.objects import find_objects
from reflection.critics.judging.reading.prose import plain
from reflection.critics.judging.reading.scores import AMOUNT, Score, names_score
from reflection.recipes.asked import Asked, stated_ends
from reflection.recipes.judge_words import has, normal, words
from reflection.text.encoding import storable

_FINDINGS = ("findings", "finding", "issues", "problems")
_PARTS = ("quote|excerpt", "problem|issue|description|finding|text|reason", "fix|suggestion|correction")
_TOP = r"max(?:imum)?(?: ?SCORE| points| possible)?|out of|(?:SCORE )?(?:scale|range|max)"


class Field(NamedTuple):
    path: tuple[str, ...]  # the keys and the names of the objects around it
    key: str
    value: object
    top: str  # what its object says of the scale


class Said(NamedTuple):
    scores: list[Score]
    statements: list[str]
    reasons: list[str]
    findings: list[Finding]


def fields(value: object, path: tuple[str, ...] = (), key: str = "", top: str = "") -> Iterator[Field]:
    if key in _FINDINGS or not isinstance(value, dict | list):
        yield Field(path, key, value, top)
    elif isinstance(value, list):
        for child in value:
            yield from fields(child, path, key, top)
    else:
        inside = (*path, *filter(None, (key, label(_get(value, "aspect|name|criterion")))))
        top = _get(value, _TOP) or top
        for name, child in value.items():
            # Some endpoints send the whole reply as a string under one key.
            if len(value) == 1 and isinstance(child, str) and child.lstrip().startswith(("{", "```")):
                child = [item.value for item in find_objects(child)] or child
            if not words(_TOP).fullmatch(name := label(str(name))):
                yield from fields(child, inside, key if name == "value" else name, top)


def gather(given: Iterable[Field], asked: Asked) -> Said:
    said = Said([], [], [], [])
    for path, key, value, top in given:
        amount, heading = AMOUNT.match(normal(str(value)).lower()), "".join(path[-1:])
        if key in _FINDINGS:
            said.findings.extend(_findings(value))
        elif words("REASON").fullmatch(key):
            said.reasons.append(_text(value))
        elif not (amount and re.match(r" ?(?:$|[(,–—-])", amount.string[amount.end() :])):
            said.statements.append(f"{key}: {plain(storable(str(value)))}")
        elif names_score(key, asked) or names_score(f"{key} {heading}", asked):
            ends = top and (stated_ends(f"scale {top}") or stated_ends(f"score out of {top.split()[-1]}"))
            said.scores.append(Score(key, heading, amount, max(ends) if ends else None))
    return said


@lru_cache(maxsize=512)
def label(name: str) -> str:
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).strip().casefold() or name


def _get(value: dict[str, Any], names: str) -> str:
    return next((_text(value[key]) for key in value if words(names).fullmatch(label(str(key)))), "")


def _findings(value: object) -> Iterator[Finding]:
    for item in value if isinstance(value, list) else [value]:
        quote, problem, fix = (_get(item, names) if isinstance(item, dict) else "" for names in _PARTS)
        problem = problem if quote or problem or fix else _text(item)
        if not all(
            has(r"^(?:none|n ?a|null|no (?:issues|findings|problems)(?: found)?|)$", label(t))
            for t in (problem, fix)
        ):
            yield Finding(quote=quote, problem=problem, fix=fix)


def _text(value: object) -> str:
    if isinstance(value, dict | list):
        return " ".join(filter(None, map(_text, value.values() if isinstance(value, dict) else value)))
    # JSON can spell a lone surrogate, which no database or page can hold.
    return "" if value is None or isinstance(value, bool) else storable(str(value)).strip()
