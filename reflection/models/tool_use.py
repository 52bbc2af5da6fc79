"""A model's turns with tools, for the writer and for the tools critic."""

import asyncio
import time
from collections.abc import Sequence
from typing import Any

from reflection.core.events import Call, Message, Slot, ToolUsed
from reflection.models.choice import ModelChoice
from reflection.models.failures import json_or_text
from reflection.models.request import Calls, Live, Request

_MAX_CALLS_A_TURN = 8


async def use_tools(
    caller: Calls, slot: Slot, model: ModelChoice, opening: Sequence[Message], turns: int
) -> tuple[list[Message], Call | None]:
    """The conversation after the model's tool calls, and its own last word if it gave one within the cap."""
    messages, used = list(opening), 0
    specs = [
        {
            "type": "function",
            "function": {"name": t.name, "description": t.description, "parameters": t.parameters},
        }
        for t in caller.kit.tools
    ]
    for _ in range(turns):
        call = await caller.ask(slot, model, Request(messages, tools=specs))
        if call.cut or not call.tool_calls:
            return messages, call if call.reply.strip() and not call.cut else None
        wanted = [
            {**request, "id": request["id"] or f"call_{number}"}
            for number, request in enumerate(call.tool_calls[:_MAX_CALLS_A_TURN], used)
        ]
        jobs = (
            _use(caller, slot, number, request["function"]) for number, request in enumerate(wanted, used)
        )
        results = await asyncio.gather(*jobs)
        used += len(wanted)
        thought = {"reasoning_content": call.reasoning} if call.reasoning else {}
        messages += [
            {"role": "assistant", "content": call.reply or None, "tool_calls": wanted, **thought},
            *(
                {"role": "tool", "tool_call_id": request["id"], "content": result}
                for request, result in zip(wanted, results, strict=True)
            ),
        ]
    return messages, None


def tools_used(caller: Calls, slot: Slot) -> list[ToolUsed]:
    used = (event for event in caller.journal.all(ToolUsed) if event.slot == slot)
    return sorted(used, key=lambda event: event.attempt)


async def _use(caller: Calls, slot: Slot, number: int, function: dict[str, Any]) -> str:
    """A tool that has answered is not called again on a resume."""
    event = next((event for event in tools_used(caller, slot) if event.attempt == number), None)
    if event is None:
        name, arguments, began = str(function["name"]), function["arguments"], time.monotonic()
        caller.journal.live[slot] = Live(waiting=f"Using {name}")
        try:
            ok, result = await _run(caller, name, arguments)
        finally:
            caller.journal.live.pop(slot, None)
        outcome = {"result": result, "ok": ok, "seconds": time.monotonic() - began}
        event = ToolUsed(**slot._asdict(), attempt=number, tool=name, arguments=arguments, **outcome)
        caller.journal.add(event)
    return event.result if event.ok else f"The tool failed: {event.result}"


async def _run(caller: Calls, name: str, arguments: str) -> tuple[bool, str]:
    tools = {tool.name: tool for tool in caller.kit.tools}
    if name not in tools:
        return False, f"There is no tool {name}; there is {', '.join(tools)}."
    if not isinstance(given := json_or_text(arguments or "{}"), dict):
        return False, "The arguments are not a JSON object."
    result = await tools[name].call(given)
    return result.ok, result.text
