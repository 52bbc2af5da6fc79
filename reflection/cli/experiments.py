"""The commands for data sets and experiments."""

import json
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from reflection.cli import options as flags
from reflection.cli.options import Column, Csv, Encoding, Limit, Sheet, tell
from reflection.cli.recipe_flags import RecipeFlags
from reflection.errors import BadInput
from reflection.text.encoding import printable

_FILE = "CSV, TSV, XLSX, JSON, JSONL, or text with one question a line."
_IF_GIVEN = ("context", "checks", "history", "any_of", "assertions")


def dataset(
    file: Annotated[Path, Argument(help=_FILE)],
    question_column: Column = None,
    expected_column: Column = None,
    context_column: Column = None,
    checks_column: Column = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Print a file's rows as they are read, one JSON object a line."""
    from reflection.cli.table_files import TableFile

    named = {"expected": expected_column, "context": context_column, "checks": checks_column}
    for row in TableFile(file, encoding, sheet, question=question_column, **named).questions():
        more = {name: getattr(row, name) for name in _IF_GIVEN if getattr(row, name)}
        print(json.dumps({"question": row.question, "expected": row.expected, **more}, ensure_ascii=False))


def experiment(
    file: Annotated[Path | None, Argument(help=_FILE)] = None,
    *,
    recipe: Annotated[list[str] | None, Option(help="A name or YAML file; repeat it for more arms.")] = None,
    changes: RecipeFlags,
    baselines: Annotated[str, Option(metavar="A,B", help="first, best-of-n, or none.")] = "first,best-of-n",
    grade: Annotated[
        str, Option(metavar="HOW", help="exact, contains, number, choice, checks or judge.")
    ] = "auto",
    judge_model: Annotated[str | None, Option(help="The fixed judge's; by default the critics'.")] = None,
    concurrency: Annotated[int, Option(metavar="N", help="Rows at once.")] = 4,
    limit: Limit = None,
    cap_cost: Annotated[float | None, Option(metavar="DOLLARS", help="Stop once this is spent.")] = None,
    cap_tokens: Annotated[int | None, Option(metavar="N", help="Stop once this many are spent.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print the estimate, and call no model.")] = False,
    fail_under: Annotated[
        float | None, Option(metavar="N", help="Exit with 1 if a recipe's mean is under N.")
    ] = None,
    resume: Annotated[str | None, Option(metavar="ID", help="Go on with one, in place of FILE.")] = None,
    csv: Csv = None,
    question_column: Column = None,
    expected_column: Column = None,
    context_column: Column = None,
    checks_column: Column = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    as_json: flags.AsJson = False,
) -> None:
    """Run a file of questions through recipes and baselines, and say whether reflection helps."""
    from reflection.cli.table_files import TableFile, refuse_to_overwrite
    from reflection.lab.experiments import findings, runner, stored
    from reflection.lab.experiments.plan import forecast, make_plan, with_cap
    from reflection.recipes.placeholders import run_warnings
    from reflection.service.runs.start import keys_for

    if (file is None) == (resume is None):
        raise BadInput("Give either a file of questions or --resume ID.")
    if fail_under is not None and not 0 <= fail_under <= 100:
        raise BadInput("Means go from 0 to 100, so give --fail-under in that range.")
    refuse_to_overwrite(csv, file, *(recipe or ()), *changes.files)
    if file is None:
        if dry_run:
            raise BadInput("--dry-run is for a new experiment; leave it out to resume.")
        found = stored.get(resume or "")
        experiment_id, plan = found.id, found.plan()
        if (cap_cost, cap_tokens) != (None, None):
            plan = with_cap(plan, cap_cost, cap_tokens)
        keys = keys_for(plan.recipes[0], changes.given["api_key"])
        runner.resume(found, plan, "cli", has_key=bool(keys))
    else:
        named = {"expected": expected_column, "context": context_column, "checks": checks_column}
        rows = TableFile(file, encoding, sheet, question=question_column, **named).questions(limit)
        arms = [changes.over(name) for name in recipe] if recipe else [changes.over(None)]
        recipes, keys = [settings for settings, _ in arms], arms[0][1]
        if any(given != keys for _, given in arms):
            raise BadInput("The recipes use different endpoints, so --api-key is ambiguous; use saved keys.")
        chosen = [name for name in flags.split(baselines.lower()) or () if name not in ("none", "")]
        plan = make_plan(rows, recipes, chosen, grade, judge_model, concurrency)
        plan = with_cap(plan, cap_cost, cap_tokens).model_copy(update={"own_key": bool(keys)})
        guess = forecast(plan, rows)
        tell(*dict.fromkeys(warning for settings in recipes for warning in run_warnings(settings)))
        tell(findings.forecast_note(guess))
        if dry_run:
            if as_json:
                flags.print_json({"rows": len(rows), "grade": plan.grade, **asdict(guess)})
            return
        experiment_id = runner.create(file.name, plan, rows)
    _follow(experiment_id, keys)
    _report(experiment_id, as_json, csv, fail_under)


def experiments(
    experiment_id: Annotated[str | None, Argument(metavar="[ID]", help="Show this one's results.")] = None,
    csv: Csv = None,
    as_json: flags.AsJson = False,
) -> None:
    """List the experiments, newest first, or show the results of one."""
    from reflection.lab.experiments import export, findings, stored

    if experiment_id:
        return _report(experiment_id, as_json, csv, None)
    if csv:
        raise BadInput("--csv writes one experiment; give its id.")
    found = stored.newest()
    if as_json:
        return flags.print_json([export.overview(one) for one in found])
    for one in found:
        print(printable(f"{one.id}  {one.name}  {findings.status(one)}"))
    return None if found else tell("No experiments yet; start one with `reflection experiment FILE`.")


def _follow(experiment_id: str, keys: dict[str, str]) -> None:
    from reflection.lab.experiments import findings, runner, stored
    from reflection.service.jobs import engine

    told = -1

    def report() -> None:
        nonlocal told
        progress = stored.get(experiment_id)
        step = progress.steps_done * 50 // progress.step_count
        if sys.stderr.isatty():
            print(f"\r{findings.progress_note(progress)}\x1b[K", end="", file=sys.stderr, flush=True)
        elif step != told:
            tell(findings.progress_note(progress))
        told = step

    tell(f"Experiment {experiment_id}. Ctrl-C cancels it; --resume {experiment_id} goes on.")
    with suppress(KeyboardInterrupt):
        engine.call(runner.finish(experiment_id, keys, report))
    if sys.stderr.isatty():
        print(file=sys.stderr)


def _report(experiment_id: str, as_json: bool, csv: Path | None, fail_under: float | None) -> None:
    from reflection.lab.experiments import export, findings, stored
    from reflection.lab.experiments.results import results

    found = results(stored.get(experiment_id))
    if as_json:
        flags.print_json(export.to_dict(found))
    else:
        print(printable(export.to_text(found)))
    if csv:
        try:
            csv.write_bytes(export.to_csv(found))
        except OSError as error:
            cure = f"try `reflection experiments {experiment_id} --csv FILE`"
            raise BadInput(f"{csv} can't be written ({error.strerror}); {cure}.") from None
    shortfall = None if fail_under is None else findings.shortfall(found, fail_under)
    tell(findings.trouble(found), shortfall)
    all_failed = found.first_error and not any(result.grades for result in found.recipes)
    raise Exit(1 if shortfall or all_failed or found.experiment.state == "error" else 0)
