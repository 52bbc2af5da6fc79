"""Putting a reply together from its chunks, in any of their shapes."""

import math
from dataclasses import dataclass, field
from typing import Any

from reflection.text.encoding import storable
from reflection.text.words import strip_reasoning


@dataclass
class Reply:
    content: str = ""
    reasoning: str = ""
    refusal: str = ""
    finish: str | None = None
    usage: dict[str, Any] = field(default_factory=dict)
    tool_calls: list[dict[str, Any]] = field(default_factory=list)
    odds: dict[str, float] = field(default_factory=dict)

    def take(self, chunk: dict[str, Any]) -> None:
        """Add a streamed chunk, or a whole reply from an endpoint that does not stream."""
        self.usage = chunk.get("usage") or self.usage
        for choice in (chunk.get("choices") or [])[:1]:
            self.finish = choice.get("finish_reason") or self.finish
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
        index = part.get("index")
        if index is None:
            index = len(self.tool_calls) - (0 if function.get("name") else 1)
        if not 0 <= index < len(self.tool_calls):
            self.tool_calls.append({"id": "", "type": "function", "function": {"name": "", "arguments": ""}})
            index = -1
        call = self.tool_calls[index]
        # Unknown fields stay: some endpoints want a signature sent back.
        call.update(
            {name: value for name, value in part.items() if name not in ("index", "function") and value}
        )
        call["function"]["name"] = function.get("name") or call["function"]["name"]
        call["function"]["arguments"] += function.get("arguments") or ""

    def split(self) -> tuple[str, str]:
        """The reply, and the reasoning that led to it."""
        text, inline = strip_reasoning(storable(self.content))
        return text, storable(self.reasoning) + inline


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
