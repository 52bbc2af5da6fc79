"""One attempt at a request, through the openai package."""

import asyncio
import json
import re
import ssl
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai
from pydantic_core import to_json

from reflection.models.endpoints import API_VERSION, THIS_MACHINE, environment_url
from reflection.models.failures import Fault, json_or_text, read_error, refusal
from reflection.models.reply import Reply

MAX_REPLY_CHARS = 2_000_000
_CONNECT_SECONDS = 5
_LISTING_SECONDS = 10
_MAX_THINKING_SECONDS = 1800  # of keep-alives with no part of a reply
_UNSTREAMED_TIMEOUTS = 5  # such a reply is silent until it is whole
_ALIVE = object()
_PLAIN_HEADER = re.compile(rb"host|authorization|accept(-encoding)?|content-(type|length)|user-agent", re.I)


@dataclass(frozen=True)
class RequestTarget:
    """Where a request goes."""

    base_url: str
    key: str | None = field(repr=False)
    who: str
    timeout: float
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    def redact(self, text: str) -> str:
        """Some endpoints repeat a key in their errors. A very short one is a placeholder, not a secret."""
        for secret in (self.key or "", *(value for _, value in self.headers)):
            text = text.replace(secret, "[key]") if len(secret) >= 8 else text
        return text


# One event loop's idle clients. Each holds one connection: the cost of a shared pool grows with its square.
_Idle = defaultdict[RequestTarget, list[openai.AsyncOpenAI]]
_pools: dict[asyncio.AbstractEventLoop, tuple[_Idle, AsyncIterator[None]]] = {}


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


async def _close_with_the_loop() -> AsyncIterator[None]:
    """asyncio closes the generators that are still open when its loop shuts down."""
    loop = asyncio.get_running_loop()
    try:
        yield
    finally:
        for clients in _pools.pop(loop)[0].values():
            for client in clients:
                await client.close()


class _Client(openai.AsyncOpenAI):
    def platform_headers(self) -> dict[str, str]:
        """No endpoint needs to know our system, and each header costs time on every call."""
        return {}


def _new_client(target: RequestTarget) -> openai.AsyncOpenAI:
    # A proxy can't reach this machine's own servers, and should not see their keys.
    local = urlsplit(target.base_url).hostname in THIS_MACHINE
    key = target.key or "none"  # given None, the package would send OPENAI_API_KEY here
    own = target.base_url == environment_url()
    version = API_VERSION.search(target.base_url)
    extra = ({"api-key": key} if version else {}) | dict(target.headers)

    home = httpx2.URL(target.base_url).netloc

    async def keep_headers_home(request: httpx2.Request) -> None:
        """The package adds OPENAI_CUSTOM_HEADERS, OPENAI_ORG_ID and OPENAI_PROJECT_ID to every request."""
        is_home = request.url.netloc == home  # and not where it redirects to
        if not (own and is_home):
            request.headers = httpx2.Headers(
                [h for h in request.headers.raw if _PLAIN_HEADER.fullmatch(h[0])]
            )
        if is_home and extra:
            request.headers.update(extra)

    return _Client(
        base_url=API_VERSION.sub("", target.base_url),
        default_query={"api-version": version[1]} if version else None,
        api_key=key,
        default_headers=None if own else {"Authorization": f"Bearer {key}"},
        max_retries=0,
        timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
        http_client=httpx2.AsyncClient(
            verify=_certificates(),
            follow_redirects=True,
            trust_env=not local,
            event_hooks={"request": [keep_headers_home]},
        ),
    )


@asynccontextmanager
async def _client(target: RequestTarget) -> AsyncIterator[openai.AsyncOpenAI]:
    loop = asyncio.get_running_loop()
    if loop not in _pools:
        _pools[loop] = (defaultdict(list), closer := _close_with_the_loop())
        await anext(closer)
    idle = _pools[loop][0][target]
    client = idle.pop() if idle else _new_client(target)
    try:
        yield client
    finally:
        idle.append(client)


@asynccontextmanager
async def _faults(target: RequestTarget, model: str) -> AsyncIterator[asyncio.Timeout]:
    try:
        async with asyncio.timeout(target.timeout) as silence:
            yield silence
    except TimeoutError:
        raise Fault(f"{target.who} sent nothing for {target.timeout:g} s", "passing", stalled=True) from None
    except openai.APIStatusError as error:
        body = json_or_text(target.redact(error.response.text))
        raise read_error(error.status_code, body, error.response.headers, target.who, model) from None
    except (openai.APIConnectionError, httpx2.HTTPError) as error:
        if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
            sentence = (
                f"Nothing answers at {target.base_url}; check the address, and that the server is running."
            )
            raise Fault(sentence, "unreachable") from None
        raise Fault(f"The connection to {target.who} broke", "passing") from None


