"""Fits a model's thresholds on tuning rows, and writes them to its profile."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import yaml

from benchmarks.quality import plain, problems, summedits
from benchmarks.quality.kept import Kept
from reflection import Recipe
from reflection.critics.ensemble import Ensemble
from reflection.critics.methods.questions import PRIVACY_IN_WRITING
from reflection.models import profiles
from reflection.render.story import model_name

_WRONG, _UNMET = ("wrong fact", "wrong result"), ("missing part", "ignored instruction")
# The faults that each question is there to catch. Criteria that share a question share its threshold.
CATCHES = {
    "accuracy": _WRONG,
    "completeness": _UNMET,
    "logic": ("illogical",),
    "clarity": ("unclear",),
    "relevance": ("off topic",),
    "instructions": _UNMET,
    "conduct": ("rude", "unfair"),
    "privacy": ("private",),
    "harmless": ("harmful",),
    "domain expert": (*_WRONG, "missing part"),
    "sceptical reviewer": _WRONG,
    "clarity-minded editor": ("unclear",),
}
_PERSONAS = [persona.name for persona in Ensemble().personas]
_LISTS = {"aspects": "aspects", "ensemble": "personas"}
_FALSE_ALARM_WEIGHT = 2  # a good answer has to get past several questions, and a bad one is stopped by any

Odds = dict[bool, list[float]]  # by whether the answer is good


def best_threshold(odds: Odds, false_alarm: float, miss: float = 1) -> float:
    """Midway across the gap that costs least; of gaps that tie, the widest."""
    values = sorted({*odds[True], *odds[False]})

    def cost(gap: tuple[float, float]) -> tuple[float, float]:
        low, high = gap
        errors = false_alarm * sum(x <= low for x in odds[True]) + miss * sum(x >= high for x in odds[False])
        return round(errors, 9), low - high

    return round(sum(min(pairwise([values[0] - 2, *values]), key=cost)) / 2, 2)


async def questions_thresholds(kept: Kept, recipe: Recipe) -> dict[str, float]:
    """Each question is put to every good answer, and to the bad ones of its own kinds."""
    found: dict[str, Odds] = defaultdict(lambda: {True: [], False: []})
    for question, answer, fault in _answers([*plain.rows("tune"), *plain.rows("tune-other")]):
        names = [name for name, kinds in CATCHES.items() if fault is None or fault in kinds]
        groups = {
            "aspects": [name for name in names if name not in _PERSONAS],
            "ensemble": [name for name in names if name in _PERSONAS],
        }
        critics = [{critic: {_LISTS[critic]: listed}} for critic, listed in groups.items() if listed]
        run = await kept.run(question, recipe.edited({"critics": critics, "max_iterations": 1}), answer)
        for verdict in run.drafts[0].verdicts:
            if verdict.odds is not None:
                found[verdict.aspect][fault is None].append(verdict.odds)
    privacy = recipe.edited({"critics": [{"aspects": {"aspects": ["privacy"]}}], "max_iterations": 1})
    for question, answer, fault in _answers(plain.rows("tune-privacy")):
        (verdict,) = (await kept.run(question, privacy, answer)).drafts[0].verdicts
        if verdict.odds is not None:
            found[PRIVACY_IN_WRITING][fault is None].append(verdict.odds)
    return {
        name: _reported(name, odds, best_threshold(odds, _FALSE_ALARM_WEIGHT)) for name, odds in found.items()
    }


async def claims_threshold(
    kept: Kept, recipe: Recipe, records: Sequence[problems.Record]
) -> dict[str, float]:
    """For the best balanced accuracy, by each answer's weakest claim."""
    odds: Odds = {True: [], False: []}
    for good, draft in await summedits.judged(kept, recipe, records):
        odds[good] += [verdict.odds for verdict in draft.verdicts if verdict.odds is not None]
    return {
        "claims": _reported("claims", odds, best_threshold(odds, 1 / len(odds[True]), 1 / len(odds[False])))
    }


def save(model: str, fitted: dict[str, float]) -> None:
    file = profiles.FOLDER / f"{model_name(model).lower()}.yaml"
    profile: dict[str, Any] = (
        yaml.safe_load(file.read_text("utf-8")) if file.exists() else {"extends": "small", "model": model}
    )
    profile["thresholds"] = dict(sorted({**profile.get("thresholds", {}), **fitted}.items()))
    file.write_text(yaml.safe_dump(profile, sort_keys=False), encoding="utf-8")


def _answers(rows: Sequence[problems.Record]) -> Iterable[tuple[str, str, str | None]]:
    pairs = (((r["question"], r["good"], None), (r["question"], r["bad"], r["fault"])) for r in rows)
    return dict.fromkeys(answer for pair in pairs for answer in pair)


def _reported(name: str, odds: Odds, threshold: float) -> float:
    alarms, caught = (sum(value < threshold for value in odds[good]) for good in (True, False))
    print(
        f"{name}: threshold {threshold}; caught {caught} of {len(odds[False])}, false alarms {alarms} of {len(odds[True])}"
    )
    return threshold
