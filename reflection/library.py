"""`reflect`, `areflect`, `judge` and `get_run`."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from reflection.core.threads import name_of
from reflection.errors import BadInput
from reflection.models.own_writer import OwnWriter
from reflection.runs.run import Run
from reflection.service.feed.events import Listener, OnEvent
from reflection.service.jobs import engine
from reflection.service.knowledge.evidence import needs_kit
from reflection.service.recipes import RecipeRef
from reflection.service.runs import history
from reflection.service.runs.start import execute, new_run, recipe_from_arguments
from reflection.service.runs.tasks import clean_text, read_task


class Options(TypedDict, total=False):
    recipe: RecipeRef | None
    critics: Sequence[str | Mapping[str, Any]] | None
    max_iterations: int | None
    polish: bool | None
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
    context: Sequence[str] | str | None
    metadata: Mapping[str, Any] | None
    schema: Mapping[str, Any] | None
    generate: OwnWriter | None
    on_event: OnEvent | None


Asked = str | Sequence[Mapping[str, Any]]


def reflect(question: Asked, **options: Unpack[Options]) -> Run:
    """Draft an answer, have critics judge it and revise it; return the run, whose `output` is the best draft.

    `question` may be chat messages. An argument beats the recipe, which beats the defaults. A failed model call
    gives a run with stop reason `error`; bad arguments raise `BadInput`. `Options` lists them.
    """
    return engine.call(areflect(question, **options))


async def areflect(question: Asked, **options: Unpack[Options]) -> Run:
    """`reflect`, on the caller's event loop. Cancelling it ends the run as cancelled."""
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        raise TypeError(
            f"reflect() has no argument “{unknown[0]}”; it takes {', '.join(Options.__annotations__)}."
        )
    given: dict[str, Any] = dict(options)
    task = read_task(
        question, **{name: given.pop(name, None) for name in ("draft", "context", "metadata", "schema")}
    )
    store = given.pop("store", True)
    writer, on_event = given.pop("generate", None), given.pop("on_event", None)
    if not all(function is None or callable(function) for function in (writer, on_event)):
        raise BadInput("generate and on_event must be functions.")
    recipe, keys = recipe_from_arguments(**given)
    own_writer = None if writer is None else name_of(writer)
    prepare = partial(new_run, task, recipe, own_key=bool(keys), own_writer=own_writer, store=store)
    run = await asyncio.to_thread(prepare) if needs_kit(recipe) or recipe.lessons else prepare()
    listener = None if on_event is None else Listener(on_event)
    await execute(run, "library" if store else None, keys, listener.watch if listener else None, writer)
    if listener:
        await listener.finish()
    return run


def judge(question: Asked, answer: str, **options: Unpack[Options]) -> Run:
    """A run that judges this answer and does not revise it. It takes `reflect`'s other arguments."""
    if options.get("draft") is not None or options.get("max_iterations") not in (None, 1):
        raise BadInput(
            "judge() writes no draft, so it takes no draft or max_iterations; use reflect() to revise."
        )
    once: Options = {**options, "draft": clean_text(answer, "answer"), "max_iterations": 1}
    return reflect(question, **once)


def get_run(run_id: str) -> Run:
    """A stored run as it now stands. If it was sent back, its state and final answer are the new run's."""
    if not isinstance(run_id, str):
        raise BadInput(f"A run's id is text, not {type(run_id).__name__}; give run.id.")
    return history.for_caller(run_id)
