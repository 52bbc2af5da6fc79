"""Starting, reading and reviewing runs."""

from asyncio import to_thread
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import JSONResponse

from reflection.api.bodies import read_json
from reflection.api.errors import about_run
from reflection.core.events import Message
from reflection.core.run import Run
from reflection.errors import BadInput, Conflict
from reflection.recipes.recipe import Recipe
from reflection.service import recipes
from reflection.service.permissions import ADMIN
from reflection.service.review import deciding
from reflection.service.runs import background, history
from reflection.service.runs.start import new_run


class _Start(BaseModel, extra="forbid"):
    question: str
    recipe: str | None = None


class _Review(BaseModel, extra="forbid"):
    decision: Literal["approved", "overridden", "rejected"]
    text: str | None = None
    note: str | None = None
    reviewer: str | None = Field(None, max_length=200)
    replace: bool = False


def launch(question: str, recipe: Recipe, messages: Sequence[Message] = ()) -> str:
    """A request can only name a recipe that somebody was allowed to save."""
    return background.launch(new_run(question, recipe, messages=messages, asker=ADMIN), "api")


async def start(request: Request) -> JSONResponse:
    body = await read_json(request, _Start)
    recipe = await to_thread(recipes.named_recipe, body.recipe or recipes.DEFAULT)
    run_id = await to_thread(launch, body.question, recipe)
    with about_run(run_id):
        run = await to_thread(history.get_run, run_id)
    return JSONResponse(run.to_dict(), 201, {"location": f"{request.url.path}/{run_id}"})


async def get(request: Request) -> JSONResponse:
    return JSONResponse((await to_thread(history.get_run, request.path_params["id"])).to_dict())


async def decide(request: Request) -> JSONResponse:
    body = await read_json(request, _Review)
    if (body.decision == "overridden") != bool(body.text):
        raise BadInput("“text” is the answer of an override; send it with “overridden”, and only then.")
    return JSONResponse((await to_thread(_record, request.path_params["id"], body)).to_dict())


def _record(run_id: str, body: _Review) -> Run:
    run = history.get_run(run_id)
    if run.review and not body.replace:
        raise Conflict(
            f"Run {run.id} is already {run.review.decision}; "
            'to decide again, send "replace": true, and both decisions stay on record.'
        )
    return deciding.review(
        run.id,
        body.decision,
        text=body.text,
        note=body.note or "",
        reviewer=body.reviewer or "API",
        seen=len(run.decisions),
    )
