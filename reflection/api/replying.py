"""Answering a chat request, whole or as a stream: with a run's best draft, or the writer's call of a tool."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple
from uuid import uuid4

from sse_starlette import EventSourceResponse
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from reflection.api.conversation import Chat
from reflection.api.errors import Refused, about_run, as_refusal
from reflection.checks import measure
from reflection.checks.kind import MET
from reflection.critics.constitution import Constitution
from reflection.errors import NotFound, ReflectionError, StoreError
from reflection.loop.steps import write_or_call
from reflection.recipes.recipe import Recipe
from reflection.runs.run import Run, Usage
from reflection.service import recipes
from reflection.service.feed.events import wait_for_change
from reflection.service.jobs import engine, lease
from reflection.service.permissions import ADMIN
from reflection.service.runs import background, history
from reflection.service.runs.advance import take_step
from reflection.service.runs.start import new_run

KEEP_ALIVE_SECONDS = 2
Event = dict[str, str]  # a server-sent event: its `data`, and perhaps the name of the `event`
_OUTCOME = ("passed", "needs_help", "confidence", "self_score", "stop_reason", "state")


class ChatAnswer(NamedTuple):
    message: dict[str, Any]
    finish: str
    usage: Usage
    outcome: dict[str, Any]


class ChatReply(ABC):
    """The reply to one request. A subclass writes it in the shapes of one API."""

    run: Run

    def __init__(self, chat: Chat) -> None:
        self.chat, self.created = chat, int(time.time())
        self.run_id: str | None = None  # once the run is stored

    @abstractmethod
    def whole(self, answer: ChatAnswer) -> dict[str, Any]: ...

    @abstractmethod
    def opening(self) -> Iterator[Event]: ...

    @abstractmethod
    def closing(self, answer: ChatAnswer) -> Iterator[Event]: ...

    @abstractmethod
    def failure(self, refused: Refused) -> Iterator[Event]: ...

    async def respond(self, request: Request) -> Response:
        """The best draft is known only at the end. If the client leaves before that, its run is stopped."""
        chat, recipe = self.chat, await asyncio.to_thread(recipe_of, self.chat.model)
        self.run = await asyncio.to_thread(lambda: new_run(chat.task(), recipe, rights=ADMIN))
        if not chat.offered_tools:  # else only once the writer has answered with text
            await self._launch()
        if chat.stream:
            shutdown: Any = asyncio.Event()

            async def disconnected(_: object) -> None:
                if not shutdown.is_set():  # else the run is resumed at the next start
                    await self._stop()

            return EventSourceResponse(
                self._events(shutdown),
                ping=KEEP_ALIVE_SECONDS,
                sep="\n",
                client_close_handler_callable=disconnected,
                shutdown_event=shutdown,
                shutdown_grace_period=KEEP_ALIVE_SECONDS,
            )
        if answer := await self._answer_before(request.receive()):
            return JSONResponse(self.whole(answer))
        await self._stop()
        raise ClientDisconnect

    async def _events(self, shutdown: asyncio.Event) -> AsyncIterator[Event]:
        for event in self.opening():
            yield event
        try:
            if not (answer := await self._answer_before(shutdown.wait())):
                # A client would take a stream that just ends for an empty answer.
                later = f"get the answer from /v1/runs/{self.run_id}" if self.run_id else "ask again"
                raise Refused(503, f"The server is shutting down; {later} once it is back.", "shutting_down")
            ending = self.closing(answer)
        except ReflectionError as error:
            ending = self.failure(as_refusal(error))
        for event in ending:
            yield event

    async def _launch(self) -> None:
        self.run_id = self.run.id
        await asyncio.to_thread(background.launch, self.run, "api")

    async def _stop(self) -> None:
        with suppress(StoreError, NotFound):  # nobody is left to tell
            await asyncio.to_thread(background.stop, self.run.id)

    async def _answer_before(self, interruption: Awaitable[object]) -> ChatAnswer | None:
        answer, interrupted = asyncio.create_task(self._answer()), asyncio.ensure_future(interruption)
        try:
            await asyncio.wait([answer, interrupted], return_when=asyncio.FIRST_COMPLETED)
        finally:
            interrupted.cancel()
            answer.cancel()
        return answer.result() if answer.done() else None

    async def _answer(self) -> ChatAnswer:
        chat, run = self.chat, self.run
        if not self.run_id:
            one_call = chat.parallel_tool_calls is False
            turn = take_step(
                run, lambda caller: write_or_call(caller, chat.offered_tools, chat.choice, one_call)
            )
            if call := await asyncio.wrap_future(engine.spawn(turn)):
                outcome = {**dict.fromkeys(_OUTCOME), "needs_help": False, "judged": False}
                return ChatAnswer(_calling(call.tool_calls, call.reply), "tool_calls", run.usage, outcome)
            await self._launch()
        with about_run(run.id):
            while not (run := await lease.through_outage(lambda: history.watch(self.run.id)[0])).stop_reason:
                await wait_for_change({run.id: len(run.events)})
        return await _best_draft(run, chat.answer_function.name if chat.answer_function else None)


def recipe_of(model: str) -> Recipe:
    try:
        return recipes.named_recipe(model)
    except NotFound as error:
        raise Refused(404, str(error), "model_not_found", "model") from None


async def _best_draft(run: Run, function: str | None) -> ChatAnswer:
    """With `function`, the draft is the arguments of a call of it."""
    if (draft := run.best_draft) is None:
        message = run.error or "The run was stopped before its first draft; ask again."
        raise Refused(502, message, "no_draft", run_id=run.id)
    if (schema := run.started.answer_schema) is not None:
        reading = await measure("json", schema or True, draft.text)
        if not reading.passes(MET):
            param = "tools" if function else "response_format"
            why = reading.findings[0].problem if reading.findings else reading.reason
            message = (
                f"No draft fitted {param}. {why} {run.error or 'Use a stronger model, or a simpler schema.'}"
            )
            raise Refused(400, message, "json_validate_failed", param, run_id=run.id)
    said, finish = {"content": draft.text}, "stop"
    if function:
        call = {"type": "function", "function": {"name": function, "arguments": draft.text}}
        said, finish = _calling([call]), "tool_calls"
    principles = {critic.name for critic in run.recipe.critics if isinstance(critic, Constitution)}
    if any(verdict.critic in principles for verdict in draft.failing):
        finish = "content_filter"
    return ChatAnswer(
        said, finish, run.usage, {**{name: getattr(run, name) for name in _OUTCOME}, "judged": True}
    )


def _calling(calls: Iterable[dict[str, Any]], text: str = "") -> dict[str, Any]:
    named = [{**call, "id": call.get("id") or f"call_{uuid4().hex[:24]}"} for call in calls]
    return {"content": text or None, "tool_calls": named}
