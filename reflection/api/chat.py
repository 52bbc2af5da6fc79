"""OpenAI's chat routes, where the model is a recipe's name."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

from reflection.api.bodies import read_json
from reflection.api.conversation import Chat
from reflection.api.errors import Refused, about_run, as_refusal
from reflection.api.runs import launch
from reflection.core.run import Run
from reflection.errors import NotFound, ReflectionError, StoreError, Unreachable
from reflection.recipes.recipe import Recipe
from reflection.service import recipes
from reflection.service.jobs import lease
from reflection.service.runs import background, history

KEEP_ALIVE_SECONDS = 2
_POLL_SECONDS = 0.1
_OUTCOME = ("needs_help", "confidence", "self_score", "stop_reason", "state")
_STREAM_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-cache"),
    (b"x-accel-buffering", b"no"),
]


async def models(_: Request) -> JSONResponse:
    names = await asyncio.to_thread(lambda: recipes.recipe_names() + recipes.live_names())
    return JSONResponse({"object": "list", "data": [_as_model(name) for name in names]})


async def model(request: Request) -> JSONResponse:
    await _recipe(request.path_params["name"])
    return JSONResponse(_as_model(request.path_params["name"]))


async def complete(request: Request) -> Response:
    chat = await read_json(request, Chat)
    question, earlier = chat.split()
    return _Reply(chat, await asyncio.to_thread(launch, question, await _recipe(chat.model), earlier))


def _as_model(name: str) -> dict[str, Any]:
    return {"id": name, "object": "model", "created": 0, "owned_by": "reflection-studio"}


async def _recipe(name: str) -> Recipe:
    try:
        return await asyncio.to_thread(recipes.named_recipe, name)
    except NotFound as error:
        raise Refused(404, str(error), "model_not_found", "model") from None


class _Reply(Response):
    """Waits for a run and sends its best draft. Which draft that is, is known only at the end."""

    def __init__(self, chat: Chat, run_id: str) -> None:
        self._chat, self._run_id = chat, run_id
        self._read_at = time.monotonic()
        self._head = {
            "id": f"chatcmpl-{run_id}",
            "created": int(time.time()),
            "model": chat.model,
            "run_id": run_id,
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._chat.stream:
            await self._stream(receive, send)
        elif run := await self._finished(receive):
            message = {"role": "assistant", "content": run.output, "refusal": None}
            choice = {"index": 0, "message": message, "finish_reason": "stop", "logprobs": None}
            body = {**self._head, "object": "chat.completion", "choices": [choice], "usage": _usage(run)}
            await JSONResponse(body | _outcome(run))(scope, receive, send)

    async def _stream(self, receive: Receive, send: Send) -> None:
        async def write(line: str) -> None:
            await send({"type": "http.response.body", "body": f"{line}\n\n".encode(), "more_body": True})

        await send({"type": "http.response.start", "status": 200, "headers": _STREAM_HEADERS})
        await write(self._chunk({"role": "assistant", "content": ""}))
        try:
            if run := await self._finished(receive, lambda: write(": reflecting")):
                outcome = _outcome(run)
                await write(self._chunk({"content": run.output}, **outcome))
                await write(self._chunk({}, "stop", **outcome))
                if self._chat.stream_options and self._chat.stream_options.include_usage:
                    await write(self._chunk({}, choices=[], usage=_usage(run), **outcome))
        except ReflectionError as error:
            await write(f"data: {json.dumps(as_refusal(error).body)}")
        await send({"type": "http.response.body", "body": b"data: [DONE]\n\n"})

    def _chunk(self, delta: dict[str, Any], finish: str | None = None, **more: Any) -> str:
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        return f"data: {json.dumps({**self._head, 'object': 'chat.completion.chunk', 'choices': choices, **more})}"

    async def _finished(
        self, receive: Receive, keep_alive: Callable[[], Awaitable[None]] | None = None
    ) -> Run | None:
        """The run with its answer. If the client leaves first, the run is stopped and there is none."""
        gone = asyncio.create_task(_disconnect(receive))
        last_sign = time.monotonic()
        try:
            while not gone.done():
                if (run := await asyncio.to_thread(self._look)) and run.stop_reason:
                    return _require_draft(run)
                if keep_alive and time.monotonic() - last_sign >= KEEP_ALIVE_SECONDS:
                    await keep_alive()
                    last_sign = time.monotonic()
                await asyncio.wait([gone], timeout=_POLL_SECONDS)
        finally:
            gone.cancel()
        with suppress(StoreError):  # nobody is left to tell
            await asyncio.to_thread(background.stop, self._run_id)
        return None

    def _look(self) -> Run | None:
        """None during a short outage of the database."""
        with about_run(self._run_id):
            try:
                run, _ = history.watch(self._run_id)
            except Unreachable:
                if time.monotonic() - self._read_at > lease.OUTAGE_SECONDS:
                    raise
                return None
        self._read_at = time.monotonic()
        return run


async def _disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def _require_draft(run: Run) -> Run:
    if run.output is None:
        message = run.error or "The run was stopped before its first draft; ask again."
        raise Refused(502, message, "no_draft", run_id=run.id)
    return run


def _outcome(run: Run) -> dict[str, Any]:
    return {name: getattr(run, name) for name in _OUTCOME}


def _usage(run: Run) -> dict[str, int]:
    usage = run.usage
    return {
        "prompt_tokens": usage.input_tokens,
        "completion_tokens": usage.output_tokens,
        "total_tokens": usage.tokens,
    }
