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
    applies: Callable[[Body], bool]
    change: Callable[[Body], Body]


def _without(body: Body, *fields: str) -> Body:
    return {name: value for name, value in body.items() if name not in fields}


def _drop(name: str) -> Concession:
    return Concession(f"left out {name}", rf"\b{name}\b", lambda b: name in b, lambda b: _without(b, name))


def _asks_for(kind: str) -> Callable[[Body], bool]:
    return lambda body: body.get("response_format", {}).get("type") == kind


def _tool_turns(body: Body) -> list[Body]:
    return [message for message in body["messages"] if message.get("tool_calls")]


def _change_tool_turns(change: Callable[[Body], Body]) -> Callable[[Body], Body]:
    return lambda body: {
        **body,
        "messages": [change(turn) if turn.get("tool_calls") else turn for turn in body["messages"]],
    }


_FORMAT = r"response_format|json_schema|json_object|schema|json mode|structured output"
PLAIN_TOOLS = Concession(
    "had a JSON reply pick the tool, as it can't call functions",
    r"\btools?\b|tool.choice|function.call|reasoning_effort",
    plain_tools.involves_tools,
    plain_tools.without_functions,
)
CONCESSIONS = (
    Concession(
        "sent max_completion_tokens for max_tokens",
        r"max_completion_tokens|unsupported.*max_tokens|max_tokens.*(unsupported|not supported)",
        lambda body: "max_tokens" in body,
        lambda body: {**_without(body, "max_tokens"), "max_completion_tokens": body["max_tokens"]},
    ),
    _drop("temperature"),
    _drop("stream_options"),
    _drop("parallel_tool_calls"),
    Concession(
        "asked for 5 token probabilities in place of 20",
        r"top_logprobs",
        lambda body: body.get("top_logprobs", 0) > 5,
        lambda body: {**body, "top_logprobs": 5},
    ),
    Concession(
        "did without token probabilities",
        r"log_?probs|log probabilities",
        lambda body: "logprobs" in body,
        lambda body: _without(body, "logprobs", "top_logprobs"),
    ),
    Concession(
        "set reasoning_effort to none, to use tools",
        r"reasoning_effort",
        lambda body: "tools" in body and "reasoning_effort" not in body,
        lambda body: {**body, "reasoning_effort": "none"},
    ),
    Concession(
        "sent empty reasoning with the tool calls that had none",
        r"(missing|must).*reasoning_content|reasoning_content.*(missing|must|required)",
        lambda body: any("reasoning_content" not in turn for turn in _tool_turns(body)),
        _change_tool_turns(lambda turn: {"reasoning_content": "", **turn}),
    ),
    Concession(
        "did not send its reasoning back",
        r"reasoning_content",
        lambda body: any("reasoning_content" in turn for turn in _tool_turns(body)),
        _change_tool_turns(lambda turn: _without(turn, "reasoning_content")),
    ),
    Concession(
        "did not stream",
        r"\bstream(ing)?\b(?!\W+(true|false))",  # not where the error only repeats the request
        lambda body: "stream" in body,
        lambda body: _without(body, "stream", "stream_options"),
    ),
    PLAIN_TOOLS,
    Concession(
        "asked for any JSON in place of a schema",
        _FORMAT,
        _asks_for("json_schema"),
        lambda body: {**body, "response_format": {"type": "json_object"}},
    ),
    Concession(
        "asked for JSON in the prompt alone",
        _FORMAT,
        _asks_for("json_object"),
        lambda body: _without(body, "response_format"),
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
