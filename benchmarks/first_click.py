"""How often a newcomer's first click shows a loop that improves: the examples, in turn, on the model in use.

python -m benchmarks.first_click [RUNS]
"""

import sys
from itertools import cycle, islice
from statistics import median

from reflection import reflect
from reflection.models import endpoints
from reflection.service.runs.examples import examples


def main(count: int) -> None:
    offered = examples(endpoints.default_name() == endpoints.BUILT_IN).values()
    looped = improved = passed = 0
    seconds = []
    for example in islice(cycle(offered), count):
        run = reflect(example.question, recipe=example.recipe)
        best = run.best_draft
        looped += len(run.drafts) > 1
        improved += bool(best and best.rank > run.drafts[0].rank)
        passed += run.passed
        seconds.append(run.seconds)
        scores = [None if draft.score is None else round(draft.score) for draft in run.drafts]
        print(f"{run.id}  {example.title:<26} {run.stop_reason:<15} {scores}", flush=True)
    print(
        f"Of {count}: {looped} looped, {improved} improved, {passed} passed; median {median(seconds):.0f} s."
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10)
