"""The reflection pattern: write, critique, decide, and again.

Each step reads the run so far and adds to its journal, so resuming is calling `run_loop` again.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from reflection.core.draft import POLISH
from reflection.core.events import Call, Critiqued, Drafted, Message, Paused, Slot, Stopped, StopReason
from reflection.core.task import say
from reflection.core.verdict import Reading
from reflection.critics.critic import Critic
from reflection.critics.judging.case import Case, together
from reflection.errors import ModelError
from reflection.loop import answer_alone, feedback, polishing
from reflection.loop.caller import Caller
from reflection.loop.patching import patch
from reflection.loop.stopping import decide, may_polish
from reflection.models.request import Request, cut_off
from reflection.models.tool_use import use_tools
from reflection.runs.run import Run


async def run_loop(caller: Caller) -> None:
    run = caller.journal.run
    try:
        while True:
            if run.drafts:
                await caller.journal.wait_for_listener()
                await critique(caller)
            await caller.journal.wait_for_listener()
            if reason := decide(run):
                return stop(caller, reason)
            if _awaits_a_person(run):
                return caller.journal.add(Paused(iteration=len(run.drafts)))
            await write(caller)
    except ModelError as error:
        stop(caller, "error", str(error))


def _awaits_a_person(run: Run) -> bool:
    if not (run.started.pauses and run.drafts) or run.drafts[-1].inherited:
        return False
    return all(pause.iteration != len(run.drafts) for pause in run.all(Paused))


async def write(caller: Caller) -> None:
    run = caller.journal.run
    iteration = len(run.drafts) + 1
    if iteration == 1 and run.started.draft is not None:
        caller.journal.add(Drafted(iteration=1, text=run.started.draft, given=True))
        return
    own_writer, schema = run.started.own_writer, run.started.answer_schema
    if (
        run.recipe.patches
        and not run.passed
        and not (run.drafts and run.drafts[-1].commented)
        and not own_writer
        and schema is None
        and (text := await patch(caller, iteration))
    ):
        caller.journal.add(Drafted(iteration=iteration, text=text, revises=run.best, patched=True))
        return
    slot, model, call = Slot(iteration), run.recipe.writer, None
    if run.passed and run.recipe.writer_style.brief:  # sampling, a small writer swaps good words for worse
        model = model.model_copy(update={"temperature": 0})
    messages = feedback.writer_messages(run, iteration)
    if run.recipe.writer_tools and not own_writer:
        messages, call = await use_tools(caller, slot, model, messages, run.recipe.tool_turns)
        messages.append({"role": "user", "content": run.recipe.template("write_close")})
    tag = answer_alone.OPENING if feedback.asks_for_tags(run, iteration) else ""
    request = replace(_request(run, messages), tag=tag)
    _add_draft(caller, call or await caller.ask(slot, model, request, whole=True))


async def write_or_call(
    caller: Caller, tools: Sequence[dict[str, Any]], choice: Any, one_call: bool
) -> Call | None:
    """The first draft, with the caller's tools on offer. Gives the reply that calls one, if there is no draft."""
    run = caller.journal.run
    request = _request(run, feedback.writer_messages(run, 1))
    request = replace(request, tools=tools, tool_choice=choice, one_tool_call=one_call, callers=True)
    call = await caller.ask(Slot(1), run.recipe.writer, request)
    if call.cut:
        raise ModelError(cut_off(call, "writer"))
    was_picked = (
        "tools" not in call.settings
    )  # in JSON, where a small model picks the same call again and again
    if call.tool_calls and not (was_picked and choice == "auto" and _is_answered(run, call)):
        return call
    if not call.reply.strip():  # a model that can't call functions has only said that it needs no more
        close = [say("user", run.recipe.template("write_close"))] if run.started.tool_turns else []
        call = await caller.ask(
            Slot(1), run.recipe.writer, _request(run, [*request.messages, *close]), whole=True
        )
    _add_draft(caller, call)
    return None


