"""The self-score gate around two functions of the user's own."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

from reflection.core.draft import Confidence
from reflection.core.events import Critiqued, Drafted, Judged, Stopped, StopReason
from reflection.core.verdict import Verdict
from reflection.errors import BadInput
from reflection.loop.stopping import decide
from reflection.recipes.recipe import Recipe
from reflection.runs.events import Started
from reflection.runs.run import Run
from reflection.service.jobs import engine

_GATE = Recipe(name="self-score-gate", pass_mark=60, max_iterations=2)


@dataclass(frozen=True)
class AgentResult:
    output: Any
    self_score: float | None
    confidence: Confidence | None
    needs_help: bool
    stop_reason: StopReason | None
    error: str | None


class Agent:
    def __init__(self, generate_fn: Callable[[Any], Any], evaluate_fn: Callable[[Any], Any]) -> None:
        self._generate, self._evaluate = generate_fn, evaluate_fn
        self.history: list[float] = []

    def generate(self, task: Any) -> AgentResult:
        """The better of at most two outputs. Raises only if `generate_fn` does before there is one."""
        run = Run("", [Started(question="", recipe=_GATE)])
        outputs: list[Any] = []
        error = None
        while not (reason := decide(run)):
            try:
                outputs.append(_result(self._generate(task)))
            except Exception as fault:
                if not outputs:
                    raise
                reason, error = "error", f"generate_fn raised {fault!r}."
                break
            iteration, verdict = len(outputs), self._judge(outputs[-1])
            error = verdict.reason or None
            run.apply(Drafted(iteration=iteration, text=""))  # an output need not be text
            run.apply(Judged(iteration=iteration, verdict=verdict))
            run.apply(Critiqued(iteration=iteration))
        run.apply(Stopped(reason=reason, error=error))
        assert run.best
        return AgentResult(
            outputs[run.best - 1], run.self_score, run.confidence, run.needs_help, reason, error
        )

    def _judge(self, output: Any) -> Verdict:
        verdict = partial(Verdict, critic="self", aspect="score")
        try:
            score = _result(self._evaluate(output))
        except Exception as fault:
            return verdict(reason=f"evaluate_fn raised {fault!r}.")
        if isinstance(score, bool) or not isinstance(score, Real) or not 0 <= float(score) <= 100:
            return verdict(reason=f"evaluate_fn gave {score!r}, not a number from 0 to 100.")
        self.history.append(float(score))
        return verdict(score=float(score), passed=float(score) >= _GATE.pass_mark)


def _result(value: Any) -> Any:
    return engine.call(value) if inspect.iscoroutine(value) else value


def create_self_reflecting_agent(
    generate_fn: Callable[[Any], Any], evaluate_fn: Callable[[Any], Any]
) -> Agent:
    """An agent that scores its output from 0 to 100, and under 60 tries the unchanged task exactly once more."""
    if not (callable(generate_fn) and callable(evaluate_fn)):
        raise BadInput("generate_fn and evaluate_fn must both be functions.")
    return Agent(generate_fn, evaluate_fn)
