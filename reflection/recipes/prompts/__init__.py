"""The default prompts, one file each, and the filling of any prompt. A critic declares those of its own."""

import re
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import yaml

from reflection.recipes.style import FULL, Style

_FOLDER = Path(__file__).parent
_PLACEHOLDER = re.compile(r"\{\{\{ *(\w+) *\}\}\}|\{\{ *(\w+) *\}\}|\$\{ *(\w+) *\}|\{(\w+)\}")
DRAFT = ("question", "response")


class Template(NamedTuple):
    """A default prompt, which a recipe may reword. Those for `scoring` ask for scores in JSON."""

    name: str
    about: str
    placeholders: tuple[str, ...] = ()
    use: Literal["scoring", "judging", "writing"] = "judging"
    needs_draft: bool = False
    text: str = ""  # in place of a file
    names_scale: bool = False  # as all for `scoring` may

    @property
    def scores(self) -> bool:
        return self.names_scale or self.use == "scoring"

    def default(self, style: Style = FULL) -> str:
        return self.text or from_file(self.name, style.prompt_suffix)


FOR_JUDGES = (
    Template("judge", "What every judge is told first.", (*DRAFT, "task"), "scoring", needs_draft=True),
    Template("yes_no", "Asks a judge one yes/no question.", (*DRAFT, "aspect"), needs_draft=True),
    Template("own_answer", "The system message of a judge that answers the question itself."),
    Template(
        "yes_no_beside", "A yes/no question that follows that answer.", (*DRAFT, "aspect"), needs_draft=True
    ),
    Template("narrow_judge", "The system message before narrow questions and their examples."),
    Template("yes_no_narrow", "One narrow question, or one example.", (*DRAFT, "aspect"), needs_draft=True),
    Template("rule_judge", "The system message before a house rule's question."),
    Template("rule", "Asks about one house rule.", (*DRAFT, "aspect"), needs_draft=True),
    Template(
        "rule_alone", "The same, for a rule about the reply alone.", ("response", "aspect"), needs_draft=True
    ),
    Template("guidance", "Gives a judge your guidance.", ("guidance",)),
    Template("yes_no_why", "Asks for the reason behind a yes or no."),
    Template("yes_no_fault", "Asks what is wrong with a draft that failed."),
    Template("ask_again", "Follows a reply that could not be read.", ("problem",)),
)
FOR_THE_WRITER = (
    Template("brief_writer", "A small writer's system message.", (), "writing"),
    Template("passages", "Gives the writer the passages.", ("passages", "question"), "writing"),
    Template("schema", "Asks the writer for JSON of a schema.", ("question", "schema"), "writing"),
    Template("lessons", "Gives the writer the lessons.", ("lessons", "question"), "writing"),
    Template("write_close", "Asks for the draft after the last tool.", (), "writing"),
    Template("edit", "Asks the writer to revise its draft.", ("question", "critique"), "writing"),
    Template(
        "second_answer", "Asks the question again, after the judge's answer.", (*DRAFT, "critique"), "writing"
    ),
    Template("redraft", "Asks the writer for a fresh draft.", ("question", "critique"), "writing"),
    Template("patch_add", "Asks for a sentence with what the draft lacks.", ("critique",), "writing"),
    Template("patch_sentence", "Asks for one faulty sentence again.", ("sentence", "critique"), "writing"),
    Template("patch_rest", "Asks for the working from a wrong sum on.", ("critique",), "writing"),
)


@cache
def from_file(name: str, suffix: str = FULL.prompt_suffix) -> str:
    own = _FOLDER / f"{name}{suffix}"
    return (own if own.exists() else _FOLDER / f"{name}.txt").read_text(encoding="utf-8").rstrip("\n")


@cache
def points() -> dict[str, dict[str, str]]:
    """The default aspects, personas and principles."""
    groups: dict[str, dict[str, str]] = yaml.safe_load((_FOLDER / "points.yaml").read_text(encoding="utf-8"))
    return groups


def fill(prompt: str, /, **values: str) -> str:
    """Replace the given placeholders in one pass. All other braces are plain text."""
    return _PLACEHOLDER.sub(lambda match: values.get(match[match.lastindex or 0], match[0]), prompt)


def holds(prompt: str | None, name: str) -> bool:
    """Whether the prompt has this placeholder, in any spelling that `fill` knows."""
    return any(name in spellings for spellings in _PLACEHOLDER.findall(prompt or ""))
