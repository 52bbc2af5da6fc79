"""The critics by name. Each file of this folder is searched for one, so no list names them."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any

from pydantic import TypeAdapter

from reflection import critics as folder
from reflection.core.settings import refuse_repeats
from reflection.critics.critic import Critic


@cache
def critics() -> dict[str, type[Critic]]:
    files = (found.name for found in pkgutil.iter_modules(folder.__path__) if not found.ispkg)
    kinds = {
        kind.model_fields["name"].default: kind
        for name in files
        for kind in vars(import_module(f".{name}", __package__)).values()
        if isinstance(kind, type) and issubclass(kind, Critic) and not kind.model_fields["name"].is_required()
    }
    return dict(sorted(kinds.items(), key=lambda item: item[1].place))


def read_critics(given: Any) -> list[Critic]:
    named = ((settings["name"], settings) for settings in name_critics(given))
    return [_by_name(critics()[name]).validate_python({name: settings})[name] for name, settings in named]


@cache
def _by_name(kind: Any) -> TypeAdapter[dict[str, Critic]]:
    """Validated under its name, so that an error says which critic it is about."""
    return TypeAdapter(dict[str, kind])


def name_critics(given: Any) -> list[dict[str, Any]]:
    """Each critic as a mapping with a `name`, from `aspects`, `{aspects: {...}}` or `{name: aspects, ...}`."""
    if isinstance(given, str):
        given = [name.strip() for name in given.split(",") if name.strip()]
    if not isinstance(given, list | tuple):
        raise ValueError("critics must be a list of names or settings")
    named = [_name_critic(item) for item in given]
    refuse_repeats([critic["name"] for critic in named])
    return named


def _name_critic(item: Any) -> dict[str, Any]:
    if isinstance(item, Critic):
        return dict(item)
    if isinstance(item, Mapping) and "name" not in item and len(item) == 1:
        [(name, inner)] = item.items()
        bare_checks = name == "checks" and not (isinstance(inner, Mapping) and "checks" in inner)
        is_settings = isinstance(inner, Mapping | None) and not bare_checks
        item = {"name": name, **((inner or {}) if is_settings else {name: inner})}
    critic = dict(item) if isinstance(item, Mapping) else {"name": item}
    if not isinstance(critic.get("name"), str) or critic["name"] not in critics():
        raise ValueError(f"there is no critic “{critic.get('name')}”; choose from {', '.join(critics())}")
    return critic
