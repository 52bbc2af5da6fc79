"""Ready questions, each with a recipe that suits the model in use."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from reflection.recipe import Recipe

_FOLDER = Path(__file__).parent.parent / "examples"


@dataclass(frozen=True)
class Example:
    name: str
    title: str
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
        found[given["title"]] = Example(name, given["title"], given["question"].strip(), recipe)
    return found
