"""Reading an endpoint's error, in any of its shapes: what went wrong, and whether to try again."""

import json
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Literal

_TOO_LONG = re.compile(
    r"context_length_exceeded|exceed_context_size|context (length|size|window)|prompt is too long", re.I
)
_NO_SUCH_MODEL = re.compile(
    r"model_not_found|DeploymentNotFound|(unknown|invalid|no such) model|not a valid model"
    r"|model\b( \S+)? (was |is |does )?not (found|exist)",
    re.I,
)


@dataclass
class Fault(Exception):
    """One failed attempt at a call."""

    sentence: str
    kind: Literal["passing", "unreachable", "setup", "rejected", "final"]
    detail: str = ""  # the endpoint's whole error, to look for the name of a refused field in
    status: int = 0
    retry_after: float | None = None
    salvage: str | None = None  # a reply that the endpoint wrote, and then refused to send as one


def read_error(status: int, body: Any, headers: Mapping[str, str], who: str, model: str) -> Fault:
    error = _unwrap(body)
    detail = json.dumps(error, ensure_ascii=False)
    said = _message(error)
    quoted = f" ({said})" if said else ""
    if status == 200:
        status = code if isinstance(code := error.get("code"), int) and code >= 400 else 200
    if isinstance(salvage := error.get("failed_generation"), str):
        return Fault("The reply did not fit the schema.", "final", salvage=salvage)
    if "insufficient_quota" in detail or status == 402:
        return Fault(f"The account at {who} has no quota left; add credit or use another endpoint.", "setup")
    if "content_filter" in detail:
        return refusal(who, "its content filter stopped the request")
    if status in (401, 403) or re.search(r"invalid_api_key|API key not valid", detail):
        return Fault(
            f"{who} refused the API key{quoted}; check the key on the Models page or in OPENAI_API_KEY.",
            "setup",
        )
    if status != 429 and _TOO_LONG.search(detail):
        return Fault(
            f"The prompt is too long for the context of {model}{quoted}; "
            "shorten the question or use a model with a larger context.",
            "final",
        )
    if status < 500 and status != 429 and _NO_SUCH_MODEL.search(detail):
        return Fault(f"{who} has no model “{model}”; pick one that it lists on the Models page.", "setup")
    if status in (404, 405) or "Unexpected endpoint" in detail:
        return Fault(f"{who} has no chat API at that address{quoted}; check it: most end in /v1.", "setup")
    if status == 429:
        return Fault(
            f"{who} is limiting the rate of calls", "passing", status=429, retry_after=_retry_after(headers)
        )
    if status in (200, 408, 409) or status >= 500:
        what = "sent an error" if status == 200 else f"answered {status}"
        return Fault(f"{who} {what}{quoted}", "passing", status=status, retry_after=_retry_after(headers))
    return Fault(f"{who} rejected the request{quoted}; check the model and its settings.", "rejected", detail)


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
    return "a web page" if text.startswith("<") else text[:300].rstrip(".")


def _retry_after(headers: Mapping[str, str]) -> float | None:
    if not (value := headers.get("retry-after")):
        return None
    try:
        return max(0.0, float(value))
    except ValueError:
        try:
            return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
        except ValueError:
            return None
