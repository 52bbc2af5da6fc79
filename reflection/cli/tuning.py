"""The commands that judge a critic: `agreement` and `faults`."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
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
    from reflection.lab.tuning.judging.cached_judge import CachedJudge
    from reflection.lab.tuning.labels.rows import Labelled, Outcome, Sample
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
    from reflection.lab.tuning.scores import export
    from reflection.lab.tuning.scores.agreement import Agreement

    if fail_under is not None and not 0 <= fail_under <= 100:
        raise BadInput("Agreement goes from 0 to 100, so give --fail-under in that range.")
    table_files.refuse_to_overwrite(csv, file, recipe, *changes.files)
    named = {"question": question_column, "label": label_column}
    labels = table_files.read_labels(file, encoding, sheet, named, good_label, limit)
    trial = _judge(labels.rows, *changes.over(recipe), fresh, is_gate=fail_under is not None)
    found = Agreement.of(labels, trial.outcomes, trial.recipe.pass_mark)
    failure = None if fail_under is None else found.shortfall(len(labels.rows), fail_under)
    try:
        if csv:
            csv.write_bytes(export.to_csv(labels, trial.outcomes))
    except OSError as error:
        failure = f"{csv} can't be written ({error.strerror}); name another file. No call is paid for twice."
    facts = export.to_dict(found, labels, trial.outcomes)
    _report(trial, facts, found.lines(), found.pass_mark_sentence, as_json, failure)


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
    from reflection.lab.tuning.labels import label_files, sources
    from reflection.lab.tuning.scores import planted_faults

    named = {"question": question_column, "label": label_column}
    read = partial(label_files.read_good_answers, good=good_label or ())
    describe = partial(label_files.describe, only_good=True)
    good = table_files.read(file, encoding, sheet, named, read, describe, limit)
    rows = sources.with_planted_faults(good[:limit])
    trial = _judge(rows, *changes.over(recipe), fresh)
    found = planted_faults.Catch(rows, trial.outcomes)
    _report(trial, found.to_dict(), found.lines(), planted_faults.BY_CODE, as_json)


@dataclass
class _Trial:
    recipe: "Recipe"
    samples: "list[Sample]"
    judge: "CachedJudge"
    outcomes: "dict[Sample, Outcome]" = field(default_factory=dict)

    async def judge_one(self, sample: "Sample") -> None:
        self.outcomes[sample] = await self.judge.verdicts(self.recipe, sample)
        done, total = len(self.outcomes), len(self.samples)
        if 10 * done // total > 10 * (done - 1) // total:
            print(f"{done:,} of {total:,}", file=sys.stderr)


def _judge(
    rows: "Sequence[Labelled]", recipe: "Recipe", keys: dict[str, str], fresh: bool, *, is_gate: bool = False
) -> _Trial:
    """Ctrl-C ends it early, with what is finished."""
    from reflection.lab.tuning.judging import on_record
    from reflection.lab.tuning.judging.cached_judge import MAX_ANSWERS, CachedJudge, judge_of
    from reflection.recipes.placeholders import run_warnings
    from reflection.render.terminal import printable
    from reflection.service.jobs import engine
    from reflection.service.permissions import PROGRAM

    samples, judge = list(dict.fromkeys(row.sample for row in rows)), CachedJudge(PROGRAM, keys, fresh)
    if not 0 < len(samples) <= MAX_ANSWERS:
        raise BadInput(f"That is {len(samples):,} answers to judge; give 1 to {MAX_ANSWERS:,}.")
    judge_of(recipe, PROGRAM)
    on_record.trim()
    calls = counted(engine.call(judge.new_calls(recipe, samples)), "new call")
    for line in (*run_warnings(recipe), f"Judging {counted(len(samples), 'answer')} in about {calls}."):
        print(printable(line), file=sys.stderr)
    trial = _Trial(recipe, samples, judge)
    with suppress(KeyboardInterrupt):
        engine.call(judge.each(recipe, samples, trial.judge_one))
    decided = next((sample for sample, outcome in trial.outcomes.items() if outcome.decided), None)
    if (
        is_gate and decided and judge.reused and not judge.error
    ):  # kept replies prove nothing of the model today
        direct = replace(judge, bypass=True)
        judge.error = engine.call(direct.verdicts(recipe, decided, keep=False)).problem or None
        judge.paid = direct.paid
    return trial


def _report(
    trial: _Trial,
    found: dict[str, Any],
    table: list[tuple[str, str, str]],
    note: str,
    as_json: bool,
    failure: str | None = None,
) -> None:
    from reflection.render.terminal import printable

    outcomes = trial.outcomes.values()
    statuses, unjudged = [outcome.status for outcome in outcomes], len(trial.samples) - len(outcomes)
    apart = {
        "unscored": statuses.count("unscored"),
        "errors": statuses.count("error"),
        "not_judged": unjudged,
    }
    problem = next((outcome.problem for outcome in outcomes if outcome.problem), None)
    error = trial.judge.error or (None if any(outcome.decided for outcome in outcomes) else problem)
    if lost := ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in apart.items() if count):
        found["sentence"] += f" Left out of {counted(len(trial.samples), 'answer')}: {lost}."
    if as_json:
        flags.print_json(
            {
                "recipe": trial.recipe.label,
                **found,
                **apart,
                "usage": asdict(trial.judge.paid),
                "error": error,
            }
        )
    else:
        print(
            found["sentence"],
            *(f"{name:32}{value:24}{counts}" for name, value, counts in table),
            note,
            sep="\n",
        )
    for trouble in filter(None, (error or problem, failure)):
        print(printable(trouble), file=sys.stderr)
    raise Exit(1 if error or failure else 130 if unjudged else 0)
