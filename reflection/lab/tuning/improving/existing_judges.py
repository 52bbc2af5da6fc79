"""The judges that a recipe has already: which answers each passes, and the recipe without some of them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reflection.core.verdict import Verdict
from reflection.critics.aspects import GUIDANCE, Aspects
from reflection.critics.critic import Critic, ModelCritic
from reflection.critics.judging import odds
from reflection.critics.rules import Rules
from reflection.lab.tuning.improving.fitting import SURE, Values, clears
from reflection.lab.tuning.labels.rows import Labelled, Outcomes
from reflection.recipes.recipe import Recipe
from reflection.text.phrases import counted


class Part(NamedTuple):
    critic: str
    aspect: str = ""  # with none, the whole critic


@dataclass(frozen=True)
class ExistingJudges:
    """Checks, principles and evidence always stay. House rules are left to the search for rules.

    An answer with no decision counts as passed.
    """

    recipe: Recipe
    rows: Sequence[Labelled]
    droppable: dict[Part, Values]
    fixed: Values

    @classmethod
    def of(cls, recipe: Recipe, rows: Sequence[Labelled], outcomes: Outcomes) -> "ExistingJudges":
        critics = {critic.name: critic for critic in recipe.critics}
        passes: dict[Part | None, Values] = {None: np.ones(len(rows))}
        for place, row in enumerate(rows):
            draft = outcome.draft if (outcome := outcomes.get(row.sample)) and outcome.decided else None
            for verdict in draft.counted if draft else ():
                if not isinstance(critic := critics.get(verdict.critic), Rules):
                    passes.setdefault(_part(critic, verdict), np.ones(len(rows)))[place] *= _chance(verdict)
        return cls(recipe, rows, {part: values for part, values in passes.items() if part}, passes[None])

    def without(self, dropped: Collection[Part]) -> list[Critic]:
        def rest(critic: Critic) -> Critic | None:
            aspects = [part.aspect for part in dropped if part.critic == critic.name]
            if aspects and "" not in aspects and isinstance(critic, Aspects):
                return critic.without(aspects, self.recipe.setup)
            return None if aspects else critic

        return list(filter(None, map(rest, self.recipe.critics)))

    def notes(self, dropped: Sequence[Part]) -> list[str]:
        if not dropped:
            return []
        good = np.array([bool(row.good) for row in self.rows])
        alarms = {part: int((good & (self.droppable[part] < 0.95)).sum()) for part in dropped}
        listed = "; ".join(
            f"“{part.aspect or part.critic}”, which failed or nearly failed {counted(count, 'good answer')}"
            for part, count in alarms.items()
        )
        return [f"It drops {listed}. Faults of those kinds that your labels lack would go uncaught."]


def _chance(verdict: Verdict) -> float:
    """That an answer like this one passes: a near miss here is a false fail on other rows."""
    if verdict.odds is None or verdict.score is None or verdict.mark != odds.THRESHOLD_SCORE:
        return verdict.passed
    return float(clears(np.clip([odds.margin(verdict.score)], -SURE, SURE), 0)[0])


def _part(critic: Critic | None, verdict: Verdict) -> Part | None:
    if not isinstance(critic, ModelCritic) or critic.blocking or critic.needs_documents or critic.uses_tools:
        return None
    if isinstance(critic, Aspects) and not critic.prompt:
        return None if critic.guide and verdict.aspect == GUIDANCE else Part(critic.name, verdict.aspect)
    return Part(critic.name)
