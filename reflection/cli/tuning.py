"""The commands that judge a critic: `agreement` and `faults`."""

import sys
import time
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from reflection.cli import options as flags
from reflection.cli import table_files
from reflection.cli.recipe_flags import JudgingFlags
from reflection.cli.table_files import Column, Encoding, GoodLabel, Sheet
from reflection.errors import BadInput
from reflection.text.phrases import counted

if TYPE_CHECKING:
    from reflection.lab.tuning.labels.rows import Sample
    from reflection.lab.tuning.trials import Trial
    from reflection.recipes.recipe import Recipe

Limit = Annotated[int | None, Option(min=1, metavar="N", help="Use only the first N rows.")]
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
    csv: Annotated[
        Path | None, Option(metavar="FILE", help="Write every answer and its verdict here.")
    ] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Measure how well a critic agrees with labelled answers or pairs."""
    from reflection.lab.tuning.scores import agreement
    from reflection.tables import spreadsheets

    if fail_under is not None and not 0 <= fail_under <= 100:
        raise BadInput("Agreement goes from 0 to 100, so give --fail-under in that range.")
    table_files.refuse_to_overwrite(csv, file, recipe, *changes.files)
    named = {"question": question_column, "label": label_column}
    labels = table_files.read_labels(file, encoding, sheet, named, good_label, limit)
    samples = [row.sample for row in labels.rows]
    trial = _judge(samples, *changes.over(recipe), fresh)
    outcomes = trial.outcomes(0)
    found = agreement.agreement(labels, outcomes, trial.recipes[0].pass_mark)
    failure = None if fail_under is None else agreement.shortfall(found, len(samples), fail_under)
    try:
        if csv:
            csv.write_bytes(spreadsheets.to_csv(agreement.CSV_COLUMNS, agreement.csv_rows(labels, outcomes)))
    except OSError as error:
        failure = f"{csv} can't be written ({error.strerror}); name another file. No call is paid for twice."
    _report(trial, agreement.as_dict(found, outcomes), [found.sentence, *found.lines()], as_json, failure)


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
    from reflection.lab.tuning.labels import label_files
    from reflection.lab.tuning.scores import planted_faults

    named = {"question": question_column, "label": label_column}
    read = partial(label_files.read_good_answers, good=good_label or ())
    describe = partial(label_files.describe, only_good=True)
    good = table_files.read(file, encoding, sheet, named, read, describe, limit)
    planted = planted_faults.plant_all(good[:limit])
    samples = planted_faults.samples(planted)
    trial = _judge(samples, *changes.over(recipe), fresh)
    outcomes = trial.outcomes(0)
    found = planted_faults.catch(planted, outcomes)
    lines = [found.sentence, found.caution, *found.lines(), planted_faults.BY_CODE]
    _report(trial, planted_faults.as_dict(found, outcomes), lines, as_json)


def _judge(samples: "Sequence[Sample]", settings: "Recipe", keys: dict[str, str], fresh: bool) -> "Trial":
    """Ctrl-C ends it early, with what is finished."""
    from reflection.lab.tuning import trials
    from reflection.lab.tuning.judging.cached_judge import CachedJudge
    from reflection.recipes.placeholders import run_warnings
    from reflection.render.terminal import printable
    from reflection.service.permissions import PROGRAM

    for warning in run_warnings(settings):
        print(printable(warning), file=sys.stderr)
    trial = trials.Trial(samples, [settings], cached_judge=CachedJudge(PROGRAM, keys, fresh))
    trial.prepare()
    total, shown = len(trial.samples), 0
    print(
        f"Judging {counted(total, 'answer')} in about {counted(trial.new_calls(), 'new call')}.",
        file=sys.stderr,
    )
    trial.start()
    try:
        while trial.running:
            time.sleep(0.1)
            if (tenths := 10 * trial.done // total) > shown:
                shown = tenths
                print(f"{trial.done:,} of {total:,}", file=sys.stderr)
    except KeyboardInterrupt:
        trial.cancel()
    return trial


def _report(
    trial: "Trial", found: dict[str, Any], lines: list[str], as_json: bool, failure: str | None = None
) -> None:
    from reflection.render.terminal import printable

    outcomes = trial.outcomes(0).values()
    unjudged = len(trial.samples) - len(outcomes)
    problem = next((outcome.problem for outcome in outcomes if outcome.problem), None)
    error = trial.cached_judge.error or (None if any(outcome.decided for outcome in outcomes) else problem)
    if as_json:
        facts = {"not_judged": unjudged, "usage": asdict(trial.cached_judge.paid), "error": error}
        flags.print_json({"recipe": trial.recipes[0].label, **found, **facts})
    else:
        apart = (
            f"Counted apart: {found['unscored']} unscored, {found['errors']} errors, {unjudged} not judged."
        )
        print("\n".join(filter(None, [*lines, apart])))
    for trouble in filter(None, (error or problem, failure)):
        print(printable(trouble), file=sys.stderr)
    raise Exit(1 if error or failure else 130 if unjudged else 0)
