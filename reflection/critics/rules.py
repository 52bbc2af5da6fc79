"""House rules: one short yes/no question each. `reflection tune` learns them from reviewers' reasons."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from reflection.critics.judging import yes_no
from reflection.critics.judging.case import Case, together
from reflection.critics.judging.questions import Question
from reflection.models.defaults import judge_model
from reflection.recipes.about import About
from reflection.recipes.critic_settings import MAX_ASPECTS, MAX_NAME_CHARS, Judge, Settings, refuse_repeats
from reflection.recipes.recipe import Recipe


def _yes_or_no(given: Any) -> Any:
    """YAML reads a bare yes as true."""
    if isinstance(given, bool):
        return "yes" if given else "no"
    return given.lower() if isinstance(given, str) else given


class Rule(Settings):
    name: str = Field(min_length=1, max_length=MAX_NAME_CHARS)
    question: str = Field(min_length=1)
    fails_on: Annotated[Literal["yes", "no"], BeforeValidator(_yes_or_no)] = "no"
    fix: str = ""
    reply_only: bool = False  # the judge is not shown the question, which can mislead a small one
    # By model: the log odds for the draft at which it passes. Other models pass it at even odds.
    marks: dict[str, float] = Field(default_factory=dict)

    @property
    def in_words(self) -> str:
        marks = "".join(
            f" Mark for {model.rpartition('/')[2]}: {mark:.3g}." for model, mark in self.marks.items()
        )
        fix, alone = f" Fix: {self.fix}" * bool(self.fix), ", judged by the reply alone" * self.reply_only
        return f"{self.question} Fails on {self.fails_on}{alone}.{fix}{marks}"


def _usable(rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    if not 1 <= len(rules) <= MAX_ASPECTS:
        raise ValueError(f"write 1 to {MAX_ASPECTS} house rules, or have them learnt on the Prompts page")
    refuse_repeats([rule.name.casefold() for rule in rules])
    return rules


class Rules(Judge):
    help = "Your house rules, each one yes/no question. They can be learnt from reviewers' reasons."
    place = 5
    asks_for_input = True

    name: Literal["rules"] = "rules"
    prompt: None = None
    rules: Annotated[tuple[Rule, ...], AfterValidator(_usable), About("House rules", wording=True)] = Field(
        (), validate_default=True
    )

    @classmethod
    def plain_name(cls) -> str:
        return "House rules"

    def aspect_names(self) -> list[str]:
        return [rule.name for rule in self.rules]

    def mark(self, recipe_mark: float) -> float:
        return super().mark(yes_no.MARK_SCORE)

    def templates_in_use(self, recipe: Recipe) -> list[str]:
        return ["ask_again", "rule_judge", "rule", "rule_alone", "yes_no_fault"]

    async def critique(self, case: Case) -> None:
        model = judge_model(case.run.recipe, self.model)
        await together(yes_no.judge(case, rule.name, model, _asked(rule, model.model)) for rule in self.rules)


def _asked(rule: Rule, model: str | None) -> Question:
    return Question(
        rule.question,
        f"It breaks the rule “{rule.name}”.",
        rule.fix or f"Make the answer to this “{'no' if rule.fails_on == 'yes' else 'yes'}”: {rule.question}",
        fails_on_yes=rule.fails_on == "yes",
        rule="rule_alone" if rule.reply_only else "rule",
        mark=rule.marks.get(model or ""),
    )
