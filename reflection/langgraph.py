"""The loop as a LangGraph graph. Its nodes call the loop's own steps."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Literal, TypedDict
from uuid import uuid4

from reflection.core.events import Drafted, StopReason
from reflection.loop import steps, stopping
from reflection.loop.caller import Caller
from reflection.recipes.recipe import Recipe
from reflection.runs.events import EVENT, Started
from reflection.runs.run import Run
from reflection.service.jobs import engine
from reflection.service.recipes import RecipeRef, find_recipe
from reflection.service.runs.advance import take_step
from reflection.service.runs.start import new_run
from reflection.service.runs.tasks import clean_text

try:
    from langchain_core.runnables import RunnableLambda
    from langgraph.graph import END, START, StateGraph
    from langgraph.graph.state import CompiledStateGraph
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("LangGraph is not installed; install reflection-studio[langgraph].") from error


class State(TypedDict, total=False):
    question: str
    response: str  # the latest draft and, once the run has stopped, the best
    critique: str  # that draft's open findings
    iteration: int
    approved: bool
    stop_reason: StopReason | None
    result: dict[str, Any] | None  # `Run.to_dict()`, once the run has stopped
    events: list[str]  # the run so far as JSON, which any checkpointer can keep


def build_graph(recipe: RecipeRef | None = None, **options: Any) -> CompiledStateGraph[State]:
    """`options` go to LangGraph's `compile`: `checkpointer`, `interrupt_before` and so on."""
    chosen = find_recipe(recipe)

    async def generate(state: State) -> State:
        run = _restore(state, chosen) if state.get("events") else None
        # A checkpointer's thread still holds the last run when the next question comes.
        if not run or run.stop_reason or run.question != state["question"] or not run.drafts[-1].critiqued:
            run = await asyncio.to_thread(new_run, state.get("question", ""), chosen)
        await take_step(run, steps.write)
        return _as_state(run)

    async def critique(state: State) -> State:
        run = _restore(state, chosen)
        if not run.stop_reason:
            run = _with_response(run, state["response"])
            await take_step(run, _critique_and_decide)
        return _as_state(run)

    def go_on(state: State) -> Literal["revise", "stop"]:
        return "stop" if state["stop_reason"] else "revise"

    graph = StateGraph(State)
    for step in (generate, critique):
        graph.add_node(step.__name__, _sync_and_async(step))
    graph.add_edge(START, "generate")
    graph.add_edge("generate", "critique")
    graph.add_conditional_edges("critique", go_on, {"revise": "generate", "stop": END})
    return graph.compile(**options)


def _sync_and_async(step: Callable[[State], Coroutine[Any, Any, State]]) -> RunnableLambda[State, State]:
    return RunnableLambda(lambda state: engine.call(step(state)), step, step.__name__)


async def _critique_and_decide(caller: Caller) -> None:
    await steps.critique(caller)
    if reason := stopping.decide(caller.journal.run):
        steps.stop(caller, reason)


def _restore(state: State, recipe: Recipe) -> Run:
    started, *rest = (EVENT.validate_json(event) for event in state["events"])
    assert isinstance(started, Started)
    if recipe.holds_functions:  # JSON keeps only their names
        own = {"critics": recipe.critics, "tools": recipe.tools or started.recipe.tools}
        started = started.model_copy(update={"recipe": started.recipe.model_copy(update=own)})
    return Run(uuid4().hex[:12], [started, *rest])


def _with_response(run: Run, response: str) -> Run:
    """A person may have edited the draft while the graph was interrupted."""
    *earlier, last = run.events
    if not isinstance(last, Drafted) or last.text == response:
        return run
    edit = {"text": clean_text(response, "response"), "given": True}
    return Run(run.id, [*earlier, last.model_copy(update=edit)])


def _as_state(run: Run) -> State:
    draft = run.best_draft if run.stop_reason else run.drafts[-1]
    findings = (draft.open_findings if run.stop_reason else draft.advice) if draft else []
    return {
        "response": draft.text if draft else "",
        "critique": "\n".join(dict.fromkeys(f"- {finding.as_line(quote=True)}" for _, finding in findings)),
        "iteration": len(run.drafts),
        "approved": run.passed,
        "stop_reason": run.stop_reason,
        "result": run.to_dict() if run.stop_reason else None,
        "events": [event.model_dump_json() for event in run.events],
    }