def _is_answered(run: Run, call: Call) -> bool:
    def made(calls: Sequence[dict[str, Any]]) -> set[tuple[str, str]]:
        return {(one["function"]["name"], "".join(one["function"]["arguments"].split())) for one in calls}

    return made(call.tool_calls) <= made(
        [one for turn in run.started.tool_turns for one in turn.get("tool_calls", ())]
    )


def _request(run: Run, messages: Sequence[Message]) -> Request:
    started = run.started
    callers = started.answer_schema is not None or bool(started.tool_turns)
    return Request(messages, started.answer_schema or None, strict=started.strict_schema, callers=callers)


def _add_draft(caller: Caller, call: Call) -> None:
    run = caller.journal.run
    iteration = len(run.drafts) + 1
    text = call.reply.lstrip("\r\n").rstrip()
    if run.drafts and run.started.answer_schema is None and not (text := answer_alone.between_tags(text)):
        raise ModelError(f"{call.model} sent an empty answer; try again or use another model.")
    own = None if run.passed else answer_alone.fallback_answer(run, text, iteration)
    caller.journal.add(
        Drafted(
            iteration=iteration, text=own or text, revises=run.best, borrowed=bool(own), polishes=run.passed
        )
    )


async def critique(caller: Caller) -> None:
    """Judge the latest draft, and with `polish`, weigh it against the one before and ask what would improve it."""
    run = caller.journal.run
    draft = run.drafts[-1]
    polisher = replace(case_for(caller, run.recipe.lead_critic), critic=POLISH)
    if not draft.critiqued:
        # A small critic's verdicts are single words, and nearly always pass, so this gives something to read.
        if draft.iteration == 1 and may_polish(run) and run.recipe.lead_critic.is_small(run.setup):
            await polishing.suggest(polisher)
        await caller.journal.saved()  # here, so that the critics need not all queue for this one write
        await together(critic.critique(case_for(caller, critic)) for critic in run.recipe.critics)
        _close_critique(caller)
        if all(verdict.fault == "setup" for verdict in draft.counted):
            raise ModelError(draft.counted[0].reason, setup=True)
    if draft.lost and draft.revises and not draft.comparison:
        await polishing.compare(polisher, run.drafts[draft.revises - 1], feedback.first_passing(run))
    if draft.passed and may_polish(run):
        await polishing.suggest(polisher)


def case_for(caller: Caller, critic: Critic) -> Case:
    """The latest draft, as this critic gets it."""
    run = caller.journal.run
    setup = critic.own_setup(run.setup)
    return Case(
        caller=caller,
        task=run.started,
        passages=run.started.passages,
        draft=run.drafts[-1],
        setup=setup,
        critic=critic.name,
        pass_mark=critic.pass_mark_in(setup),
        blocking=critic.blocking,
        observe=critic.observe,
    )


def stop(caller: Caller, reason: StopReason, error: str | None = None) -> None:
    """End the run at any point, keeping what is done."""
    run = caller.journal.run
    if run.drafts and not run.drafts[-1].critiqued:
        _close_critique(caller)
    if run.passed:
        if error and run.recipe.polish:
            caller.journal.add(polishing.not_polished(error))
        reason, error = "approved", None
    caller.journal.add(Stopped(attempt=caller.journal.attempt, reason=reason, error=error))


def _close_critique(caller: Caller) -> None:
    """A verdict that never came is unscored."""
    run = caller.journal.run
    draft = run.drafts[-1]
    missing = Reading(reason="The run stopped before this verdict came.")
    for critic in run.recipe.critics:
        case = case_for(caller, critic)
        for aspect in () if critic.names_own_aspects and case.verdicts else run.aspects(critic):
            case.record(aspect, missing, fault="interrupted")
    caller.journal.add(Critiqued(iteration=draft.iteration, attempt=caller.journal.attempt))
