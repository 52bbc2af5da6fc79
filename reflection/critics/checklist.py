"""Yes/no requirements, derived from the question once, and each judged on every draft."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated, Self

from pydantic import Field
from pydantic import model_validator as validator

from reflection.core import prompts
from reflection.core.events import Call, Listed, Slot
from reflection.core.settings import About, refuse_repeats
from reflection.critics.critic import ModelCritic
from reflection.critics.judging import schemas
from reflection.critics.judging.case import Case
from reflection.critics.judging.criteria import MAX_CRITERIA, MAX_NAME_CHARS, Criterion
from reflection.critics.judging.json_objects import read_object
from reflection.critics.judging.setup import Setup
from reflection.errors import ModelError
from reflection.models.request import Request


class Checklist(ModelCritic):
    label = "All that was asked"
    help = "Turns the question into yes/no requirements, once, and judges every draft on each."
    place = 6
    asks_for_input = True
    kind = "requirement"
    placeholders = ("aspect",)

    name: str = "checklist"
    items: Annotated[
        tuple[Annotated[str, Field(min_length=1, max_length=MAX_NAME_CHARS)], ...],
        About(
            "Requirements", empty="Leave it empty, and the run derives them from the question.", wording=True
        ),
    ] = Field((), max_length=MAX_CRITERIA)

    @validator(mode="after")
    def _no_repeats(self) -> Self:
        refuse_repeats(list(self.items))
        return self

    def aspect_names(self, setup: Setup) -> list[str]:
        """Until the items are derived, one stands for them all."""
        return list(self.items) or [self.name]

    @property
    def listed_aspects(self) -> tuple[str, ...]:
        return self.items

    def templates_in_use(self, setup: Setup) -> list[str]:
        return super().templates_in_use(setup) + ([] if self.items else ["checklist"])

    async def critique(self, case: Case) -> None:
        journal = case.caller.journal
        with case.or_unscored(self.name):
            if not (items := self.items or next((event.items for event in journal.all(Listed)), ())):
                ask = partial(case.caller.ask, Slot(0, self.name), case.setup.model)
                items = await derive(case.question, case.setup, ask)
                journal.add(Listed(items=items))
            criteria = [
                Criterion(name=item, text=item, fix=f"Meet this requirement: {item}") for item in items
            ]
            await self.judge(case, criteria)


async def derive(question: str, setup: Setup, ask: Callable[[Request], Awaitable[Call]]) -> tuple[str, ...]:
    style, most = setup.profile.style, setup.profile.style.requirements
    prompt = prompts.fill_sealed(setup.template("checklist"), question=question, most=str(most))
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
            setup.template("ask_again"), problem="it held no list of requirements."
        )
    raise ModelError("The model gave no checklist for this question; write the items yourself.")
