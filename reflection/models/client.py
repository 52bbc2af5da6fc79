"""A call to a model: retried while the fault is passing, and accounted for however it ends."""

import random
import re
import time
from asyncio import sleep, to_thread
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from reflection.core.events import Call, Message
from reflection.core.task import ANY_OBJECT, say
from reflection.errors import ModelError
from reflection.models import builtin, defaults, endpoints, plain_tools, prices, transport, truncation
from reflection.models.choice import CappedChoice, ModelChoice
from reflection.models.dialect import PLAIN_TOOLS, Dialect, dialect_of
from reflection.models.failures import Fault
from reflection.models.limiter import limiter
from reflection.models.reply import Reply
from reflection.models.request import Live, Request
from reflection.models.transport import RequestTarget

MAX_ATTEMPTS = 10
MAX_UNREACHABLE = 4  # an address that never answered is more likely wrong than busy
RETRY_SECONDS = 240
QUOTA_SECONDS = 65  # a 429 that names no wait is most often a quota for a minute
_BUILT_IN_TIMEOUT = 1800  # its calls queue behind each other, in silence

_MOST_GUESSES = 8
_NAMES_THE_CAP = re.compile(r"max_(completion_|output_)?tokens")

_reached: set[str] = set()
_guesses: dict[str, list[str]] = {}  # by address: the models to try, less those that it would not serve


class Access(NamedTuple):
    endpoint: endpoints.Endpoint
    target: RequestTarget


def access_to(
    at: endpoints.Endpoint, key: str | None = None, headers: Mapping[str, str] | None = None
) -> Access:
    """With its saved key and headers, unless others are given."""
    extra = tuple((headers or endpoints.headers_for(at)).items())
    return Access(at, RequestTarget(at.base_url, key or endpoints.key_for(at), at.label, at.timeout, extra))


def find_access(name: str | None, keys: Mapping[str, str]) -> Access:
    """`keys` holds those that were given as arguments, by address."""
    endpoint = endpoints.find(name or endpoints.BUILT_IN)
    return access_to(endpoint, keys.get(endpoint.base_url))


