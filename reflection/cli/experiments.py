"""The commands for data sets and experiments."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from reflection.cli import options as flags
from reflection.cli import table_files
from reflection.cli.recipe_flags import RecipeFlags
from reflection.cli.table_files import Column, Encoding, Sheet
from reflection.errors import BadInput

if TYPE_CHECKING:
    from reflection.lab.datasets import Row

_FILE = "CSV, TSV, XLSX, JSON, JSONL, or text with one question a line."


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
    for row in _read(file, encoding, sheet, question_column, expected_column, context_column, checks_column):
        more = {
            name: value
            for name in ("context", "checks", "history", "any_of", "assertions")
            if (value := getattr(row, name))
        }
        print(json.dumps({"question": row.question, "expected": row.expected, **more}, ensure_ascii=False))


def experiment(
    file: Annotated[Path | None, Argument(help=_FILE)] = None,
    *,
    recipe: Annotated[
        list[str] | None, Option(help="A recipe's name or YAML file; repeat it for more arms.")
    ] = None,
    changes: RecipeFlags,
    baselines: Annotated[str, Option(metavar="A,B", help="first, best-of-n, or none.")] = "first,best-of-n",
    grade: Annotated[
        str, Option(metavar="HOW", help="exact, contains, number, choice, checks or judge.")
    ] = "auto",
    judge_model: Annotated[
        str | None, Option(help="The fixed judge's model; by default the critics'.")
    ] = None,
    concurrency: Annotated[int, Option(metavar="N", help="Rows at once.")] = 4,
    limit: Annotated[int | None, Option(metavar="N", min=1, help="Use only the first N rows.")] = None,
    cap_cost: Annotated[float | None, Option(metavar="DOLLARS", help="Stop once this is spent.")] = None,
    cap_tokens: Annotated[int | None, Option(metavar="N", help="Stop once this many are spent.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print the estimate, and call no model.")] = False,
    fail_under: Annotated[
        float | None, Option(metavar="N", help="Exit with 1 if a recipe's mean is under N.")
    ] = None,
    resume: Annotated[
        str | None, Option(metavar="ID", help="Go on with an experiment, in place of FILE.")
    ] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write every answer and grade here.")] = None,
    question_column: Column = None,
    expected_column: Column = None,
    context_column: Column = None,
    checks_column: Column = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    as_json: flags.AsJson = False,
) -> None:
    """Run a file of questions through recipes and baselines, and say whether reflection helps."""
    from dataclasses import asdict

    from reflection.lab.experiments import findings, runner
    from reflection.lab.experiments.plan import PlanOptions, forecast, make_plan, with_cap
    from reflection.recipes.placeholders import run_warnings

    if (file is None) == (resume is None):
        raise BadInput("Give either a file of questions or --resume ID.")
    if fail_under is not None and not 0 <= fail_under <= 100:
        raise BadInput("Means go from 0 to 100, so give --fail-under in that range.")
    table_files.refuse_to_overwrite(csv, file, *(recipe or ()), *changes.files)
    if file is None:
        experiment_id, keys = _reopen(resume or "", changes.given["api_key"], cap_cost, cap_tokens, dry_run)
    else:
        rows = _read(
            file,
            encoding,
            sheet,
            question_column,
            expected_column,
            context_column,
            checks_column,
            limit=limit,
        )
        names: list[str | None] = [*recipe] if recipe else [None]
        arms = [changes.over(name) for name in names]
        keys = arms[0][1]
        if any(given != keys for _, given in arms):
            raise BadInput(
                "The recipes use different endpoints, so --api-key is ambiguous; save the keys on Models."
            )
        chosen = [name for name in flags.split(baselines.lower()) or () if name not in ("none", "")]
        options = PlanOptions(chosen, grade, judge_model, concurrency, own_key=bool(keys))
        plan = with_cap(make_plan(rows, [settings for settings, _ in arms], options), cap_cost, cap_tokens)
        guess = forecast(plan, rows)
        for warning in dict.fromkeys(said for settings, _ in arms for said in run_warnings(settings)):
            _tell(warning)
        _tell(findings.forecast_note(guess))
        if dry_run:
            if as_json:
                flags.print_json({"rows": len(rows), "grade": plan.grade, **asdict(guess)})
            return
        experiment_id = runner.create(file.name, plan, rows)
    _follow(experiment_id, keys)
    _report(experiment_id, as_json, csv, fail_under)


def experiments(
    experiment_id: Annotated[str | None, Argument(metavar="[ID]", help="Show this one's results.")] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write its every answer and grade here.")] = None,
    as_json: flags.AsJson = False,
) -> None:
    """List the experiments, newest first, or show the results of one."""
    from reflection.lab.experiments import export, findings, stored
    from reflection.render.terminal import printable

    if experiment_id:
        return _report(experiment_id, as_json, csv, None)
    if csv:
        raise BadInput("--csv writes one experiment; give its id.")
    found = stored.newest()
    if as_json:
        return flags.print_json([export.overview(one) for one in found])
    for one in found:
        print(printable(f"{one.id}  {one.name}  {findings.state_name(one)} · {findings.progress_note(one)}"))
    return None if found else _tell("No experiments yet; start one with `reflection experiment FILE`.")


def _read(
    file: Path, encoding: str | None, sheet: str | None, *chosen: str | None, limit: int | None = None
) -> "list[Row]":
    from reflection.lab import datasets

    named = dict(zip(("question", "expected", "context", "checks"), chosen, strict=True))
    return table_files.read(file, encoding, sheet, named, datasets.questions, datasets.describe, limit)[
        :limit
    ]


def _reopen(
    given: str, api_key: str | None, cost: float | None, tokens: int | None, dry_run: bool
) -> tuple[str, dict[str, str]]:
    from reflection.lab.experiments import runner, stored
    from reflection.lab.experiments.plan import with_cap
    from reflection.service.runs.start import keys_for

    if dry_run:
        raise BadInput("--dry-run is for a new experiment; leave it out to resume.")
    found = stored.get(given)
    plan = found.plan()
    if (cost, tokens) != (None, None):
        plan = with_cap(plan, cost, tokens)
    keys = keys_for(plan.recipes[0], api_key)
    runner.resume(found, plan, "cli", has_key=bool(keys))
    return found.id, keys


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
            _tell(findings.progress_note(progress))
        told = step

    _tell(f"Experiment {experiment_id}. Ctrl-C cancels it; --resume {experiment_id} goes on.")
    with suppress(KeyboardInterrupt):
        engine.call(runner.finish(experiment_id, keys, report))
    if sys.stderr.isatty():
        print(file=sys.stderr)


def _report(experiment_id: str, as_json: bool, csv: Path | None, fail_under: float | None) -> None:
    from reflection.lab.experiments import export, findings, stored
    from reflection.lab.experiments.results import results
    from reflection.render.terminal import printable

    found = results(stored.get(experiment_id))
    if as_json:
        flags.print_json(export.to_dict(found))
    else:
        print(printable(export.to_text(found)))
    if csv:
        try:
            csv.write_bytes(export.to_csv(found))
        except OSError as error:
            raise BadInput(
                f"{csv} can't be written ({error.strerror}); try `reflection experiments {experiment_id} --csv FILE`."
            ) from None
    if trouble := findings.trouble(found):
        _tell(trouble)
    shortfall = None if fail_under is None else findings.shortfall(found, fail_under)
    if shortfall:
        _tell(shortfall)
    all_failed = found.first_error and not any(result.grades for result in found.recipes)
    raise Exit(1 if shortfall or all_failed or found.experiment.state == "error" else 0)


def _tell(text: str) -> None:
    from reflection.render.terminal import printable

    print(printable(text), file=sys.stderr, flush=True)
