"""A person's unsaved edit of a recipe: its three prompts as they were typed, over its other settings."""

from pathlib import Path
from typing import Literal
from uuid import uuid4

import yaml
from pydantic import BaseModel, Field

from reflection.core import prompts
from reflection.critics.critic import ModelCritic
from reflection.critics.critique import Critique
from reflection.lab.tuning.labels.rows import digest
from reflection.recipes import placeholders
from reflection.recipes.recipe import Recipe
from reflection.store.database import database
from reflection.store.remembered import EDITS

Prompt = Literal["critique", "refine", "writer"]
STARTERS: dict[Prompt, dict[str, str]] = yaml.safe_load(
    Path(__file__).with_name("starters.yaml").read_bytes()
)


class Edit(BaseModel):
    settings: Recipe
    typed: dict[Prompt, str] = {}  # only those that differ from the settings'; they may make no valid recipe
    stamp: str = Field(default_factory=lambda: uuid4().hex)  # typing alone leaves it as it is

    def texts(self, default: str) -> dict[Prompt, str]:
        """`default` is the `judge` template for the model in use."""
        recipe, critic = self.settings, _prompted(self.settings)
        critique = (critic and critic.prompt) or recipe.templates.get("judge", default)
        refine, writer = recipe.refine_prompt or "", recipe.writer_prompt or ""
        return {"critique": critique, "refine": refine, "writer": writer, **self.typed}

    def recipe(self, default: str) -> Recipe:
        """Raises if a prompt can't be used. A critique prompt with {task} is the `judge` template."""
        recipe = self.settings
        changes: dict[str, object] = {
            f"{name}_prompt": text if text.strip() else None
            for name, text in self.typed.items()
            if name != "critique"
        }
        if (text := self.typed.get("critique")) is not None:
            text = text if text.strip() else default
            is_template, critic = prompts.holds(text, "task"), _prompted(recipe)
            templates = {name: own for name, own in recipe.templates.items() if name != "judge"}
            changes["templates"] = templates | ({"judge": text} if is_template and text != default else {})
            edited = {**dict(critic or Critique()), "prompt": None if is_template else text}
            critics = [edited if one is critic else one for one in recipe.critics]
            changes["critics"] = critics if critic else [*critics, edited]
        return recipe.edited(changes)

    def takes(self, name: Prompt) -> tuple[str, ...]:
        if name == "critique":
            own = critic.placeholders if (critic := _prompted(self.settings)) else ()
            return (*prompts.DRAFT, *own, "task")
        return (*prompts.DRAFT, "critique") if name == "refine" else ("question",)

    def warnings(self, name: Prompt, text: str) -> list[str]:
        needs = {
            "critique": prompts.DRAFT if prompts.holds(text, "task") else self.takes(name)[:-1],
            "refine": ("critique", *placeholders.refine_needs(text, self.settings.revise)),
        }
        return placeholders.warnings(text, self.takes(name), needs.get(name, ())) if text.strip() else []


def _prompted(recipe: Recipe) -> ModelCritic | None:
    """The critic whose prompt the editor shows."""
    critics = (critic for critic in recipe.critics if isinstance(critic, ModelCritic))
    able = [critic for critic in critics if critic.prompt or critic.placeholders or critic.one_call]
    return min(able, key=lambda critic: (not critic.prompt, not critic.one_call), default=None)


def own_prompt_critic(recipe: Recipe) -> ModelCritic | None:
    return critic if (critic := _prompted(recipe)) and critic.prompt else None


def with_read_as(recipe: Recipe, read_as: str | None) -> Edit:
    critic = _prompted(recipe)
    critics = [{**dict(one), "read_as": read_as} if one is critic else one for one in recipe.critics]
    return Edit(settings=recipe.edited({"critics": critics}))


def has_own_prompt(recipe: Recipe) -> bool:
    return bool(own_prompt_critic(recipe)) or "judge" in recipe.templates


class Place(BaseModel, frozen=True):
    """What the playground has open."""

    recipe: str
    run: str = ""  # whose settings the edit began from
    labels: str = ""
    at: float = 0


def keep(person: str, place: Place, edit: Edit) -> None:
    EDITS.put(database(), digest(person, place.recipe, place.run), edit.model_dump_json())


def find(person: str, place: Place) -> Edit | None:
    kept = EDITS.get(database(), digest(person, place.recipe, place.run))
    return Edit.model_validate_json(kept) if kept else None


def keep_place(person: str, place: Place) -> None:
    EDITS.put(database(), digest(person), place.model_dump_json())
    EDITS.trim(database())


def last_place(person: str) -> Place | None:
    kept = EDITS.get(database(), digest(person))
    return Place.model_validate_json(kept) if kept else None
