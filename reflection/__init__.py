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


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that `reflection --help` does not wait for the library."""
    if name not in __all__:
        raise AttributeError(f"module 'reflection' has no attribute {name!r}")
    modules = {"Recipe": "recipes.recipe", "Run": "runs.run", "create_self_reflecting_agent": "agent"}
    return getattr(import_module(f"reflection.{modules.get(name, 'library')}"), name)


def __dir__() -> list[str]:
    return __all__
