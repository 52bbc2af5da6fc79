"""The filling of any prompt, and the default prompts. Each stands in a `.prompts.yaml` file beside its code."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal

import yaml

from reflection.core.settings import Settings

_PLACEHOLDER = re.compile(r"\{\{\{ *(\w+) *\}\}\}|\{\{ *(\w+) *\}\}|\$\{ *(\w+) *\}|\{(\w+)\}")
_FENCED = re.compile(rf"""((["'`=-])\2{{2,}})(\w*\s*(?:{_PLACEHOLDER.pattern})\s*)\1""")
DRAFT = ("question", "response")


class Template(Settings):
    """A default prompt, which a recipe may reword."""

    about: str
    placeholders: tuple[str, ...] = ()
    use: Literal["judging", "writing"] = "judging"
    needs_draft: bool = False
    text: str
    brief: str = ""  # for a small model
    examples: tuple[
        tuple[str, ...], ...
    ] = ()  # of a system message: what fills each turn, and then its reply

    def default(self, brief: bool) -> str:
        return self.brief if brief and self.brief else self.text


@cache
def templates() -> dict[str, Template]:
    files = sorted(Path(__file__).parents[1].rglob("*.prompts.yaml"))
    texts = (yaml.safe_load(file.read_text(encoding="utf-8")) for file in files)
    return {name: Template(**fields) for text in texts for name, fields in text.items()}


def reworded(own: Mapping[str, str]) -> set[str]:
    """The names of those templates that differ from the default in more than spacing."""
    known = templates()
    return {
        name for name in own if own[name].split() not in (known[name].text.split(), known[name].brief.split())
    }


def wording(name: str, own: Mapping[str, str], brief: bool) -> str:
    default = templates()[name].default(brief)
    return own[name] if name in own and own[name].split() != default.split() else default


def fill(prompt: str, /, **values: str) -> str:
    """Replace the given placeholders in one pass. All other braces are plain text."""
    return _PLACEHOLDER.sub(lambda match: values.get(match[match.lastindex or 0], match[0]), prompt)


def fill_sealed(prompt: str, /, **values: str) -> str:
    """As `fill`. A tag or fence of the prompt that a value would close is first made into one that it can't."""
    material = "\n".join(values.values())
    for tag in dict.fromkeys(re.findall(r"</([\w-]+)>", prompt)):
        free = tag
        while re.search(rf"<\s*/\s*{free}\s*>", material, re.IGNORECASE):
            free += "_"
        if free != tag:
            prompt = re.sub(rf"(</?){tag}(?=[\s>])", rf"\g<1>{free}", prompt)

    def widened(fenced: re.Match[str]) -> str:
        fence, sign, inside = fenced.group(1, 2, 3)
        fence = max([fence, *(run + sign for run in re.findall(f"{sign}+", fill(inside, **values)))], key=len)
        return fence + inside + fence

    return fill(_FENCED.sub(widened, prompt), **values)


def holds(prompt: str | None, name: str) -> bool:
    """Whether the prompt has this placeholder, in any spelling that `fill` knows."""
    return any(name in spellings for spellings in _PLACEHOLDER.findall(prompt or ""))
