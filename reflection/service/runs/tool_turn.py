"""A writer's turn with the caller's own tools on offer. It comes before the run is stored."""

from collections.abc import Sequence
from typing import Any

from reflection.core.events import Call
from reflection.errors import ModelError
from reflection.loop import steps
from reflection.loop.caller import Caller
from reflection.runs.journal import Journal
from reflection.runs.run import Run


async def take(run: Run, tools: Sequence[dict[str, Any]], choice: object, one_call: bool) -> Call | None:
    """The reply, if it calls a tool. Otherwise the run has its first draft, or has ended in an error."""
    caller = Caller(Journal(run))
    try:
        return await steps.write_or_call(caller, tools, choice, one_call)
    except ModelError as error:
        steps.stop(caller, "error", str(error))
        return None
