"""Short answers with one plain fault each, beside good ones. They are model-written and model-labelled."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.quality import problems
from benchmarks.quality.kept import Kept
from benchmarks.quality.problems import Record, share
from reflection import Recipe


def rows(part: str) -> list[Record]:
    return problems.records(Path(__file__).parent / "answers" / f"{part}.jsonl")


async def judge(kept: Kept, recipe: Recipe, records: Sequence[Record]) -> list[str]:
    """An answer that got no verdict counts against the critic, whether it is good or bad."""
    caught: Counter[str] = Counter()
    alarms = 0
    for row in records:
        good, bad = [
            (await kept.run(row["question"], recipe.replace(max_iterations=1), row[which])).drafts[0]
            for which in ("good", "bad")
        ]
        alarms += not good.passed
        if not (good.passed and bad.failing):
            failed = [verdict.aspect for verdict in good.counted if not verdict.passed]
            print(
                f"{row['question']!r}: {'caught' if bad.failing else 'missed'}; the good answer fails {failed}"
            )
        caught[row["fault"]] += bool(bad.failing)
    totals = Counter(row["fault"] for row in records)
    return [
        f"Caught: {share(caught.total(), len(records))}",
        f"False alarms: {share(alarms, len(records))}",
        *(f"{fault}: {caught[fault]} of {total}" for fault, total in totals.items()),
    ]


def is_right(row: Record, answer: str) -> bool:
    """By the row's patterns, which the loop never sees. Its bad answer is never right."""
    needed, banned = (
        [re.search(pattern, answer, re.I) for pattern in row[name]] for name in ("needs", "never")
    )
    return answer != row["bad"] and all(needed) and not any(banned)


async def loop(kept: Kept, recipe: Recipe, records: Sequence[Record]) -> list[str]:
    mended = broken = 0
    for row in records:
        for which in ("good", "bad"):
            # A small writer is told only the fixes, so there the reasons change nothing.
            run = await kept.run(row["question"], recipe, row[which], reasons=recipe.writer_style.explains)
            assert run.best_draft
            right = is_right(row, run.best_draft.text)
            mended += which == "bad" and right
            broken += which == "good" and not right
            if run.best != 1:
                print(f"{which}, now {'right' if right else 'wrong'}: {row['question']!r} {run.output!r}")
    return [
        f"Bad answers that ended right: {share(mended, len(records))}",
        f"Good answers that were broken: {share(broken, len(records))}",
    ]
