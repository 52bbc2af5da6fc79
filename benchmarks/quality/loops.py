"""The loop against its first draft and against best-of-n, as an ordinary experiment."""

from collections.abc import Callable, Sequence
from statistics import fmean

from benchmarks.quality import problems
from benchmarks.quality.kept import Kept
from reflection import Recipe
from reflection.lab.datasets import Row
from reflection.lab.experiments import runner, stored
from reflection.lab.experiments.plan import make_plan
from reflection.lab.experiments.results import Results, results
from reflection.lab.statistics import paired_difference, percent, span, wilson
from reflection.service.jobs import engine
from reflection.service.recipes import find_recipe
from reflection.text.words import words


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


def compare(
    kept: Kept,
    name: str,
    rows: Sequence[Row],
    recipes: Sequence[Recipe],
    baselines: Sequence[str],
    concurrency: int,
) -> list[str]:
    grade = "number" if rows and rows[0].expected else "checks"
    plan = make_plan(rows, recipes, baselines, grade, concurrency=concurrency)
    experiment_id = runner.create(name, plan, rows)
    with kept.for_experiments():
        engine.call(runner.finish(experiment_id, {}))
    found = results(stored.get(experiment_id))
    return figures(found) + (regraded(found) if name == "commongen" else [])


def figures(found: Results) -> list[str]:
    lines = [f"{found.rows} problems:"]
    for arm in found.arms:
        lines.append(
            f"{arm.arm.name}: {percent(arm.quality)}, {arm.grades.count(100)} of {len(arm.grades)}; "
            f"fixed {arm.fixed}, broken {arm.broken}; {arm.count('failed')} ended in an error; "
            f"{arm.total('tokens') / max(1, found.rows):.0f} tokens a problem"
        )
    for pair in found.comparisons:
        lines.append(
            f"{pair.arm.name} against {pair.against.name}: {span(pair.difference, 1, ' points')} on {pair.rows} "
            f"problems; {pair.wins} won, {pair.losses} lost, p = {pair.p:.2g}"
        )
    return lines + ([f"First error: {found.first_error}"] if found.first_error else [])


def regraded(found: Results) -> list[str]:
    """The same answers under the stricter rule, on the problems that every arm answered."""
    grades: list[list[int]] = []
    lengths: list[list[int]] = []
    for number, cells in found.cells.items():
        if all(cell.answer for cell in cells):
            grades.append(
                [
                    100 * problems.uses_every_concept(found.experiment.rows()[number], cell.answer)
                    for cell in cells
                ]
            )
            lengths.append([len(words(cell.answer)) for cell in cells])
    lines = [f"With regular endings only, on {len(grades)} problems:"]
    for place, arm in enumerate(found.arms if grades else ()):
        share = wilson(sum(row[place] for row in grades) / 100, len(grades))
        lines.append(
            f"{arm.arm.name}: {percent(share)}; {fmean(row[place] for row in lengths):.0f} words an answer"
        )
    for pair in found.comparisons if grades else ():
        one, other = (found.plan.arms.index(arm) for arm in (pair.arm, pair.against))
        difference = paired_difference([row[one] - row[other] for row in grades])
        lines.append(f"{pair.arm.name} against {pair.against.name}: {span(difference, 1, ' points')}")
    return lines
