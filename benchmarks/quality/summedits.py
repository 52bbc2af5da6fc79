"""Grounding on SummEdits, whose summaries people labelled as consistent with their source or not."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.quality.kept import Kept
from benchmarks.quality.problems import Record, share
from reflection import Recipe
from reflection.core.draft import Draft


async def judged(kept: Kept, recipe: Recipe, records: Sequence[Record]) -> list[tuple[bool, Draft]]:
    """Whether each summary is good, and its verdicts. Those of one source go together, so that it is read once."""
    found = []
    with TemporaryDirectory() as folder:
        source = Path(folder) / "source.txt"
        grounded = recipe.edited({"critics": ["grounding"], "docs": [source], "max_iterations": 1})
        for record in sorted(records, key=lambda record: record["context"]):
            source.write_text(record["context"], encoding="utf-8")
            run = await kept.run(record["question"], grounded, record["response"])
            found.append((record["label"] == "good", run.drafts[0]))
    return found


async def measure(kept: Kept, recipe: Recipe, records: Sequence[Record]) -> list[str]:
    drafts = await judged(kept, recipe, records)
    passed = [draft.passed for good, draft in drafts if good]
    caught = [bool(draft.failing) for good, draft in drafts if not good]
    return [
        f"Balanced accuracy: {50 * (sum(passed) / len(passed) + sum(caught) / len(caught)):.1f}",
        f"Inconsistent summaries caught: {share(sum(caught), len(caught))}",
        f"Consistent summaries passed: {share(sum(passed), len(passed))}",
    ]
