"""What a chat request is answered with: a run's best draft, or the writer's call of a tool."""

from collections.abc import Iterable
from typing import Any, NamedTuple
from uuid import uuid4

from reflection.api.errors import Refused
from reflection.checks import measure
from reflection.checks.kind import MET
from reflection.core.events import Call
from reflection.critics.constitution import Constitution
from reflection.runs.run import Run, Usage

_OUTCOME = ("passed", "needs_help", "confidence", "self_score", "stop_reason", "state")


class ChatAnswer(NamedTuple):
    message: dict[str, Any]
    finish: str
    usage: Usage
    outcome: dict[str, Any]


async def of_run(run: Run, function: str | None) -> ChatAnswer:
    """With `function`, the draft is the arguments of a call of it."""
    if (draft := run.best_draft) is None:
        message = run.error or "The run was stopped before its first draft; ask again."
        raise Refused(502, message, "no_draft", run_id=run.id)
    if (schema := run.started.answer_schema) is not None:
        reading = await measure("json", schema or True, draft.text)
        if not reading.passes(MET):
            param = "tools" if function else "response_format"
            why = reading.findings[0].problem if reading.findings else reading.reason
            message = (
                f"No draft fitted {param}. {why} {run.error or 'Use a stronger model, or a simpler schema.'}"
            )
            raise Refused(400, message, "json_validate_failed", param, run_id=run.id)
    said, finish = {"content": draft.text}, "stop"
    if function:
        call = {"type": "function", "function": {"name": function, "arguments": draft.text}}
        said, finish = _calling([call]), "tool_calls"
    principles = {critic.name for critic in run.recipe.critics if isinstance(critic, Constitution)}
    if any(verdict.critic in principles for verdict in draft.failing):
        finish = "content_filter"
    return ChatAnswer(
        said, finish, run.usage, {**{name: getattr(run, name) for name in _OUTCOME}, "judged": True}
    )


def of_tool_call(run: Run, call: Call) -> ChatAnswer:
    outcome = {**dict.fromkeys(_OUTCOME), "needs_help": False, "judged": False}
    return ChatAnswer(_calling(call.tool_calls, call.reply), "tool_calls", run.usage, outcome)


def _calling(calls: Iterable[dict[str, Any]], text: str = "") -> dict[str, Any]:
    named = [{**call, "id": call.get("id") or f"call_{uuid4().hex[:24]}"} for call in calls]
    return {"content": text or None, "tool_calls": named}
