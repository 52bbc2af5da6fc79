"""Recipes by name: the presets, and those that users saved."""

import time
from functools import cache
from itertools import count
from pathlib import Path

from reflection.errors import BadInput, Conflict, NotFound
from reflection.recipes.recipe import Recipe, split_label
from reflection.service.permissions import PROGRAM, Permissions, require_allowed
from reflection.store import saved_recipes
from reflection.store.saved_recipes import Promotion as Promotion
from reflection.store.saved_recipes import Saved as Saved
from reflection.store.saved_recipes import promotions as promotions
from reflection.store.saved_recipes import versions as versions
from reflection.text.encoding import storable
from reflection.text.phrases import shorten

RecipeRef = str | Path | Recipe
DEFAULT = "self-reflection"
LIVE = "@live"
MAX_NOTE_CHARS = 500
_NEW_FOR_SECONDS = 3600
_PRESETS = Path(__file__).parent.parent / "recipes" / "presets"


@cache
def presets() -> dict[str, Recipe]:
    paths = sorted(_PRESETS.glob("*.yaml"), key=lambda path: (path.stem != DEFAULT, path.stem))
    return {path.stem: Recipe.load(path) for path in paths}


def recipe_names() -> list[str]:
    return list(dict.fromkeys([*saved_recipes.names(), *presets()]))


def live_names() -> list[str]:
    return [name + LIVE for name in saved_recipes.live_names()]


def named_recipe(name: str) -> Recipe:
    """A preset or a saved recipe, never a file. `name@3` is that version, `name@live` the promoted one,
    and a bare name the latest."""
    if name in presets():
        return presets()[name]
    bare, version = split_label(name)
    if saved := (version is not None and versions(bare, version=version)) or versions(name, 1):
        return as_recipe(saved[0])
    if name.endswith(LIVE) and versions(bare := name.removesuffix(LIVE), 1):
        if standing := promotions(bare):
            return named_recipe(f"{bare}@{standing[0].version}")
        raise NotFound(f"No version of “{bare}” is live yet; promote one on the Prompts page.")
    if latest := versions(bare, 1):
        raise NotFound(f"“{bare}” has no version {version}; its latest is {bare}@{latest[0].version}.")
    raise NotFound(f"There is no recipe “{shorten(name, 100)}”; choose from {', '.join(recipe_names())}.")


def just_saved() -> Recipe | None:
    return next(map(as_recipe, saved_recipes.last_saved(since=time.time() - _NEW_FOR_SECONDS)), None)


def as_recipe(saved: Saved) -> Recipe:
    return Recipe.from_yaml(saved.yaml).model_copy(update={"name": saved.name, "version": saved.version})


def find_recipe(given: RecipeRef | None) -> Recipe:
    if isinstance(given, Recipe):
        return given
    if not isinstance(given, str | Path | None):
        raise BadInput("A recipe is a name, the path of a YAML file, or a Recipe.")
    if isinstance(given, Path) or (given or "").lower().endswith((".yaml", ".yml")):
        return Recipe.load(str(given))
    return named_recipe(DEFAULT if given is None else given)


def save_recipe(
    recipe: Recipe, name: str, note: str = "", author: str = "", rights: Permissions = PROGRAM
) -> Recipe:
    """Add a version under this name, and return it."""
    require_allowed(recipe, rights)
    name = usable_name(name)
    if len(note) > MAX_NOTE_CHARS:
        raise BadInput(f"A note has {MAX_NOTE_CHARS} characters at most; shorten it.")
    text = recipe.replace(name=name).to_yaml()
    kept = Recipe.from_yaml(text)  # what can't be read back is refused before it is stored
    version = saved_recipes.save(name, text, _one_line(note), _one_line(author))
    return kept.model_copy(update={"version": version})


def free_name(stem: str) -> str:
    taken = recipe_names()
    return next(name for n in count(1) if (name := f"{stem}-{n}" if n > 1 else stem) not in taken)


def usable_name(name: str) -> str:
    name = name.strip()
    if not name or not name.isprintable() or name.lower().endswith((".yaml", ".yml")):
        raise BadInput("Give the recipe a plain name, such as “support-replies”.")
    if split_label(name)[1] is not None:
        raise BadInput("A name can't end in @ and a number, which is how a version is named; leave that off.")
    if name in presets():
        raise BadInput(f"“{name}” is a preset; save yours under another name.")
    if name.endswith(LIVE) and not versions(name):
        raise BadInput(f"A name can't end in {LIVE}, which names the promoted version; leave that off.")
    return Recipe(name=name).name


def promote(label: str, author: str = "") -> None:
    recipe = named_recipe(label)
    if not recipe.version:
        raise BadInput("A preset has no versions; save it under a name of your own first.")
    if [live.version for live in promotions(recipe.name)[:1]] != [recipe.version]:
        saved_recipes.promote(recipe.name, recipe.version, _one_line(author))


def roll_back(name: str, seen: Promotion) -> int:
    """Back to the version that was live before, whose number it gives. Programs rely on one being live."""
    standing = promotions(name)
    if standing[:1] != [seen]:
        raise Conflict(f"Somebody has just changed {name}{LIVE}; look again before you roll it back.")
    if len(standing) < 2:
        raise BadInput(f"No version of “{name}” was live before this one; promote another instead.")
    saved_recipes.roll_back(seen)
    return standing[1].version


def restore(label: str, author: str = "", rights: Permissions = PROGRAM) -> Recipe:
    """Make an earlier version the latest, by saving it again."""
    recipe = named_recipe(label)
    return save_recipe(recipe, recipe.name, f"Restored version {recipe.version}", author, rights)


def _one_line(text: str) -> str:
    return " ".join(storable(text).split())
