"""OpenAI's chat routes, where the model is a recipe's name."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Awaitable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple, Protocol

from sse_starlette import EventSourceResponse
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from reflection.api import answers
from reflection.api.answers import ChatAnswer
from reflection.api.bodies import read_json
from reflection.api.conversation import Chat
from reflection.api.errors import Refused, about_run, as_refusal
from reflection.api.events import KEEP_ALIVE_SECONDS
from reflection.errors import NotFound, ReflectionError, StoreError
from reflection.recipes.recipe import Recipe
from reflection.runs.run import Run
from reflection.service import recipes
from reflection.service.feed import changes
from reflection.service.jobs import engine, lease
from reflection.service.permissions import ADMIN
from reflection.service.runs import background, history, tool_turn
from reflection.service.runs.start import new_run

Event = dict[str, str]  # a server-sent event: its `data`, and perhaps the name of the `event`
_DONE = {"data": "[DONE]"}


class Ids(NamedTuple):
    reply: str
    run: str | None  # None until it is stored


class Format(Protocol):
    """How an API writes an answer: whole, or as a stream's events."""

    def whole(self, ids: Ids, answer: ChatAnswer) -> dict[str, Any]: ...

    def opening(self, ids: Ids) -> Iterator[Event]: ...

    def closing(self, ids: Ids, answer: ChatAnswer) -> Iterator[Event]: ...

    def failure(self, refused: Refused) -> Iterator[Event]: ...


async def models(_: Request) -> JSONResponse:
    names = await asyncio.to_thread(lambda: recipes.recipe_names() + recipes.live_names())
    return JSONResponse({"object": "list", "data": [_as_model(name) for name in names]})


async def model(request: Request) -> JSONResponse:
    await _recipe(request.path_params["name"])
    return JSONResponse(_as_model(request.path_params["name"]))


async def complete(request: Request) -> Response:
    chat = await read_json(request, Chat)
    return await reply(request, chat, _Completion(chat))


async def reply(request: Request, chat: Chat, format: Format) -> Response:
    """The best draft is known only at the end. If the client leaves before that, its run is stopped."""
    recipe = await _recipe(chat.model)
    pending = _Pending(chat, await asyncio.to_thread(lambda: new_run(chat.task(), recipe, rights=ADMIN)))
    if not chat.offered_tools:  # else only once the writer has answered with text
        await pending.launch()
    if chat.stream:
        shutdown: Any = asyncio.Event()

        async def disconnected(_: object) -> None:
            if not shutdown.is_set():  # else the run is resumed at the next start
                await pending.stop()

        return EventSourceResponse(
            _events(pending, format, shutdown),
            ping=KEEP_ALIVE_SECONDS,
            sep="\n",
            client_close_handler_callable=disconnected,
            shutdown_event=shutdown,
            shutdown_grace_period=KEEP_ALIVE_SECONDS,
        )
    if answer := await pending.answer_before(request.receive()):
        return JSONResponse(format.whole(pending.ids, answer))
    await pending.stop()
    raise ClientDisconnect


async def _events(pending: "_Pending", format: Format, shutdown: asyncio.Event) -> AsyncIterator[Event]:
    for event in format.opening(pending.ids):
        yield event
    try:
        if not (answer := await pending.answer_before(shutdown.wait())):
            # A client would take a stream that just ends for an empty answer.
            later = f"get the answer from /v1/runs/{pending.ids.run}" if pending.ids.run else "ask again"
            raise Refused(503, f"The server is shutting down; {later} once it is back.", "shutting_down")
        ending = format.closing(pending.ids, answer)
    except ReflectionError as error:
        ending = format.failure(as_refusal(error))
    for event in ending:
        yield event


def _as_model(name: str) -> dict[str, Any]:
    return {"id": name, "object": "model", "created": 0, "owned_by": "reflection-studio"}


