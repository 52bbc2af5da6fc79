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
from reflection.cli.table_files import Column, Encoding, Sheet
from reflection.text.phrases import counted

if TYPE_CHECKING:
    from reflection.lab.tuning.trials import Sample, Trial
    from reflection.recipes.recipe import Recipe

Limit = Annotated[int | None, Option(min=1, metavar="N", help="Use only the first N rows.")]


def agreement(
    file: Annotated[Path, Argument(help="question, response, label; or input, output_1, output_2, label.")],
    *,
    recipe: flags.RecipeName = None,
    changes: JudgingFlags,
    question_column: Column = None,
    label_column: Column = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    limit: Limit = None,
    as_json: flags.AsJson = False,
) -> None:
    """Measure how well a critic agrees with labelled answers or pairs."""
    from reflection.lab.tuning import agreement, sources

    named, read = {"question": question_column, "label": label_column}, sources.read_labels
    labels = table_files.read(
        file, encoding, sheet, named, read, partial(sources.describe, read), limit
    ).first(limit)
    samples = [row.sample for row in labels.rows]
    trial = _judge(samples, *changes.over(recipe))
    outcomes = trial.outcomes(0)
    found = agreement.agreement(labels, outcomes, trial.recipes[0].pass_mark)
    _report(trial, agreement.as_dict(found, outcomes), [found.sentence, *found.lines()], as_json)


def faults(
    file: Annotated[Path, Argument(help="Good answers: question, response.")],
    *,
    recipe: flags.RecipeName = None,
    changes: JudgingFlags,
    question_column: Column = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    limit: Limit = None,
    as_json: flags.AsJson = False,
) -> None:
    """Break good answers in six known ways, and measure what a critic catches."""
    from reflection.lab.tuning import planted_faults, sources

    named, read = {"question": question_column}, sources.read_good_answers
    good = table_files.read(file, encoding, sheet, named, read, partial(sources.describe, read), limit)
    planted = planted_faults.plant_all(good[:limit])
    samples = planted_faults.samples(planted)
    trial = _judge(samples, *changes.over(recipe))
    outcomes = trial.outcomes(0)
    found = planted_faults.catch(planted, outcomes)
    lines = [found.sentence, found.caution, *found.lines(), planted_faults.BY_CODE]
    _report(trial, planted_faults.as_dict(found, outcomes), lines, as_json)


def _judge(samples: "Sequence[Sample]", settings: "Recipe", keys: dict[str, str]) -> "Trial":
    """Ctrl-C ends it early, with what is finished."""
    from reflection.lab.tuning import trials
    from reflection.recipes.placeholders import run_warnings
    from reflection.render.terminal import printable
    from reflection.service.permissions import PROGRAM

    for warning in run_warnings(settings):
        print(printable(warning), file=sys.stderr)
    trial = trials.Trial(samples, [settings], trials.judge, keys=keys, asker=PROGRAM)
    trial.start()
    total, shown = len(trial.samples), 0
    print(
        f"Judging {counted(total, 'answer')} in about {counted(trial.most_calls, 'call')}.", file=sys.stderr
    )
    try:
        while trial.running:
            time.sleep(0.1)
            if (tenths := 10 * trial.done // total) > shown:
                shown = tenths
                print(f"{trial.done:,} of {total:,}", file=sys.stderr)
    except KeyboardInterrupt:
        trial.cancel()
    return trial


def _report(trial: "Trial", found: dict[str, Any], lines: list[str], as_json: bool) -> None:
    from reflection.render.terminal import printable

    outcomes = trial.outcomes(0).values()
    unjudged = len(trial.samples) - len(outcomes)
    problem = next((outcome.problem for outcome in outcomes if outcome.problem), None)
    error = trial.error or (None if any(outcome.decided for outcome in outcomes) else problem)
    if as_json:
        facts = {"not_judged": unjudged, "usage": asdict(trial.usage), "error": error}
        flags.print_json({"recipe": trial.recipes[0].label, **found, **facts})
    else:
        apart = (
            f"Counted apart: {found['unscored']} unscored, {found['errors']} errors, {unjudged} not judged."
        )
        print("\n".join(filter(None, [*lines, apart])))
    if error or problem:
        print(printable(error or problem or ""), file=sys.stderr)
    raise Exit(1 if error else 130 if unjudged else 0)
