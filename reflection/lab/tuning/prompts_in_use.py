"""Which prompts a recipe uses, and what differs between two recipes."""

import json
from collections.abc import Iterator
from typing import Any

from reflection.core import prompts
from reflection.critics.aspects import Aspects
from reflection.critics.critic import Critic
from reflection.critics.judging.criteria import Criterion
from reflection.critics.rules import Rules
from reflection.recipes.recipe import Recipe


def templates_in_use(recipe: Recipe) -> list[str]:
    """`recipe` has its defaults filled in."""
    used = {name for critic in recipe.critics for name in critic.templates_in_use(recipe.setup)}
    patches = recipe.patches and any(critic.name == "checks" for critic in recipe.critics)
    more = {
        "brief_writer": recipe.writer_style.brief and not recipe.writer_prompt,
        "passages": recipe.docs and recipe.writer_passages,
        "lessons": recipe.lessons,
        "write_close": recipe.writer_tools,
        recipe.revise or "edit": not recipe.refine_prompt,
        "answer_tags": not recipe.refine_prompt,
        "second_answer": "own_answer" in used and not recipe.refine_prompt,
        **dict.fromkeys(("patch_add", "patch_sentence", "patch_rest"), patches),
    }
    return [name for name in prompts.templates() if name in used or more.get(name)]


def changes(old: Recipe, new: Recipe) -> list[tuple[str, str, str]]:
    """Each setting that differs: its name, and its old and new text."""
    before, after = (dict(_flat("", _settings(a, b))) for a, b in ((old, new), (new, old)))
    # That an aspect or a critic is gone shows in its list, without each of its settings.
    lists = [f"{name} › " for name in before.keys() & after.keys() if before[name] != after[name]]
    items = [{name.rpartition(" › ")[0] for name in side} for side in (before, after)]
    gone = {
        item for item in items[0] - items[1] if item.startswith(tuple(lists)) and item != "critics › rules"
    }
    names = dict.fromkeys([*after, *(name for name in before if name.rpartition(" › ")[0] not in gone)])
    found = [(name, before.get(name, ""), after.get(name, "")) for name in names]
    if changed := [change for change in found if change[1] != change[2]]:
        return changed
    own = [[critic.rules for critic in one.critics if isinstance(critic, Rules)] for one in (old, new)]
    return (
        [("critics › rules", "", "The same rules, with their strictness tuned anew.")]
        if own[0] != own[1]
        else []
    )


def in_words(rule: Criterion) -> str:
    models = ", ".join(model.rpartition("/")[2] for model in rule.thresholds)
    parts = [
        rule.question,
        f"Fails on {rule.fails_on}{', judged by the reply alone' if rule.reply_only else ''}.",
        rule.fix and f"Fix: {rule.fix}",
        models and f"Its strictness is tuned for {models}.",
    ]
    return " ".join(filter(None, parts))


def _critic(critic: Critic, recipe: Recipe, *, is_new: bool) -> dict[str, Any]:
    settings = critic.model_dump(mode="json", exclude_none=True, exclude_defaults=is_new)
    if isinstance(critic, Aspects) and "aspects" in settings:
        settings["aspects"] = [
            aspect.model_dump(mode="json", exclude_none=True)
            for aspect in critic.all_aspects(critic.own_setup(recipe.setup))
        ]
    if isinstance(critic, Rules):
        del settings["rules"]
        settings |= {f"“{rule.name}”": in_words(rule) for rule in critic.rules}
    return {**settings, "name": critic.name}


def _settings(recipe: Recipe, other: Recipe) -> dict[str, Any]:
    """Default wording is written out where the other recipe has its own; a new critic's defaults are not."""
    settings = recipe.model_dump(mode="json", exclude_none=True, exclude={"name", "version"})
    shared = {critic.name for critic in other.critics}
    settings["critics"] = [_critic(one, recipe, is_new=one.name not in shared) for one in recipe.critics]
    settings["templates"] = {name: recipe.template(name) for name in recipe.templates | other.templates}
    return settings


def _flat(path: str, value: Any) -> Iterator[tuple[str, str]]:
    if value and isinstance(value, list) and all(isinstance(item, dict) and "name" in item for item in value):
        yield path, ", ".join(item["name"] for item in value)
        value = {item["name"]: {k: v for k, v in item.items() if k != "name"} for item in value}
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flat(f"{path} › {key}" if path else key, inner)
    elif value != []:
        yield path, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
