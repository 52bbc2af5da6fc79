"""Open requests, as people bring them: does polishing give a better answer? They are model-written.

A stronger model rates each pair of answers blind. Pairs with no rating yet are written to a file for it.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.quality import problems
from benchmarks.quality.kept import FOLDER, Kept, Remembering
from benchmarks.quality.problems import Record, share
from reflection import Recipe
from reflection.core.events import Slot
from reflection.loop import feedback, polishing, steps
from reflection.models.request import Request
from reflection.runs.journal import Journal
from reflection.runs.run import Run
from reflection.text.words import words

RATINGS = FOLDER / "ratings.jsonl"
UNRATED = Path("unrated.jsonl")


class Ratings:
    """Each is "a", "b" or "same", under a hash of its pair, which also decides the order."""

    def __init__(self) -> None:
        self._known = {
            row["id"]: row["better"] for row in (problems.records(RATINGS) if RATINGS.exists() else ())
        }
        self.unrated: dict[str, Record] = {}

    def of(self, question: str, answer: str, other: str) -> str:
        if answer == other:
            return "same"
        a, b = sorted((answer, other), key=_digest)
        key = _digest(json.dumps([question, a, b]))
        if key not in self._known:
            self.unrated[key] = {"id": key, "request": question, "a": a, "b": b}
            return "unrated"
        winner = {"a": a, "b": b}.get(self._known[key])
        return "same" if winner is None else "better" if winner == answer else "worse"


async def measure(
    kept: Kept, recipe: Recipe, records: Sequence[Record], *, resample: bool = False
) -> list[str]:
    ratings, against = Ratings(), Counter[str]()
    growth, revised, count = [], 0, len(records)
    for row in records:
        run = await kept.run(row["question"], recipe.replace(polish=True), reasons=True)
        first, answer = run.drafts[0], run.output or ""
        revised += len(run.drafts) > 1 and bool(first.advice)
        growth.append(len(words(answer)) / len(words(first.text)))
        against[
            ratings.of(run.question, answer, await _best_of_as_many(kept, run) if resample else first.text)
        ] += 1
        _report(run, ratings)
    if ratings.unrated:
        UNRATED.write_text("".join(json.dumps(pair) + "\n" for pair in ratings.unrated.values()), "utf-8")
    rival = "the best of as many fresh drafts" if resample else "the first draft"
    return [
        f"A critique and a second draft: {share(revised, count)}",
        *(f"Against {rival}, {result}: {share(times, count)}" for result, times in against.most_common()),
        f"Median length against the first draft: {median(growth):.2f}; the most: {max(growth):.2f}",
    ]


async def against_resampling(kept: Kept, recipe: Recipe, records: Sequence[Record]) -> list[str]:
    return await measure(kept, recipe, records, resample=True)


async def _best_of_as_many(kept: Kept, run: Run) -> str:
    """Each fresh draft takes the place of the best so far if the loop's own comparison leans to it."""
    caller = Remembering(Journal(Run(run.id, run.events)), kept, reasons=False)
    case, best = steps.case_for(caller, run.recipe.lead_critic), run.drafts[0].text
    for number in range(1, len(run.drafts)):
        request = Request(feedback.writer_messages(run, 1))
        fresh = (await caller.ask(Slot(-number), run.recipe.writer, request)).reply.strip()
        if (await polishing.prefer(case, best, fresh)).margin > 0:
            best = fresh
    return best


def _report(run: Run, ratings: Ratings) -> None:
    """With every challenger's margin and rating, from which the needed margin is chosen on the tuning rows."""
    print(f"{run.question[:60]!r}: {run.stop_reason}, draft {run.best} of {len(run.drafts)}")
    for draft in run.drafts:
        if (found := draft.comparison) and found.margin is not None:
            rating = ratings.of(run.question, draft.text, run.drafts[found.against - 1].text)
            print(f"  draft {draft.iteration}: margin {found.margin:.1f}, rated {rating}")
        elif found or draft.failing:
            print(f"  draft {draft.iteration}: {found.why if found else [v.aspect for v in draft.failing]}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
