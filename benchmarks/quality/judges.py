"""Critics alone, on answers whose worth is known."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.quality.problems import Record
from reflection import Recipe, tables
from reflection.lab import datasets
from reflection.lab.tuning import agreement, planted_faults, sources, trials
from reflection.lab.tuning.planting import KINDS
from reflection.lab.tuning.sources import Labels, Pair
from reflection.lab.tuning.trials import Sample
from reflection.service.permissions import PROGRAM
from reflection.service.recipes import find_recipe

GROUNDED = Path(__file__).parent / "grounded"


def pairs(recipes: Sequence[Recipe], records: Sequence[Record]) -> None:
    """A tie is a miss, and so is a pair with an answer that got no score."""
    labels = Labels(
        pairs=[
            Pair(
                *(
                    Sample(record["input"], record[f"output_{n}"])
                    for n in (record["label"], 3 - record["label"])
                )
            )
            for record in records
        ]
    )
    for recipe in recipes:
        outcomes = _judged([row.sample for row in labels.rows], recipe)
        found = agreement.agreement(labels, outcomes, recipe.pass_mark)
        assert found.pairs
        right = agreement.percent(agreement.rate(found.pairs.right, len(records)))
        print(f"Better answer scored higher: {right}, {found.pairs.right} of {len(records)} pairs.")
        print("\n".join(found.lines()))


def faults(recipes: Sequence[Recipe], part: str, limit: int | None) -> None:
    """The documents and their answers are model-written, and code plants the faults."""
    table = tables.read_path(GROUNDED / part / "answers.csv")
    answers = sources.read_good_answers(table, datasets.named_columns(table, "answers.csv"), "answers.csv")
    planted = [
        _two_kinds(item, place) for place, item in enumerate(planted_faults.plant_all(answers[:limit]))
    ]
    for recipe in recipes:
        critics = find_recipe("grounded").critics
        grounded = recipe.replace(critics=critics, docs=sorted((GROUNDED / part).glob("*.md")))
        found = planted_faults.catch(planted, _judged(planted_faults.samples(planted), grounded))
        caught, total = (
            sum(getattr(kind.caught, name) for kind in found.kinds) for name in ("failed", "total")
        )
        print(f"Caught: {agreement.percent(agreement.rate(caught, total))}, {caught} of {total}.")
        print("\n".join(line.partition(", ")[0] for line in found.lines()))  # “skipped” says nothing here


def _two_kinds(item: planted_faults.Planted, place: int) -> planted_faults.Planted:
    """The kinds take turns, which spares a slow model over half of the work."""
    kinds = list(KINDS)[place % 3 :: 3]
    return replace(item, broken={kind: item.broken[kind] for kind in kinds if kind in item.broken})


def _judged(samples: Sequence[Sample], recipe: Recipe) -> dict[Sample, trials.Outcome]:
    trial = trials.Trial(samples, [recipe], trials.judge, asker=PROGRAM)
    trial.start()
    while trial.running:
        time.sleep(0.5)
    if trial.error:
        raise SystemExit(trial.error)
    outcomes = trial.outcomes(0)
    apart = trials.left_out(outcomes.values())
    print(
        f"{recipe.label}: {len(outcomes)} answers, {trial.usage.tokens / len(outcomes):.0f} tokens each; "
        f"{apart['unscored']} unscored, {apart['errors']} errors."
    )
    return outcomes
