"""Yes/no requirements, derived from the question once, and each judged on every draft."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Literal, Self

from pydantic import Field
from pydantic import model_validator as validator

from reflection.core.events import Call, Listed, Slot
from reflection.core.verdict import Finding, Reading
from reflection.critics.judging import questions, schemas, yes_no
from reflection.critics.judging.case import Case, together
from reflection.critics.judging.reading import read_object
from reflection.errors import ModelError
from reflection.models.defaults import judge_model
from reflection.models.request import Request
from reflection.recipes import prompts
from reflection.recipes.about import About
from reflection.recipes.critic_settings import (
    MAX_ASPECTS,
    MAX_NAME_CHARS,
    Judge,
    refuse_repeats,
)
from reflection.recipes.prompts import Template
from reflection.recipes.recipe import Recipe


class Checklist(Judge):
    help = "Turns the question into yes/no requirements, once, and judges every draft on each."
    place = 6
    asks_for_input = True
    placeholders = ("aspect",)
    templates = (
        Template("checklist", "Derives the requirements from the question.", ("question", "most")),
        Template("requirement", "The task for one requirement.", ("aspect",), "scoring"),
    )

    name: Literal["checklist"] = "checklist"
    items: Annotated[
        tuple[Annotated[str, Field(min_length=1, max_length=MAX_NAME_CHARS)], ...],
        About(
            "Requirements", empty="Leave it empty, and the run derives them from the question.", wording=True
        ),
    ] = Field((), max_length=MAX_ASPECTS)

    @validator(mode="after")
    def _no_repeats(self) -> Self:
        refuse_repeats(list(self.items))
        return self

    def aspect_names(self) -> list[str]:
        """Until the items are derived, one stands for them all."""
        return list(self.items) or [self.name]

    @property
    def listed_aspects(self) -> tuple[str, ...]:
        return self.items

    def templates_in_use(self, recipe: Recipe) -> list[str]:
        return super().templates_in_use(recipe) + ["checklist"] * (not self.items)

    async def critique(self, case: Case) -> None:
        model = judge_model(case.run.recipe, self.model)
        if not case.run.checklist:
            slot = Slot(0, self.name)
            try:
                items = await derive(
                    case.question, case.run.recipe, lambda request: case.caller.ask(slot, model, request)
                )
            except ModelError as error:
                case.fail([self.name], error)
                return
            case.caller.journal.add(Listed(items=items))
        await together(_judge(case, self, item) for item in case.run.checklist)


async def derive(question: str, recipe: Recipe, ask: Callable[[Request], Awaitable[Call]]) -> tuple[str, ...]:
    style, most = recipe.style, recipe.style.requirements
    prompt = prompts.fill(recipe.template("checklist"), question=question, most=str(most))
    schema = schemas.record(requirements=schemas.items(schemas.text(style, 120), style, most))
    for _ in range(2):
        call = await ask(Request([{"role": "user", "content": prompt}], schema))
        given = (read_object(call.reply) or {}).get("requirements")
        texts = [item for item in given if isinstance(item, str)] if isinstance(given, list) else []
        items: dict[str, str] = {}
        for item in filter(None, (" ".join(text.split())[:MAX_NAME_CHARS] for text in texts)):
            items.setdefault(item.casefold(), item)
        if items:
            return tuple(items.values())[:most]
        prompt += "\n\n" + prompts.fill(
            recipe.template("ask_again"), problem="it held no list of requirements."
        )
    raise ModelError("The model gave no checklist for this question; write the items yourself.")


async def _judge(case: Case, critic: Checklist, item: str) -> None:
    def read(reply: str) -> dict[str, Reading]:
        reading = case.read(reply)
        if reading.score is None:
            return {item: reading}
        met = reading.passes(critic.mark(case.run.recipe.pass_mark))
        # A small judge's own advice is noise; the requirement itself is not.
        unmet = (Finding(problem=reading.reason, fix=f"Meet this requirement: {item}"),)
        findings = reading.findings if met or (reading.findings and case.style.trusts_advice) else unmet
        return {item: reading.model_copy(update={"shown": "yes" if met else "no", "findings": findings})}

    model = judge_model(case.run.recipe, critic.model)
    if critic.prompt:
        await case.judge([item], model, case.fill(critic.prompt, aspect=item), read)
    elif case.run.recipe.yes_no:
        await yes_no.judge(case, item, model, questions.of_requirement(item))
    else:
        schema = case.verdict_schema(observe=True)
        await case.judge([item], model, case.judge_prompt("requirement", aspect=item), read, schema)
