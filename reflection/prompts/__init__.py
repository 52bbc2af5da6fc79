"""The default prompts, one file each, and the filling of any prompt."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import yaml

from reflection.verdict import Passage

_FOLDER = Path(__file__).parent


@cache
def template(name: str, brief: bool = False) -> str:
    """A default prompt; in its short form for small models, where it has one."""
    short = _FOLDER / f"{name}.brief.txt"
    path = short if brief and short.exists() else _FOLDER / f"{name}.txt"
    return path.read_text(encoding="utf-8").rstrip("\n")


@cache
def points() -> dict[str, dict[str, str]]:
    """The default aspects, personas and principles."""
    groups: dict[str, dict[str, str]] = yaml.safe_load((_FOLDER / "points.yaml").read_text(encoding="utf-8"))
    return groups


def numbered(passages: Iterable[Passage], brief: bool) -> str:
    lines = (f"[{n}] {'' if brief else f'({p.citation}) '}{p.text}" for n, p in enumerate(passages, 1))
    return "\n\n".join(lines)


def fill(prompt: str, /, **values: str) -> str:
    """Replace the given placeholders in one pass. All other braces are plain text."""
    return re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], match[0]), prompt)
