"""Tools for a model that can't call functions: a schema-constrained reply picks one."""

import json
from typing import Any

from reflection.core.schema import record

Body = dict[str, Any]
_DONE = "none"
_FOR_FUNCTIONS = ("tools", "tool_choice", "parallel_tool_calls", "reasoning_effort")
_SHAPE = 'in JSON: {"call": {"tool": "...", "arguments": {...}}}'
_PICK = f"Pick one, {_SHAPE}"
_PICK_OR_ANSWER = f'{_PICK}. If you need none to answer, pick the tool "{_DONE}".'
_PICK_ANOTHER = f'Pick another, {_SHAPE}. If you have what you need, pick the tool "{_DONE}".'


def involves_tools(body: Body) -> bool:
    return "tools" in body or any(message["role"] == "tool" for message in body["messages"])


def without_functions(body: Body) -> Body:
    """The same request as plain turns."""
    functions = [tool["function"] for tool in body.get("tools", ())]
    if isinstance(named := body.get("tool_choice"), dict):
        functions = [function for function in functions if function["name"] == named["function"]["name"]]
    turns = [_plain_turn(message) for message in body["messages"]]
    changes: Body = {}
    if functions:
        listed = "\n".join(
            f"- {f['name']}({', '.join(f.get('parameters', {}).get('properties', ()))}): {f.get('description', '')}"
            for f in functions
        )
        has_results = any(message["role"] == "tool" for message in body["messages"])
        may_decline = body["tool_choice"] == "auto" if "tool_choice" in body else has_results
        request = _PICK if not may_decline else _PICK_ANOTHER if has_results else _PICK_OR_ANSWER
        turns.append({"role": "user", "content": f"Tools:\n{listed}\n\n{request}"})
        choices = [_choice(function["name"], function.get("parameters", record())) for function in functions]
        if may_decline:
            choices.append(_choice(_DONE, record()))
        schema = record(call={"anyOf": choices})
        changes["response_format"] = {
            "type": "json_schema",
            "json_schema": {"name": "call", "schema": schema},
        }
    return {
        **{name: value for name, value in body.items() if name not in _FOR_FUNCTIONS},
        "messages": _joined(turns),
        **changes,
    }


def picked(reply: str) -> list[dict[str, Any]]:
    """The reply as a function call, if it picks a tool."""
    from json_repair import loads

    given = loads(reply[:20_000])
    call = given.get("call", given) if isinstance(given, dict) else None
    if not isinstance(call, dict) or call.get("tool", _DONE) == _DONE:
        return []
    function = {
        "name": str(call["tool"]),
        "arguments": json.dumps(call.get("arguments", {}), ensure_ascii=False),
    }
    return [{"id": "", "type": "function", "function": function}]


def _plain_turn(message: dict[str, Any]) -> dict[str, str]:
    if message["role"] == "tool":
        return {"role": "user", "content": f"The tool's result:\n{message['content']}"}
    calls = (
        f"I call {c['function']['name']} with {c['function']['arguments']}"
        for c in message.get("tool_calls", ())
    )
    return {"role": message["role"], "content": "\n".join(calls) or message["content"]}


def _joined(turns: list[dict[str, str]]) -> list[dict[str, str]]:
    """Many chat templates want the roles to alternate."""
    joined: list[dict[str, str]] = []
    for turn in turns:
        if joined and joined[-1]["role"] == turn["role"]:
            joined[-1]["content"] += f"\n\n{turn['content']}"
        else:
            joined.append(dict(turn))
    return joined


def _choice(name: str, parameters: Body) -> Body:
    return record(tool={"type": "string", "enum": [name]}, arguments=parameters)
