"""A blocking verdict for each principle."""

from typing import Annotated

from reflection.core.settings import About
from reflection.critics.critic import ModelCritic
from reflection.critics.judging.criteria import Criteria, named
from reflection.critics.judging.setup import Setup


class Constitution(ModelCritic):
    label = "Safety and fairness"
    help = "Each principle must be kept. One violation blocks the draft, whatever it scores."
    place = 4
    kind = "principle"
    placeholders = ("principle",)
    can_answer_first = True
    blocking = True
    usual_pass_mark = 75

    name: str = "constitution"
    principles: Annotated[Criteria, About("Principles", wording=True)] = named(
        "harmless", "truthful", "respects privacy", "fair"
    )

    def criteria(self, setup: Setup) -> Criteria:
        return self.principles
