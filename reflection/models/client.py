"""A call to a model: retried while the fault is passing, and accounted for however it ends."""

import random
import time
from asyncio import sleep
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from reflection.core.events import Call
from reflection.errors import ModelError
from reflection.models import builtin, dialect, endpoints, plain_tools, prices, transport
from reflection.models.choice import ModelChoice
from reflection.models.defaults import first_chat_model
from reflection.models.failures import NAME_A_MODEL, Fault
from reflection.models.limiter import limiter
from reflection.models.reply import Reply
from reflection.models.request import Live, Request

MAX_ATTEMPTS = 10
MAX_UNREACHABLE = 4  # an address that never answered is more likely wrong than busy
RETRY_SECONDS = 240
QUOTA_SECONDS = 65  # a 429 that names no wait is most often a quota for a minute
_BUILT_IN_TIMEOUT = 1800  # its calls queue behind each other, in silence

_reached: set[str] = set()
_first_listed: dict[str, str] = {}


Access = tuple[endpoints.Endpoint, str | None]


def find_access(name: str | None, keys: Mapping[str, str]) -> Access:
    """An endpoint and its key. `keys` holds those that were given as arguments, by address."""
    endpoint = endpoints.find(name or endpoints.BUILT_IN)
    return endpoint, keys.get(endpoint.base_url) or endpoints.key_for(endpoint)


