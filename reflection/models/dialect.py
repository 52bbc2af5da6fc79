"""How endpoints differ in what they accept. A refusal teaches a concession, once per endpoint and model."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

from reflection.models import plain_tools

Body = dict[str, Any]


class Concession(NamedTuple):
    note: str
    complaint: str  # a pattern in the endpoint's error
    applies: Callable[[Body], bool]
    change: Callable[[Body], Body]


def _without(body: Body, *fields: str) -> Body:
    return {name: value for name, value in body.items() if name not in fields}


def _drop(field: str) -> Concession:
    return Concession(
        f"left out {field}", rf"\b{field}\b", lambda b: field in b, lambda b: _without(b, field)
    )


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
    r"\btools?\b|tool.choice|function.call",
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

_learnt: defaultdict[tuple[str, str], set[Concession]] = defaultdict(set)


def adapt(base_url: str, body: Body, *, built_in: bool) -> tuple[Body, list[str]]:
    """The request as this endpoint and model accept it, and a note on each change."""
    learnt, notes = {PLAIN_TOOLS} if built_in else _learnt.get((base_url, body["model"]), ()), []
    for concession in CONCESSIONS:
        if concession in learnt and concession.applies(body):
            body = concession.change(body)
            notes.append(f"For this model we {concession.note}.")
    return body, notes


def learn(base_url: str, sent: Body, error: str) -> bool:
    """Whether the error names something in the request that can be done another way."""
    for concession in CONCESSIONS:
        if error and concession.applies(sent) and re.search(concession.complaint, error[:20_000], re.I):
            _learnt[base_url, sent["model"]].add(concession)
            return True
    return False
