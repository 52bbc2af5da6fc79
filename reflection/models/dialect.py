"""How endpoints differ in what they accept. A refusal teaches a concession, once per endpoint and model."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from reflection.models import plain_tools
from reflection.models.failures import Fault

Body = dict[str, Any]


class Concession(NamedTuple):
    note: str
    complaint: str  # a pattern in the endpoint's error
    change: Callable[[Body], Body]
    needs: Callable[[Body], bool] = bool

    def applies(self, body: Body) -> bool:
        return self.needs(body) and self.change(body) != body


def _without(*fields: str) -> Callable[[Body], Body]:
    return lambda body: {name: value for name, value in body.items() if name not in fields}


def _asks_for(kind: str) -> Callable[[Body], bool]:
    return lambda body: body.get("response_format", {}).get("type") == kind


def _in_tool_turns(change: Callable[[Body], Body]) -> Callable[[Body], Body]:
    return lambda body: (
        body | {"messages": [change(m) if m.get("tool_calls") else m for m in body["messages"]]}
    )


_FORMAT = r"response_format|json_schema|json_object|schema|json mode|structured output"
PLAIN_TOOLS = Concession(
    "had a JSON reply pick the tool, as it can't call functions",
    r"\btools?\b|tool.choice|function.call|reasoning_effort",
    plain_tools.without_functions,
    plain_tools.involves_tools,
)
CONCESSIONS = (
    Concession(
        "sent max_completion_tokens for max_tokens",
        r"max_completion_tokens|unsupported.*max_tokens|max_tokens.*(unsupported|not supported)",
        lambda body: _without("max_tokens")(body) | {"max_completion_tokens": body["max_tokens"]},
        lambda body: "max_tokens" in body,
    ),
    *(
        Concession(f"left out {name}", rf"\b{name}\b", _without(name))
        for name in ("temperature", "stream_options", "parallel_tool_calls")
    ),
    Concession(
        "asked for 5 token probabilities in place of 20",
        r"top_logprobs",
        lambda body: body | {"top_logprobs": 5},
        lambda body: "top_logprobs" in body,
    ),
    Concession(
        "did without token probabilities",
        r"log_?probs|log probabilities",
        _without("logprobs", "top_logprobs"),
    ),
    Concession(
        "set reasoning_effort to none, to use tools",
        r"reasoning_effort",
        lambda body: body | {"reasoning_effort": "none"},
        lambda body: "tools" in body,
    ),
    Concession(
        "sent empty reasoning with the tool calls that had none",
        r"(missing|must).*reasoning_content|reasoning_content.*(missing|must|required)",
        _in_tool_turns(lambda turn: {"reasoning_content": "", **turn}),
    ),
    Concession(
        "did not send its reasoning back", r"reasoning_content", _in_tool_turns(_without("reasoning_content"))
    ),
    # Not where the error only repeats the request.
    Concession(
        "did not stream", r"\bstream(ing)?\b(?!\W+(true|false))", _without("stream", "stream_options")
    ),
    PLAIN_TOOLS,
    Concession(
        "asked for any JSON in place of a schema",
        _FORMAT,
        lambda body: body | {"response_format": {"type": "json_object"}},
        _asks_for("json_schema"),
    ),
    Concession(
        "asked for JSON in the prompt alone", _FORMAT, _without("response_format"), _asks_for("json_object")
    ),
)

_AFFORDABLE = re.compile(r"can only afford (\d+)")
_USUAL_REPLY_TOKENS = 4096


@dataclass
class Dialect:
    """What this process has learnt of one model at one endpoint."""

    concessions: set[Concession] = field(default_factory=set)
    thinks: bool = False  # it spends a small cap on thought
    affordable: int | None = None  # a router reserves credit for the longest reply that is allowed
    read_whole: int = 0  # the estimated tokens of the longest prompt that it was seen not to cut

    def adapt(self, body: Body) -> tuple[Body, list[str]]:
        """The request as it is accepted, and a note on each change."""
        notes = []
        if self.affordable and "max_tokens" not in body:
            body = {**body, "max_tokens": self.affordable}
            notes.append(f"The reply was capped at {self.affordable:,} tokens, to fit the account's credit.")
        for concession in CONCESSIONS:
            if concession in self.concessions and concession.applies(body):
                body = concession.change(body)
                notes.append(f"For this model we {concession.note}.")
        return body, notes

    def learn(self, sent: Body, fault: Fault) -> None:
        """From an error that names something in the request that can be done another way."""
        error = fault.detail[:20_000]
        if fault.status == 402:
            if "max_tokens" in error:
                most = self.affordable or _USUAL_REPLY_TOKENS
                self.affordable = max(1, min([most, *map(int, _AFFORDABLE.findall(error))]))
            return
        for concession in CONCESSIONS:
            if concession.applies(sent) and re.search(concession.complaint, error, re.I):
                self.concessions.add(concession)
                return


@cache
def dialect_of(base_url: str, model: str, scope: int) -> Dialect:
    return Dialect()
