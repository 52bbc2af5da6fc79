"""A call of its own for each aspect."""

from typing import Annotated, Literal

from reflection.critics.judging.by_aspect import ByAspect
from reflection.critics.judging.case import Case
from reflection.recipes.about import About
from reflection.recipes.critic_settings import Points, default_points
from reflection.recipes.prompts import Template


class Aspects(ByAspect):
    help = "One call for each aspect, so that one weakness can't hide behind the rest."
    place = 2
    placeholders = ("aspect",)
    templates = (Template("aspect", "The task for one aspect.", ("aspect",), "scoring"),)

    name: Literal["aspects"] = "aspects"
    aspects: Annotated[Points, About("Aspects", wording=True)] = default_points("aspects")

    async def critique(self, case: Case) -> None:
        await self.judge_each(case)
