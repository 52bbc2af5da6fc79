"""Reading an endpoint's error, in any of its shapes: what went wrong, and whether to try again."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Literal

Kind = Literal["passing", "unreachable", "setup", "no model", "final"]
NAME_A_MODEL = "name one that it serves (on Azure, your deployment's name)"
_PAGE = "a web page"
_TOO_LONG = re.compile(
    r"context_length_exceeded|exceed_context_size|context (length|size|window)|prompt is too long", re.I
)
_NO_SUCH_MODEL = re.compile(
    r"model_not_found|DeploymentNotFound|(unknown|invalid|no such|unavailable) model|not a valid model"
    r'|model\b( \S+)? (was |is |does )?not (found|exist)|No endpoints found for|"model: \S+"'
    r"|no longer available",
    re.I,
)
# Not "exceeded your current quota": Gemini says that of a limit that lifts within a minute.
_NO_QUOTA = re.compile(
    r"insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_exceeded|billing_(hard_limit|not_active)"
    r"|PerDay|-per-day|(?i:balance is too low|insufficient balance|spending limit|API usage limits)"
)
_WAIT = re.compile(
    r'(?:retryDelay": "|(?:try again|retry) (?:in|after) |wait )((?:\d+(?:\.\d+)? ?[a-z]+ ?)+)', re.I
)
_SECONDS = {"ms": 0.001, "milli": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}


@dataclass
class Fault(Exception):
    """One failed attempt at a call."""

    sentence: str
    kind: Kind
    detail: str = ""  # the whole error, if it may name a field that the endpoint refuses
    status: int = 0
    retry_after: float | None = None
    stalled: bool = False
    salvage: str | None = None  # a reply that the endpoint wrote, and then refused to send as one

    def __post_init__(self) -> None:
        self.sentence = re.sub("^the ", "The ", self.sentence)  # hosts and endpoints keep their own case


def read_error(status: int, body: Any, headers: Mapping[str, str], who: str, model: str) -> Fault:
    error = _unwrap(body)
    said = _message(error)
    detail = "" if said == _PAGE else json.dumps(error, ensure_ascii=False)  # a page's words teach nothing
    quoted = f" ({said})" if said else ""
    if status == 200:
        status = code if isinstance(code := error.get("code"), int) and code >= 400 else 200

    def fault(kind: Kind, cause: str, cure: str, lesson: str = "") -> Fault:
        return Fault(f"{cause}{quoted}; {cure}.", kind, lesson, status)

    if isinstance(salvage := error.get("failed_generation"), str):
        return Fault("The reply did not fit the schema.", "final", salvage=salvage)
    if _NO_QUOTA.search(detail) or status == 402:
        cause, lesson = f"The account at {who} has no quota left", detail if status == 402 else ""
        return fault("setup", cause, "add credit or use another endpoint", lesson)
    if "content_filter" in detail or "flagged_input" in detail:
        return refusal(who, "its content filter stopped the request")
    if status == 401 or re.search(r"invalid_api_key|API key not valid|Incorrect API key", detail):
        cure = "check the key on the Models page or in OPENAI_API_KEY"
        return fault("setup", f"{who} refused the API key", cure)
    if status == 413 or "request too large" in said.lower():
        cure = "shorten it, or lower max_tokens in the recipe"
        return Fault(f"The request is too large for {who}{quoted}; {cure}.", "final")
    if status != 429 and _TOO_LONG.search(detail):
        cure = "shorten the question or use a model with a larger context"
        return fault("final", f"The prompt is too long for the context of {model}", cure)
    is_retired = status == 404 and model and model.removeprefix("models/") in said and "tool" not in said
    if status < 500 and status != 429 and (is_retired or _NO_SUCH_MODEL.search(detail)):
        return fault("no model", f"{who} has no model “{model}”", NAME_A_MODEL)
    if status == 403:
        cure = "check the API key, and what it may use"
        return fault("setup", f"{who} does not allow the request", cure, detail)
    if "No endpoints found" in detail:
        return fault("setup", f"{who} can't serve the request", "use another model", detail)
    if status in (404, 405) or "Unexpected endpoint" in detail:
        return fault("setup", f"{who} has no chat API at that address", "check it: most end in /v1")
    if status in (200, 408, 409, 429) or status >= 500:
        what = {200: "sent an error", 429: "is limiting the rate of calls"}.get(status, f"answered {status}")
        return Fault(f"{who} {what}{quoted}", "passing", "", status, asked_wait(headers, detail))
    return fault("final", f"{who} rejected the request", "check the model and its settings", detail)


def refusal(who: str, why: str) -> Fault:
    return Fault(f"{who} refused to answer ({why[:300]}); reword the question.", "final")


def _unwrap(body: Any) -> dict[str, Any]:
    if isinstance(body, list) and body:
        return _unwrap(body[0])
    if isinstance(body, dict):
        return _unwrap(body["error"]) if body.get("error") else body
    return {"message": "" if body is None else str(body)}


def _message(error: dict[str, Any]) -> str:
    message = error.get("message") or error.get("detail") or ""
    text = " ".join((message if isinstance(message, str) else json.dumps(message)).split())
    if isinstance(metadata := error.get("metadata"), dict) and (raw := metadata.get("raw")):
        inner = _unwrap(json_or_text(raw) if isinstance(raw, str) else raw)  # what a router's provider said
        text = f"{text}: {_message(inner) or raw}"
    return _PAGE if text.startswith("<") else text[:300].rstrip(".")


def json_or_text(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def asked_wait(headers: Mapping[str, str], error: str = "") -> float | None:
    """The seconds that a server asks us to wait, in a header or in its error."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0.0, float(headers[name]) * unit)
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    spans = (
        re.findall(rf"(\d+(?:\.\d+)?) ?({'|'.join(_SECONDS)})", span.lower())
        for span in _WAIT.findall(error[:10_000])
    )
    return max((sum(float(n) * _SECONDS[unit] for n, unit in span) for span in spans if span), default=None)
