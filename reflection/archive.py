"""A whole run as JSON: the form of exports and recordings."""

import json
from typing import Any

from pydantic import ValidationError

from reflection.errors import BadInput
from reflection.events import EVENT, Drafted, Started
from reflection.run import Run

FORMAT = 1


def to_archive(run: Run) -> dict[str, Any]:
    """The result, for whoever reads the file, and the events, from which it is rebuilt."""
    return {
        "format": FORMAT,
        **run.to_dict(),
        "events": [event.model_dump(mode="json") for event in run.events],
    }


def from_archive(archive: Any) -> Run:
    if not isinstance(archive, dict) or not isinstance(archive.get("format"), int) or "events" not in archive:
        raise BadInput(
            "This is not a run exported as JSON; export one with `reflection export ID --format json`."
        )
    if archive["format"] > FORMAT:
        raise BadInput("This run was exported by a newer Reflection Studio; upgrade to open it.")
    try:
        events = [EVENT.validate_json(json.dumps(event, allow_nan=False)) for event in archive["events"]]
        run_id, drafts = str(archive["id"]), [event for event in events if isinstance(event, Drafted)]
        if not (
            isinstance(events[0], Started)
            and len({event.key for event in events}) == len(events)
            and [draft.iteration for draft in drafts] == list(range(1, len(drafts) + 1))
            and all(
                0 < (draft.revises or 0) < draft.iteration for draft in drafts if draft.revises is not None
            )
            and run_id.isascii()
            and run_id.isalnum()
            and run_id == run_id.lower()
            and len(run_id) <= 32
        ):
            raise ValueError
        return Run(run_id, events)
    except (ValidationError, ValueError, LookupError, TypeError):
        raise BadInput("The exported run is damaged or was edited; export it again.") from None
