"""The default prompts, one file each, and the filling of any prompt."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

_FOLDER = Path(__file__).parent


class Template(NamedTuple):
    about: str
    placeholders: tuple[str, ...] = ()


_DRAFT = ("question", "response")
# Those that a recipe may reword.
TEMPLATES = {
    "judge": Template("What every judge is told first.", (*_DRAFT, "task")),
    "critique": Template("The task of the critique critic.", ("aspects",)),
    "aspect": Template("The task for one aspect.", ("aspect",)),
    "persona": Template("The task for one persona.", ("persona",)),
    "synthesis": Template("Merges the panel's views.", (*_DRAFT, "critique")),
    "principle": Template("The task for one principle.", ("principle",)),
    "checklist": Template("Derives the requirements from the question.", ("question", "most")),
    "requirement": Template("The task for one requirement.", ("aspect",)),
    "grounding": Template("Checks statements against passages.", (*_DRAFT, "passages", "statements")),
    "yes_no": Template("Asks a judge one yes/no question.", (*_DRAFT, "aspect")),
    "yes_no_why": Template("Asks for the reason behind a yes or no."),
    "true_false": Template("Checks one statement against one passage.", ("passages", "statements")),
    "verify": Template("Checks facts with tools.", _DRAFT),
    "verify_close": Template("Asks for the verdict after the last tool."),
    "ask_again": Template("Follows a reply that could not be read.", ("problem",)),
    "brief_writer": Template("A small writer's system message."),
    "passages": Template("Gives the writer the passages.", ("passages", "question")),
    "lessons": Template("Gives the writer the lessons.", ("lessons", "question")),
    "write_close": Template("Asks for the draft after the last tool."),
    "edit": Template("Asks the writer to revise its draft.", ("question", "critique")),
    "redraft": Template("Asks the writer for a fresh draft.", ("question", "critique")),
    "patch_add": Template("Asks for a sentence with what the draft lacks.", ("critique",)),
    "patch_sentence": Template("Asks for one faulty sentence again.", ("sentence", "critique")),
    "patch_rest": Template("Asks for the working from a wrong sum on.", ("critique",)),
}

# Those that ask for scores in JSON, which `yes_no` does without.
SCORING = ("judge", "critique", "aspect", "persona", "principle", "requirement", "grounding")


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


def fill(prompt: str, /, **values: str) -> str:
    """Replace the given placeholders in one pass. All other braces are plain text."""
    return re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], match[0]), prompt)
