"""House rules: one short yes/no question each. `reflection tune` learns them from reviewers' reasons."""

from typing import Annotated

from pydantic import AfterValidator, Field

from reflection.core.settings import About, refuse_repeats
from reflection.critics.critic import ModelCritic
from reflection.critics.judging.criteria import MAX_CRITERIA, Criterion
from reflection.critics.judging.odds import THRESHOLD_SCORE
from reflection.critics.judging.setup import Setup


def _usable(rules: tuple[Criterion, ...]) -> tuple[Criterion, ...]:
    if not 1 <= len(rules) <= MAX_CRITERIA:
        raise ValueError(f"write 1 to {MAX_CRITERIA} house rules, or have them learnt on the Prompts page")
    if unasked := [rule.name for rule in rules if not rule.question]:
        raise ValueError(f"the rule “{unasked[0]}” needs a yes/no question")
    refuse_repeats([rule.id for rule in rules])
    return rules


class Rules(ModelCritic):
    label = "My yes/no questions"
    help = "Your house rules, each one yes/no question. They can be learnt from reviewers' reasons."
    place = 5
    asks_for_input = True
    usual_pass_mark = THRESHOLD_SCORE

    name: str = "rules"
    prompt: None = None
    rules: Annotated[tuple[Criterion, ...], AfterValidator(_usable), About("House rules", wording=True)] = (
        Field((), validate_default=True)
    )

    def criteria(self, setup: Setup) -> tuple[Criterion, ...]:
        return self.rules

    def templates_in_use(self, setup: Setup) -> list[str]:
        return ["ask_again", "rule_judge", "rule", "rule_alone", "yes_no_fault"]
