"""How a wording stands on a label set, from the verdicts on record. No model is called."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from reflection.errors import ReflectionError
from reflection.lab.tuning.comparing import Score, decided
from reflection.lab.tuning.judging import on_record
from reflection.lab.tuning.judging.cached_judge import CachedJudge, judge_of
from reflection.lab.tuning.labels.label_sets import LabelSet
from reflection.lab.tuning.labels.planting import KINDS
from reflection.lab.tuning.labels.rows import Labelled, Outcomes, Sample
from reflection.lab.tuning.scores.planted_faults import Share
from reflection.lab.tuning.trials import Trial
from reflection.recipes.recipe import Recipe
from reflection.service import recipes
from reflection.service.permissions import Permissions

VERSIONS_SCORED = 12


@dataclass(frozen=True)
class Standing:
    title: str
    labels: LabelSet
    outcomes: Outcomes
    judge: str = ""

    @classmethod
    def of(cls, title: str, judge: str, labels: LabelSet) -> "Standing":
        return cls(title, labels, on_record.outcomes(judge, labels.samples), judge)

    @classmethod
    def of_recipe(cls, recipe: Recipe, labels: LabelSet, rights: Permissions) -> "Standing":
        """With no outcomes if it can't run any more."""
        with suppress(ReflectionError):
            return cls.of(recipe.label, judge_of(recipe, rights), labels)
        return cls(recipe.label, labels, {})

    @cached_property
    def held_out(self) -> Score | None:
        """None until every held-out row is judged: a part of them is no fair sample."""
        rows = self.labels.held_out
        score = Score.of(rows, self.outcomes)
        return score if score.total and all(row.sample in self.outcomes for row in rows) else None

    @property
    def unjudged(self) -> list[Sample]:
        """With those in sight whose reasons were never asked for."""
        return [
            row.sample
            for row in self.labels.rows
            if not (found := self.outcomes.get(row.sample)) or (found.terse and not row.held_out)
        ]

    @property
    def planted(self) -> list[tuple[str, Share]]:
        """Each kind of planted fault in sight, and how many were caught."""
        rows = decided(self.labels.visible, self.outcomes)
        found = (
            (title, [row.sample for row in rows if row.fault == kind]) for kind, (title, _) in KINDS.items()
        )
        return [(title, Share.of(samples, self.outcomes)) for title, samples in found if samples]


def trial_on(
    labels: LabelSet,
    samples: Sequence[Sample],
    contenders: Sequence[Recipe],
    rights: Permissions,
    *,
    fresh: bool = False,
) -> Trial:
    unseen = {row.sample for row in labels.held_out}
    return Trial(
        sorted(samples, key=lambda one: one.task),
        contenders,
        "judge",
        CachedJudge(rights, fresh=fresh),
        unseen,
    )


class Version(NamedTuple):
    recipe: Recipe
    on_sets: list[Standing]


def over_versions(name: str, sets: Sequence[LabelSet], rights: Permissions) -> list[Version]:
    """Oldest first."""
    newest = [recipes.as_recipe(saved) for saved in recipes.versions(name)[:VERSIONS_SCORED]]
    return [
        Version(one, [Standing.of_recipe(one, labels, rights) for labels in sets]) for one in reversed(newest)
    ]


def disagreements(rows: Sequence[Labelled], outcomes: Outcomes) -> list[Labelled]:
    return [row for row in decided(rows, outcomes) if outcomes[row.sample].passed != row.good]
