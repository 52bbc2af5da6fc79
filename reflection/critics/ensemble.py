"""A panel of personas, then one synthesis of their views."""

from contextlib import suppress
from typing import Annotated, Literal, Self

from pydantic import Field
from pydantic import model_validator as validator

from reflection.core.events import Synthesized
from reflection.core.verdict import Verdict
from reflection.critics.judging.case import Case, together
from reflection.critics.judging.point import judge_point
from reflection.errors import ModelError
from reflection.models.defaults import judge_model
from reflection.models.request import Request
from reflection.recipes.about import About
from reflection.recipes.critic_settings import (
    Judge,
    Points,
    default_points,
)
from reflection.recipes.prompts import DRAFT, Template, holds
from reflection.recipes.recipe import Recipe


class Ensemble(Judge):
    help = "A panel of personas judges apart; their views are then merged into one list of fixes."
    strategy = ("A panel of three", "An expert, a sceptic and an editor.")
    place = 3
    can_answer_first = True
    placeholders = ("persona",)
    templates = (
        Template("persona", "The task for one persona.", ("persona",), "scoring"),
        Template("synthesis", "Merges the panel's views.", (*DRAFT, "critique")),
    )

    name: Literal["ensemble"] = "ensemble"
    personas: Annotated[Points, About("Personas", wording=True)] = default_points("personas")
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

    def aspect_names(self) -> list[str]:
        return [persona.name for persona in self.personas[: self.size]]

    def templates_in_use(self, recipe: Recipe) -> list[str]:
        return super().templates_in_use(recipe) + ["synthesis"] * (not self.synthesis_prompt)

    async def critique(self, case: Case) -> None:
        await together(judge_point(case, self, persona, "persona") for persona in self.personas[: self.size])
        views = [verdict for verdict in case.verdicts if verdict.score is not None]
        if case.draft.synthesis or all(verdict.passed for verdict in views) or not case.caller.wants_reason():
            return
        template = self.synthesis_prompt or case.template("synthesis")
        prompt = case.fill(template, critique="\n".join(map(_view, views)))
        slot, model = case.slot("(synthesis)"), judge_model(case.run.recipe, self.model)
        # Without a synthesis the writer gets the personas' own findings; the failed call is on record.
        with suppress(ModelError):
            call = await case.caller.ask(
                slot, model, Request([{"role": "user", "content": prompt}]), whole=True
            )
            case.caller.journal.add(Synthesized(**slot._asdict(), text=call.reply.strip()))


def _view(verdict: Verdict) -> str:
    findings = "".join(f"\n  - {finding.as_line(quote=True)}" for finding in verdict.findings)
    return f"- {verdict.aspect} ({verdict.shown}): {verdict.reason}{findings}"
