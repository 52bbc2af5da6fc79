"""Getting a run's documents and tools ready."""

from collections.abc import Sequence
from dataclasses import dataclass

from reflection.core.task import Task
from reflection.core.verdict import Passage, StoredFile
from reflection.errors import BadInput
from reflection.evidence.kit import Kit
from reflection.recipes.recipe import Recipe
from reflection.runs.run import Run
from reflection.text.phrases import shorten


@dataclass(frozen=True)
class Prepared:
    recipe: Recipe
    files: tuple[StoredFile, ...] = ()
    passages: tuple[Passage, ...] = ()
    problems: tuple[str, ...] = ()


def needs_kit(recipe: Recipe) -> bool:
    return bool(recipe.docs or _uses_tools(recipe) or any(one.needs_documents for one in recipe.critics))


def prepare(task: Task, recipe: Recipe, *, paths: bool, store: bool) -> Prepared:
    """Load the documents and settle the tools, so that what is missing is refused before any call."""
    if not needs_kit(recipe):
        return Prepared(recipe)
    from reflection.evidence.relevance import for_task
    from reflection.evidence.tools.registry import usable
    from reflection.service.knowledge import collections

    files, problems = collections.gather(recipe.docs, paths=paths, store=store)
    library = collections.open_library(files)
    grounded = any(critic.needs_documents for critic in recipe.critics)
    if grounded and not (library.passages or task.evidence or task.offers_tools):
        raise BadInput(
            "The grounding critic has no documents to check against; pick a collection, or give docs or context."
            + (f" {_unqueried(library.data_files)}" if library.data_files else "")
        )
    if _uses_tools(recipe) and not recipe.tools:
        filled = recipe.replace(tools=usable(library))
        recipe = filled.model_copy(update={"version": recipe.version})  # a default is no change
    _open_kit(recipe, files)
    queries = _uses_tools(recipe) and any(tool.name == "sql" and not tool.own for tool in recipe.tools)
    if library.data_files and not queries:
        problems += (_unqueried(library.data_files),)
    limit = recipe.passages or min(recipe.writer_style.passages, recipe.setup.profile.style.passages)
    return Prepared(recipe, files, tuple(for_task(task, library.search, limit)), problems)


def kit_of(run: Run) -> Kit:
    """What came with the question is searched beside the documents."""
    kit = _open_kit(run.recipe, run.started.files)
    if not (evidence := run.started.evidence):
        return kit
    from reflection.evidence.documents import passages
    from reflection.evidence.documents.formats import plain
    from reflection.evidence.documents.index import Library

    given = Library(
        Passage(file=name, number=number, text=piece)
        for name, text in evidence.items()
        for number, (_, piece) in enumerate(passages.split(plain.blocks(text)), 1)
    )
    both = Library([*given.passages, *kit.passages]) if kit.passages else given
    return Kit(both.search, kit.tools, both.passages, given.passages)


def _open_kit(recipe: Recipe, files: Sequence[StoredFile]) -> Kit:
    from reflection.evidence.tools import from_function
    from reflection.evidence.tools.registry import toolbox
    from reflection.service.knowledge import collections

    library = collections.open_library(files)
    tools = recipe.tools if _uses_tools(recipe) else ()
    built_in = toolbox([tool.name for tool in tools if not tool.own], library)
    own = [from_function(tool.function) for tool in tools if tool.function]
    return Kit(library.search, [*built_in, *own], library.passages)


def _unqueried(data_files: Sequence[tuple[str, bytes]]) -> str:
    return (
        f"Not used: {shorten(', '.join(name for name, _ in data_files), 300)}. Data files are not searched; only "
        "the sql tool reads them. To check against them, add the tools critic with that tool "
        "(--critics tools --tools sql)."
    )


def _uses_tools(recipe: Recipe) -> bool:
    return recipe.writer_tools or any(critic.uses_tools for critic in recipe.critics)