class Exchange:
    """One call. `record()` says what was sent and received so far, also after a failure or a stop."""

    def __init__(
        self, choice: ModelChoice, request: Request, live: Live, access: Access | None = None
    ) -> None:
        self._endpoint, self._usual_target = access or find_access(choice.endpoint, {})
        self._is_built_in = self._endpoint.name == endpoints.BUILT_IN
        self._limiter = limiter(self._endpoint.base_url, endpoints.max_calls(self._endpoint))
        self._choice, self._request, self._live = choice, request, live
        self._model = choice.model or ""
        self._reply = Reply()
        self._unused: list[Reply] = []  # paid for, but not the answer
        self._sent: dict[str, Any] = {}
        self._retries: list[str] = []
        self._concessions: list[str] = []
        self._began = time.monotonic()

    async def complete(self, patience: float = RETRY_SECONDS, *, batch: bool = False) -> Call:
        """Raises ModelError once the call has failed for good, or a wait would outlast `patience`."""
        failures, spent = 0, 0.0
        while True:
            target = await self._target()
            self._live.waiting = f"Waiting for a turn at {self._endpoint.label}"
            async with self._limiter.turn(batch=batch):
                began = time.monotonic()
                if not self._retries:
                    self._began = began
                fault = await self._try(target)
            if self._can_do_otherwise(fault):
                continue
            if fault is None:
                return self.record()
            if not (fault.stalled and self._limiter.answered_at > began):  # else it only stood in a queue
                spent += time.monotonic() - began
            if fault.kind == "no model" and not self._choice.model:
                _guesses.pop(target.base_url, None)  # it may have other models by the next call
                raise ModelError(f"No model was named, and our guess failed: {fault.sentence}", setup=True)
            failures += 1
            pause = _pause(fault, failures, spent, patience, target.base_url)
            await self._wait(fault, pause)
            spent += pause

    def _can_do_otherwise(self, fault: Fault | None) -> bool:
        """Learn from an attempt. True if the next request would differ."""
        if not self._sent:
            return False
        if fault and fault.kind == "no model" and not self._choice.model:
            guesses = _guesses.get(self._endpoint.base_url, [])
            if self._model in guesses[:-1]:
                guesses.remove(self._model)
            return bool(guesses) and guesses[0] != self._model
        if fault:
            self._dialect.learn(self._sent, fault)
        gave_nothing = self._reply.finish == "length" and not self._reply.split()[0].strip()
        if not (fault or gave_nothing):
            return False
        if isinstance(self._choice, CappedChoice) and self._adapted()[0] == self._sent:
            self._dialect.thinks |= gave_nothing or bool(fault and _NAMES_THE_CAP.search(fault.detail))
        return self._adapted()[0] != self._sent

    async def _try(self, target: RequestTarget) -> Fault | None:
        self._live.waiting = ""
        try:
            await self._attempt(target)
        except Fault as fault:
            if fault.status == 429 or fault.stalled:
                self._limiter.throttled()
            if fault.salvage is None:
                return fault
            self._reply = Reply(content=fault.salvage, finish="stop")
        self._limiter.succeeded()
        return None

    async def _target(self) -> RequestTarget:
        if not self._is_built_in:
            return self._usual_target

        def show(text: str, progress: float | None) -> None:
            self._live.waiting, self._live.progress = text, progress

        server = await builtin.connect(self._model, show)
        show("", None)
        return RequestTarget(server.base_url, server.api_key, self._endpoint.label, _BUILT_IN_TIMEOUT)

    async def _attempt(self, target: RequestTarget) -> None:
        self._model = self._choice.model or await _guessed_model(target)
        self._sent, self._concessions = self._adapted()
        if self._reply.finish:
            self._unused.append(self._reply)
        self._reply = reply = Reply()

        def show() -> None:
            _reached.add(target.base_url)
            text, reasoning = reply.split()
            if tag := self._request.tag:
                text = text.rpartition(tag)[2].partition(tag.replace("<", "</"))[0].lstrip()
            self._live.text, self._live.waiting = text, "Thinking" if reasoning and not text else ""

        await transport.send(target, self._sent, reply, show)
        if not self._is_built_in:
            await truncation.require_read_whole(
                target, self._sent, reply, self._estimate, self._dialect, self._unused
            )

    @property
    def _estimate(self) -> int:
        return prices.estimate_tokens("".join(str(m.get("content") or "") for m in self._request.messages))

    @property
    def _dialect(self) -> Dialect:
        if self._is_built_in:
            return Dialect({PLAIN_TOOLS})
        request = self._request
        scope = hash(repr((request.schema, request.tools))) if request.callers else 0
        return dialect_of(self._endpoint.base_url, self._model, scope)

    def _adapted(self) -> tuple[dict[str, Any], list[str]]:
        request, choice = self._request, self._choice
        schema = {"name": "reply", "strict": request.strict, "schema": request.schema}
        wanted = {"type": "json_schema", "json_schema": schema} if request.schema else None
        cap = (
            choice.own_max_tokens
            if isinstance(choice, CappedChoice) and self._dialect.thinks
            else choice.max_tokens
        )
        body: dict[str, Any] = {
            "model": self._model,
            "messages": _with_one_system_message(request.messages),
            "temperature": choice.temperature,
            "max_tokens": cap,
            "response_format": {"type": "json_object"} if request.schema == ANY_OBJECT else wanted,
            "tools": list(request.tools) or None,
            "tool_choice": request.tool_choice,
            "parallel_tool_calls": False if request.one_tool_call else None,
            **({"logprobs": True, "top_logprobs": 20} if request.odds else {}),
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        if self._is_built_in and request.odds:
            body["dry_multiplier"] = 0  # else a reply that the examples also gave is penalised as a repeat
        elif self._is_built_in and not (request.schema or request.tools):
            body["dry_sequence_breakers"] = ['"']  # else a loop of short lines escapes the repeat penalty
        return self._dialect.adapt({name: value for name, value in body.items() if value is not None})

    async def _wait(self, fault: Fault, seconds: float) -> None:
        why = fault.sentence.split(";")[0] if fault.kind == "unreachable" else fault.sentence
        self._retries.append(f"{why}; tried again after {seconds:.1f} s.")
        self._reply = Reply()
        self._live.text, self._live.waiting = "", f"{why}. Waiting {max(1, round(seconds))} s to try again"
        await sleep(seconds)

    def record(self, error: str | None = None) -> Call:
        reply = self._reply
        text, reasoning = reply.split()
        if self._request.schema and not text.strip() and reply.finish == "stop":
            text = reasoning  # some servers file constrained JSON under reasoning
        tool_calls = reply.tool_calls
        if self._request.tools and "tools" not in self._sent and reply.finish == "stop":
            text, tool_calls = "", plain_tools.picked(text)
        counts = (one.tokens() for one in (reply, *self._unused))
        input_tokens, output_tokens, *cached = map(sum, zip(*counts, strict=True))
        estimated = bool(reply.finish or reply.content or reply.reasoning) and not input_tokens
        if estimated:
            input_tokens = self._estimate
            output_tokens = output_tokens or prices.estimate_tokens(reply.content + reply.reasoning)
        return Call(
            endpoint=self._endpoint.name,
            model=self._model,
            messages=tuple(self._sent.get("messages", self._request.messages)),
            settings={name: value for name, value in self._sent.items() if name not in ("model", "messages")},
            reply=text,
            reasoning=reasoning,
            tool_calls=tuple(tool_calls[: 1 if self._request.one_tool_call else None]),
            odds={} if reasoning else reply.odds,
            cut=reply.finish == "length" and not reply.odds,  # there, one token is all that was wanted
            input_tokens=input_tokens,
            output_tokens=output_tokens,
            estimated=estimated,
            cost=prices.cost(self._endpoint, self._model, input_tokens, output_tokens, *cached),
            seconds=time.monotonic() - self._began,
            notes=(*self._retries, *self._concessions),
            error=error,
        )


def _pause(fault: Fault, failures: int, spent: float, patience: float, base_url: str) -> float:
    """How long to wait before the next attempt; raises if there should be none."""
    if fault.kind not in ("passing", "unreachable"):
        raise ModelError(fault.sentence, setup=fault.kind != "final")
    seconds_left, quota = patience - spent, fault.status == 429 and fault.retry_after is None
    backoff = min(10 if quota else 4, 0.1 * 2 ** (failures - 1))
    pause = backoff * random.uniform(0.5, 1) + (fault.retry_after or 0)
    strange = fault.kind == "unreachable" and base_url not in _reached
    goes_on = failures < (MAX_UNREACHABLE if strange else MAX_ATTEMPTS) or (quota and spent < QUOTA_SECONDS)
    if goes_on and pause < seconds_left:
        return float(pause)
    if fault.kind == "unreachable":
        raise ModelError(fault.sentence, setup=True)
    if fault.retry_after and pause >= seconds_left:
        raise ModelError(f"{fault.sentence}, and asks to wait {fault.retry_after:,.0f} s; try again then.")
    tries = f", {failures} times in a row" if failures > 1 else ""
    raise ModelError(f"{fault.sentence}{tries}; try again later or use another endpoint.")


def _with_one_system_message(messages: Sequence[Message]) -> list[Message]:
    """Some chat templates take only one, at the start."""
    system = [message["content"] for message in messages if message["role"] == "system"]
    rest = [message for message in messages if message["role"] != "system"]
    return [say("system", "\n\n".join(system)), *rest] if system else rest


async def _guessed_model(target: RequestTarget) -> str:
    if deployment := re.search(r"/deployments/([^/?]+)", target.base_url):
        return deployment[1]
    if target.base_url not in _guesses:
        try:
            listed = await transport.list_models(target)
        except Fault as fault:
            if fault.kind == "unreachable":
                raise
            return defaults.guesses([])[0]  # the call itself will tell what is wrong
        _guesses[target.base_url] = (await to_thread(defaults.guesses, listed))[:_MOST_GUESSES]
    return _guesses[target.base_url][0]