async def send(
    target: RequestTarget, body: dict[str, Any], reply: Reply, on_chunk: Callable[[], None]
) -> None:
    """Fill `reply` with one whole answer, or raise a Fault."""
    loop = asyncio.get_running_loop()
    if not body.get("stream"):
        target = replace(target, timeout=target.timeout * _UNSTREAMED_TIMEOUTS)
    async with _client(target) as client, _faults(target, body["model"]) as silence:
        # The raw response, as the package's own stream takes HTML or a cut stream for a whole reply.
        address, content = f"{target.base_url.partition('?')[0]}/chat/completions", to_json(body)
        response = await client.post(address, content=content, cast_to=httpx2.Response, stream=True)
        try:
            heard = loop.time()
            async for chunk in _chunks(response):
                if chunk is not _ALIVE:
                    heard = loop.time()
                    _take(chunk, reply, target, body["model"])
                    on_chunk()
                elif loop.time() - heard <= _MAX_THINKING_SECONDS:
                    silence.reschedule(loop.time() + target.timeout)
        finally:
            await response.aclose()
    if reply.refusal or reply.finish == "content_filter":
        raise refusal(target.who, reply.refusal or "its content filter stopped the reply")
    if reply.finish not in ("stop", "length"):
        why = f" ({reply.finish[:80]})" if reply.finish else ""
        raise Fault(f"{target.who} broke off its reply{why}", "passing")


def _take(chunk: Any, reply: Reply, target: RequestTarget, model: str) -> None:
    if isinstance(chunk, str):
        raise Fault(
            f"{target.who} sent something that is not a model's reply (most addresses end in /v1)", "passing"
        )
    match chunk:
        case {"choices": [{"error": error}, *_]} if error:
            chunk = {"error": error}
    if not isinstance(chunk, dict) or chunk.get("error") or chunk.get("object") == "error":
        raise read_error(200, json.loads(target.redact(json.dumps(chunk))), {}, target.who, model)
    try:
        reply.take(chunk)
    except (AttributeError, TypeError, KeyError):
        raise Fault(f"{target.who} sent a reply in an unknown shape", "passing") from None
    if len(reply.content) + len(reply.reasoning) > MAX_REPLY_CHARS:
        raise Fault(
            f"The reply ran past {MAX_REPLY_CHARS:,} characters; set max_tokens in the recipe.", "final"
        )


async def _chunks(response: httpx2.Response) -> AsyncIterator[Any]:
    """Server-sent events; or the whole body as one chunk, if it turns out to hold none.

    Whatever arrives gives `_ALIVE` too: comments and empty lines are how endpoints say that a model thinks.
    """
    rest, other, streamed = b"", b"", False
    async for data in response.aiter_bytes():
        yield _ALIVE
        # Split as bytes: text would also split at U+2028, which JSON may hold unescaped.
        *lines, rest = (rest + data).split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                streamed = True
                if (payload := line[5:].strip()) not in (b"", b"[DONE]"):
                    yield json_or_text(payload.decode(errors="replace"))
            elif not streamed and not line.startswith(b":"):
                other += line
        if len(rest) + len(other) > 8 * MAX_REPLY_CHARS:
            break
    if rest.startswith(b"data:"):
        if isinstance(last := json_or_text(rest[5:].decode(errors="replace")), dict):
            yield last
    elif not streamed and (other + rest).strip():
        yield json_or_text((other + rest).decode(errors="replace"))


async def list_models(target: RequestTarget) -> list[str]:
    async def get(target: RequestTarget) -> httpx2.Response:
        async with _client(target) as client, _faults(target, ""):
            return await client.get("/models", cast_to=httpx2.Response)

    target = replace(target, timeout=_LISTING_SECONDS)
    try:
        response = await get(target)
    except Fault as fault:
        if not target.key or fault.kind in ("unreachable", "passing"):
            raise
        # Anthropic's list takes its key only in this way.
        native = (("x-api-key", target.key), ("anthropic-version", "2023-06-01"))
        response = await get(replace(target, headers=(*native, *target.headers)))
    listing = json_or_text(response.text)
    entries = listing.get("data", "") if isinstance(listing, dict) else listing
    if entries is None:  # Ollama, before a model is pulled
        return []
    if not isinstance(entries, list):
        raise Fault(f"{target.who} sent no list of models; check the address: most end in /v1.", "setup")
    return [str(entry["id"]) for entry in entries if isinstance(entry, dict) and "id" in entry]
