"""Arguments that a recipe takes beside its settings, and puts where they belong."""

from collections.abc import Mapping
from typing import Any

from reflection.core.settings import About
from reflection.critics import registry
from reflection.critics.critic import ModelCritic
from reflection.models.choice import ModelChoice

SHORTHAND = {
    "checks": About(help="Such as max_words=60; repeatable.", flag="KIND=VALUE"),
    "critique_prompt": About(help="Your own critique prompt, with {response}.", flag="FILE"),
    "model": About(help="The writer's model.", flag="NAME"),
    "critic_model": About(help="The critics' model; by default the writer's.", flag="NAME"),
}


def expand_shorthand(settings: dict[str, Any]) -> dict[str, Any]:
    for role, shorthand in (("writer", "model"), ("critic", "critic_model")):
        if (model := settings.pop(shorthand, None)) is not None:
            choice = settings.get(role)
            settings[role] = {
                **dict(choice if isinstance(choice, ModelChoice | Mapping) else {}),
                "model": model,
            }
    checks, prompt = settings.pop("checks", None), settings.pop("critique_prompt", None)
    if not checks and prompt is None:
        return settings
    critics = {critic["name"]: critic for critic in registry.name_critics(settings.get("critics", ()))}
    if prompt is not None:
        judges = [name for name in critics if issubclass(registry.critics()[name], ModelCritic)]
        for name in judges if judges and "critique" not in judges else ["critique"]:
            critics.setdefault(name, {"name": name})["prompt"] = prompt
    if checks:
        critics.setdefault("checks", {"name": "checks"})["checks"] = checks
    return {**settings, "critics": list(critics.values())}
