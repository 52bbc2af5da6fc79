"""Word problems on the default critic, which checks a result by agreement."""

from collections import Counter
from collections.abc import Sequence

from benchmarks.quality.kept import Kept
from benchmarks.quality.problems import Record, share
from reflection import Recipe
from reflection.lab.grading.grades import matches
from reflection.service.recipes import find_recipe


async def measure(kept: Kept, recipe: Recipe, records: Sequence[Record]) -> list[str]:
    recipe = recipe.replace(writer_prompt=recipe.writer_prompt or find_recipe("arithmetic").writer_prompt)
    counts: Counter[str] = Counter()
    for row in records:
        run = await kept.run(row["question"], recipe, reasons=recipe.writer_style.explains)
        first, last = (
            matches(text, row["answer"], "number", run.question)
            for text in (run.drafts[0].text, run.output or "")
        )
        waits = run.needs_help or not run.passed
        counts.update(first=first, last=last, approved=not (last or waits), doubted=last and waits)
        print(f"{run.question[:50]!r}: right at first {first}, at last {last}; {run.stop_reason}", flush=True)
    return [
        f"Right in the first draft: {share(counts['first'], len(records))}",
        f"Right in the end: {share(counts['last'], len(records))}",
        f"Wrong, and approved: {counts['approved']}",
        f"Right, and sent for help: {share(counts['doubted'], counts['last'])}",
    ]
