"""Ready questions, each with a recipe that suits the model in use."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from reflection.core.archive import from_archive
from reflection.core.run import Run
from reflection.errors import NotFound
from reflection.recipes.recipe import Recipe
from reflection.text.phrases import shorten

_FOLDER = Path(__file__).parents[2] / "examples"


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    about: str
    question: str
    recipe: Recipe


@cache
def examples(small_model: bool) -> dict[str, Example]:
    """By title. A small model gets an example's `small` settings, and only examples that have them."""
    found = {}
    for path in sorted(_FOLDER.glob("*/example.yaml")):
        given = yaml.safe_load(path.read_text(encoding="utf-8"))
        if small_model and "small" not in given:
            continue
        name = path.parent.name.split("-", 1)[1]
        recipe = Recipe(name=name, **{**given["recipe"], **(given["small"] if small_model else {})})
        found[given["title"]] = Example(
            name, given["title"], given["about"], given["question"].strip(), recipe
        )
    return found


@dataclass(frozen=True)
class Recording:
    """A real run of an example, kept exactly as it was stored."""

    example: Example
    run: Run
    tries: int


def recording_path(name: str) -> Path:
    return next(_FOLDER.glob(f"?-{name}")) / "recording.json"


def recorded() -> list[Example]:
    return [example for example in examples(True).values() if recording_path(example.name).exists()]


@cache
def recording(name: str) -> Recording:
    example = next((example for example in recorded() if example.name == name), None)
    if example is None:
        raise NotFound(f"There is no recording “{shorten(name, 40)}”; the Reflect page lists them.")
    given = json.loads(recording_path(name).read_text(encoding="utf-8"))
    return Recording(example, from_archive(given["run"]), given["tries"])
