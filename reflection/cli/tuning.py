"""The commands that measure and improve a critic: `agreement`, `faults` and `tune`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from reflection.cli import options as flags
from reflection.cli.options import Column, Csv, Encoding, GoodLabel, Limit, Sheet
from reflection.cli.recipe_flags import JudgingFlags
from reflection.errors import BadInput
from reflection.text.encoding import printable

Fresh = Annotated[bool, Option("--fresh", help="Judge again, and reuse no earlier reply.")]


def agreement(
    file: Annotated[Path, Argument(help="question, response, label; or input, output_1, output_2, label.")],
    *,
    recipe: flags.RecipeName = None,
    changes: JudgingFlags,
    question_column: Column = None,
    label_column: Column = None,
    good_label: GoodLabel = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    limit: Limit = None,
    fresh: Fresh = False,
    fail_under: Annotated[
        float | None, Option(metavar="N", help="Exit with 1 if it agrees with under N percent of the labels.")
    ] = None,
    csv: Csv = None,
    as_json: flags.AsJson = False,
) -> None:
    """Measure how well a critic agrees with labelled answers or pairs."""
    from reflection.cli.table_files import TableFile, refuse_to_overwrite
    from reflection.cli.trial import Trial
    from reflection.lab.tuning.scores import export
    from reflection.lab.tuning.scores.agreement import Agreement

    if fail_under is not None and not 0 <= fail_under <= 100:
        raise BadInput("Agreement goes from 0 to 100, so give --fail-under in that range.")
    refuse_to_overwrite(csv, file, recipe, *changes.files)
    table = TableFile(file, encoding, sheet, question=question_column, label=label_column)
    rows, skipped = table.labels(good_label, limit)
    trial = Trial(rows, *changes.over(recipe), fresh)
    outcomes = trial.run(is_gate=fail_under is not None)
    found = Agreement.of(rows, outcomes, trial.recipe.pass_mark)
    failure = None if fail_under is None else found.shortfall(len(rows), fail_under)
    try:
        if csv:
            csv.write_bytes(export.to_csv(rows, outcomes))
    except OSError as error:
        failure = f"{csv} can't be written ({error.strerror}); name another file. No call is paid for twice."
    facts = {**export.to_dict(found, rows, outcomes), "skipped": skipped}
    trial.report(facts, [*_aligned(found.lines()), found.pass_mark_sentence], as_json, failure)


def faults(
    file: Annotated[Path, Argument(help="Good answers: question, response.")],
    *,
    recipe: flags.RecipeName = None,
    changes: JudgingFlags,
    question_column: Column = None,
    label_column: Column = None,
    good_label: GoodLabel = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    limit: Limit = None,
    fresh: Fresh = False,
    as_json: flags.AsJson = False,
) -> None:
    """Break good answers in six known ways, and measure what a critic catches."""
    from reflection.cli.table_files import TableFile
    from reflection.cli.trial import Trial
    from reflection.lab.tuning.labels import sources
    from reflection.lab.tuning.scores import planted_faults

    table = TableFile(file, encoding, sheet, question=question_column, label=label_column)
    rows = sources.with_planted_faults(table.good_answers(good_label, limit))
    trial = Trial(rows, *changes.over(recipe), fresh)
    found = planted_faults.Catch(rows, trial.run())
    trial.report(found.to_dict(), [*_aligned(found.lines()), planted_faults.BY_CODE], as_json)


def _aligned(table: list[tuple[str, str, str]]) -> list[str]:
    return [f"{name:32}{value:24}{counts}" for name, value, counts in table]


def tune(
    file: Annotated[Path, Argument(help="question, response, label, and perhaps reason and context.")],
    *,
    recipe: flags.RecipeName = None,
    save_as: Annotated[str | None, Option(metavar="NAME", help="Save the result under this name.")] = None,
    even_if_worse: Annotated[bool, Option("--even-if-worse", help="Save a worse proposal too.")] = False,
    method: Annotated[Literal["rules", "rewrite"], Option(help="Learn rules, or use GEPA.")] = "rules",
    budget: Annotated[int | None, Option(min=1, metavar="TOKENS", help="The most for the search.")] = None,
    proposer_model: Annotated[str | None, Option(metavar="NAME", help="By default the critics'.")] = None,
    changes: JudgingFlags,
    question_column: Column = None,
    label_column: Column = None,
    good_label: GoodLabel = None,
    reason_column: Column = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    as_json: flags.AsJson = False,
) -> None:
    """Improve a critic from labelled answers, and measure it on rows that it did not learn from."""
    from reflection.cli.table_files import TableFile
    from reflection.cli.trial import follow_improvement
    from reflection.lab.tuning.improving.plan import make_plan
    from reflection.lab.tuning.labels import label_sets
    from reflection.models.choice import ModelChoice
    from reflection.service import recipes
    from reflection.service.permissions import PROGRAM

    name = None if save_as is None else recipes.usable_name(save_as)
    named = {"question": question_column, "label": label_column, "reason": reason_column}
    rows = label_sets.split(TableFile(file, encoding, sheet, **named).labels(good_label)[0])
    settings, keys = changes.over(recipe)
    plan = make_plan(settings, rows, PROGRAM, method, budget, ModelChoice(model=proposer_model or None))
    result, paid = follow_improvement(plan, keys)
    saved, proposed = None, result.proposed if result.does_no_harm or even_if_worse else None
    if name and (proposed or not recipes.versions(name)):
        note = f"{'Tuned' if proposed else 'Unchanged after tuning'} on {file.name[:100]}. {result.sentence}"
        saved = recipes.save_recipe(proposed or settings, name, note).label
    if as_json:
        counts = {"tuning": len(plan.tuning), "held_out": len(plan.held_out), "unused": plan.rows_unused}
        facts = {"rows": counts, "budget": plan.budget, "usage": asdict(paid), "saved": saved}
        return flags.print_json({"recipe": settings.label, **result.to_dict(), **facts})
    ending = [f"Saved as {saved}{'' if proposed else ', unchanged'}." if saved else "Nothing is saved."]
    if result.proposed and not (saved and proposed):
        flags_needed = "--save-as NAME" + ("" if result.does_no_harm else " --even-if-worse")
        ending.append(f"To keep the proposal, run this again with {flags_needed}; that makes no new call.")
    return print(printable("\n".join([*result.lines(), *ending])))
