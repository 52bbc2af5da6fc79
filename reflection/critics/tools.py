"""Verifies a draft's claims by calling tools, and its code by running the user's asserts."""

from reflection.core.events import ToolUsed
from reflection.core.verdict import Finding, Reading, Source
from reflection.critics.judging import schemas
from reflection.critics.judging.case import Case, together
from reflection.critics.judging.reading import read_json, read_text
from reflection.errors import ModelError
from reflection.models.defaults import judge_model
from reflection.models.tool_use import tools_used, use_tools
from reflection.recipes.critic_settings import Tools


async def critique(case: Case, critic: Tools) -> None:
    steps = {"facts": _verify_facts, "tests": _run_tests}
    await together(steps[aspect](case, critic) for aspect in critic.aspect_names() if not case.has(aspect))


async def _verify_facts(case: Case, critic: Tools) -> None:
    model, slot = judge_model(case.run.recipe, critic.model), case.slot("facts")
    prompt = case.fill(critic.prompt or case.template("verify"))
    try:
        messages, last_word = await use_tools(case.caller, slot, model, [{"role": "user", "content": prompt}])
    except ModelError as error:
        case.fail(["facts"], error)
        return
    used = tools_used(case.caller, slot)
    # A tool that failed and then worked was only mistyped.
    broken = [event for event in {event.tool: event for event in used}.values() if not event.ok]
    source: Source = "evidence" if any(event.ok for event in used) else "opinion"

    def read(reply: str) -> dict[str, Reading]:
        return {"facts": read_text(reply) if critic.prompt else read_json(reply)}

    def vetted(reading: Reading) -> Reading:
        passes = reading.score is not None and reading.score >= critic.mark(case.run.recipe.pass_mark)
        if broken and passes:
            return Reading(
                reason=f"The {broken[0].tool} tool failed, so this is not verified: {broken[0].result}"
            )
        results = "; ".join(f"{event.input} gave {event.result[:300]}" for event in used if event.ok)
        if (
            case.brief and results and reading.score is not None and not passes
        ):  # a small judge garbles what it saw
            told = Finding(
                problem="The judge finds the answer at odds with the tool's result.",
                fix=f"Use this result: {results}",
            )
            return reading.model_copy(update={"findings": (told,)})
        return reading

    if last_word and (reading := read(last_word.reply)["facts"]).score is not None:
        case.record("facts", vetted(reading), source)
        return
    closing = {"role": "user", "content": case.template("verify_close")}
    schema = None if critic.prompt else schemas.verdict(case.brief, observe=True)
    await case.judge(["facts"], model, [*messages, closing], read, schema, source, vetted)


async def _run_tests(case: Case, critic: Tools) -> None:
    from reflection.tools import run_asserts

    outcomes = (await run_asserts(case.draft.text, critic.asserts or "")).outcomes
    failed = [outcome for outcome in outcomes if outcome.status == "failed"]
    unrun = [outcome for outcome in outcomes if outcome.status == "unrunnable"]
    case.caller.journal.add(
        ToolUsed(
            **case.slot("tests")._asdict(),
            tool="python",
            arguments=critic.asserts or "",
            result="\n".join(
                f"{o.status}: {o.source}" + (f"  ({o.detail})" if o.detail else "") for o in outcomes
            ),
            ok=not unrun,
        )
    )
    if unrun and not failed:
        case.record("tests", Reading(reason=f"The sandbox can't run this code: {unrun[0].detail}"), "code")
        return
    ran = len(outcomes) - len(unrun)
    reading = Reading(
        score=100 * (ran - len(failed)) / ran,
        shown=f"{ran - len(failed)} of {ran} pass",
        reason="" if failed else "Every assert holds.",
        findings=tuple(Finding(problem=o.detail, fix=f"Make this pass: {o.source}") for o in failed),
    )
    case.record("tests", reading, "code", mark=100)
