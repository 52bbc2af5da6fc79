"""One call for all aspects, or the user's own prompt."""

from collections.abc import Collection
from typing import Annotated, Literal, Self

from reflection.critics.judging import schemas
from reflection.critics.judging.by_aspect import ByAspect
from reflection.critics.judging.case import Case
from reflection.critics.judging.questions import spelled_out
from reflection.critics.judging.reading import read_aspects
from reflection.models.defaults import judge_model
from reflection.recipes.about import About
from reflection.recipes.critic_settings import OVERALL, Point, Points, default_points, points_of
from reflection.recipes.prompts import Template
from reflection.recipes.recipe import Recipe


class Critique(ByAspect):
    help = "One judge rates accuracy, completeness, logic and clarity, or follows your own prompt."
    strategy = ("One critic", "Is it right, complete and clear?")
    place = 1
    templates = (Template("critique", "The task of the critique critic.", ("aspects",), "scoring"),)

    name: Literal["critique"] = "critique"
    aspects: Annotated[Points, About("Aspects", wording=True)] = default_points("critique")

    def aspect_names(self) -> list[str]:
        return [OVERALL] if self.prompt else super().aspect_names()

    def aspects_in(self, recipe: Recipe) -> list[str]:
        return [OVERALL] if self.prompt else super().aspects_in(recipe)

    def points(self, recipe: Recipe) -> tuple[Point, ...]:
        """Aspects that the user chose are all that is judged."""
        adds = recipe.narrow_questions and self.aspects == points_of("critique")
        return self.aspects + points_of("narrow") if adds else self.aspects

    def without(self, aspects: Collection[str], recipe: Recipe) -> Self | None:
        """The four usual aspects would bring the narrow ones back, so they are kept in another order."""
        left = super().without(aspects, recipe)
        if left and set(aspects) & {point.name for point in left.points(recipe)}:
            return left.model_copy(update={"aspects": left.aspects[::-1]})
        return left

    async def critique(self, case: Case) -> None:
        recipe = case.run.recipe
        model, names, points = judge_model(recipe, self.model), self.aspects_in(recipe), self.points(recipe)
        if self.prompt:
            await case.judge(names, model, case.fill(self.prompt), lambda reply: {OVERALL: case.read(reply)})
            return
        if recipe.yes_no:
            await self.judge_each(case)
            return
        prompt = case.judge_prompt("critique", aspects="\n".join(f"- {spelled_out(a)}" for a in points))
        schema = schemas.record(**dict.fromkeys(names, case.verdict_schema(observe=self.observe)))
        await case.judge(names, model, prompt, lambda reply: read_aspects(reply, names, case.asked()), schema)
