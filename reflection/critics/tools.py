"""Verifies a draft's claims by calling tools, and its code by running the user's asserts."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import AfterValidator
from pydantic import model_validator as validator

from reflection.core.events import Message, ToolUsed
from reflection.core.settings import About
from reflection.core.task import say
from reflection.core.verdict import Finding, Reading, Source
from reflection.critics.critic import ModelCritic
from reflection.critics.judging import schemas
from reflection.critics.judging.case import LEFT_OPEN, Case, together
from reflection.critics.judging.restating import read_own
from reflection.critics.judging.setup import Setup
from reflection.critics.methods.rubric import Rubric
from reflection.models.tool_use import tools_used, use_tools


def _runnable(asserts: str) -> str:
    from reflection.evidence.tools.python.asserts import validate_asserts

    validate_asserts(asserts)
    return asserts


class Tools(ModelCritic):
    label = "Tools and tests"
    help = "Verifies facts by search, SQL or Python, or runs the draft's code against your asserts."
    place = 8
    asks_for_input = True

    name: str = "tools"
    asserts: Annotated[
        Annotated[str, AfterValidator(_runnable)] | None,
        About("Asserts for the draft's Python code", empty="Optional, such as: assert add(2, 3) == 5"),
    ] = None
    facts: Annotated[
        bool | None,
        About("Verify facts with tools", empty="If there are no asserts", choices={True: "Yes", False: "No"}),
    ] = None

    @validator(mode="after")
    def _something_to_do(self) -> Self:
        if not (self.uses_tools or self.asserts):
            raise ValueError("the tools critic has nothing to do; give asserts, or set facts to true")
        return self

    def aspect_names(self, setup: Setup) -> list[str]:
        return [name for name, is_on in (("facts", self.uses_tools), ("tests", self.asserts)) if is_on]

    @property
    def uses_tools(self) -> bool:
        return not self.asserts if self.facts is None else self.facts

    def templates_in_use(self, setup: Setup) -> list[str]:
        return ["ask_again", "verify_close", "restate" if self.prompt else "verify"]

    async def critique(self, case: Case) -> None:
        async def judge(aspect: str) -> None:
            with case.or_unscored(aspect):
                await (_verify_facts if aspect == "facts" else _run_tests)(case, self)

        await together(judge(aspect) for aspect in self.aspect_names(case.setup) if not case.has(aspect))


async def _verify_facts(case: Case, critic: Tools) -> None:
    setup, slot = case.setup, case.slot("facts")
    rubric = Rubric(setup, ("verify", "verify_close"), critic.read_as)
    prompt = say("user", case.fill(critic.prompt or rubric.text("verify")))
    messages, last_word = await use_tools(case.caller, slot, setup.model, [prompt], setup.tool_turns)
    used = tools_used(case.caller, slot)
    # A tool that failed and then worked was only mistyped.
    broken = [event for event in {event.tool: event for event in used}.values() if not event.ok]
    source: Source = "evidence" if any(event.ok for event in used) else "opinion"

    async def read(talk: Sequence[Message]) -> dict[str, Reading]:
        if critic.prompt:
            readings = await read_own(case, "facts", talk, critic.prompt, critic.read_as)
        else:
            readings = await rubric.read(case, ["facts"], talk)
        return {"facts": vetted(readings["facts"])}

    def vetted(reading: Reading) -> Reading:
        passes = reading.passes(case.pass_mark)
        if broken and passes:
            return Reading(
                reason=f"The {broken[0].tool} tool failed, so this is not verified: {broken[0].result}",
                read_as=LEFT_OPEN,
            )
        results = "; ".join(f"{event.input} gave {event.result[:300]}" for event in used if event.ok)
        fails = reading.score is not None and not passes
        if fails and results and not case.style.trusts_advice:  # a small critic garbles what it saw
            told = Finding(
                problem="The critic finds the answer at odds with the tool's result.",
                fix=f"Use this result: {results}",
            )
            return reading.model_copy(update={"findings": (told,)})
        return reading

    if last_word:
        reading = (await read([*messages, say("assistant", last_word.reply.strip())]))["facts"]
        if reading.score is not None or reading.read_as == LEFT_OPEN:
            case.record("facts", reading, source)
            return
    schema = None if critic.prompt else schemas.verdict(case.style, True, rubric.scale)
    await case.judge(["facts"], [*messages, say("user", rubric.text("verify_close"))], read, schema, source)


async def _run_tests(case: Case, critic: Tools) -> None:
    from reflection.evidence.tools.python.asserts import run_asserts

    outcomes = await run_asserts(case.draft.text, critic.asserts or "")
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
