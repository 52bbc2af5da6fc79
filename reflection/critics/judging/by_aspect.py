"""What the critics that judge a list of aspects share: guidance in the user's words, and dropping aspects."""

from collections.abc import Collection
from typing import Annotated, Self

from reflection.critics.judging import questions, yes_no
from reflection.critics.judging.case import Case, together
from reflection.critics.judging.point import judge_point
from reflection.models.defaults import judge_model
from reflection.recipes.about import About
from reflection.recipes.critic_settings import Judge, Point, Points
from reflection.recipes.recipe import Recipe

GUIDANCE = "guidance"  # the aspect under which a judge that answers yes or no is asked about it


class ByAspect(Judge):
    can_answer_first = True

    guidance: Annotated[
        str | None,
        About(
            "Guidance",
            "The judge reads this with each draft, and still quotes what it finds.",
            "What makes an answer good or bad here, in your own words.",
            wording=True,
        ),
    ] = None
    aspects: Points

    @property
    def guide(self) -> str:
        return "" if self.prompt else (self.guidance or "").strip()

    def points(self, recipe: Recipe) -> tuple[Point, ...]:
        return self.aspects

    def aspect_names(self) -> list[str]:
        return [aspect.name for aspect in self.aspects]

    def aspects_in(self, recipe: Recipe) -> list[str]:
        names = [point.name for point in self.points(recipe)]
        return list(dict.fromkeys([*names, *[GUIDANCE] * self._asks_apart(recipe)]))

    def templates_in_use(self, recipe: Recipe) -> list[str]:
        own = ["guidance", *["rule_judge", "rule"] * self._asks_apart(recipe)]
        return super().templates_in_use(recipe) + own * bool(self.guide)

    def without(self, aspects: Collection[str], recipe: Recipe) -> Self | None:
        """None if nothing would be left to judge."""
        kept = tuple(point for point in self.points(recipe) if point.name not in aspects)
        return self.model_copy(update={"aspects": kept}) if kept else None

    async def judge_each(self, case: Case) -> None:
        recipe = case.run.recipe
        apart = self._asks_apart(recipe)
        points = (point for point in self.points(recipe) if not (apart and point.name == GUIDANCE))
        jobs = [judge_point(case, self, point, "aspect") for point in points]
        if apart:
            question = questions.of_guidance(case.guidance, self.guide)
            jobs.append(yes_no.judge(case, GUIDANCE, judge_model(recipe, self.model), question))
        await together(jobs)

    def _asks_apart(self, recipe: Recipe) -> bool:
        """Added to the other questions, guidance would void their fitted marks."""
        return bool(self.guide and recipe.yes_no)
