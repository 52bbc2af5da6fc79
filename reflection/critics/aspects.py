"""A call of its own for each aspect."""

from typing import Annotated, Literal

from reflection.critics.judging.case import Case, together
from reflection.critics.judging.point import judge_point
from reflection.recipes.about import About
from reflection.recipes.critic_settings import (
    Judge,
    Points,
    default_points,
)
from reflection.recipes.prompts import Template


class Aspects(Judge):
    help = "One call for each aspect, so that one weakness can't hide behind the rest."
    place = 2
    can_answer_first = True
    placeholders = ("aspect",)
    templates = (Template("aspect", "The task for one aspect.", ("aspect",), "scoring"),)

    name: Literal["aspects"] = "aspects"
    aspects: Annotated[Points, About("Aspects")] = default_points("aspects")

    def aspect_names(self) -> list[str]:
        return [aspect.name for aspect in self.aspects]

    async def critique(self, case: Case) -> None:
        await together(judge_point(case, self, aspect, "aspect") for aspect in self.aspects)
