"""Starting, reading, following and reviewing runs."""

import json
from asyncio import to_thread
from collections.abc import AsyncIterator
from typing import Any

from pydantic import BaseModel, Field
from sse_starlette import EventSourceResponse
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from reflection.api.bodies import read_fields, read_json
from reflection.api.errors import Refused, about_run, as_refusal
from reflection.api.replying import KEEP_ALIVE_SECONDS
from reflection.core.draft import Confidence
from reflection.core.events import Decision, StopReason
from reflection.errors import BadInput, ReflectionError
from reflection.lab import deleting
from reflection.runs.run import State
from reflection.service import recipes
from reflection.service.feed.events import Batch, follow
from reflection.service.permissions import ADMIN
from reflection.service.review import deciding
from reflection.service.runs import background, history
from reflection.service.runs.start import new_run, recipe_from_arguments
from reflection.service.runs.tasks import MAX_METADATA_KEYS, Said, clean_text, read_task

_MAX_CHECKS, _MAX_PAGE = 50, 100


class _Start(BaseModel, extra="forbid"):
    question: str | None = None
    messages: list[Said] | None = None
    recipe: str | None = None
    draft: str | None = None
    context: Any = None
    metadata: Any = None
    checks: dict[str, Any] | list[dict[str, Any] | str] | None = Field(None, max_length=_MAX_CHECKS)
    max_iterations: int | None = Field(None, strict=True)
    polish: bool | None = Field(None, strict=True)


class _List(BaseModel, extra="forbid"):
    """Each `metadata.KEY=VALUE` filters too."""

    state: State | None = None
    decision: Decision | None = None
    confidence: Confidence | None = None
    stop_reason: StopReason | None = None
    recipe: str | None = None
    search: str = ""
    limit: int = Field(20, ge=1, le=_MAX_PAGE)
    after: str | None = None


class _Review(BaseModel, extra="forbid"):
    decision: Decision
    text: str | None = None
    note: str | None = None
    reviewer: str | None = Field(None, max_length=200)
    replace: bool = False


async def start_or_list(request: Request) -> JSONResponse:
    if request.method != "POST":
        return JSONResponse(await to_thread(_page, request))
    run_id = await to_thread(_launch, await read_json(request, _Start))
    with about_run(run_id):
        run = await to_thread(history.for_caller, run_id)
    return JSONResponse(run.to_dict(), 201, {"location": f"{request.url.path}/{run_id}"})


def _launch(body: _Start) -> str:
    """A request can only name a recipe that somebody was allowed to save."""
    if body.question is None and body.messages is None:
        raise Refused(400, "The body has no “question”; add it, or “messages”.", param="question")
    last = [] if body.question is None else [Said(role="user", content=clean_text(body.question, "question"))]
    task = read_task(
        [*(body.messages or ()), *last], draft=body.draft, context=body.context, metadata=body.metadata
    )
    named = recipes.named_recipe(body.recipe) if body.recipe else None
    recipe, _ = recipe_from_arguments(
        named, checks=body.checks, max_iterations=body.max_iterations, polish=body.polish
    )
    if recipe.holds_functions:
        raise BadInput("A request can't hold a Python check; use the library for that.")
    return background.launch(new_run(task, recipe, rights=ADMIN), "api")


def _page(request: Request) -> dict[str, Any]:
    given = request.query_params.multi_items()
    metadata = tuple(
        (name.removeprefix("metadata."), value) for name, value in given if name.startswith("metadata.")
    )
    if len(metadata) > MAX_METADATA_KEYS:
        raise BadInput(f"A list is filtered by {MAX_METADATA_KEYS} metadata keys at most.")
    others = {name: value for name, value in given if not name.startswith("metadata.")}
    asked = read_fields(others, _List, "; or metadata.KEY")
    filters = asked.model_dump(exclude={"search", "limit", "after"})
    after = history.full_id(asked.after) if asked.after else None
    only = history.Filter(text=asked.search, metadata=metadata, after=after, **filters)
    found = [run.to_dict() for run in history.whole_runs(asked.limit + 1, only)]
    page = found[: asked.limit]
    return {
        "object": "list",
        "data": page,
        "has_more": len(found) > len(page),
        "last_id": page[-1]["id"] if page else None,
    }


async def get_or_delete(request: Request) -> JSONResponse:
    if request.method != "DELETE":
        return JSONResponse((await to_thread(history.for_caller, request.path_params["id"])).to_dict())
    if (run_id := await to_thread(history.full_id, request.path_params["id"])) != request.path_params["id"]:
        raise BadInput("A deletion takes a run's whole id; send it as it came.")
    await to_thread(deleting.delete_run, run_id)
    return JSONResponse({"id": run_id, "deleted": True})


async def decide(request: Request) -> JSONResponse:
    body = await read_json(request, _Review)
    if (body.decision == "overridden") != bool(body.text):
        raise BadInput("“text” is the answer of an override; send it with “overridden”, and only then.")
    given: dict[str, Any] = body.model_dump()
    given |= {"note": body.note or "", "reviewer": body.reviewer or "API"}
    run = await to_thread(deciding.review_for_caller, request.path_params["id"], **given)
    return JSONResponse(run.to_dict())


async def events(request: Request) -> Response:
    """As server-sent events: those so far, then live ones, until the run is done."""
    batches = follow(request.path_params["id"], request.headers.get("last-event-id", ""))
    if (first := await anext(batches, None)) is None:
        return Response(status_code=204)  # which tells a browser not to connect again

    async def sent(batch: Batch | None) -> AsyncIterator[dict[str, str]]:
        try:
            while batch is not None:
                for event_id, event in batch.items():
                    yield {"id": event_id, "data": json.dumps(event)}
                batch = await anext(batches, None)
        except ReflectionError as error:
            yield {"event": "error", "data": json.dumps(as_refusal(error).body)}

    # It sends the keep-alive comments, and ends when the server shuts down.
    return EventSourceResponse(sent(first), ping=KEEP_ALIVE_SECONDS, sep="\n")
