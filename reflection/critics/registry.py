"""The critics by name. A strategy is an async function that records its verdicts on a case."""

from collections.abc import Callable, Coroutine
from typing import Any

from reflection.critics import aspects, checks, constitution, critique, ensemble
from reflection.critics.case import Case

Strategy = Callable[[Case, Any], Coroutine[Any, Any, None]]

STRATEGIES: dict[str, Strategy] = {
    "critique": critique.critique,
    "aspects": aspects.critique,
    "ensemble": ensemble.critique,
    "constitution": constitution.critique,
    "checks": checks.critique,
}
