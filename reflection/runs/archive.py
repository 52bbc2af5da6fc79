"""A whole run as JSON: the form of exports and recordings."""

import json
import re
from typing import Any

from reflection.core.events import Called, Drafted, Judged
from reflection.errors import BadInput
from reflection.recipes.recipe import MAX_ITERATIONS
from reflection.runs.events import EVENT, Event, Started
from reflection.runs.run import Run

FORMAT = 1
MAX_MEGABYTES = 50
MAX_BYTES = MAX_MEGABYTES * 1024 * 1024
_ID = re.compile("[0-9a-z]{1,32}")
_LARGEST_COUNT = 2**31 - 1  # what a database column holds
_LATEST_TIME = 2**33  # in the year 2242
_NOT_A_RUN = "This is not a run exported as JSON; export one with `reflection export ID --format json`."


def to_archive(run: Run) -> dict[str, Any]:
    """The result, for whoever reads the file, and the events, from which it is rebuilt."""
    return {
        "format": FORMAT,
        **run.to_dict(),
        "events": [event.model_dump(mode="json") for event in run.events],
    }


def to_json(run: Run) -> str:
    return json.dumps(to_archive(run), ensure_ascii=False, indent=2) + "\n"


def from_json(data: bytes) -> Run:
    if len(data) > MAX_BYTES:
        raise BadInput(f"This file is over the limit of {MAX_MEGABYTES} MB; choose the export of one run.")
    try:
        archive = json.loads(data)
    except (ValueError, RecursionError):
        raise BadInput(_NOT_A_RUN) from None
    return from_archive(archive)


def from_archive(archive: Any) -> Run:
    if not isinstance(archive, dict) or not isinstance(archive.get("format"), int) or "events" not in archive:
        raise BadInput(_NOT_A_RUN)
    if archive["format"] > FORMAT:
        raise BadInput("This run was exported by a newer Reflection Studio; upgrade to open it.")
    try:
        events = [EVENT.validate_json(json.dumps(event)) for event in archive["events"]]
        json.dumps([event.model_dump() for event in events], allow_nan=False, default=str)
        if _in_order(events) and all(map(_in_range, events)):
            run = Run(archive["id"], events)
            if _fits_the_store(run):
                return run
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise BadInput("The exported run is damaged or was edited; export it again.")


def _in_order(events: list[Event]) -> bool:
    drafts = 0
    for position, event in enumerate(events):
        if isinstance(event, Started) != (position == 0):
            return False
        if isinstance(event, Drafted):
            drafts += 1
            if event.iteration != drafts or not (event.revises is None or 0 < event.revises < drafts):
                return False
        if isinstance(event, Judged) and not 0 < event.iteration <= drafts:
            return False
    return bool(events) and drafts <= MAX_ITERATIONS and len({event.key for event in events}) == len(events)


def _in_range(event: Event) -> bool:
    if not (0 <= event.at < _LATEST_TIME and 0 <= event.iteration <= MAX_ITERATIONS):
        return False
    if isinstance(event, Started):
        calls = [call for turn in event.tool_turns for call in turn.get("tool_calls", ())]
        if not all(isinstance(call["id"], str) and isinstance(call["function"], dict) for call in calls):
            return False
        return all(
            "role" in turn and isinstance(turn.get("content"), str)
            for turn in (*event.messages, *event.tool_turns)
        )
    if isinstance(event, Judged):
        return 0 <= (event.verdict.score or 0) <= 100
    if isinstance(event, Called):
        call = event.call
        amounts = (call.input_tokens, call.output_tokens, call.cost or 0)
        return all(0 <= amount <= _LARGEST_COUNT for amount in amounts) and all(
            "role" in message and isinstance(message.get("content"), str | None) for message in call.messages
        )
    return True


def _fits_the_store(run: Run) -> bool:
    links = (run.started.parent, run.started.original, *(review.sent_to for review in run.standing))
    ids = (run.id, *(link for link in links if link is not None))
    batch = run.started.batch or ""
    return (
        all(map(_ID.fullmatch, ids))
        and len(batch) <= 32
        and batch.isprintable()
        and run.usage.tokens <= _LARGEST_COUNT
    )
