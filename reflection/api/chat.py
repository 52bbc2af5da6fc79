"""OpenAI's chat routes, where the model is a recipe's name."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple, Protocol

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

from reflection.api import answers
from reflection.api.answers import ChatAnswer
from reflection.api.bodies import read_json
from reflection.api.conversation import Chat
from reflection.api.errors import Refused, about_run, as_refusal
from reflection.api.events import KEEP_ALIVE_SECONDS, STREAM_HEADERS
from reflection.errors import NotFound, ReflectionError, StoreError, Unreachable
from reflection.recipes.recipe import Recipe
from reflection.runs.run import Run
from reflection.service import recipes
from reflection.service.jobs import engine, lease
from reflection.service.permissions import ADMIN
from reflection.service.runs import background, history, tool_turn
from reflection.service.runs.start import new_run

_POLL_SECONDS = 0.1


class Ids(NamedTuple):
    reply: str
    run: str | None  # None until it is stored


class Format(Protocol):
    """How an API writes an answer: whole, or as a stream's events."""

    def whole(self, ids: Ids, answer: ChatAnswer) -> dict[str, Any]: ...

    def opening(self, ids: Ids) -> Iterator[str]: ...

    def closing(self, ids: Ids, answer: ChatAnswer) -> Iterator[str]: ...

    def failure(self, refused: Refused) -> Iterator[str]: ...


async def models(_: Request) -> JSONResponse:
    names = await asyncio.to_thread(lambda: recipes.recipe_names() + recipes.live_names())
    return JSONResponse({"object": "list", "data": [_as_model(name) for name in names]})


async def model(request: Request) -> JSONResponse:
    await _recipe(request.path_params["name"])
    return JSONResponse(_as_model(request.path_params["name"]))


async def complete(request: Request) -> Response:
    chat = await read_json(request, Chat)
    return await reply(chat, _Completion(chat))


async def reply(chat: Chat, format: Format) -> Response:
    recipe = await _recipe(chat.model)
    run = await asyncio.to_thread(lambda: new_run(chat.task(), recipe, rights=ADMIN))
    if not chat.offered_tools:
        await asyncio.to_thread(background.launch, run, "api")
    return _Reply(chat, run, format)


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

    def opening(self, ids: Ids) -> Iterator[str]:
        yield self._chunk(ids, {"role": "assistant", "content": ""})

    def closing(self, ids: Ids, answer: ChatAnswer) -> Iterator[str]:
        calls = [{"index": n, **call} for n, call in enumerate(answer.message.get("tool_calls", ()))]
        yield self._chunk(ids, answer.message | ({"tool_calls": calls} if calls else {}), **answer.outcome)
        yield self._chunk(ids, {}, answer.finish, **answer.outcome)
        if self._chat.stream_options and self._chat.stream_options.include_usage:
            yield self._chunk(ids, {}, choices=[], usage=_usage(answer), **answer.outcome)
        yield "data: [DONE]"

    def failure(self, refused: Refused) -> Iterator[str]:
        yield from (f"data: {json.dumps(refused.body)}", "data: [DONE]")

    def _head(self, ids: Ids) -> dict[str, Any]:
        return {
            "id": f"chatcmpl-{ids.reply}",
            "run_id": ids.run,
            "created": self._created,
            "model": self._chat.model,
        }

    def _chunk(self, ids: Ids, delta: dict[str, Any], finish: str | None = None, **more: Any) -> str:
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        return f"data: {json.dumps({**self._head(ids), 'object': 'chat.completion.chunk', 'choices': choices, **more})}"


def _usage(answer: ChatAnswer) -> dict[str, int]:
    used = answer.usage
    return {
        "prompt_tokens": used.input_tokens,
        "completion_tokens": used.output_tokens,
        "total_tokens": used.tokens,
    }


class _Reply(Response):
    """Waits for a run and sends its best draft, which is known only at the end; or the writer's call of a tool."""

    def __init__(self, chat: Chat, run: Run, format: Format) -> None:
        self._chat, self._run, self._run_id, self._format = chat, run, run.id, format
        self._is_stored = not chat.offered_tools  # else only once the writer has answered with text
        self._read_at = time.monotonic()

    @property
    def _ids(self) -> Ids:
        return Ids(self._run_id, self._run_id if self._is_stored else None)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._chat.stream:
            await self._stream(receive, send)
        elif answer := await self._while_connected(receive, self._answer()):
            await JSONResponse(self._format.whole(self._ids, answer))(scope, receive, send)

    async def _stream(self, receive: Receive, send: Send) -> None:
        async def write(*events: str) -> None:
            body = "".join(f"{event}\n\n" for event in events).encode()
            await send({"type": "http.response.body", "body": body, "more_body": True})

        await send({"type": "http.response.start", "status": 200, "headers": Headers(STREAM_HEADERS).raw})
        await write(*self._format.opening(self._ids))
        try:
            if answer := await self._while_connected(receive, self._answer(), lambda: write(": reflecting")):
                await write(*self._format.closing(self._ids, answer))
        except ReflectionError as error:
            await write(*self._format.failure(as_refusal(error)))
        await send({"type": "http.response.body"})

    async def _answer(self) -> ChatAnswer:
        chat = self._chat
        if not self._is_stored:
            turn = tool_turn.take(
                self._run, chat.offered_tools, chat.choice, chat.parallel_tool_calls is False
            )
            call = await asyncio.wrap_future(engine.spawn(turn))
            if call:
                return answers.of_tool_call(self._run, call)
            self._is_stored = True
            await asyncio.to_thread(background.launch, self._run, "api")
        while not ((run := await asyncio.to_thread(self._look)) and run.stop_reason):
            await asyncio.sleep(_POLL_SECONDS)
        return await answers.of_run(run, chat.answer_function.name if chat.answer_function else None)

    async def _while_connected(
        self,
        receive: Receive,
        work: Awaitable[ChatAnswer],
        keep_alive: Callable[[], Awaitable[None]] | None = None,
    ) -> ChatAnswer | None:
        """If the client leaves first, the run is stopped and there is no answer."""
        answer, gone = asyncio.ensure_future(work), asyncio.create_task(_disconnect(receive))
        try:
            while not (answer.done() or gone.done()):
                pause = max(KEEP_ALIVE_SECONDS, _POLL_SECONDS)
                ended, _ = await asyncio.wait(
                    [answer, gone], timeout=pause, return_when=asyncio.FIRST_COMPLETED
                )
                if keep_alive and not ended:
                    await keep_alive()
            if answer.done():
                return answer.result()
        finally:
            gone.cancel()
            answer.cancel()
        with suppress(StoreError, NotFound):  # nobody is left to tell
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
