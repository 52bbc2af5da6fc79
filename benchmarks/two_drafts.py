"""How long a short question takes on the model in use, once it is loaded, when its first answer is wrong.

python -m benchmarks.two_drafts [RUNS]

A model's own first draft seldom fails, so a wrong one is given, and the time to write one is added.
"""

import sys
from pathlib import Path
from statistics import median

from benchmarks.quality import plain
from reflection import reflect
from reflection.core.events import Called

RECIPE = Path(__file__).parent / "quality" / "no-plan.yaml"

_WRONG = ("wrong fact", "wrong result")


def main(count: int) -> None:
    warm_up, *rows = (row for row in plain.rows("tune") if row["fault"] in _WRONG)
    reflect(warm_up["question"], draft=warm_up["bad"], recipe=RECIPE, max_iterations=1, store=False)
    totals, writing = [], []
    for row in rows[:count]:
        run = reflect(row["question"], draft=row["bad"], recipe=RECIPE, max_iterations=2, store=False)
        if len(run.drafts) == 2:
            own = reflect(row["question"], checks={"max_words": 1000}, max_iterations=1, store=False)
            first = own.all(Called)[0].call
            totals.append(run.seconds + first.seconds)
            writing.append(first.seconds)
            print(f"{totals[-1]:.0f} s: {row['question']}", flush=True)
    print(
        f"{len(totals)} of {count} runs took two drafts: median {median(totals):.0f} s, from {min(totals):.0f} "
        f"to {max(totals):.0f} s; {median(totals) / median(writing):.0f} times a first draft alone."
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 8)
