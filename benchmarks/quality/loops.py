"""The loop against its first draft and against best-of-n, as an ordinary experiment."""

import sys
from collections.abc import Callable, Sequence

from benchmarks.quality import problems
from reflection import Recipe
from reflection.lab.bench.agreement import percent, span
from reflection.lab.datasets import Row
from reflection.lab.experiment import runner
from reflection.lab.experiment.plan import Options, make_plan
from reflection.lab.experiment.results import Results, results
from reflection.service import engine
from reflection.service.recipes import find_recipe
from reflection.store import experiments
from reflection.store.database import database


def _like(preset: str, *, critics: bool = True) -> Callable[[Recipe], Recipe]:
    model = find_recipe(preset)
    return lambda recipe: recipe.replace(
        critics=model.critics if critics else None, writer_prompt=recipe.writer_prompt or model.writer_prompt
    )


WORK: dict[str, tuple[Callable[[problems.Record], list[Row]], Callable[[Recipe], Recipe]]] = {
    "commongen": (problems.commongen, _like("checks-only")),
    "ifeval": (problems.ifeval, _like("checks-only")),
    "gsm8k": (problems.gsm8k, _like("arithmetic")),
    "gsm8k-opinion": (problems.gsm8k, _like("arithmetic", critics=False)),
}


def start(
    name: str, rows: Sequence[Row], recipes: Sequence[Recipe], baselines: Sequence[str], concurrency: int
) -> str:
    grade = "number" if rows and rows[0].expected else "checks"
    return runner.create(
        name, make_plan(rows, recipes, Options(baselines, grade, concurrency=concurrency)), rows
    )


def finish(experiment_id: str) -> None:
    print(
        f"Experiment {experiment_id}; after an interruption, add --resume {experiment_id}.", file=sys.stderr
    )
    stored = experiments.get(database(), experiment_id)
    if stored.state != "done":
        if stored.state != "running":
            runner.reopen(stored, runner.plan_of(stored), app=False)
        engine.call(runner.finish(database(), experiment_id, {}))
    print("\n".join(figures(results(experiments.get(database(), experiment_id)))))


def figures(found: Results) -> list[str]:
    lines = [f"{found.rows} problems, in {found.experiment.seconds / 60:.0f} minutes."]
    for arm in found.arms:
        lines.append(
            f"{arm.arm.name}: {percent(arm.quality)}, {arm.grades[100]} of {arm.grades.total()}; "
            f"fixed {arm.fixed}, broken {arm.broken}; {arm.statuses['failed']} ended in an error; "
            f"{arm.spend.tokens / max(1, found.rows):.0f} tokens a problem"
        )
    for pair in found.comparisons:
        lines.append(
            f"{pair.arm.name} against {pair.against.name}: {span(pair.difference, 1, ' points')} on {pair.rows} "
            f"problems; {pair.wins} won, {pair.losses} lost, p = {pair.p:.2g}"
        )
    return lines + ([f"First error: {found.first_error}"] if found.first_error else [])
