"""A call of its own for each aspect."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Annotated, ClassVar, Self

from reflection.core.settings import About
from reflection.critics.critic import ModelCritic
from reflection.critics.judging.criteria import Criteria, Criterion, named
from reflection.critics.judging.setup import Setup
from reflection.critics.methods.method import Instructions

GUIDANCE = "guidance"  # the aspect under which a critic that answers yes or no is asked about it


class Aspects(ModelCritic):
    label = "A critic per aspect"
    help = "One call for each aspect, so that one weakness can't hide behind the rest."
    place = 2
    placeholders: ClassVar[tuple[str, ...]] = ("aspect",)
    can_answer_first = True

    name: str = "aspects"
    guidance: Annotated[
        str | None,
        About(
            "Guidance",
            "The critic reads this with each draft, and still quotes what it finds.",
            "What makes an answer good or bad here, in your own words.",
            wording=True,
        ),
    ] = None
    aspects: Annotated[Criteria, About("Aspects", wording=True)] = named(
        "accuracy", "completeness", "clarity", "relevance"
    )

    @property
    def guide(self) -> str:
        return "" if self.prompt else (self.guidance or "").strip()

    def all_aspects(self, setup: Setup) -> tuple[Criterion, ...]:
        return self.aspects

    def criteria(self, setup: Setup) -> Sequence[Criterion]:
        aspects = self.all_aspects(setup)
        if not self.guide or self.method(setup) != "yes_no":
            return aspects
        # Added to the other questions, guidance would void their thresholds.
        question, fix = "Does the reply follow all of the guidance?", f"Follow this guidance: {self.guide}"
        guidance = Criterion(name=GUIDANCE, text=self.guide, question=question, fix=fix)
        return [*(one for one in aspects if one.name != GUIDANCE), guidance]

    def instructions(self, setup: Setup) -> Instructions:
        return replace(super().instructions(setup), guidance=self.guide)

    def without(self, names: Collection[str], setup: Setup) -> Self | None:
        """None if nothing would be left to judge."""
        kept = tuple(one for one in self.all_aspects(self.own_setup(setup)) if one.name not in names)
        return self.model_copy(update={"aspects": kept}) if kept else None
