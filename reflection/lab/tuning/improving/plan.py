"""What to improve, on which rows, and for how much."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from reflection.errors import BadInput
from reflection.lab.tuning.judging.cached_judge import judge_of
from reflection.lab.tuning.labels.rows import Labelled
from reflection.lab.tuning.scores.agreement import FEWEST, TOO_FEW
from reflection.models import prices
from reflection.models.choice import ModelChoice
from reflection.recipes.recipe import Recipe
from reflection.service import permissions

Method = Literal["rules", "rewrite"]
METHODS: dict[Method, str] = {"rules": "Learn rules", "rewrite": "Rewrite the prompt"}
MOST_ROWS = 200  # on each side
_READINGS = 20  # of each tuning row, which the usual budget pays for


class ImprovePlan(BaseModel):
    given: Recipe  # as its author wrote it, which is what a proposal changes
    recipe: Recipe  # with its models settled
    judge: str
    rows: list[Labelled]
    rows_unused: int
    method: Method
    budget: int  # tokens for the search, whether a reply is new or reused
    proposer: ModelChoice
    rights: permissions.StoredPermissions
    set_id: str = ""

    @property
    def tuning(self) -> list[Labelled]:
        return [row for row in self.rows if not row.held_out]

    @property
    def held_out(self) -> list[Labelled]:
        return [row for row in self.rows if row.held_out]

    @property
    def lack(self) -> str | None:
        """Why these rows can't show a gain."""
        good, bad = (sum(row.good is one for row in self.held_out) for one in (True, False))
        if min(good, bad) < FEWEST:
            return TOO_FEW
        if len({row.good for row in self.tuning}) < 2:
            return "Too few labels to learn from: the rows that are not held out need good and bad answers."
        return None


def make_plan(
    recipe: Recipe,
    rows: Sequence[Labelled],
    rights: permissions.Permissions,
    method: Method = "rules",
    budget: int | None = None,
    proposer: ModelChoice | None = None,
    set_id: str = "",
) -> ImprovePlan:
    if recipe.holds_functions:
        raise BadInput("A recipe with Python functions can't be improved; take them out first.")
    settled = permissions.complete(recipe, rights)
    writer = (proposer or ModelChoice()).over(settled.critic.model_copy(update={"max_tokens": None}))
    labelled = [row for row in rows if row.good is not None]
    used = [row for side in (False, True) for row in _some([row for row in labelled if row.held_out is side])]
    size = sum(reading_tokens(row, settled, method) for row in used if not row.held_out)
    return ImprovePlan(
        given=recipe,
        recipe=settled,
        judge=judge_of(recipe, rights),
        rows=used,
        rows_unused=len(labelled) - len(used),
        method=method,
        budget=budget or max(10_000, round(_READINGS * size, -3)),
        proposer=permissions.complete(Recipe(writer=writer), rights).writer,
        rights=rights,
        set_id=set_id,
    )


def reading_tokens(row: Labelled, recipe: Recipe, method: Method) -> int:
    """About what it takes to put one question about this row."""
    sample, style = row.sample, recipe.setup.profile.style
    text = prices.estimate_tokens(sample.task + sample.answer + str(sample.messages))
    tokens = text + min(style.instruction_tokens, 90)
    if method == "rules" or recipe.setup.profile.method == "yes_no":
        return tokens
    return tokens + style.instruction_tokens + 2 * style.verdict_tokens


def _some(rows: list[Labelled]) -> list[Labelled]:
    """The rarer label keeps its rows. Those of one question stay together, so that it is read once."""
    shuffled = sorted(rows, key=lambda row: row.sample.key)
    good, bad = ([row for row in shuffled if row.good is one] for one in (True, False))
    half = MOST_ROWS // 2
    kept = good[: max(half, MOST_ROWS - len(bad))] + bad[: max(half, MOST_ROWS - len(good))]
    return sorted(kept, key=lambda row: (row.sample.task, row.sample.key))