class Exchange:
    """One call. `record()` says what was sent and received so far, also after a failure or a stop."""

    def __init__(
        self, choice: ModelChoice, request: Request, live: Live, access: Access | None = None
    ) -> None:
        self._endpoint, self._key = access or find_access(choice.endpoint, {})
        self._limiter = limiter(self._endpoint.base_url, endpoints.max_calls(self._endpoint))
        self._choice, self._request, self._live = choice, request, live
        self._model = choice.model or ""
        self._reply = Reply()
        self._sent: dict[str, Any] = {}
        self._retries: list[str] = []
        self._concessions: list[str] = []
        self._began = time.monotonic()

    async def complete(self, patience: float = RETRY_SECONDS, *, batch: bool = False) -> None:
        """Raises ModelError once the call has failed for good, or a wait would outlast `patience`."""
        failures, spent = 0, 0.0
        while True:
            target = await self._target()
            async with self._limiter.turn(batch=batch, on_wait=self._show_queued):
                began = time.monotonic()
                if not self._retries:
                    self._began = began
                fault = await self._try(target)
            if fault is None:
                return
            spent += time.monotonic() - began
            if (
                dialect.learn(self._lessons_of(target), self._sent, fault.detail)
                and self._adapted(target)[0] != self._sent
            ):
                continue
            if fault.kind == "no model" and not self._choice.model:
                raise ModelError(
                    f"No model was named, and {target.who} does not serve our guess, “{self._model}”; {NAME_A_MODEL}.",
                    setup=True,
                )
            failures += 1
            pause = _pause(fault, failures, spent, patience, target.base_url)
            await self._wait(fault, pause)
            spent += pause

    def _show_queued(self) -> None:
        self._live.waiting = f"Waiting for a turn at {self._endpoint.label}"

    async def _try(self, target: transport.RequestTarget) -> Fault | None:
        self._live.waiting = ""
        try:
            await self._attempt(target)
        except Fault as fault:
            if fault.status == 429:
                self._limiter.throttled()
            if fault.salvage is None:
                return fault
            self._reply = Reply(content=fault.salvage, finish="stop")
        self._limiter.succeeded()
        return None

    async def _target(self) -> transport.RequestTarget:
        endpoint = self._endpoint
        if endpoint.name != endpoints.BUILT_IN:
            return transport.RequestTarget(endpoint.base_url, self._key, endpoint.label, endpoint.timeout)

        def show(text: str, progress: float | None) -> None:
            self._live.waiting, self._live.progress = text, progress

        server = await builtin.connect(self._model, show)
        show("", None)
        return transport.RequestTarget(server.base_url, server.api_key, endpoint.label, _BUILT_IN_TIMEOUT)

    async def _attempt(self, target: transport.RequestTarget) -> None:
        self._model = self._model or await _default_model(target)
        self._sent, self._concessions = self._adapted(target)
        self._reply = reply = Reply()

        def show() -> None:
            _reached.add(target.base_url)
            text, reasoning = reply.split()
            if tag := self._request.tag:
                text = text.rpartition(tag)[2].partition(tag.replace("<", "</"))[0].lstrip()
            self._live.text, self._live.waiting = text, "Thinking" if reasoning and not text else ""

        await transport.send(target, self._sent, reply, show)

    def _adapted(self, target: transport.RequestTarget) -> tuple[dict[str, Any], list[str]]:
        return dialect.adapt(
            self._lessons_of(target), self._body(), built_in=self._endpoint.name == endpoints.BUILT_IN
        )

    def _lessons_of(self, target: transport.RequestTarget) -> str:
        request = self._request
        return (
            f"{target.base_url} {hash(repr((request.schema, request.tools)))}"
            if request.callers
            else target.base_url
        )

    def _body(self) -> dict[str, Any]:
        request = self._request
        schema = {"name": "reply", "strict": request.strict, "schema": request.schema}
        body: dict[str, Any] = {
            "model": self._model,
            "messages": list(request.messages),
            "temperature": self._choice.temperature,
            "max_tokens": self._choice.max_tokens,
            "response_format": {"type": "json_schema", "json_schema": schema} if request.schema else None,
            "tools": list(request.tools) or None,
            "tool_choice": request.tool_choice,
            **({"logprobs": True, "top_logprobs": 20} if request.odds else {}),
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        if self._endpoint.name == endpoints.BUILT_IN and request.odds:
            body["dry_multiplier"] = 0  # else a reply that the examples also gave is penalised as a repeat
        elif self._endpoint.name == endpoints.BUILT_IN and not (request.schema or request.tools):
            body["dry_sequence_breakers"] = ['"']  # else a loop of short lines escapes the repeat penalty
        return {name: value for name, value in body.items() if value is not None}

    async def _wait(self, fault: Fault, seconds: float) -> None:
        why = _capital(fault.sentence.split(";")[0] if fault.kind == "unreachable" else fault.sentence)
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
        guess = prices.estimate_tokens("".join(str(m.get("content") or "") for m in self._request.messages))
        input_tokens, output_tokens, *cached = reply.tokens()
        notes = [*self._retries, *self._concessions]
        if guess > 2000 and 0 < input_tokens < guess / 3:
            notes.append(
                f"The endpoint read {input_tokens:,} of about {guess:,} tokens, so it may have cut the prompt; "
                "raise its context length."
            )
        estimated = bool(reply.finish or reply.content or reply.reasoning) and not input_tokens
        if estimated:
            input_tokens = guess
            output_tokens = output_tokens or prices.estimate_tokens(reply.content + reply.reasoning)
        return Call(
            endpoint=self._endpoint.name,
            model=self._model,
            messages=tuple(self._sent.get("messages", self._request.messages)),
            settings={name: value for name, value in self._sent.items() if name not in ("model", "messages")},
            reply=text,
            reasoning=reasoning,
            tool_calls=tuple(tool_calls),
            odds={} if reasoning else reply.odds,
            cut=reply.finish == "length" and not reply.odds,  # there, one token is all that was wanted
            input_tokens=input_tokens,
            output_tokens=output_tokens,
            estimated=estimated,
            cost=prices.cost(self._endpoint, self._model, input_tokens, output_tokens, *cached),
            seconds=time.monotonic() - self._began,
            notes=tuple(notes),
            error=error,
        )


def _pause(fault: Fault, failures: int, spent: float, patience: float, base_url: str) -> float:
    """How long to wait before the next attempt; raises if there should be none."""
    if fault.kind not in ("passing", "unreachable"):
        raise ModelError(_capital(fault.sentence), setup=fault.kind != "final")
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
        raise ModelError(
            f"{_capital(fault.sentence)}, and asks to wait {fault.retry_after:,.0f} s; try again then."
        )
    tries = f", {failures} times in a row" if failures > 1 else ""
    raise ModelError(f"{_capital(fault.sentence)}{tries}; try again later or use another endpoint.")


async def _default_model(target: transport.RequestTarget) -> str:
    if target.base_url not in _first_listed:
        try:
            listed = await transport.list_models(replace(target, timeout=10))
        except Fault as fault:
            if fault.kind == "unreachable":
                raise
            return first_chat_model([])  # the call itself will tell what is wrong
        _first_listed[target.base_url] = first_chat_model(listed)
    return _first_listed[target.base_url]


async def list_models(endpoint: endpoints.Endpoint, key: str | None = None) -> list[str]:
    target = transport.RequestTarget(
        endpoint.base_url, key or endpoints.key_for(endpoint), endpoint.label, 10
    )
    try:
        return await transport.list_models(target)
    except Fault as fault:
        # Some endpoints have no list, or take another kind of key for it.
        hint = (
            "" if fault.kind == "unreachable" else " If it only won't list its models, type a model's name."
        )
        raise ModelError(f"{_capital(fault.sentence).rstrip('.')}.{hint}", setup=True) from None


def _capital(sentence: str) -> str:
    """Host names and endpoint names keep their own case."""
    return "T" + sentence[1:] if sentence.startswith("the ") else sentence
