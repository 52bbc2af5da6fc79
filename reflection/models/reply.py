"""Putting a reply together from its chunks, in any of their shapes."""

import json
import math
from dataclasses import dataclass, field
from typing import Any

from reflection.models.failures import json_or_text
from reflection.text.encoding import storable
from reflection.text.reasoning import strip_reasoning

# Only a reason that is known to mean "whole" does: servers keep inventing ways to stop half-way.
_FINISHES = {
    "stop": "stop stop_sequence eos eos_token end end_turn complete completed finished normal "
    "tool_calls tool_call tool_use function_call",
    "length": "length max_tokens max_output_tokens model_length model_context_window_exceeded",
    "content_filter": "content_filter safety recitation prohibited_content blocklist sensitive refusal",
}
_FINISH = {spelling: finish for finish, spellings in _FINISHES.items() for spelling in spellings.split()}


@dataclass
class Reply:
    content: str = ""
    reasoning: str = ""
    refusal: str = ""
    finish: str | None = None
    fingerprint: str = ""
    usage: dict[str, Any] = field(default_factory=dict)
    tool_calls: list[dict[str, Any]] = field(default_factory=list)
    odds: dict[str, float] = field(default_factory=dict)
    _call_at: dict[int | None, dict[str, Any]] = field(default_factory=dict)

    def take(self, chunk: dict[str, Any]) -> None:
        """Add a streamed chunk, or a whole reply from an endpoint that does not stream."""
        if isinstance(usage := chunk.get("usage"), dict) and usage:
            self.usage = usage
        self.fingerprint = chunk.get("system_fingerprint") or self.fingerprint
        for choice in (chunk.get("choices") or [])[:1]:
            reason = choice.get("finish_reason")
            if reason and reason != "null" and self.finish in (None, "stop"):  # a later "stop" mends no cut
                self.finish = _FINISH.get(reason.lower().partition(":")[0], reason)
            delta = choice.get("delta") or choice.get("message") or {}
            self._take_content(delta.get("content") or "")
            self.reasoning += _text_of(delta.get("reasoning_content") or delta.get("reasoning") or "")
            self.odds = self.odds or _first_odds(choice.get("logprobs"))
            self.refusal += delta.get("refusal") or ""
            for part in delta.get("tool_calls") or []:
                self._take_tool_call(part)

    def _take_content(self, content: Any) -> None:
        for part in content if isinstance(content, list) else [content]:
            if isinstance(part, dict) and part.get("type") == "thinking":
                self.reasoning += _text_of(part.get("thinking"))
            else:
                self.content += _text_of(part)

    def _take_tool_call(self, part: dict[str, Any]) -> None:
        function = part.get("function") or {}
        call = self._call_at.get(part.get("index"))
        if call is None or _begins_another(part, call):
            call = {"id": "", "type": "function", "function": {"name": "", "arguments": ""}}
            self.tool_calls.append(call)
        self._call_at[part.get("index")] = self._call_at[None] = call
        # Unknown fields stay: some endpoints want a signature sent back.
        call.update(
            {name: value for name, value in part.items() if name not in ("index", "function") and value}
        )
        call["function"]["name"] = function.get("name") or call["function"]["name"]
        call["function"]["arguments"] += _arguments(function)

    def tokens(self) -> tuple[int, int, int, int]:
        """Input, output, and the parts of the input read from and written to a cache; 0 if not reported."""
        read, details = _count(self.usage, "prompt_tokens"), self.usage.get("prompt_tokens_details")
        rest = _count(self.usage, "total_tokens") - read if read else 0  # some count thinking only here
        cached = (
            _count(details, "cached_tokens") or _count(self.usage, "prompt_cache_hit_tokens"),
            _count(details, "cache_write_tokens") or _count(self.usage, "cache_creation_input_tokens"),
        )
        whole = read + sum(cached) if sum(cached) > read else read  # some leave the cached part out
        return whole, max(_count(self.usage, "completion_tokens"), rest), *cached

    def split(self) -> tuple[str, str]:
        """The reply, and the reasoning that led to it."""
        text, inline = strip_reasoning(storable(self.content))
        return text, storable(self.reasoning) + inline


def _arguments(function: dict[str, Any]) -> str:
    given = function.get("arguments") or ""
    return given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)


def _begins_another(part: dict[str, Any], call: dict[str, Any]) -> bool:
    """Some endpoints give all calls one index, or none; others repeat the name in each part of a call."""
    function = part.get("function") or {}
    if not (function.get("name") and call["function"]["name"]):
        return False
    if part.get("id") and call["id"] and part["id"] != call["id"]:
        return True
    if not part.get("id") and part.get("index") is None:
        return True
    opens = _arguments(function).startswith("{")
    return opens and isinstance(json_or_text(call["function"]["arguments"]), dict)


def _count(usage: Any, name: str) -> int:
    value = usage.get(name) if isinstance(usage, dict) else None
    return value if isinstance(value, int) and value > 0 else 0


def _first_odds(logprobs: Any) -> dict[str, float]:
    """The probability of each rival for the first token that has a letter. Any other shape gives none."""
    try:
        first = next(entry for entry in logprobs["content"] if any(map(str.isalpha, entry["token"])))
        rivals = ((storable(top["token"]), float(top["logprob"])) for top in first["top_logprobs"])
        return {token: math.exp(log) for token, log in rivals if log <= 0}
    except (TypeError, KeyError, ValueError, AttributeError, StopIteration):
        return {}


def _text_of(part: Any) -> str:
    if isinstance(part, list):
        return "".join(map(_text_of, part))
    return _text_of(part.get("text")) if isinstance(part, dict) else str(part or "")
