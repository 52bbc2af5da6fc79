"""The critics by name. A strategy is an async function that records its verdicts on a case."""

from collections.abc import Callable, Coroutine
from typing import Any

from reflection.critics import aspects, checklist, checks, constitution, critique, ensemble, grounding, tools
from reflection.critics.judging.case import Case

Strategy = Callable[[Case, Any], Coroutine[Any, Any, None]]

STRATEGIES: dict[str, Strategy] = {
    "critique": critique.critique,
    "aspects": aspects.critique,
    "ensemble": ensemble.critique,
    "constitution": constitution.critique,
    "checks": checks.critique,
    "checklist": checklist.critique,
    "grounding": grounding.critique,
    "tools": tools.critique,
}
