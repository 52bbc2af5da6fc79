"""A critic on pairs of answers, of which people chose the better."""

from collections.abc import Sequence

from benchmarks.quality.kept import Kept
from benchmarks.quality.problems import Record, share
from reflection import Recipe


async def pairs(kept: Kept, recipe: Recipe, records: Sequence[Record]) -> list[str]:
    """Ranked as `reflection agreement` does. A tie is a miss, and so is an answer that got no score."""
    right = tied = right_by_score = 0
    once = recipe.replace(max_iterations=1)
    for record in records:
        better, worse = [
            (await kept.run(record["input"], once, record[f"output_{n}"])).drafts[0]
            for n in (record["label"], 3 - record["label"])
        ]
        if better.score is not None and worse.score is not None:
            right += better.standing > worse.standing
            tied += better.standing == worse.standing
            right_by_score += better.score > worse.score
    return [
        f"Better answer ranked higher: {share(right, len(records))}",
        f"Tied: {tied}",
        f"By its score alone: {share(right_by_score, len(records))}",
    ]
