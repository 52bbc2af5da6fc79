"""What a report says about a run besides its drafts, as plain text for either format."""

from datetime import UTC, datetime

from reflection.core.events import BaseEvent, Called, Reviewed
from reflection.runs.events import Event
from reflection.runs.run import Run

_NAMES = {"text": "answer", "sent_to": "sent back as run", "right": "the verdict is right"}
DECISION_HEADINGS = ("When", "Who", "What", "Details")


def about(run: Run) -> list[tuple[str, str]]:
    calls = run.all(Called)
    critics = dict.fromkeys(event.call.model for event in calls if event.critic)
    writers = dict.fromkeys(event.call.model for event in calls if not event.critic)
    facts = {
        "Run": run.id,
        "Started": _time(run.started.at),
        "Recipe": run.recipe.label,
        "Writer": ", ".join(writers),
        "Critics' model": ", ".join(critics),
        "Goes on from": run.started.parent,
    }
    return [(name, value) for name, value in facts.items() if value]


def decisions(run: Run) -> list[tuple[str, str, str, str]]:
    """All that people did, oldest first: every event that names a reviewer, whatever its kind."""
    return [_decision(event) for event in run.events if "reviewer" in type(event).model_fields]


def _decision(event: Event) -> tuple[str, str, str, str]:
    own = event.model_dump(exclude={*BaseEvent.model_fields, "confirms"})
    who, what = own.pop("reviewer"), own.pop("decision", event.kind)
    if isinstance(event, Reviewed) and event.confirms:
        what = event.outcome
    details = [f"draft {event.iteration}, {event.critic}, {event.aspect}"] if event.critic else []
    if "right" in own and own["right"] is None:
        details.append("taken back")
    for name, value in own.items():
        if value not in ("", None):
            shown = ("yes" if value else "no") if isinstance(value, bool) else value
            details.append(f"{_NAMES.get(name, name.replace('_', ' '))}: {shown}")
    return _time(event.at), who, what.capitalize(), "\n".join(details)


def _time(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(timestamp, UTC):%Y-%m-%d %H:%M} UTC"
