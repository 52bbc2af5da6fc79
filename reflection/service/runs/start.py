"""Checking what a run is asked to do, and starting it."""

import asyncio
from collections.abc import Mapping
from typing import Any
from uuid import uuid4

from reflection.checks import patterns
from reflection.core.events import Noted
from reflection.core.task import Task
from reflection.critics.checks import Check, Checks, read_checks
from reflection.critics.critic import ModelCritic
from reflection.critics.registry import name_critics
from reflection.errors import BadInput
from reflection.models import endpoints
from reflection.models.own_writer import OwnWriter
from reflection.recipes.placeholders import run_warnings
from reflection.recipes.recipe import Recipe
from reflection.runs.events import Started
from reflection.runs.journal import Journal
from reflection.runs.run import Run
from reflection.service import permissions
from reflection.service.knowledge import evidence, lessons
from reflection.service.recipes import RecipeRef, find_recipe
from reflection.service.runs.advance import LeasedJournal, Watcher, advance
from reflection.service.runs.tasks import read_task
from reflection.store.database import database
from reflection.store.runs import Origin

_DATA_FILES = (".csv", ".tsv", ".xlsx", ".sqlite", ".sqlite3", ".db")
_ONE_MODEL = (
    "This recipe wants a second model as critic, but none is set, so the writer judges its own text; "
    "choose a critic model."
)


def recipe_from_arguments(
    recipe: RecipeRef | None = None, base_url: str | None = None, api_key: str | None = None, **changes: Any
) -> tuple[Recipe, dict[str, str]]:
    """The recipe with `reflect()`'s arguments laid over it, and the given key under its address."""
    base = find_recipe(recipe)
    docs, tools = changes.get("docs"), changes.get("tools")
    if recipe is None and changes.get("critics") is None and (changes.get("checks") or docs or tools):
        changes["critics"] = []
    if docs or tools:
        changes["critics"] = _with_evidence_critics(base, changes.get("critics"), docs, bool(tools))
    if base_url:
        base_url = endpoints.clean_url(base_url)
    elif api_key and not base.writer.endpoint:
        base_url = endpoints.environment_url()
    if base_url:
        changes["writer"] = base.writer.model_copy(update={"endpoint": base_url})
    result = base.replace(**changes)
    return result, keys_for(result, api_key)


def _with_evidence_critics(base: Recipe, named: Any, docs: Any, tools: bool) -> list[Any]:
    """Documents add `grounding`; tools and data files add `tools`."""
    critics = list(base.critics if named is None else named.split(",") if isinstance(named, str) else named)
    docs = base.replace(docs=docs).docs if docs else ()
    data = [doc for doc in docs if doc.lower().endswith(_DATA_FILES)]
    wanted = {"grounding": len(data) < len(docs), "tools": tools or bool(data)}
    try:
        present = {
            one["name"] for one in name_critics([c.strip() if isinstance(c, str) else c for c in critics])
        }
    except ValueError:
        return critics  # the recipe will say what is wrong with them
    return [*critics, *(name for name, needed in wanted.items() if needed and name not in present)]


def keys_for(recipe: Recipe, api_key: str | None) -> dict[str, str]:
    """A key given as an argument is for the writer's endpoint alone."""
    if not api_key or not recipe.writer.endpoint:
        return {}
    return {endpoints.find(recipe.writer.endpoint).base_url: endpoints.clean_key(api_key)}


def new_run(
    task: Task | str,
    recipe: Recipe,
    *,
    draft: str | None = None,
    rights: permissions.Permissions = permissions.PROGRAM,
    store: bool = True,
    **opening: Any,
) -> Run:
    """A run that is ready to start. `draft` goes with a bare question, and `opening` has fields of `Started`."""
    task = task if isinstance(task, Task) else read_task(task, draft=draft)
    recipe = _enforcing(task.answer_schema, permissions.complete(recipe, rights))
    checks = (check for critic in recipe.critics if isinstance(critic, Checks) for check in critic.checks)
    if any(check.kind == "json" and patterns.is_too_large(check.value) for check in checks):
        raise BadInput(f"A schema is over the limit of {patterns.MAX_SCHEMA_CHARS:,} characters; shorten it.")
    if opening.get("experiment"):
        recipe = recipe.model_copy(update={"lessons": False})  # they would pass between its arms
    self_judged = judges_itself(recipe) and not opening.get("own_writer")
    ready = evidence.prepare(task, recipe, paths=rights.any_file, store=store)
    started = Started(
        **dict(task),
        **opening,
        recipe=ready.recipe,
        files=ready.files,
        passages=ready.passages,
        lessons=lessons.relevant(recipe.name, task.question) if recipe.lessons else (),
    )
    notes = [Noted(aspect="file", attempt=n, text=text) for n, text in enumerate(ready.problems)]
    notes += prompt_notes(recipe)
    if recipe.second_model and self_judged:
        notes.append(Noted(aspect="second model", text=_ONE_MODEL))
    return Run(uuid4().hex[:12], [started, *notes])


def _enforcing(schema: dict[str, Any] | None, recipe: Recipe) -> Recipe:
    """With the `json` check. The schema is the task's, so the recipe stays the version that it is."""
    if schema is None:
        return recipe
    critics = {critic.name: critic for critic in recipe.critics}
    own = critics.get("checks")
    checks: dict[str, Check] = {repr(check): check for check in own.checks} if isinstance(own, Checks) else {}
    checks |= {repr(check): check for check in read_checks({"json": schema or True})}
    critics["checks"] = Checks(checks=tuple(checks.values()), observe=bool(own and own.observe))
    return recipe.model_copy(update={"critics": tuple(critics.values())})


def prompt_notes(recipe: Recipe) -> list[Noted]:
    return [Noted(aspect="prompt", attempt=n, text=text) for n, text in enumerate(run_warnings(recipe))]


def judges_itself(recipe: Recipe) -> bool:
    """Whether the writer's model is among its own judges. Raises if a judge's endpoint is unknown."""
    critics = (critic for critic in recipe.critics if isinstance(critic, ModelCritic))
    judges = [model for critic in critics for model in critic.models(recipe.setup)]
    return any(
        (judge.endpoint, judge.model) == (recipe.writer.endpoint, recipe.writer.model) for judge in judges
    )


async def execute(
    run: Run,
    origin: Origin | None,
    keys: Mapping[str, str],
    watch: Watcher | None = None,
    writer: OwnWriter | None = None,
) -> Run:
    """Take a new run to its end in this process. With no origin it is not stored."""
    journal = (
        await LeasedJournal.create(await asyncio.to_thread(database), run, origin) if origin else Journal(run)
    )
    if watch:
        watch(journal)
    return await advance(journal, keys, writer)
