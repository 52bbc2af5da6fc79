"""One call for all aspects, or the user's own prompt."""

from typing import Annotated, Literal

from reflection.critics.judging import schemas
from reflection.critics.judging.case import Case, together
from reflection.critics.judging.point import judge_point, spelled_out
from reflection.critics.judging.reading import read_aspects
from reflection.models.defaults import judge_model
from reflection.recipes.about import About
from reflection.recipes.critic_settings import (
    OVERALL,
    Judge,
    Points,
    default_points,
)
from reflection.recipes.prompts import Template


class Critique(Judge):
    help = "One judge rates accuracy, completeness, logic and clarity, or follows your own prompt."
    place = 1
    templates = (Template("critique", "The task of the critique critic.", ("aspects",), "scoring"),)

    name: Literal["critique"] = "critique"
    aspects: Annotated[Points, About("Aspects")] = default_points("critique")

    def aspect_names(self) -> list[str]:
        return [OVERALL] if self.prompt else [aspect.name for aspect in self.aspects]

    async def critique(self, case: Case) -> None:
        model, names = judge_model(case.run.recipe, self.model), self.aspect_names()
        if self.prompt:
            await case.judge(names, model, case.fill(self.prompt), lambda reply: {OVERALL: case.read(reply)})
            return
        if case.run.recipe.yes_no:
            await together(judge_point(case, self, aspect, "aspect") for aspect in self.aspects)
            return
        prompt = case.judge_prompt("critique", aspects="\n".join(f"- {spelled_out(a)}" for a in self.aspects))
        schema = schemas.record(**dict.fromkeys(names, case.verdict_schema(observe=self.observe)))
        await case.judge(names, model, prompt, lambda reply: read_aspects(reply, names, case.asked()), schema)
