"""Verifies a draft's claims by calling tools, and its code by running the user's asserts."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator
from pydantic import model_validator as validator

from reflection.core.events import ToolUsed
from reflection.core.verdict import Finding, Reading, Source
from reflection.critics.judging.case import Case, together
from reflection.errors import ModelError
from reflection.models.defaults import judge_model
from reflection.models.tool_use import tools_used, use_tools
from reflection.recipes.about import About
from reflection.recipes.critic_settings import (
    Judge,
)
from reflection.recipes.prompts import DRAFT, Template
from reflection.recipes.recipe import Recipe


def _runnable(asserts: str) -> str:
    from reflection.evidence.tools.python.syntax import validate_asserts

    validate_asserts(asserts)
    return asserts


class Tools(Judge):
    help = "Verifies facts by search, SQL or Python, or runs the draft's code against your asserts."
    place = 8
    asks_for_input = True
    templates = (
        Template("verify", "Checks facts with tools.", DRAFT, needs_draft=True, names_scale=True),
        Template("verify_close", "Asks for the verdict after the last tool.", names_scale=True),
    )

    name: Literal["tools"] = "tools"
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
        if not self.aspect_names():
            raise ValueError("the tools critic has nothing to do; give asserts, or set facts to true")
        return self

    def aspect_names(self) -> list[str]:
        facts = not self.asserts if self.facts is None else self.facts
        return ["facts"] * facts + ["tests"] * bool(self.asserts)

    @property
    def uses_tools(self) -> bool:
        return "facts" in self.aspect_names()

    def templates_in_use(self, recipe: Recipe) -> list[str]:
        return ["ask_again", "verify_close", *["verify"] * (not self.prompt)]

    async def critique(self, case: Case) -> None:
        steps = {"facts": _verify_facts, "tests": _run_tests}
        await together(steps[aspect](case, self) for aspect in self.aspect_names() if not case.has(aspect))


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
        return {"facts": case.read(reply)}

    def vetted(reading: Reading) -> Reading:
        passes = reading.passes(critic.mark(case.run.recipe.pass_mark))
        if broken and passes:
            return Reading(
                reason=f"The {broken[0].tool} tool failed, so this is not verified: {broken[0].result}"
            )
        results = "; ".join(f"{event.input} gave {event.result[:300]}" for event in used if event.ok)
        fails = reading.score is not None and not passes
        if fails and results and not case.style.trusts_advice:  # a small judge garbles what it saw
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
    schema = None if critic.prompt else case.verdict_schema(observe=True)
    await case.judge(["facts"], model, [*messages, closing], read, schema, source, vetted)


async def _run_tests(case: Case, critic: Tools) -> None:
    from reflection.evidence.tools import run_asserts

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
