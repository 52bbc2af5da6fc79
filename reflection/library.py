"""`reflect` and `areflect`."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from reflection.core.run import Run
from reflection.service.jobs import engine
from reflection.service.knowledge.evidence import needs_kit
from reflection.service.recipes import RecipeRef
from reflection.service.runs.start import execute, new_run, recipe_from_arguments


class Options(TypedDict, total=False):
    recipe: RecipeRef | None
    critics: Sequence[str | Mapping[str, Any]] | None
    max_iterations: int | None
    revise: Literal["edit", "redraft"] | None
    base_url: str | None
    api_key: str | None
    model: str | None
    critic_model: str | None
    critique_prompt: str | None
    refine_prompt: str | None
    writer_prompt: str | None
    checks: Any
    docs: Sequence[str | Path] | str | Path | None
    tools: Sequence[str | Callable[..., object]] | None
    draft: str | None
    store: bool


def reflect(question: str, **options: Unpack[Options]) -> Run:
    """Draft an answer, have critics judge it and revise it; return the run, whose `output` is the best draft.

    An argument beats the recipe, which beats the defaults. A failed model call gives a run with
    stop reason `error`; bad arguments raise `BadInput`. `Options` lists the arguments.
    """
    return engine.call(areflect(question, **options))


async def areflect(question: str, **options: Unpack[Options]) -> Run:
    """`reflect`, on the caller's event loop. Cancelling it ends the run as cancelled."""
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        raise TypeError(
            f"reflect() has no argument “{unknown[0]}”; it takes {', '.join(Options.__annotations__)}."
        )
    given: dict[str, Any] = {"recipe": None, "base_url": None, "api_key": None, **options}
    draft, store = given.pop("draft", None), given.pop("store", True)
    recipe, keys = recipe_from_arguments(**given)
    prepare = partial(new_run, question, recipe, draft=draft, own_key=bool(keys), store=store)
    run = await asyncio.to_thread(prepare) if needs_kit(recipe) or recipe.lessons else prepare()
    return await execute(run, "library" if store else None, keys)
