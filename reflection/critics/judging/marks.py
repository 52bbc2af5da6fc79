"""Fitted marks: for each model and question, the log odds that best parted good answers from bad ones."""

import json
from functools import cache
from pathlib import Path

from reflection.recipes.critic_settings import ModelChoice
from reflection.recipes.recipe import Recipe

FILE = Path(__file__).with_suffix(".json")  # written by `python -m benchmarks.quality fit`


@cache
def fitted() -> dict[str, dict[str, float]]:
    marks: dict[str, dict[str, float]] = json.loads(FILE.read_text(encoding="utf-8"))
    return marks


def find(recipe: Recipe, model: ModelChoice, question: str, *templates: str) -> float | None:
    """None unless one was fitted for this model, asked in these very words."""
    if recipe.templates.keys() & set(templates):
        return None
    return fitted().get((model.model or "").casefold(), {}).get(question)
