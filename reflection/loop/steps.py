"""The reflection pattern: write, critique, decide, and again.

Each step reads the run so far and adds to its journal, so resuming is calling `run_loop` again.
"""

from reflection.core.events import Critiqued, Drafted, Slot, Stopped, StopReason
from reflection.core.verdict import Reading
from reflection.critics.judging.case import Case, together
from reflection.errors import ModelError
from reflection.loop import answer_alone, feedback
from reflection.loop.patching import patch
from reflection.loop.stopping import decide
from reflection.models.caller import Caller
from reflection.models.request import Request
from reflection.models.tool_use import use_tools


async def run_loop(caller: Caller) -> None:
    run = caller.journal.run
    try:
        while True:
            if run.drafts and not run.drafts[-1].critiqued:
                await critique(caller)
            if reason := decide(run):
                return stop(caller, reason)
            await write(caller)
    except ModelError as error:
        stop(caller, "error", str(error))


async def write(caller: Caller) -> None:
    run = caller.journal.run
    iteration = len(run.drafts) + 1
    if iteration == 1 and run.started.draft is not None:
        caller.journal.add(Drafted(iteration=1, text=run.started.draft, given=True))
        return
    if run.recipe.patch and (text := await patch(caller, iteration)):
        caller.journal.add(Drafted(iteration=iteration, text=text, revises=run.best, patched=True))
        return
    slot, model, call = Slot(iteration), run.recipe.writer, None
    messages = feedback.writer_messages(run, iteration)
    if run.recipe.writer_tools:
        messages, call = await use_tools(caller, slot, model, messages)
        messages.append({"role": "user", "content": run.recipe.template("write_close")})
    call = call or await caller.ask(slot, model, Request(messages), whole=True)
    text = answer_alone.tidied(run, call.reply.lstrip("\r\n").rstrip())
    own = answer_alone.stand_in(run, text, iteration)
    caller.journal.add(Drafted(iteration=iteration, text=own or text, revises=run.best, borrowed=bool(own)))


async def critique(caller: Caller) -> None:
    run = caller.journal.run
    draft = run.drafts[-1]
    await together(critic.critique(Case(caller, draft, critic)) for critic in run.recipe.critics)
    _close_critique(caller)
    if all(verdict.fault == "setup" for verdict in draft.counted):
        raise ModelError(draft.counted[0].reason, setup=True)


def stop(caller: Caller, reason: StopReason, error: str | None = None) -> None:
    """End the run at any point, keeping what is done."""
    run = caller.journal.run
    if run.drafts and not run.drafts[-1].critiqued:
        _close_critique(caller)
    if run.passed:
        reason, error = "approved", None
    caller.journal.add(Stopped(attempt=caller.journal.attempt, reason=reason, error=error))


def _close_critique(caller: Caller) -> None:
    """A verdict that never came is unscored."""
    run = caller.journal.run
    draft = run.drafts[-1]
    if ruling := answer_alone.ruling(run):
        caller.journal.add(ruling)
    missing = Reading(reason="The run stopped before this verdict came.")
    for critic in run.recipe.critics:
        for aspect in run.aspects(critic):
            Case(caller, draft, critic).record(aspect, missing, fault="interrupted")
    caller.journal.add(Critiqued(iteration=draft.iteration, attempt=caller.journal.attempt))