async def _recipe(name: str) -> Recipe:
    try:
        return await asyncio.to_thread(recipes.named_recipe, name)
    except NotFound as error:
        raise Refused(404, str(error), "model_not_found", "model") from None


class _Completion:
    def __init__(self, chat: Chat) -> None:
        self._chat, self._created = chat, int(time.time())

    def whole(self, ids: Ids, answer: ChatAnswer) -> dict[str, Any]:
        message = {"role": "assistant", **answer.message, "refusal": None}
        choice = {"index": 0, "message": message, "finish_reason": answer.finish, "logprobs": None}
        body = {**self._head(ids), "object": "chat.completion", "choices": [choice], "usage": _usage(answer)}
        return body | answer.outcome

    def opening(self, ids: Ids) -> Iterator[Event]:
        yield self._chunk(ids, {"role": "assistant", "content": ""})

    def closing(self, ids: Ids, answer: ChatAnswer) -> Iterator[Event]:
        calls = [{"index": n, **call} for n, call in enumerate(answer.message.get("tool_calls", ()))]
        yield self._chunk(ids, answer.message | ({"tool_calls": calls} if calls else {}), **answer.outcome)
        yield self._chunk(ids, {}, answer.finish, **answer.outcome)
        if self._chat.stream_options and self._chat.stream_options.include_usage:
            yield self._chunk(ids, {}, choices=[], usage=_usage(answer), **answer.outcome)
        yield _DONE

    def failure(self, refused: Refused) -> Iterator[Event]:
        yield from ({"data": json.dumps(refused.body)}, _DONE)

    def _head(self, ids: Ids) -> dict[str, Any]:
        return {
            "id": f"chatcmpl-{ids.reply}",
            "run_id": ids.run,
            "created": self._created,
            "model": self._chat.model,
        }

    def _chunk(self, ids: Ids, delta: dict[str, Any], finish: str | None = None, **more: Any) -> Event:
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        chunk = {**self._head(ids), "object": "chat.completion.chunk", "choices": choices, **more}
        return {"data": json.dumps(chunk)}


def _usage(answer: ChatAnswer) -> dict[str, int]:
    used = answer.usage
    return {
        "prompt_tokens": used.input_tokens,
        "completion_tokens": used.output_tokens,
        "total_tokens": used.tokens,
    }


class _Pending:
    """A chat's answer: its run's best draft, or the writer's call of a tool."""

    def __init__(self, chat: Chat, run: Run) -> None:
        self._chat, self._run = chat, run
        self.ids = Ids(run.id, None)

    async def launch(self) -> None:
        self.ids = Ids(self._run.id, self._run.id)
        await asyncio.to_thread(background.launch, self._run, "api")

    async def answer_before(self, interruption: Awaitable[object]) -> ChatAnswer | None:
        answer, interrupted = asyncio.create_task(self._answer()), asyncio.ensure_future(interruption)
        try:
            await asyncio.wait([answer, interrupted], return_when=asyncio.FIRST_COMPLETED)
        finally:
            interrupted.cancel()
            answer.cancel()
        return answer.result() if answer.done() else None

    async def _answer(self) -> ChatAnswer:
        chat, run = self._chat, self._run
        if not self.ids.run:
            turn = tool_turn.take(run, chat.offered_tools, chat.choice, chat.parallel_tool_calls is False)
            if call := await asyncio.wrap_future(engine.spawn(turn)):
                return answers.of_tool_call(run, call)
            await self.launch()
        with about_run(run.id):
            while not (run := await self._stored()).stop_reason:
                await changes.wait({run.id: len(run.events)})
        return await answers.of_run(run, chat.answer_function.name if chat.answer_function else None)

    async def stop(self) -> None:
        with suppress(StoreError, NotFound):  # nobody is left to tell
            await asyncio.to_thread(background.stop, self._run.id)

    async def _stored(self) -> Run:
        return await lease.through_outage(lambda: history.watch(self._run.id)[0])
