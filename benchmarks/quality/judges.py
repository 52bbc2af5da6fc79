"""A critic on pairs of answers, of which people chose the better."""

from collections.abc import Sequence

from benchmarks.quality.kept import Kept
from benchmarks.quality.problems import Record, share
from reflection import Recipe


async def pairs(kept: Kept, recipe: Recipe, records: Sequence[Record]) -> list[str]:
    """A tie is a miss, and so is a pair with an answer that got no score."""
    right = tied = 0
    for record in records:
        better, worse = [
            (
                await kept.run(record["input"], recipe.replace(max_iterations=1), record[f"output_{n}"])
            ).self_score
            for n in (record["label"], 3 - record["label"])
        ]
        right += better is not None and worse is not None and better > worse
        tied += better is not None and better == worse
    return [f"Better answer scored higher: {share(right, len(records))}", f"Tied: {tied}"]
