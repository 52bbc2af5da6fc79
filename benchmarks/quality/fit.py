"""Fits a model's marks on tuning rows, and writes them to the file that the product reads."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from benchmarks.quality import plain, problems, summedits
from benchmarks.quality.kept import Kept
from reflection import Recipe
from reflection.critics.judging import marks, questions
from reflection.critics.judging.claims import TRUE_OR_FALSE
from reflection.recipes.critic_settings import points_of

_WRONG, _UNMET = ("wrong fact", "wrong result"), ("missing part", "ignored instruction")
# The faults that each question is there to catch. Points that share a question share its mark.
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
_FALSE_ALARM_WEIGHT = 2  # a good answer has to get past several questions, and a bad one is stopped by any

Odds = dict[bool, list[float]]  # by whether the answer is good


def best_mark(odds: Odds, false_alarm: float, miss: float = 1) -> float:
    """Midway across the gap that costs least; of gaps that tie, the widest."""
    values = sorted({*odds[True], *odds[False]})

    def cost(gap: tuple[float, float]) -> tuple[float, float]:
        low, high = gap
        errors = false_alarm * sum(x <= low for x in odds[True]) + miss * sum(x >= high for x in odds[False])
        return round(errors, 9), low - high

    return round(sum(min(pairwise([values[0] - 2, *values]), key=cost)) / 2, 2)


async def questions_marks(kept: Kept, recipe: Recipe) -> dict[str, float]:
    """Each question is put to every good answer, and to the bad ones of its own kinds."""
    personas = {point.name: point for point in points_of("personas")}
    others = {
        p.name: p for group in ("critique", "aspects", "narrow", "principles") for p in points_of(group)
    }
    found: dict[str, Odds] = defaultdict(lambda: {True: [], False: []})
    for question, answer, fault in _answers([*plain.rows("tune"), *plain.rows("tune-other")]):
        names = [name for name, kinds in CATCHES.items() if fault is None or fault in kinds]
        aspects, panel = ([points[name] for name in names if name in points] for points in (others, personas))
        critics = [{"aspects": {"aspects": aspects}}] * bool(aspects) + [
            {"ensemble": {"personas": panel}}
        ] * bool(panel)
        run = await kept.run(question, recipe.edited({"critics": critics, "max_iterations": 1}), answer)
        for verdict in run.drafts[0].verdicts:
            if verdict.odds is not None:
                found[verdict.aspect][fault is None].append(verdict.odds)
    fitted = {}
    for name, odds in found.items():
        asked = questions.of_persona(personas[name]) if name in personas else questions.about(others[name])
        fitted[asked.beside or asked.narrow] = _reported(name, odds, best_mark(odds, _FALSE_ALARM_WEIGHT))
    return fitted


async def claims_mark(kept: Kept, recipe: Recipe, records: Sequence[problems.Record]) -> dict[str, float]:
    """For the best balanced accuracy, by each answer's weakest claim."""
    odds: Odds = {True: [], False: []}
    for good, draft in await summedits.judged(kept, recipe, records):
        odds[good] += [verdict.odds for verdict in draft.verdicts if verdict.odds is not None]
    return {
        TRUE_OR_FALSE: _reported("claims", odds, best_mark(odds, 1 / len(odds[True]), 1 / len(odds[False])))
    }


def save(model: str, fitted: dict[str, float]) -> None:
    known = json.loads(marks.FILE.read_text(encoding="utf-8"))
    known[model.casefold()] = {**known.get(model.casefold(), {}), **fitted}
    marks.FILE.write_text(json.dumps(known, indent=2, sort_keys=True) + "\n", encoding="utf-8")


def _answers(rows: Sequence[problems.Record]) -> Iterable[tuple[str, str, str | None]]:
    pairs = (((r["question"], r["good"], None), (r["question"], r["bad"], r["fault"])) for r in rows)
    return dict.fromkeys(answer for pair in pairs for answer in pair)


def _reported(name: str, odds: Odds, mark: float) -> float:
    alarms, caught = (sum(value < mark for value in odds[good]) for good in (True, False))
    print(
        f"{name}: mark {mark}; caught {caught} of {len(odds[False])}, false alarms {alarms} of {len(odds[True])}"
    )
    return mark
