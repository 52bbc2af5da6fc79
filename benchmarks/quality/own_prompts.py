"""Critique prompts as people write them, with no `read_as`, each on a good and a bad answer. They are model-written."""

from collections.abc import Sequence

from benchmarks.quality.kept import Kept
from benchmarks.quality.problems import Record
from reflection import Recipe


async def judge(kept: Kept, recipe: Recipe, records: Sequence[Record]) -> list[str]:
    lines = []
    for row in records:
        for which in ("good", "bad"):
            own = recipe.replace(critique_prompt=row["prompt"], max_iterations=1)
            [draft] = (await kept.run(row["question"], own, row[which], reasons=True)).drafts
            result = "passes" if draft.passed else "fails" if draft.failing else "is unscored"
            aspects = ", ".join(f"{verdict.aspect} {verdict.shown}".strip() for verdict in draft.verdicts)
            lines.append(f"{row['name']}: the {which} answer {result} ({aspects})")
    return lines
