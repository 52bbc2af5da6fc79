"""A panel of personas, then one synthesis of their views."""

from contextlib import suppress
from typing import Annotated, Self

from pydantic import Field
from pydantic import model_validator as validator

from reflection.core.events import Synthesized
from reflection.core.prompts import DRAFT, holds
from reflection.core.settings import About
from reflection.core.task import say
from reflection.core.verdict import Verdict
from reflection.critics.critic import ModelCritic
from reflection.critics.judging.case import Case
from reflection.critics.judging.criteria import Criteria, named
from reflection.critics.judging.setup import Setup
from reflection.errors import ModelError
from reflection.models.request import Request


class Ensemble(ModelCritic):
    label = "A panel of three"
    help = "A panel of personas judges apart; their views are then merged into one list of fixes."
    place = 3
    can_answer_first = True
    kind = "persona"
    placeholders = ("persona",)

    name: str = "ensemble"
    personas: Annotated[Criteria, About("Personas", wording=True)] = named(
        "domain expert", "sceptical reviewer", "clarity-minded editor"
    )
    size: Annotated[int | None, About("How many", empty="all")] = Field(None, ge=1)
    synthesis_prompt: Annotated[
        str | None, About("Synthesis prompt", takes=(*DRAFT, "critique"), needs=("critique",))
    ] = None

    @validator(mode="after")
    def _enough_personas(self) -> Self:
        if self.size and self.size > len(self.personas):
            raise ValueError(f"size is {self.size} but there are {len(self.personas)} personas; add some")
        if self.synthesis_prompt and not holds(self.synthesis_prompt, "critique"):
            raise ValueError("a synthesis prompt needs {critique} where the panel's findings go")
        return self

    def criteria(self, setup: Setup) -> Criteria:
        return self.personas[: self.size]

    def templates_in_use(self, setup: Setup) -> list[str]:
        return super().templates_in_use(setup) + ([] if self.synthesis_prompt else ["synthesis"])

    async def critique(self, case: Case) -> None:
        await super().critique(case)
        views = [verdict for verdict in case.verdicts if verdict.score is not None]
        if case.draft.synthesis or all(verdict.passed for verdict in views) or not case.caller.wants_reason():
            return
        template = self.synthesis_prompt or case.setup.template("synthesis")
        prompt = case.fill(template, critique="\n".join(map(_view, views)))
        slot, model = case.slot("(synthesis)"), case.setup.model
        # Without a synthesis the writer gets the personas' own findings; the failed call is on record.
        with suppress(ModelError):
            call = await case.caller.ask(slot, model, Request([say("user", prompt)]), whole=True)
            case.caller.journal.add(Synthesized(**slot._asdict(), text=call.reply.strip()))


def _view(verdict: Verdict) -> str:
    findings = "".join(f"\n  - {finding.as_line(quote=True)}" for finding in verdict.findings)
    return f"- {verdict.aspect} ({verdict.shown}): {verdict.reason}{findings}"
