"""Recipes by name: the presets, and those that users saved."""

from functools import cache
from pathlib import Path

from reflection.errors import BadInput, NotFound
from reflection.recipe import Recipe
from reflection.store import saved_recipes
from reflection.store.database import database

RecipeRef = str | Path | Recipe
DEFAULT = "self-reflection"
_PRESETS = Path(__file__).parent.parent / "presets"


@cache
def presets() -> dict[str, Recipe]:
    paths = sorted(_PRESETS.glob("*.yaml"), key=lambda path: (path.stem != DEFAULT, path.stem))
    return {path.stem: Recipe.load(path) for path in paths}


def recipe_names() -> list[str]:
    return list(dict.fromkeys([*saved_recipes.names(database()), *presets()]))


def named_recipe(name: str) -> Recipe:
    """A preset or a saved recipe, never a file."""
    if name in presets():
        return presets()[name]
    if (text := saved_recipes.load(database(), name)) is None:
        raise NotFound(f"There is no recipe “{name[:100]}”; choose from {', '.join(recipe_names())}.")
    return Recipe.from_yaml(text)


def find_recipe(given: RecipeRef | None) -> Recipe:
    if isinstance(given, Recipe):
        return given
    if not isinstance(given, str | Path | None):
        raise BadInput("A recipe is a name, the path of a YAML file, or a Recipe.")
    if isinstance(given, Path) or (given or "").lower().endswith((".yaml", ".yml")):
        return Recipe.load(str(given))
    return named_recipe(DEFAULT if given is None else given)


def save_recipe(recipe: Recipe, name: str) -> None:
    name = name.strip()
    if not name or not name.isprintable() or name.lower().endswith((".yaml", ".yml")):
        raise BadInput("Give the recipe a plain name, such as “support-replies”.")
    if name in presets():
        raise BadInput(f"“{name}” is a preset; save yours under another name.")
    saved_recipes.save(database(), name, recipe.replace(name=name).to_yaml())
