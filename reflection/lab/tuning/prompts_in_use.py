"""Which prompts a recipe uses, and what differs between two recipes."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from reflection.lab.tuning import placeholders
from reflection.recipes import prompts
from reflection.recipes.critic_settings import Judge
from reflection.recipes.recipe import Recipe

_DRAFT = ("question", "response")
_OWN_PLACEHOLDER = {
    "aspects": "aspect",
    "ensemble": "persona",
    "constitution": "principle",
    "checklist": "aspect",
    "grounding": "passages",
}
_TASKS = {
    "critique": ("judge", "critique"),
    "aspects": ("judge", "aspect"),
    "ensemble": ("judge", "persona"),
    "constitution": ("judge", "principle"),
    "checklist": ("judge", "requirement"),
    "grounding": ("grounding",),
    "tools": ("verify",),
}


@dataclass(frozen=True)
class OwnPrompt:
    """A place for a prompt of the user's own."""

    label: str
    allowed: tuple[str, ...]
    needed: tuple[str, ...]

    def warnings(self, text: str | None) -> list[str]:
        return placeholders.warnings(text, self.allowed, self.needed) if text else []


WRITER = OwnPrompt("Writer prompt", ("question",), ())
SYNTHESIS = OwnPrompt("Synthesis prompt", (*_DRAFT, "critique"), ("critique",))


def judge_prompt(critic: str) -> OwnPrompt:
    names = (*_DRAFT, *([_OWN_PLACEHOLDER[critic]] if critic in _OWN_PLACEHOLDER else []))
    return OwnPrompt(f"{critic.capitalize()} prompt", names, names)


def refine_prompt(text: str | None, revise: str | None) -> OwnPrompt:
    """One that shows no draft starts a new conversation, so it has to hold the question."""
    afresh = revise != "edit" and "{response}" not in (text or "")
    return OwnPrompt("Refine prompt", (*_DRAFT, "critique"), ("critique", *["question"] * afresh))


def templates_in_use(recipe: Recipe) -> list[str]:
    """`recipe` has its defaults filled in."""
    used = set()
    for critic in recipe.critics:
        if isinstance(critic, Judge):
            used |= {"ask_again", *(() if critic.prompt else _TASKS[critic.name])}
    if recipe.yes_no:
        asks = {"yes_no": "judge" in used, "yes_no_why": "judge" in used, "true_false": "grounding" in used}
        used = (used - set(prompts.SCORING)) | {name for name, needed in asks.items() if needed}
    named: dict[str, Any] = {critic.name: critic for critic in recipe.critics}
    more = {
        "synthesis": "ensemble" in named and not named["ensemble"].synthesis_prompt,
        "checklist": "checklist" in named and not named["checklist"].items,
        "verify_close": "tools" in named,
        "brief_writer": recipe.brief and not recipe.writer_prompt,
        "passages": recipe.docs and recipe.writer_passages,
        "lessons": recipe.lessons,
        "write_close": recipe.writer_tools,
        recipe.revise or "edit": not recipe.refine_prompt,
        **dict.fromkeys(("patch_add", "patch_sentence", "patch_rest"), recipe.patch and "checks" in named),
    }
    return [name for name in prompts.TEMPLATES if name in used or more.get(name)]


def changes(old: Recipe, new: Recipe) -> list[tuple[str, str, str]]:
    """Each setting that differs: its name, and its old and new text."""
    before, after = (dict(_flat("", _settings(a, b))) for a, b in ((old, new), (new, old)))
    names = dict.fromkeys([*after, *before])
    found = [(name, before.get(name, ""), after.get(name, "")) for name in names]
    return [change for change in found if change[1] != change[2]]


def _settings(recipe: Recipe, other: Recipe) -> dict[str, Any]:
    """Default wording is written out where the other recipe has its own; a new critic's defaults are not."""
    settings = recipe.model_dump(mode="json", exclude_none=True, exclude={"name", "version"})
    shared = {critic.name for critic in other.critics}
    settings["critics"] = [
        {
            "name": c.name,
            **c.model_dump(mode="json", exclude_none=True, exclude_defaults=c.name not in shared),
        }
        for c in recipe.critics
    ]
    return {
        **settings,
        "templates": {name: recipe.template(name) for name in recipe.templates | other.templates},
    }


def _flat(path: str, value: Any) -> Iterator[tuple[str, str]]:
    if value and isinstance(value, list) and all(isinstance(item, dict) and "name" in item for item in value):
        yield path, ", ".join(item["name"] for item in value)
        value = {item["name"]: {k: v for k, v in item.items() if k != "name"} for item in value}
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flat(f"{path} › {key}" if path else key, inner)
    elif value != []:
        yield path, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
