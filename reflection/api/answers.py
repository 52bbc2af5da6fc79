"""What a chat request is answered with: a run's best draft, or the writer's call of a tool."""

from typing import Any, NamedTuple
from uuid import uuid4

from reflection.api.errors import Refused
from reflection.checks.measures import measure
from reflection.core.events import Call
from reflection.runs.run import Run

_OUTCOME = ("needs_help", "confidence", "self_score", "stop_reason", "state")


class Answer(NamedTuple):
    message: dict[str, Any]
    finish: str
    usage: dict[str, int]
    outcome: dict[str, Any]


def of_run(run: Run) -> Answer:
    if run.output is None:
        message = run.error or "The run was stopped before its first draft; ask again."
        raise Refused(502, message, "no_draft", run_id=run.id)
    if (schema := run.started.answer_schema) is not None:
        fits, reading = measure("json", schema or True, run.output)
        if not fits:
            why = reading.findings[0].problem if reading.findings else reading.reason
            message = f"No draft fitted response_format. {why} {run.error or 'Use a stronger model, or a simpler schema.'}"
            raise Refused(400, message, "json_validate_failed", "response_format", run_id=run.id)
    outcome = {name: getattr(run, name) for name in _OUTCOME}
    return Answer({"content": run.output}, "stop", _usage(run), {**outcome, "judged": True})


def of_tool_call(run: Run, call: Call) -> Answer:
    calls = [{**one, "id": one["id"] or f"call_{uuid4().hex[:24]}"} for one in call.tool_calls]
    outcome = {**dict.fromkeys(_OUTCOME), "needs_help": False, "judged": False}
    return Answer({"content": call.reply or None, "tool_calls": calls}, "tool_calls", _usage(run), outcome)


def _usage(run: Run) -> dict[str, int]:
    usage = run.usage
    return {
        "prompt_tokens": usage.input_tokens,
        "completion_tokens": usage.output_tokens,
        "total_tokens": usage.tokens,
    }
