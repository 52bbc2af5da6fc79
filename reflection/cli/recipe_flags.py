"""The flags that change a recipe: one set, for every command with a parameter of the type `RecipeFlags`."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from reflection.cli import options
from reflection.text.encoding import read_file

if TYPE_CHECKING:
    from reflection.recipes.recipe import Recipe

_BY_METAVAR: dict[str, Any] = {"ON": bool, "N": int, "FILE": Path, "PATH": list[str], "KIND=VALUE": list[str]}


@dataclass(frozen=True)
class RecipeFlags:
    given: dict[str, Any]

    @property
    def files(self) -> list[str | Path]:
        return [*(self.given["docs"] or ()), *(one for one in self.given.values() if isinstance(one, Path))]

    def over(self, recipe: str | None) -> "tuple[Recipe, dict[str, str]]":
        """That recipe with these changes, and the given key under its address."""
        from reflection.checks import parse_check
        from reflection.recipes.recipe import MAX_FILE_BYTES
        from reflection.service.runs.start import recipe_from_arguments

        changes = {
            name: read_file(value, MAX_FILE_BYTES) if isinstance(value, Path) else value
            for name, value in self.given.items()
        }
        changes["checks"] = [dict([parse_check(flag)]) for flag in changes.pop("check") or ()]
        changes["tools"], changes["docs"] = options.split(changes["tools"]), changes["docs"] or None
        return recipe_from_arguments(recipe, **changes)


class JudgingFlags(RecipeFlags):
    """For a command that writes no draft."""


def expanded(command: Callable[..., None], *, called: bool) -> Callable[..., None]:
    """The command with each flag as a parameter. Only the one that is `called` waits for their declarations."""
    own = list(inspect.signature(command).parameters.values())
    holder = next((one for one in own if one.annotation in (RecipeFlags, JudgingFlags)), None)
    if holder is None:
        return command
    flags = _declared(judging_only=holder.annotation is JudgingFlags) if called else {}

    @wraps(command)
    def run(**given: Any) -> None:
        changes = holder.annotation({name: given.pop(name) for name in flags})
        command(**given, **{holder.name: changes})

    added = [
        inspect.Parameter(name, holder.kind, default=None, annotation=kind) for name, kind in flags.items()
    ]
    place = own.index(holder)
    own[place : place + 1] = added
    vars(run)["__signature__"] = inspect.Signature(own)
    run.__annotations__ = {one.name: one.annotation for one in own}
    return run


def _declared(*, judging_only: bool) -> dict[str, Any]:
    from reflection.core.settings import described
    from reflection.critics import registry
    from reflection.evidence.tools.registry import TOOLS
    from reflection.recipes.recipe import Recipe
    from reflection.recipes.shorthand import SHORTHAND

    listed = {"critics": list(registry.critics()), "tools": list(TOOLS)}
    flags: dict[str, Any] = {
        "check" if name == "checks" else name: Annotated[
            _BY_METAVAR.get(about.flag, str) | None,
            Option(metavar=about.flag, help=about.help or f"{', '.join(listed.get(name, [about.label]))}."),
        ]
        for name, about in (described(Recipe) | SHORTHAND).items()
        if about.flag and (about.judging or not judging_only)
    }
    address = Annotated[str | None, Option(help="The address of an OpenAI-compatible endpoint.")]
    return {**flags, "base_url": address, "api_key": options.ApiKey}
