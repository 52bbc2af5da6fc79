"""OpenAI's Responses API: its request is read as a chat, and the chat's answer is written in its shapes."""

import json
from collections.abc import Iterator
from itertools import count
from typing import Any

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response

from reflection.api.bodies import read_fields, read_json
from reflection.api.conversation import Chat
from reflection.api.errors import Refused
from reflection.api.replying import ChatAnswer, ChatReply, Event

Item = dict[str, Any]
# The recipe sets these, or they change nothing in the answer.
_IGNORED = {
    *("temperature", "top_p", "max_output_tokens", "max_tool_calls", "reasoning", "truncation", "include"),
    *("store", "user", "safety_identifier", "service_tier", "stream_options", "top_logprobs"),
    *("prompt_cache_key", "prompt_cache_retention", "prompt_cache_options"),
}


class _Text(BaseModel):
    format: Item | None = None


class _Body(BaseModel, extra="allow"):
    model: str
    input: str | list[Item] = []
    instructions: str | None = None
    stream: bool | None = None
    text: _Text | None = None
    tools: list[Item] | None = None
    tool_choice: str | Item | None = None
    parallel_tool_calls: bool | None = None
    metadata: Any = None


async def create(request: Request) -> Response:
    return await _Response(await read_json(request, _Body)).respond(request)


def _as_chat(body: _Body) -> Chat:
    for name, value in (body.model_extra or {}).items():
        if value and name not in _IGNORED:
            raise _unsupported(name, name, "send the whole conversation as input, and wait for the reply")
    items = [{"role": "user", "content": body.input}] if isinstance(body.input, str) else body.input
    messages: list[Item] = [{"role": "system", "content": body.instructions}] if body.instructions else []
    for message in map(_as_message, items):
        if "tool_calls" in message and messages and messages[-1].get("role") == "assistant":
            messages[-1].setdefault("tool_calls", []).extend(message["tool_calls"])  # they were one turn
        else:
            messages.append(message)
    wanted, choice = body.text.format if body.text else None, body.tool_choice
    chat = {
        **body.model_dump(include={"model", "stream", "parallel_tool_calls", "metadata"}),
        "messages": messages,
        "response_format": wanted and {"type": wanted.get("type"), "json_schema": wanted},
        "tools": [_as_tool(tool, "tools") for tool in body.tools or ()],
        "tool_choice": _as_tool(choice, "tool_choice") if isinstance(choice, dict) else choice,
    }
    return read_fields(chat, Chat)


def _as_message(item: Item) -> Item:
    kind = item.get("type") or "message"
    if kind == "function_call":
        return {"role": "assistant", "tool_calls": [{"id": item.get("call_id"), "function": item}]}
    if kind not in ("message", "function_call_output"):
        raise _unsupported(kind, "input", "send messages, function calls and their outputs")
    content = item.get("content" if kind == "message" else "output")
    for part in content if isinstance(content, list) else ():
        if isinstance(part, dict) and not part.keys() & {"text", "refusal"}:
            raise _unsupported(part.get("type"), "input", "send only text")
    role = item.get("role") if kind == "message" else "tool"
    return {"role": role, "content": content, "tool_call_id": item.get("call_id")}


def _as_tool(tool: Item, param: str) -> Item:
    if tool.get("type") != "function":
        raise _unsupported(tool.get("type"), param, "offer only functions")
    known = ("name", "description", "parameters", "strict")
    return {"type": "function", "function": {name: tool[name] for name in known if name in tool}}


def _unsupported(name: object, param: str, cure: str) -> Refused:
    return Refused(400, f"“{name!s:.100}” is not supported; {cure}.", "unsupported_parameter", param[:100])


class _Response(ChatReply):
    def __init__(self, body: _Body) -> None:
        super().__init__(_as_chat(body))
        self._numbers = count()
        self._head = {
            **body.model_dump(include={"model", "instructions"}),
            "object": "response",
            "created_at": self.created,
            "tools": body.tools or [],
            "tool_choice": body.tool_choice or "auto",
            "parallel_tool_calls": body.parallel_tool_calls is not False,
            "text": {"format": (body.text and body.text.format) or {"type": "text"}},
            "error": None,
        }

    def whole(self, answer: ChatAnswer) -> Item:
        is_filtered = answer.finish == "content_filter"
        return {
            **self._response("incomplete" if is_filtered else "completed"),
            "incomplete_details": {"reason": answer.finish} if is_filtered else None,
            "output": list(_output(self.run.id, answer.message)),
            "usage": {
                "input_tokens": answer.usage.input_tokens,
                "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
                "output_tokens": answer.usage.output_tokens,
                "output_tokens_details": {"reasoning_tokens": 0},
                "total_tokens": answer.usage.tokens,
            },
            **answer.outcome,
        }

    def opening(self) -> Iterator[Event]:
        for kind in ("created", "in_progress"):
            yield self._event(f"response.{kind}", response=self._response("in_progress"))

    def closing(self, answer: ChatAnswer) -> Iterator[Event]:
        whole = self.whole(answer)
        for index, item in enumerate(whole["output"]):
            for kind, fields in _item_events(item):
                yield self._event(f"response.{kind}", output_index=index, item_id=item["id"], **fields)
        yield self._event(f"response.{whole['status']}", response=whole)

    def failure(self, refused: Refused) -> Iterator[Event]:
        """The openai package raises on `error`, and other clients read the fields beside it."""
        yield self._event("error", **refused.body["error"] | refused.body)

    def _response(self, status: str) -> Item:
        return {
            **self._head,
            "id": f"resp_{self.run.id}",
            "run_id": self.run_id,
            "status": status,
            "output": [],
        }

    def _event(self, kind: str, /, **fields: Any) -> Event:
        event = {**fields, "type": kind, "sequence_number": next(self._numbers)}
        return {"event": kind, "data": json.dumps(event)}


def _output(reply_id: str, message: Item) -> Iterator[Item]:
    if message["content"]:
        text = {"type": "output_text", "text": message["content"], "annotations": []}
        yield {
            "type": "message",
            "id": f"msg_{reply_id}",
            "status": "completed",
            "role": "assistant",
            "content": [text],
        }
    for number, call in enumerate(message.get("tool_calls", ())):
        ids = {"id": f"fc_{reply_id}_{number}", "call_id": call["id"]}
        yield {"type": "function_call", "status": "completed", **ids, **call["function"]}


def _item_events(item: Item) -> Iterator[tuple[str, Item]]:
    empty: Item = {"content": []} if item["type"] == "message" else {"arguments": ""}
    yield "output_item.added", {"item": {**item, **empty, "status": "in_progress"}}
    if item["type"] == "message":
        [part], place = item["content"], {"content_index": 0}
        yield "content_part.added", {**place, "part": {**part, "text": ""}}
        yield "output_text.delta", {**place, "delta": part["text"], "logprobs": []}
        yield "output_text.done", {**place, "text": part["text"], "logprobs": []}
        yield "content_part.done", {**place, "part": part}
    else:
        yield "function_call_arguments.delta", {"delta": item["arguments"]}
        yield "function_call_arguments.done", {"name": item["name"], "arguments": item["arguments"]}
    yield "output_item.done", {"item": item}
