"""What a change to a run means to the program that waits for its answer."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from reflection.core.events import Resumed, Reviewed, Stopped, Undone, Withdrawn
from reflection.runs.events import Event
from reflection.runs.run import Run

_TOLD = (
    *("id", "state", "question", "output", "final_answer", "self_score", "confidence", "needs_help"),
    *("stop_reason", "error", "review", "sent_to", "metadata"),
)


def may_matter(events: Sequence[Event]) -> bool:
    return any(isinstance(event, Stopped | Resumed | Reviewed | Undone | Withdrawn) for event in events)


def change_notice(before: Run, after: Run, address: str) -> dict[str, Any] | None:
    """`address` is the app's."""
    if not (kind := _has_a_caller(after) and _kind(before, after)):
        return None
    facts = after.to_dict() | ({"state": "running"} if after.sent_to else {})
    return _notice(kind, after, after.events[-1].at, facts, address)


def deletion_notice(run: Run, address: str) -> dict[str, Any] | None:
    """With nothing that anybody wrote, as a notice may be stored for long."""
    facts = {"id": run.id, "state": "deleted", "metadata": {}}
    return _notice("deleted", run, time.time(), facts, address) if _has_a_caller(run) else None


def _notice(kind: str, run: Run, at: float, facts: dict[str, Any], address: str) -> dict[str, Any]:
    links = {"original_id": run.original_id, "url": f"{address}/?run={run.id}"}
    return {
        "type": f"run.{kind}",
        "timestamp": datetime.fromtimestamp(at, UTC).isoformat(),
        "data": {**{name: facts.get(name) for name in _TOLD}, **links},
    }


def _has_a_caller(run: Run) -> bool:
    return not (run.started.experiment or run.started.rival or run.withdrawn)


def _kind(before: Run, after: Run) -> str | None:
    if after.sent_to:
        return "sent_back" if after.sent_to != before.sent_to else None
    if after.state == "awaiting_review":
        return None if before.state == after.state else "awaiting_review"
    settled = after.state == "done" and (
        before.state != "done" or before.sent_to or _decided(before) != _decided(after)
    )
    return "final_answer" if settled or before.final_answer != after.final_answer else None


def _decided(run: Run) -> str | None:
    return run.review.decision if run.review else None
