"""A user's Python function as a check."""

import asyncio
import inspect
from collections.abc import Callable
from numbers import Real
from typing import Any

from reflection.checks.kind import met, unmet, unscored
from reflection.core.threads import in_thread
from reflection.core.verdict import Finding, Reading

SECONDS: float = 30


async def measure_callable(fn: Callable[[str], object], text: str) -> Reading:
    """It can't be sent to another process, so past its deadline it is left to end by itself."""
    try:
        return await asyncio.wait_for(in_thread(lambda: _call(fn, text)), SECONDS)
    except TimeoutError:
        return unscored(f"The Python check did not finish in {SECONDS:g} seconds.")


def _call(fn: Callable[[str], object], text: str) -> Reading:
    """Run a user's Python check.

    True, None or "" is met. False is not, nor is other text or a failed `assert`, which become the
    finding. A `(result, message)` pair gives both. A number up to 1 is a share, so 1 is met like True
    and 0.8 scores 80; a number above 1 is a score out of 100, met only at 100. Anything else is unscored.
    """
    name = getattr(fn, "__name__", type(fn).__name__)
    label = "The Python check" if name == "<lambda>" else f"The check {name}"
    try:
        result = fn(text)
    except AssertionError as error:
        result = (False, str(error))
    except (Exception, SystemExit) as error:
        return unscored(f"{label} raised {type(error).__name__}: {str(error)[:300]}".removesuffix(": "))
    if inspect.iscoroutine(result):
        result.close()
        return unscored(f"{label} is async; make it a plain function.")
    outcome: object
    match result:
        case str():
            outcome, message = not result.strip(), result.strip()
        case (first, str() | None as note) if not isinstance(first, str):
            outcome, message = first, (note or "").strip()
        case _:
            outcome, message = True if result is None else result, ""
    score = _callable_score(outcome)
    if score is None:
        return unscored(f"{label} returned {result!r:.80}; return True, False, a message or 0 to 100.")
    if score == 100:
        return met("met", message or f"{label} is met.")
    finding = Finding(problem=message or f"{label} is not met.")
    return unmet(score / 100, f"{score:g}/100" if score else "not met", [finding])


def _callable_score(outcome: Any) -> float | None:
    if getattr(outcome, "shape", None) == ():  # NumPy's booleans are not numbers to Python
        outcome = outcome.item()
    if not isinstance(outcome, Real) or outcome < 0 or not outcome <= 100:
        return None
    return float(outcome) * (100 if outcome <= 1 else 1)
