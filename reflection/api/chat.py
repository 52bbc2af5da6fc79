"""OpenAI's chat routes, where the model is a recipe's name."""

import asyncio
import json
from collections.abc import Iterator
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from reflection.api.bodies import read_json
from reflection.api.conversation import Chat
from reflection.api.errors import Refused
from reflection.api.replying import ChatAnswer, ChatReply, Event, recipe_of
from reflection.service import recipes

_DONE = {"data": "[DONE]"}


async def models(_: Request) -> JSONResponse:
    names = await asyncio.to_thread(lambda: recipes.recipe_names() + recipes.live_names())
    return JSONResponse({"object": "list", "data": [_as_model(name) for name in names]})


async def model(request: Request) -> JSONResponse:
    await asyncio.to_thread(recipe_of, request.path_params["name"])
    return JSONResponse(_as_model(request.path_params["name"]))


async def complete(request: Request) -> Response:
    return await _Completion(await read_json(request, Chat)).respond(request)


def _as_model(name: str) -> dict[str, Any]:
    return {"id": name, "object": "model", "created": 0, "owned_by": "reflection-studio"}


class _Completion(ChatReply):
    def whole(self, answer: ChatAnswer) -> dict[str, Any]:
        message = {"role": "assistant", **answer.message, "refusal": None}
        choice = {"index": 0, "message": message, "finish_reason": answer.finish, "logprobs": None}
        body = {**self._head(), "object": "chat.completion", "choices": [choice], "usage": _usage(answer)}
        return body | answer.outcome

    def opening(self) -> Iterator[Event]:
        yield self._chunk({"role": "assistant", "content": ""})

    def closing(self, answer: ChatAnswer) -> Iterator[Event]:
        calls = [{"index": n, **call} for n, call in enumerate(answer.message.get("tool_calls", ()))]
        yield self._chunk(answer.message | ({"tool_calls": calls} if calls else {}), **answer.outcome)
        yield self._chunk({}, answer.finish, **answer.outcome)
        if (self.chat.stream_options or {}).get("include_usage"):
            yield self._chunk({}, choices=[], usage=_usage(answer), **answer.outcome)
        yield _DONE

    def failure(self, refused: Refused) -> Iterator[Event]:
        yield from ({"data": json.dumps(refused.body)}, _DONE)

    def _head(self) -> dict[str, Any]:
        return {
            "id": f"chatcmpl-{self.run.id}",
            "run_id": self.run_id,
            "created": self.created,
            "model": self.chat.model,
        }

    def _chunk(self, delta: dict[str, Any], finish: str | None = None, **more: Any) -> Event:
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        chunk = {**self._head(), "object": "chat.completion.chunk", "choices": choices, **more}
        return {"data": json.dumps(chunk)}


def _usage(answer: ChatAnswer) -> dict[str, int]:
    used = answer.usage
    return {
        "prompt_tokens": used.input_tokens,
        "completion_tokens": used.output_tokens,
        "total_tokens": used.tokens,
    }
