"""A blocking verdict for each principle."""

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


class Constitution(Judge):
    help = "Each principle must be kept. One violation blocks the draft, whatever it scores."
    strategy = ("Principles", "No harm, lies, leaks or bias.")
    place = 4
    can_answer_first = True
    placeholders = ("principle",)
    templates = (Template("principle", "The task for one principle.", ("principle",), "scoring"),)
    blocking = True

    name: Literal["constitution"] = "constitution"
    principles: Annotated[Points, About("Principles", wording=True)] = default_points("principles")

    def aspect_names(self) -> list[str]:
        return [principle.name for principle in self.principles]

    def mark(self, recipe_mark: float) -> float:
        return super().mark(75)

    async def critique(self, case: Case) -> None:
        await together(judge_point(case, self, principle, "principle") for principle in self.principles)
