"""The command that improves a critic: `tune`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option

from reflection.cli import options as flags
from reflection.cli import table_files
from reflection.cli.recipe_flags import JudgingFlags
from reflection.cli.table_files import Column, Encoding, GoodLabel, Sheet

if TYPE_CHECKING:
    from reflection.lab.tuning.improving.improve import Improvement
    from reflection.lab.tuning.improving.plan import ImprovePlan
    from reflection.lab.tuning.judging.cached_judge import CachedJudge


def tune(
    file: Annotated[Path, Argument(help="question, response, label, and perhaps reason and context.")],
    *,
    recipe: flags.RecipeName = None,
    save_as: Annotated[
        str | None, Option(metavar="NAME", help="Save the result as a version of this recipe.")
    ] = None,
    even_if_worse: Annotated[
        bool, Option("--even-if-worse", help="Save a proposal that did worse on the held-out rows, too.")
    ] = False,
    method: Annotated[
        Literal["rules", "rewrite"], Option(help="Learn rules, or rewrite the prompt.")
    ] = "rules",
    budget: Annotated[int | None, Option(min=1, metavar="TOKENS", help="The most for the search.")] = None,
    proposer_model: Annotated[
        str | None, Option(metavar="NAME", help="By default the critics' model.")
    ] = None,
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
    from reflection.lab.tuning.improving.plan import make_plan
    from reflection.lab.tuning.judging.cached_judge import CachedJudge
    from reflection.lab.tuning.labels import label_sets
    from reflection.models.choice import ModelChoice
    from reflection.render.terminal import printable
    from reflection.service import recipes
    from reflection.service.permissions import PROGRAM

    name = None if save_as is None else recipes.usable_name(save_as)
    named = {"question": question_column, "label": label_column, "reason": reason_column}
    labels = table_files.read_labels(file, encoding, sheet, named, good_label)
    settings, keys = changes.over(recipe)
    rows = label_sets.split(labels.rows)
    proposer = ModelChoice(model=proposer_model or None)
    plan = make_plan(settings, rows, PROGRAM, method=method, budget=budget, proposer=proposer)
    result = _follow(plan, cached_judge := CachedJudge(PROGRAM, keys))
    saved, proposed = None, result.proposed if result.does_no_harm or even_if_worse else None
    if name and (proposed or not recipes.versions(name)):
        note = f"{'Tuned' if proposed else 'Unchanged after tuning'} on {file.name[:100]}. {result.sentence}"
        saved = recipes.save_recipe(proposed or settings, name, note).label
    if as_json:
        counts = {"tuning": len(plan.tuning), "held_out": len(plan.held_out), "unused": plan.rows_unused}
        facts = {"rows": counts, "budget": plan.budget, "usage": asdict(cached_judge.paid), "saved": saved}
        return flags.print_json({"recipe": settings.label, **result.to_dict(), **facts})
    ending = [f"Saved as {saved}{'' if proposed else ', unchanged'}." if saved else "Nothing is saved."]
    if result.proposed and not (saved and proposed):
        flags_needed = "--save-as NAME" + ("" if result.does_no_harm else " --even-if-worse")
        ending.append(f"To keep the proposal, run this again with {flags_needed}; that makes no new call.")
    return print(printable("\n".join([*_lines(result), *ending])))


def _follow(plan: "ImprovePlan", cached_judge: "CachedJudge") -> "Improvement":
    import asyncio

    from reflection.lab.tuning.improving.improve import improve
    from reflection.lab.tuning.improving.search import SearchProgress
    from reflection.lab.tuning.judging import on_record
    from reflection.render.terminal import printable
    from reflection.service.jobs import engine

    on_record.trim()
    if not plan.lack:
        print(engine.call(plan.forecast()), file=sys.stderr)
    progress = SearchProgress()

    async def reported() -> "Improvement":
        work, shown = asyncio.ensure_future(improve(plan, cached_judge, progress)), set[str]()
        try:
            while not (await asyncio.wait([work], timeout=0.2))[0]:
                for news in (*(f"Found: {rule}" for rule in progress.rules), f"{progress.text}…"):
                    if news not in shown:
                        shown.add(news)
                        print(printable(news), file=sys.stderr)
            return work.result()
        finally:
            work.cancel()

    try:
        return engine.call(reported())
    except KeyboardInterrupt:
        print("Stopped. Run the same command to go on: no call is paid for twice.", file=sys.stderr)
        raise Exit(130) from None


def _lines(result: "Improvement") -> list[str]:
    lines = [result.sentence]
    if result.proposed and (found := result.comparison):
        table = [("Held out", "Before", "After"), *found.lines()]
        lines += [f"{name:18}{before:26}{after}" for name, before, after in table]
        lines += [found.detail, ""]
    for setting, before, after in result.changes:
        lines += [f"{setting}:", *[f"  - {before}"] * bool(before), *[f"  + {after}"] * bool(after)]
    return [*lines, *result.notes]
