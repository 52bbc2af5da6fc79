"""A model drafts an answer, critics judge it, the model revises, and a person has the last word."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from reflection.errors import BadInput, ReflectionError

if TYPE_CHECKING:
    from reflection.agent import create_self_reflecting_agent
    from reflection.library import areflect, get_run, judge, reflect
    from reflection.recipes.recipe import Recipe
    from reflection.runs.run import Run

__all__ = [
    "BadInput",
    "Recipe",
    "ReflectionError",
    "Run",
    "areflect",
    "create_self_reflecting_agent",
    "get_run",
    "judge",
    "reflect",
]

# Loaded on first use, so that `reflection --help` does not wait for them.
_MODULES = {
    "Recipe": "recipes.recipe",
    "Run": "runs.run",
    "areflect": "library",
    "create_self_reflecting_agent": "agent",
    "get_run": "library",
    "judge": "library",
    "reflect": "library",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'reflection' has no attribute {name!r}")
    return getattr(import_module(f"reflection.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
