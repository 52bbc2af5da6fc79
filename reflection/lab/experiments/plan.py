"""What an experiment will do, checked before any call is made."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from reflection.core.settings import Settings
from reflection.critics.aspects import Aspects
from reflection.critics.checks import Check, Checks
from reflection.critics.judging.criteria import Criterion
from reflection.errors import BadInput
from reflection.lab.datasets import Row
from reflection.lab.grading import grades
from reflection.models.choice import ModelChoice
from reflection.recipes.recipe import Recipe
from reflection.service.permissions import ADMIN, PROGRAM, Permissions, complete
from reflection.service.runs.estimate import Estimate, estimate
from reflection.text.phrases import shorten

FIRST, BEST_OF_N = "first", "best-of-n"
BASELINES = (FIRST, BEST_OF_N)
BASELINE_TITLES = {FIRST: "First draft", BEST_OF_N: "Fresh drafts, no feedback"}
MAX_RECIPES, MAX_CONCURRENCY = 8, 64
_QUALITY = Criterion(name="quality", text="Is the answer correct, and does it do all that the question asks?")
_ESTIMATED_ROWS = 20


class Arm(NamedTuple):
    name: str
    kind: Literal["first", "recipe", "best-of-n"]
    recipe: int  # its place among the plan's recipes

    @property
    def title(self) -> str:
        """For people; `name` is for files and flags."""
        if self.kind == "recipe":
            return f"Reflection: {self.name}"
        return self.name.replace(self.kind, BASELINE_TITLES[self.kind], 1)


class Cap(Settings):
    cost: float | None = None
    tokens: int | None = None


class Plan(Settings):
    recipes: tuple[Recipe, ...]
    baselines: tuple[str, ...]
    grade: grades.Grade
    judge: Recipe
    judged_rows: int  # those with nothing else to be graded by
    long_expected: bool
    cap: Cap = Cap()
    concurrency: int
    app: bool  # it was started in the app
    own_key: bool = False  # its key was an argument, and is not stored
    failed_before: frozenset[int] = frozenset()  # rows whose failing again is no sign of an outage

    @property
    def rights(self) -> Permissions:
        """Its models were allowed when it was made."""
        return ADMIN if self.app else PROGRAM

    @property
    def arms(self) -> list[Arm]:
        """The first draft is always there, shown or not: fixed and broken are counted from it."""
        arms = [Arm(FIRST, "first", 0)]
        for place, recipe in enumerate(self.recipes):
            if BEST_OF_N in self.baselines:
                name = BEST_OF_N if len(self.recipes) == 1 else f"{BEST_OF_N} ({recipe.name})"
                arms.append(Arm(name, "best-of-n", place))
            arms.append(Arm(recipe.name, "recipe", place))
        return arms

    @property
    def shown(self) -> list[int]:
        return list(range(FIRST not in self.baselines, len(self.arms)))

    def grading_checks(self, row: Row) -> list[Check]:
        return [*_checks_of(self.recipes[0]), *row.own_checks()]


def make_plan(
    rows: Sequence[Row],
    recipes: Sequence[Recipe],
    baselines: Sequence[str] = BASELINES,
    grade: str = "auto",
    judge_model: str | None = None,
    concurrency: int = 4,
    rights: Permissions = PROGRAM,
) -> Plan:
    if not 1 <= len(recipes) <= MAX_RECIPES:
        raise BadInput(f"An experiment takes 1 to {MAX_RECIPES} recipes; choose that many.")
    if any(recipe.holds_functions for recipe in recipes):
        raise BadInput("A recipe with Python functions can't be stored in an experiment; remove them.")
    if unknown := [name for name in baselines if name not in BASELINES]:
        raise BadInput(f"There is no baseline “{shorten(unknown[0], 40)}”; use first, best-of-n or none.")
    if not 1 <= concurrency <= MAX_CONCURRENCY:
        raise BadInput(f"The concurrency is the number of rows at once; give 1 to {MAX_CONCURRENCY}.")
    ready = named_apart([complete(recipe, rights) for recipe in recipes])
    _check_rows(rows)
    expected = [row.expected for row in rows if row.expected]
    how = _grade(grade, rows)
    if how == "checks":
        judged = 0 if _checks_of(ready[0]) else sum(not row.checks for row in rows)
        if judged == len(rows):
            raise BadInput("There are no checks to grade by; add a checks column, or grade another way.")
    else:
        judged = len(rows) - (len(expected) if how != "judge" else 0)
    return Plan(
        recipes=tuple(ready),
        baselines=tuple(baselines),
        grade=how,
        judge=complete(_judge(ready[0], judge_model), rights),
        judged_rows=judged,
        long_expected=2 * sum(len(text) > 100 for text in expected) > len(expected),
        concurrency=concurrency,
        app=rights != PROGRAM,
    )


def with_cap(plan: Plan, cost: float | None, tokens: int | None) -> Plan:
    if any(limit is not None and not 0 < limit < math.inf for limit in (cost, tokens)):
        raise BadInput("A spending cap must be above 0; raise it, or leave it out.")
    if cost and any(estimate("?", recipe).cost is None for recipe in (*plan.recipes, plan.judge)):
        raise BadInput(
            "A model's price is unknown, so a cap in dollars could not hold; "
            "set the price on the Models page, or cap the tokens."
        )
    return plan.model_copy(update={"cap": Cap(cost=cost, tokens=tokens)})


def with_checks(recipe: Recipe, own: Sequence[Check]) -> Recipe:
    """A row's checks join the recipe's."""
    if not own:
        return recipe
    others = [critic for critic in recipe.critics if not isinstance(critic, Checks)]
    return recipe.replace(critics=[*others, Checks(checks=(*_checks_of(recipe), *own))])


def forecast(plan: Plan, rows: Sequence[Row]) -> Estimate:
    """If every row takes every draft."""
    sample = rows[:: max(1, len(rows) // _ESTIMATED_ROWS)]
    typical = sorted((row.task for row in sample), key=len)[len(sample) // 2]
    copies = 1 + (BEST_OF_N in plan.baselines)
    parts: list[tuple[Estimate, float]] = []
    for place, recipe in enumerate(plan.recipes):
        one = estimate(typical, recipe.replace(max_iterations=1))
        parts.append((one, len(rows) * (1 + copies * (recipe.max_iterations - 1))))
        if place:
            parts.append((estimate(typical, _writer_alone(recipe)), -len(rows)))  # the first draft is shared
    drafts = 1 + copies * sum(recipe.max_iterations - 1 for recipe in plan.recipes)
    parts.append((estimate(typical, plan.judge), plan.judged_rows * drafts))
    parts.append((estimate(typical, _writer_alone(plan.judge)), -plan.judged_rows * drafts))
    priced = all(part.cost is not None for part, times in parts if times)
    return Estimate(
        calls=round(sum(part.calls * times for part, times in parts)),
        tokens=round(sum(part.tokens * times for part, times in parts)),
        seconds=sum(part.seconds * times for part, times in parts),
        cost=sum((part.cost or 0) * times for part, times in parts) if priced else None,
    )


def _writer_alone(recipe: Recipe) -> Recipe:
    return recipe.replace(max_iterations=1, critics=[], checks={"min_words": 1})


def _checks_of(recipe: Recipe) -> list[Check]:
    return [check for critic in recipe.critics if isinstance(critic, Checks) for check in critic.checks]


def named_apart(recipes: Sequence[Recipe]) -> list[Recipe]:
    named: dict[str, Recipe] = {}
    for recipe in recipes:
        own = recipe.label if sum(other.name == recipe.name for other in recipes) > 1 else recipe.name
        names = (own, *(f"{recipe.name[:90]} ({n})" for n in range(2, MAX_RECIPES + 2)))
        name = next(name for name in names if name not in (*named, *BASELINES))
        named[name] = recipe.model_copy(update={"name": name})
    return list(named.values())


def _check_rows(rows: Sequence[Row]) -> None:
    """A fault in the checks is likely to be in every row, so it is refused now."""
    if not rows:
        raise BadInput("The data set has no questions; add one.")
    first_use = {row.checks: number for number, row in reversed(list(enumerate(rows, 1)))}
    for number in sorted(first_use.values()):
        try:
            rows[number - 1].own_checks()
        except BadInput as error:
            raise BadInput(f"Question {number}: {error}") from None


def _grade(given: str, rows: Sequence[Row]) -> grades.Grade:
    known: dict[str, grades.Grade] = {name: name for name in get_args(grades.Grade)}
    if given == "auto":
        return grades.choose(rows)
    if given not in known:
        raise BadInput(f"There is no grade “{shorten(given, 40)}”; choose from {', '.join(known)}.")
    if given in grades.BY_EXPECTED and not any(row.expected for row in rows):
        raise BadInput(f"The grade “{given}” needs expected answers; add their column, or use the judge.")
    return known[given]


def _judge(first: Recipe, model: str | None) -> Recipe:
    """One judge for all arms, with a prompt that no arm can change."""
    choice = ModelChoice(endpoint=first.critic.endpoint, model=model or first.critic.model)
    critics = [Aspects(aspects=(_QUALITY,))]
    return Recipe(name="fixed judge", critics=critics, max_iterations=1, writer=choice, critic=choice)
